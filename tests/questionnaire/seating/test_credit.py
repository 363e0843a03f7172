"""Student numbers for course credit."""

import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.urls import reverse
from django.utils import timezone

from analysis.export.exporting import export_study
from questionnaire.accounts import audit
from questionnaire.models import AuditEntry, Participant
from questionnaire.seating import retention
from questionnaire.seating.credit import numbers_to_credit
from questionnaire.studies import editing, opening
from tests.support.students import Student

BY = audit.COMMAND_LINE


@pytest.fixture
def study(make_study):
    return make_study(recruiter="course", rademacher=[])


def finisher(study, number, query=""):
    student = Student(study, query).finish()
    assert 'name="student_number"' in student.page.html
    student.post({"student_number": number})
    return student


def test_an_admin_gets_each_number_once_and_sorted(study, sign_in, client):
    for number in "s900", "00123", "S 900", "s-9００":
        finisher(study, number)
    finisher(study, "555", "?screen-reader")
    address = reverse("payment", args=[study.slug])
    sign_in(study)
    assert client.post(address).status_code == 403
    sign_in(study, "admin")
    assert client.get(address).status_code == 302
    assert client.post(address).text == "student_number\r\n00123\r\n555\r\nS900\r\n"
    assert AuditEntry.objects.get(action="id list").detail == "Student numbers listed: 3"


@pytest.mark.parametrize("typed", ["", "=1+1", "-12", "@A1", "1,2", '1"2', "9" * 33, "12\0", "<b>"])
def test_what_is_no_number_is_refused_and_the_saved_one_stays(study, typed):
    student = finisher(study, "123")
    assert 'id="number-fault"' in student.post({"student_number": typed}).html
    assert numbers_to_credit(study) == ["123"]


def test_correcting_or_withdrawing_costs_nobody_else_their_credit(study):
    mistaken, leaving, _owner = (finisher(study, "123") for _ in range(3))
    mistaken.post({"student_number": "124"})
    withdrawn = leaving.client.post(f"{leaving.address}/withdraw")
    assert "scrambled" not in withdrawn.text
    assert numbers_to_credit(study) == ["123", "124"]
    mistaken.client.post(f"{mistaken.address}/withdraw")
    assert numbers_to_credit(study) == ["123"]


def test_only_a_finisher_in_a_study_for_credit_can_give_one(study, make_study):
    Student(study).go_to("describe").post({"student_number": "123"})
    other = Student(make_study("other")).finish()
    assert "student_number" not in other.post({"student_number": "123"}).html
    assert not Participant.objects.exclude(student_number=None).exists()


def test_a_finisher_can_give_it_after_the_study_has_closed(make_study):
    study = make_study(recruiter="course", ask_age=True)
    students = Student(study).finish(), Student(study).go_to("questions")
    editing.set_state(study, "closed", by=BY)
    for number, student in enumerate(students, start=10):
        assert 'name="student_number"' in student.reload().html
        assert 'id="number-fault"' in student.post({"student_number": "?"}).html
        student.post({"student_number": number})
    assert numbers_to_credit(study) == ["10", "11"]


def test_it_is_in_no_export_and_goes_with_the_link(study):
    finisher(study, "ZQ7654321")
    archive = io.BytesIO()
    export_study(study, archive, file_type="zip", by=BY, descriptions=True, questions=True)
    members = ZipFile(archive)
    assert not any(b"ZQ7654321" in members.read(name) for name in members.namelist())
    retention.purge_links(study, now=timezone.now() + timedelta(days=91), by=BY)
    assert Participant.objects.get().student_number is None


def test_the_consent_and_the_pack_tell_of_it(study, sign_in, client):
    assert "student number" in study.consent.text
    assert "no effect on any grade" not in study.consent.text
    sign_in(study)
    pack = client.get(reverse("ethics_pack", args=[study.slug])).text
    assert "Apart from the student number" in pack
    assert "Save my number" in pack


def test_a_retention_time_that_would_lose_the_list_is_warned_of(make_study):
    study = make_study(recruiter="course", retention_days=1)
    assert any("student number" in warning for warning in opening.mistakes(study))
