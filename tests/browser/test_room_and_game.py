"""The projector at 1280 × 720, the monitor as it refreshes, and a whole class at the game."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from analysis.models import Game
from questionnaire.studies import editing
from tests.support.accessibility import assert_accessible
from tests.support.phones import PATIENCE_MS, PHONE, Phone
from tests.support.sitting import move, seat
from tests.support.students import Page

pytestmark = pytest.mark.slow

FIRST, SECOND = "101101", "000111"


@pytest.fixture
def lecturer(live_server, sign_in_browser, new_context):
    context = new_context(viewport={"width": 1280, "height": 720}, base_url=live_server.url)
    sign_in_browser(context)
    context.clock.install()
    return context.new_page()


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=PATIENCE_MS)


def refreshed(page):
    """Spares the wait for the next refresh."""
    page.clock.fast_forward(3000)
    return page


def assert_projects(page):
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    assert_accessible(page)


def guess_without_a_browser(address, guess):
    """Sends the form twice, as an impatient thumb does. Gives the player's own address."""
    with urlopen(address) as reply:
        form = Page(reply.read().decode()).hidden
    form |= {f"bit{place}": bit for place, bit in enumerate(guess, start=1)}
    for _ in range(2):
        with urlopen(address, urlencode(form).encode()) as reply:
            own_address = reply.url
    return own_address


def guess_on(phone, guess):
    phone.wait_for("guess")
    for place, bit in enumerate(guess, start=1):
        phone.page.locator(f"[name=bit{place}][value='{bit}']").check()
    phone.press_on()
    phone.wait_for("waiting")


@pytest.mark.postgresql
def test_200_simulated_players_and_a_real_phone_play(lecturer, new_context):
    lecturer.goto("/games/")
    lecturer.get_by_role("button", name="Open a game").click()
    address = lecturer.locator("#join-address").inner_text()
    Game.objects.update(first_bits=FIRST, second_bits=SECOND)
    chance = Random(1)
    guesses = [f"{chance.getrandbits(6):06b}" for _ in range(200)]
    with ThreadPoolExecutor(10) as pool:
        players = list(pool.map(guess_without_a_browser, [address] * 200, guesses))
    phone = Phone(new_context(**PHONE), address)
    phone.wait_for("guess")
    assert_accessible(phone.page)
    guess_on(phone, FIRST)
    assert_accessible(phone.page)
    shows(lecturer, "#guesses", "201")
    assert_projects(lecturer)

    lecturer.get_by_role("button", name="Reveal the bits").click()
    scores = Counter(6 - (int(g, 2) ^ int(FIRST, 2)).bit_count() for g in [*guesses, FIRST])
    shows(lecturer, "h1", f"{scores[6]} players in 201 got 6 of 6")
    shows(lecturer, "#histogram-title", "; ".join(f"{k}: {scores[k]}" for k in range(7)))
    shows(lecturer, "#chance", f"{1 - (63 / 64) ** 201:.1%}")
    shows(lecturer, "#bits-needed", "12 bits")
    shows(phone.page, "h1", "You got 6 of 6")
    assert_accessible(phone.page)
    assert_projects(lecturer)

    lecturer.get_by_role("button", name="Test the winners again").click()
    guess_on(phone, "000000")
    for player, guess in zip(players, guesses, strict=True):
        if guess == FIRST:
            guess_without_a_browser(player, "111111")
    shows(lecturer, "#guesses", str(scores[6]))
    assert_projects(lecturer)

    lecturer.get_by_role("button", name="Reveal the bits").click()
    shows(lecturer, "h1", "The winners had 6 of 6, and now average 3")
    shows(phone.page, "h1", "You got 3 of 6")
    assert_projects(lecturer)


def test_a_second_press_of_reveal_hits_nothing_and_a_deleted_game_is_gone(lecturer):
    for width, height, bits in (390, 844, 6), (1280, 720, 24):
        lecturer.set_viewport_size({"width": width, "height": height})
        lecturer.goto("/games/")
        lecturer.get_by_label("Hidden bits").fill(str(bits))
        lecturer.get_by_role("button", name="Open a game").click()
        address = lecturer.locator("#join-address").inner_text()
        guess_without_a_browser(address, "1" * bits)
        lecturer.reload()
        lecturer.locator("#advance").scroll_into_view_if_needed()
        pressed = lecturer.locator("#advance").bounding_box()
        lecturer.get_by_role("button", name="Reveal the bits").click()
        following = lecturer.get_by_role("button", name="Test the winners again").bounding_box()
        assert following["y"] + following["height"] < pressed["y"]
    assert_projects(lecturer)
    Game.objects.all().delete()
    expect(refreshed(lecturer).locator(".stage")).to_have_count(0, timeout=PATIENCE_MS)


def test_the_projector_counts_and_says_when_it_is_out_of_date(lecturer, make_study):
    study = make_study(title="Learning from examples " * 8)
    lecturer.goto("/studies/small/projector/")
    seat(study)
    shows(refreshed(lecturer), "#joined", "1")
    assert_projects(lecturer)
    lecturer.context.set_offline(True)
    expect(refreshed(lecturer).locator("#stale")).to_be_visible(timeout=PATIENCE_MS)
    lecturer.context.clear_cookies()
    lecturer.context.set_offline(False)
    refreshed(lecturer).wait_for_url("**/sign-in/**")


def test_the_monitor_keeps_focus_pauses_and_runs_the_room(lecturer, make_study):
    study = make_study()
    then = timezone.now() - timedelta(minutes=5)
    quiet = move(seat(study, then), "ready", then)
    lecturer.goto("/studies/small/room/")
    release = lecturer.get_by_role("button", name="Release draw 1, reduced side")
    release.focus()
    seat(study)
    shows(refreshed(lecturer), "#joined", "2")
    expect(release).to_be_focused()

    lecturer.get_by_label("Pause updates").check()
    seat(study)
    asked = []
    lecturer.on("request", lambda request: asked.append(request.url))
    lecturer.clock.run_for(7000)  # two refreshes
    lecturer.evaluate("fetch('/health')")  # a refresh would have been sent before this
    assert [url for url in asked if "/room/" in url] == []
    shows(lecturer, "#joined", "2")
    lecturer.set_viewport_size({"width": 360, "height": 720})
    assert_accessible(lecturer)

    release.click()
    shows(lecturer, "#needed", "2 more students")
    assert seat(study).seat == quiet.seat
    lecturer.get_by_role("button", name="Stop new joins").click()
    shows(lecturer, ".heading .badge", "Finishing")


def test_two_presses_stop_joins_close_asks_first_and_the_state_is_live(lecturer, make_study):
    study = make_study()
    seat(study)
    lecturer.goto("/studies/small/room/")
    stop = lecturer.get_by_role("button", name="Stop new joins")
    box = stop.bounding_box()
    stop.click()
    shows(lecturer, "#state", "New joins are stopped")
    lecturer.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    lecturer.wait_for_load_state()
    assert study.audit_entries.latest("pk").detail == "finishing"

    lecturer.goto("/studies/small/room/")
    lecturer.get_by_role("link", name="Close the study").click()
    shows(lecturer, "main", "1 student has not finished")
    assert_accessible(lecturer)
    lecturer.get_by_role("button", name="Close the study").click()
    shows(lecturer, "#state h2", "Closed")
    editing.set_state(study, "open", by="a colleague")
    shows(refreshed(lecturer), "#state h2", "Open to newcomers")
    shows(lecturer, ".heading .badge", "Open")


def test_the_room_check_stays_open_while_the_room_refreshes(lecturer, make_study, settings):
    settings.PUBLIC_URL = "https://lab.example.org"
    study = make_study()
    seat(study)
    lecturer.goto("/studies/small/room/")
    lecturer.get_by_text("Check the room").click()
    lecturer.get_by_text("If no page opens").click()
    seat(study)
    shows(refreshed(lecturer), "#joined", "2")
    expect(lecturer.locator("#advice li")).to_be_visible()
    assert_accessible(lecturer)
