"""What a modeller types in a notebook."""

import copy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import humanlab
from humanlab_core.readers.formulas import as_typed, never_a_formula
from tests.support.scripts import unpacked
from tests.support.site import ROOT, Site
from tests.test_manual import examples

OLD, NEW = (ROOT / "tests" / "releases" / each / "export.zip" for each in ("1.0.0", "1.1.0"))
TABLE = """Kind;task;n;draw;side;participant;probe;label;response;included;seconds;age;room
stability;SSS;3;1;reduced;007;1;A;A;yes;1,5;19;01
stability;SSS;3;1;full;7;1;A;B;yes;2;;02
stability;SSS;3;2;reduced;NA;1;B;B;yes;;21;02
stability;SSS;3;2;full;1e3;1;B;B;yes;3;20;01
stability;SSS;3;2;full;9;1;B;A;no;3;20;01
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """It holds the 1.1.0 export as class.zip and as the folder class, and is the current folder."""
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    unpacked(shutil.copy(NEW, tmp_path / "class.zip"))
    return tmp_path


@pytest.fixture(scope="module")
def results():
    return humanlab.analyse(humanlab.read_trials(NEW))


def test_every_kind_of_source_gives_the_same_results(home, results):
    data = humanlab.load("~/class.zip")
    for source in "~/class.zip", [home / "class"], copy.deepcopy(data):
        assert humanlab.analyse(source).as_dict() == results.as_dict()
    (table,) = home.glob("class/data/*trials_data.csv")
    assert humanlab.load(table).trials.correct.dtype.kind == "b"
    shuffled = data.trials.sample(frac=1, random_state=0).assign(notes="x", weight=1.5)
    for source in (
        table,
        humanlab.load(table),
        pd.read_csv(table),
        shuffled,
        humanlab.load(shuffled),
    ):
        found = humanlab.analyse(source)
        assert found.simulated
        pd.testing.assert_frame_equal(found.to_frame(), results.to_frame())


def test_every_kind_of_export_gives_the_same_replay(home):
    expected = humanlab.replay(NEW, "nearest").as_dict()
    for source in "class", ["~/class.zip"], humanlab.load("class"):
        assert humanlab.replay(source, "nearest").as_dict() == expected


@pytest.mark.parametrize("export", [OLD, NEW], ids=["1.0.0", "1.1.0"])
def test_an_exports_columns_have_the_codebooks_types(export):
    data, kinds = humanlab.load(export), {"string": "O", "integer": "i", "number": "f"}
    assert {"trials", "examples", "items", "blocks", "participants"} <= data.tables.keys()
    for table, column, kind in data.codebook[["table", "column", "type"]].to_numpy():
        assert data.tables[table][column].dtype.kind == kinds.get(kind, "b"), column
    assert (data.trials.included.dtype, data.trials.n.dtype) == (bool, np.int64)
    with pytest.raises(AttributeError, match=r"no table `descriptions` here, only trials"):
        _ = data.descriptions


def test_a_plain_tables_ids_stay_text(tmp_path):
    (path := tmp_path / "table.csv").write_text(TABLE)
    data = humanlab.load(path)
    trials = data.trials
    assert trials.participant.tolist() == ["007", "7", "NA", "1e3", "9"]
    assert (trials.room[0], trials.seconds[0], trials.age.sum()) == ("01", 1.5, 80)
    assert trials[trials.included].kind.tolist() == ["stability"] * 4
    assert humanlab.analyse(data) == humanlab.analyse(path)


@pytest.mark.parametrize("text", ["=1+1", "'=1+1", "''-5", "-5", " @x", "'twas", "'", "a=b"])
def test_the_guard_against_formulas_can_be_undone(text):
    assert as_typed(never_a_formula(text)) == text


def test_a_changed_frame_is_what_is_analysed_and_replayed():
    data = humanlab.load(OLD)
    data.trials = data.trials[data.trials.task == "SWD"]
    data.trials["response"] = data.trials.label
    errors = humanlab.analyse(data).to_frame().query("measure == 'error'")
    assert (set(errors.task), set(errors.estimate)) == ({"SWD"}, {0})
    assert humanlab.replay(data, "oracle").to_frame().estimate.tolist() == [1]


def test_a_fault_in_a_frame_is_named_by_its_index():
    trials = humanlab.load(OLD).trials.iloc[10:].copy()
    trials.loc[17, "side"] = "left"
    with pytest.raises(ValueError, match="index 17, column `side`"):
        humanlab.analyse(trials)
    with pytest.raises(ValueError, match="The frame has no column `n`"):
        humanlab.load(trials.drop(columns="n"))


@pytest.mark.parametrize("function", ["load", "analyse", "compare_models"])
@pytest.mark.parametrize(
    "source", [None, 3, b"class.zip", {"a": OLD}, [], [3], "", "absent.zip", np.eye(2)], ids=repr
)
def test_a_wrong_source_is_told_what_is_taken(function, source):
    with pytest.raises((TypeError, ValueError), match="A source is the path of an export"):
        getattr(humanlab, function)(source)


def test_a_model_says_that_it_needs_the_examples(home):
    (table,) = home.glob("class/data/*trials_data.csv")
    for source in table, humanlab.load(table), pd.read_csv(table), humanlab.read_trials(NEW):
        with pytest.raises((TypeError, ValueError), match=r"examples.*export"):
            humanlab.replay(source, "nearest")
        with pytest.raises((TypeError, ValueError), match=r"examples.*export"):
            humanlab.compare_models(source)


def test_the_same_class_twice_is_refused():
    for source in [OLD, OLD], [OLD, humanlab.load(OLD)]:
        for function in humanlab.load, humanlab.analyse, humanlab.compare_models:
            with pytest.raises(ValueError, match=r"twice|itself|same"):
                function(source)


def test_a_table_of_several_studies_keeps_their_names_in_a_list():
    trials = humanlab.load(NEW).trials
    two = trials.assign(study=np.where(trials.n == trials.n.min(), "small", "large"))
    data = humanlab.load([two, OLD])
    assert set(data.trials.study) == {"small", "large", "release"}
    assert humanlab.analyse(data).estimates == humanlab.analyse([two, OLD]).estimates


def test_frames_hold_the_jsons_numbers_with_sensible_types(results):
    for table in "estimates", "pooled", "findings":
        frame, rows = results.to_frame(table), results.as_dict()[table]
        records = frame.astype(object).where(frame.notna(), None).to_dict("records")
        assert records == [{column: row[column] for column in frame} for row in rows]
    assert results.to_frame("pooled").dtypes[["n", "low"]].tolist() == ["Int64", "float64"]
    assert results.to_frame("contrasts").effect.dtype == "float64"
    assert "round" in results.to_frame("curves")
    with pytest.raises(ValueError, match="Ask for 'estimates'"):
        results.to_frame("estimate")


def test_a_plot_shows_and_saves(results, home):
    plot = results.plot()
    assert plot._repr_png_()[0].startswith(b"\x89PNG")
    plot.save("~/class.svg")
    assert all(each in Path("class.svg").read_text() for each in ("Answers right", "Simulated"))
    results.plot("sizes").save("sizes.pdf")
    assert Path("sizes.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.usefixtures("quick_plans")
def test_results_plans_and_replays_are_brief_and_say_that_they_are_simulated(results):
    plan = humanlab.plan(humanlab.study_design(sizes=[3], tasks=["SSS"], rademacher=[]), 8)
    for each in results, plan, humanlab.replay(NEW, "nearest"):
        assert max(len(repr(each)), len(str(each))) < 1500
        assert "simulated" in str(each).lower()
        assert "<table" in each._repr_html_()


def test_many_tasks_stay_brief_and_their_names_stay_text():
    trials = humanlab.load(OLD).trials.query("task == 'SWD'")
    many = humanlab.analyse(pd.concat([trials.assign(task=f"<i>{k}") for k in range(40)]))
    assert "28 more rows" in str(many)
    assert "<i>" not in many._repr_html_()


@pytest.mark.slow
def test_the_manuals_page_runs_with_no_django(tmp_path):
    shutil.copy(OLD, tmp_path / "genova.zip")
    script = [*examples("docs/python.md", "python"), "import sys"]
    script.append('assert "django" not in sys.modules')
    environment = Site(tmp_path).environment | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", "\n".join(script)]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert "Dotted: the machine learner" in (tmp_path / "people-and-model.svg").read_text()
