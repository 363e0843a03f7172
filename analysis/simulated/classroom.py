"""A class of simulated students: who comes when, and what happens to the seats they leave."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.utils import timezone

from analysis.simulated.direct import longest_sitting, sit_directly
from analysis.simulated.student import Student
from analysis.simulated.through_pages import sit_through_pages
from humanlab_core.design import value_checks as checks
from humanlab_core.design.spec import Spec
from humanlab_core.design.spec_parsing import CHECKS, checked
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import find_learner
from questionnaire.models import Participant, Study
from questionnaire.seating import allocation
from questionnaire.studies.stored_materials import materials_of

LIMITS = {
    "students": checks.Whole(1, 100_000),
    "seed": CHECKS["seed"],
    "dropout": checks.Number(0, 1),
    "url": checks.WebAddress(),
}


@dataclass
class Attendance:
    """`replacements` took a seat that someone else had left."""

    finished: int = 0
    dropped_out: int = 0
    replacements: int = 0


def simulate(
    study: Study,
    students: int,
    learner: str = "noisy",
    *,
    seed: int | None = None,
    dropout: float = 0,
    url: str | None = None,
    after_each: Callable[[], object] = lambda: None,
) -> Attendance:
    """Send students through an open rehearsal study: directly, or through the server at `url`.

    Both ways give the same answers for the same `seed`, which is by default the study's own.
    """
    seed = study.spec.seed if seed is None else seed
    given = {"students": students, "seed": seed, "dropout": dropout, "url": url or ""}
    url = checked(given, LIMITS)["url"]
    check_admits_simulated(study)
    # Numbering goes on from earlier runs, or two runs would seat the very same person twice.
    first, habit = study.participants.count(), find_learner(learner)
    materials = materials_of(study)
    everyone = [
        Student(habit, materials, seed, first + number, dropout) for number in range(students)
    ]
    groups, attendance = sittings(study.spec, everyone), Attendance()
    start = timezone.now() - len(groups) * longest_sitting(study.spec)
    try:
        for group in groups:
            tokens = (
                sit_through_pages(study, group, url) if url else sit_directly(study, group, start)
            )
            for token in tokens:
                count_departure(token, attendance)
                after_each()
            start += longest_sitting(study.spec)
    except allocation.NotJoinable:
        raise InputError(f"{study.slug} stopped taking students. Open it again.") from None
    return attendance


def check_admits_simulated(study: Study) -> None:
    if not study.spec.rehearsal:
        raise InputError(
            f"{study.slug} is a real study, and simulated students would spoil its data. "
            "Make one with rehearsal = true, or rehearse it from its Design page."
        )
    if study.state != Study.State.OPEN:
        raise InputError(f"{study.slug} is {study.state}, so nobody can join. Open it first.")


def sittings(spec: Spec, students: list[Student]) -> list[Sequence[Student]]:
    """The class, then as many latecomers as the class is likely to leave seats for."""
    on_time = seats_left = 0
    while on_time + seats_left < len(students):
        student = students[on_time]
        seats_left += student.drops_out or (spec.min_filler_accuracy > student.sum_accuracy)
        on_time += 1
    return [group for group in (students[:on_time], students[on_time:]) if group]


def count_departure(token: str, attendance: Attendance) -> None:
    """Count a student who has left. A dropout's seat is offered again with no wait for silence."""
    student = Participant.objects.select_related("seat").get(token=token)
    attendance.replacements += student.seat.participants.filter(pk__lt=student.pk).exists()
    if student.finished_at:
        attendance.finished += 1
        return
    attendance.dropped_out += 1
    if student.holds_seat:
        allocation.release_seat(student.seat)
