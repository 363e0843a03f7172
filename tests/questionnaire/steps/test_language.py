"""Codes typed on any keyboard, and the language of pages that know no study."""

import pytest
from django.db import OperationalError

from questionnaire.codes import tidy_code
from questionnaire.steps import progress
from tests.support.students import Student


def full_width(text):
    return "".join(chr(ord(letter) + 0xFEE0) for letter in text)


def test_a_code_typed_in_full_width_characters_is_known(make_study, client):
    study = make_study()
    student = Student(study).go_to("ready")
    assert client.post("/", {"code": full_width(study.join_code.lower())}).url == study.join_path
    assert client.get(f"/j/{full_width(study.join_code)}").status_code == 200
    assert client.post("/", {"code": full_width(student.row.shown_code)}).url == student.address


@pytest.mark.parametrize(
    "typed", ["\u0430\u043a\u043c 12\u043e", "\u0391\u039a\u039c-120", "akm١٢٠"]
)
def test_cyrillic_and_greek_lookalikes_and_arabic_digits_are_read(typed):
    assert tidy_code(typed) == "AKM120"


@pytest.mark.parametrize("address", ["/j/ZZZZZZ", "/s/wrong", "/g/ZZZZZZ", "/ZZZZZZ"])
def test_a_wrong_address_is_in_the_browsers_language(db, client, address):
    assert '<html lang="de">' in client.get(address, headers={"Accept-Language": "de-AT"}).text


def test_pages_that_know_no_study_keep_the_language_of_the_last_one(make_study, monkeypatch):
    student = Student(make_study(language="it")).go_to("ready")

    def page_at(address):
        return student.client.get(address, headers={"Accept-Language": "en"}).text

    def database_away(token):
        raise OperationalError

    assert "Il tuo codice" in page_at("/?code")
    with monkeypatch.context() as patched:
        patched.setattr(progress, "locate", database_away)
        assert '<html lang="it">' in page_at(student.address)
    student.client.post(f"{student.address}/withdraw")
    assert "Questo link non porta" in page_at(student.address)
    assert "Questo link non porta" in page_at("/j/ZZZZZZ")
