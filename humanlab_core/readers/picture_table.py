"""Reads the table that names a lab's pictures and gives their attributes, labels and roles."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from humanlab_core.errors import InputError
from humanlab_core.numbers import is_number, readings
from humanlab_core.readers.picture_upload import UploadedFile, as_path
from humanlab_core.readers.table_numbers import read_numbers
from humanlab_core.readers.tables import Table, column_key, read_table

MAX_PICTURES = 1_000

_FILE_HEADING = re.compile(r"(image|img|picture|pic|photo|stimulus|stim|file)+(name|path)?")
_ID_HEADING = re.compile(r"(image|picture|stimulus|stim|item)?(id|name|number|no)|item")


@dataclass(frozen=True)
class PictureTable:
    """`rows` maps each row's number to its picture, in the order of the columns' cells.

    A column holds a number in every row, or else text.
    """

    rows: dict[int, UploadedFile]
    columns: dict[str, tuple[Any, ...]]
    warnings: list[str]


def read_picture_table(file: UploadedFile, pictures: list[UploadedFile]) -> PictureTable:
    table = read_table(file.read(), file.path.name, is_header=_is_header, max_rows=MAX_PICTURES)
    if len(table.cells) < 2:
        raise InputError(f"{table.name} needs a row for each picture, and two pictures or more.")
    columns = [
        dict(zip(cells.index.tolist(), cells, strict=True)) for _, cells in table.cells.items()
    ]
    finder = _Finder(pictures)
    file_column = _file_column(table, columns, finder)
    try:
        named = {
            row: finder.one(text, f"{table.name}, row {row}")
            for row, text in columns[file_column].items()
        }
    except InputError as error:  # The cause may be in a note, such as the table's encoding.
        raise InputError(" ".join([str(error), *table.notes])) from error
    kept: dict[str, tuple[Any, ...]] = {}
    warnings = []
    for at, (heading, column) in enumerate(zip(table.header, columns, strict=True)):
        filled = [text for text in column.values() if text]
        if at == file_column:
            continue
        if not heading:
            if at and filled:  # R and pandas number the rows in a first column with no heading.
                warnings.append(f"Column {at + 1} is left out: it has no heading.")
            continue
        if column_key(heading) in map(column_key, kept):
            raise InputError(f"{table.name} has two columns named {heading!r}. Rename one.")
        if all(map(is_number, column.values())):
            kept[heading] = tuple(read_numbers(table, heading, table.cells[at]).tolist())
        else:
            kept[heading] = tuple(map(_spelt_alike, column.values()))
    if not kept:
        raise InputError(
            f"{table.name} has no named column of numbers or of labels. Add one for each attribute."
        )
    return PictureTable(named, kept, table.notes + warnings)


def _spelt_alike(text: str) -> str:
    """So that 1, +1 and 1.0 are one label, and an accent or a space is one however typed."""
    numbers = set(readings(text).values())
    if len(numbers) == 1:
        return f"{numbers.pop():z.15g}"
    return unicodedata.normalize("NFC", " ".join(text.split()))


class _Finder:
    """Finds a picture by its name in any letter case, with or without its extension and folders."""

    def __init__(self, pictures: list[UploadedFile]) -> None:
        self._by_name = defaultdict(list)
        for picture in pictures:
            for name in (picture.path.name, picture.path.stem):
                self._by_name[_folded(name)].append(picture)

    def matches(self, text: str) -> list[UploadedFile]:
        wanted = as_path(_folded(text))

        def shared_folders(picture: UploadedFile) -> int:
            pairs = zip(wanted.parents, as_path(_folded(str(picture.path))).parents, strict=False)
            return sum(ours.name == theirs.name for ours, theirs in pairs)

        candidates = self._by_name.get(wanted.name, [])
        most = max(map(shared_folders, candidates), default=0) if len(wanted.parts) > 1 else None
        return [picture for picture in candidates if most in (None, shared_folders(picture))]

    def one(self, text: str, where: str) -> UploadedFile:
        if not text:
            raise InputError(f"{where}: the file name is missing. Add it, or remove the row.")
        matches = self.matches(text)
        if not matches:
            raise InputError(
                f"{where}: the upload has no picture named {text!r}. Add it, or mend the name."
            )
        if len(matches) > 1:
            raise InputError(
                f"{where}: {text!r} could be {matches[0].path} or {matches[1].path}. "
                "Give its folder and extension, or rename one."
            )
        return matches[0]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _is_header(cells: list[str]) -> bool:
    named = any(_FILE_HEADING.fullmatch(column_key(cell)) for cell in cells)
    return named and len(cells) > 1 and not any(map(is_number, cells))


def _file_column(table: Table, columns: list[dict[int, str]], finder: _Finder) -> int:
    """The column that names the pictures, whatever its heading.

    Where pictures are called 1.png, 2.png and so on, row numbers and ranks seem to name them too.
    """
    keys = list(map(column_key, table.header))
    found = [{text for text in column.values() if finder.matches(text)} for column in columns]
    headed = [at for at, key in enumerate(keys) if _FILE_HEADING.fullmatch(key)]
    named = [at for at, texts in enumerate(found) if not all(map(is_number, texts))]
    most = [at for at, texts in enumerate(found) if 2 * len(texts) > len(table.cells)]
    if not keys[0] and any(_ID_HEADING.fullmatch(keys[at]) for at in most):
        most = [at for at in most if at or at in named]  # R and pandas number the rows there.
    complete = [at for at in most if len(found[at]) == len(table.cells)]
    if any(_ID_HEADING.fullmatch(keys[at]) for at in complete):
        most = [at for at in most if at in complete + named + headed]
    by_name = [at for at in most if at in named]
    best = [at for at in by_name if at in headed] or by_name or headed or named or most
    best = [at for at in best if at in most] or best[:1]
    if not best or not (keys[best[0]] or best[0] in named or best[1:]):
        raise InputError(f"No column of {table.name} names the pictures. Add a column 'file'.")
    for other in best[1:]:
        for row, text in columns[best[0]].items():
            if finder.matches(text) != finder.matches(columns[other][row]):
                raise InputError(
                    f"{table.name}, row {row}: the picture could be {text!r} (column "
                    f"{best[0] + 1}) or {columns[other][row]!r} (column {other + 1}). "
                    "Head the column of file names 'file', and rename the other."
                )
    if finder.matches(table.header[best[0]]) and not _is_header(table.header):
        raise InputError(f"{table.name} has no column names. Add a first row such as 'file,size'.")
    return best[0]
