"""The last choice on the consent page stands, and a closed study's phones learn of the reveal."""

import pytest
from playwright.sync_api import expect

from questionnaire.models import Participant, Study
from questionnaire.studies import editing, revealing
from tests.support.phones import WithClock


@pytest.mark.parametrize("consent_arrives", ["before", "after"])
def test_agreeing_and_then_declining_on_a_slow_connection(phone_at, consent_arrives):
    phone, held = phone_at("consent"), []
    page = phone.page

    def hold_the_consent(route):
        if "x-step-attempt" in route.request.headers:
            held.append(route.request.post_data)
        else:
            route.continue_()

    def deliver():
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        assert page.request.post(page.url, data=phone.first_of(held), headers=headers).ok

    page.route("**/j/*", hold_the_consent)
    with page.expect_request("**/j/*"):
        page.get_by_role("button", name="I agree").click()
    expect(page.get_by_role("button", name="I agree")).to_be_disabled()
    if consent_arrives == "before":
        deliver()
        assert Participant.objects.exists()
    page.get_by_role("button", name="No, thank you").click()
    phone.wait_for("declined")
    if consent_arrives == "after":
        deliver()
    assert not Participant.objects.exists()


@pytest.mark.parametrize("step", ["describe", "questions"])
def test_a_phone_in_a_closed_study_learns_of_the_reveal(phone_at, step):
    phone = phone_at(step, manner=WithClock, ask_age=True)
    study = Study.objects.get()
    editing.set_state(study, "closed", by="test")
    phone.page.reload()
    phone.wait_for("closed")
    revealing.reveal(study, by="test")
    phone.page.clock.fast_forward(6000)
    phone.page.get_by_role("link", name="See your result so far").click()
    expect(phone.page.locator("[data-result]").first).to_be_visible()
