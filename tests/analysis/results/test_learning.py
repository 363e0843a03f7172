"""Learning curves on the dashboard, on the slides and on a student's phone."""

import re

import pytest
from django.db.models import F
from django.urls import reverse

from analysis.machines.learning_curves import curves_of
from analysis.results.changes import version_of
from analysis.results.learning import learning_figure
from analysis.simulated import simulate
from humanlab_core.reporting.results import Results
from questionnaire.models import Guess
from questionnaire.studies import revealing
from tests.support.sitting import move, sit
from tests.support.slides import slide_texts

FEEDBACK = {"training": "feedback", "rounds": 2}
SMALL = {"preset": "class", "sizes": [5], "tasks": ["SSS"], "rademacher": ["RS"], "probes": 2}


def wrong_until_the_third():
    Guess.objects.update(response=F("label"))
    Guess.objects.filter(trial__lte=2).update(response=-1 * F("label"))


def dashboard(client, sign_in, study):
    sign_in(study)
    return client.get(reverse("dashboard", args=[study.slug])).text


def test_all_three_show_the_same_curve(make_study, client, sign_in):
    study = make_study(**SMALL, **FEEDBACK)
    students = [sit(study, seed) for seed in range(6)]
    wrong_until_the_third()
    assert "students: from 1.00 to 0.00" in dashboard(client, sign_in, study)
    told = "Guess in round 1: 1–2, 0%; 3–4, 100%; 5, 100%; Round: 2, 100%"
    assert f"The class. {told}" in slide_texts(study)["learning"]
    assert f"Your rules. {told}" in client.get(students[1].path).text


def test_without_feedback_nothing_shows(make_study, client, sign_in):
    study = make_study(**SMALL)
    students = [sit(study, seed) for seed in range(6)]
    assert "learning" not in slide_texts(study)
    for page in dashboard(client, sign_in, study), client.get(students[0].path).text:
        assert not re.search("learning.curve", page, re.I)


def test_the_slide_has_no_point_that_rests_on_two_students(make_study):
    study = make_study(**SMALL, **FEEDBACK)
    for seed in range(5):  # of whom two are on the full side, and make a fifth guess
        sit(study, seed)
    text = slide_texts(study)["learning"]
    assert "3–4," in text
    assert "; 5," not in text


def test_a_machines_curve_is_that_of_students_who_answer_as_it_does(make_study):
    study = make_study(**SMALL | {"tasks": ["SSD"], "sizes": [6, 9]}, **FEEDBACK, rehearsal=True)
    simulate(study, 8, "nearest")
    curves = curves_of(study)
    theirs, its = (
        [p.estimate for p in c[1:]] for c in (curves.students, curves.machines["nearest"])
    )
    assert its == pytest.approx(theirs)
    assert max(its) > 0 == its[-1]


@pytest.mark.usefixtures("quick_plans")
def test_each_condition_with_feedback_has_its_own_chart(make_study, client, sign_in):
    blocked = {"name": "blocked", **FEEDBACK, "example_order": "blocked"}
    study = make_study(
        **SMALL, conditions=[{"name": "all"}, {"name": "mixed", **FEEDBACK}, blocked]
    )
    for seed in range(6):
        sit(study, seed)
    page = dashboard(client, sign_in, study)
    assert set(re.findall(r"Learning the rules: (\w+)", page)) == {"mixed", "blocked"}
    assert "compare orders on the probes" in page
    for name in "conditions", "machines", "attention", "preregistration":
        assert client.get(reverse(name, args=[study.slug])).status_code == 200


def test_guesses_show_before_any_probe_and_late_ones_change_no_result(make_study, client, sign_in):
    study = make_study(**SMALL, **FEEDBACK)
    student = sit(study, until="train")
    before = version_of(study)
    move(student, "filler")
    assert version_of(study) != before
    assert "Learning curves" in dashboard(client, sign_in, study)
    revealing.reveal(study, by="test")
    counted, guesses = version_of(study, only_what_counts=True), Guess.objects.count()
    move(student, "done")
    assert Guess.objects.count() > guesses
    assert version_of(study, only_what_counts=True) == counted


def test_the_conditions_charts_share_their_scale(make_study):
    study = make_study(**SMALL, **FEEDBACK, rehearsal=True)
    simulate(study, 24, "oracle")
    curves = {"easy": curves_of(study)}
    wrong_until_the_third()
    curves["hard"] = curves_of(study)
    charts = learning_figure(study, Results([], [], [], []), curves).charts
    assert [chart["encoding"]["y"]["scale"]["domain"] for chart in charts] == [[0, 1], [0, 1]]


def test_one_rule_at_one_size_gets_no_word_on_sizes_or_claims(make_study, client, sign_in):
    study = make_study(**SMALL, **FEEDBACK, rehearsal=True)
    simulate(study, 4, "oracle")
    page = dashboard(client, sign_in, study)
    assert "Learning curves" in page
    assert not re.search("Late guesses|settle none", page)
