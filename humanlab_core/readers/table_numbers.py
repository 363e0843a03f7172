"""Reads a table's column of numbers, where the other cells can settle what 1,200 means."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from humanlab_core.errors import InputError
from humanlab_core.numbers import decimal_marks, readings
from humanlab_core.readers.sheet import TOP_ROWS
from humanlab_core.readers.tables import Table

if TYPE_CHECKING:
    import pandas as pd


def read_numbers(
    table: Table,
    heading: str,
    column: "pd.Series[str]",
    *,
    ratings: bool = False,
    whole: bool = False,
) -> "pd.Series[float]":
    """The number in each cell, or NaN where there is none. Adds to the table's notes.

    Between semicolons either mark is common for decimals and for thousands. `ratings` do not run
    to thousands, so there they are read as decimals. Elsewhere, a `whole` number has no decimals.
    """
    found = {text: readings(text) for text in column.unique()}
    values = {text: next(iter(each.values()), math.nan) for text, each in found.items()}
    doubtful = [
        text
        for text, each in found.items()
        if len(set(each.values())) > 1 and _shows_a_saved_mark(table, text)
    ]
    proofs = _proofs(table, found) if doubtful else {}
    notes = []
    for text in doubtful:
        own_mark = "," if "," in text else "."
        if len(proofs) == 1:
            [(mark, proof)] = proofs.items()
            reason = f"the table also holds {proof}" if mark != own_mark else ""
        elif own_mark == "." and (ratings or proofs or table.separator != ";"):
            mark, reason = ".", ""
        elif ratings and not proofs and table.separator == ";":
            mark, reason = ",", "the cells are separated by semicolons"
        elif whole and not proofs and table.separator != ";":
            mark, reason = ".", "it is a whole number"
        else:
            raise _refusal(f"{table.name}, row {(column == text).idxmax()}: {heading!r}", text)
        values[text] = found[text][mark]
        if reason:
            notes.append(f"In {heading!r}, {text} is read as {values[text]:g}, since {reason}.")
    table.notes.extend(notes[:1])
    return column.map(values).astype(float)


def _shows_a_saved_mark(table: Table, text: str) -> bool:
    """A workbook's numbers come to us with a point, whichever mark its author uses."""
    return table.separator is not None or "," in text


def _proofs(table: Table, column: Iterable[str]) -> dict[str, str]:
    """The decimal marks that the column proves or, if none, those that the first rows do."""

    def proved_by(texts: Iterable[str]) -> dict[str, str]:
        return decimal_marks(t for t in dict.fromkeys(texts) if _shows_a_saved_mark(table, t))

    return proved_by(column) or proved_by(table.cells.head(TOP_ROWS).to_numpy().flat)


def _refusal(where: str, text: str) -> InputError:
    small, large = sorted(readings(text).values(), key=abs)
    return InputError(
        f"{where} is {text}, which could be {large:g} or {small:g}. If it is {large:g}, remove the "
        f"marks for thousands from the column. If it is {small:g}, add a decimal: {text}0."
    )
