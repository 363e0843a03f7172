import os
import re
import subprocess
import sys
from html import unescape

import pytest
from django.utils.html import strip_tags

from questionnaire.accounts import audit
from questionnaire.seating.withdrawal import withdraw
from questionnaire.studies.revealing import reveal
from tests.support.sitting import move, sit, untidy_class
from tests.support.students import Student

PAGES = ["", "findings/", "attention/", "descriptions/", "machines/"]
CURVES = "?curves=open"
AWKWARD_TITLE = "a\u2028b\u2029c\n\r\t\x1b\x85\u202e\ufeff\uffff`${x}\\\"'</svg>😀"


@pytest.fixture
def read(client, sign_in):
    sign_in()

    def words_of(study, page=""):
        response = client.get(f"/studies/{study.slug}/{page}")
        assert response.status_code == 200
        return " ".join(strip_tags(response.text.replace("<", " <")).split())

    return words_of


def test_a_figures_file_is_for_the_studys_team(make_study, client, sign_in):
    make_study()
    download = "/studies/small/?download=error.svg"
    assert client.get(download).url.startswith("/sign-in/")
    sign_in(make_study("other"))
    assert client.get(download).status_code == 404


@pytest.mark.parametrize(
    ("state", "advice"),
    [
        ("draft", "This study is a draft"),
        ("open", "nobody has joined"),
        ("finishing", "Open it again"),
        ("closed", "Open it again"),
    ],
)
def test_with_no_data_every_page_says_what_to_do(make_study, read, state, advice):
    study = make_study(state=state)
    for page in [*PAGES, "guarantees/", "guarantees/version-space/"]:
        assert advice in read(study, page)


@pytest.mark.parametrize(
    ("students", "reason"),
    [
        ([{"right_sums": False}] * 2, "Every student who answered is excluded (2 in all)"),
        ([{"spoilt": True}], "the student had the study time spoilt"),
        (
            [{"right_sums": False}, {"spoilt": True}],
            "Of the 2 students who answered, 1 is excluded",
        ),
    ],
)
@pytest.mark.usefixtures("blank_figures")
def test_when_no_answer_counts_every_page_says_why(make_study, read, students, reason):
    study = make_study(rademacher=[], min_filler_accuracy=0.5)
    for habits in students:
        sit(study, **habits)
    for page in "", "findings/", "descriptions/", "machines/", "guarantees/":
        words = read(study, page)
        assert reason in words, page
        assert not re.search("first task|No data yet|No draw has", words), page
    assert "Start coding" in read(study, "descriptions/")  # their words are still exported


def test_other_reasons_for_an_empty_page_are_told_apart(make_study, read):
    study = make_study(rademacher=[])
    student = sit(study, until="filler")
    assert "none has done a first task. Reload" in read(study, "findings/")
    move(student, "done")
    assert "Some answers count, but not the ones" in read(study, "findings/")
    withdraw(study, [student.pk], by=audit.A_STUDENT)
    assert "Everyone who joined has withdrawn" in read(study, "findings/")


@pytest.mark.parametrize(
    ("keys", "titles"),
    [
        ({}, ["(a) Error", "(b) Stability", "(c) Rademacher complexity"]),
        ({"rademacher": []}, ["(a) Error", "(b) Stability"]),
        ({"rademacher": [], "preset": "class"}, ["(a) Error, both sides", "(b) Stability"]),
        ({"tasks": []}, ["Rademacher complexity"]),
    ],
)
def test_the_one_figure_has_the_designs_measures(make_study, sign_in, client, keys, titles):
    sign_in(study := make_study(**keys))
    sit(study)
    svg = client.get("/studies/small/?download=measures.svg").text
    assert re.findall(r">((?:\(.\) )?(?:Error|Stability|Rademacher)[^<]*)<", svg) == titles


def test_no_stored_title_breaks_a_page_or_a_download(make_study, sign_in, client):
    rule = {"name": "M", "domain": "numbers", "attribute": "value", "low": 9}
    study = make_study(tasks=["M"], rules=[rule], rademacher=[], recall=True)
    for seed in range(2):
        sit(study, seed).blocks.update(code="true_rule")
    study.settings["title"] = study.settings["rules"][0]["title"] = AWKWARD_TITLE
    study.save()
    sign_in(study)
    for page in [*PAGES, CURVES, "guarantees/", "guarantees/version-space/"]:
        reply = client.get(f"/studies/small/{page}")
        assert reply.status_code == 200, page
        for link in re.findall(r'href="([^"]+\.pdf)" download', reply.text):
            assert client.get(unescape(link)).content.startswith(b"%PDF")
    assert client.get("/studies/small/descriptions/review/", follow=True).status_code == 200


def test_the_routes_and_template_tags_load_without_scipy(tmp_path):
    script = (
        "import sys, django; django.setup(); import humanlab.urls;"
        "from django.template import engines; engines.all(); sys.exit('scipy' in sys.modules)"
    )
    settings = {"DJANGO_SETTINGS_MODULE": "humanlab.settings", "HUMANLAB_DATA_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=os.environ | settings, check=True)


@pytest.mark.parametrize(
    "keys",
    [
        {"preset": "pilot", "recall": True},
        {"tasks": []},
        {"rademacher": [], "sizes": [2]},
        {
            "tasks": ["M"],
            "rules": [{"name": "M", "domain": "numbers", "attribute": "value", "low": 9}],
        },
    ],
)
def test_every_page_takes_an_untidy_class_of_any_design(make_study, read, keys):
    study = make_study(min_filler_accuracy=0.5, **keys)
    untidy_class(study, 6)
    for page in [*PAGES, "?machine=interval&excluded=in"]:
        words = read(study, page)
        assert not re.search(r"\b(nan|NaN|None)\b|No answers", words)
    assert ("gave it up" in read(study)) == ("preset" in keys)


def test_the_dashboard_shows_the_answers_and_follows_a_withdrawal(make_study, read, client):
    study = make_study(sizes=[5, 7], rademacher=[])
    Student(study).go_to("classify").finish()
    assert "Joined 1 Finished 1 Paired 0" in read(study)
    assert "answer from the full side" in read(study, CURVES)
    wrong = Student(study).finish(right=False)
    sit(study, until="filler")
    words = read(study, CURVES)
    assert "Joined 3 Finished 2 Paired 2" in words
    assert words.count("1.00 0.03 to 1.00; 1 draw") == 2  # stability and error
    assert "no data" in words
    assert "floor" not in words
    assert "No draw has answers" not in words
    withdraw(study, [wrong.row.pk], by=audit.A_STUDENT)
    assert "No draw has answers" in read(study, CURVES)
    assert "No draw has answers" in client.get("/studies/small/?download=stability.svg").text


@pytest.mark.usefixtures("blank_figures")
def test_two_students_a_side_split_stability(make_study, read):
    study = make_study(preset="precise", rademacher=[])
    Student(study).finish()
    assert "The split will show once" in read(study, CURVES)
    for right in True, True, False:
        Student(study).finish(right=right)
    words = read(study)
    assert re.search(r"Stability floor [^0]+ 0.50 too little data for an interval", words)
    assert re.search(r"Stability excess [^0]+ 0.00 too little data", words)


@pytest.mark.usefixtures("blank_figures")
def test_the_switch_puts_an_excluded_student_in_their_replacements_place(make_study, read):
    study = make_study(rademacher=[], min_filler_accuracy=0.5)
    Student(study).finish()
    assert "With them" not in read(study)
    Student(study).finish(right=False, right_sums=False)
    Student(study).finish()
    assert "1.00 0.03" not in read(study)
    put_back = read(study, "?excluded=in")
    assert put_back.count("1.00 0.03") == 2
    assert "from replacements" in put_back


@pytest.mark.usefixtures("blank_figures")
def test_after_the_reveal_late_answers_are_called_late_and_nobody_drops_out_of_with_them(
    make_study, read
):
    study = make_study(tasks=["SSS", "SWD"], rademacher=[], min_filler_accuracy=0.5)
    Student(study).finish(right=False, right_sums=False)
    halfway = [sit(study, until="describe") for _ in range(3)]
    reveal(study, by="test")
    for student in halfway:
        move(student, "done")
    without, put_back = read(study), read(study, "?excluded=in")
    assert "left out: 3 given after the reveal and 2 from excluded students." in without
    assert "3 of 8 answers are left out: 3 given after the reveal." in put_back


def test_a_download_is_the_figure_on_the_page(make_study, read, client):
    study = make_study(rehearsal=True)
    sit(study)
    assert "Dotted" not in read(study, "?machine=nobody")
    page = client.get("/studies/small/?machine=majority").text
    link = re.search(r'href="([^"]+measures\.svg)"', page)[1].replace("&amp;", "&")
    file = client.get(link)
    assert file["Content-Disposition"] == 'attachment; filename="small-measures.svg"'
    assert "learner “majority”" in file.text
    assert "Simulated data" in file.text
    for name in "error.gif", "nothing.svg", "":
        assert client.get(f"/studies/small/?download={name}").status_code == 404


def test_findings_are_provisional_until_the_study_closes(make_study, read):
    study = make_study()
    sit(study)
    assert "7 of the 7 claims cannot be tested" in read(study, "findings/")
    for state in "open", "finishing", "closed":
        study.state = state
        study.save()
        assert ("Provisional" in read(study, "findings/")) == (state != "closed")


def test_the_attention_page_is_the_same_whoever_came_first(make_study, read):
    tables = []
    for slug, order in ("one", [True, False]), ("two", [False, True]):
        study = make_study(slug)
        students = [sit(study, until="classify", right_sums=right) for right in order]
        words = read(study, "attention/?page=x")
        assert not any(student.shown_code in words for student in students)
        tables.append(words.partition("Status ")[2])
    assert tables[0] == tables[1]
    assert tables[0].startswith("0% 1.0 unknown no data Not finished Most sums wrong 100%")
