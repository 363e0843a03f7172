"""A researcher's whole path, with nothing but the browser and then R."""

from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from tests.analysis.paperwork.test_preregistration import text_of
from tests.browser.test_builder_pages import as_file, press, unfold
from tests.support.builder import picture_files
from tests.support.scripts import run_r

TABLE = "file,legs,kind\n" + "".join(
    f"p{k}.png,{k},{'cat' if k < 6 else 'dog'}\n" for k in range(12)
)


def download(page, control, folder):
    with page.expect_download() as started:
        control.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


@pytest.mark.slow
def test_own_pictures_labels_conditions_and_questions_lead_to_a_fitted_model(
    page, sign_in_browser, live_server, tmp_path, monkeypatch
):
    monkeypatch.setattr("humanlab_core.design.spec.secrets", SimpleNamespace(randbits=lambda _: 7))
    sign_in_browser(page.context)
    page.set_default_timeout(120_000)
    page.goto(f"{live_server.url}/new-study/")
    page.get_by_label("Title").fill("Pets")
    page.get_by_label("How many students?").fill("24")
    press(page, "Save as a draft")
    page.wait_for_url("**/pets/design/")

    for fold in "pictures", "tasks", "samples", "conditions", "questions":
        unfold(page, fold)
    files = [as_file(*file) for file in (picture_files(12) | {"table.csv": TABLE}).items()]
    page.get_by_label("Pictures and their table").set_input_files(files)
    rule = page.get_by_role("group", name="Rule 1", exact=True)
    rule.get_by_label("Name").press_sequentially("pets")
    rule.get_by_label("Column of labels").fill("kind")
    assert rule.get_by_label("Items").input_value() == "pictures"
    press(page, "Make these the only tasks")
    page.locator("#id_sizes").fill("3, 6")
    page.locator("#id_probes").fill("6")
    for number, (name, seconds) in enumerate([("long", "60"), ("short", "20")], 1):
        condition = page.get_by_role("group", name=f"Condition {number}", exact=True)
        condition.get_by_label("Name").fill(name)
        condition.get_by_label("Seconds to study").fill(seconds)
    page.get_by_label("Ask for their age").check()
    press(page, "Save")
    page.locator("#builder:not([data-unsaved]) #fold-conditions:not([open])").wait_for()

    page.get_by_role("link", name="Data and paperwork").click()
    link = page.get_by_role("link", name="Draft preregistration")
    draft = text_of(str(download(page, link, tmp_path)))
    assert "PETS | 12 pictures | pictures by their label in the column “kind”" in draft
    assert "short | 20 s to study" in draft
    assert "How old are you?" in draft

    page.get_by_role("link", name="Design", exact=True).click()
    page.get_by_role("button", name="Rehearse").click()
    page.wait_for_url("**/pets-rehearsal/")
    page.get_by_role("link", name="Data and paperwork").click()
    page.get_by_label("Add the 12 pictures").check()
    page.get_by_text("closing questions are left out").click()
    page.get_by_label("Add these answers").check()
    export = download(page, page.get_by_role("button", name="Download zip"), tmp_path)
    members = ZipFile(export).namelist()
    assert sum(name.endswith(".webp") for name in members) == 12
    assert any(name.endswith("questions_data.csv") for name in members)

    printed, tables = run_r(export)
    assert printed.startswith("SIMULATED DATA")
    assert "task_item" in printed  # these pictures recur
    terms = [row["term"] for row in tables["model_rules"]]
    assert terms == ["(Intercept)", "log2_n", "sidefull", "conditionshort"]
