import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import escape

from questionnaire.room.entrance import qr_svg
from questionnaire.studies.editing import NEXT_STATES
from tests.support.sitting import move, seat

ROOM, PROJECTOR = "/studies/small/room/", "/studies/small/projector/"


def quiet_student(study):
    then = timezone.now() - timedelta(minutes=5)
    return move(seat(study, then), "ready", then)


def test_the_projector_shows_the_way_in_and_the_count(make_study, sign_in, client):
    study = make_study(language="it")
    sign_in(study)
    seat(study)
    move(seat(study), "done")
    html = client.get(PROJECTOR, HTTP_HOST="lab.example.org").text
    assert qr_svg(f"http://lab.example.org/j/{study.join_code}") in html
    assert re.findall(r'id="(joined|finished)">(\d+)', html) == [("joined", "2"), ("finished", "1")]
    assert '<html lang="it">' in html
    assert "cannot reach" not in html


@pytest.mark.parametrize("address", [ROOM, PROJECTOR])
def test_a_server_on_loopback_says_what_to_do(make_study, sign_in, client, settings, address):
    sign_in(make_study())
    settings.LISTENING_ON = "127.0.0.1"
    assert "humanlab serve --host 0.0.0.0" in client.get(address, HTTP_HOST="localhost").text


@pytest.mark.parametrize("state", ["draft", "finishing", "closed"])
def test_no_qr_code_is_shown_while_nobody_can_join(make_study, sign_in, client, state):
    sign_in(make_study(state=state))
    html = client.get(PROJECTOR).text
    assert 'class="headline"' in html
    assert 'class="qr"' not in html


@pytest.mark.parametrize("address", [ROOM, PROJECTOR])
def test_a_recruiters_study_gives_the_link_to_paste(make_study, sign_in, client, address):
    completion = "https://app.prolific.com/submissions/complete?cc=SECRET"
    study = make_study(recruiter="prolific", completion_url=completion)
    sign_in(study)
    html = client.get(address).text
    assert escape(f"{study.join_path}?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}&STUDY_ID") in html
    assert 'class="qr"' not in html
    assert "SECRET" not in html


@pytest.mark.parametrize("host", ["192.168.1.20", "lab.example.org"])
def test_a_recruiters_link_on_a_laptop_is_warned_of(make_study, sign_in, client, host):
    completion = "https://app.prolific.com/submissions/complete?cc=SECRET"
    sign_in(make_study(recruiter="prolific", completion_url=completion))
    html = client.get(ROOM, HTTP_HOST=host).text
    assert ("People at home cannot reach" in html) == (host == "192.168.1.20")


def test_an_empty_room_offers_a_rehearsal_in_place_of_the_reveal(make_study, sign_in, client):
    study = make_study()
    sign_in(study)
    offered = re.compile(r'id="(rehearse|to-reveal)"')
    assert offered.findall(client.get(ROOM).text) == ["rehearse"]
    seat(study)
    assert offered.findall(client.get(ROOM).text) == ["to-reveal"]


def test_the_monitor_names_seats_and_never_people(make_study, sign_in, client):
    study = make_study()
    sign_in(study)
    student = quiet_student(study)
    html = client.get(ROOM).text
    assert "Draw 1, reduced side" in html
    assert "1 more student<" in html
    for private in (student.token, student.code, student.shown_code):
        assert private not in html
    assert not re.search(r"\d:\d\d", html)


def test_a_released_seat_goes_to_the_next_student(make_study, sign_in, client):
    study = make_study()
    sign_in(study)
    student = seat(study)
    assert "/release/" not in client.get(ROOM).text
    html = client.get(ROOM + "?seats=all").text
    address, stamp = re.search(
        r'(?s)action="([^"]*/release/)".*?"stamp" value="(\w+)', html
    ).groups()
    assert client.get(address).status_code == 405
    assert "is released" in client.post(address, {"stamp": stamp}, follow=True).text
    assert seat(study).seat == student.seat
    assert "left as it is" in client.post(address, {"stamp": stamp}, follow=True).text


def test_another_studys_seat_is_out_of_reach(make_study, sign_in, client):
    sign_in(make_study())
    stranger = quiet_student(make_study("other"))
    assert client.post(f"{ROOM}seats/{stranger.seat_id}/release/").status_code == 404


@pytest.mark.parametrize("address", [ROOM, PROJECTOR])
def test_queries_do_not_grow_with_the_class(make_study, sign_in, client, address):
    study = make_study()
    sign_in(study)
    queries = []
    for newcomers in (1, 30):
        for _ in range(newcomers):
            quiet_student(study)
        with CaptureQueriesContext(connection) as captured:
            html = client.get(address).text
        queries.append(len(captured))
    assert 'id="joined">31<' in html
    assert queries[0] == queries[1]


@pytest.mark.parametrize("state", NEXT_STATES)
def test_the_room_offers_the_states_that_may_follow(make_study, sign_in, client, state):
    sign_in(make_study(state=str(state)))
    html = client.get(ROOM).text
    if f"{ROOM}close/" in html:
        html += client.get(f"{ROOM}close/").text
    assert re.findall(r'name="state" value="(\w+)"', html) == NEXT_STATES[state]


def test_the_projector_keeps_the_address_after_joins_stop(make_study, sign_in, client):
    sign_in(make_study(state="finishing"))
    assert ">lab.example.org</b>" in client.get(PROJECTOR, HTTP_HOST="lab.example.org").text


@pytest.mark.parametrize(
    ("expected", "joins", "minutes_ago", "warning"),
    [
        (10, 19, 0, None),
        (10, 20, 0, "Far more have joined than the 10"),
        (300, 12, 2, "12 have joined and not begun"),
    ],
)
def test_the_room_warns_of_too_many_joins(
    make_study, sign_in, client, expected, joins, minutes_ago, warning
):
    study = make_study(expected_students=expected)
    sign_in(study)
    for _ in range(joins):
        seat(study, timezone.now() - timedelta(minutes=minutes_ago))
    html = client.get(ROOM).text
    assert warning in html if warning else 'id="crowded"' not in html


def test_steps_and_seats_are_shown_only_while_someone_is_in_a_seat(make_study, sign_in, client):
    study = make_study()
    sign_in(study)
    student = seat(study)
    assert re.findall(r'id="(steps|which-seats)"', client.get(ROOM).text) == [
        "steps",
        "which-seats",
    ]
    move(student, "done")
    assert not re.findall(r'id="(steps|which-seats)"', client.get(ROOM).text)
