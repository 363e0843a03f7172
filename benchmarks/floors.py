"""The least that each job of `benchmarks.commands` must do, with its library and none of humanlab.

Each imports what it needs, and works in the folder that holds the class's files.
"""

import csv
import io
import json
import sqlite3
from contextlib import closing
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

DATABASE = "data/humanlab.sqlite3"
FOR_A_MODEL = ("trials", "blocks", "examples", "items")
TABLES = [f"questionnaire_{name}" for name in ("draw", "seat", "participant", "block", "guess")]


def exported_rows():
    """Each table of the export as lists of typed cells."""
    import humanlab

    frames = humanlab.load("class.zip").tables
    cells = {name: each.astype(object).where(each.notna(), None) for name, each in frames.items()}
    return {name: [list(each), *each.to_numpy().tolist()] for name, each in cells.items()}


def write_zip(tables):
    with TemporaryFile() as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, rows in tables.items():
            text = io.StringIO()
            csv.writer(text).writerows(rows)
            archive.writestr(name, text.getvalue())


def write_xlsx(tables):
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with TemporaryFile() as file, Workbook(file, options) as book:
        for name, rows in tables.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


def read_zip(*tables):
    """The tables that are named, or all of them."""
    import pandas as pd

    endings = tuple(f"{name}_data.csv" for name in tables) or ".csv"
    with ZipFile("class.zip") as archive:
        members = [name for name in archive.namelist() if name.endswith(endings)]
        return [pd.read_csv(archive.open(name)) for name in members]


def read_xlsx(sheet=None):
    import pandas as pd

    return pd.read_excel("class.xlsx", sheet, engine="calamine")


def read_answers():
    """The blocks' lists decoded, and the guesses."""
    with closing(sqlite3.connect(DATABASE)) as database:
        blocks = database.execute("SELECT questions, responses FROM questionnaire_block")
        decoded = [[json.loads(text or "null") for text in row] for row in blocks]
        return decoded, database.execute("SELECT * FROM questionnaire_guess").fetchall()


def write_backup():
    """The students' rows as lines of JSON, zipped."""
    with (
        closing(sqlite3.connect(DATABASE)) as database,
        ZipFile("floor.zip", "w", ZIP_DEFLATED) as archive,
    ):
        for table in TABLES:
            with archive.open(table, "w", force_zip64=True) as member:
                for row in database.execute(f"SELECT * FROM {table}"):
                    member.write(json.dumps(row).encode() + b"\n")


def insert_rows():
    """The rows of `write_backup`, into new tables with the same indexes."""
    with (
        closing(sqlite3.connect(DATABASE)) as old,
        closing(sqlite3.connect("")) as new,
        ZipFile("floor.zip") as archive,
    ):
        for table in TABLES:
            schema = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND sql NOT NULL"
            for (statement,) in old.execute(schema, [table]):
                new.execute(statement)
            marks = ",".join("?" for _ in old.execute(f"PRAGMA table_info({table})"))
            rows = map(json.loads, archive.open(table))
            new.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
        new.commit()


def start_django():
    """With its accounts, as any site has them."""
    import django
    from django.conf import settings

    settings.configure(
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATABASE}},
    )
    django.setup()
    from django.contrib.auth.models import User

    User.objects.exists()


def draw_chart():
    """One chart of a single point. Most of the time is the start of the renderer."""
    import vl_convert

    vl_convert.vegalite_to_svg({"data": {"values": [{"x": 1}]}, "mark": "point"})


def write_docx():
    import docx

    document = docx.Document()
    for _ in range(100):
        document.add_paragraph("A sentence of a preregistration. " * 5)
    document.save(io.BytesIO())
