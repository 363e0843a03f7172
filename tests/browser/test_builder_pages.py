import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from humanlab_core.design.spec import Spec
from humanlab_core.planner import precision
from questionnaire.builder.defaults import blank
from questionnaire.builder.design_form import as_query
from questionnaire.models import Study
from questionnaire.studies import editing
from tests.support.accessibility import assert_accessible
from tests.support.builder import norms, picture_files

pytestmark = pytest.mark.slow


def as_file(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def unfold(page, name):
    page.locator(f"#fold-{name} > summary").click()


@pytest.fixture
def visit(page, sign_in_browser, live_server, monkeypatch, quick_plans):
    """Takes a phone to the builder. No script may fail, or break the security policy."""
    monkeypatch.setattr(precision, "WORK", 10_000)
    sign_in_browser(page.context)
    page.set_viewport_size({"width": 360, "height": 640})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))

    def go(path):
        page.goto(live_server.url + path)
        page.wait_for_selector("#precision b", state="attached")
        return page

    yield go
    assert not faults


@pytest.fixture
def proposing(visit):
    page = visit("/new-study/")
    page.get_by_label("Title").fill("Mine")
    return page


@pytest.fixture
def builder(visit):
    """With its settings unfolded, and the paper's design, which needs few items."""
    page = visit(f"/new-study/?{as_query(blank('paper')).urlencode()}")
    page.get_by_label("Title").fill("Mine")
    return page


@pytest.fixture
def design_tab(visit):
    editing.create_study(replace(blank("paper"), slug="mine", title="Mine"), by="test")
    return visit("/studies/mine/design/")


def test_three_presses_lead_from_sign_in_to_an_open_study_even_with_no_script(
    new_context, sign_in, live_server
):
    page = new_context(java_script_enabled=False).new_page()
    page.goto(f"{live_server.url}/sign-in/")
    page.locator("[name=username]").fill(sign_in().username)
    page.locator("[name=password]").fill("a test password")
    press(page, "Sign in")
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Title").fill("Mine")
    press(page, "Create and open")
    page.wait_for_url("**/studies/mine/room/")
    assert Study.objects.get().state == "open"


def test_the_design_follows_the_two_numbers_and_spares_an_edit(proposing):
    page = proposing
    expect(page.locator("#builder :is(input, select, textarea):visible")).to_have_count(4)
    assert_accessible(page)
    page.get_by_label("How many minutes?").fill("2")
    expect(page.locator("#length")).to_contain_text("No design for 45 students fits in 2 min")
    expect(page.locator("[name=tasks]").first).to_have_value("")
    page.locator("#more > summary").click()
    unfold(page, "timing")
    page.locator("#id_study_seconds").fill("50")
    page.get_by_label("How many minutes?").fill("60")
    expect(page.locator("#length")).to_contain_text("4 rules with 33 questions each")
    expect(page.locator("#id_probes")).to_have_value("30")
    press(page, "Create and open")
    page.wait_for_url("**/room/")
    spec = Study.objects.get().spec
    assert (spec.probes, spec.study_seconds, len(spec.tasks)) == (30, 50, 4)


def test_a_preset_ticks_and_unticks_its_boxes_on_the_design_tab(design_tab):
    page = design_tab
    unfold(page, "main")
    page.get_by_label("Class:").check()
    press(page, "Save")
    expect(page.locator("#length")).to_contain_text("4 rules with 18 questions each")
    expect(page.locator("#fold-main")).not_to_have_attribute("open", "")
    spec = Study.objects.get().spec
    keys = {"slug": "mine", "title": "Mine", "seed": spec.seed, "expected_students": 300}
    assert spec == Spec.from_preset(preset="class", **keys)


def test_fields_and_estimates_follow_the_design(proposing):
    page, before = proposing, proposing.locator("#precision b").text_content()
    page.get_by_label("How many students?").fill("300")
    page.locator("#more > summary").click()
    unfold(page, "main")
    page.get_by_label("Precise:").check()
    expect(page.locator("#id_probes")).to_have_value("10")
    expect(page.locator("#precision b")).not_to_have_text(before, timeout=30_000)
    unfold(page, "tasks")
    expect(page.locator("[name=tasks]:visible")).to_have_count(5)
    for menu in page.locator("[name=rademacher]").all():
        menu.select_option("")
    expect(page.locator("#id_debrief")).not_to_have_attribute(
        "placeholder", re.compile("coin toss")
    )
    expect(page.locator("#length")).to_contain_text("20 min")  # 120 + 4 × 265 seconds
    press(page, "Save as a draft")
    page.wait_for_url("**/design/")
    spec = Study.objects.get().spec
    assert (spec.probes, spec.rademacher, spec.debrief) == (10, [], "")


def test_a_study_does_not_open_without_the_edits_on_screen(design_tab):
    page = design_tab
    unfold(page, "main")
    page.locator("#id_language").select_option("it")
    for name in "Open to students", "Copy":
        press(page, name)
        expect(page.get_by_text("Save your changes first.")).to_be_in_viewport()
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    press(page, "Download it with seed and addresses")
    for name in "study file", "Preview":
        page.get_by_role("link", name=name).click()
    assert Study.objects.get().state == "draft"
    press(page, "Save and open")
    page.wait_for_url("**/room/")
    assert Study.objects.get().spec.language == "it"
    assert not downloads


def test_an_empty_box_shows_its_default_text_and_offers_to_edit_it(builder):
    page = builder
    for fold in "conditions", "instructions", "texts", "recruiter":
        unfold(page, fold)
    page.locator("#id_recruiter").select_option("prolific")
    expect(page.locator("#id_consent")).not_to_have_attribute("placeholder", re.compile("grade"))
    page.locator("#id_instructions").fill("No notes.")
    for place, name in enumerate("AB"):
        page.locator(f"#id_condition{place}-name").fill(name)
    page.get_by_role("group", name="Condition 2").get_by_text("Edit this text").click()
    page.keyboard.type(" Be quick.")
    press(page, "Save as a draft")
    page.wait_for_url("**/design/")
    read = [sat.instructions for sat in Study.objects.get().spec.by_condition.values()]
    assert read == ["No notes.", "No notes. Be quick."]


def test_a_file_outlasts_a_refusal_and_its_words_are_struck_and_confirmed(builder):
    page = builder
    unfold(page, "words")
    page.get_by_label("File of word norms").set_input_files(as_file("n.csv", norms(400, "a,b")))
    press(page, "Create and open")
    expect(page.get_by_role("alert")).to_be_focused()
    assert_accessible(page)
    page.get_by_label("Column of words").select_option("a")
    page.get_by_label("Column of ratings").select_option("b")
    press(page, "Create and open")
    page.locator("[name=strike]").first.check()
    press(page, "Apply the ticks")
    expect(page.locator(".new-words li")).to_have_count(1)
    # The words are all alike, and axe takes seconds over hundreds.
    page.locator(".word-list li:nth-child(n+9)").evaluate_all("lis => lis.map(li => li.remove())")
    assert_accessible(page)
    press(page, "Confirm and open")
    page.wait_for_url("**/room/")
    assert len(Study.objects.get().spec.struck_words) == 1


def test_a_rule_on_uploaded_pictures_becomes_a_task_to_preview(builder):
    page = builder
    unfold(page, "pictures")
    files = [as_file(*file) for file in picture_files().items()]
    page.get_by_label("Pictures and their table").set_input_files(files)
    unfold(page, "tasks")
    rule = page.get_by_role("group", name="Rule 1", exact=True)
    rule.get_by_label("Name").press_sequentially("legs")
    rule.get_by_label("Items").select_option("pictures")
    rule.get_by_label("Attribute").fill("legs")
    rule.get_by_label("From").fill("2")
    press(page, "Save as a draft")
    page.wait_for_url("**/design/")
    page.locator("summary").evaluate_all("folds => folds.forEach(fold => fold.click())")
    assert_accessible(page)
    design = page.url
    for sibling in "pictures", "delete":
        assert page.goto(design.replace("design", sibling)).ok
        assert_accessible(page)
    page.goto(design)
    page.get_by_role("link", name="Preview").click()
    assert_accessible(page)
    expect(page.get_by_role("row", name="5. LEGS")).to_be_visible()
    # The shapes, since live_server answers all of /static/ from files, and uploads are not files.
    page.get_by_role("row", name="1. Shapes").get_by_role("link", name="ready").click()
    press(page, "Show the examples")
    expect(page.locator("#examples img")).to_have_count(10)
    press(page, "Skip the timer")
    expect(page.locator("main")).to_have_attribute("data-step", "filler")
    for unanswered_leads_to in "classify", "describe", "ready":
        page.locator("#step > button").click()
        expect(page.locator("main")).to_have_attribute("data-step", unanswered_leads_to)
    assert not Study.objects.get().frozen


def test_a_study_file_loads_when_chosen_and_a_huge_one_is_never_sent(builder):
    page = builder
    unfold(page, "file")
    page.get_by_label("Study file").set_input_files(as_file("s.toml", "#" * 500_001))
    expect(page.get_by_role("alert")).to_contain_text("over the limit")
    page.get_by_label("Study file").set_input_files(as_file("s.toml", "slug='a'\ntitle='Filed'"))
    expect(page.get_by_label("Title")).to_have_value("Filed")


def test_enter_makes_no_study_and_typing_survives_being_signed_out(builder):
    page, posts = builder, []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.get_by_label("Title").press("Enter")
    cookies = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    press(page, "Save as a draft")
    expect(page.locator("#builder-status")).to_contain_text("signed out")
    page.context.add_cookies(cookies)
    press(page, "Save as a draft")
    page.wait_for_url("**/studies/mine/design/")
    assert (len(posts), Study.objects.get().state) == (2, "draft")


def test_a_refused_file_is_taken_back_and_a_warning_is_read_before_the_study_opens(builder):
    page = builder
    for fold in "words", "recruiter":
        unfold(page, fold)
    page.locator("#id_recruiter").select_option("prolific")
    page.get_by_label("File of word norms").set_input_files(
        as_file("n.csv", norms() + "\nsun,high")
    )
    press(page, "Create and open")
    page.get_by_label("Take back this file").check()
    press(page, "Create and open")
    expect(page.get_by_text("no completion address")).to_be_in_viewport()
    assert_accessible(page)
    press(page, "Open anyway")
    page.wait_for_url("**/mine/room/")
    assert (Study.objects.get().state, Study.objects.get().spec.words) == ("open", "")


def test_a_design_goes_to_the_planner_and_comes_back(builder):
    page = builder
    unfold(page, "tasks")
    rule = page.get_by_role("group", name="Rule 1", exact=True)
    rule.get_by_label("Name").fill("big")
    rule.get_by_label("Items").select_option("numbers")
    rule.get_by_label("Attribute").fill("value")
    rule.get_by_label("From").fill("200")
    press(page, "Save as a draft")
    page.wait_for_url("**/design/")
    page.goto(page.get_by_role("link", name="Open the planner").evaluate("link => link.href"))
    unfold(page, "main")
    page.get_by_label("Precise:").check()
    press(page, "Work it out")
    expect(page.locator("main")).to_contain_text("5 rules with 10 questions each", timeout=60_000)
    expect(page.locator("main")).to_contain_text("SWS, BIG")
    assert_accessible(page)
    page.get_by_label("Students who finish").fill("77")
    press(page, "Use this design in the study")
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    spec = Study.objects.get().spec
    assert (spec.probes, spec.tasks[-1], spec.rules[0]["low"]) == (10, "BIG", 200)
    assert spec.expected_students == 77


def test_a_busy_button_says_so_and_moves_nothing(design_tab):
    page = design_tab
    page.route("**/rehearse/", lambda route: route.fulfill(status=204))  # the page stays
    buttons = page.locator(".toolbar button").all()
    buttons[0].click(trial=True)  # scrolls
    places = [button.bounding_box() for button in buttons]
    press(page, "Rehearse")
    expect(buttons[0]).to_have_text("Working…")
    for button, place in zip(buttons, places, strict=True):
        assert button.bounding_box() == pytest.approx(place, abs=1)


def test_a_comparison_of_trainings_is_one_choice(builder):
    unfold(builder, "conditions")
    press(builder, "Blocked against interleaved")
    for place, order in enumerate(["blocked", "shuffled"]):
        expect(builder.locator(f"#id_condition{place}-training")).to_have_value("feedback")
        expect(builder.locator(f"#id_condition{place}-example_order")).to_have_value(order)
    press(builder, "Together against feedback")
    expect(builder.locator("#length")).to_contain_text("studied for 120 s or learned with feedback")
    with builder.expect_navigation():
        builder.locator(".save button").first.click()
    conditions = Study.objects.get().spec.by_condition.values()
    trainings = [(each.training, each.example_order) for each in conditions]
    assert trainings == [("together", "shuffled"), ("feedback", "shuffled")]
