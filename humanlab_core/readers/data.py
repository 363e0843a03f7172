"""An export's tables, or a plain trials table, as pandas frames with ordinary types."""

import io
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from humanlab_core.errors import InputError
from humanlab_core.phrases import counted, listed
from humanlab_core.readers import exports
from humanlab_core.readers.exports import Design
from humanlab_core.readers.formulas import GUARDED_TABLES, as_typed
from humanlab_core.readers.table_numbers import read_numbers
from humanlab_core.readers.tables import Table, read_table
from humanlab_core.readers.trials import column_names, is_header, read_trials
from humanlab_core.trials.columns import KNOWN, MARKS
from humanlab_core.trials.parsing import FALSE, MISSING, TRUE

TYPES: dict[str, Any] = {"integer": "Int64", "number": "float64", "boolean": "boolean"}
FOR_A_MODEL = ("blocks", "examples", "items")
# In a plain table, which has no codebook.
TEXT = ("task", "draw", "participant", "probe", "seat", "item", "study", "condition")
FLAGS = ("included", "spoilt", "late", *MARKS)


class Data:
    """Each table is an attribute, and a pandas frame: `data.trials`, `data.examples` and so on.

    Change or replace a frame, and `analyse`, `replay` and `compare_models` go by what you left.
    `designs` are by study, and `pictures` holds the files that came with an export.
    """

    trials: pd.DataFrame

    def __init__(
        self,
        tables: Mapping[str, pd.DataFrame],
        designs: Mapping[str, Design],
        pictures: Mapping[str, bytes] | None = None,
    ) -> None:
        vars(self).update(tables)
        self.designs, self.pictures = designs, pictures or {}

    def __getattr__(self, name: str) -> pd.DataFrame:
        raise AttributeError(f"There is no table `{name}` here, only {listed(self.tables)}.")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: each for name, each in vars(self).items() if isinstance(each, pd.DataFrame)}

    def __repr__(self) -> str:
        simulated = self.trials.get("simulated", pd.Series()).isin([True]).any()
        title = f"{'SIMULATED data' if simulated else 'Data'} of {listed(self.designs)}"
        sizes = (f"  .{name}: {counted(len(each), 'row')}" for name, each in self.tables.items())
        return "\n".join([title, *sizes])

    def by_study(self) -> dict[str, "Data"]:
        """The data of each study that was loaded, and that still has trials."""
        if len(self.designs) == 1:
            return dict.fromkeys(self.designs, self)
        if "study" not in self.trials or self.trials.study.isna().any():
            raise InputError("These are several studies, so every trial must keep its `study`.")
        return {
            study: Data(
                {
                    name: each[each.study == study] if "study" in each else each
                    for name, each in self.tables.items()
                },
                {study: self.designs.get(study, Design())},
                self.pictures,
            )
            for study in self.trials.study.unique()
        }


def read_data(path: Path, *, for_a_model: bool = False) -> Data:
    """`for_a_model` reads only the tables that a model needs, and refuses a plain table."""
    tables = ("trials", *FOR_A_MODEL) if for_a_model else ("*",)
    patterns = [f"*data/study-*_table-{name}_data.csv" for name in tables]
    patterns += ["*codebook.csv", "*materials/pictures/*.webp"]
    source = exports.load(path, exports.MAX_BYTES, patterns)
    files = {PurePosixPath(member).name: data for member, data in source.others.items()}
    if source.design is None or "codebook.csv" not in files:
        if for_a_model:
            raise no_examples(path.name)
        trials = read_trials(path)  # It refuses a faulty table, and names the row.
        table = read_table(source.data, source.name, is_header=is_header)
        design = Design(tasks=trials.tasks, origin=trials.origin)
        name = listed(trials.study_names) if trials.study_names else path.stem
        return Data({"trials": _plain_frame(table)}, {name: design})
    try:
        frames = _export_frames(files)
    except exports.DAMAGE as error:
        raise not_fitting(path.name, error) from error
    pictures = {name: data for name, data in files.items() if name.endswith(".webp")}
    return Data(frames, {source.design.study: source.design.of_file(path.name)}, pictures)


def no_examples(name: str) -> InputError:
    return InputError(
        f"{name} does not say what each student studied. A model needs the examples in a whole "
        "export: give its zip or folder, or what `humanlab.load` returns for it."
    )


def not_fitting(name: str, error: Exception) -> InputError:
    return InputError(
        f"{name}: its tables do not fit together ({error!r}). Load or export the study again."
    )


def _export_frames(files: Mapping[str, bytes]) -> dict[str, pd.DataFrame]:
    codebook, frames = _text_frame(files["codebook.csv"]), {}
    # A table's file ends in its name, as in study-genova_table-blocks_data.csv.
    by_name = {file.rpartition("-")[2].removesuffix("_data.csv"): file for file in files}
    for name in filter(by_name.__contains__, codebook.table.unique()):
        frame = _text_frame(files[by_name[name]])
        for column, kind in codebook.loc[codebook.table == name, ["column", "type"]].to_numpy():
            if kind in TYPES:
                frame[column] = _typed(frame[column], kind)
            elif name in GUARDED_TABLES:
                frame[column] = frame[column].map(as_typed, na_action="ignore").astype("str")
        frames[name] = frame
    return frames | {"codebook": codebook}


def _text_frame(data: bytes) -> pd.DataFrame:
    """Only an empty cell is missing: "None" may be a description, and "null" a word."""
    return pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False, na_values=[""])


def _typed(column: pd.Series, kind: str) -> pd.Series:
    """NumPy's own types, which every library takes, unless the column has gaps."""
    values = column.map({"true": True, "false": False}) if kind == "boolean" else column
    typed: pd.Series = values.astype(TYPES[kind])
    return typed if typed.hasnans else pd.Series(typed.to_numpy(), column.index)


def _plain_frame(table: Table) -> pd.DataFrame:
    names = column_names(table.header, table.name)
    columns = [
        _guessed(table, name, table.cells[place].astype("str")).rename(name)
        for place, name in enumerate(names)
        if name
    ]
    return pd.concat(columns, axis="columns").reset_index(drop=True)


def _guessed(table: Table, name: str, column: pd.Series) -> pd.Series:
    """Flags or numbers if every cell is one, and else text. A leading zero marks an id."""
    lower, text = column.str.lower(), column.mask(column == "")
    given = ~lower.isin(MISSING)
    says_true_or_false = given.any() and lower[given].isin(["true", "false"]).all()
    if name in FLAGS or (says_true_or_false and name not in KNOWN):
        flags = dict.fromkeys(TRUE, "true") | dict.fromkeys(FALSE, "false")
        return _typed(lower.map(flags), "boolean")
    if name in TEXT or (name not in ("n", "attempt") and column.str.match(r"0\d").any()):
        return text
    with suppress(InputError):  # nothing settles what 1,200 means
        numbers = read_numbers(table, name, column, whole=name in ("n", "attempt"))
        if numbers[given].notna().all():
            # Beyond 2**53 a float loses digits.
            if (numbers[given].abs() > 2**53).any():
                return text
            is_whole = name != "seconds" and given.any() and (numbers[given] % 1 == 0).all()
            return _typed(numbers.where(given), "integer" if is_whole else "number")
    return text.where(given) if name in ("side", "label", "response") else text
