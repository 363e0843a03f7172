"""The current step, its deadline, and recording an answer."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from django.db import connection

from humanlab_core.design.blocks import plan_block
from humanlab_core.design.spec import Spec
from humanlab_core.steps.kind import Form, Scene
from humanlab_core.steps.page_times import fit_into
from humanlab_core.steps.sequence import Step, steps
from humanlab_core.steps.train import is_feedback
from questionnaire.models import Block, Draw, Participant
from questionnaire.seating import allocation, exclusion
from questionnaire.seating.locks import short_transaction
from questionnaire.seating.screen_reader import materials_for
from questionnaire.sql.rows import first_row
from questionnaire.steps import guesses, lookup, study_time
from questionnaire.steps.page_report import NO_REPORT, PageReport
from questionnaire.steps.study_time import Changes

# Two clocks that differ by more than this are taken to mean that the server's has jumped.
CLOCK_SKEW_SECONDS = 10
# The block's mark that each kind of step sets when it is answered after the reveal.
LATE_MARKS = {"classify": "late", "recall": "recall_late", "describe": "description_late"}

# Every page runs one of these, so they are written out. See `questionnaire.sql.rows`.
MOVE_ON = """
    UPDATE questionnaire_participant
    SET step = step + 1, turn = 0, step_started_at = %s, silent_since = %s, draft = NULL
"""
NEXT_TURN = "UPDATE questionnaire_participant SET turn = %s, silent_since = %s"
IF_AS_READ = """
    WHERE id = %s AND step = %s AND turn = %s AND seat_id = %s AND holds_seat = %s AND late = %s
    RETURNING id
"""


@dataclass(frozen=True)
class Position:
    """Where a student is, as read at one moment."""

    participant: Participant
    block: Block | None  # None on a step outside the blocks
    turns_ahead: int = 0  # of the stored turn; see `as_on_the_page`
    guess: int | None = None  # if this request stored one

    @property
    def turn(self) -> int:
        return self.participant.turn + self.turns_ahead

    @cached_property
    def spec(self) -> Spec:
        return self.participant.spec

    @cached_property
    def timeline(self) -> tuple[Step, ...]:
        return steps(self.spec, self.participant.seat.side)

    @property
    def step(self) -> Step:
        return self.timeline[self.participant.step]

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.spec, self.block.plan if self.block else None, turn=self.turn)

    def as_on_the_page(self, typed: Form) -> "Position":
        """A script shows a turn that came with the one before, and says so only by its answer."""
        is_next = typed.get("turn") == str(self.turn + 1)
        if is_next and typed.get("step") == str(self.participant.step):
            return replace(self, turns_ahead=int(self.step.plugin.carries_next_turn(self.scene)))
        return self

    @property
    def is_training(self) -> bool:
        return self.step.kind == "train"

    @property
    def on_feedback(self) -> bool:
        return self.is_training and is_feedback(self.turn)

    @property
    def on_last_page(self) -> bool:
        return self.participant.step == len(self.timeline) - 1

    @property
    def finishes_the_blocks(self) -> bool:
        """Whether a student who leaves this step has finished. Closing questions are optional."""
        return all(step.block is None for step in self.timeline[self.participant.step + 1 :])

    @property
    def starts_the_clock(self) -> bool:
        return not self.on_last_page and self.timeline[self.participant.step + 1].on_the_clock

    @property
    def deadline(self) -> datetime:
        """When the examples go, on a step that is on the clock."""
        return self.participant.step_started_at + timedelta(seconds=self.spec.study_seconds)

    def seconds_until(self, moment: datetime) -> float | None:
        """From the start of the step. None if the server's clock has been set back past that."""
        seconds = (moment - self.participant.step_started_at).total_seconds()
        return None if seconds < -CLOCK_SKEW_SECONDS else round(max(0, seconds), 3)

    def clock_ran_out(self, now: datetime) -> bool:
        """Also true once the time left cannot be known, or the examples would never go."""
        return self.step.on_the_clock and (now >= self.deadline or self.seconds_until(now) is None)

    @property
    def block_is_settled(self) -> bool:
        """After the reveal, no report spoils or restores an answered block: phones keep scores."""
        return self.participant.late and self.block is not None and self.block.responses is not None

    def has_studied(self) -> bool:
        """Whether the clock of the current block has stopped."""
        earlier = self.timeline[: self.participant.step]
        return any(step.block == self.step.block and step.on_the_clock for step in earlier)


class Outcome(NamedTuple):
    """What the end of a step stores: in the student's row, the block's, and a `StepRecord`."""

    ended_at: datetime
    student: Changes
    block: Changes
    record: Changes


class Overtaken(Exception):
    """Another request moved or erased this student since their position was read."""


def locate(token: str) -> Position:
    """Raises `ObjectDoesNotExist`."""
    student = lookup.student_by_token(token)
    place = steps(student.spec, student.seat.side)[student.step].block
    return Position(student, None if place is None else lookup.block_at(student, place))


def submit(
    position: Position,
    answer: Mapping[str, Any],
    *,
    now: datetime,
    report: PageReport = NO_REPORT,
    by_its_page: bool = True,
) -> Position:
    """Store `answer`, as the step's kind has read it, and move one page on.

    Gives the next position, and uses up this one. A study clock that is still running holds the
    student where they are, unless the design lets them leave early. One that has run out is
    stopped by any request, and so not always `by_its_page`. Raises `Overtaken`.
    """
    allocation.seat_before_beginning(position.participant, now)
    allocation.move_past_idle_joins(position.participant)
    step = position.step
    held = step.on_the_clock and not (position.spec.finish_early or position.clock_ran_out(now))
    if held or position.on_last_page:
        return position
    if position.turn + 1 < step.plugin.turns(position.scene):
        return save_turn(position, answer, now, report)
    return save_step(position, outcome_of(position, answer, now, report, by_its_page), report)


def outcome_of(
    position: Position,
    answer: Mapping[str, Any],
    now: datetime,
    report: PageReport,
    by_its_page: bool = True,
) -> Outcome:
    """Of the step's last page. It reads and writes no row.

    A value named in its kind's `columns` goes to that field of the block, or outside the blocks of
    the student. Any others go to the record.
    """
    student, block, step = position.participant, position.block, position.step
    ended_at = min(now, position.deadline) if step.on_the_clock else now
    seconds = seconds_taken(position, ended_at, report)
    answer = step.plugin.to_store(answer, seconds)
    overrun = None if by_its_page else (now - ended_at).total_seconds()
    values = {**answer, f"{step.kind}_seconds": seconds}
    values |= viewing_times(position, seconds, report, overrun)
    columns = step.plugin.columns + (study_time.COLUMNS if block else ())
    in_columns = {name: values.pop(name) for name in columns if name in values}
    if student.late and step.kind in LATE_MARKS:
        in_columns[LATE_MARKS[step.kind]] = True
    changes: Changes = {}
    if position.finishes_the_blocks and not student.finished_at:
        changes["finished_at"] = ended_at
    # A sum that comes after the reveal must not exclude the answers that came before it.
    if not student.late and (wrong := step.plugin.wrong_sums(position.scene, answer)):
        changes |= judge_sums(position, wrong)
    if block is None:
        return Outcome(ended_at, changes | in_columns, {}, values)
    return Outcome(ended_at, changes, in_columns, values)


def save_turn(
    position: Position, answer: Mapping[str, Any], now: datetime, report: PageReport
) -> Position:
    """Move the student on within their step, with the page's `answer`, all or nothing."""
    student, block, turn = position.participant, position.block, position.turn
    guess = answer.get("response") if position.is_training else None
    with short_transaction(), reseating(position, {}):
        update_as_read(student, NEXT_TURN, turn + 1, connection.ops.adapt_datetimefield_value(now))
        if block:
            guesses.save_delay(block, student.turn, report.feedback_delay)
        if block and guess:
            seconds = seconds_to_guess(position, now, report)
            guesses.save(block, turn, guess, seconds, late=student.late)
        elif answer:
            add_to_record(student, student.step, position.step.kind, answer)
    student.turn, student.silent_since = turn + 1, now
    return Position(student, block, guess=guess)


def seconds_to_guess(position: Position, now: datetime, report: PageReport) -> float | None:
    """By the page, if there was that much time. For a plain form, since the page was sent."""
    passed = (now - position.participant.silent_since).total_seconds()
    if report == NO_REPORT and not position.turns_ahead:
        return round(passed, 3) if passed >= 0 else None
    return report.guess_seconds if fit_into([report.guess_seconds], passed) else None


def seconds_taken(position: Position, ended_at: datetime, report: PageReport) -> float | None:
    """By the server's clock, unless the page timed the whole step and shows that clock wrong."""
    by_server, by_page = position.seconds_until(ended_at), report.step_seconds
    if by_page is None or (by_server is not None and abs(by_server - by_page) < CLOCK_SKEW_SECONDS):
        return by_server
    return by_page


def viewing_times(
    position: Position, seconds: float | None, report: PageReport, overrun: float | None
) -> Changes:
    """What the end of this step tells about the time for which the block was in view."""
    block, changes = position.block, {}
    if block is None:
        return {}
    if report.hidden_seconds is not None:
        changes["hidden_seconds"] = max(report.hidden_seconds, block.hidden_seconds or 0)
    if position.starts_the_clock:
        return changes | study_time.at_the_start(report)
    if position.step.on_the_clock:
        changes |= study_time.at_the_end(position.spec, block, seconds, overrun)
    elif not position.has_studied():
        return changes
    if position.block_is_settled:
        return changes
    return changes | study_time.as_reported(position.spec, block, report)


def judge_sums(position: Position, newly_wrong: int) -> Changes:
    """Never writes `excluded` as false, which would undo a researcher's exclusion."""
    wrong = position.participant.wrong_sums + newly_wrong
    if exclusion.fails_sums(position.spec, position.participant.seat.side, wrong):
        return {"wrong_sums": wrong, "excluded": True}
    return {"wrong_sums": wrong}


def save_step(position: Position, outcome: Outcome, report: PageReport) -> Position:
    """Move the student on, with the step's `outcome`, all or nothing."""
    participant, block, step = position.participant, position.block, position.step
    answered, last_turn = participant.step, participant.turn
    next_place = position.timeline[answered + 1].block
    next_block = block if next_place == step.block else None
    if next_place is not None and next_block is None:
        draw = Draw.objects.get(pk=participant.seat.draw_id)
        next_block = new_block(participant, draw, next_place)

    with short_transaction(), reseating(position, outcome.student):
        move_on(position, outcome.ended_at)
        update(participant, outcome.student)
        if block:
            update(block, outcome.block)
            guesses.save_delay(block, last_turn, report.feedback_delay)
        if outcome.record:
            add_to_record(participant, answered, step.kind, outcome.record)
        if next_block and next_block is not block:
            next_block.save()
    return Position(participant, next_block)


def add_to_record(student: Participant, step: int, kind: str, values: Mapping[str, Any]) -> None:
    record, _ = student.step_records.get_or_create(step=step, kind=kind, defaults={"values": {}})
    record.values |= values
    record.save()


def reseating(position: Position, changes: Changes) -> AbstractContextManager[object]:
    """Changes the seating only for a student who has come back, or whom `changes` exclude."""
    student = position.participant
    # A clock runs out unattended, so leaving its step is no sign that the student is back.
    returned = not (student.holds_seat or student.excluded or position.step.on_the_clock)
    newly_excluded = changes.get("excluded") and not student.excluded
    return allocation.reseating(student) if returned or newly_excluded else nullcontext()


def move_on(position: Position, now: datetime) -> None:
    place = moved_on(position, now)
    times = place["step_started_at"], place["silent_since"]
    update_as_read(
        position.participant, MOVE_ON, *map(connection.ops.adapt_datetimefield_value, times)
    )
    vars(position.participant).update(place)


def moved_on(position: Position, now: datetime) -> Changes:
    """The student's fields once they have left this step."""
    clock = timedelta(seconds=position.spec.study_seconds if position.starts_the_clock else 0)
    place: Changes = {"step": position.participant.step + 1, "turn": 0, "draft": None}
    return place | {"step_started_at": now, "silent_since": now + clock}


def update_as_read(student: Participant, statement: str, *values: str | int | None) -> None:
    """The first answer stands, since only the first request finds the row as it was read.

    Any other raises `Overtaken`. The row stays locked until the transaction ends.
    """
    place = student.step, student.turn, student.seat_id, student.holds_seat, student.late
    if not first_row(statement + IF_AS_READ, *values, student.pk, *place):
        raise Overtaken


def amend_block(position: Position, changes: Changes) -> None:
    """Write to the current block without moving on. Raises `Overtaken`."""
    participant, block = position.participant, position.block
    assert block
    if all(getattr(block, name) == value for name, value in changes.items()):
        return
    with short_transaction():
        on_this_step = Participant.objects.filter(pk=participant.pk, step=participant.step)
        if not on_this_step.select_for_update(no_key=True).exists():
            raise Overtaken
        update(block, changes)


def count_wrong_try(position: Position, tries_on_the_page: str | None) -> None:
    """A second press or a reload sends the old count again, and so is not counted."""
    participant = position.participant
    if tries_on_the_page == str(participant.wrong_tries):
        one_more = {"wrong_tries": participant.wrong_tries + 1}
        update_if_unchanged(participant, ("step", "wrong_tries"), one_more)


def update_if_unchanged(participant: Participant, fields: Iterable[str], changes: Changes) -> None:
    """Raises `Overtaken` if any of the `fields` differs in the database from what was read."""
    as_read = {name: getattr(participant, name) for name in fields}
    if not Participant.objects.filter(pk=participant.pk, **as_read).update(**changes):
        raise Overtaken
    vars(participant).update(changes)


def update(row: Participant | Block, changes: Changes) -> None:
    vars(row).update(changes)
    row.save(update_fields=changes)


def new_block(participant: Participant, draw: Draw, position: int) -> Block:
    seat = participant.seat
    plan = plan_block(
        participant.design,
        materials_for(participant),
        draw_number=draw.number,
        n=draw.n,
        samples=draw.samples,
        seat_side=seat.side,
        seat_place=seat.place,
        position=position,
        condition=seat.condition,
    )
    return Block(participant=participant, **vars(plan))
