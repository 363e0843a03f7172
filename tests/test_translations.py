import os
import re
import shutil
import subprocess
import sys
from html import unescape

import polib
import pytest
from django.test import Client
from django.utils import translation
from jinja2 import Environment
from jinja2.ext import extract_from_ast

from analysis.simulated import simulate
from analysis.slides.deck import deck_of
from analysis.slides.percentages import percent
from humanlab_core.stimuli.domains import Range
from humanlab_core.stimuli.words import languages
from questionnaire.studies import revealing, rule_wording
from tests.conftest import missing
from tests.support.site import ROOT
from tests.support.slides import slide_texts
from tests.support.students import Student

TRANSLATED = [language for language in languages() if language != "en"]
every_translation = pytest.mark.parametrize("language", TRANSLATED)
MARKS = re.compile(r"%\(\w+\)s|<[^>]+>")


def catalogue(root, language):
    return root / "locale" / language / "LC_MESSAGES" / "django.po"


def messages(entries):
    return {entry.msgid: entry.msgstr_plural or entry.msgstr for entry in entries}


def english_in(text, language):
    """The stretches of the English messages that are in this text."""
    entries = polib.pofile(catalogue(ROOT, language))
    stretches = {
        part for e in entries for line in e.msgid.split("\n") for part in MARKS.split(line)
    }
    return [stretch for stretch in stretches if len(stretch) > 12 and stretch in text]


@every_translation
def test_the_compiled_file_is_a_whole_translation_of_its_source(language):
    source = polib.pofile(catalogue(ROOT, language))
    assert [entry.msgid for entry in source if not entry.translated()] == []
    assert "Model-translated" in source.header
    assert messages(polib.mofile(catalogue(ROOT, language).with_suffix(".mo"))) == messages(source)


@every_translation
def test_a_translation_keeps_its_placeholders_and_tags(language):
    for entry in polib.pofile(catalogue(ROOT, language)):
        text = entry.msgstr_plural[1] if entry.msgid_plural else entry.msgstr
        assert sorted(MARKS.findall(text)) == sorted(
            MARKS.findall(entry.msgid_plural or entry.msgid)
        )


def test_every_message_in_the_code_is_in_every_translation(tmp_path):
    if not shutil.which("xgettext"):
        missing("GNU gettext")
    for folder in ("analysis", "humanlab", "humanlab_core", "questionnaire", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "locale").mkdir()
    extract = [sys.executable, "-m", "django", "makemessages", "-l", "it", "-e", "html,jinja,py"]
    subprocess.run(extract, cwd=tmp_path, check=True, env={"PATH": os.environ["PATH"]})
    found = set(messages(polib.pofile(catalogue(tmp_path, "it"))))
    for language in TRANSLATED:
        kept = set(messages(polib.pofile(catalogue(ROOT, language))))
        assert found == kept, f"Run `make translations`: {language} is out of date."


def test_makemessages_finds_every_message_of_a_jinja_page():
    """It misses one that is not at the start of its `{{ }}`."""
    pages = (Environment().parse(path.read_text()) for path in ROOT.glob("templates/**/*.jinja"))
    used = {message for page in pages for _, _, message in extract_from_ast(page) if message}
    assert len(used) > 100
    assert used - set(messages(polib.pofile(catalogue(ROOT, "it")))) == set()


@every_translation
def test_a_study_keeps_its_language_from_consent_to_result(make_study, language):
    study = make_study(language=language, tasks=["SWS"], recall=True, ask_gender=True)
    student, pages = Student(study), []
    while student.page.step != "done":
        pages.append(student.page.html)
        student.post(student.form())
    revealing.reveal(study, by="test")
    pages.append(student.reload().html)
    assert "data-result" in pages[-1]
    assert all(f'<html lang="{language}">' in page for page in pages)
    assert english_in(unescape("".join(pages)) + student.row.consent.text, language) == []


@every_translation
def test_the_slides_are_translated(make_study, language):
    keys = {"sizes": [4, 10], "tasks": ["SSD", "SWD"], "filler_questions": 0}
    study = make_study(preset="class", rehearsal=True, language=language, **keys)
    simulate(study, 8, "forgetful")
    slides = slide_texts(study)
    assert {"pair", "coin-flips", "machines", "price"} < set(slides)
    told = [*slides.values(), *(note for each in deck_of(study).slides for note in each.notes)]
    assert english_in(" ".join(told), language) == []


@pytest.mark.parametrize(
    ("language", "share", "border"),
    [("en", "45%", "−1.5"), ("it", "45%", "−1,5"), ("de", "45\xa0%", "−1,5")],
)
def test_numbers_are_written_as_the_language_writes_them(language, share, border):
    with translation.override(language):
        assert percent(0.45) == share
        assert border in rule_wording.TRANSLATED.in_range(Range("valence", -1.5, 2), "words")


@pytest.mark.parametrize(
    ("path", "asked", "heading"),
    [
        ("/nowhere/", "fr-CH,fr", "Cette page n’existe pas"),
        ("/nowhere/", "nl", "There is no such page"),
        ("/g/NOGAME", "de", "Dieser Link führt ins Leere"),
    ],
)
def test_a_wrong_address_is_explained_in_the_browsers_language(db, path, asked, heading):
    response = Client().get(path, headers={"Accept-Language": asked})
    assert (response.status_code, heading in response.text) == (404, True)


def test_a_failure_is_explained_in_the_browsers_language(db, monkeypatch):
    monkeypatch.setattr("humanlab.views.home.page", None)
    response = Client(raise_request_exception=False).get("/", headers={"Accept-Language": "es"})
    assert (response.status_code, "Algo ha fallado" in response.text) == (500, True)
