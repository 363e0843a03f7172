"""A description reaches a slide only when a researcher has read and picked it."""

import re
from html import unescape

import pytest
from django.urls import reverse

from analysis.queries import blocks_of
from analysis.slides.deck import deck_of
from questionnaire.models import ConsentText
from tests.support.sitting import sit

TEXTS = ['<script>alert("x")</script> & \x07spiky', "round", "Anna told me", "big", "small"]


@pytest.fixture
def study(make_study, sign_in):
    study = make_study(rademacher=[])
    for seed, text in enumerate(TEXTS):
        sit(study, seed, text=text)
    sign_in(study)
    return study


@pytest.fixture
def press(study, client):
    """Presses a description's button on the page as it was at the start."""
    address = reverse("pick_descriptions", args=[study.slug])
    html = client.get(address).text
    buttons = re.findall(r'>([^<]+)</blockquote>\n<button \S+ value="([^"]+)', html)

    def pressed(word, button="pick"):
        [value] = [value for text, value in buttons if word in text]
        return client.post(address, {button: value}, follow=True).text

    return pressed


def quoted(study):
    body = "".join(slide.body for slide in deck_of(study).slides if slide.key == "SSS-words")
    return list(map(unescape, re.findall(r"<blockquote[^>]*>([^<]*)</blockquote>", body)))


def test_picked_words_come_and_go_and_stay_text(study, press, client):
    assert quoted(study) == []
    for word in "spiky", "spiky", "round":
        press(word)
    assert quoted(study) == ['“<script>alert("x")</script> & spiky”', "“round”"]
    address = reverse("slides", args=[study.slug])
    assert "<script>alert" not in client.get(address).text
    press("spiky", "drop")
    assert quoted(study) == ["“round”"]


def test_a_slide_holds_three(study, press):
    for word in "round", "big", "small":
        press(word)
    assert "Take one off first" in press("Anna")
    assert len(quoted(study)) == 3


def test_only_the_text_that_was_read_is_picked_and_blanking_reaches_the_slide(study, press):
    press("Anna")
    blocks_of(study).filter(description="Anna told me").update(cleared_description="[name] told me")
    blocks_of(study).filter(description="big").update(cleared_description="huge")
    assert "Read it again" in press("big")
    assert quoted(study) == ["“[name] told me”"]


@pytest.mark.parametrize("cause", ["withdrawn", "late", "not told"])
def test_words_that_may_not_be_shown_leave_the_slide(study, press, cause):
    sit(study, 9)
    press("round")
    assert quoted(study)
    block = blocks_of(study).filter(description="round")
    if cause == "withdrawn":
        block.get().participant.delete()
    elif cause == "late":
        block.update(description_late=True)
    else:
        ConsentText.objects.update(mentions_reveal=False)
    assert quoted(study) == []
    assert "can no longer be shown" in press("round")
