"""The slides on a projector: how they look, how they move, and a whole lesson's numbers."""

import csv
import io
import math
import re
import shutil
import subprocess
import zipfile
from collections import defaultdict
from operator import eq
from random import Random
from statistics import fmean

import pytest
from playwright.sync_api import expect

from analysis.export.exporting import export_study
from analysis.queries import blocks_of
from analysis.simulated import simulate
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.readers.own_materials import Uploads
from questionnaire.room.entrance import qr_svg
from questionnaire.studies import editing, opening, revealing
from tests.conftest import missing
from tests.support.accessibility import assert_accessible
from tests.support.builder import picture_files
from tests.support.phones import PATIENCE_MS, PHONE, Phone
from tests.support.sitting import sit

pytestmark = pytest.mark.slow

LARGE, SMALL = {"width": 1920, "height": 1080}, {"width": 1024, "height": 768}
SHOWN = "[data-slide][aria-current]"
# Each line of text and each picture on the screen, with its box and its letters' size in pixels.
LETTERING = """() => [...document.querySelectorAll("[aria-current] *, nav *")]
  .filter(each => each.checkVisibility() && !each.matches(".spoken"))
  .flatMap(each => [...each.childNodes]
    .filter(node => node.nodeName === "IMG" || node.nodeName === "#text" && node.data.trim())
    .flatMap(node => {
      const range = new Range();
      range.selectNode(node);
      return [...range.getClientRects()].map(box => ({
        text: node.data ?? node.src, ...box.toJSON(),
        size: parseFloat(getComputedStyle(each).fontSize),
      }));
    }))"""
SPILLS = """() => [...document.querySelectorAll("[aria-current] :is(.body, .panel)")]
  .some(each => each.scrollHeight > each.clientHeight + 2)"""


@pytest.fixture
def projector(live_server, sign_in_browser, new_context):
    context = new_context(viewport=LARGE, base_url=live_server.url)
    sign_in_browser(context)
    return context.new_page()


def each_slide(page):
    page.keyboard.press("Home")
    for _ in range(page.locator("[data-slide]").count()):
        yield page.locator(SHOWN).get_attribute("id")
        page.keyboard.press("PageDown")


def assert_fits(page, key):
    screen, texts = page.viewport_size, page.evaluate(LETTERING)
    scrolled = page.evaluate("['Width', 'Height'].map(d => document.documentElement['scroll' + d])")
    assert scrolled == [screen["width"], screen["height"]], key
    assert not page.evaluate(SPILLS), key
    for place, one in enumerate(texts):
        assert one["size"] >= 24 * screen["width"] / 1920, (key, one)
        assert 0 <= one["left"] < one["right"] <= screen["width"], (key, one)
        assert 0 <= one["top"] < one["bottom"] <= screen["height"], (key, one)
        for other in texts[:place]:
            across = min(one["right"], other["right"]) - max(one["left"], other["left"])
            down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
            assert min(across, down) < one["size"] / 4, (key, one["text"], other["text"])


def awkward_study():
    """In Italian, with long titles and words, a researcher's pictures, and ten rules."""
    stem = "Donaudampfschifffahrtsgesellschaft"
    words = (f"{stem[: 8 + k % 27]}{chr(97 + k % 26)}{chr(97 + k // 26)},{k}" for k in range(90))
    own = [
        {
            "name": "W",
            "title": "W" * 60,
            "domain": "words",
            "attribute": "valence",
            "low": 30,
            "high": 60,
        },
        {
            "name": "P",
            "title": "Le <b>gambe</b> " * 3,
            "domain": "pictures",
            "attribute": "legs",
            "low": 2,
        },
    ]
    keys = {"title": "Un titolo <i>molto</i> lungo & " * 6, "language": "it", "rules": own}
    keys |= {"tasks": ["W", "P", "SSS", "SSD", "SWS", "SWD", "SNS", "SND"], "sizes": [40]}
    keys |= {"rademacher": ["RP"], "probes": 30, "filler_questions": 0, "words": "w.csv"}
    spec = parse_spec(keys | {"slug": "awkward", "pictures": "p.zip", "seed": 1, "rehearsal": True})
    uploads = Uploads("\n".join(["word,valence", *words]).encode(), picture_files(6))
    study = editing.create_study(spec, uploads, by="test")
    editing.confirm_words(study, by="test")
    editing.set_state(study, "open", by="test", seen=opening.warnings(study))
    return study


@pytest.mark.parametrize("kind", ["en", "de", "awkward"])
def test_every_slide_fits_both_screens(make_study, projector, kind, monkeypatch):
    monkeypatch.setattr("analysis.slides.stability.MOST_RULES", 10)  # to see an awkward pair too
    monkeypatch.setattr("analysis.machines.comparing.MOST_QUESTIONS", 600)  # its longest caption
    if kind != "awkward":
        keys = {"sizes": [4, 10, 25], "tasks": ["SSD", "SWD"], "filler_questions": 0}
        study = make_study(preset="class", rehearsal=True, language=kind, **keys)
    else:
        study = awkward_study()
    simulate(study, 6 if kind == "awkward" else 12, "forgetful")
    blocks_of(study).filter(task="SWD").update(description="Mm 😀 радость " * 40, picked=True)
    revealing.reveal(study, by="test")
    projector.goto(f"/studies/{study.slug}/slides/")
    for screen in LARGE, SMALL:
        projector.set_viewport_size(screen)
        keys = []
        for key in each_slide(projector):
            assert_fits(projector, key)
            widths = projector.locator(f"{SHOWN} img").evaluate_all("all => all.map(i => i.width)")
            assert len(set(widths)) <= 1, key  # since size may be the rule
            keys.append(key)
        assert {"SWD-words", "pair", "coin-flips", "machines", "price", "bound"} < set(keys)
    # With every slide laid out, one run of axe reads them all.
    projector.evaluate("document.documentElement.classList.remove('scripted')")
    assert_accessible(projector)


def test_the_pdf_s_address_prints_a_slide_to_a_page(make_study, projector):
    if not shutil.which("pdftotext"):
        missing("pdftotext")
    study = make_study(rehearsal=True)
    simulate(study, 6, "forgetful")
    revealing.reveal(study, by="test")
    projector.add_init_script(
        "print = () => sessionStorage.prints = +(sessionStorage.prints ?? 0) + 1"
    )
    projector.goto(f"{revealing.shared_path(study)}?download=pdf")
    projector.reload()
    assert projector.evaluate("sessionStorage.prints") == "1"
    projector.get_by_role("button", name="PDF").click()
    assert projector.evaluate("sessionStorage.prints") == "2"

    headlines = projector.locator("[data-slide] h2").all_text_contents()
    for paper in {"prefer_css_page_size": True}, {"format": "A4"}:
        pdf = projector.pdf(**paper)
        text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
        pages = [" ".join(page.split()) for page in text.stdout.decode().split("\f")[:-1]]
        for headline, page in zip(headlines, pages, strict=True):
            assert headline in page
            assert "Simulated students" in page
            assert "Full screen" not in page


def test_keys_taps_and_notes_move_the_slides_and_a_withdrawal_leaves_them(make_study, projector):
    study = make_study()
    students = [sit(study, seed, text=f"rule {seed}") for seed in range(6)]
    notes = projector.context.new_page()
    notes.goto("/studies/small/descriptions/")
    notes.get_by_role("link", name="Pick some for the slides").click()
    notes.get_by_role("listitem").filter(has_text="rule 0").get_by_role("button").click()
    expect(notes.get_by_role("button", name="Take off")).to_have_count(2)
    assert_accessible(notes)

    projector.clock.install()
    projector.goto("/studies/small/slides/")
    expect(projector.locator(".preview")).to_be_visible()
    assert_fits(projector, "the preview")
    assert_accessible(projector)
    place = projector.locator("#place")
    for key, number in ("ArrowLeft", 1), ("ArrowRight", 2), ("Space", 3), ("PageUp", 2):
        projector.keyboard.press(key)
        expect(place).to_have_text(re.compile(f"^{number} /"))
    projector.get_by_role("button", name="Previous slide").click()
    projector.keyboard.press("Space")  # goes on, and does not press that button again
    for x in 1500, 1500, 100:
        projector.mouse.click(x, 500)
    projector.reload()
    expect(projector.locator(SHOWN)).to_have_id("SSS-rule")

    notes.goto("/studies/small/slides/notes/")
    expect(notes.locator(SHOWN)).to_have_id("SSS-rule")
    notes.keyboard.press("ArrowRight")
    expect(projector.locator(SHOWN)).to_contain_text("rule 0")
    expect(notes.locator(SHOWN)).to_contain_text("Do not ask who wrote them")
    assert "Do not ask who wrote them" not in projector.content()
    assert_accessible(notes)

    revealing.reveal(study, by="test")
    projector.request.post(f"{students[0].path}/withdraw")
    projector.clock.fast_forward(5000)
    expect(projector.locator("#deck")).not_to_contain_text("rule 0", timeout=PATIENCE_MS)
    expect(projector.locator(".preview")).to_have_count(0)
    expect(place).to_have_text(re.compile("^4 /"))


def exported(study):
    export_study(study, file := io.BytesIO(), file_type="zip", by="test")
    with zipfile.ZipFile(file) as archive:
        names = {
            re.sub(r".*[-/_](\w+?)_data.csv", r"\1", name): name for name in archive.namelist()
        }
        return [
            list(csv.DictReader(io.StringIO(archive.read(names[table]).decode())))
            for table in ("trials", "examples")
        ]


def test_a_lesson_from_the_qr_code_to_the_last_slide(make_study, projector, new_context):
    keys = {
        "tasks": ["SWS"],
        "rademacher": ["RW"],
        "sizes": [5],
        "probes": 3,
        "filler_questions": 0,
    }
    study = make_study(**keys, sampling="distinct", describe_random_labels=False)
    projector.goto("/studies/small/projector/")
    address = projector.locator("#join-address").inner_text()
    assert qr_svg(address) in projector.request.get(projector.url).text()
    for seed in range(5):
        sit(study, seed)
    rng, phone = Random(3), Phone(new_context(**PHONE), address)
    phone.go_to("done", choose=lambda item, names: rng.choice(names))
    projector.goto("/studies/small/room/")
    projector.locator("#to-reveal").click()
    projector.locator("#reveal").click()
    projector.wait_for_url("**/slides/**")
    shown = {
        key: " ".join(projector.locator(SHOWN).inner_text().split())
        for key in each_slide(projector)
    }
    assert list(shown)[-1] == "not-told" or "not-told" not in shown

    trials, examples = exported(study)
    probes, flips, sides = [], defaultdict(list), defaultdict(dict)
    for row in trials:
        is_right = row["label"] == row["response"]
        if row["kind"] == "rademacher":
            flips[row["participant"]].append(is_right)
        else:
            probes.append((row["participant"], is_right))
            sides[row["draw"], row["item"]][row["side"]] = row
    right, fitted = fmean(r for _, r in probes), fmean(map(fmean, flips.values()))
    disputed = defaultdict(list)
    for (_, item), pair in sides.items():
        if pair["full"]["response"] != pair["reduced"]["response"]:
            disputed[pair["reduced"]["participant"], pair["full"]["participant"]].append(item)

    assert f"6 students, {len(trials)} answers" in shown["title"]
    assert f"The class got {right:.0%} of new items right" in shown["SWS-rule"]
    apart = sum(map(len, disputed.values())) / len(sides)
    assert f"Pairs disagreed on {apart:.0%} of new items" in shown["stability"]
    assert f"R = {2 * fitted - 1:z.2f}".replace("-", "−") in shown["coin-flips"]
    assert f"The class {fitted:.0%}" in shown["price"]
    assert f"The class’s error {1 - right:.0%}" in shown["bound"]
    rules = int(re.search(r"\|H\| = (\d+)", shown["bound"])[1])
    assert f" {math.ceil(math.log(rules / 0.05) / 0.1)} " in shown["price"]

    # The dots' heights, against the axis that the chart draws from 0 to 100%.
    projector.goto("/studies/small/slides/#coin-flips")
    top, _, _, _, bottom = (at.bounding_box()["y"] for at in projector.locator(".axis > *").all())
    dots = [dot.bounding_box() for dot in projector.locator(".dots i").all()]
    heights = sorted((bottom - dot["y"] - dot["height"] / 2) / (bottom - top) for dot in dots)
    assert heights == pytest.approx(sorted(map(fmean, flips.values())), abs=0.005)

    studied = defaultdict(set)
    for row in examples:
        if row["task"] == "SWS":
            studied[row["participant"]].add(row["item"])
    pattern = r"groups (.+) Only one had this (\S+) They disagreed on (\d) of 3 (.+) A stable"
    both, extra, count, items = re.search(pattern, shown["pair"]).groups()
    assert (set(both.split()), {extra}, int(count), set(items.split())) in [
        (studied[one], studied[other] - studied[one], len(theirs), set(theirs))
        for (one, other), theirs in disputed.items()
    ]

    block = study.participants.latest("pk").blocks.get(task="SWS")
    score = sum(map(eq, block.responses, block.questions["labels"]))
    expect(phone.page.locator("[data-result=SWS]")).to_have_attribute("data-right", str(score))
