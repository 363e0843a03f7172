"""The Explore and Guarantees pages on a phone."""

import pytest
from playwright.sync_api import expect

from analysis.simulated import simulate
from tests.support.accessibility import assert_accessible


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


@pytest.mark.usefixtures("quick_plans")
def test_the_picker_redraws_the_version_space(phone, live_server, make_study, sign_in_browser):
    study = make_study(rehearsal=True, recall=True, tasks=["SSS", "SSD"], sizes=[3, 10])
    simulate(study, 8, "noisy")
    sign_in_browser(phone.context, study)
    phone.goto(live_server.url + "/studies/small/guarantees/")
    space = phone.locator("#version-space")
    expect(space).to_contain_text("642 thresholds on SSS", timeout=20_000)
    space.get_by_label("Task").select_option("SSD")
    expect(space).to_contain_text("102,722 intervals on SSD", timeout=20_000)
    with phone.expect_download() as download:
        space.get_by_role("link", name="SVG").click()
    assert "intervals on SSD" in download.value.path().read_text(encoding="utf-8")
    assert_accessible(phone)
    for path in "/studies/small/guarantees/version-space/", "/studies/", "/planner/", "/games/":
        assert phone.goto(live_server.url + path).ok
        assert_accessible(phone)


@pytest.fixture
def space(phone, live_server, make_study, sign_in_browser):
    study = make_study(rehearsal=True, tasks=["SWS", "SWD"], rademacher=[])
    simulate(study, 2, "noisy")
    sign_in_browser(phone.context, study)
    phone.goto(live_server.url + "/studies/small/guarantees/")
    expect(phone.locator("#version-space")).to_contain_text("on SWS", timeout=20_000)
    return phone.locator("#version-space")


@pytest.mark.parametrize("fail", [lambda r: r.abort(), lambda r: r.fulfill(status=500)])
def test_a_failed_request_takes_the_old_chart_away(phone, space, fail):
    phone.route("**/version-space/?*", fail)
    space.get_by_label("Task").select_option("SWD")
    expect(space.get_by_role("alert")).to_contain_text("could not be loaded")
    expect(space).not_to_contain_text("on SWS")
    phone.unroute_all()
    space.get_by_role("button", name="try again").click()
    expect(space).to_contain_text("on SWD", timeout=20_000)
    expect(space.get_by_role("alert")).to_be_hidden()


def test_someone_signed_out_gets_the_sign_in_page_whole(phone, space, live_server):
    phone.context.clear_cookies()
    space.get_by_label("Task").select_option("SWD")
    phone.wait_for_url(live_server.url + "/sign-in/?next=/studies/small/guarantees/")
