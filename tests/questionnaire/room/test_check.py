from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from questionnaire.models import RoomCheck

LAPTOP = {"HTTP_HOST": "192.0.2.20:8000"}


@pytest.fixture
def study(make_study, sign_in):
    study = make_study(state="draft")
    sign_in(study)
    return study


def is_reached(client, **where):
    return 'id="reached"' in client.get("/studies/small/room/", **where).text


def test_a_phone_is_seen_and_takes_no_seat(study, client):
    assert "--share tailscale" in client.get("/studies/small/room/", **LAPTOP).text
    assert not is_reached(client, **LAPTOP)
    reply = Client().get(f"{study.join_path}/check", REMOTE_ADDR="192.0.2.77", **LAPTOP)
    assert "It works" in reply.text
    assert is_reached(client, **LAPTOP)
    assert not study.participants.exists()

    assert not is_reached(client, HTTP_HOST="192.0.2.21:8000")  # another network
    RoomCheck.objects.update(at=timezone.now() - timedelta(days=1))
    assert not is_reached(client, **LAPTOP)


def test_the_laptops_own_browser_proves_nothing(study, client):
    assert "with a phone" in client.get(f"{study.join_path}/check", **LAPTOP).text
    assert not is_reached(client, **LAPTOP)


def test_a_wrong_code_is_no_check(db, client):
    assert client.get("/j/NONE/check", REMOTE_ADDR="192.0.2.77").status_code == 404
    assert not RoomCheck.objects.exists()
