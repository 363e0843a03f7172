from statistics import fmean

import pytest

from analysis.simulated import simulate
from questionnaire.models import Guess

DESIGN = {"training": "feedback", "rounds": 2, "sampling": "distinct", "rehearsal": True}


def errors_by_round(study):
    guesses = Guess.objects.filter(block__participant__study=study)
    return [fmean(g.response != g.label for g in guesses.filter(round=number)) for number in (1, 2)]


@pytest.mark.parametrize(("learner", "first"), [("oracle", 0), ("memoriser", 0.5)])
def test_learners_guess_from_the_feedback_so_far(make_study, learner, first):
    study = make_study(**DESIGN)
    assert simulate(study, 8, learner).finished == 8
    assert errors_by_round(study) == [pytest.approx(first, rel=0.4), 0]


def test_they_guess_through_the_pages_as_they_do_directly(make_study, live_server):
    guesses = []
    for slug, url in ("direct", None), ("pages", live_server.url):
        simulate(study := make_study(slug, **DESIGN), 1, "noisy", seed=3, url=url)
        own = Guess.objects.filter(block__participant__study=study).order_by("pk")
        guesses.append(list(own.values_list("item", "response")))
    assert guesses[0] == guesses[1] != []
