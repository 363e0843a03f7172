"""Sums over groups of rows, which come out the same in whatever order the rows stand."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from humanlab_core.arrays import Flags, Floats, Ints


def dense(values: NDArray[Any]) -> Ints:
    """Number the distinct values 0, 1, 2, … in rising order."""
    if values.dtype.kind == "i" and len(values):
        low = int(values.min())
        span = int(values.max()) - low + 1
        if span <= 8 * len(values):  # A look-up table beats a sort.
            shifted = values.astype(np.int64) - low
            seen = np.zeros(span, dtype=bool)
            seen[shifted] = True
            codes: Ints = np.cumsum(seen, dtype=np.int64)[shifted] - 1
            return codes
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


class Groups:
    """The rows that agree in every one of some columns, numbered in the columns' rising order."""

    def __init__(self, first: NDArray[Any], *others: NDArray[Any]) -> None:
        self.of_row = dense(first)
        for column in others:
            codes = dense(column)
            self.of_row = dense(self.of_row * (codes.max(initial=0) + 1) + codes)
        self.sizes = np.bincount(self.of_row)

    def __len__(self) -> int:
        return len(self.sizes)

    def shared(self, column: NDArray[Any]) -> NDArray[Any]:
        """Each group's value, of a column that is constant within groups."""
        values = np.empty(len(self), dtype=column.dtype)
        values[self.of_row] = column
        return values

    def count(self, flags: Flags) -> Ints:
        return np.bincount(self.of_row[flags], minlength=len(self))

    def mixed(self, flags: Flags) -> Flags:
        """Whether each group has rows both with and without the flag."""
        flagged = self.count(flags)
        both: Flags = (flagged > 0) & (flagged < self.sizes)
        return both

    def sum(self, values: Floats) -> Floats:
        order = np.argsort(values)  # Rounding depends on the order in which floats are added.
        return np.bincount(self.of_row[order], values[order], len(self)).astype(np.float64)

    def mean(self, values: Floats) -> Floats:
        return self.sum(values) / self.sizes


def total(values: Floats) -> float:
    return float(np.sort(values).sum())
