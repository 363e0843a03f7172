"""Working on millions of answers in little memory.

Grouping takes about 100 bytes a row, which is several times what a stored study's table does.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from humanlab_core.arrays import Flags, Integers, Ints
from humanlab_core.trials.grouping import Groups
from humanlab_core.trials.table import Trials

ROWS_AT_ONCE = 200_000
OF_ONE_ANSWER = ("probe", "label", "response", "seconds")


def narrow(column: Integers) -> Integers:
    """In the smallest signed type that holds it."""
    largest = max(int(column.max(initial=0)), -int(column.min(initial=0)))
    return column.astype(np.min_scalar_type(-largest - 1))


def repeated(trials: Trials, counts: Ints) -> Trials:
    """Each row `counts` times over, in narrow columns."""
    columns: dict[str, Any] = {
        name: np.repeat(narrow(column) if column.dtype.kind == "i" else column, counts)
        for name, column in trials.columns.items()
    }
    return replace(trials, **columns)


def outline(trials: Trials) -> Trials:
    """One row for each run of answers, such as a block's. It tells who sat what, and no more."""
    return trials.take(_run_starts(trials))


def in_parts(trials: Trials, rows: Flags) -> Iterator[Trials]:
    """The flagged rows, as one table or more. No cell, which is a task at one n, is split."""
    if len(trials) <= ROWS_AT_ONCE:
        yield trials.take(rows)
        return
    starts = _run_starts(trials)
    lengths = np.diff(starts, append=len(trials))
    cells = Groups(trials.task[starts], trials.n[starts])
    part_of_cell = np.bincount(cells.of_row, lengths).cumsum().astype(np.int64) // ROWS_AT_ONCE
    part_of_row = np.repeat(narrow(part_of_cell)[cells.of_row], lengths)
    for part in np.unique(part_of_cell).tolist():
        yield trials.take(np.flatnonzero(rows & (part_of_row == part)))


def _run_starts(trials: Trials) -> Ints:
    starts = np.zeros(len(trials), bool)
    starts[:1] = True
    for name, column in trials.columns.items():
        if name not in OF_ONE_ANSWER:
            starts[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(starts)
