"""Taps that a page leaves with the server before it is sent."""

import pytest

from questionnaire.studies import editing
from tests.support.students import Student


@pytest.fixture
def student(make_study):
    return Student(make_study(probes=2, question_display="one_by_one")).go_to("classify")


def leave(student, step, **fields):
    reply = student.client.post(student.address, {"draft_of_step": step, **fields})
    assert reply.status_code == 204
    return student.row.draft


def test_only_what_the_page_could_hold_is_kept_and_it_is_no_answer(student):
    sent = {"choice0": "B", "choice1": "?", "answer_seconds": "1.5,nan", "place": "9", "x": "y"}
    assert leave(student, student.row.step, **sent) == {"choice0": "B", "answer_seconds": "1.5,"}
    assert (student.reload().step, student.block.responses) == ("classify", None)


def test_nothing_is_kept_for_another_step_or_in_a_closed_study(student):
    step = student.row.step
    assert leave(student, step - 1, choice0="B") is None
    editing.set_state(student.row.study, "closed", by="test")
    assert leave(student, step, choice0="B") is None
