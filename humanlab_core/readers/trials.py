"""Reads a trials table from a file. `measures.columns` checks its values."""

import filecmp
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from difflib import get_close_matches
from itertools import combinations, count, islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from humanlab_core.errors import InputError
from humanlab_core.readers import exports
from humanlab_core.readers.exports import Design, design_in_workbook, load
from humanlab_core.readers.tables import Table, column_key, read_table
from humanlab_core.trials.columns import (
    EMPTY,
    IDS,
    KNOWN,
    REQUIRED,
    Cells,
    Columns,
    Rows,
    parse_columns,
)
from humanlab_core.trials.combining import MOST_TABLES, combine, pooled_with_itself, twin_warning
from humanlab_core.trials.overlap import repeated_studies
from humanlab_core.trials.table import Trials, checked_trials

ROWS_AT_ONCE = 500
NUMBERED_PROBES = 128

File = str | PathLike[str]
Progress = Callable[[int], object]


def read_trials(
    path: File | Iterable[File], *, progress: Progress | None = None, max_bytes: int | None = None
) -> Trials:
    """Read CSV, TSV, XLSX or an export's zip. Several paths are pooled, as `combine` says.

    `progress` is told how many more rows were read. `max_bytes` lowers the limit on each
    table, which for an export is on its unpacked size.
    """
    max_bytes = max_bytes or exports.MAX_BYTES
    paths = [Path(path)] if isinstance(path, str | PathLike) else list(map(Path, path))
    for first, second in combinations(paths[: MOST_TABLES + 1], 2):
        if first.is_file() and second.is_file() and filecmp.cmp(first, second, shallow=False):
            same = (
                f"{first} is given twice" if first == second else f"{second} is a copy of {first}"
            )
            raise pooled_with_itself(same)
    trials = combine(_one_file(each, progress, max_bytes) for each in paths)
    if len(paths) == 1 and len(trials.study_names) <= MOST_TABLES:
        twins = (twin_warning(trials, pair) for pair in repeated_studies(trials))
        return replace(trials, notes=(*twins, *trials.notes))
    return trials


def _one_file(path: Path, progress: Progress | None, max_bytes: int) -> Trials:
    columns, rows, design, notes = _read(path, progress, max_bytes)
    if not columns["response"].any():
        raise InputError(f"{rows.file} has no answers: its `response` column is empty.")
    trials = checked_trials(columns, rows, design.tasks)
    if design.study and trials.study is None:
        trials = trials.of_study(design.study)
    origin = replace(design.origin, file=path.name)
    return replace(trials, notes=(*trials.notes, *notes), origin=origin)


def _read(
    path: Path, progress: Progress | None, max_bytes: int
) -> tuple[Columns, Rows, Design, list[str]]:
    """A function of its own, so that the file's bytes are freed before the table is built."""
    source = load(path, max_bytes)
    table = read_table(
        source.data, source.name, is_header=is_header, max_unpacked_bytes=2 * max_bytes
    )
    columns, rows = _columns(table, progress)
    if source.rows not in (None, len(rows.numbers)):
        raise InputError(
            f"{source.name} has {len(rows.numbers):,} rows, but its manifest lists {source.rows}. "
            "Export the study again."
        )
    return columns, rows, source.design or design_in_workbook(source), table.notes


def _columns(table: Table, progress: Progress | None) -> tuple[Columns, Rows]:
    places = places_of(table)
    # A value is kept once for each spelling. An id is kept as its 64-bit hash, since a million of
    # them as text would double the memory needed.
    texts: dict[str, dict[str, int]] = {name: defaultdict(count().__next__) for name in places}
    pieces: dict[str, list[NDArray[Any]]] = defaultdict(list)
    while batch := list(islice(table.rows, ROWS_AT_ONCE)):
        numbers, records = zip(*batch, strict=True)
        by_column = list(zip(*records, strict=True))
        pieces["row"].append(np.array(numbers, np.int32))
        for name, place in places.items():
            code, width = (hash, "i8") if name in IDS else (texts[name].__getitem__, "i4")
            pieces[name].append(np.fromiter(map(code, by_column[place]), width))
        if progress:
            progress(len(batch))
    if not pieces:
        raise InputError(f"{table.name} has column names but no answers below them.")
    rows = Rows(np.concatenate(pieces.pop("row"), dtype=np.int64), table.name)
    cells, ids = {}, {}
    for name in places:
        codes = np.concatenate(pieces.pop(name))
        if name in IDS:
            ids[name] = np.where(np.isin(codes, list(map(hash, IDS[name]))), EMPTY, codes)
        else:
            cells[name] = Cells(list(texts[name]), codes)
    ids["probe"] = _numbered(ids["probe"])
    return parse_columns(cells, ids, rows), rows


def _numbered(hashes: NDArray[Any]) -> NDArray[Any]:
    """Probes 1, 2, 3, … keep their order, by which an export is matched with its stored study."""
    known = np.array([hash(str(number)) for number in range(NUMBERED_PROBES)])
    order = known.argsort()
    number = order[np.searchsorted(known, hashes, sorter=order) % len(known)]
    return np.where(known[number] == hashes, number, hashes)


def is_header(cells: list[str]) -> bool:
    return set(REQUIRED) <= set(map(column_key, cells))


def places_of(table: Table) -> dict[str, int]:
    """Where each known column is."""
    spelt = {column_key(name): name for name in KNOWN}
    keys = [spelt.get(key, key) for key in map(column_key, table.header)]
    if missing := [name for name in REQUIRED if name not in keys]:
        near = get_close_matches(missing[0], [key for key in keys if key not in KNOWN], n=1)
        cure = (
            f"Is {table.header[keys.index(near[0])]!r} meant to be `{missing[0]}`?"
            if near
            else f"A trials table needs the columns {', '.join(REQUIRED)}."
        )
        names = ", ".join(f"`{name}`" for name in missing)
        fault = (
            f"has no column {names}" if len(missing) < len(REQUIRED) else "is not a trials table"
        )
        raise InputError(f"{table.name} {fault}. {cure}")
    for name in KNOWN:
        if keys.count(name) > 1:
            raise InputError(f"{table.name} has more than one column `{name}`. Keep one of them.")
    return {key: place for place, key in enumerate(keys) if key in KNOWN}
