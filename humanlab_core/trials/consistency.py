"""Checks across the rows of a user's table: what no study could have produced."""

import warnings

import numpy as np
import pandas as pd

from humanlab_core.errors import InputError
from humanlab_core.trials.columns import IN_DRAWS, OF_GUESSES
from humanlab_core.trials.parsing import place
from humanlab_core.trials.tallies import group_numbers

SITTING = ["kind", "task", "n", "draw", "side", "participant"]


def check_consistency(frame: pd.DataFrame, file: str) -> None:
    """`frame` is a trials table's, with the rows' numbers as its index. Raises `InputError`."""
    rows = frame.loc[frame.included, [*SITTING, "probe", "label"]]
    probed = rows[rows.kind.isin(["stability", "studied"])]
    # A sample may hold an item twice, so there a repeat is a fault only beyond n answers.
    others = rows[rows.kind.isin(["rademacher", "recall"])]
    overfull = others[others.groupby(SITTING, sort=False).n.transform("size") > others.n]
    for answers in probed, overfull:
        if pair := _first_clash(answers, [*SITTING, "probe"], answers.index.to_series()):
            raise InputError(
                f"{place(file, *pair)}: one participant answers the same `probe` twice. Delete one "
                "row, set its `included` to false, or give each question its own `probe`."
            )
    marked = probed[probed.label != 0]
    if pair := _first_clash(marked, ["kind", "task", "n", "draw", "probe"], marked.label):
        raise InputError(
            f"{place(file, *pair)}, column `label`: one probe of one draw has two different "
            "labels. Mend the label, or give each question its own `probe`."
        )
    if "round" in frame:
        guesses = frame[frame.included & (frame.kind == "training")]
        if pair := _first_clash(guesses, [*SITTING, *OF_GUESSES], guesses.index.to_series()):
            raise InputError(
                f"{place(file, *pair)}: one participant has two guesses at the same `round` and "
                "`trial` of a task. Delete one row, or number the trials 1, 2, 3, …"
            )
    seated = rows[rows.kind.isin(IN_DRAWS)]
    if pair := _first_clash(seated, ["n", "draw", "participant"], seated.side.cat.codes):
        fault = "column `participant`: one participant is on both sides of a draw."
        warnings.warn(f"{place(file, *pair)}, {fault}", stacklevel=4)


def _first_clash(rows: pd.DataFrame, keys: list[str], values: pd.Series) -> list[int]:
    """The first two rows that agree in `keys` and differ in `values`, if there are any."""
    group = group_numbers(rows, keys)
    # Groups are numbered as they appear, so each one's first row raises the largest number so far.
    starts = np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))
    first, given = starts[group], values.to_numpy()
    odd = np.flatnonzero(given != given[first])[:1]
    return rows.index[np.append(first[odd], odd)].tolist()
