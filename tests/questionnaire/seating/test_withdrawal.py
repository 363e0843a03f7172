from dataclasses import replace
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from analysis.queries import trials_of
from humanlab_core.stats.estimation import estimates
from questionnaire.models import AuditEntry, Block, ConsentText, Participant, Tombstone
from questionnaire.seating import retention
from questionnaire.studies import editing
from tests.support.sitting import seat
from tests.support.students import Student
from tests.support.trials import trial_rows

pytestmark = pytest.mark.both_databases


@pytest.mark.parametrize("step", ["instructions", "ready", "study", "filler", "describe", "done"])
def test_a_student_can_withdraw_from_any_page(make_study, step):
    student = Student(make_study()).go_to(step)
    assert f'action="{student.address}/withdraw"' in student.page.html
    assert student.read(student.client.post(f"{student.address}/withdraw")).step == "withdrawn"
    assert (Participant.objects.count(), Block.objects.count()) == (0, 0)
    assert AuditEntry.objects.get(action="erasure").actor == "(a student)"


def test_withdrawing_later_by_code_changes_the_results_and_frees_the_seat(make_study):
    study = make_study()
    leaver, _stayer = Student(study).finish(), Student(study).finish()
    seat = leaver.row.seat
    assert "stability" in {e.measure for e in estimates(trials_of(study))}
    address = Client().post("/", {"code": leaver.row.shown_code}).url
    Client().post(f"{address}/withdraw")
    assert "stability" not in {e.measure for e in estimates(trials_of(study))}
    assert Student(study).go_to("instructions").row.seat == seat


def test_purging_waits_for_the_retention_time_and_keeps_the_answers(make_study):
    study = make_study(recruiter="sona", retention_days=30)
    student = Student(study, "?survey_code=77").finish()
    rows = list(trial_rows(study))
    purged = [
        retention.purge_links(study, now=timezone.now() + timedelta(days=days), by="test")
        for days in (29, 30)
    ]
    assert purged == [0, 1]
    assert Participant.objects.values_list("token", "code", "recruiter_id").get() == (None,) * 3
    assert student.reload().step == "unknown"
    assert list(trial_rows(study)) == rows


def test_a_shared_computer_can_be_handed_over(make_study):
    student = Student(make_study()).finish()
    reply = student.client.post(f"{student.address}/hand-over", follow=True)
    assert student.read(reply).step == "consent"
    assert Participant.objects.get().finished_at


def test_withdrawing_twice_or_reloading_gives_the_confirmation(make_study):
    student = Student(make_study()).go_to("filler")
    for send in (student.client.post, student.client.post, student.client.get):
        assert student.read(send(f"{student.address}/withdraw")).step == "withdrawn"
    assert AuditEntry.objects.filter(action="erasure").count() == 1


def test_a_purged_link_is_not_told_that_its_answers_are_erased(make_study):
    student = Student(make_study()).finish()
    retention.purge_all(now=timezone.now() + timedelta(days=90), by="test")
    assert student.read(student.client.post(f"{student.address}/withdraw")).step == "unknown"


def test_an_id_that_withdrew_cannot_take_part_again_and_is_not_kept(make_study):
    study, query = make_study(recruiter="prolific"), "?PROLIFIC_PID=5f3c9a1b2d4e"
    opened_earlier, student = Student(study, query), Student(study, query).finish()
    student.client.post(f"{student.address}/withdraw")
    assert "cannot take part again" in Student(study, query).page.html
    assert opened_earlier.post(opened_earlier.form()).step == "withdrawn"
    assert not Participant.objects.exists()
    assert "5f3c9a1b2d4e" not in str(list(Tombstone.objects.values()))
    assert Student(make_study("other", recruiter="prolific"), query).page.step == "consent"
    retention.purge_all(now=timezone.now() + timedelta(days=90), by="test")
    assert not Tombstone.objects.exists()


def test_each_student_keeps_the_retention_time_that_they_agreed_to(make_study):
    study = make_study()
    early = Student(study).finish()
    study = editing.update_study(study, replace(study.spec, retention_days=1), by="test")
    late = Student(study).finish()
    assert "For 90 days you" in early.reload().html
    assert "For 1 day you" in late.page.html
    assert retention.purge_all(now=timezone.now() + timedelta(days=2), by="test") == {"small": 1}
    assert (early.reload().step, late.reload().step) == ("done", "unknown")


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Data is kept for 9 days.\n\nThe code is kept for 30 days. After that we", 30),
        ("Il codice è conservato per 365 giorni. Dopo non potremo", 365),
        ("No time is stated.", 7),
    ],
)
def test_an_upgrade_reads_the_agreed_time_from_the_consent_text(make_study, text, days):
    seat(make_study(retention_days=7))
    Participant.objects.update(retention_days=90, consent=ConsentText.objects.create(text=text))
    migration = import_module("questionnaire.migrations.0002_exclusion_and_retention")
    migration.recover_retention_days(apps, None)
    assert Participant.objects.get().retention_days == days


def test_a_phone_is_known_and_can_withdraw_after_a_hand_over_elsewhere(make_study, client):
    study = make_study()
    phone = Student(study).go_to("filler")
    client.post("/", {"code": phone.row.code})
    client.post(f"{phone.address}/hand-over")
    assert client.post(f"{phone.address}/withdraw").status_code == 404
    assert "That was me" in phone.client.get(study.join_path).text
    assert "You have withdrawn" in phone.client.post(f"{phone.address}/withdraw", follow=True).text
    assert not study.participants.exists()
