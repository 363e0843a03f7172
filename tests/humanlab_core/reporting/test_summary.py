import numpy as np
import pytest

from humanlab import simulate_trials, study_design
from humanlab_core.learners.builtin import erring
from humanlab_core.reporting.summary import summarise


def a_class(learner="forgetful", students=45, seed=1, preset="class", **keys):
    return simulate_trials(study_design(preset=preset, **keys), students, learner, seed=seed)


def said(trials, tasks=None):
    return {each.key: each for each in summarise(trials, tasks).statements}


def wrong_on(trials, *tasks):
    """Perfect students, who get every question of these tasks wrong."""
    hard = trials.frame.task.isin(tasks)
    return trials.assign(response=np.where(hard, -trials.frame.label, trials.frame.label))


def test_a_rule_that_is_harder_than_every_other_is_named():
    trials = wrong_on(a_class("oracle"), "SSD")
    assert summarise(trials).hardest == "SSD"
    assert said(trials)["hardest"].headline == "The hardest rule was “Shapes, difficult”."
    assert "100% of new items wrong" in said(trials)["hardest"].detail


def test_of_two_equally_hard_rules_neither_is_the_hardest():
    trials = wrong_on(a_class("oracle"), "SSD", "SWD")
    assert summarise(trials).hardest is None
    statement = said(trials)["hardest"]
    assert statement.headline.endswith("was harder than “Shapes, simple” and “Words, simple”.")
    assert "cannot be told from “Words, difficult”" in statement.detail


def test_no_rule_is_the_hardest_while_another_is_unanswered():
    trials = wrong_on(a_class("oracle", tasks=["SSS", "SSD"]), "SSD")
    summary = summarise(trials, study_design(tasks=["SSS", "SSD", "SWD"]).used_tasks)
    assert summary.hardest is None
    assert summary.statements[1].headline == "“Shapes, difficult” was harder than “Shapes, simple”."
    assert "both sides for “Words, difficult”" in summary.statements[1].detail


@pytest.mark.slow
def test_equally_hard_rules_are_seldom_told_apart():
    classes = (a_class(erring(0.3), seed=seed, rademacher=[]) for seed in range(40))
    assert sum("do not show" not in said(each)["hardest"].headline for each in classes) <= 5


@pytest.mark.parametrize("preset", ["class", "paper", "precise", "pilot"])
@pytest.mark.parametrize("students", [1, 2, 5])
def test_a_handful_of_students_put_no_share_in_a_headline(preset, students):
    statements = said(a_class(students=students, preset=preset))
    headlines = " ".join(each.headline for each in statements.values())
    assert "%" not in headlines
    assert "harder" not in headlines
    assert f"{students} simulated student" in statements["certainty"].headline


def test_random_labels_are_given_as_the_share_reproduced():
    perfect = said(a_class("memoriser"))["random_labels"]
    assert perfect.headline == "The class reproduced 100% of the random labels."
    assert "falls" not in perfect.detail
    # Theory: the majority's complexity is 0.375 at n = 4, and 0.161 at 25.
    fading = said(a_class("majority", 3000, tasks=[]))["random_labels"]
    assert fading.headline == "The class reproduced 69% of 4 random labels, and 58% of 25."


def test_a_measure_that_the_design_lacks_gets_no_sentence():
    assert list(said(a_class(rademacher=[]))) == [
        "overfitting",
        "hardest",
        "stability",
        "certainty",
    ]
    assert list(said(a_class(tasks=[]))) == ["random_labels", "certainty"]
    trials = a_class()
    assert said(trials.assign(included=np.zeros(len(trials), bool))) == {}


def test_one_rule_is_not_ranked_and_the_pilot_has_one_student_a_draw():
    assert said(a_class("oracle", tasks=["SSS"]))["hardest"].headline.startswith("On “Shapes")
    assert "a student changed" in said(a_class(preset="pilot"))["stability"].headline
