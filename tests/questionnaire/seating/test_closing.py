"""Closing a study and opening it again."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from questionnaire.room import monitor
from questionnaire.seating import retention
from questionnaire.studies import editing
from tests.support.sitting import move, seat

pytestmark = pytest.mark.both_databases
TIMES = ("step_started_at", "silent_since")


def wait(study, **span):
    """Everything so far happened that much earlier."""
    span = timedelta(**span)
    study.audit_entries.update(at=F("at") - span)
    study.participants.update(**{name: F(name) - span for name in TIMES})


def close_for(study, **span):
    editing.set_state(study, "closed", by="test")
    wait(study, **span)
    editing.set_state(study, "open", by="test")


@pytest.mark.parametrize("step", ["instructions", "study", "filler"])
def test_students_who_waited_keep_their_seats(make_study, step):
    study = make_study(abandon_minutes=15)
    waiting = move(seat(study), step)
    close_for(study, hours=1)
    close_for(study, hours=2)
    assert monitor.headcount(study, timezone.now()).answering == 1
    assert monitor.draw_counts(study, timezone.now())[5].students_needed == 1
    assert seat(study).seat != waiting.seat


def test_silence_before_and_after_still_adds_up(make_study):
    study = make_study(abandon_minutes=15)
    gone = move(seat(study), "filler")
    wait(study, minutes=10)
    close_for(study, hours=1)
    wait(study, minutes=6)
    assert seat(study).seat == gone.seat


@pytest.mark.parametrize(("step", "seconds"), [("filler", 20), ("study", 0)])
def test_the_closed_time_is_booked_to_no_answer(make_study, step, seconds):
    study = make_study(study_seconds=60)
    student = move(seat(study), step)
    wait(study, seconds=20)
    close_for(study, hours=1)
    block = move(student, "classify").blocks.get()
    assert block.filler_seconds == pytest.approx(seconds, abs=10)


def test_a_short_closing_adds_nothing_to_a_study_clock(make_study):
    study = make_study(study_seconds=240)
    student = move(seat(study), "study")
    close_for(study, seconds=30)
    assert study.participants.get().step_started_at == student.step_started_at - timedelta(
        seconds=30
    )


def test_the_closed_time_counts_towards_the_retention_time(make_study):
    study = make_study(retention_days=30)
    move(seat(study), "filler")
    close_for(study, days=31)
    assert retention.purge_links(study, now=timezone.now(), by="test") == 1
