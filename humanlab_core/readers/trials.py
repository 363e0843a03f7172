"""Reads a trials table from a file, an export or a frame. `trials.parsing` checks its values."""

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
from humanlab_core.trials.columns import KNOWN, MARKS, REQUIRED
from humanlab_core.trials.combining import MOST_STUDIES, combine, pooled_with_itself, twin_warning
from humanlab_core.trials.overlap import repeated_studies
from humanlab_core.trials.parsing import as_cells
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
    given = [path] if isinstance(path, str | PathLike) else path
    paths = [Path(each).expanduser() for each in given]
    for first, second in combinations(paths[: MOST_STUDIES + 1], 2):
        if first.is_file() and second.is_file() and filecmp.cmp(first, second, shallow=False):
            same = (
                f"{first} is given twice" if first == second else f"{second} is a copy of {first}"
            )
            raise pooled_with_itself(same)
    trials = combine(read_file(each, progress, max_bytes)[1] for each in paths)
    return _with_twins_noted(trials) if len(paths) == 1 else trials


def frame_trials(frame: pd.DataFrame, design: Design) -> Trials:
    """A pandas frame, checked as a file is. Its other columns are ignored."""
    name = "The frame"
    places = _places(list(map(str, frame.columns)), name)
    columns = {column: frame.iloc[:, place] for column, place in places.items()}
    marks = {
        mark: pd.Categorical(list(map(str, columns.pop(mark)))) for mark in places.keys() & MARKS
    }
    cells = as_cells(columns).assign(**marks)
    if frame.index.is_unique and pd.api.types.is_integer_dtype(frame.index):
        cells.index = frame.index  # so that a refusal names a row as `frame.loc` does
    trials = _of_design(checked_trials(cells, design.tasks), design, name)
    return _with_twins_noted(trials)


def _with_twins_noted(trials: Trials) -> Trials:
    """One table may hold the same students under two studies' names."""
    if len(trials.study_names) > MOST_STUDIES:
        return trials
    twins = (twin_warning(trials, pair) for pair in repeated_studies(trials))
    return replace(trials, notes=(*twins, *trials.notes))


def read_file(
    path: Path, progress: Progress | None = None, max_bytes: int = exports.MAX_BYTES
) -> tuple[Table, Trials]:
    """The table as the file has it, and as checked."""
    table, cells, design = _read(path, max_bytes)
    if progress:
        progress(len(cells))

    def numbers(column: pd.Series, whole: bool) -> pd.Series:
        return read_numbers(table, str(column.name), column, whole=whole)

    trials = checked_trials(cells, design.tasks, table.name, numbers)
    trials = _of_design(trials, design.of_file(path.name), table.name)
    return table, replace(trials, notes=(*trials.notes, *table.notes))


def _of_design(trials: Trials, design: Design, name: str) -> Trials:
    if not len(trials):
        raise InputError(f"{name} has no answers: its `response` column is empty.")
    if design.study and not trials.study_names:
        trials = trials.of_study(design.study)
    return replace(trials, origin=design.origin)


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
    places = _places(table.header, table.name)
    return pd.DataFrame({name: table.cells[place] for name, place in places.items()})


def column_names(header: Iterable[str], title: str) -> list[str]:
    """The header, with the known columns under their usual names."""
    names = list(header)
    usual = {place: name for name, place in _places(list(map(str, names)), title).items()}
    return [usual.get(place, name) for place, name in enumerate(names)]


def is_header(cells: list[str]) -> bool:
    return set(REQUIRED) <= set(map(column_key, cells))


def _places(header: list[str], title: str) -> dict[str, int]:
    """Where each known column is."""
    spelt = {column_key(name): name for name in KNOWN}
    keys = [spelt.get(key, key) for key in map(column_key, header)]
    if missing := [name for name in REQUIRED if name not in keys]:
        cure = f"A trials table needs the columns {', '.join(REQUIRED)}."
        spare = [key for key in keys if key not in KNOWN]
        for name in missing:
            if near := get_close_matches(name, spare, n=1, cutoff=LIKE_A_TYPO):
                cure = f"Is {header[keys.index(near[0])]!r} meant to be `{name}`?"
                break
        names = ", ".join(f"`{name}`" for name in missing)
        fault = (
            f"has no column {names}" if len(missing) < len(REQUIRED) else "is not a trials table"
        )
        raise InputError(f"{title} {fault}. {cure}")
    for name in KNOWN:
        if keys.count(name) > 1:
            raise InputError(f"{title} has more than one column `{name}`. Keep one of them.")
    return {key: place for place, key in enumerate(keys) if key in KNOWN}
