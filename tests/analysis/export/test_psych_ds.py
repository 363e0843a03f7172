import csv
import hashlib
import io
import json
import re

import frictionless
import pytest

from analysis.export.codebook import COLUMNS, LABELS, QUESTIONS, STEPS
from tests.support.sitting import AWKWARD_TEXTS, sit, untidy_class

DATA_FILE = r"data/([a-z]+-[a-zA-Z0-9]+)(_[a-z]+-[a-zA-Z0-9]+)*_data\.csv"
KEYS = {
    "trials": ["participant", "block", "kind", "probe"],
    "participants": ["participant"],
    "blocks": ["participant", "block"],
    "examples": ["participant", "block", "position"],
    "filler": ["participant", "block", "position"],
    "descriptions": ["participant", "block"],
    "tasks": ["task"],
    "items": ["domain", "item", "attribute"],
}


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode(), newline="")))


@pytest.mark.parametrize("descriptions", [False, True])
def test_it_follows_the_psych_ds_layout_and_lists_every_file(make_study, export, descriptions):
    study = make_study("genova-2-b")
    sit(study, text="two\nlines")
    files = export(study, descriptions=descriptions).files
    tables = {path: rows_of(data) for path, data in files.items() if path.startswith("data/")}
    assert all(re.fullmatch(DATA_FILE, path) for path in tables)

    about = json.loads(files["dataset_description.json"])
    assert (about["@context"], about["@type"]) == ("http://schema.org/", "Dataset")
    assert about["name"] == "A small study"
    assert "provisional" in about["description"]
    variables = [variable["name"] for variable in about["variableMeasured"]]
    assert sorted(variables) == sorted({name for rows in tables.values() for name in rows[0]})
    assert (
        {*variables, *STEPS.columns, *QUESTIONS.columns, *LABELS.columns} == COLUMNS.keys()
    ) == descriptions

    assert json.loads(files.pop("manifest.json")) == {
        "format_version": 1,
        "files": {
            path: {
                "sha256": hashlib.sha256(data).hexdigest(),
                "rows": len(rows_of(data)) - 1 if path.endswith(".csv") else None,
            }
            for path, data in files.items()
        },
    }


def test_every_table_is_what_its_codebook_says(make_study, export):
    study = make_study(recall=True, min_filler_accuracy=0.5, tasks=["SSD", "SNS"])
    untidy_class(study, 8)
    files = export(study, descriptions=True).files
    codebook = rows_of(files["codebook.csv"])[1:]
    for name, key in KEYS.items():
        fields = [{"name": row[1], "type": row[2]} for row in codebook if row[0] == name]
        schema = frictionless.Schema.from_descriptor({"fields": fields, "primaryKey": key})
        data = files[f"data/study-small_table-{name}_data.csv"]
        report = frictionless.Resource(data, format="csv", schema=schema).validate()
        assert report.flatten(["message"]) == []
        assert report.task.stats["rows"] > 0


def test_text_comes_back_unchanged_but_is_never_a_formula(make_study, export):
    study = make_study(rademacher=[])
    for text in AWKWARD_TEXTS:
        sit(study, text=text)
    rows = export(study, descriptions=True).table("descriptions")
    formulas = "=1+1", "+1 se lunga", "@SUM(A1)"
    expected = [f"'{text}" if text in formulas else text for text in AWKWARD_TEXTS]
    assert sorted(row["description"] for row in rows) == sorted(expected)


def test_a_rehearsal_says_so_wherever_there_are_answers(make_study, export):
    study = make_study(rehearsal=True)
    sit(study)
    exported = export(study, descriptions=True)
    for name in "README.txt", "dataset_description.json":
        assert b"SIMULATED DATA" in exported.files[name]
    for name in KEYS.keys() - {"tasks", "items"}:
        assert {row["simulated"] for row in exported.table(name)} == {"true"}


def test_a_study_with_no_students_exports_its_design(make_study, export):
    exported = export(make_study(state="draft"))
    assert exported.table("trials") == []
    assert json.loads(exported.files["settings.json"])["sizes"] == [5]
