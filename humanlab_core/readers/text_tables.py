"""Reads a table that was saved as text: CSV, TSV and their relatives."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Literal

from humanlab_core.errors import InputError
from humanlab_core.readers.sheet import MAX_COLUMNS, TOP_ROWS, Sheet
from humanlab_core.readers.text import UNICODE, open_text

if TYPE_CHECKING:
    import pandas as pd

MAX_CELLS = 100_000_000
_SEPARATORS = "\t;|,"  # The rarer inside a cell, the earlier.
_SAMPLE_LINES = 200
_EXCEL_ROWS = 1_048_576  # Excel may save every one, though nearly all are empty.
_SPARE_COLUMNS = 2  # for a row that is longer than those of the sample
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*"')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\n"])', re.IGNORECASE)

Quoting = Literal[0, 3]  # csv.QUOTE_MINIMAL or csv.QUOTE_NONE


class _StrayQuote(InputError):
    """A quotation mark seems to be part of the text, and not to enclose a cell."""


def text_sheet(data: bytes, name: str, code_pages: Sequence[str], max_rows: int) -> Sheet:
    with open_text(data, name, code_pages) as text:
        sample = list(islice(text, _SAMPLE_LINES))
        separator = _separator("".join(sample))
        line_count = max(data.count(b"\n"), data.count(b"\r"))
        if line_count > _EXCEL_ROWS + max_rows:
            raise InputError(f"{name} has more than {max_rows:,} rows. Use a smaller file.")
        quoting: Quoting = csv.QUOTE_MINIMAL
        try:
            widths, frame = _read(text, name, separator, quoting, line_count)
        except _StrayQuote:
            if separator != "\t":
                raise
            # No cell holds a tab, so many programs write such a table with no quoting at all.
            widths, frame = _read(text, name, separator, csv.QUOTE_NONE, line_count)
        unicode = data.isascii() or text.encoding.lower() in UNICODE
        code_page = None if unicode else text.encoding
    first = frame.head(len(widths)).itertuples(index=False, name=None)
    rows = [[cell.strip() for cell in row[:n]] for row, n in zip(first, widths, strict=False)]
    top = [
        (number, cells)
        for number, cells in enumerate(rows, 1)
        if any(cells) and not cells[0].lower().startswith("sep=")
    ]
    quoted = all(line.startswith('"') for line in sample if line.strip())
    return Sheet(top[:TOP_ROWS], lambda: frame, "", separator, code_page, quoted)


def _separator(sample: str) -> str:
    """The mark that splits most lines. `csv.Sniffer` is misled by titles and decimal commas."""
    if declared := _DECLARED_SEPARATOR.match(sample):
        return declared[1]
    lines = [line.strip(" ") for line in _QUOTED.sub("x", sample).split("\n") if line.strip()]
    bare = [_DECIMAL_COMMA.sub("", line) for line in lines]

    def evidence(mark: str) -> tuple[bool, int]:
        return 2 * sum(mark in line for line in lines) > len(lines), sum(mark in b for b in bare)

    best = max(_SEPARATORS, key=evidence)
    # R separates with spaces. They are common inside cells, so they count only as the sole mark.
    if not evidence(best)[1] and evidence(" ")[1] > 0.9 * len(lines):
        return " "
    return best if evidence(best)[1] else ","


def _read(
    text: io.TextIOWrapper, name: str, separator: str, quoting: Quoting, line_count: int
) -> tuple[list[int], "pd.DataFrame"]:
    """How many cells each of the first rows has, and all the rows."""
    import pandas as pd  # slow to import

    try:
        text.seek(0)
        records = csv.reader(text, delimiter=separator, quoting=quoting, skipinitialspace=True)
        widths = list(map(len, islice(records, _SAMPLE_LINES)))
        width = max(widths, default=0) + _SPARE_COLUMNS
        if width > MAX_COLUMNS + _SPARE_COLUMNS or width * line_count > MAX_CELLS:
            raise InputError(
                f"{name} has more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
                "Copy the table alone into a new file."
            )
        frame = _as_categories(text, separator, quoting, width)
    except (csv.Error, pd.errors.ParserError) as error:
        raise _first_fault(text, name, separator, quoting) from error
    frame.index += 1
    _refuse_swallowed_rows(frame, name, separator, sorted(widths or [0])[len(widths) // 2])
    return widths, frame


def _as_categories(
    text: io.TextIOWrapper, separator: str, quoting: Quoting, width: int
) -> "pd.DataFrame":
    """A category takes a fraction of the memory that its text does, and is quicker to read."""
    import pandas as pd

    def read(as_objects: list[int]) -> pd.DataFrame:
        text.seek(0)
        return pd.read_csv(
            text,
            sep=separator,
            quoting=quoting,
            skipinitialspace=True,
            names=range(width),
            dtype={place: object if place in as_objects else "category" for place in range(width)},
            na_filter=False,
            skip_blank_lines=False,  # so that the index counts rows as a spreadsheet does
        )

    frame = read([])
    # Where not even the heading is a word, pandas makes numbers, and would turn 007 into 7.
    converted = [at for at in range(width) if not pd.api.types.is_string_dtype(frame[at])]
    return read(converted).astype("category") if converted else frame


def _first_fault(text: io.TextIOWrapper, name: str, separator: str, quoting: Quoting) -> InputError:
    """pandas stops at an open quotation or an overlong row. This finds its row."""
    text.seek(0)
    number = longest = longest_row = 0
    records = csv.reader(
        text, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    try:
        for number, cells in enumerate(records, 1):
            if len(cells) > longest:
                longest, longest_row = len(cells), number
    except csv.Error:
        return _StrayQuote(
            f"{name}, row {number + 1}: a quotation mark is unmatched, or a cell is too long. "
            "Mend the row, or save the table as XLSX."
        )
    return InputError(
        f"{name}, row {longest_row}: it has {longest:,} cells, more than the rows above it. "
        "Put quotes round a value that holds the separator."
    )


def _refuse_swallowed_rows(frame: "pd.DataFrame", name: str, separator: str, width: int) -> None:
    """Two stray quotation marks turn all the rows between them into one cell."""
    for _, column in frame.items():
        for cell in (cell for cell in column.cat.categories.tolist() if "\n" in cell):
            lines = [line for line in cell.split("\n") if line.strip()]
            whole_rows = all(separator in line for line in lines[1:-1])
            if whole_rows and cell.count(separator) >= max(width - 1, 1):
                raise _StrayQuote(
                    f"{name}, row {(column == cell).idxmax()}: {cell[:40]!r} could be one cell, or "
                    f"{len(lines)} rows between stray quotation marks. If rows, remove the marks. "
                    "If one cell, remove its line breaks or save the table as XLSX."
                )
