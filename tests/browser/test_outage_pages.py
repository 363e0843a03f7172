import pytest
from playwright.sync_api import expect

from questionnaire.models import Block
from tests.support.accessibility import assert_accessible
from tests.support.outage import database_away
from tests.support.phones import PATIENCE_MS, PHONE

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("humanlab.outages.RETRY_SECONDS", 1)


def wait_for_outage_page(phone):
    expect(phone.page.locator("h1")).to_have_text("One moment, please", timeout=PATIENCE_MS)


@pytest.mark.usefixtures("quick_retries")
@pytest.mark.parametrize("scripts", ["on", "off", "failed"])
def test_a_reload_in_an_outage_comes_back_by_itself(phone_at, scripts):
    phone = phone_at("ready", {"java_script_enabled": scripts != "off"})
    if scripts == "failed":
        phone.page.route("**/outage.js*", lambda route: route.abort())
    address = phone.page.url
    with database_away():
        phone.page.reload()
        wait_for_outage_page(phone)
    assert phone.wait_for("ready").page.url == address


@pytest.mark.usefixtures("quick_retries")
@pytest.mark.parametrize("scripts", [True, False])
def test_a_plain_form_is_sent_again(phone_at, scripts):
    phone = phone_at("describe", {"java_script_enabled": scripts})
    phone.page.route("**/student.js*", lambda route: route.abort())
    phone.page.reload()
    with database_away():
        phone.fill_in(description='two\n"lines"').press_on()
        wait_for_outage_page(phone)
    if not scripts:
        phone.page.get_by_role("button", name="Send again").click()
    phone.wait_for("ready")
    assert Block.objects.get(position=0).description == 'two\n"lines"'


def test_the_pages_are_accessible(live_server, new_context, monkeypatch):
    monkeypatch.setattr("humanlab.outages.RETRY_SECONDS", 600)  # or a page may reload under axe
    page = new_context(**PHONE).new_page()
    with database_away():
        for path in "/s/token", "/welcome/MQ/token/", "/nowhere":
            assert page.goto(live_server.url + path).status in (503, 404)
            assert_accessible(page)
