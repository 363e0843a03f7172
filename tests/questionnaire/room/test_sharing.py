"""What the pages say, and what is stored, while a tunnel is in use."""

from datetime import timedelta

import pytest
from django.utils import timezone

from analysis.models import Game
from analysis.paperwork.consents import consents_given
from humanlab.addresses import address_for_students
from humanlab.tunnels.watcher import Recorder
from humanlab.tunnels.watching import Status
from questionnaire.room.entrance import qr_svg
from questionnaire.seating import heartbeat
from questionnaire.sharing import tunnel
from questionnaire.studies import revealing
from tests.support.sitting import move, seat
from tests.support.students import Page, Student

ROOM, PROJECTOR = "/studies/small/room/", "/studies/small/projector/"
PACK = "/studies/small/data/ethics-pack/"
FIRST, SECOND = "https://first.localhost", "https://second.localhost"


@pytest.fixture
def study(make_study, sign_in, settings):
    settings.SHARE = "cloudflare"
    tunnel.record_up(FIRST, timezone.now())
    study = make_study()
    sign_in(study)
    return study


def test_every_link_for_students_has_the_public_address(study, client):
    assert qr_svg(FIRST + study.join_path) in client.get(PROJECTOR).text
    assert qr_svg(f"{FIRST}{study.join_path}/check") in client.get(ROOM).text
    assert address_for_students(study.join_path) == FIRST + study.join_path
    revealing.reveal(study, by="test")
    study.refresh_from_db()
    assert FIRST + revealing.shared_path(study) in client.get(ROOM).text


@pytest.mark.parametrize(
    ("carrier", "name", "reading"),
    [
        ("tailscale", "through Tailscale", "cannot read your answers"),
        ("cloudflare", "through Cloudflare", "is able to read your answers"),
        ("https://own.localhost", "through own.localhost", "is able to read your answers"),
    ],
)
def test_the_carrier_is_in_the_pack_on_the_page_and_in_the_record(
    study, client, settings, carrier, name, reading
):
    settings.SHARE = ""
    before = Student(study).go_to("instructions")
    assert "relay service" not in client.get(PACK).text + before.row.consent.text
    pack = client.get(PACK, {"share": carrier}).text
    assert pack.count(name) == pack.count(reading) == 2  # as text, and on its screen

    settings.SHARE = carrier
    students = [Student(study), Student(study)]
    assert name in students[0].page.html
    assert name in client.get(PACK).text
    for student in students:
        assert reading in student.go_to("instructions").row.consent.text
    given = [(each.students, name in each.text) for each in consents_given(study)]
    assert given == [(2, True), (1, False)]


def test_a_text_that_names_a_tunnel_is_the_one_current_text_after_the_class(study, settings):
    Student(study).go_to("instructions")
    for settings.SHARE in ("cloudflare", ""):
        given = [(each.current, each.carrier, each.students) for each in consents_given(study)]
        assert given == [(True, "Cloudflare", 1)]


def test_nobody_agrees_to_a_carrier_that_they_were_not_shown(study, settings):
    student = Student(study)
    settings.SHARE = "tailscale"
    assert "has just changed" in student.post(student.form()).html
    assert not study.participants.exists()


def test_the_pack_explains_an_address_that_is_no_tunnels(study, client):
    assert "with no path" in client.get(PACK, {"share": "https://own.localhost/a"}).text


def test_a_dropped_tunnel_is_shown_in_place_of_a_dead_qr_code(study, client):
    game = client.post("/games/", {"bits": 6, "language": "en"}).url
    assert 'class="qr"' in client.get(game).text
    tunnel.record_down("Open its app.")
    for page in (ROOM, PROJECTOR, game):
        html = client.get(page).text
        assert "Open its app." in html
        assert 'class="qr"' not in html


def test_a_dropped_tunnel_is_shown_in_the_games_second_round_and_stops_no_reveal(study, client):
    page = client.post("/games/", {"bits": 1, "language": "en"}).url
    game = Game.objects.get()
    client.post(game.join_path, Page(client.get(game.join_path).text).hidden | {"bit1": "0"})
    tunnel.record_down("Open its app.")
    assert 'id="advance"' in client.get(page).text
    for _ in range(2):
        game.refresh_from_db()
        html = client.post(f"{page}advance/", {"leaving": game.phase}, follow=True).text
    assert "Round 2" in html
    assert "Open its app." in html


def test_the_room_says_that_the_slides_link_ends_with_the_tunnel(study, client, settings):
    revealing.reveal(study, by="test")
    assert "only while humanlab runs" in client.get(ROOM).text
    settings.SHARE = ""
    assert "only while humanlab runs" not in client.get(ROOM).text


@pytest.mark.parametrize(("problem", "kept"), [("It is down.", True), ("", False)])
def test_the_time_that_the_tunnel_was_down_costs_nobody_a_seat(study, problem, kept):
    now = timezone.now()
    start = now - timedelta(hours=1)
    waiting = move(seat(study, start), "filler", start)
    recorder = Recorder(Status(FIRST, problem))
    recorder.last_tick = start
    recorder.tick()
    assert (seat(study, timezone.now()).seat != waiting.seat) is kept


def test_a_short_drop_does_not_forget_a_long_one(db):
    now = timezone.now()
    at = [now + timedelta(minutes=minutes) for minutes in range(100)]
    heartbeat.add_pause(at[0], at[20])
    heartbeat.add_pause(at[22], at[23])
    assert heartbeat.latest_pause() == (at[2], at[23])
    heartbeat.add_pause(at[90], at[91])
    assert heartbeat.latest_pause() == (at[90], at[91])


def test_after_a_change_of_address_a_personal_code_leads_back(study, make_study, client):
    student = Student(study).go_to("filler")
    tunnel.record_up(FIRST, timezone.now())
    assert 'id="moved"' not in client.get(PROJECTOR).text
    tunnel.record_up(SECOND, timezone.now())
    projector = client.get(PROJECTOR).text
    assert "personal code" in projector
    assert qr_svg(SECOND + study.join_path) in projector

    again = Student(study)  # the new address has none of the old one's cookies
    assert 'id="moved"' in again.page.html
    again.address = "/"
    assert again.post({"code": student.row.code}).step == "filler"
    assert study.participants.count() == 1
    assert 'id="moved"' not in Student(make_study("later")).page.html
