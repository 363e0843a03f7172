import pytest
from playwright.sync_api import expect

from questionnaire.models import Study
from tests.support.accessibility import assert_accessible


@pytest.mark.slow
def test_a_closing_time_is_typed_in_her_own_zone(
    new_context, sign_in_browser, live_server, make_study
):
    study = make_study(state="draft", closes_at="2099-01-15T12:00:00Z", recruiter="course")
    page = new_context(timezone_id="America/St_Johns").new_page()
    sign_in_browser(page.context, study, "admin")
    # The script puts this picker in place of a text box with the same label.
    box = page.get_by_label("Close by itself at").and_(page.locator("[type=datetime-local]"))

    def open_the_fold():
        page.goto(f"{live_server.url}/studies/{study.slug}/design/")
        page.locator("#fold-recruiter > summary").click()

    def save():
        with page.expect_response(lambda reply: reply.request.method == "POST"):
            page.get_by_role("button", name="Save", exact=True).click()

    open_the_fold()
    expect(box).to_have_value("2099-01-15T08:30")
    assert_accessible(page)
    box.press("Backspace")
    save()
    expect(page.locator("#id_closes_at_error")).to_contain_text("half typed")
    box.fill("2099-07-01T18:00")  # in summer time
    save()
    expect(page.locator("#id_closes_at_error")).to_have_count(0)
    assert Study.objects.get().spec.closes_at == "2099-07-01T18:00:00-02:30"


def test_a_student_number_is_refused_and_then_saved(phone_at):
    page = phone_at("done", recruiter="course").page
    box = page.get_by_label("Your student number")
    box.fill("=42")
    box.press("Enter")
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(box).to_be_focused()
    assert_accessible(page)
    box.fill("s 0042")
    box.press("Enter")
    expect(page.locator("#credit")).to_contain_text("saved: S0042")
    assert_accessible(page)
