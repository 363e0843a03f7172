from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from questionnaire.seating import heartbeat
from tests.support.sitting import move, seat

pytestmark = pytest.mark.both_databases
START = datetime(2030, 1, 1, tzinfo=UTC)


def after(minutes):
    return START + timedelta(minutes=minutes)


def test_a_seat_whose_student_has_not_begun_is_offered_again_within_two_minutes(make_study):
    study = make_study()
    begun, idle = move(seat(study, START), "ready", START), seat(study, START)
    assert move(seat(study, after(1)), "ready", after(1)).seat not in (begun.seat, idle.seat)
    assert seat(study, after(2)).seat == idle.seat


def test_a_slow_reader_whose_seat_was_taken_gets_a_seat_of_their_own(make_study):
    study = make_study()
    slow = seat(study, START)
    newcomer = move(seat(study, after(3)), "done", after(3))
    assert newcomer.seat == slow.seat
    slow = move(slow, "done", after(3))
    assert (slow.seat.draw, slow.seat.side, slow.holds_seat) == (newcomer.seat.draw, "full", True)
    assert set(slow.blocks.values_list("side", flat=True)) == {"full"}


@pytest.mark.parametrize("beat_comes_first", [True, False])
def test_the_time_that_the_server_slept_is_not_silence(make_study, beat_comes_first):
    study = make_study()
    sitting = [move(seat(study, START), step, START) for step in ("filler", "instructions")]
    heartbeat.beat(after(1))
    if beat_comes_first:
        heartbeat.beat(after(21))
    for minutes in (21, 21.2):
        assert move(seat(study, after(minutes)), "done", after(minutes)).seat.draw.number == 2
    assert seat(study, after(21.6)).seat == sitting[1].seat


def test_silence_counts_while_the_server_runs(make_study):
    study = make_study(abandon_minutes=2)
    gone = move(seat(study, START), "filler", START)
    for quarter in range(9):
        heartbeat.beat(after(quarter / 4))
    assert seat(study, after(2)).seat == gone.seat


@pytest.mark.parametrize("idle_joins_come", ["first", "between"])
def test_idle_joins_during_a_class_part_nobody_from_a_partner(make_study, idle_joins_come):
    study, honest = make_study(expected_students=12), []
    for turn in range(12):
        for _ in range(5 if idle_joins_come == "between" else 31 * (turn == 0)):
            seat(study, START)
        honest.append(seat(study, START))
    honest = [move(student, "ready", START) for student in honest]
    assert sorted(Counter(student.seat.draw_id for student in honest).values()) == [2] * 6
    # Those who made way have a seat of their own when they do begin.
    for reader in study.participants.filter(holds_seat=False):
        assert move(reader, "ready", START).holds_seat
    assert not study.seats.filter(vacant=True, participants__holds_seat=True).exists()


def test_one_who_lost_their_seat_on_the_check_gets_a_seat_of_their_own(make_study):
    check = {"text": "Notes?", "choices": ["No", "Yes"], "answer": "No", "explanation": "No."}
    study = make_study(checks=[check])
    slow = move(seat(study, START), "check", START)
    newcomer = move(seat(study, after(20)), "ready", after(20))
    assert newcomer.seat == slow.seat
    slow = move(slow, "ready", after(20))
    assert (slow.seat.draw, slow.seat.side, slow.holds_seat) == (newcomer.seat.draw, "full", True)
