"""Checks across the rows of a user's table: what no study could have produced."""

import warnings
from typing import TYPE_CHECKING

import numpy as np

from humanlab_core.arrays import Flags, Ints
from humanlab_core.errors import InputError
from humanlab_core.trials.columns import RADEMACHER, STABILITY, Rows
from humanlab_core.trials.grouping import Groups

if TYPE_CHECKING:
    from humanlab_core.trials.table import Trials


def check_consistency(trials: "Trials", rows: Rows) -> None:
    def fault(message: str) -> None:
        """A file is refused. Columns only get a warning, as 1.0.0 took them unchecked."""
        if rows.file:
            raise InputError(message)
        warnings.warn(message, stacklevel=5)

    def clash(groups: Groups, among: Flags, differ_in: Ints) -> str | None:
        """The first two rows of one group that differ."""
        places = np.flatnonzero(among)
        first = np.full(len(groups), len(trials))
        np.minimum.at(first, groups.of_row[places], places)
        firsts = first[groups.of_row[places]]
        odd = np.flatnonzero(differ_in[places] != differ_in[firsts])
        return rows.two(firsts[odd[0]], places[odd[0]]) if len(odd) else None

    draw = Groups(trials.n, trials.draw).of_row
    block = Groups(draw, trials.task, trials.kind).of_row
    probed = trials.included & (trials.kind == STABILITY)

    sittings = Groups(block, trials.side, trials.participant)
    # A sample may hold an item twice, so there a repeat is a fault only beyond n answers.
    overfull = sittings.count(trials.included)[sittings.of_row] > trials.n
    answers = Groups(sittings.of_row, trials.probe)
    if found := clash(answers, probed | (trials.included & overfull), rows.numbers):
        fault(
            f"{found}: one participant answers the same `probe` twice. Delete one row, "
            "set its `included` to false, or give each question its own `probe`."
        )
    if found := clash(Groups(block, trials.probe), probed & (trials.label != 0), trials.label):
        fault(
            f"{found}, column `label`: one probe of one draw has two different labels. "
            "Mend the label, or give each question its own `probe`."
        )
    seated = trials.included & (trials.kind != RADEMACHER)
    if found := clash(Groups(draw, trials.participant), seated, trials.side):
        message = f"{found}, column `participant`: one participant is on both sides of a draw."
        warnings.warn(message, stacklevel=4)
