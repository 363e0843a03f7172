"""Erasing students' answers."""

from collections.abc import Collection, Iterator
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from humanlab_core.steps.sequence import steps
from questionnaire.accounts import audit
from questionnaire.models import Participant, Study
from questionnaire.seating import allocation, tombstones
from questionnaire.seating.locks import lock_study
from questionnaire.sql.scrub import scrub_after_commit


@transaction.atomic
def withdraw(
    study: Study, participant_ids: Collection[int], *, by: audit.Actor, test_run: bool = False
) -> int:
    """Erase these students and offer their seats again. Gives how many there were.

    After a `test_run` the recruiter id may be used again, and if nobody else has joined, the
    design can be changed again.
    """
    lock_study(study.pk)
    leaving = study.everyone.filter(pk__in=participant_ids)
    # Waits for an answer that is being saved, so that its new block is erased too.
    students = list(leaving.select_for_update())
    if not students:
        return 0
    for student in students:
        tombstones.leave(student, digests_of(study, student, test_run=test_run))
    leaving.delete()
    scrub_after_commit()
    allocation.refresh_vacancy(study, [student.seat_id for student in students])
    if test_run and not study.everyone.exists():
        study.draws.all().delete()
    erased = "Test runs" if test_run else "Students"
    audit.record(study, "erasure", f"{erased} erased: {len(students)}", by=by)
    return len(students)


@transaction.atomic
def decline(study: Study, token: str) -> None:
    """Undo a consent that was sent just before, and refuse one that is still on its way.

    A student who has answered anything is left as they are: they can withdraw.
    """
    study = lock_study(study.pk)
    student = study.everyone.filter(token=token).select_for_update().first()
    if student and student.step > 0:
        return
    if student:
        student.delete()
        scrub_after_commit()
        allocation.refresh_vacancy(study, [student.seat_id])
    if student or study.state == Study.State.OPEN:
        expires = timezone.now() + timedelta(days=study.spec.retention_days)
        link = tombstones.of_erased_link(token)
        study.tombstones.get_or_create(digest=link, defaults={"expires_on": expires.date()})


def digests_of(study: Study, student: Participant, *, test_run: bool) -> Iterator[str]:
    if student.token:
        yield tombstones.of_erased_link(student.token)
    if student.code:
        yield tombstones.of_code(study, student.code)
    if test_run:
        return
    if student.recruiter_id:
        yield tombstones.of_recruiter_id(study, student.recruiter_id)
    if student.code and has_seen_examples(student):
        yield tombstones.of_seen_draw(student.code, student.seat.draw_id)


def has_seen_examples(student: Participant) -> bool:
    so_far = steps(student.spec, student.seat.side)[: student.step + 1]
    return any(step.plugin.shows_examples for step in so_far)
