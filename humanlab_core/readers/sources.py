"""Whatever a program may give as a class's answers: paths, frames, or what `load` returns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from humanlab_core.errors import InputError
from humanlab_core.readers.data import FOR_A_MODEL, Data, no_examples, read_data
from humanlab_core.readers.exports import Design
from humanlab_core.readers.trials import column_names, frame_trials, read_trials
from humanlab_core.trials.combining import combine
from humanlab_core.trials.table import Trials

One = str | PathLike[str] | pd.DataFrame | Data | Trials
Source = One | Iterable[One]

TAKEN = (
    "A source is the path of an export (its zip, folder or workbook) or of a trials table, a "
    "pandas frame of trials, what `humanlab.load` returns, or a list of those."
)


def load(source: Source) -> Data:
    """A class's tables as pandas frames: `trials`, and from an export `examples`, `items` and more.

    `source` is the path of an export or of a trials table, a frame of trials, or a list of those.
    From a list, every table has a `study` column. Ids are text, an empty cell is missing, and
    students' words are as they typed them. `data.codebook` explains each column.
    """
    return _joined([_data(each) for each in sources_in(source)])


def load_for_a_model(source: Source) -> Data:
    """As `load`, for sources that say what each student studied. It refuses any other."""
    parts = []
    for each in sources_in(source):
        data = read_data(each, for_a_model=True) if isinstance(each, Path) else each
        if not isinstance(data, Data):
            raise no_examples("A table of trials")
        for name, study in data.by_study().items():
            if len(study.trials) and not all(len(study.tables.get(t, ())) for t in FOR_A_MODEL):
                raise no_examples(name)
        parts.append(data)
    return _joined(parts)


def trials_of(source: Source) -> Trials:
    sources = sources_in(source)
    if len(paths := [each for each in sources if isinstance(each, Path)]) == len(sources):
        return read_trials(paths)
    return combine(table for each in sources for table in _trials(each))


def sources_in(source: Source) -> list[Path | pd.DataFrame | Data | Trials]:
    """Refuses any other kind of thing, and a path that leads nowhere."""
    # Each of these can be iterated too, as can an open file, but not over sources.
    is_one = isinstance(source, pd.DataFrame | pd.Series | dict) or hasattr(source, "read")
    is_list = pd.api.types.is_list_like(source) and not is_one
    given: list[object] = list(source) if is_list else [source]  # type: ignore[arg-type]
    if not given:
        raise InputError(f"The list is empty. {TAKEN}")
    return list(map(_checked, given))


def _checked(source: object) -> Path | pd.DataFrame | Data | Trials:
    if isinstance(source, pd.DataFrame | Data | Trials):
        return source
    if not isinstance(source, str | PathLike):
        raise TypeError(f"Cannot read answers from `{type(source).__name__}`. {TAKEN}")
    if source == "" or not (path := Path(source).expanduser()).exists():
        raise InputError(f"There is no file {source} (looking from {Path.cwd()}). {TAKEN}")
    return path


def _data(source: Path | pd.DataFrame | Data | Trials) -> Data:
    if isinstance(source, Trials):
        raise TypeError(f"A `Trials` has lost its ids, and is only for `analyse`. {TAKEN}")
    if isinstance(source, pd.DataFrame):
        frame_trials(source, Design())
        names = column_names(source.columns, "The frame")
        return Data({"trials": source.set_axis(names, axis="columns")}, {"a frame": Design()})
    return source if isinstance(source, Data) else read_data(source)


def _trials(source: Path | pd.DataFrame | Data | Trials) -> list[Trials]:
    if isinstance(source, Data):
        parts = source.by_study().items()
        return [frame_trials(part.trials, part.designs[study]) for study, part in parts]
    if isinstance(source, pd.DataFrame):
        return [frame_trials(source, Design())]
    return [source if isinstance(source, Trials) else read_trials(source)]


def _joined(sources: Sequence[Data]) -> Data:
    """Pooling refuses studies that do not belong together, and tells namesakes apart."""
    if len(sources) == 1:
        return sources[0]
    parts = [(study, part) for each in sources for study, part in each.by_study().items()]
    tables = [frame_trials(part.trials, part.designs[study]) for study, part in parts]
    names = iter(combine(tables).study_names)
    pieces: dict[str, list[pd.DataFrame]] = {}
    designs: dict[str, Design] = {}
    for (study, part), trials in zip(parts, tables, strict=True):
        own = {old: next(names) for old in trials.study_names or ("",)}
        designs |= {new: replace(part.designs[study], study=new) for new in own.values()}
        for table, frame in part.tables.items():
            # Only a plain table can hold several studies, and it names them itself.
            column = (
                frame.study.astype("str").replace(own) if len(own) > 1 else next(iter(own.values()))
            )
            pieces.setdefault(table, []).append(frame.assign(study=column))
    frames = {table: pd.concat(each, ignore_index=True) for table, each in pieces.items()}
    pictures = {name: file for _, part in parts for name, file in part.pictures.items()}
    return Data(frames, designs, pictures)
