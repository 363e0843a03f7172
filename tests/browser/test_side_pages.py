"""The pages that a smooth class never sees, under axe at 360 px."""

import re

import pytest
from playwright.sync_api import expect

from analysis.models import Game
from questionnaire.models import Study
from tests.support.accessibility import assert_accessible
from tests.support.phones import PHONE, Phone
from tests.support.sitting import sit

pytestmark = pytest.mark.slow


@pytest.fixture
def page(new_context, live_server):
    return new_context(**PHONE, base_url=live_server.url).new_page()


def press(page, name):
    page.get_by_role("button", name=name).click()


def assert_shows(page, text):
    expect(page.locator("main")).to_contain_text(text, ignore_case=True)
    assert_accessible(page)


def test_students_who_decline_withdraw_or_come_late(page, make_study, live_server):
    study = make_study()
    page.goto(study.join_path)
    with page.expect_navigation():
        press(page, "No, thank you")
    assert_accessible(page)
    leaver = Phone(page.context, live_server.url + study.join_path).go_to("ready").page
    leaver.get_by_text("Withdraw from the study").click()
    press(leaver, "Withdraw and erase")
    assert_shows(leaver, "erased")
    Study.objects.update(state="closed")
    page.goto(study.join_path)
    assert_shows(page, "closed")
    recruited = make_study(slug="sona", recruiter="sona")
    page.goto(recruited.join_path)
    assert_shows(page, "We need your id")
    sit(recruited, recruiter_id="1234")
    page.goto(f"{recruited.join_path}?survey_code=1234")
    assert_shows(page, "You have already started")


def test_an_invitation_a_finished_game_and_a_lockout(page, sign_in_browser):
    sign_in_browser(page.context)
    page.goto("/games/")
    press(page, "Open a game")
    address = page.locator("#join-address").inner_text()
    Game.objects.update(phase=Game.Phase.SECOND_GUESSING)
    page.goto(address)
    assert_shows(page, "Guessing is over")
    page.goto(f"/games/{Game.objects.get().join_code}/delete/")
    assert_shows(page, "Delete")

    page.goto("/colleagues/")
    page.get_by_label("Username").fill("ada")
    press(page, "Make a one-time link")
    link = page.locator("#one-time-link").input_value()
    assert_accessible(page)
    page.context.clear_cookies()
    page.goto(link)
    expect(page.locator("[type=password]")).to_have_count(2)
    assert_accessible(page)

    for _ in range(5):
        page.goto("/sign-in/")
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill("wrong")
        with page.expect_navigation() as arrival:
            press(page, "Sign in")
    assert arrival.value.status == 429
    assert_accessible(page)


def test_the_ethics_pack_prints_without_empty_pages(page, make_study, sign_in_browser):
    tasks = ["SSS", "SWD", "SSD", "SWS"]
    sign_in_browser(page.context, make_study(tasks=tasks, filler_questions=10))
    page.goto("/studies/small/data/ethics-pack/")
    sheets = len(re.findall(rb"/Type /Page\b", page.pdf(format="A4")))
    sheets_of_text = 5
    assert 0 < sheets - sheets_of_text <= page.locator(".screens figure").count() / 5
