"""Checks across the rows of a user's table: what no study could have produced."""

import warnings
from collections.abc import Hashable

import pandas as pd

from humanlab_core.errors import InputError
from humanlab_core.trials.parsing import place

SITTING = ["kind", "task", "n", "draw", "side", "participant"]


def check_consistency(frame: pd.DataFrame, file: str) -> None:
    """`frame` is a trials table's, with the rows' numbers as its index. Raises `InputError`."""
    rows = frame.loc[frame.included, [*SITTING, "probe", "label"]]
    probed = rows[rows.kind.isin(["stability", "studied"])]
    # A sample may hold an item twice, so there a repeat is a fault only beyond n answers.
    others = rows[rows.kind.isin(["rademacher", "recall"])]
    overfull = others[others.groupby(SITTING, sort=False).n.transform("size") > others.n]
    for answers in probed, overfull:
        if pair := _first_pair(answers, [*SITTING, "probe"]):
            raise InputError(
                f"{place(file, *pair)}: one participant answers the same `probe` twice. Delete one "
                "row, set its `included` to false, or give each question its own `probe`."
            )
    question = ["kind", "task", "n", "draw", "probe"]
    if pair := _first_clash(probed[probed.label != 0], question, "label"):
        raise InputError(
            f"{place(file, *pair)}, column `label`: one probe of one draw has two different "
            "labels. Mend the label, or give each question its own `probe`."
        )
    if pair := _first_clash(rows[rows.kind != "rademacher"], ["n", "draw", "participant"], "side"):
        fault = "column `participant`: one participant is on both sides of a draw."
        warnings.warn(f"{place(file, *pair)}, {fault}", stacklevel=4)


def _first_clash(rows: pd.DataFrame, keys: list[str], column: str) -> tuple[Hashable, ...]:
    """The first two rows that agree in `keys` and differ in `column`, if there are any."""
    return _first_pair(rows[[*keys, column]].drop_duplicates(), keys)


def _first_pair(rows: pd.DataFrame, keys: list[str]) -> tuple[Hashable, ...]:
    """The first two rows that agree in `keys`, if there are any."""
    repeats = rows.index[rows.duplicated(keys)]
    if repeats.empty:
        return ()
    alike = (rows[keys] == rows.loc[repeats[0], keys]).all(axis="columns")
    return tuple(rows.index[alike][:2])
