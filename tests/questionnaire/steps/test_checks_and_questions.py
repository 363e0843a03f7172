from datetime import timedelta

import pytest
from django.utils import timezone

from analysis.queries import attempts
from humanlab import study_design
from humanlab_core.errors import InputError
from questionnaire.room import monitor
from questionnaire.studies import revealing
from tests.support.sitting import seat
from tests.support.students import Student

pytestmark = pytest.mark.both_databases

CHECK = {
    "text": "May you take <notes>?",
    "choices": ["Yes", "No"],
    "answer": "no",
    "explanation": "Rely on memory & nothing else.",
}
QUESTIONS = [
    {"name": "hand", "text": "Which hand?", "kind": "choice", "choices": ["Left", "<Right>"]},
    {"name": "notes", "text": "Anything else?", "kind": "text"},
]


def test_a_wrong_answer_is_explained_asked_again_and_counted_once(make_study):
    student = Student(make_study(checks=[CHECK], instructions="No notes.")).go_to("check")
    assert "No notes." in student.page.html
    assert "Rely on memory" not in student.page.html
    assert "Choose an answer." in student.post(student.form()).html
    wrong = student.form() | {"check0": "0"}
    for _press in range(2):
        assert "Rely on memory &amp; nothing else." in student.post(wrong).html
    assert student.row.wrong_tries == 1
    student.reload()
    student.post(student.form() | {"check0": "0"})
    assert student.post(student.form() | {"check0": "1"}).step == "ready"
    assert student.row.wrong_tries == 2


def test_a_check_for_one_condition_is_met_only_there(make_study):
    conditions = [{"name": "a"}, {"name": "b"}]
    study = make_study(conditions=conditions, checks=[CHECK | {"condition": "b"}])
    students = [Student(study).go_to("instructions") for _ in range(4)]
    met = {(each.row.seat.condition, each.post(each.form()).step) for each in students}
    assert met == {("a", "ready"), ("b", "check")}


@pytest.fixture
def at_the_end(make_study):
    study = make_study(questions=QUESTIONS, ask_age=True, ask_gender=True, rademacher=[])
    assert "leave out any of them" in study.consent.text
    return Student(study).go_to("questions")


@pytest.mark.parametrize(("typed", "stored"), [("21,5", 21.5), (" 21 ", 21), ("２１", 21)])
def test_numbers_are_read_as_people_type_them(at_the_end, typed, stored):
    assert at_the_end.post(at_the_end.form() | {"answer_age": typed}).step == "done"
    assert at_the_end.row.closing_answers == {"age": stored}


def test_every_question_may_be_skipped(at_the_end):
    assert at_the_end.post(at_the_end.form() | {"answer_gender": "skip"}).step == "done"
    assert at_the_end.row.closing_answers == {}


def test_a_refused_answer_keeps_the_rest_of_the_page(at_the_end):
    form = at_the_end.form() | {"answer_hand": "1", "answer_notes": "</textarea>\0 fine"}
    for typed, message in {
        "210": "a number from 5 to 120",
        "twenty": "a number in digits",
        "nan": "a number in digits",
        "1,200": "thousands or decimals",
        "1" * 1001: "shorten this to 1000",
    }.items():
        html = at_the_end.post(form | {"answer_age": typed}).html
        assert message in html
        assert f'value="{typed}"' in html
        assert 'value="1" checked> <span dir="ltr">&lt;Right&gt;' in html
        assert "&lt;/textarea&gt;" in html
        assert at_the_end.row.closing_answers is None
    at_the_end.post(form | {"answer_gender": "0"})
    at_the_end.post(form | {"answer_gender": "1"})  # Back, and again
    stored = {"gender": "Woman", "hand": "<Right>", "notes": "</textarea> fine"}
    assert at_the_end.row.closing_answers == stored


def number(**keys):
    return {"questions": [{"name": "age", "text": "Age?", "kind": "number"} | keys]}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (number(kind="choice", choices=["one"]), "at least two `choices`"),
        (number(choices=["a", "b"]), "must be choice"),
        (number(kind="text", low=1), "must be number"),
        (number(low=9, high=1), "Swap them"),
        (number(kind="scale"), "number, choice, text"),
        (number() | {"ask_age": True}, "Two questions are called age"),
        ({"questions": number()["questions"] * 21}, "this has 21"),
        ({"checks": [CHECK | {"answer": "Maybe"}]}, "not among the choices"),
        ({"checks": [CHECK | {"condition": "short"}]}, "which the study lacks"),
    ],
)
def test_a_bad_question_is_refused_with_the_cause(keys, cause):
    with pytest.raises(InputError, match=cause):
        study_design(**keys)


def test_one_who_stops_on_the_closing_questions_has_finished(at_the_end):
    student, tomorrow = at_the_end.row, timezone.now() + timedelta(days=1)
    study = student.study
    assert monitor.headcount(study, tomorrow).finished == 1
    assert attempts(study) == {student.pk: 1}
    assert seat(study, tomorrow).seat != student.seat
    revealing.reveal(study, by="test")
    assert "left out of the results" not in at_the_end.reload().html
    assert at_the_end.post(at_the_end.form() | {"answer_age": "21"}).step == "done"
    assert at_the_end.row.finished_at == student.finished_at
