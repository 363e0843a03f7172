"""`learning_error` and the curves, from tables whose answers are known."""

import re

import numpy as np
import pandas as pd
import pytest

from humanlab import analyse, read_trials, simulate_trials, study_design
from humanlab_core.errors import InputError
from humanlab_core.reporting.text import as_text
from humanlab_core.trials.combining import combine
from humanlab_core.trials.table import Trials

FEEDBACK = {"training": "feedback", "rounds": 2, "sizes": [4, 8]}


def guesses(**marks):
    """Each student's rounds, as in "x. ..", with x for a wrong guess. Nobody is in a draw."""
    rows = [
        ("training", "mine", 2, None, None, name, round, trial, f"item{trial}", "A", "AB"[m == "x"])
        for name, rounds in marks.items()
        for round, made in enumerate(rounds.split(), start=1)
        for trial, m in enumerate(made, start=1)
    ]
    names = "kind task n draw side participant round trial probe label response"
    return pd.DataFrame(rows, columns=names.split())


def of(table):
    return analyse(Trials.from_columns(**table))


def test_with_no_draw_each_student_weighs_one():
    results = of(guesses(ann="xx x.", bob="x.", eve=".. .."))
    (cell,) = results.estimates
    assert (cell.measure, cell.units) == ("learning_error", 3)
    assert cell.estimate == pytest.approx((3 / 4 + 1 / 2 + 0) / 3)
    assert [(p.round, p.trial, p.estimate, p.units) for p in results.curves] == [
        (1, None, 1 / 2, 3),
        (1, 1, 2 / 3, 3),
        (1, 2, 1 / 3, 3),
        (2, None, 1 / 4, 2),
    ]
    assert results.warnings == []
    assert re.search(r"\n +2 +all +0.25 ", as_text(results))


def test_students_are_averaged_within_their_draw_first():
    table = guesses(ann="xx xx", bob="..", eve=".. ..")
    table["draw"] = np.where(table.participant == "eve", 2, 1)
    results = of(table)
    assert (results.estimates[0].estimate, results.estimates[0].units) == (0.25, 2)
    assert (results.curves[0].estimate, results.curves[0].units) == (0.25, 2)


def test_a_student_who_trains_at_two_sizes_is_one_cluster():
    table = guesses(ann="xx", bob="x.", eve="..")
    overall = of(pd.concat([table, table.assign(n=3, task="other")])).pooled[-1]
    assert (overall.task, overall.n, overall.units) == (None, None, 3)


def test_a_file_gives_the_same_in_any_order_and_without_those_left_out(tmp_path):
    table = guesses(ann="xx x.", bob="x. .x", eve=".x ..", joe="xx xx")
    table.assign(included=table.participant != "joe")[::-1].to_csv(tmp_path / "t.csv", index=False)
    found, wanted = analyse(read_trials(tmp_path / "t.csv")), of(table[table.participant != "joe"])
    assert (found.estimates, found.curves) == (wanted.estimates, wanted.curves)
    assert " ".join(found.as_dict()["curves"][0]) == "task n round trial estimate low high units"


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda table: table.drop(columns="round"), "no column `round`"),
        (lambda table: table.assign(trial=table.trial - 1), "`trial`: '0' is not allowed"),
        (lambda table: table.assign(round=None), "`round`: it is empty"),
        (lambda table: table.assign(round=1), "two guesses at the same `round` and `trial`"),
        (lambda table: table.assign(label=None), "`label`: it is empty"),
    ],
)
def test_a_faulty_guess_is_refused(spoil, told):
    with pytest.raises(InputError, match=told):
        of(spoil(guesses(ann="xx x.")))


def test_guesses_change_no_other_result():
    trials = simulate_trials(study_design(**FEEDBACK), 40, seed=1)
    found, wanted = analyse(trials), analyse(trials.take(trials.frame.kind != "training"))
    for part in "estimates", "pooled":
        others = [each for each in getattr(found, part) if each.measure != "learning_error"]
        assert others == getattr(wanted, part)
    assert (found.findings, found.warnings) == (wanted.findings, wanted.warnings)
    assert "curves" not in wanted.as_dict()


def test_studies_with_and_without_feedback_are_pooled_and_contrasted():
    spec = study_design(**FEEDBACK)
    perfect, guessing = (simulate_trials(spec, 20, each) for each in ("oracle", "guesser"))
    together = simulate_trials(study_design(sizes=[4, 8]), 20)
    assert analyse(combine([together, guessing])).curves == analyse(guessing).curves
    contrasts = analyse(combine([perfect, guessing]), by="study").contrasts
    overall = next(each for each in contrasts if each.measure == "learning_error")
    assert 0 < overall.low < 0.5 < overall.high
