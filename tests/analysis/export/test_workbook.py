import re
from random import Random

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import humanlab
from analysis.export import students, workbook
from analysis.simulated import simulate
from humanlab_core.errors import InputError
from questionnaire.models import Block
from tests.support.sitting import AWKWARD_TEXTS, sit


def sheets_of(exported):
    book = CalamineWorkbook.from_path(exported.path)
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def column(rows, name):
    return [row[rows[0].index(name)] for row in rows[1:]]


def test_text_stays_text_and_a_label_is_a_number(make_study, export):
    study = make_study(rademacher=[])
    for seed, text in enumerate(AWKWARD_TEXTS):
        sit(study, seed, text=text)
    exported = export(study, "xlsx", descriptions=True)
    sheets = sheets_of(exported)
    assert sorted(column(sheets["descriptions"], "description")) == sorted(AWKWARD_TEXTS)
    assert set(column(sheets["trials"], "response")) == {1, -1}
    assert all(value is True for value in column(sheets["trials"], "included"))
    assert not any(re.search(rb"<f[ >]|<hyperlink", data) for data in exported.files.values())


def test_load_gives_a_workbook_as_it_gives_the_zip(make_study, export, monkeypatch):
    conditions = [{"name": "007"}, {"name": "trained", "training": "feedback"}]
    study = make_study(rehearsal=True, sizes=[3], tasks=["SSS", "SWD"], conditions=conditions)
    simulate(study, 8, dropout=0.3)
    for seed, text in enumerate([*AWKWARD_TEXTS, " None ", "1"]):
        Block.objects.filter(pk=Block.objects.order_by("pk")[seed].pk).update(description=text)
    monkeypatch.setattr(students, "SystemRandom", lambda: Random(1))  # the same ids in both
    monkeypatch.setattr(workbook, "SHEET_ROWS", 300)
    paths = [export(study, file_type, descriptions=True).path for file_type in ("zip", "xlsx")]
    zipped, sheets = map(humanlab.load, paths)
    assert list(sheets.tables) == list(zipped.tables)
    for name, table in zipped.tables.items():
        pd.testing.assert_frame_equal(sheets.tables[name], table, rtol=1e-14)
    assert humanlab.analyse(sheets) == humanlab.analyse(zipped)
    first, second = (humanlab.replay(path, "nearest").as_dict() for path in paths)
    assert first == second


def test_a_long_table_carries_on_in_another_sheet(make_study, export, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 201)
    sheets = sheets_of(export(make_study(rademacher=[], rehearsal=True), "xlsx"))
    assert len(set(column(sheets["items"], "item") + column(sheets["items 2"], "item"))) == 321
    about = " ".join(column(sheets["about"], "about"))
    assert "each item. It is too long for one sheet, and takes 2." in about
    assert "SIMULATED" in about


def test_too_many_trials_are_refused_before_a_row_is_written(make_study, export, monkeypatch):
    study = make_study(recall=True)
    for seed in range(3):
        sit(study, seed)
    rows = len(sheets_of(export(study, "xlsx"))["trials"])
    monkeypatch.setattr(workbook, "STUDENTS_AT_ONCE", 2)
    monkeypatch.setattr(workbook, "SHEET_ROWS", rows)
    assert "trials 2" not in sheets_of(export(study, "xlsx"))

    monkeypatch.setattr(workbook, "SHEET_ROWS", rows - 1)
    monkeypatch.setattr(workbook.Sheets, "add", lambda *_: pytest.fail("A row was written."))
    with pytest.raises(InputError, match=rf"more trials than the {rows - 2} .* zip"):
        export(study, "xlsx")
    assert study.audit_entries.filter(action="export").count() == 2
