"""The Explore and Guarantees pages on a phone."""

import pytest
from playwright.sync_api import expect

from analysis.simulated import simulate
from tests.support.accessibility import assert_accessible

pytestmark = pytest.mark.slow


@pytest.fixture
def phone(new_context):
    size = {"width": 360, "height": 740}
    return new_context(viewport=size).new_page()


def test_a_stranger_changes_the_bound(phone, live_server):
    phone.goto(live_server.url + "/explore/")
    phone.get_by_label("Rules, |H|").fill("1")
    phone.get_by_role("button", name="Work it out").click()
    expect(phone.get_by_role("row", name="Examples needed").get_by_role("cell")).to_have_text("30")
    assert_accessible(phone)


def test_the_picker_redraws_the_version_space(phone, live_server, make_study, sign_in_browser):
    study = make_study(rehearsal=True, recall=True, tasks=["SSS", "SSD"], sizes=[3, 10])
    simulate(study, 8, "noisy")
    sign_in_browser(phone.context, study)
    phone.goto(live_server.url + "/studies/small/guarantees/")
    space = phone.locator("#version-space")
    expect(space).to_contain_text("642 thresholds on SSS", timeout=20_000)
    expect(phone.locator(".htmx-settling")).to_have_count(0)
    space.get_by_label("Task").select_option("SSD")
    expect(space).to_contain_text("102,722 intervals on SSD", timeout=20_000)
    with phone.expect_download() as download:
        space.get_by_role("link", name="SVG").click()
    assert "intervals on SSD" in download.value.path().read_text(encoding="utf-8")
    assert_accessible(phone)
    for path in "/studies/small/guarantees/version-space/", "/studies/", "/games/":
        assert phone.goto(live_server.url + path).ok
        assert_accessible(phone)


@pytest.fixture
def space(phone, live_server, make_study, sign_in_browser):
    study = make_study(rehearsal=True, tasks=["SWS", "SWD"], rademacher=[])
    simulate(study, 2, "noisy")
    sign_in_browser(phone.context, study)
    phone.goto(live_server.url + "/studies/small/guarantees/")
    expect(phone.locator("#version-space")).to_contain_text("on SWS", timeout=20_000)
    expect(phone.locator(".htmx-settling")).to_have_count(0)
    return phone.locator("#version-space")


def test_a_failed_request_takes_the_old_chart_away_and_signing_out_the_page(
    phone, space, live_server
):
    faults = (lambda route: route.abort()), (lambda route: route.fulfill(status=500))
    for fault, old, new in zip(faults, ("SWS", "SWD"), ("SWD", "SWS"), strict=True):
        phone.route("**/version-space/?*", fault)
        space.get_by_label("Task").select_option(new)
        expect(space.get_by_role("alert")).to_contain_text("could not be loaded")
        expect(space).not_to_contain_text(f"on {old}")
        phone.unroute_all()
        space.get_by_role("button", name="try again").click()
        expect(space).to_contain_text(f"on {new}")
        expect(space.get_by_role("alert")).to_be_hidden()
        expect(phone.locator(".htmx-settling")).to_have_count(0)  # until then, the menu is dead
    phone.context.clear_cookies()
    space.get_by_label("Task").select_option("SWD")
    phone.wait_for_url(live_server.url + "/sign-in/?next=/studies/small/guarantees/")
