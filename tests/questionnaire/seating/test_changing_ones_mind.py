"""Agreeing and then declining, withdrawing and then joining, and starting afresh."""

import pytest
from django.test import Client

from questionnaire.models import Participant
from questionnaire.seating import allocation, withdrawal
from questionnaire.studies import editing
from tests.support.students import Page, Student

pytestmark = pytest.mark.both_databases


def refusal(student):
    """The consent page's second form."""
    second_form = student.page.html.split("<form")[2]
    return Page(f"<form{second_form}").hidden | {"decline": "yes"}


@pytest.mark.parametrize("reply_arrives", [True, False])
def test_declining_just_after_agreeing_leaves_nobody_enrolled(make_study, reply_arrives):
    study = make_study()
    student = Student(study)
    (student.client if reply_arrives else Client()).post(study.join_path, student.form())
    seat, no = Participant.objects.get().seat, refusal(student)
    for _press in range(2):
        assert student.post(no).step == "declined"
    assert not Participant.objects.exists()
    assert student.reload().step == "consent"
    assert student.go_to("instructions").row.seat == seat


def test_a_consent_that_arrives_after_the_refusal_enrols_nobody(make_study):
    student = Student(make_study())
    yes = student.form()
    student.post(refusal(student))
    assert student.post(yes).step == "consent"
    assert not Participant.objects.exists()
    assert student.post(student.form()).step == "instructions"


def test_declining_on_an_old_page_erases_no_answers_and_does_not_say_so(make_study):
    study = make_study()
    student = Student(study)
    no = refusal(student)
    student.go_to("filler")
    assert student.read(Client().post(study.join_path, no, follow=True)).step == "filler"


def withdraw_and_scan_again(student, study):
    student.client.post(f"{student.address}/withdraw")
    student.address = study.join_path
    return student.reload()


def test_a_browser_that_withdrew_is_asked_and_never_sees_the_same_examples(make_study):
    study = make_study()
    student, draws = Student(study).go_to("filler"), set()
    first_seat = student.row.seat
    for _turn in range(2):
        draws.add(student.row.seat.draw)
        assert "do not take part again" in withdraw_and_scan_again(student, study).html
        student.address += "?afresh"
        student.reload()
        allocation.release_seat(student.go_to("instructions").row.seat)
        assert student.go_to("filler").row.seat.draw not in draws
    assert Student(study).go_to("instructions").row.seat == first_seat


def test_one_who_withdrew_before_any_examples_may_simply_join_again(make_study):
    study = make_study()
    student = Student(study).go_to("ready")
    seat = student.row.seat
    assert withdraw_and_scan_again(student, study).step == "consent"
    assert student.go_to("instructions").row.seat == seat


def test_a_test_run_leaves_its_browser_free_to_join(make_study):
    study = make_study()
    tester = Student(study).finish()
    withdrawal.withdraw(study, [tester.row.pk], by="test", test_run=True)
    assert tester.read(tester.client.get(study.join_path)).step == "consent"


def test_with_joins_stopped_starting_afresh_hands_nothing_over(make_study):
    study = make_study()
    student = Student(study).go_to("filler")
    offered = Page(student.client.get(study.join_path).text)
    assert "start afresh" in offered.html
    editing.set_state(study, "finishing", by="test")
    reply = student.client.post(f"{student.address}/hand-over", offered.hidden, follow=True)
    assert "closed to newcomers" in reply.text
    assert "start afresh" not in reply.text
    assert student.reload().step == "filler"
