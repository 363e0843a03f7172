"""Teaching a study again, and comparing the classes, on a phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from questionnaire.models import Study
from questionnaire.studies import editing, opening
from tests.support.accessibility import assert_accessible
from tests.support.sitting import sit

RELEASED = Path(__file__).parents[1] / "releases" / "1.0.0" / "export.zip"


@pytest.mark.slow
def test_from_teach_it_again_to_a_saved_comparison(page, live_server, sign_in_browser, make_study):
    def press(role, name):
        page.get_by_role(role, name=name, exact=True).click()

    first = make_study(rehearsal=True)
    for seed in range(4):
        sit(first, seed)
    sign_in_browser(page.context, first, "admin")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{live_server.url}/studies/small/design/")
    press("button", "Teach it again")
    page.wait_for_url("**/small-class-2/design/")
    second = Study.objects.get(slug="small-class-2")
    editing.set_state(second, "open", by="test", seen=opening.warnings(second))
    for seed in range(4, 8):
        sit(second, seed)
    press("link", "Results")
    press("link", "With earlier classes")
    press("link", "See whether they differ")
    page.wait_for_url("**/compare/?*")
    page.get_by_label("Add a colleague’s export").set_input_files(RELEASED)
    press("button", "Compare")
    page.wait_for_url("**upload=*")
    page.get_by_label("Name this comparison").fill("Three classes")
    press("button", "Save it")
    expect(page.get_by_role("heading", level=1)).to_have_text("Three classes")
    expect(page.locator("#plot-groups")).to_contain_text("release (export.zip)")
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert_accessible(page)
