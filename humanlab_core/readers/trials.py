"""Reads a trials table from a file or an export. `trials.parsing` checks its values."""

import filecmp
from collections.abc import Callable, Iterable
from dataclasses import replace
from difflib import get_close_matches
from itertools import combinations
from os import PathLike
from pathlib import Path

import pandas as pd

from humanlab_core.errors import InputError
from humanlab_core.phrases import counted
from humanlab_core.readers import exports
from humanlab_core.readers.exports import Design, design_in_workbook, load
from humanlab_core.readers.table_numbers import read_numbers
from humanlab_core.readers.tables import Table, column_key, read_table
from humanlab_core.trials.columns import KNOWN, REQUIRED
from humanlab_core.trials.combining import MOST_STUDIES, combine, pooled_with_itself, twin_warning
from humanlab_core.trials.overlap import repeated_studies
from humanlab_core.trials.table import Trials, checked_trials

LIKE_A_TYPO = 0.75  # of difflib's likeness. `id` and `kind` reach 0.67

File = str | PathLike[str]
Progress = Callable[[int], object]


def read_trials(
    path: File | Iterable[File], *, progress: Progress | None = None, max_bytes: int | None = None
) -> Trials:
    """Read CSV, TSV, XLSX or an export, zipped or not. Several paths are pooled by `combine`.

    `progress` is told how many more rows were read. `max_bytes` lowers the limit on each
    table, which for an export is on its unpacked size.
    """
    max_bytes = max_bytes or exports.MAX_BYTES
    paths = [Path(path)] if isinstance(path, str | PathLike) else list(map(Path, path))
    for first, second in combinations(paths[: MOST_STUDIES + 1], 2):
        if first.is_file() and second.is_file() and filecmp.cmp(first, second, shallow=False):
            same = (
                f"{first} is given twice" if first == second else f"{second} is a copy of {first}"
            )
            raise pooled_with_itself(same)
    trials = combine(_one_file(each, progress, max_bytes) for each in paths)
    if len(paths) == 1 and len(trials.study_names) <= MOST_STUDIES:
        twins = (twin_warning(trials, pair) for pair in repeated_studies(trials))
        return replace(trials, notes=(*twins, *trials.notes))
    return trials


def _one_file(path: Path, progress: Progress | None, max_bytes: int) -> Trials:
    table, cells, design = _read(path, max_bytes)
    if progress:
        progress(len(cells))

    def numbers(column: pd.Series, whole: bool) -> pd.Series:
        return read_numbers(table, str(column.name), column, whole=whole)

    trials = checked_trials(cells, design.tasks, table.name, numbers)
    if not len(trials):
        raise InputError(f"{table.name} has no answers: its `response` column is empty.")
    if design.study and not trials.study_names:
        trials = trials.of_study(design.study)
    origin = replace(design.origin, file=path.name)
    return replace(trials, notes=(*trials.notes, *table.notes), origin=origin)


def _read(path: Path, max_bytes: int) -> tuple[Table, pd.DataFrame, Design]:
    """A function of its own, so that the file's bytes are freed before the table is built."""
    source = load(path, max_bytes)
    table = read_table(
        source.data, source.name, is_header=is_header, max_unpacked_bytes=2 * max_bytes
    )
    cells = known_cells(table)
    if cells.empty:
        raise InputError(f"{table.name} has column names but no answers below them.")
    if source.rows not in (None, len(cells)):
        raise InputError(
            f"{source.name} has {counted(len(cells), 'row')}, but its manifest lists "
            f"{source.rows}. Export the study again."
        )
    return table, cells, source.design or design_in_workbook(source)


def known_cells(table: Table) -> pd.DataFrame:
    """The columns that a trials table may have, under their usual names."""
    return pd.DataFrame({name: table.cells[place] for name, place in _places(table).items()})


def is_header(cells: list[str]) -> bool:
    return set(REQUIRED) <= set(map(column_key, cells))


def _places(table: Table) -> dict[str, int]:
    """Where each known column is."""
    spelt = {column_key(name): name for name in KNOWN}
    keys = [spelt.get(key, key) for key in map(column_key, table.header)]
    if missing := [name for name in REQUIRED if name not in keys]:
        cure = f"A trials table needs the columns {', '.join(REQUIRED)}."
        spare = [key for key in keys if key not in KNOWN]
        for name in missing:
            if near := get_close_matches(name, spare, n=1, cutoff=LIKE_A_TYPO):
                cure = f"Is {table.header[keys.index(near[0])]!r} meant to be `{name}`?"
                break
        names = ", ".join(f"`{name}`" for name in missing)
        fault = (
            f"has no column {names}" if len(missing) < len(REQUIRED) else "is not a trials table"
        )
        raise InputError(f"{table.name} {fault}. {cure}")
    for name in KNOWN:
        if keys.count(name) > 1:
            raise InputError(f"{table.name} has more than one column `{name}`. Keep one of them.")
    return {key: place for place, key in enumerate(keys) if key in KNOWN}
