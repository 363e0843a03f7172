"""Coding descriptions: the keys, two coders at once, and leaving with an edit."""

import pytest
from playwright.sync_api import expect

from questionnaire.models import Block
from tests.support.accessibility import assert_accessible
from tests.support.sitting import sit

pytestmark = pytest.mark.slow

TEXT = "Niccolò told Eva"


@pytest.fixture
def coder(new_context, live_server, sign_in_browser, make_study, client):
    """Opens the first of three like descriptions, as a new member of the team."""
    study = make_study(rademacher=[])
    for _ in range(3):
        sit(study, text=TEXT)

    def open_page():
        page = new_context(viewport={"width": 360, "height": 740}).new_page()
        client.cookies.clear()  # or signing in would end the last coder's session
        sign_in_browser(page.context, study)
        page.goto(f"{live_server.url}/studies/small/descriptions/review/")
        return page

    return open_page


def press(page, *keys, then):
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)
    expect(page.get_by_role("heading", name=then)).to_be_visible()


def box(page):
    return page.get_by_label("What the student wrote")


def saved():
    blocks = Block.objects.exclude(code="", cleared_description=None)
    return set(blocks.values_list("code", "cleared_description"))


def test_descriptions_are_coded_and_cleared_by_keyboard(coder):
    page = coder()
    press(page, "e", "Control+b", "2", "Escape", "1", then="Description 2 of 3")
    press(page, "ArrowLeft", then="Description 1 of 3")
    press(page, "4", then="Description 2 of 3")
    press(page, "5", then="Description 3 of 3")
    press(page, "3", then="Did the students find the rule?")
    assert saved() == {("memorised", "[name]2 told Eva"), ("none", TEXT), ("other_rule", TEXT)}
    page.get_by_role("link", name="Read them again").click()
    page.wait_for_load_state()
    press(page, "2", then="Description 2 of 3")


def test_a_number_codes_after_a_click_and_after_blank_out(coder):
    page = coder()
    page.get_by_role("heading", name="The true rule").click()
    press(page, "1", then="Description 2 of 3")
    page.get_by_role("button", name="Blank out").click()
    press(page, "2", then="Description 3 of 3")
    assert saved() == {("true_rule", TEXT), ("part", "[name] told Eva")}


def test_a_key_that_is_struck_twice_codes_one_description(coder):
    page = coder()
    page.clock.set_fixed_time(1000)
    press(page, "1", then="Description 2 of 3")
    page.clock.set_fixed_time(1000.3)
    page.keyboard.press("1")
    page.clock.set_fixed_time(1001)
    press(page, "2", then="Description 3 of 3")
    page.clock.set_fixed_time(1002)
    press(page, "2", then="Did the students find the rule?")
    assert sorted(Block.objects.values_list("code", flat=True)) == ["part", "part", "true_rule"]


def test_a_whole_name_is_blanked_from_anywhere_in_it(coder):
    page = coder()
    for name in "D'Angelo", "D’Angelo", "Jean-Luc", "Anne‑Marie", "𠮷田", "[name]":
        for cursor in 1, len(name):
            box(page).fill(f"'{name}' - said so")
            box(page).evaluate("(box, at) => box.setSelectionRange(at, at)", cursor)
            page.keyboard.press("Control+b")
            expect(box(page)).to_have_value("'[name]' - said so")


def test_a_second_coder_cannot_bring_a_name_back(coder):
    skips, codes, edits, blanks = (coder() for _ in range(4))
    box(blanks).fill("[name] told Eva")
    press(blanks, "Escape", "ArrowRight", then="Description 2 of 3")
    press(skips, "ArrowRight", then="Description 2 of 3")
    assert saved() == {("", "[name] told Eva")}
    press(codes, "2", then="Description 2 of 3")
    box(edits).fill("Niccolò told [name]")
    press(edits, "Escape", "ArrowRight", then="Description 1 of 3")
    expect(edits.get_by_role("alert")).to_contain_text("Your version was: Niccolò told [name]")
    expect(box(edits)).to_have_value("[name] told Eva")
    assert saved() == {("part", "[name] told Eva")}
    assert_accessible(edits)
    box(edits).fill("[name] told [name]")
    press(edits, "Escape", "ArrowRight", then="Description 2 of 3")
    # The first coder's browser remembers the text that they typed.
    blanks.go_back(wait_until="commit")
    expect(blanks.get_by_role("heading", name="Description 1 of 3")).to_be_visible()
    blanks.get_by_role("button", name="Skip").click()
    blanks.wait_for_load_state("networkidle")
    assert saved() == {("part", "[name] told [name]")}


def test_an_edit_is_saved_by_a_link_and_guarded_otherwise(coder):
    page = coder()
    page.get_by_role("button", name="Blank out").click()
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    page.get_by_role("link", name="Findings").click()
    expect(page.get_by_role("status")).to_contain_text("is saved")
    assert page.url.endswith("/findings/")
    assert saved() == {("", "[name] told Eva")}
