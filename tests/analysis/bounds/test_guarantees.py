import math

import pytest

from analysis.bounds.guarantee_figures import guarantees_of
from analysis.simulated import simulate
from questionnaire.models import Block

PAGE = "/studies/small/guarantees/"


@pytest.fixture
def rehearsed(make_study, sign_in):
    def make(learner="oracle", students=4, **keys):
        study = make_study(rehearsal=True, **keys)
        simulate(study, students, learner)
        sign_in(study)
        return study

    return make


def lines_of(part):
    """Every series' points in a chart, by name and n."""
    found = {
        (row["series"], row["x"]): row["y"]
        for row in part.get("data", {}).get("values", [])
        if "series" in row
    }
    for layer in part.get("layer", []):
        found |= lines_of(layer)
    return found


def test_an_empty_study_says_what_to_do(make_study, sign_in, client):
    sign_in(make_study())
    assert "No answers yet" in client.get(PAGE).text
    assert "No answers yet" in client.get(PAGE + "version-space/").text


def test_a_design_with_no_rule_is_not_told_to_wait(rehearsed, client):
    rehearsed(tasks=[], recall=True)
    for page in PAGE, PAGE + "version-space/":
        assert "no task with a rule" in client.get(page).text


def test_the_learner_is_scored_on_the_sample_that_students_saw(rehearsed):
    study = rehearsed(students=2, tasks=["SNS"], sizes=[25], rademacher=["RN"])
    seen = [int(item) for item in study.draws.get().samples[0]["examples"]["items"]]
    below, above = max(x for x in seen if x < 161), min(x for x in seen if x >= 161)
    errors = [abs(cut - 161) / 321 for cut in range(below + 1, above + 1)]
    bounds, from_complexity = (lines_of(f.charts[0]) for f in guarantees_of(study, "", 0.1).figures)
    assert bounds == pytest.approx(
        {
            ("Students", 25): 0,
            ("Learner", 25): sum(errors) / len(errors),
            ("Learner at worst", 25): max(errors),
            ("Bound", 25): math.log(644 / 0.1) / 25,
        }
    )
    assert from_complexity["Bound", 25] == pytest.approx(1 + math.sqrt(math.log(10) / 50))


def test_the_page_says_where_a_bound_does_not_apply(rehearsed, client):
    rehearsed(tasks=["SSD"], sampling="distinct")
    html = client.get(PAGE, {"rules": "thresholds"}).text
    for words in ("not i.i.d.", "none of them true: no bound", "it has no training error"):
        assert words in html
    finite_class, _, from_complexity = html.partition("The bound from the students’ complexity")
    assert "holds for samples without repeats" in finite_class
    assert "comparison only" not in finite_class
    assert "comparison only" in from_complexity
    assert "The measured gap" not in html
    assert "102,722 intervals. Bound ≥ 1 up to n = 5" in client.get(PAGE).text


def test_a_gap_above_the_complexity_is_named(rehearsed, client):
    rehearsed("memoriser", 60, recall=True, probes=10, sizes=[10], rademacher=["RS"])
    assert "clearly above R" not in client.get(PAGE).text
    for block in Block.objects.filter(kind="rademacher"):
        block.responses = [1] * 10  # A student who has stopped trying,
        block.classify_seconds = 1  # and so is quick.
        block.save()
    html = client.get(PAGE).text
    assert "clearly above R in SSS at n = 10." in html
    assert "Gap and stability" in html


def test_a_bad_delta_is_explained_and_not_used(rehearsed, client):
    rehearsed()
    html = client.get(PAGE, {"delta": "0"}).text
    assert "δ must be a number above 0 and below 1" in html
    assert "δ = 0.05" in html


@pytest.mark.parametrize("name", ["bounds", "promise", "gap"])
def test_figures_download_and_say_that_they_are_simulated(rehearsed, client, name):
    rehearsed(recall=True)
    response = client.get(PAGE, {"download": f"{name}.svg"})
    assert response["Content-Type"] == "image/svg+xml"
    assert "Simulated data" in response.text


def test_with_coin_flips_alone_delta_is_stated_and_can_be_changed(rehearsed, client):
    rehearsed(tasks=[])
    assert "δ = 0.05" in client.get(PAGE).text
    page = client.get(PAGE, {"delta": "2"}).text
    assert ('name="delta"' in page, "δ must be" in page) == (True, True)
