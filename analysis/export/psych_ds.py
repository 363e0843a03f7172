"""The export as a zip in the Psych-DS layout."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable
from contextlib import ExitStack
from importlib import resources
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from analysis.export import design_rows
from analysis.export.codebook import (
    CODEBOOK,
    COLUMNS,
    Cell,
    ExportTable,
    Row,
    codebook_rows,
)
from analysis.export.dataset import FORMAT_VERSION, Dataset
from analysis.export.pictures import picture_files, picture_names
from humanlab_core.readers.formulas import GUARDED_TABLES, never_a_formula

PIECE_BYTES = 1 << 18
FLAGS: dict[Cell, Cell] = {True: "true", False: "false", None: None}
# Psych-DS has these folders for scripts and for stimuli.
SCRIPTS = {
    "analysis/analyse.R": "the estimates in R, and mixed logistic models with lme4",
    "analysis/analyse.py": "the estimates, intervals and findings, from humanlab's Python API",
    "analysis/analyse.ipynb": "a Jupyter notebook: the class's picture, and a model in its seats",
}
PICTURES = "materials/pictures/"


class Spool:
    """One table's CSV, gathered on disk: a zip takes one member at a time."""

    def __init__(self, table: ExportTable, file: IO[bytes]) -> None:
        self.file, self.rows = file, 0
        self.has_own_words = table.name in GUARDED_TABLES
        self.types = [COLUMNS[name].type if name in COLUMNS else "string" for name in table.columns]
        self.file.write(",".join(table.columns).encode() + b"\r\n")

    def add(self, rows: Iterable[Row]) -> None:
        rows = list(rows)
        columns = map(self.spelt, self.types, zip(*rows, strict=True))
        text = io.StringIO()
        # Quoted always, so that no reader takes a student's "007" or ";" for anything but text.
        writer = csv.writer(
            text, quoting=csv.QUOTE_NONNUMERIC if self.has_own_words else csv.QUOTE_MINIMAL
        )
        writer.writerows(zip(*columns, strict=True))
        self.file.write(text.getvalue().encode())
        self.rows += len(rows)

    def spelt(self, kind: str, cells: Iterable[Cell]) -> Iterable[Cell]:
        if kind == "boolean":
            return map(FLAGS.__getitem__, cells)
        if self.has_own_words:
            return (never_a_formula(cell) if isinstance(cell, str) else cell for cell in cells)
        return cells


def write_zip(dataset: Dataset, out: IO[bytes]) -> None:
    with ExitStack() as stack:
        spools = {
            table: Spool(table, stack.enter_context(TemporaryFile()))
            for table in (CODEBOOK, *dataset.tables)
        }
        spools[CODEBOOK].add(codebook_rows(dataset.tables))
        for table, rows in dataset.pieces():
            spools[table].add(rows)

        archive = stack.enter_context(ZipFile(out, "w"))
        files: dict[str, dict[str, Any]] = {}
        for name, content in documents(dataset).items():
            files[name] = {"sha256": add_member(archive, name, content), "rows": None}
        for table, spool in spools.items():
            name = path_of(table, dataset)
            files[name] = {"sha256": add_member(archive, name, spool.file), "rows": spool.rows}
        for item, picture in picture_files(dataset.study) if dataset.options.pictures else ():
            name = PICTURES + item
            files[name] = {"sha256": add_member(archive, name, io.BytesIO(picture)), "rows": None}
        manifest = {"format_version": FORMAT_VERSION, "files": files}
        add_member(archive, "manifest.json", as_json(manifest))


def add_member(archive: ZipFile, name: str, content: IO[bytes]) -> str:
    """Gives the member's checksum. Its date is ZipInfo's default, 1 January 1980."""
    member, checksum = ZipInfo(name), hashlib.sha256()
    member.compress_type, member.external_attr = ZIP_DEFLATED, 0o100644 << 16
    member.file_size = content.seek(0, io.SEEK_END)
    content.seek(0)
    with archive.open(member, "w") as target:
        while piece := content.read(PIECE_BYTES):
            checksum.update(piece)
            target.write(piece)
    return checksum.hexdigest()


def path_of(table: ExportTable, dataset: Dataset) -> str:
    if table == CODEBOOK:
        return "codebook.csv"
    # Psych-DS allows only letters and digits in a keyword's value.
    study = re.sub(r"[^a-zA-Z0-9]", "", dataset.study.slug)
    return f"data/study-{study}_table-{table.name}_data.csv"


def documents(dataset: Dataset) -> dict[str, IO[bytes]]:
    columns = dict.fromkeys(name for table in dataset.tables for name in table.columns)
    description = {
        "@context": "http://schema.org/",
        "@type": "Dataset",
        "name": dataset.study.title,
        "identifier": design_rows.identifier(dataset.study),
        "description": " ".join(dataset.summary),
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": COLUMNS[name].meaning}
            for name in columns
        ],
    }
    return {
        "README.txt": io.BytesIO(readme(dataset).encode()),
        "dataset_description.json": as_json(description),
        "settings.json": as_json(design_rows.settings(dataset.study)),
        **{name: io.BytesIO(script(name)) for name in SCRIPTS},
    }


def script(member: str) -> bytes:
    return resources.files(__package__).joinpath("scripts", PurePosixPath(member).name).read_bytes()


def readme(dataset: Dataset) -> str:
    has_pictures = dataset.options.pictures and bool(picture_names(dataset.study))
    lines = [
        *(dataset.study.title, "", *dataset.summary, ""),
        *(f"{path_of(t, dataset)}: one row for {t.one_row_for}" for t in dataset.tables),
        "codebook.csv: what each column means",
        "settings.json: the study's design",
        *(
            [f"{PICTURES}: each picture as it was shown, under its name in `item`"]
            if has_pictures
            else []
        ),
        *(f"{name}: {purpose}" for name, purpose in SCRIPTS.items()),
        "manifest.json: the format's version, and each file's checksum and number of rows",
        "",
        "To compute the measures, run `humanlab analyse` on this zip. Or unpack it, and in its",
        "folder run `Rscript analysis/analyse.R` or `python analysis/analyse.py`.",
        "To put a model in the students' seats, open analysis/analyse.ipynb in Jupyter.",
        "The CSV files are UTF-8. If a student's text starts with =, +, - or @ and is no number,",
        "an apostrophe is put before it, so that no spreadsheet runs it as a formula.",
        "`humanlab.load` and the XLSX export give the text as it was typed.",
    ]
    return "\n".join(lines) + "\n"


def as_json(value: object) -> IO[bytes]:
    return io.BytesIO(json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n")
