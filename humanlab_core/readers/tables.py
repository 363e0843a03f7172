"""The one reader of users' tables: CSV, TSV and workbooks, as people really save them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from humanlab_core.errors import InputError, NeedsChoice
from humanlab_core.numbers import is_number
from humanlab_core.phrases import counted, listed
from humanlab_core.readers.sheet import Row, Sheet
from humanlab_core.readers.table_headers import (
    Header,
    HeaderTest,
    column_key,
    filled,
    likely_header,
    possible_headers,
)
from humanlab_core.readers.text import WESTERN
from humanlab_core.readers.text_tables import text_sheet
from humanlab_core.readers.workbooks import MAX_UNPACKED_BYTES, is_workbook, workbook_sheets

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Table", "column_key", "read_table"]


@dataclass(frozen=True)
class Table:
    """`cells` has a column of categorical text, "" where empty, for each place in `header`.

    Its index is the row's number in a spreadsheet. Empty rows and repeats of the header are gone.
    """

    name: str
    header: list[str]
    cells: "pd.DataFrame"
    notes: list[str]  # for the user: what was ignored or inferred
    separator: str | None  # None for a workbook
    code_page: str | None  # None unless the text has letters that depend on it
    sheet: str  # its title, if the workbook has several
    header_row: int


def read_table(
    data: bytes,
    name: str,
    *,
    is_header: HeaderTest | None = None,
    sheet: str = "",
    code_pages: Sequence[str] = (WESTERN,),
    max_bytes: int = 250_000_000,
    max_rows: int = 5_000_000,
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES,
) -> Table:
    """Read a table, skipping any title above its header. `name` is for messages alone.

    The header is the first row that `is_header` accepts. Failing that, it is the row that looks
    most like a header, so that the caller can name what it lacks. Raises `NeedsChoice` if several
    sheets fit equally well, and `sheet` names none.
    """
    if len(data) > max_bytes:
        raise InputError(f"{name} is larger than {max_bytes / 1e6:g} MB. Use a smaller file.")
    if is_workbook(data):
        sheets = list(workbook_sheets(data, name, max_unpacked_bytes))
    else:
        sheets, sheet = [text_sheet(data, name, code_pages, max_rows)], ""
    if not (sheets := [each for each in sheets if each.top]):
        raise InputError(f"{name} is empty. It needs a row of column names, and rows below it.")
    chosen, header = _best_sheet(name, _named(name, sheets, sheet), is_header)
    table = _table(name, chosen, header, title=chosen.title if len(sheets) > 1 else "")
    if len(table.cells) > max_rows:
        raise InputError(f"{name} has more than {max_rows:,} rows. Use a smaller file.")
    return table


def _named(name: str, sheets: list[Sheet], title: str) -> list[Sheet]:
    if not title:
        return sheets
    if named := [each for each in sheets if each.title.strip().casefold() == title.casefold()]:
        return named
    raise _which_sheet(f"{name} has no sheet {title!r}. Name one of", sheets)


def _best_sheet(
    name: str, sheets: list[Sheet], is_header: HeaderTest | None
) -> tuple[Sheet, Header]:
    found = []
    for sheet in sheets:
        top = [cells for _, cells in sheet.top]
        accepted = next(
            (h for h in possible_headers(top) if is_header and is_header(h.names)), None
        )
        header = accepted or likely_header(top)
        fit = bool(accepted), len(top) > header.last_row + 1, filled(header.names) > 1
        found.append((fit, sheet, header))
    best_fit = max(fit for fit, _, _ in found)
    best = [(sheet, header) for fit, sheet, header in found if fit == best_fit]
    if len(best) > 1:
        cause = f"{name} has several sheets that could be the table. Choose or keep only one of"
        raise _which_sheet(cause, (sheet for sheet, _ in best))
    return best[0]


def _which_sheet(cause: str, sheets: Iterable[Sheet]) -> NeedsChoice:
    titles = [sheet.title for sheet in sheets]
    return NeedsChoice(f"{cause} {listed(map(repr, titles[:30]), 'or')}.", {"sheet": titles})


def _table(name: str, sheet: Sheet, header: Header, title: str) -> Table:
    names, first_rows = header.names, sheet.top[header.last_row + 1 :]
    header_row, header_cells = sheet.top[header.last_row]
    notes = []
    if sheet.code_page:
        notes.append(
            f"{name} is not Unicode, and was read as {sheet.code_page}. "
            "If any letter is wrong, save it as “CSV UTF-8” or XLSX."
        )
    if _has_row_names(sheet, len(names), first_rows):
        names = ["", *names]
        notes.append(f"{name}: the first cell of each row was taken for R's row name.")
    # A spreadsheet saves every row at one length, so a row that is longer has been shifted.
    saved_width = max(len(header_cells), len(names))
    if any(len(cells) < saved_width for _, cells in first_rows):
        saved_width = len(names)
    cells = sheet.read().loc[header_row + 1 :].apply(_stripped)
    notes += _cells_beside(name, sheet, cells, len(names), saved_width)
    cells = cells.iloc[:, : len(names)]
    unwanted = _rows_like(cells, [""] * len(names))
    if not any(map(is_number, header_cells)):  # Joined files repeat their header.
        unwanted |= _rows_like(cells, [*header_cells, *[""] * len(names)][: len(names)])
    cells = cells[~unwanted].apply(_in_order_of_use)
    return Table(name, names, cells, notes, sheet.separator, sheet.code_page, title, header_row)


def _stripped(column: "pd.Series[Any]") -> "pd.Series[Any]":
    texts = column.cat.categories.tolist()
    if all(text == text.strip() for text in texts):
        return column
    return column.map(str.strip).astype("category")


def _in_order_of_use(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """With only the categories that its cells hold, as they first appear."""
    used = column.cat.categories[column.cat.codes.unique()]
    return column.cat.set_categories(used)


def _rows_like(cells: "pd.DataFrame", texts: list[str]) -> "pd.Series[bool]":
    alike = cells[0] == texts[0]
    for place, text in enumerate(texts):
        alike &= cells[place] == text
    return alike


def _has_row_names(sheet: Sheet, width: int, rows: list[Row]) -> bool:
    """R's write.table starts each row with a distinct name, and gives that column no heading."""
    firsts = {cells[0] for _, cells in rows}
    # Unquoted decimal commas also make every row one cell longer.
    numbered = sheet.separator not in (None, ",") and all(map(str.isdecimal, firsts))
    return (
        (sheet.quoted or numbered)
        and len(firsts) == len(rows)
        and {len(cells) for _, cells in rows} == {width + 1}
        and sum(bool(cells[-1]) for _, cells in rows) > len(rows) / 2
    )


def _cells_beside(
    name: str, sheet: Sheet, cells: "pd.DataFrame", width: int, saved_width: int
) -> list[str]:
    """A note on the cells under no heading. Refuses one that seems pushed out of its column."""
    ignored, firsts = 0, []
    for place in range(width, cells.shape[1]):
        beside = cells[place][cells[place] != ""]
        ignored += len(beside)
        firsts += list(beside.head(1).items())
        after_decimal_comma = place == width and sheet.separator == ","
        for row, text in beside.drop_duplicates().items():
            if place >= saved_width or (after_decimal_comma and text.isdecimal()):
                raise InputError(
                    f"{name}, row {row}: {text[:40]!r} lies beyond the {width} named columns. "
                    "Name its column, or put quotes round a value that holds the separator."
                )
    if not ignored:
        return []
    row, text = min(firsts)
    example = f"{text[:40]!r} in row {row}"
    return [f"{name}: ignored {counted(ignored, 'cell')} under no heading, from {example}."]
