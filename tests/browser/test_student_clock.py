"""The stored study time is the time for which a real browser showed the examples."""

from contextlib import closing
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from benchmarks.drills.rig import rig
from questionnaire.models import Block, Study
from questionnaire.studies import editing
from tests.support.drills import run_drill
from tests.support.phones import PATIENCE_MS, PHONE, Phone, WithClock, pass_on_the_server

LONG_CLOCK = {"finish_early": False, "study_seconds": 600, "rademacher": []}


@pytest.fixture
def phone(phone_at):
    """At the start of a long clock, which the tests wind on by hand."""
    return phone_at("ready", manner=WithClock, tasks=["SWS"], **LONG_CLOCK).go_to("study")


def let_pass(phone, seconds):
    pass_on_the_server(seconds)
    phone.page.clock.fast_forward(1000 * seconds)


def set_state(state):
    editing.set_state(Study.objects.get(), state, by="test")


def block_after_the_sums(phone):
    phone.wait_for("filler").go_to("classify")
    return Block.objects.get()


def test_an_undisturbed_clock_is_all_seen(phone):
    let_pass(phone, 600)
    block = block_after_the_sums(phone)
    assert block.study_seen_seconds == pytest.approx(600, abs=0.05)
    assert (block.study_seconds, block.study_lost_seconds, block.spoilt) == (600, 0, False)


@pytest.mark.parametrize("trouble", ["offline", "closed", "back"])
def test_time_without_the_examples_is_lost(phone, trouble):
    page, address = phone.page, phone.page.url
    let_pass(phone, 100)
    if trouble == "offline":
        page.context.set_offline(True)
        with page.expect_event("framenavigated"):
            page.evaluate("location.reload()")
        pass_on_the_server(600)
        page.context.set_offline(False)
        page.goto(address)
    elif trouble == "closed":
        set_state("closed")
        page.reload()
        pass_on_the_server(600)
        set_state("open")
    else:
        page.go_back()
        pass_on_the_server(200)
        page.go_forward()
        expect(page.locator("#examples")).to_be_visible(timeout=PATIENCE_MS)
        page.wait_for_load_state()
        let_pass(phone, 300)
    block = block_after_the_sums(phone)
    assert block.study_seen_seconds == pytest.approx(400 if trouble == "back" else 100, abs=40)
    assert block.study_lost_seconds == pytest.approx(600 - block.study_seen_seconds, abs=5)
    assert block.spoilt


@pytest.mark.slow
def test_a_server_that_is_killed_in_mid_clock_spoils_the_block(new_context):
    with rig("sqlite") as lab:
        path, server = lab.create_study(), lab.add_server(workers=1)
        run_drill(server.ready())
        phone = Phone(new_context(**PHONE), f"http://127.0.0.1:{server.address.port}{path}")
        phone.page.clock.install()
        phone.page.reload()
        phone.go_to("ready").page.clock.pause_at(datetime.now() + timedelta(hours=1))
        page, address = phone.go_to("study").page, phone.page.url
        page.clock.run_for(1000)
        server.kill()
        with page.expect_event("framenavigated"):
            page.evaluate("location.reload()")
        with closing(lab.connect()) as database, database:
            earlier = "step_started_at = datetime(step_started_at, '-1 minute')"
            database.execute(f"UPDATE questionnaire_participant SET {earlier}")
        server.start()
        run_drill(server.ready())
        page.goto(address)
        phone.wait_for("filler").go_to("classify")
        [block] = lab.rows("SELECT * FROM questionnaire_block")
    assert block["spoilt"]
    assert block["study_seen_seconds"] == pytest.approx(1, abs=0.5)


def test_a_phone_that_dies_leaves_the_time_unknown_and_the_block_spoilt(phone, new_context):
    address = phone.page.url
    phone.page.close()
    pass_on_the_server(600)
    block = block_after_the_sums(Phone(new_context(**PHONE), address))
    assert (block.study_seen_seconds, block.study_lost_seconds, block.spoilt) == (None, None, True)


@pytest.mark.parametrize(("broken_for", "spoilt"), [(20, False), (600, True)])
def test_time_in_which_the_pictures_have_not_come_is_lost(
    phone_at, new_context, broken_for, spoilt
):
    first = phone_at("study", **LONG_CLOCK).page
    address = first.url
    first.close()
    context = new_context(**PHONE)
    context.route("**/*.webp", lambda route: route.abort())
    phone = WithClock(context, address)
    retry = phone.page.get_by_role("button", name="Try again")
    expect(retry).to_be_visible()
    expect(phone.page.locator("img:visible")).to_have_count(0)
    let_pass(phone, broken_for)
    if not spoilt:
        context.unroute("**/*.webp")
        expect(phone.page.locator("img:visible")).to_have_count(4, timeout=30_000)
        let_pass(phone, 600 - broken_for)
    block = block_after_the_sums(phone)
    assert block.study_lost_seconds == pytest.approx(broken_for + 10, abs=10)
    assert block.spoilt == spoilt


def test_a_late_reply_to_a_reload_gives_no_more_time(phone):
    phone.page.clock.fast_forward(240_000)  # the old page stays up while the reply is on its way
    phone.page.reload()  # a reply that was written 240 s ago
    let_pass(phone, 360)
    assert phone.examples() == []


def test_a_screen_that_is_locked_for_most_of_the_time_spoils_the_block(phone):
    phone.set_hidden(True)
    let_pass(phone, 450)
    phone.set_hidden(False)
    let_pass(phone, 150)
    block = block_after_the_sums(phone)
    assert block.study_hidden_seconds == pytest.approx(450, abs=30)
    assert (block.study_lost_seconds, block.spoilt) == (0, True)


@pytest.mark.parametrize("jump", [-3600, 1200])
def test_a_jump_of_the_servers_clock_changes_nothing(phone, jump):
    pass_on_the_server(jump)
    let_pass(phone, 600)
    phone.wait_for("filler")
    pass_on_the_server(jump)
    block = block_after_the_sums(phone)
    assert (block.study_seconds, block.study_lost_seconds, block.spoilt) == (600, 0, False)
    assert 0 < block.filler_seconds < 100


def test_after_a_small_step_back_the_examples_do_not_come_again(phone):
    pass_on_the_server(-100)
    phone.page.evaluate("document.querySelector('main').id = 'old'")
    let_pass(phone, 600)
    expect(phone.page.locator("#old")).to_have_count(0, timeout=PATIENCE_MS)
    assert (phone.step, phone.examples()) == ("study", [])
    let_pass(phone, 100)
    assert not block_after_the_sums(phone).spoilt
