from playwright.sync_api import expect

from questionnaire.accounts import audit
from questionnaire.studies import revealing
from tests.support.accessibility import assert_accessible
from tests.support.phones import PATIENCE_MS


def tab_to(page, selector):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"The Tab key does not reach {selector}")


def answer(page):
    for _ in page.locator("#step [inputmode=numeric], #step textarea").all():
        tab_to(page, "#step input, #step textarea")
        page.keyboard.type("42")
    for _ in page.locator("#step fieldset").all():
        tab_to(page, "[type=radio]")
        page.keyboard.press("Space")
    tab_to(page, "#step button")
    page.keyboard.press("Enter")


def test_a_whole_sitting_by_keyboard(page, live_server, make_study):
    study = make_study(preset="class", tasks=["SSS", "SNS"], probes=2, finish_early=False)
    page.set_viewport_size({"width": 390, "height": 760})
    page.goto(live_server.url + study.join_path)
    tab_to(page, "#other-sitting")
    page.keyboard.press("Enter")
    page.wait_for_url("**screen-reader*")
    part = ["study", "filler", "classify"]
    steps = ["consent", "instructions", *part, "describe", *part, "done"]
    for place, step in enumerate(steps):
        page.wait_for_selector(f"main[data-step={step}]", timeout=PATIENCE_MS)
        if step != "consent":
            expect(page.get_by_role("heading", level=1)).to_be_focused()
        if place == steps.index(step):
            assert_accessible(page)
        heard = page.locator("main").aria_snapshot()
        for item in page.locator("[data-item]").all():
            role = "listitem:" if step == "study" else "group"
            assert f"{role} {item.get_attribute('data-item')}" in heard.replace('"', "")
        if step != "done":
            answer(page)

    revealing.reveal(study, by=audit.COMMAND_LINE)
    expect(page.get_by_role("heading", name="Your result")).to_be_focused(timeout=PATIENCE_MS)
    tab_to(page, ".result summary")
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="you were").first).to_be_visible()
    assert_accessible(page)
