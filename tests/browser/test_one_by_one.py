"""Questions in turn. The browser's clock stands still, and moves only when a test moves it."""

import pytest
from playwright.sync_api import expect

from questionnaire.models import Block, Participant
from questionnaire.steps import progress
from tests.support.accessibility import assert_accessible
from tests.support.outage import database_away
from tests.support.phones import PATIENCE_MS, PHONE, Phone
from tests.support.sitting import move, seat

HOLD_MS = 300
DESIGN = {"question_display": "one_by_one", "tasks": ["SWS"], "probes": 3, "rademacher": []}


class Sorter(Phone):
    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.clock.install(time=0)
        self.page.clock.pause_at(60)
        self.page.goto(address)

    def is_at(self, number):
        expect(self.page.locator("#count")).to_have_text(f"Question {number} of 3")
        expect(self.page.locator("fieldset:visible")).to_have_count(1)
        expect(self.page.locator("fieldset").nth(number - 1)).to_be_visible()
        return self

    def wait(self, milliseconds):
        self.page.clock.run_for(milliseconds)
        return self

    def tap(self, name):
        """Wherever the finger falls, with none of Playwright's waiting."""
        box = self.page.get_by_role("radio", name=name).bounding_box()
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return self

    def answer(self, name, after=1000):
        self.wait(after).settle()
        return self.tap(name).wait(HOLD_MS)

    def chosen(self):
        return "".join(self.page.locator(":checked").evaluate_all("all => all.map(c => c.value)"))

    def send(self):
        self.page.get_by_role("button", name="Continue").click()
        self.leave("classify")
        return stored()


def stored():
    block = Block.objects.get(responses__isnull=False)
    names = {label: name for name, label in block.labels_by_name.items()}
    return "".join(names[response] for response in block.responses), block.response_seconds


@pytest.fixture
def at_the_questions(phone_at, monkeypatch):
    # The step is as long as it would be had the browser's clock run.
    monkeypatch.setattr(progress, "seconds_taken", lambda *_: 600)

    def open_them(context=None, manner=Sorter, **keys):
        return phone_at("filler", context, manner, **DESIGN | keys).go_to("classify")

    return open_them


def test_one_tap_each_is_timed_while_in_view_and_sent_once(at_the_questions):
    phone, posts = at_the_questions(tasks=["SSS"]), []
    phone.page.on("request", lambda request: request.method == "POST" and posts.append(request))
    phone.is_at(1).answer("A", after=1200).is_at(2).wait(500).set_hidden(True)
    phone.wait(30_000).set_hidden(False)
    phone.answer("B", after=250).is_at(3).answer("B", after=200)
    assert phone.send() == ("ABB", [1.2, 0.75, 0.2])
    assert ["draft_of_step" in post.post_data for post in posts] == [True, False]


def test_a_double_tap_answers_one_question(at_the_questions):
    phone = at_the_questions().is_at(1)
    phone.wait(1000).settle()
    phone.tap("A").wait(HOLD_MS - 10).tap("A").wait(10).is_at(2)
    assert phone.chosen() == "A"
    # A slower one comes just after the next question has appeared.
    phone.page.evaluate(
        """() => {
            const question = document.querySelector("fieldset:not([hidden])");
            question.style.animationName = "none";
            question.getAnimations();
            question.style.animationName = "";
            for (const guard of question.getAnimations()) guard.pause(), (guard.currentTime = 140);
        }"""
    )
    assert phone.tap("A").wait(HOLD_MS).is_at(2).chosen() == "A"


def test_back_mends_a_slip_and_adds_to_its_time(at_the_questions):
    phone = at_the_questions().is_at(1)
    back = phone.page.get_by_role("button", name="Previous question")
    expect(back).to_be_disabled()
    phone.answer("A").answer("A").wait(400)
    back.dblclick()
    phone.is_at(2).answer("B", after=2000).is_at(3).answer("A")
    back.click()
    phone.is_at(3).answer("A", after=500)  # the same answer again goes on too
    assert phone.send() == ("ABA", [1, 3, 1.9])


def test_a_reload_on_the_way_to_mending_a_slip_stays_at_the_slip(at_the_questions):
    phone = at_the_questions().is_at(1).answer("A").answer("A")
    phone.page.get_by_role("button", name="Previous question").click()
    phone.is_at(2).page.reload()
    phone.is_at(2).answer("B").is_at(3).page.reload()
    assert phone.is_at(3).answer("A").send() == ("ABA", [1, 2, 1])


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_taps_outlast_a_closed_tab_and_what_is_asked_again_has_no_time(
    at_the_questions, new_context, live_server, where
):
    closed = at_the_questions().is_at(1).answer("B").is_at(2).wait(5000).page
    closed.close(run_before_unload=True)
    context = closed.context if where == "here" else new_context(**PHONE)
    phone = Sorter(context, live_server.url)
    phone.page.get_by_label("Your code").fill(Participant.objects.get().code)
    phone.page.keyboard.press("Enter")
    phone.wait_for("classify").is_at(2).answer("A").answer("B")
    assert phone.send() == ("BAB", [1, None, None])
    assert Participant.objects.get().draft is None


def test_a_reload_in_an_outage_loses_no_tap_and_no_time(at_the_questions):
    phone = at_the_questions().is_at(1).answer("B").wait(700)
    with database_away():
        phone.page.reload()
        expect(phone.page.locator("h1")).to_have_text("One moment, please")
    phone.page.reload()
    phone.is_at(2).page.context.set_offline(True)
    phone.answer("A", after=300).answer("B").page.get_by_role("button", name="Continue").click()
    expect(phone.page.get_by_role("status")).to_contain_text("Your answer is safe")
    reloads = []

    def cut_answers_until_the_second_reload(route):
        if route.request.is_navigation_request():
            reloads.append(route.request)
        route.abort() if route.request.post_data and len(reloads) < 2 else route.continue_()

    phone.page.route("**/s/*", cut_answers_until_the_second_reload)
    phone.page.context.set_offline(False)
    phone.page.reload()
    phone.wait(5000)
    expect(phone.page.get_by_role("status")).to_contain_text("Your answer is safe")
    phone.page.reload()
    phone.wait_for("describe")
    assert stored() == ("BAB", [1, 1, 1])


def test_the_next_student_at_a_computer_starts_with_no_taps(at_the_questions, live_server):
    phone = at_the_questions().is_at(1).answer("B").answer("B")
    following = move(seat(Block.objects.get().participant.study), "filler")
    phone.page.goto(live_server.url + following.path)
    assert phone.go_to("classify").is_at(1).chosen() == ""
    assert phone.answer("A", 500).answer("A", 500).answer("A", 500).send() == ("AAA", [0.5] * 3)


def test_no_question_is_shown_or_timed_before_the_pictures_arrive(at_the_questions):
    phone = at_the_questions(tasks=["SSS"]).is_at(1)
    phone.page.route("**/*.webp", lambda route: route.abort())
    phone.page.reload()
    retry = phone.page.get_by_role("button", name="Try again")
    expect(retry).to_be_visible(timeout=PATIENCE_MS)
    expect(phone.wait(5000).page.locator("fieldset:visible")).to_have_count(0)
    phone.page.unroute("**/*.webp")
    phone.page.locator("#pictures-stuck button").dispatch_event("click")  # or its own retry
    assert phone.is_at(1).answer("A").answer("A").answer("A").send() == ("AAA", [1, 1, 1])


def test_the_keyboard_answers_and_the_focus_follows(at_the_questions):
    phone = at_the_questions({"is_mobile": False, "has_touch": False}).is_at(1)
    keys = phone.wait(1000).page.keyboard
    keys.press("b")
    phone.wait(HOLD_MS + 100).is_at(2)
    keys.press("b")  # too soon to be meant for this one
    question = phone.wait(900).is_at(2).page.get_by_role("group").first
    expect(question).to_be_focused()
    expect(question).to_have_accessible_name(question.get_attribute("data-item"))
    expect(question).to_have_accessible_description("Question 2 of 3")
    keys.press("Tab")
    keys.press("ArrowRight")
    assert phone.wait(1000).is_at(2).chosen() == "B"
    keys.press("Space")
    phone.wait(1000).is_at(3)
    for key in "Tab", "Enter":
        keys.press(key)
    expect(phone.wait(HOLD_MS).page.get_by_text("That was the last one")).to_be_focused()
    for key in "Tab", "Enter":
        keys.press(key)
    phone.wait_for("describe")
    assert stored() == ("BBA", [1, 2, 0.7])


def test_letters_answer_in_any_alphabet_and_after_a_click_in_the_margin(at_the_questions):
    laptop = {"viewport": {"width": 1200, "height": 700}, "is_mobile": False, "has_touch": False}
    phone = at_the_questions(laptop).is_at(1)
    keyboard = phone.page.context.new_cdp_session(phone.page)

    def press(key, code):
        phone.wait(1000)
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
        return phone.wait(HOLD_MS)

    press("ф", "KeyA").is_at(2).page.mouse.click(5, 300)
    press("b", "KeyB").is_at(3)
    press("q", "KeyA").is_at(3)  # French keyboards have their A elsewhere
    assert press("a", "KeyQ").chosen() == "ABA"


def test_recall_comes_in_turn_too_and_each_screen_is_accessible(at_the_questions):
    phone = at_the_questions(manner=Phone, recall=True, probes=1, sizes=[3])
    assert_accessible(phone.page)
    expect(phone.fill_in().page.get_by_text("That was the last one")).to_be_visible()
    assert_accessible(phone.page)
    expect(phone.go_to("recall").page.locator("fieldset:visible")).to_have_count(1)
    phone.go_to("describe")
    block = Block.objects.get()
    assert [seconds > 0 for seconds in block.recall_response_seconds] == [True, True]


def test_with_no_script_they_stand_together_and_have_no_time(at_the_questions):
    phone = at_the_questions({"java_script_enabled": False}, manner=Phone)
    expect(phone.page.locator("fieldset:visible")).to_have_count(3)
    expect(phone.page.get_by_role("button", name="Previous question")).to_have_count(0)
    phone.go_to("describe")
    assert stored() == ("AAA", None)


def test_the_instructions_name_no_button_that_may_be_missing(phone_at):
    page = phone_at("instructions", {"java_script_enabled": False}, **DESIGN).page
    expect(page.locator(".steps")).not_to_contain_text("Back")


def test_the_preview_shows_them_in_turn_and_can_skip_them(
    make_study, new_context, live_server, sign_in_browser
):
    context = new_context(**PHONE)
    sign_in_browser(context, make_study(**DESIGN))
    phone = Sorter(context, f"{live_server.url}/studies/small/preview/5/")
    phone.is_at(1).answer("A").is_at(2).page.get_by_role("button", name="Skip").click()
    phone.wait_for("describe")
