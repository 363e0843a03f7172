"""Which slides a class gets, and what they must not give away."""

import math
import re

import pytest
from django.test import Client
from django.urls import reverse

from analysis.queries import blocks_of
from analysis.simulated import simulate
from analysis.slides import deck
from analysis.slides.deck import deck_of
from questionnaire.models import ConsentText, Participant
from questionnaire.studies import revealing
from tests.support.sitting import move, sit
from tests.support.slides import slide_markup, slide_text, slide_texts
from tests.support.students import Student

RULES_ONLY = ["title", "SSS-examples", "SSS-rule", "coin-flips"]
DOT = "<i>"


def class_of(study, students):
    return [sit(study, seed) for seed in range(students)]


@pytest.mark.parametrize("students", [0, 1, 4])
def test_under_five_students_get_the_rules_and_no_answers(make_study, students):
    study = make_study()
    class_of(study, students)
    blocks_of(study).update(picked=True)
    slides = slide_markup(study)
    assert list(slides) == RULES_ONLY
    assert not any("%" in slide or DOT in slide for slide in slides.values())


def test_no_slide_gives_away_a_size_with_too_few_students(make_study):
    study = make_study(sizes=[4, 8], probes=4)
    class_of(study, 6)
    for block in blocks_of(study).filter(task="SSS"):
        sign = 1 if block.participant.seat.draw.n == 8 else -1
        block.responses = [sign * label for label in block.questions["labels"]]
        block.save()
    slides = slide_texts(study)
    # Four students had one size and two had the other. The mean and the four would tell the two.
    assert "The class got 50% of new items right" in slides["SSS-rule"]
    assert re.findall(r"class’s error (\d+%)", slides["bound"]) == ["50%"]
    assert re.findall(r"\S+ labels R", slides["coin-flips"]) == ["4–8 labels R"]
    assert "price" not in slides


def test_no_slide_shows_the_answers_of_one_whose_consent_did_not_mention_it(make_study):
    study = make_study(probes=6)
    students = class_of(study, 6)
    older = ConsentText.objects.create(text="As 1.0.0 stored it.", mentions_reveal=False)
    Participant.objects.filter(pk__in=[each.pk for each in students[::2]]).update(consent=older)
    slides = slide_markup(study)
    assert "pair" not in slides
    assert DOT not in slides["coin-flips"]
    assert "R = " in slide_text(slides["coin-flips"])
    assert "6 students" in slide_text(slides["title"])


def test_the_pair_is_one_in_which_both_agreed_to_be_shown(make_study):
    study = make_study(tasks=["SNS"], probes=6, sampling="distinct")
    *others, reduced, full = class_of(study, 8)
    older = ConsentText.objects.create(text="As 1.0.0 stored it.", mentions_reveal=False)
    Participant.objects.filter(pk__in=[each.pk for each in others]).update(consent=older)
    # They agree throughout, so any other pair would be preferred.
    blocks_of(study).filter(participant__in=[reduced, full], task="SNS").update(responses=[1] * 6)
    shown = set(slide_texts(study)["pair"].split())
    assert reduced.seat.draw == full.seat.draw
    assert shown >= set(full.blocks.get(task="SNS").examples["items"])


@pytest.mark.parametrize(
    ("keys", "present", "absent"),
    [
        ({"preset": "class"}, "pair stability coin-flips overfitting machines price bound", ""),
        ({"preset": "pilot"}, "overfitting stability", "pair"),
        ({"rademacher": []}, "pair bound", "coin-flips price"),
        ({"tasks": []}, "coin-flips price", "pair stability overfitting machines bound"),
        ({"tasks": ["SSS", "SSD", "SWS", "SWD", "SNS"]}, "SNS-examples overfitting", "pair"),
    ],
)
def test_the_design_decides_the_slides(make_study, keys, present, absent):
    study = make_study(rehearsal=True, **keys)
    simulate(study, 6, "oracle")
    slides = slide_texts(study)
    assert set(present.split()) <= set(slides)
    assert not set(absent.split()) & set(slides)
    assert all(slide.notes for slide in deck_of(study).slides)
    assert all("Simulated students: these answers are made up" in text for text in slides.values())
    if "pair" in slides:
        assert "They agreed on every question." in slides["pair"]


def test_a_class_of_machines_scores_as_that_machine_does(make_study):
    study = make_study(rehearsal=True, preset="precise", sizes=[12], rademacher=["RS"])
    simulate(study, 12, "threshold")
    slides = slide_texts(study)
    people, one_cut = (re.search(rf"{who} (\d+%)", slides["price"])[1] for who in ("class", "cut"))
    assert people == one_cut
    # 1/2 + C(11, 5)/2^12
    assert f"The class {people}; Always the bigger group 61%" in slides["coin-flips"]
    assert slide_markup(study)["coin-flips"].count(DOT) == 12
    assert "People, same examples 0%" in slides["stability"]
    # 321 shapes have 642 cuts, 321 × 320 + 2 ranges, and 2^321 labellings.
    counts = {"One cut": 642, "One range": 321 * 320 + 2, "Perfect memory": 2**321}
    for name, rules in counts.items():
        needed = math.ceil(math.log(rules * 20) / 0.1)
        assert re.search(rf"{name} \d+% {needed:,} ", slides["price"])
    assert f"Bound at n = 12 {math.log(642 * 20) / 12:.0%}" in slides["bound"]
    assert "With 12 examples, the bound is no better than guessing" in slides["bound"]


def test_a_withdrawal_or_an_exclusion_shows_at_once_and_a_late_answer_never(make_study):
    study = make_study()
    leaver, others = Student(study).finish(), class_of(study, 5)
    slow = sit(study, until="filler")
    revealing.reveal(study, by="test")
    before = deck_of(study)
    move(slow, "done")
    assert deck_of(study).version == before.version
    assert "6 students, 36 answers" in slide_texts(study)["title"]
    leaver.client.post(f"{leaver.address}/withdraw")
    assert "5 students, 30 answers" in slide_texts(study)["title"]
    Participant.objects.filter(pk=others[0].pk).update(excluded=True)
    assert list(slide_texts(study)) == RULES_ONLY


def test_the_read_only_link_holds_no_notes_is_computed_once_and_can_be_ended(
    make_study, monkeypatch
):
    study, hall = make_study(), Client()
    class_of(study, 6)
    revealing.reveal(study, by="test")
    address, slides = revealing.shared_path(study), deck_of(study).slides
    monkeypatch.setattr(deck, "ClassResults", None)  # a second computation would fail

    for query in {}, {"download": "pdf"}:
        html = hall.get(address, query).text
        assert all(slide.body in html for slide in slides)
        assert not any(note in html for slide in slides for note in slide.notes)
        assert "/studies/" not in html

    revealing.end_link(study, by="test")
    for query in {}, {"download": "pdf"}:
        reply = hall.get(address, query)
        assert (reply.status_code, "may have been ended" in reply.text) == (404, True)


def test_staff_are_told_that_students_have_not_seen_the_slides(make_study, sign_in, client):
    study = make_study()
    sign_in(study)
    address = reverse("slides", args=[study.slug])
    assert "students have not been shown this" in client.get(address).text
    revealing.reveal(study, by="test")
    assert "students have not been shown this" not in client.get(address).text
