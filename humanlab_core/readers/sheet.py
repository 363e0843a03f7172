"""A text file or one sheet of a workbook, before its header is known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

Row = tuple[int, list[str]]  # its number in a spreadsheet, and its cells

TOP_ROWS = 50  # The header is looked for among these.
MAX_COLUMNS = 2_000


@dataclass(frozen=True)
class Sheet:
    """`top` holds the first rows that are not empty. `read` gives every row, as categories."""

    top: list[Row]
    read: Callable[[], "pd.DataFrame"]
    title: str = ""
    separator: str | None = None  # None for a workbook
    code_page: str | None = None  # None unless the text has letters that depend on it
    quoted: bool = False  # whether the lines start with a quotation mark
