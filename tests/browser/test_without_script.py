"""The study clock where the script is off, or has failed."""

import pytest
from playwright.sync_api import expect

from questionnaire.models import Block
from tests.support.phones import pass_on_the_server

NO_SCRIPT = {"java_script_enabled": False}
WORDS = {"tasks": ["SWS"], "rademacher": [], "finish_early": False}


def test_a_whole_questionnaire_needs_no_script_and_no_cookie(phone_at):
    phone = phone_at("consent", NO_SCRIPT, study_seconds=1, **WORDS)
    phone.go_to("instructions").page.context.clear_cookies()
    phone.go_to("done")
    assert Block.objects.get(spoilt=False).confidence == 3


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("**/student.js*", lambda route: route.abort()),
        ("**/*.js*", lambda route: route.fulfill(body="???", content_type="text/javascript")),
        ("**/pictures.js*", lambda route: route.abort()),
    ],
    ids=["does not load", "does not parse", "lacks a part"],
)
def test_the_examples_end_on_time_when_the_script_fails(phone_at, script, fault):
    phone = phone_at("ready", study_seconds=2, **WORDS)
    phone.page.route(script, fault)
    phone.page.reload()
    phone.fill_in().press_on()
    phone.wait_for("filler")
    block = Block.objects.get()
    assert (block.study_seconds, block.study_seen_seconds, block.spoilt) == (2, None, False)


def test_the_examples_vanish_on_time_with_no_word_from_the_server(phone_at):
    phone = phone_at("ready", NO_SCRIPT, study_seconds=2, **WORDS)
    page, address, refreshes = phone.page, phone.page.url, []
    # Playwright cannot look at a page whose request hangs. After a 204 the page stays as well.
    page.route(
        "**/s/*time-up*",
        lambda route: (route.fulfill(status=204), refreshes.append(route.request.url)),
        times=1,
    )
    refresh = phone.go_to("study").first_of(refreshes)
    assert page.url == address
    expect(page.locator("#examples")).to_be_hidden()
    # Wound back, since a slow machine would miss the two seconds in which they show.
    page.evaluate("for (const a of document.getAnimations()) a.pause(), (a.currentTime = 1000)")
    expect(page.locator("#examples")).to_be_visible()
    pass_on_the_server(20)
    page.goto(refresh)
    assert (phone.step, page.url, Block.objects.get().spoilt) == ("filler", address, False)


def test_a_page_that_was_lost_in_mid_clock_spoils_the_block(phone_at):
    phone = phone_at("ready", NO_SCRIPT, study_seconds=15, **WORDS)
    page, address = phone.go_to("study").page, phone.page.url
    page.context.set_offline(True)
    with page.expect_event("framenavigated"):
        page.evaluate("location.reload()")
    pass_on_the_server(60)
    page.context.set_offline(False)
    phone.in_new_tab(address).wait_for("filler")
    assert Block.objects.get().spoilt


def test_a_script_that_runs_cancels_the_pages_own_timers(phone_at):
    phone = phone_at("study", tasks=["SWS", "SWD"], study_seconds=600)
    pass_on_the_server(598)
    phone.page.reload()
    phone.page.evaluate("window.notReloaded = true")
    phone.wait_for("filler").go_to("study").settle()
    phone.page.wait_for_timeout(500)
    expect(phone.page.locator("#examples")).to_be_visible()
    assert phone.page.evaluate("window.notReloaded")
    assert phone.page.request.get(f"{phone.page.url}?cancel-refresh").status == 204  # for Safari
