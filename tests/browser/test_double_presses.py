"""Staff who press twice or reload, in Chromium."""

from zipfile import is_zipfile

import pytest
from django.contrib.auth.models import User
from django.test import Client
from playwright.sync_api import expect

from analysis.game import play
from questionnaire.models import AuditEntry, Study
from tests.support.sitting import sit

pytestmark = pytest.mark.slow

# The page as it is 400 ms after it appeared, however slow this machine is.
JUST_ARRIVED = """() => {
  document.documentElement.append(document.body);
  for (const animation of document.getAnimations()) {
    animation.pause();
    animation.currentTime = 400;
  }
}"""


@pytest.fixture
def study(make_study):
    return make_study(expected_students=2)


@pytest.fixture
def page(study, new_context, live_server, sign_in_browser):
    context = new_context(base_url=live_server.url)
    sign_in_browser(context)
    return context.new_page()


def middle_of(page, name):
    button = page.get_by_role("button", name=name).first
    button.click(trial=True)
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press_twice(page, name):
    """The first press reaches the server, but the browser shows only the second's reply."""

    def send_twice(route):
        if route.request.method == "POST":
            assert route.fetch(max_redirects=0).status < 400
        route.continue_()

    page.route("**/*", send_twice)
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def tap_through(page, first, second):
    """The second tap comes after the reply, and lands on the next page's button."""
    with page.expect_navigation():
        page.get_by_role("button", name=first).click()
    place = middle_of(page, second)
    page.evaluate(JUST_ARRIVED)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    page.mouse.click(*place)
    page.evaluate("fetch('/health')")  # a form would have been sent before this
    assert not sent
    page.reload()


def logged(action):
    return AuditEntry.objects.filter(action=action).count()


def test_stopping_new_joins_does_not_open_the_study_again(page):
    page.goto("/studies/small/room/")
    tap_through(page, "Stop new joins", "Open again")
    assert Study.objects.get().state == "finishing"


def test_revealing_the_bits_does_not_skip_the_first_result(page):
    game = play.open_game(owner=User.objects.get(), bits=1, language="en")
    play.guess_first(game, token="a" * 32, guess="0")
    page.goto(f"/games/{game.join_code}/")
    tap_through(page, "Reveal the bits", "Test the winners again")
    expect(page.locator("h1")).to_contain_text("1 player in 1 got")


def test_confirming_an_erasure_twice_says_that_the_student_is_erased(page, study):
    code = sit(study).code
    page.goto("/studies/small/data/")
    page.get_by_label("Personal codes").fill(code)
    page.get_by_role("button", name="Check these codes").click()
    press_twice(page, "Erase the answers")
    expect(page.get_by_text("Erased the answers of 1 student")).to_be_visible()
    assert logged("erasure") == 1


def test_rehearsing_makes_one_study_and_says_so(page):
    page.goto("/studies/small/design/")
    press_twice(page, "Rehearse")
    expect(page.get_by_text("This is a separate copy")).to_be_visible()
    assert Study.objects.count() == 2


def test_a_one_time_link_outlasts_a_second_press_and_a_reload(page):
    page.goto("/studies/small/team/")
    page.get_by_label("Username").fill("ada")
    press_twice(page, "Add")
    link = page.locator("#one-time-link").input_value()
    page.reload()
    assert page.locator("#one-time-link").input_value() == link
    assert "Save and sign in" in Client().get(link, follow=True).text
    assert logged("password link") == 1


def test_four_presses_run_one_export_and_a_later_press_another(page):
    page.goto("/studies/small/data/")
    button = page.get_by_role("button", name="Download for Excel")
    with page.expect_download() as download:
        button.click(click_count=4, delay=20)
    assert is_zipfile(download.value.path())
    assert logged("export") == 1
    page.reload()
    with page.expect_download():
        button.click()
    assert logged("export") == 2
