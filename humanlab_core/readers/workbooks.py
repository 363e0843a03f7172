"""Reads XLSX, XLS and ODS workbooks, once it is known that they fit in memory."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from string import digits
from typing import TYPE_CHECKING
from xml.parsers import expat

from humanlab_core.errors import InputError
from humanlab_core.readers.sheet import MAX_COLUMNS, TOP_ROWS, Sheet

if TYPE_CHECKING:
    import pandas as pd
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

# A sheet's DIMENSIONS record in XLS: its type and length, then the ends of its rows and columns.
_XLS_EXTENT = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)
_XLS_BYTES_A_CELL = 6  # at least

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 30_000_000
MAX_CELLS_IF_NEARLY_EMPTY = 5_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def open_workbook(
    data: bytes, name: str, max_unpacked_bytes: int = MAX_UNPACKED_BYTES
) -> "CalamineWorkbook":
    from python_calamine import CalamineError

    damage = zipfile.BadZipFile, zlib.error, expat.ExpatError, RuntimeError, EOFError, ValueError
    try:
        if data.startswith(_ZIP):
            _check_zip(zipfile.ZipFile(io.BytesIO(data)), name, max_unpacked_bytes)
        else:
            sheets = [struct.unpack("<4xI2xH", extent) for extent in _XLS_EXTENT.findall(data)]
            _check_cells(sheets, len(data) // _XLS_BYTES_A_CELL, name)
        return reopen_workbook(data)
    except InputError:
        raise
    except (CalamineError, *damage) as error:
        raise _unreadable(name, error) from error


def reopen_workbook(data: bytes) -> "CalamineWorkbook":
    """Only for one that `open_workbook` has accepted. Its checks take longer than the reading."""
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def workbook_sheets(data: bytes, name: str, max_unpacked_bytes: int) -> Iterator[Sheet]:
    from python_calamine import CalamineError

    workbook = open_workbook(data, name, max_unpacked_bytes)
    for title in workbook.sheet_names:
        try:
            sheet = workbook.get_sheet_by_name(title)
        except CalamineError as error:
            raise _unreadable(name, error) from error
        if sheet.start is not None:
            filled = (row for row in enumerate(_rows(sheet), 1) if any(row[1]))
            yield Sheet(list(islice(filled, TOP_ROWS)), partial(_frame, sheet, name), title)


def _unreadable(name: str, error: Exception) -> InputError:
    return InputError(
        f"{name} is not a readable workbook ({error}). "
        "Save it again as XLSX or CSV, with no password."
    )


def _rows(sheet: "CalamineSheet") -> Iterator[list[str]]:
    return (list(map(_cell_text, row)) for row in sheet.iter_rows())


def _frame(sheet: "CalamineSheet", name: str) -> "pd.DataFrame":
    import pandas as pd  # slow to import

    if sheet.width > MAX_COLUMNS:
        raise InputError(
            f"{name} has more than {MAX_COLUMNS:,} columns. Copy the table alone into a new file."
        )
    filled = {number: cells for number, cells in enumerate(_rows(sheet), 1) if any(cells)}
    return pd.DataFrame(list(filled.values()), index=list(filled), dtype="category")


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(cell).strip()


def _check_zip(workbook: zipfile.ZipFile, name: str, max_unpacked_bytes: int) -> None:
    if sum(entry.file_size for entry in workbook.infolist()) > max_unpacked_bytes:
        raise InputError(
            f"{name} unpacks to more than {max_unpacked_bytes / 1e6:g} MB. Save the sheet as CSV."
        )
    extent = _Extent()
    for path in workbook.namelist():
        if path == "content.xml" or ("sheet" in path and path.endswith((".xml", ".bin"))):
            parser = expat.ParserCreate()
            parser.StartElementHandler = extent.element
            with workbook.open(path) as file:
                parser.ParseFile(file)
    _check_cells(extent.sheets, extent.filled, name)


def _check_cells(sheets: Sequence[Sequence[int]], filled: int, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away could use up all memory."""
    cells = sum(rows * columns for rows, columns in sheets)
    if cells > min(MAX_CELLS, max(MAX_CELLS_IF_NEARLY_EMPTY, 10 * filled)):
        rows, columns = max(sheets, key=lambda size: size[0] * size[1])
        raise InputError(
            f"{name} has a sheet that reaches to row {rows:,} and column {columns:,}, which is "
            "too large. Delete any stray cell, or copy the table alone into a new workbook."
        )


class _Extent:
    """Measures sheets from the XML of XLSX or ODS. The size that a file declares may be wrong."""

    def __init__(self) -> None:
        self.sheets = [[0, 0]]  # the last row and column of each that hold a value
        self.filled = self.row = self.column = 0

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c" if place := attributes.get("r"):
                letters = place.rstrip(digits)
                self.row, self.column = int(place[len(letters) :]), _column_number(letters)
            case "v" | "is":
                self._count_value()
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "table-row":
                self.row += int(attributes.get("table:number-rows-repeated", 1))
                self.column = 0
            case "c" | "table-cell" | "covered-table-cell":
                self.column += int(attributes.get("table:number-columns-repeated", 1))
                if any(key.startswith("office:") for key in attributes):
                    self._count_value()
            case "sheetData" | "table":
                self.sheets.append([0, 0])
                self.row = 0

    def _count_value(self) -> None:
        size = self.sheets[-1]
        size[:] = max(size[0], self.row), max(size[1], self.column)
        self.filled += 1


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reversed(letters.upper())))
