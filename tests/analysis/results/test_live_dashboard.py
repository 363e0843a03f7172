import re

import pytest

from analysis.results import dashboard
from analysis.results.changes import version_of
from analysis.simulated import STAND_IN, simulate
from questionnaire.accounts import audit
from questionnaire.models import Block
from questionnaire.seating.withdrawal import withdraw
from questionnaire.studies import editing
from tests.support.sitting import move, sit

PAGE = "/studies/small/"


def version_in(response):
    return re.search(r'data-version="([^"]+)"', response.text)[1]


def test_it_opens_with_sentences_and_one_picture(make_study, sign_in, client):
    keys = {"tasks": ["SSS", "SWD"], "sizes": [4, 10], "rademacher_blocks": 2}
    sign_in(study := make_study(preset="class", rehearsal=True, **keys))
    simulate(study, 24, STAND_IN)
    html = client.get(PAGE).text
    first, _, folded = html.partition("<details")
    assert "The hardest rule was “Words, difficult”." in first
    assert "24 simulated students" in first
    assert html.count("<figure") == first.count("<figure") == 1
    assert "All tasks" in folded
    assert "Error is lower for shapes" not in html  # these two tasks differ in difficulty too
    assert "Items they had studied" in client.get(PAGE, {"download": "summary.svg"}).text


@pytest.mark.parametrize(
    ("keys", "absent"),
    [({"tasks": []}, "Stability|Paired|lucky|each rule"), ({"rademacher": []}, "andom labels")],
)
def test_a_measure_that_the_design_lacks_takes_no_room(make_study, sign_in, client, keys, absent):
    sign_in(study := make_study(**keys))
    for seed in range(2):
        sit(study, seed)
    assert not re.search(f"{absent}|[Ff]loor", client.get(PAGE, {"curves": "open"}).text)


def test_nothing_is_worked_out_until_something_changes(make_study, sign_in, client, monkeypatch):
    sign_in(study := make_study())
    sit(study)
    shown = {"X-Version": version_in(client.get(PAGE)), "X-Curves": "closed"}
    with monkeypatch.context() as patched:
        patched.delattr(dashboard, "answers_of")
        assert client.get(PAGE, headers=shown).status_code == 204
    opened = client.get(PAGE, headers=shown | {"X-Curves": "open"})
    assert "Share of probes wrong" in opened.text or "full side" in opened.text
    for fold in "open", "closed":
        headers = {"X-Version": version_in(opened), "X-Curves": fold}
        assert client.get(PAGE, headers=headers).status_code == 204
    sit(study)
    assert client.get(PAGE, headers=shown).status_code == 200


def test_the_version_follows_all_that_the_page_shows_and_no_other_step(make_study):
    study = make_study(rademacher=[], recall=True)
    seen = [version_of(study)]

    def changed():
        study.refresh_from_db()
        seen.append(version_of(study))
        return seen[-1] != seen[-2]

    first = sit(study, until="ready")
    assert changed()
    move(first, "classify")
    assert not changed()
    for step in "recall", "describe", "done":
        move(first, step)
        assert changed(), step
    second = sit(study)
    assert changed()
    for student in first, second:  # as many are excluded each time
        study.participants.update(excluded=False)
        study.participants.filter(pk=student.pk).update(excluded=True)
        assert changed()
    Block.objects.filter(participant=second).update(spoilt=True)
    assert changed()
    withdraw(study, [first.pk], by=audit.A_STUDENT)
    assert changed()
    editing.set_state(study, "closed", by=audit.COMMAND_LINE)
    assert changed()
