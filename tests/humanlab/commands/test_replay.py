import csv
import json
import pydoc
import shutil
import sys
from collections import defaultdict
from math import log
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from zipfile import ZipFile

import pytest
from django.db import connections

import humanlab
from humanlab import cli
from tests.releases.tables import read_tables
from tests.support.drills import run_drill
from tests.support.site import ROOT, Site
from tests.support.sitting import untidy_class
from tests.test_manual import examples

RELEASE = ROOT / "tests/releases/1.0.0"
EXPORT = RELEASE / "export.zip"
TALKATIVE = """
print("loading")

def first(examples, labels, questions):
    print("thinking")
    return [labels[0]] * len(questions)
"""


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["humanlab", *map(str, arguments)])
        cli.main()
        return capsys.readouterr().out

    return command


def test_the_json_is_that_of_analyse_for_the_table_that_it_writes(run, tmp_path):
    (tmp_path / "mine.py").write_text(TALKATIVE)
    found = json.loads(run("replay", EXPORT, "--learner=mine.py:first", "--json", "--out=m.csv"))
    analysed = json.loads(run("analyse", "m.csv", "--json"))
    assert found.keys() - analysed.keys() == {"learner", "unanswered", "agreement"}
    assert all(found[key] == analysed[key] for key in ("estimates", "pooled", "findings"))
    assert (found["learner"], found["unanswered"]) == ("mine.py:first", 0)
    assert list(found["agreement"][0]) == ["task", "estimate", "low", "high", "units"]


def test_a_fitted_models_table_gives_its_held_out_likelihood_when_joined_to_the_export(run):
    found = json.loads(run("replay", EXPORT, "--learner=exemplar", "--json", "--out=m.csv"))
    key = itemgetter("participant", "block", "kind", "probe")
    with Path("m.csv").open() as file:
        chances = {key(row): float(row["probability"]) for row in csv.DictReader(file)}
    trials, by_draw = read_tables(EXPORT)["trials"], defaultdict(list)
    assert len(chances) == len(trials)
    for row in trials:
        if (row["task"], row["kind"], row["included"]) == ("SSS", "stability", "true"):
            chance = chances[key(row)]
            by_draw[row["draw"]].append(log(chance if row["response"] == "1" else 1 - chance))
    [fit] = (each for each in found["fits"] if (each["model"], each["task"]) == ("exemplar", "SSS"))
    assert fmean(map(fmean, by_draw.values())) == pytest.approx(fit["held_out"])


def test_a_models_failure_names_its_own_line(run, tmp_path):
    (tmp_path / "mine.py").write_text("def f(examples, labels, questions):\n    examples[0] - 1\n")
    with pytest.raises(SystemExit, match=r"TypeError: .* \(mine.py, line 2\)"):
        run("replay", EXPORT, "--learner=mine.py:f")


def test_python_names_a_mistyped_keyword_and_shows_a_replay_on_one_line():
    with pytest.raises(ValueError, match=r"no keyword `task`\. Did you mean `tasks`"):
        humanlab.replay(EXPORT, "nearest", task=["SWD"])
    assert len(repr(humanlab.replay(EXPORT, "nearest"))) < 80
    assert "replay(source" in pydoc.plain(pydoc.render_doc(humanlab))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.zip"], "There is no file absent.zip"),
        (["."], "holds no files named"),
        (["table.csv"], "does not say what each student studied"),
        (["edited.zip"], "its tables do not fit together"),
        ([EXPORT, "--save", "mine"], "Give the study's slug"),
        ([EXPORT, "--tasks", "SWS"], "Use one of: SSS, SWD"),
        ([EXPORT, "--out", "nowhere/out.csv"], "Cannot write nowhere/out.csv"),
        ([EXPORT, "--out", "edited.zip"], "End its name in .csv"),
        ([EXPORT, "--figure", "out.gif"], "End its name in .svg"),
        ([EXPORT, "--timeout", "3"], "--timeout is for a language model"),
        ([EXPORT, "--learner", "chat:m"], "needs --base-url"),
    ],
)
def test_a_mistake_gets_a_message(run, tmp_path, arguments, message):
    (tmp_path / "table.csv").write_text("kind,task\n")
    with ZipFile(EXPORT) as old, ZipFile(tmp_path / "edited.zip", "w") as new:
        for name in set(old.namelist()) - {"manifest.json"}:
            new.writestr(name, old.read(name)[: 500 if "examples" in name else None])
    with pytest.raises(SystemExit, match=message):
        run("replay", "--learner", "nearest", *arguments)


@pytest.mark.slow
def test_a_study_that_the_first_release_stored_is_replayed_and_keeps_a_machine(run, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(RELEASE / "humanlab.sqlite3", tmp_path / "data")
    stored = Site(tmp_path).run("replay", "release", "--learner=exemplar", "--json", "--save=GCM")
    exported = json.loads(run("replay", EXPORT, "--learner=exemplar", "--json"))
    assert "Saved as “GCM”" in stored.stderr
    assert json.loads(stored.stdout)["estimates"] == exported["estimates"]


@pytest.mark.django_db(transaction=True)
def test_a_notebooks_function_is_saved_with_a_study_and_compared(make_study, monkeypatch):
    async def cell():  # as Jupyter runs one
        try:
            humanlab.replay(study.slug, lambda *block: [0.6] * len(block[2]), save="Mine")
            return humanlab.compare_models(study.slug)
        finally:
            connections.close_all()

    untidy_class(study := make_study(tasks=["SSS"], rademacher=[]), 4)
    monkeypatch.delenv("DJANGO_ALLOW_ASYNC_UNSAFE")
    assert "Mine" in set(run_drill(cell()).model)
    with pytest.raises(ValueError, match="Give the study's slug"):
        humanlab.replay(EXPORT, "nearest", save="Mine")


def test_the_manuals_function_answers_some_questions(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copy(EXPORT, tmp_path / "genova.zip").parent)
    exec("\n".join(examples("docs/replay.md", "python")), {})
    assert (
        0 < int(capsys.readouterr().out) < len(humanlab.load(EXPORT).trials.query("task == 'SWD'"))
    )
