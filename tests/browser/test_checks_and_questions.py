import pytest
from playwright.sync_api import expect

from questionnaire.models import Participant
from tests.support.accessibility import assert_accessible
from tests.support.phones import PATIENCE_MS, PHONE, Phone

CHECK = {"text": "Notes?", "choices": ["Yes", "No"], "answer": "No", "explanation": "No notes."}


def test_tries_are_counted_and_answers_outlast_a_reload(phone_at):
    phone = phone_at("check", checks=[CHECK], ask_age=True, ask_gender=True, rademacher=[])
    page = phone.page
    page.get_by_label("Yes").check()
    for tries in "12":
        phone.settle()
        phone.press_on()
        expect(page.locator("[name=wrong_tries]")).to_have_value(tries, timeout=PATIENCE_MS)
    expect(page.get_by_text("Not quite. No notes.")).to_be_visible()
    assert_accessible(page)
    page.reload()
    page.get_by_label("No", exact=True).check()

    phone.go_to("questions").settle()
    page.get_by_label("Woman").check()
    page.get_by_label("How old").fill("215")
    phone.press_on()
    expect(page.get_by_text("from 5 to 120")).to_be_visible(timeout=PATIENCE_MS)
    assert_accessible(page)
    page.get_by_label("How old").fill("21,5")
    page.reload()
    expect(page.get_by_label("How old")).to_have_value("21,5")
    phone.go_to("done")
    student = Participant.objects.get()
    assert (student.wrong_tries, student.closing_answers) == (2, {"age": 21.5, "gender": "Woman"})
    assert "21,5" not in page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.parametrize("script", [True, False])
def test_enter_in_a_box_does_not_end_the_study(phone_at, script):
    context = {"java_script_enabled": script}
    phone = phone_at("questions", context, ask_age=True, ask_gender=True, rademacher=[])
    page = phone.page
    page.get_by_label("How old").fill("21")
    page.keyboard.press("Enter")
    phone.settle()
    page.get_by_label("Woman").check()
    phone.go_to("done")
    assert Participant.objects.get().closing_answers == {"age": 21, "gender": "Woman"}


def test_the_preview_explains_a_wrong_answer(make_study, new_context, live_server, sign_in_browser):
    context = new_context(**PHONE)
    sign_in_browser(context, make_study(checks=[CHECK]))
    phone = Phone(context, f"{live_server.url}/studies/small/preview/2/")
    phone.page.get_by_label("Yes").check()
    phone.press_on()
    expect(phone.page.get_by_text("Not quite. No notes.")).to_be_visible()
    phone.page.get_by_label("No", exact=True).check()
    phone.go_to("ready")
