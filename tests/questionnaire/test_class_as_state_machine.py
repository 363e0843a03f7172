"""Any mix of joining, answering, going quiet, returning, exclusion and withdrawal."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    consumes,
    invariant,
    rule,
    run_state_machine_as_test,
)

from questionnaire.models import Participant, Seat
from questionnaire.seating import allocation, exclusion, withdrawal
from questionnaire.steps import progress
from tests.support.trials import trial_rows


class Hall(RuleBasedStateMachine):
    students = Bundle("students")

    def __init__(self, study):
        super().__init__()
        self.study, self.now, self.joined = study, timezone.now(), 0
        self.acknowledged, self.careless = {}, set()
        self.savepoint = transaction.savepoint()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @rule(target=students)
    def join(self):
        waiting = [seat.pk for seat in self.seats() if not self.occupants(seat, at=self.now)]
        self.joined += 1
        student = allocation.join(self.study, token=f"t{self.joined}", now=self.now)
        assert student.seat_id == waiting[0] if waiting else student.seat.side == "reduced"
        return student.token

    @rule(token=students, steps=st.integers(1, 6), response=st.sampled_from([1, -1]))
    def answer(self, token, steps, response):
        for _ in range(steps):
            position = progress.locate(token)
            kind, answer = position.step.kind, {"study_lost_seconds": 0}
            if kind == "filler":
                slip = token in self.careless
                answer = {"sum_answers": [sum(terms) + slip for terms in position.block.sums]}
            elif kind == "classify":
                answer = {"responses": [response]}
                self.acknowledged[position.participant.pk] = response
            after = progress.submit(position, answer, now=self.now)
            if kind == "filler":
                assert after.participant.excluded is (
                    slip or bool(after.participant.exclusion_reason)
                )

    @rule(token=students)
    def stop_caring(self, token):
        self.careless.add(token)

    @rule(minutes=st.sampled_from([1, 10, 20]))
    def wait(self, minutes):
        self.now += timedelta(minutes=minutes)

    @rule(token=students)
    def release(self, token):
        allocation.release_seat(Participant.objects.get(token=token).seat)

    @rule(token=students, undo=st.booleans())
    def exclude_by_hand(self, token, undo):
        ids = [Participant.objects.get(token=token).pk]
        if undo:
            exclusion.restore(self.study, ids, by="test")
        else:
            exclusion.exclude(self.study, ids, exclusion.Reason.OTHER, by="test")

    @rule(token=consumes(students))
    def withdraw(self, token):
        leaver = Participant.objects.get(token=token).pk
        withdrawal.withdraw(self.study, [leaver], by="test")
        self.acknowledged.pop(leaver, None)

    def seats(self):
        return Seat.objects.order_by("pk").prefetch_related("participants")

    def occupants(self, seat, at=None):
        def is_sitting(student):
            allowed = timedelta(minutes=15 if student.step else 1.5)
            return student.holds_seat and (at is None or at - student.silent_since < allowed)

        students = seat.participants.all()
        return [s for s in students if not s.excluded and (s.finished_at or is_sitting(s))]

    @invariant()
    def a_student_is_excluded_for_the_sums_or_by_hand(self):
        for student in Participant.objects.all():
            assert student.excluded is bool(student.wrong_sums or student.exclusion_reason)

    @invariant()
    def a_seat_is_offered_exactly_when_nobody_fills_it(self):
        for seat in self.seats():
            assert seat.vacant is not bool(self.occupants(seat))
            assert not any(s.excluded and s.holds_seat for s in seat.participants.all())

    @invariant()
    def the_database_holds_exactly_what_was_acknowledged(self):
        stored = {row.participant: row.response for row in trial_rows(self.study)}
        assert stored == self.acknowledged


@pytest.mark.both_databases
@pytest.mark.parametrize("classes", [10, pytest.param(25, marks=pytest.mark.slow)])
def test_a_class_keeps_its_invariants(make_study, classes):
    study = make_study(rademacher=[], min_filler_accuracy=0.5)
    quick = settings(
        max_examples=classes,
        stateful_step_count=40,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Hall(study), settings=quick)
