"""What is happening in the room: students, draws and seats, and never who is who.

Each count is one query, however many students there are.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from django.db import transaction
from django.db.models import BooleanField, Count, ExpressionWrapper, Q
from django.utils.crypto import salted_hmac

from humanlab_core.design.timeline import seats_of_a_draw
from humanlab_core.steps.sequence import Step, steps
from humanlab_core.steps.train import trial_at
from questionnaire.models import Participant, Seat, Study
from questionnaire.seating import allocation, screen_reader, silence
from questionnaire.seating.heartbeat import Pause
from questionnaire.seating.locks import lock_study

MOST_LISTED = 20
FEWEST_TO_WARN_OF = 10  # surplus or idle joins
QUIET_MINUTES = 3  # well beyond any step at an ordinary pace; a study clock is not silence


@dataclass
class Headcount:
    """Everyone who joined has finished, is answering, is quiet in a seat, or has left it."""

    finished: int = 0
    answering: int = 0
    quiet: int = 0
    left: int = 0
    excluded: int = 0  # from among all of the above
    idle: int = 0  # from among all of the above: past the time to begin, and still not begun
    on_step: Counter[Step] = field(default_factory=Counter)  # of those who have yet to end
    joined_in: Counter[str] = field(default_factory=Counter)  # by condition
    finished_in: Counter[str] = field(default_factory=Counter)
    by_screen_reader: int = 0  # besides all of the above
    answering_by_screen_reader: int = 0

    @property
    def joined(self) -> int:
        return self.finished + self.answering + self.quiet + self.left

    @property
    def inside(self) -> int:
        return self.answering + self.quiet + self.answering_by_screen_reader

    def far_more_than(self, expected: int) -> bool:
        limit = max(allocation.FAR_MORE * expected, expected + FEWEST_TO_WARN_OF)
        return self.joined - self.excluded >= limit

    @property
    def many_idle(self) -> bool:
        return self.idle >= max(self.joined / 3, FEWEST_TO_WARN_OF)


@dataclass
class DrawCount:
    complete: int = 0
    open: int = 0
    students_needed: int = 0


class StepRow(NamedTuple):
    part: int
    counts: list[int]


class SilentSeat(NamedTuple):
    seat_id: int
    name: str
    step: Step
    round: int | None  # of training with feedback
    minutes: int
    on_offer: bool  # silent for so long that a newcomer gets it
    stamp: str


def quiet_minutes(study: Study) -> float:
    return min(QUIET_MINUTES, study.spec.abandon_minutes)


def quiet_before(study: Study, now: datetime) -> datetime:
    return now - timedelta(minutes=quiet_minutes(study))


def timelines(study: Study) -> dict[tuple[str, str], Sequence[Step]]:
    """By condition and side."""
    return {
        (condition, side): steps(spec, side)
        for condition, spec in study.spec.by_condition.items()
        for side, _place in seats_of_a_draw(spec)
    }


def every_step(study: Study) -> Sequence[Step]:
    """Each step that anyone meets, in order."""
    order: TopologicalSorter[Step] = TopologicalSorter()
    for timeline in timelines(study).values():
        for earlier, later in pairwise(timeline):
            order.add(later, earlier)
    return list(order.static_order())


def as_shown(timeline: Sequence[Step], index: int, clock_ran_out: bool) -> Step:
    """Once the study clock has run out, count the student on the next step.

    The stored step is behind, since it moves on only at their next request.
    """
    return timeline[index + 1 if timeline[index].on_the_clock and clock_ran_out else index]


def headcount(study: Study, now: datetime) -> Headcount:
    is_quiet = silence.silent_since(quiet_before(study, now))
    is_idle = Q(step=0) & silence.silent_since(silence.cutoffs(study, now).not_begun)
    time_up = Q()
    for condition, spec in study.spec.by_condition.items():
        started_by = now - timedelta(seconds=spec.study_seconds)
        time_up |= Q(seat__condition=condition, step_started_at__lte=started_by)
    marks = {"quiet": flag(is_quiet), "idle": flag(is_idle), "ran_out": flag(time_up)}
    marks["finished"] = flag(Q(finished_at__isnull=False))
    groups = (
        study.participants.annotate(**marks)
        .values_list("seat__condition", "seat__side", "step", "holds_seat", "excluded", *marks)
        .annotate(students=Count("pk"))
    )
    still_here = Q(finished_at=None) & ~silence.silent_since(silence.cutoffs(study, now).begun)
    unseated = study.everyone.filter(screen_reader=True).aggregate(
        by_screen_reader=Count("pk"), answering_by_screen_reader=Count("pk", filter=still_here)
    )
    heads, timeline_of = Headcount(**unseated), timelines(study)
    for condition, side, index, holds_seat, excluded, *flags, students in groups:
        quiet, idle, ran_out, finished = flags
        timeline = timeline_of[condition, side]
        step = as_shown(timeline, index, ran_out)
        heads.joined_in[condition] += students
        heads.excluded += students * excluded
        heads.idle += students * idle
        if finished:
            heads.finished += students
            heads.finished_in[condition] += students
            if step != timeline[-1]:  # the closing questions
                heads.on_step[step] += students
        elif quiet and not holds_seat:
            heads.left += students
        else:
            heads.on_step[step] += students
            heads.quiet += students * quiet
            heads.answering += students * (not quiet)
    return heads


def flag(condition: Q) -> "ExpressionWrapper[Q]":
    return ExpressionWrapper(condition, BooleanField())


def step_table(study: Study, heads: Headcount) -> tuple[list[str], list[StepRow]]:
    """The titles of the steps in a block, and for each block how many are on each."""
    longest = every_step(study)
    kinds = {step.kind: step.title for step in longest if step.block is not None}
    blocks = sorted({step.block for step in longest if step.block is not None})
    rows = [StepRow(b + 1, [heads.on_step[Step(kind, b)] for kind in kinds]) for b in blocks]
    return list(kinds.values()), rows


def outside_blocks(study: Study, heads: Headcount) -> list[tuple[str, int]]:
    """How many are on each step before or after the blocks, but for the last page."""
    outside = (step for step in every_step(study)[:-1] if step.block is None)
    return [(step.title, heads.on_step[step]) for step in outside]


def condition_rows(study: Study, heads: Headcount) -> list[tuple[str, int, int]]:
    """Each condition's name, and how many have joined and finished in it."""
    names = study.spec.condition_names if study.spec.conditions else []
    return [(name, heads.joined_in[name], heads.finished_in[name]) for name in names]


def draw_counts(study: Study, now: datetime, pause: Pause | None = None) -> dict[int, DrawCount]:
    """By n. A draw is complete when a student who counts has finished in each of its seats."""
    cutoffs = silence.cutoffs(study, now, pause)
    finished = Q(participants__finished_at__isnull=False, participants__excluded=False)
    holders = study.participants.filter(holds_seat=True, finished_at=None)
    working = Q(participants__in=holders.exclude(cutoffs.passed))
    draws = (
        study.seats.exclude(draw__number=screen_reader.DRAW_NUMBER)
        .values_list("draw", "draw__n")
        .annotate(
            done=Count("pk", filter=finished, distinct=True),
            covered=Count("pk", filter=finished | working, distinct=True),
        )
        .values_list("draw__n", "done", "covered")
    )
    seats = len(seats_of_a_draw(study.spec))
    counts = {n: DrawCount() for n in sorted(study.spec.sizes)}
    for n, done, covered in draws:
        if done == seats:
            counts[n].complete += 1
        elif covered or not study.spec.one_student_a_draw:  # a pilot's seat is not offered again
            counts[n].open += 1
            counts[n].students_needed += seats - covered
    return counts


def silent_seats(
    study: Study, now: datetime, pause: Pause | None = None, *, quiet_only: bool = True
) -> list[SilentSeat]:
    """Seats that can be released come first, longest silence first; then those on offer."""
    timeline_of = timelines(study)
    holders = study.participants.filter(holds_seat=True, finished_at=None)
    if quiet_only:
        holders = holders.filter(silence.silent_since(quiet_before(study, now)))
    listed = (
        holders.select_related("seat__draw")
        .defer("seat__draw__samples")
        .annotate(on_offer=flag(silence.cutoffs(study, now, pause).passed))
        .order_by("on_offer", "silent_since", "pk")
    )
    return [
        SilentSeat(
            seat_id=holder.seat_id,
            name=seat_name(study, holder.seat),
            step=as_shown(
                timeline_of[holder.seat.condition, holder.seat.side],
                holder.step,
                holder.silent_since <= now,
            ),
            round=training_round(holder, timeline_of[holder.seat.condition, holder.seat.side]),
            minutes=max(0, (now - holder.silent_since) // timedelta(minutes=1)),
            on_offer=holder.on_offer,
            stamp=stamp_of(holder),
        )
        for holder in listed[:MOST_LISTED]
    ]


def training_round(holder: Participant, timeline: Sequence[Step]) -> int | None:
    step = timeline[holder.step]
    if step.kind != "train" or step.block is None:
        return None
    return trial_at(holder.blocks.get(position=step.block).plan, holder.turn).round


def seat_name(study: Study, seat: Seat) -> str:
    side = "" if study.spec.one_student_a_draw else f", {seat.side} side"
    place = f", place {seat.place + 1}" if study.spec.students_per_side > 1 and side else ""
    return f"Draw {seat.draw.number}{side}{place}"


def stamp_of(holder: Participant) -> str:
    """Changes when the seat's student answers, or another takes their place."""
    return salted_hmac("silent seat", f"{holder.pk}/{holder.step}").hexdigest()[:12]


@transaction.atomic
def release_if_unchanged(seat: Seat, stamp: str) -> bool:
    """A list that is out of date must not unseat a newcomer, or someone who has come back."""
    lock_study(seat.study_id)
    holder = seat.participants.select_for_update(no_key=True).filter(holds_seat=True).first()
    if holder is None or stamp_of(holder) != stamp:
        return False
    allocation.release_seat(seat)
    return True
