"""The pages of results on a phone."""

import pytest
from playwright.sync_api import expect

from analysis.simulated import simulate
from questionnaire.models import Block
from tests.support.accessibility import assert_accessible
from tests.support.sitting import untidy_class

pytestmark = pytest.mark.slow


@pytest.fixture
def visit(page, live_server, sign_in_browser):
    def as_researcher(study, address):
        sign_in_browser(page.context, study)
        page.goto(f"{live_server.url}/studies/{study.slug}/{address}", wait_until="networkidle")

    return as_researcher


def test_every_page_fits_a_phone_and_passes_axe_and_the_content_policy(page, visit, make_study):
    study = make_study(preset="precise", min_filler_accuracy=0.5)
    untidy_class(study, 8)
    Block.objects.filter(kind="stability").update(code="true_rule", cleared_description="[name]")
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.set_viewport_size({"width": 360, "height": 740})
    pages = ["findings/", "attention/", "descriptions/", "descriptions/review/", "machines/"]
    for address in ["?machine=nearest", *pages]:
        visit(study, address)
        assert complaints == [], address
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert_accessible(page)
        complaints.clear()  # axe's own


def test_the_legend_of_many_tasks_keeps_its_size(page, visit, make_study):
    rule = {"title": "A long title for a rule of one's own", "domain": "numbers", "low": 9}
    rules = [rule | {"name": name, "attribute": "value"} for name in "ABC"]
    tasks = ["SSS", "SSD", "SWS", "SWD", "SNS", "SND", *"ABC"]
    study = make_study(tasks=tasks, rules=rules, sizes=[3, 5, 7, 10, 15, 20, 25], rehearsal=True)
    simulate(study, 2, "noisy")
    visit(study, "?curves=open")
    for width in 1280, 360:
        page.set_viewport_size({"width": width, "height": 740})
        sizes = page.locator(".role-legend-label text").evaluate_all(
            "all => all.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
        )
        assert len(sizes) == 2 * 9 + 3  # the rules twice; two sets of coin flips and their baseline
        assert min(sizes) >= 10
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_machines_page_brings_its_last_comparison_up_to_date(page, visit, make_study):
    study = make_study(rehearsal=True, tasks=["SSS"], rademacher=[], probes=5)
    simulate(study, 6, "noisy")
    visit(study, "machines/")
    answers = page.locator("#models tr").last
    expect(answers).to_have_text("Answers30")
    simulate(study, 2, "noisy")
    assert "The answers have changed" in page.reload().text()
    expect(answers).to_have_text("Answers40", timeout=30_000)
    expect(page.locator("#update")).to_have_count(0)
