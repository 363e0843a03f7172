"""The export as an XLSX workbook, written row by row."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import starmap
from tempfile import TemporaryDirectory
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from analysis.export import design_rows
from analysis.export.codebook import CODEBOOK, ExportTable, Row, codebook_rows
from analysis.export.dataset import FORMAT_VERSION, Dataset
from analysis.queries import answers_of
from humanlab_core.errors import InputError
from questionnaire.models import Study

SHEET_ROWS = 1_048_576
CELL_LENGTH = 16_000  # Excel's limit is 32,767, and it counts an emoji as two
STUDENTS_AT_ONCE = 500
NO_DATE = datetime(1980, 1, 1, tzinfo=UTC)
WIDE_COLUMNS = {"description": 80, "meaning": 110, "about": 110, "column": 22, "setting": 22}

ABOUT = ExportTable("about", "each remark", "about")
SETTINGS = ExportTable("settings", "each setting", "setting value")


class Sheets:
    """One table, which carries on in a new sheet when Excel's rows run out."""

    def __init__(self, book: Workbook, table: ExportTable) -> None:
        self.book, self.table, self.count = book, table, 0
        # Marked as text, so that it stays text even after someone edits the cell.
        self.text = book.add_format({"quote_prefix": True})
        self.open_sheet()

    def open_sheet(self) -> None:
        self.count += 1
        name = self.table.name if self.count == 1 else f"{self.table.name} {self.count}"
        self.sheet, self.row = self.book.add_worksheet(name), 1
        for place, column in enumerate(self.table.columns):
            self.sheet.set_column(place, place, WIDE_COLUMNS.get(column, max(12, len(column) + 2)))
        self.sheet.write_row(0, 0, self.table.columns, self.book.add_format({"bold": True}))
        self.sheet.freeze_panes(1, 0)

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if self.row == SHEET_ROWS:
                self.open_sheet()
            for place, cell in enumerate(row):
                if isinstance(cell, str):
                    self.write_text(place, cell)
                elif isinstance(cell, bool):
                    self.sheet.write_boolean(self.row, place, cell)
                elif cell is not None:
                    self.sheet.write_number(self.row, place, cell)
            self.row += 1

    def write_text(self, place: int, text: str) -> None:
        if text.startswith("<r>"):
            # XlsxWriter would take this for markup of its own, and write it unescaped.
            self.sheet.write_rich_string(self.row, place, "<", "r", text[2:], self.text)
        else:
            self.sheet.write_string(self.row, place, text, self.text)


def check_that_trials_fit(study: Study) -> None:
    """Trials are never split: whoever read only the first sheet would get wrong measures."""
    ids, trials = list(study.participants.values_list("pk", flat=True)), 0
    for start in range(0, len(ids), STUDENTS_AT_ONCE):
        trials += len(answers_of(study, ids[start : start + STUDENTS_AT_ONCE], guesses=True).label)
        if trials >= SHEET_ROWS:
            raise InputError(
                f"This study has more trials than the {SHEET_ROWS - 1:,} that fit in a sheet. "
                "Export it as a zip."
            )


def write_workbook(dataset: Dataset, out: IO[bytes]) -> None:
    check_that_trials_fit(dataset.study)
    with TemporaryDirectory() as folder:
        book = Workbook(out, {"constant_memory": True, "tmpdir": folder})
        try:
            book.set_properties({"title": dataset.study.title, "created": NO_DATE})
            fill(book, dataset)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()


def setting_row(key: str, value: Any) -> Row:
    """A list is written as JSON, which carries on in the next cells if it is long."""
    if not isinstance(value, list):
        return key, value
    text = json.dumps(value, ensure_ascii=False)
    return key, *(text[start : start + CELL_LENGTH] for start in range(0, len(text), CELL_LENGTH))


def fill(book: Workbook, dataset: Dataset) -> None:
    # Trials come first: that is the sheet which pandas and `analyse` read.
    sheets = {table: Sheets(book, table) for table in (*dataset.tables, CODEBOOK, SETTINGS, ABOUT)}
    for table, rows in dataset.pieces():
        sheets[table].add(rows)
    sheets[CODEBOOK].add(codebook_rows(dataset.tables))
    sheets[SETTINGS].add(starmap(setting_row, design_rows.settings(dataset.study).items()))
    remarks = [dataset.study.title, *dataset.summary, f"Export format {FORMAT_VERSION}."]
    for table in dataset.tables:
        count = sheets[table].count
        split = f" It is too long for one sheet, and takes {count}." if count > 1 else ""
        remarks.append(f"{table.name}: one row for {table.one_row_for}.{split}")
    sheets[ABOUT].add((remark,) for remark in remarks)
