"""Training with feedback. The browser's clock stands still, and moves only when a test moves it."""

import pytest
from playwright.sync_api import expect

from questionnaire.models import Block, Guess
from tests.support.accessibility import assert_accessible
from tests.support.outage import database_away
from tests.support.phones import PATIENCE_MS, Phone

DESIGN = {"training": "feedback", "sizes": [4], "tasks": ["SSS"], "rademacher": []}
FEEDBACK_MS = 1500


class Learner(Phone):
    def __init__(self, context, address):
        self.page, self.posts = context.new_page(), []
        self.page.on("request", lambda sent: sent.method == "POST" and self.posts.append(sent))
        self.page.clock.install(time=0)
        self.page.clock.pause_at(60)
        self.page.goto(address)

    def wait(self, milliseconds):
        self.page.clock.run_for(milliseconds)
        return self

    def is_asked(self, number):
        self.wait_for("train")
        expect(self.page.locator("#count")).to_contain_text(f"Example {number} of")
        expect(self.page.locator("fieldset")).to_be_visible()
        return self

    def tap(self, name, times=1):
        self.wait(400).settle()
        box = self.page.get_by_role("radio", name=name).bounding_box()
        for _ in range(times):
            self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return self

    def sees_feedback(self):
        self.wait_for("feedback")
        expect(self.page.locator("#step > button")).to_be_enabled()  # once its picture has come
        return self


def stored():
    names = {label: name for name, label in Block.objects.get().labels_by_name.items()}
    return "".join(names[guess.response] for guess in Guess.objects.order_by("trial"))


@pytest.fixture
def phone(phone_at):
    return phone_at("train", manner=Learner, **DESIGN)


def test_a_guess_is_one_tap_or_key_and_one_request(phone):
    phone.is_asked(1).tap("A", times=2).sees_feedback()
    phone.page.keyboard.press("b")  # during the feedback, a key does nothing
    assert phone.wait(FEEDBACK_MS - 1).step == "feedback"
    phone.wait(1).is_asked(2).wait(700).page.keyboard.press("b")
    phone.sees_feedback().wait(FEEDBACK_MS).is_asked(3).wait(300)
    for key in "Tab", "ArrowRight", "ArrowLeft", "Enter":
        phone.page.keyboard.press(key)
    assert len(phone.sees_feedback().posts) == 3
    phone.wait(FEEDBACK_MS).wait_for("filler")
    assert stored() == "ABA"
    guesses = Guess.objects.order_by("trial")
    assert [guess.seconds for guess in guesses] == [None, 0.7, 0.3]  # the first came by a load
    assert [guess.feedback_delay for guess in guesses] == [0, 0, 0]


def test_a_reload_neither_skips_a_feedback_nor_shows_it_twice(phone):
    phone.is_asked(1).tap("B").sees_feedback().wait(1000).page.reload()
    assert phone.sees_feedback().wait(1000).step == "feedback"
    phone.wait(500).is_asked(2).page.reload()
    phone.is_asked(2).tap("A").sees_feedback()
    assert stored() == "BA"


def test_feedback_waits_for_a_student_who_is_looking_elsewhere(phone):
    phone.is_asked(1).tap("A").sees_feedback().set_hidden(True)
    phone.wait(10_000).set_hidden(False)
    assert phone.wait(FEEDBACK_MS - 1).step == "feedback"
    phone.wait(1).is_asked(2)


def test_a_guess_outlasts_the_network_and_a_reload_and_cannot_be_changed(phone):
    phone.is_asked(1).tap("A").sees_feedback().wait(FEEDBACK_MS).is_asked(2)
    phone.page.route("**/s/*", lambda route: route.abort())
    phone.tap("B").tap("A")
    expect(phone.page.locator("#status")).not_to_be_empty(timeout=PATIENCE_MS)
    assert (phone.step, stored()) == ("train", "A")
    phone.page.unroute("**/s/*")
    phone.page.reload()
    expect(phone.page.locator("[data-step=feedback] #count")).to_contain_text("Example 2 of")
    assert stored() == "AB"


def test_the_wait_in_an_outage_is_stored_with_the_guess(phone):
    phone.is_asked(1)
    with database_away():
        phone.tap("A")
        expect(phone.page.locator("#status")).not_to_be_empty(timeout=PATIENCE_MS)
    phone.wait(1000).sees_feedback().wait(FEEDBACK_MS).is_asked(2).tap("A").sees_feedback()
    assert Guess.objects.get(trial=1).feedback_delay == 1


def test_it_works_with_no_script(phone_at):
    phone = phone_at("train", {"java_script_enabled": False}, **DESIGN)
    phone.page.get_by_role("radio", name="B").check()
    phone.press_on()
    assert phone.wait_for("feedback").wait_for("train")
    assert stored() == "B"


def test_both_pages_are_accessible(phone_at):
    phone = phone_at("train", **DESIGN)
    assert_accessible(phone.page)
    phone.set_hidden(True)  # which holds the feedback
    phone.page.get_by_role("radio", name="A").click()
    assert_accessible(phone.wait_for("feedback").page)
