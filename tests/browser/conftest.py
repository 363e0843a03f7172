import pytest
from playwright.sync_api import expect

from tests.support.phones import PATIENCE_MS, PHONE, Phone
from tests.support.sitting import move, seat

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def sign_in_browser(sign_in, client, live_server):
    """As `sign_in`, for a browser's context."""

    def as_member(context, study=None, role="researcher"):
        sign_in(study, role)
        session = client.cookies["sessionid"].value
        context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])

    return as_member


@pytest.fixture
def phone_at(new_context, live_server, make_study):
    """A phone whose student has just reached `step`. Keywords are keys of the study file."""

    def open_it(step, context=None, manner=Phone, **keys):
        study = make_study(**keys)
        path = study.join_path if step in ("consent", "closed") else move(seat(study), step).path
        return manner(new_context(**PHONE | (context or {})), live_server.url + path)

    return open_it
