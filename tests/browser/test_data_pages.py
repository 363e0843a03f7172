from pathlib import Path

import pytest
from playwright.sync_api import expect

from humanlab_core.readers.trials import read_trials
from tests.support.accessibility import assert_accessible
from tests.support.sitting import sit

pytestmark = pytest.mark.slow


@pytest.fixture
def study(make_study, sign_in_browser, page, live_server):
    """With `page` on its Data tab, signed in as an admin."""
    study = make_study(recruiter="sona", retention_days=30)
    for recruiter_id in "1234", "5678":
        sit(study, recruiter_id=recruiter_id)
    sign_in_browser(page.context, study, "admin")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{live_server.url}/studies/small/data/")
    return study


def test_an_admin_erases_a_student_and_exports_the_rest(study, page, tmp_path):
    page.get_by_text("Students’ own words are left out").click()
    assert_accessible(page)
    page.get_by_label("SONA ids").fill("1234\n999")
    page.get_by_role("button", name="Check these ids").click()
    page.get_by_label("I have checked in SONA").check()
    assert_accessible(page)
    page.get_by_role("button", name="Erase the answers of 1 student").click()
    expect(page.get_by_role("status")).to_contain_text("Erased the answers of 1 student")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Erased the answers of 1 student")
    assert_accessible(page)
    page.get_by_role("link", name="Back to data and paperwork").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download for Excel").click()
    saved = Path(tmp_path, download.value.suggested_filename)
    download.value.save_as(saved)
    assert saved.name == "small.xlsx"
    assert len(read_trials(saved)) == 1 + 5


def test_the_paperwork_is_accessible_and_breaks_no_security_policy(study, page):
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.get_by_role("link", name="Methods paragraph").click()
    expect(page.get_by_text("2 participants, recruited on SONA, took part")).to_be_visible()
    assert_accessible(page)
    page.go_back()
    page.get_by_role("link", name="Pack for the ethics board").click()
    page.wait_for_load_state()
    widths = page.locator(".screens img").evaluate_all("all => all.map(img => img.naturalWidth)")
    assert min(widths) > 0
    assert complaints == []
    assert_accessible(page)


def test_the_heading_over_the_descriptions_box_says_what_the_file_holds(study, page):
    heading = page.locator("summary", has_text="own words")
    heading.click()
    page.get_by_label("Add the descriptions").check()
    heading.click()
    assert heading.inner_text() == "Students’ own words are in the file"


def test_a_researcher_excludes_one_student_and_undoes_it(study, page, live_server):
    sit(study, recruiter_id="99", right_sums=False)
    page.goto(f"{live_server.url}/studies/small/attention/")
    assert_accessible(page)
    page.get_by_label("Row 1").check()
    page.get_by_label("Exclude the ticked for").select_option("technical")
    page.get_by_role("button", name="Exclude the ticked").click()
    expect(page.locator("#by-hand")).to_contain_text("a technical problem: 1")
    assert study.participants.get(excluded=True).recruiter_id == "99"
    assert_accessible(page)
    page.get_by_label("Row 1").check()
    page.get_by_role("button", name="Undo for the ticked").click()
    expect(page.get_by_text("Nobody is excluded")).to_be_visible()
