"""Shared computers and withdrawal, with Back, reloads and second presses."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from questionnaire.models import Participant
from tests.support.accessibility import assert_accessible
from tests.support.phones import PHONE, Phone
from tests.support.sitting import sit


@pytest.fixture
def computer(make_study, live_server, new_context):
    """Gives a browser in which a student has resumed by code, and that student."""

    def resume(until, **options):
        student = sit(make_study(), until=until)
        phone = Phone(new_context(**PHONE, **options, base_url=live_server.url), "/")
        phone.page.get_by_label("Your code").fill(student.code)
        phone.page.get_by_role("button", name="Continue").click()
        return phone.wait_for(until), student

    return resume


@pytest.mark.parametrize("scripts", [True, False])
def test_back_after_a_hand_over_shows_nothing_of_the_last_student(computer, scripts):
    phone, first = computer("done", java_script_enabled=scripts)
    phone.page.get_by_text("Is this a shared computer?").click()
    phone.page.get_by_role("button", name="Hand over").click()
    phone.wait_for("consent").press_on()
    phone.wait_for("instructions")
    for _ in range(1 if scripts else 2):
        phone.page.go_back()
    phone.wait_for("unknown")
    assert first.shown_code not in phone.page.content()
    assert Participant.objects.get(code=first.code).finished_at


def test_back_after_a_mistyped_code_is_no_error_page(make_study, live_server, new_context):
    phone = Phone(new_context(**PHONE), live_server.url)
    for code in ("WRONG", make_study().join_code):
        phone.page.get_by_label("Your code").fill(code)
        with phone.page.expect_navigation():
            phone.page.get_by_role("button", name="Continue").click()
    phone.wait_for("consent").page.go_back()
    expect(phone.page.get_by_label("Your code")).to_be_visible()


def test_after_a_student_walks_away_the_next_is_asked_who_they_are(computer):
    phone, first = computer("describe")
    page = phone.page
    page.goto(first.study.join_path)
    assert first.shown_code not in page.content()
    assert_accessible(page)
    page.get_by_role("link", name="That was me").click()
    phone.wait_for("describe")

    page.goto(first.study.join_path)
    page.get_by_role("button", name="I am someone else").click()
    phone.wait_for("consent").press_on()
    phone.wait_for("instructions")
    assert first.blocks.get().responses
    page.goto("/")
    page.get_by_label("Your code").fill(first.code)
    page.get_by_role("button", name="Continue").click()
    phone.wait_for("describe")


@pytest.mark.parametrize("scripts", [True, False])
def test_handing_over_the_computer_does_not_stop_the_students_phone(computer, new_context, scripts):
    desk, first = computer("describe")
    phone = Phone(new_context(**PHONE, java_script_enabled=scripts), urljoin(desk.page.url, "/"))
    phone.page.get_by_label("Your code").fill(first.code)
    phone.page.get_by_role("button", name="Continue").click()
    phone.wait_for("describe").fill_in(description="typed on the phone")
    desk.page.goto(first.study.join_path)
    desk.page.get_by_role("button", name="I am someone else").click()
    desk.wait_for("consent")
    phone.press_on()
    phone.wait_for("ready")
    assert first.blocks.get(position=0).description == "typed on the phone"
    desk.page.goto(first.path)
    assert desk.step == "unknown"


def test_withdraw_whose_first_reply_is_late_is_confirmed_also_on_reload(computer):
    phone, _ = computer("filler")
    page = phone.page
    # The first press reaches the server, and the browser waits for the second one's reply.
    page.route("**/withdraw", lambda route: (route.fetch(), route.continue_()), times=1)
    page.get_by_text("Withdraw from the study").click()
    page.get_by_role("button", name="Withdraw and erase").click()
    expect(page.locator("h1")).to_have_text("You have withdrawn")
    page.reload()
    expect(page.locator("h1")).to_have_text("You have withdrawn")
    assert not Participant.objects.exists()
