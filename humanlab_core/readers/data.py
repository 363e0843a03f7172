"""An export's tables, or a plain trials table, as pandas frames with ordinary types."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from humanlab_core.errors import InputError
from humanlab_core.phrases import counted, listed
from humanlab_core.readers import exports
from humanlab_core.readers.exports import Design
from humanlab_core.readers.formulas import GUARDED_TABLES, as_typed
from humanlab_core.readers.table_numbers import read_numbers
from humanlab_core.readers.tables import Table
from humanlab_core.readers.trials import column_names, read_file
from humanlab_core.readers.workbooks import is_workbook, open_workbook
from humanlab_core.trials.columns import KNOWN, MARKS
from humanlab_core.trials.combining import combine
from humanlab_core.trials.parsing import FALSE, MISSING, TRUE

TYPES: dict[str, Any] = {"integer": "Int64", "number": "float64", "boolean": "boolean"}
FOR_A_MODEL = ("blocks", "examples", "items")
# In a plain table, which has no codebook.
TEXT = ("task", "draw", "participant", "probe", "seat", "item", "study", "condition")
FLAGS = ("included", "spoilt", "late", *MARKS)

Kinds = Mapping[str, str]  # each column's type in the codebook
TableReader = Callable[[str, Kinds], pd.DataFrame | None]  # None if the export lacks the table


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
    tables = ("trials", *FOR_A_MODEL) if for_a_model else ()
    patterns = [f"*data/study-*_table-{name}_data.csv" for name in tables or ["*"]]
    patterns += ["*codebook.csv", "*materials/pictures/*.webp"]
    source = exports.load(path, exports.MAX_BYTES, patterns)
    files = {PurePosixPath(member).name: data for member, data in source.others.items()}
    if source.design and "codebook.csv" in files:
        design, read = source.design, partial(_csv_frame, files)
    elif workbook := _exported_workbook(source):
        design, read = exports.design_in_workbook(source), partial(_sheet_frame, workbook)
    elif for_a_model:
        raise no_examples(path.name)
    else:
        return _plain_data(path)
    try:
        frames = _export_frames(read, tables)
    except (*exports.DAMAGE, CalamineError) as error:
        raise not_fitting(path.name, error) from error
    pictures = {name: data for name, data in files.items() if name.endswith(".webp")}
    return Data(frames, {design.study: design.of_file(path.name)}, pictures)


def no_examples(name: str) -> InputError:
    return InputError(
        f"{name} does not say what each student studied. A model needs the examples in a whole "
        "export: give its zip, folder or workbook, or what `humanlab.load` returns for it."
    )


def not_fitting(name: str, error: Exception) -> InputError:
    return InputError(
        f"{name}: its tables do not fit together ({error!r}). Load or export the study again."
    )


def _exported_workbook(source: exports.Source) -> CalamineWorkbook | None:
    if not is_workbook(source.data):
        return None
    workbook = open_workbook(source.data, source.name)
    return workbook if {"trials", *exports.DESIGN_SHEETS} <= set(workbook.sheet_names) else None


def _export_frames(read: TableReader, only: Sequence[str]) -> dict[str, pd.DataFrame]:
    codebook = read("codebook", dict.fromkeys(("table", "column", "type", "meaning"), "string"))
    assert codebook is not None
    frames = {}
    for name in codebook.table.unique():
        kinds = dict(codebook.loc[codebook.table == name, ["column", "type"]].to_numpy())
        if (name in only or not only) and (frame := read(name, kinds)) is not None:
            typed = {column: _typed(frame[column], kind) for column, kind in kinds.items()}
            frames[name] = frame.assign(**typed)
    return frames | {"codebook": codebook.astype("str")}


def _csv_frame(files: Mapping[str, bytes], table: str, kinds: Kinds) -> pd.DataFrame | None:
    # A table's file ends in its name, as in study-genova_table-blocks_data.csv.
    by_table = {name.rpartition("-")[2].removesuffix("_data.csv"): name for name in files}
    if not (name := (by_table | {"codebook": "codebook.csv"}).get(table)):
        return None
    frame = pd.read_csv(
        io.BytesIO(files[name]),
        # Fractions too, since some releases of pandas' parser miss their last digit.
        dtype={column: "str" for column, kind in kinds.items() if kind in ("string", "number")},
        keep_default_na=False,  # "None" may be a description, and "null" a word
        na_values=[""],
        low_memory=False,  # or each part of a long column gets a type of its own
    )
    for column, kind in kinds.items():
        if kind == "string" and table in GUARDED_TABLES:
            frame[column] = frame[column].map(as_typed, na_action="ignore")
    return frame


def _sheet_frame(workbook: CalamineWorkbook, table: str, kinds: Kinds) -> pd.DataFrame | None:
    """A table that is too long for one sheet carries on in "examples 2", and so on."""
    titles = [title for title in workbook.sheet_names if re.sub(r" \d+$", "", title) == table]
    if not titles:
        return None
    sheets = (workbook.get_sheet_by_name(title).to_python() for title in titles)
    parts = [pd.DataFrame(rows, columns=header, dtype=object) for header, *rows in sheets]
    frame = pd.concat(parts, ignore_index=True)
    return frame.mask(frame == "")


def _typed(column: pd.Series, kind: str) -> pd.Series:
    """NumPy's own types, which every library takes, unless the column is text or has gaps."""
    if kind not in TYPES:
        return column.astype("str")
    typed: pd.Series = column.astype(TYPES[kind])
    return typed if typed.hasnans else pd.Series(typed.to_numpy(), column.index)


def _plain_data(path: Path) -> Data:
    table, checked = read_file(path)  # It refuses a faulty table, and names the row.
    trials = combine([checked])
    name = listed(trials.study_names) if trials.study_names else path.stem
    design = Design(tasks=trials.tasks, origin=trials.origin)
    return Data({"trials": _plain_frame(table)}, {name: design})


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
        flags = dict.fromkeys(TRUE, True) | dict.fromkeys(FALSE, False)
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
