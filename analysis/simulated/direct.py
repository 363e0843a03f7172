"""Sitting a study with no server, on a clock that runs in the past."""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from analysis.simulated.sitting import Sitting
from analysis.simulated.student import SLOWEST, Student
from humanlab_core.design.spec import Spec
from humanlab_core.steps import sequence
from questionnaire.models import Participant, Study
from questionnaire.seating import allocation
from questionnaire.seating.locks import lock_study
from questionnaire.steps import lookup

SECONDS_TO_ARRIVE = 90
JOINS_AT_ONCE = 10  # in one transaction, so with one wait for the disk
RECENTLY = timedelta(minutes=5)


def longest_sitting(spec: Spec) -> timedelta:
    minutes = SLOWEST * sequence.minutes_needed(spec, max(spec.sizes))
    return timedelta(minutes=minutes, seconds=SECONDS_TO_ARRIVE)


def sit_directly(study: Study, students: Sequence[Student], start: datetime) -> Iterator[str]:
    """All join, then all answer. Yields each student's token as they finish or drop out."""
    # All must be in before the first could be taken for silent.
    window = timedelta(seconds=min(SECONDS_TO_ARRIVE, 30 * study.spec.abandon_minutes))
    tokens = [secrets.token_urlsafe(18) for _ in students]
    for first in range(0, len(tokens), JOINS_AT_ONCE):
        with pausing_for_real_students(study), transaction.atomic():
            for order, token in enumerate(tokens[first : first + JOINS_AT_ONCE], first):
                allocation.join(study, token=token, now=start + window * order / len(tokens))
    for student, token in zip(students, tokens, strict=True):
        with pausing_for_real_students(study), transaction.atomic():
            lock_study(study.pk)  # or a real newcomer would find this seat abandoned
            answer_all(student, lookup.student_by_token(token))
        yield token


@contextmanager
def pausing_for_real_students(study: Study) -> Iterator[None]:
    """While another study has students at work, rest for as long as each write took.

    SQLite has one write lock and no queue for it, so writes with no gap would starve them.
    """
    began = time.monotonic()
    yield
    at_work = Participant.objects.filter(
        study__in=Study.objects.exclude(pk=study.pk),  # so that it scans none of this study's
        holds_seat=True,
        finished_at=None,
        silent_since__gte=timezone.now() - RECENTLY,
    )
    if at_work.exists():
        time.sleep(time.monotonic() - began)


def answer_all(student: Student, participant: Participant) -> None:
    """Needs the study's lock."""
    timeline = sequence.steps(participant.spec, participant.seat.side)
    if not (steps_taken := student.steps_taken(len(timeline) - 1)):
        return
    allocation.seat_before_beginning(participant, participant.step_started_at)
    allocation.move_past_idle_joins(participant)
    sitting = Sitting(student, participant)
    for _ in range(steps_taken):
        sitting.take_step()
    with allocation.reseating(participant) if participant.excluded else nullcontext():
        sitting.save()
