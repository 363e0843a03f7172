"""Guesses made with feedback: in the export, in its scripts, and in a replay of it."""

import pytest

from analysis.machines.replays import record_study
from analysis.queries import trials_of
from humanlab import analyse, read_trials, replay
from humanlab.replaying import replay_recording
from questionnaire.models import Guess
from tests.support.scripts import run_r
from tests.support.sitting import sit


@pytest.fixture
def study(make_study):
    """One student left in the first round of a rule, and one was overtaken by the reveal."""
    keys = {"preset": "class", "sizes": [3, 5], "tasks": ["SSS", "SWS"], "probes": 2}
    study = make_study(training="feedback", rounds=2, **keys)
    students = [sit(study, seed) for seed in range(4)]
    Guess.objects.filter(block__participant=students[0], round=2).update(late=True)
    leaver = sit(study, 8, until="filler")
    Guess.objects.filter(block__participant=leaver, trial__gt=1).delete()
    return study


def test_every_guess_leaves_with_its_times_and_gives_the_same_results(study, export):
    Guess.objects.filter(trial=2).update(seconds=1.25, feedback_delay=0.04)
    zipped = export(study)
    rows = [row for row in zipped.table("trials") if row["kind"] == "training"]
    stored = Guess.objects.values_list("round", "trial", "item", "label", "response", "late")
    names = "round", "trial", "item", "label", "response", "late"
    assert sorted(tuple(row[name].lower() for name in names) for row in rows) == sorted(
        tuple(str(value).lower() for value in guess) for guess in stored
    )
    assert all(row["included"] != row["late"] for row in rows)
    assert {(r["seconds"], r["feedback_delay"]) for r in rows if r["trial"] == "2"} == {
        ("1.25", "0.04")
    }
    # The examples are exactly those that were guessed at, and `probe` joins the two tables.
    assert {(r["participant"], r["block"], r["probe"], r["item"]) for r in rows} == {
        (r["participant"], r["block"], r["position"], r["item"]) for r in zipped.table("examples")
    }
    ours, theirs = analyse(trials_of(study)), analyse(read_trials(zipped.path))
    assert ours.curves
    assert (ours.estimates, ours.pooled, ours.curves) == (
        theirs.estimates,
        theirs.pooled,
        theirs.curves,
    )


@pytest.mark.slow
def test_r_gives_the_same_estimates_and_curves(study, export):
    results = analyse(trials_of(study))  # first, since the database will not wait for a slow R
    _, tables = run_r(export(study).path)
    assert {
        (row["measure"], row["task"], int(row["n"])): float(row["estimate"])
        for row in tables["estimates"]
    } == pytest.approx({(c.measure, c.task, c.n): c.estimate for c in results.estimates}, abs=1e-12)
    assert {
        (row["task"], int(row["n"]), int(row["round"]), row["trial"]): float(row["estimate"])
        for row in tables["curves"]
    } == pytest.approx(
        {(p.task, p.n, p.round, str(p.trial or "")): p.estimate for p in results.curves}, abs=1e-12
    )
    assert "log2_trial" in [row["term"] for row in tables["model_training"]]


def test_a_built_in_learner_guesses_alike_in_a_study_and_in_its_export(study, export, tmp_path):
    found = replay(export(study).path, "memoriser")
    assert found.people.curves == analyse(trials_of(study)).curves
    assert {point.estimate for point in found.results.curves if point.round == 2} == {0}
    direct = replay_recording(record_study(study, None), "memoriser")
    assert direct.results.curves == found.results.curves
    direct.save_trials(tmp_path / "machine.csv")
    assert analyse(read_trials(tmp_path / "machine.csv")).curves == found.results.curves
    found.save_figure(tmp_path / "machine.svg")
    assert "Learning, by task" in (tmp_path / "machine.svg").read_text()


def test_ones_own_model_is_given_only_the_examples_before_each_guess(study, export):
    def remembers(examples, labels, questions):
        known = {item.name: label for item, label in zip(examples, labels, strict=True)}
        return [known.get(item.name) for item in questions]

    curves = replay(export(study).path, remembers, tasks=["SSS"]).results.curves
    assert {(p.task, p.round, p.trial) for p in curves} == {
        ("SSS", 1, None),
        ("SSS", 1, 1),  # a coin flip
        ("SSS", 2, None),
    }
    assert {point.estimate for point in curves if point.round == 2} == {0}


def test_a_fitted_model_says_that_it_has_no_curve(study, export):
    found = replay(export(study).path, "prototype", tasks=["SSS"])
    assert (found.results.curves, found.unanswered) == ([], 0)
    assert any("no learning curve" in note for note in found.notes)
