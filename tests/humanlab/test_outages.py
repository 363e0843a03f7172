import sqlite3
from html import unescape
from re import search

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.utils import timezone

from humanlab.database import explained_errors
from humanlab_core.errors import InputError
from tests.support.outage import database_away
from tests.support.students import Page, Student


def retry_address(response):
    return unescape(search(r'id="retry"[^>]* (?:href|action)="([^"]+)"', response.text)[1])


def test_a_plain_form_keeps_its_answer(make_study):
    student = Student(make_study()).go_to("describe")
    text = 'perché "<b>" & so on'
    with database_away():
        response = student.client.post(student.address, student.form() | {"description": text})
    assert (response.status_code, response["Cache-Control"]) == (503, "no-store")
    assert "<b>" not in response.text
    student.client.post(retry_address(response), Page(response.text).hidden)
    assert student.row.blocks.get(position=0).description == text


def test_study_time_is_lost_from_the_first_failure(make_study):
    with time_machine.travel(timezone.now().replace(microsecond=0), tick=False) as clock:
        student = Student(make_study()).go_to("study")
        address = student.address
        with database_away():
            for _ in range(3):
                clock.shift(10)
                address = retry_address(student.client.get(address))
        student.client.get(address)
    assert (student.block.study_lost_seconds, student.block.spoilt) == (20, True)


def test_a_recruiters_link_is_retried_whole(client, db):
    with database_away():
        response = client.get("/j/ABC123?PROLIFIC_PID=a%26b")
    assert retry_address(response) == "/j/ABC123?PROLIFIC_PID=a%26b"


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ('could not extend file "base/5/1": No space left on device', "No space left on device"),
        ("database or disk is full", "disk is full"),
        ('connection to server at "db.private" failed: FATAL:  too many clients', "many clients"),
        ("deadlock detected\nDETAIL: a private row", "deadlock detected"),
    ],
)
def test_staff_are_told_the_cause(client, sign_in, message, cause):
    sign_in()
    with database_away(message):
        for response in client.get("/studies/"), client.get("/health"):
            assert (response.status_code, cause in response.text) == (503, True)
            assert "private" not in response.text
    assert client.get("/health").status_code == 200


def test_a_command_passes_on_what_the_database_said():
    said = "The database said: integer overflow"
    with pytest.raises(InputError, match=said), explained_errors():
        sqlite3.connect(":memory:").execute("SELECT abs(-9223372036854775808)")


@pytest.mark.postgresql
def test_a_dead_connection_heals_with_no_failed_request(client, transactional_db):
    pid = connection.cursor().connection.get_backend_pid()
    other = connection.copy()
    other.cursor().execute("SELECT pg_terminate_backend(%s, 10000)", [pid])
    other.close()
    assert client.get("/health").status_code == 200


def test_the_shortcut_keeps_the_guards(make_study, client):
    short, full = client.get(make_study().join_path), client.get("/sign-in/")
    assert not hasattr(short.wsgi_request, "session")
    for name in "Content-Security-Policy", "X-Frame-Options", "Referrer-Policy":
        assert sorted(short[name].split("; ")) == sorted(full[name].split("; "))


def test_other_problems_get_plain_words(db):
    client = Client(enforce_csrf_checks=True)
    assert "no such page" in client.get("/nowhere").text
    assert "form has expired" in client.post("/sign-in/").text
    assert "could not be read" in client.get("/sign-in/", headers={"Host": "a b"}).text


def test_plain_http_sets_cookies_that_come_back(client, db):
    response = client.get("/sign-in/", headers={"Host": "192.168.1.20:8000"})
    assert not response.cookies["csrftoken"]["secure"]
    assert "Strict-Transport-Security" not in response
