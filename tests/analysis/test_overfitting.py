"""Studied probes, from a student's page to the dashboard, the slides and her phone."""

import re

from django.test import Client

from analysis.queries import blocks_of, trials_of
from analysis.simulated import simulate
from humanlab import analyse
from questionnaire.models import Study
from questionnaire.studies import revealing
from tests.support.sitting import sit
from tests.support.slides import slide_text, slide_texts

DESIGN = {"preset": "class", "tasks": ["SNS", "SWS"], "sizes": [6], "probes": 4, "rademacher": []}


def test_nothing_marks_a_studied_question(make_study):
    student = sit(make_study(**DESIGN), until="classify")
    questions = student.blocks.get().questions
    html = Client().get(student.path).text
    fields = re.findall(r"<fieldset.*?</fieldset>", html, re.S)
    assert len(fields) == 7
    assert len(questions["studied"]) == 3
    alike = {
        re.sub(r"\d+", "", field.replace(f">{item}<", "><").replace(f'"{item}"', '""'))
        for field, item in zip(fields, questions["items"], strict=True)
    }
    assert len(alike) == 1


def test_the_dashboard_the_slide_and_a_phone_give_the_same_two_numbers(make_study, sign_in, client):
    sign_in(study := make_study(rehearsal=True, **DESIGN))
    simulate(study, 12, "oracle")
    # Every studied example is right, and the first of the four probes is wrong.
    for block in blocks_of(study):
        first = min(set(range(7)) - set(block.questions["studied"]))
        block.responses[first] *= -1
        block.save()
    cells = analyse(trials_of(study)).estimates
    assert {cell.estimate for cell in cells if cell.measure == "overfitting"} == {0.25}
    dashboard = client.get("/studies/small/").text
    assert len(re.findall(r"75% \(.*?\) of new items, 100% ", dashboard)) == 2
    assert "25 percentage points" in dashboard
    slide = slide_texts(study)["overfitting"]
    assert len(re.findall(r"New items 75% \S+ Items they had studied 100%", slide)) == 2
    phone = Client().get(study.participants.first().path).text
    assert 'data-new="6/8" data-studied="6/6"' in phone
    assert phone.count('data-right="3" data-asked="4"') == 2


def test_guarantees_and_a_phone_give_the_baselines(make_study, sign_in, client):
    sign_in(study := make_study(rehearsal=True, **DESIGN | {"rademacher": ["RN"]}))
    simulate(study, 6, "oracle")
    page = client.get("/studies/small/guarantees/").text
    assert "Independent mistakes alone would give 0.00" in page
    assert "gives 0.31 at n = 6" in page  # C(5, 2)/2^5
    revealing.reveal(study, by="test")
    for student in study.participants.all():
        bigger = (6 + abs(sum(student.blocks.get(task="RN").questions["labels"]))) // 2
        phone = Client().get(student.path).text
        assert re.findall(r'data-no-memory="(\d+)"', phone) == [str(bigger)]


def test_a_study_stored_without_the_setting_says_why_and_shows_the_rest(
    make_study, sign_in, client
):
    study = make_study(rehearsal=True, **DESIGN)
    del study.settings["studied_probes"]
    study.save()
    sign_in(study := Study.objects.get())
    simulate(study, 6, "oracle")
    assert {len(block.responses) for block in blocks_of(study)} == {4}
    dashboard = client.get("/studies/small/").text
    assert "no studied examples were asked" in slide_text(dashboard)
    assert re.search(r"100% \(.*?\) of new items", dashboard)
    assert "New items 100%" in slide_texts(study)["overfitting"]
    assert "data-studied" not in Client().get(study.participants.first().path).text
