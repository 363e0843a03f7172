"""Sitting a study by calling `seating` and `progress`, on a clock that runs in the past."""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from analysis.simulated.student import SLOWEST, Student
from humanlab_core.design.spec import Spec
from humanlab_core.steps import sequence
from questionnaire.models import Participant, Study
from questionnaire.seating import allocation
from questionnaire.seating.locks import lock_study
from questionnaire.steps import progress
from questionnaire.steps.page_report import NO_REPORT, PageReport
from questionnaire.steps.progress import Position

SECONDS_TO_ARRIVE = 90
RECENTLY = timedelta(minutes=5)


def longest_sitting(spec: Spec) -> timedelta:
    minutes = SLOWEST * sequence.minutes_needed(spec, max(spec.sizes))
    return timedelta(minutes=minutes, seconds=SECONDS_TO_ARRIVE)


def sit_directly(study: Study, students: Sequence[Student], start: datetime) -> Iterator[str]:
    """All join, then all answer. Yields each student's token as they finish or drop out."""
    # All must be in before the first could be taken for silent.
    window = timedelta(seconds=min(SECONDS_TO_ARRIVE, 30 * study.spec.abandon_minutes))
    tokens = [secrets.token_urlsafe(18) for _ in students]
    for order, token in enumerate(tokens):
        with pausing_for_real_students(study):
            allocation.join(study, token=token, now=start + window * order / len(tokens))
    for student, token in zip(students, tokens, strict=True):
        # One transaction, so one wait for the disk, for each student and not for each step.
        with pausing_for_real_students(study), transaction.atomic():
            lock_study(study.pk)  # or a real newcomer would find this seat abandoned
            answer_all(student, progress.locate(token))
        yield token


@contextmanager
def pausing_for_real_students(study: Study) -> Iterator[None]:
    """While another study has students at work, rest for as long as each write took.

    SQLite has one write lock and no queue for it, so writes with no gap would starve them.
    """
    began = time.monotonic()
    yield
    at_work = Participant.objects.filter(
        holds_seat=True, finished_at=None, silent_since__gte=timezone.now() - RECENTLY
    )
    if at_work.exclude(study=study).exists():
        time.sleep(time.monotonic() - began)


def answer_all(student: Student, position: Position) -> None:
    last_step = student.steps_taken(len(position.timeline) - 1)
    now = position.participant.step_started_at
    while position.participant.step < last_step:
        seconds = seconds_taken(student, position)
        now += timedelta(seconds=seconds)
        kind, scene = position.step.plugin, position.scene
        answer = kind.read(scene, kind.simulate(scene, student)).answer
        if position.starts_the_clock:
            answer["study_lost_seconds"] = 0  # the examples reach them at once
        report = viewing(student, position, seconds) if kind.on_the_clock else NO_REPORT
        position = progress.submit(position, answer, now=now, report=report)


def seconds_taken(student: Student, position: Position) -> float:
    spec, seat, block = position.spec, position.participant.seat, position.block
    n = len(block.examples["items"]) if block else 0
    seconds = student.seconds(sequence.assumed_seconds(spec, seat.side, position.step, n))
    if position.step.on_the_clock:
        return min(seconds, spec.study_seconds) if spec.finish_early else spec.study_seconds
    return seconds / position.step.plugin.turns(position.scene)


def viewing(student: Student, position: Position, seconds: float) -> PageReport:
    """What the page would report after `seconds` with the examples."""
    hidden = student.seconds_away(seconds)
    return PageReport(
        hidden_seconds=hidden,
        study_hidden_seconds=hidden,
        study_seen_seconds=round(seconds - hidden, 3),
        study_left_seconds=position.spec.study_seconds - seconds,
    )
