from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from humanlab_core.steps.sequence import Step
from questionnaire.accounts import audit
from questionnaire.room.monitor import (
    DrawCount,
    draw_counts,
    headcount,
    outside_blocks,
    release_if_unchanged,
    silent_seats,
    step_table,
)
from questionnaire.seating import allocation
from questionnaire.seating.withdrawal import withdraw
from tests.support.sitting import move, seat, sit

pytestmark = pytest.mark.both_databases
START = datetime(2030, 1, 1, tzinfo=UTC)


def after(minutes):
    return START + timedelta(minutes=minutes)


def test_each_student_is_counted_on_their_step(make_study):
    study = make_study(recall=True)
    for kind in ["instructions", "study", "study", "recall", "done"]:
        move(seat(study, START), kind, START)
    heads = headcount(study, after(1))
    assert (heads.joined, heads.answering, heads.quiet, heads.finished) == (5, 4, 0, 1)
    assert heads.on_step[Step("instructions")] == 1
    assert step_table(study, heads) == (
        ["Ready", "Examples", "Sums", "Questions", "Recall", "Describe"],
        [(1, [0, 2, 0, 0, 1, 0]), (2, [0] * 6)],
    )


def test_one_on_the_closing_questions_has_finished_and_is_shown_there(make_study):
    study = make_study(ask_age=True)
    sit(study, until="questions")
    sit(study)
    heads = headcount(study, timezone.now())
    assert (heads.finished, heads.answering) == (2, 0)
    assert [count for _, count in outside_blocks(study, heads)] == [0, 1]


def test_a_clock_that_ran_out_is_the_filler_and_silence_starts_there(make_study):
    study = make_study(study_seconds=240)
    move(seat(study, START), "study", START)
    assert headcount(study, after(3.9)).on_step == {Step("study", 0): 1}
    assert headcount(study, after(4)).on_step == {Step("filler", 0): 1}
    assert (headcount(study, after(6.9)).quiet, silent_seats(study, after(6.9))) == (0, [])
    [quiet] = silent_seats(study, after(7))
    assert (quiet.name, quiet.step, quiet.minutes) == ("Draw 1, reduced side", Step("filler", 0), 3)
    assert headcount(study, after(7)).quiet == 1


@pytest.mark.parametrize("students_per_side", [1, 2])
def test_the_students_said_to_be_needed_complete_every_open_draw(make_study, students_per_side):
    study = make_study(sizes=[3, 5], students_per_side=students_per_side, min_filler_accuracy=0.9)
    students = [seat(study, START) for _ in range(9)]
    late, gone, excluded, withdrawn, slow, *others = students
    for student in others:
        move(student, "done", START)
    allocation.release_seat(late.seat)
    stand_in = seat(study, START)
    move(late, "done", START)  # so the stand-in's silence costs nothing
    move(excluded, "done", START, right_sums=False)
    withdraw(study, [withdrawn.pk], by=audit.A_STUDENT)
    move(slow, "ready", after(19))

    now = after(20)
    needed = sum(count.students_needed for count in draw_counts(study, now).values())
    never_taken = -len(students) % (2 * students_per_side)
    assert needed == len([gone, excluded, withdrawn]) + never_taken
    assert stand_in.seat == late.seat

    draws = study.draws.count()
    move(slow, "done", now)
    for _ in range(needed):
        assert any(count.open for count in draw_counts(study, now).values())
        move(seat(study, now), "done", now)
    assert draw_counts(study, now) == {
        n: DrawCount(complete=study.draws.filter(n=n).count()) for n in (3, 5)
    }
    assert study.draws.count() == draws
    heads = headcount(study, now)
    assert (heads.excluded, heads.left, heads.joined) == (1, 2, study.participants.count())


def test_a_pilots_abandoned_draw_needs_nobody(make_study):
    study = make_study(preset="pilot")
    seat(study, START)
    move(seat(study, START), "done", START)
    assert draw_counts(study, after(1)) == {5: DrawCount(complete=1, open=1)}
    assert draw_counts(study, after(20)) == {5: DrawCount(complete=1)}


def test_seats_that_can_be_released_come_before_those_on_offer(make_study):
    study = make_study()
    students = [seat(study, START) for _ in range(25)]
    move(students[-1], "ready", after(10))
    listed = silent_seats(study, after(16))
    assert [row.on_offer for row in listed] == [False] + [True] * 19


def test_a_stale_list_unseats_neither_a_newcomer_nor_one_who_came_back(make_study):
    study = make_study()
    gone, back = seat(study, START), seat(study, START)
    first, second = silent_seats(study, after(5))
    move(back, "ready", after(5))
    assert not release_if_unchanged(back.seat, second.stamp)
    assert release_if_unchanged(gone.seat, first.stamp)
    assert seat(study, after(5)).seat == gone.seat
    assert not release_if_unchanged(gone.seat, first.stamp)
    assert study.participants.filter(holds_seat=True).count() == 2


def test_a_seat_in_training_shows_its_round(make_study, sign_in, client):
    study = make_study(training="feedback", rounds=3)
    sign_in(study)
    student = move(seat(study), "train")
    turns_a_round = 2 * len(student.blocks.get().examples["items"])
    for turn, in_round in (0, 1), (turns_a_round - 1, 1), (turns_a_round, 2):
        study.participants.update(turn=turn)
        assert f"training, round {in_round}" in client.get("/studies/small/room/?seats=all").text
