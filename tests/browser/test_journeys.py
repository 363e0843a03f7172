"""Whole jobs, as their users do them, with nothing but browsers."""

import csv
import io
import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from humanlab_core.stimuli.words import builtin_words
from tests.support.accessibility import assert_accessible
from tests.support.phones import PHONE, Phone


def sign_in_as_printed(page, site, base):
    page.goto(f"{base}/sign-in/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(re.search(r"password: (\S+)", site.log.read_text())[1])
    press(page, "Sign in")
    page.wait_for_url("**/studies/")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def table_cell(page, measure, column=0):
    cells = page.get_by_role("region", name=f"{measure}, by task and n", exact=True).locator("td")
    return float(cells.nth(column).inner_text().split()[0].replace("−", "-"))


def test_the_dashboard_shows_what_two_students_clicks_work_out_to(
    make_study, live_server, sign_in_browser, page, new_context
):
    keys = {"seed": 3, "sizes": [25], "tasks": ["SWS"], "probes": 4, "filler_questions": 1}
    study = make_study(sampling="distinct", **keys)

    def sit(address, wrong_probes, wrong_memories):
        """Finds the rule, long against short, from the screen alone, and errs on purpose."""
        phone = Phone(new_context(**PHONE), address).go_to("study")
        shortest, *_, longest = sorted(phone.examples(), key=lambda example: len(example[0]))

        def answer(right_name, wrong_places):
            questions = phone.page.locator("fieldset[data-item]")
            items = questions.evaluate_all("all => all.map(each => each.dataset.item)")
            for place, item in enumerate(items):
                right = f"[value={right_name(item)}]"
                choice = f"input:not({right})" if place in wrong_places else right
                questions.nth(place).locator(choice).dispatch_event("click")
            phone.settle()
            phone.press_on()
            phone.leave("classify")

        phone.go_to("classify")
        answer(lambda word: (longest if len(word) >= 7 else shortest)[1], wrong_probes)
        studied = dict(phone.go_to("study").examples())
        phone.go_to("classify")
        answer(studied.get, range(wrong_memories))
        phone.go_to("done")

    sit(live_server.url + study.join_path, wrong_probes={0}, wrong_memories=5)
    sit(live_server.url + study.join_path, wrong_probes={0, 1, 2}, wrong_memories=15)
    sign_in_browser(page.context, study)
    page.goto(f"{live_server.url}/studies/small/")
    expect(page.locator(".stats").first.locator("dd")).to_have_text(["2", "2", "2"])
    page.get_by_text("The numbers behind the figures").click()
    assert table_cell(page, "Stability") == 2 / 4  # they differ on probes 1 and 2
    assert table_cell(page, "Error") == 3 / 4
    assert table_cell(page, "Error, both sides") == (1 / 4 + 3 / 4) / 2
    rademacher = {table_cell(page, "Rademacher complexity", column) for column in (0, 1)}
    assert rademacher == {0.6, -0.2}  # 1 − 2 × 5/25, and 1 − 2 × 15/25


@pytest.mark.slow
def test_an_italian_study_from_upload_to_export_with_no_command(site, page, new_context):
    words = builtin_words("it")[:60]
    lines = ["parola;valenza", *(f"{w.word};{w.valence}".replace(".", ",") for w in words)]
    norms = {
        "name": "norme.csv",
        "mimeType": "text/csv",
        "buffer": "\r\n".join(lines).encode("cp1252"),
    }
    with site.serving() as base:
        sign_in_as_printed(page, site, base)
        page.get_by_role("link", name="New study").click()
        page.get_by_label("Title").fill("Genova")
        page.get_by_label("How many students?").fill("300")
        page.locator("main summary").evaluate_all("folds => folds.forEach(fold => fold.click())")
        page.locator("[name=language]").select_option("it")
        page.get_by_label("Paper:").check()
        expect(page.locator("#id_probes")).to_have_value("1")
        page.get_by_label("File of word norms").set_input_files(norms)
        page.locator("[name=sizes]").fill("3")
        page.locator("[name=filler_questions]").fill("1")
        page.locator("[name=finish_early]").check()
        press(page, "Save as a draft")
        page.wait_for_url("**/studies/genova/**")

        page.goto(f"{base}/studies/genova/design/")
        page.get_by_role("link", name="Preview").click()
        page.get_by_role("row", name="2. Words").get_by_role("link", name="ready").click()
        press(page, "Mostra gli esempi")
        expect(page.locator("#examples li").first).to_be_visible()
        assert set(page.locator("#examples li").all_inner_texts()) <= {w.word for w in words}
        page.goto(f"{base}/studies/")
        page.get_by_role("link", name="Read the words").click()
        press(page, "Confirm and open")
        page.wait_for_url("**/room/")
        page.goto(f"{base}/studies/genova/projector/")
        address = page.locator("#join-address").get_attribute("href")

        def student():
            return Phone(new_context(**PHONE), address)

        student().go_to("filler")  # and drops out
        student().go_to("done")
        page.goto(f"{base}/studies/genova/room/?seats=all")
        page.get_by_role("button", name="Release").click()
        expect(page.get_by_text("is released")).to_be_visible()
        student().go_to("done")
        leaver = student().go_to("describe")
        leaver.page.get_by_text("Ritirati dallo studio").click()
        press(leaver.page, "Mi ritiro: cancella le mie risposte")
        leaver.wait_for("withdrawn")

        page.get_by_role("link", name="Close the study").click()
        press(page, "Close the study")
        expect(page.get_by_role("heading", name="Closed")).to_be_visible()
        assert student().step == "closed"
        page.get_by_role("link", name="Data and paperwork").click()
        with page.expect_download() as download:
            press(page, "Download zip")
        archive = ZipFile(download.value.path())

    [name] = [name for name in archive.namelist() if name.endswith("participants_data.csv")]
    rows = list(csv.DictReader(io.StringIO(archive.read(name).decode())))
    found = sorted((row["side"], row["finished"]) for row in rows)
    assert found == [("full", "true"), ("reduced", "false"), ("reduced", "true")]
    assert len({row["draw"] for row in rows}) == 1


@pytest.mark.slow
def test_student_and_account_pages_are_accessible(make_study, live_server, new_context, sign_in):
    study = make_study(rademacher=[], recall=True, rehearsal=True)
    phone = Phone(new_context(**PHONE), live_server.url + study.join_path)
    for step in ("consent", "instructions", "ready", "study", "filler", "classify", "recall"):
        assert_accessible(phone.go_to(step).page)
    assert_accessible(phone.go_to("describe").page)
    assert_accessible(phone.go_to("done").page)
    page = phone.page
    for path in ("/", "/j/NOSUCH", "/nosuch", "/welcome/a/b/", "/sign-in/"):
        page.goto(live_server.url + path)
        assert_accessible(page)
    sign_in(study)
    page.get_by_label("Username").fill(sign_in().username)
    page.get_by_label("Password").fill("a test password")
    press(page, "Sign in")
    page.wait_for_url("**/studies/")
    for path in ("/account/", "/colleagues/", "/studies/small/team/"):
        page.goto(live_server.url + path)
        assert page.url.endswith(path)
        assert_accessible(page)
