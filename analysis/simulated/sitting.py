"""One simulated student's steps, taken in memory so that each row is stored only once."""

from datetime import timedelta
from typing import Any

from analysis.simulated.student import Student
from humanlab_core.design.timeline import slots
from humanlab_core.steps import sequence
from humanlab_core.steps.kind import Scene
from humanlab_core.steps.sequence import Step
from humanlab_core.steps.train import trial_at
from questionnaire.models import Block, Draw, Guess, Participant, StepRecord
from questionnaire.steps import progress
from questionnaire.steps.page_report import NO_REPORT, PageReport
from questionnaire.steps.progress import Position


class Sitting:
    """`progress.outcome_of` decides what each step stores, as it does for a real student."""

    def __init__(self, student: Student, participant: Participant) -> None:
        self.student, self.participant, self.spec = student, participant, participant.spec
        self.draw = Draw.objects.get(pk=participant.seat.draw_id)
        self.timeline = sequence.steps(self.spec, participant.seat.side)
        self.slots = slots(self.spec, participant.seat.side)
        self.blocks: list[Block] = []
        self.guesses: list[Guess] = []
        self.records: list[StepRecord] = []

    def take_step(self) -> None:
        participant, step = self.participant, self.timeline[self.participant.step]
        block = None if step.block is None else self.blocks[-1]
        position, kind = Position(participant, block), step.plugin
        now, turns = participant.step_started_at, kind.turns(position.scene)
        record: dict[str, Any] = {}
        for turn in range(turns):
            scene = Scene(self.spec, position.scene.plan, turn=turn)
            seconds = self.seconds_on(step) / turns
            now += (taken := timedelta(seconds=seconds))
            answer = kind.read(scene, kind.simulate(scene, self.student)).answer
            if position.is_training and answer:
                self.add_guess(scene, answer["response"], taken)
            elif turn + 1 < turns:
                record |= answer
        if position.starts_the_clock:
            answer["study_lost_seconds"] = 0  # the examples reach them at once
        report = self.viewing(seconds) if kind.on_the_clock else NO_REPORT
        outcome = progress.outcome_of(position, answer, now, report)
        if block:
            vars(block).update(outcome.block)
        if record := record | outcome.record:
            where = {"participant": participant, "step": participant.step, "kind": step.kind}
            self.records.append(StepRecord(**where, values=record))
        vars(participant).update(outcome.student | progress.moved_on(position, outcome.ended_at))
        if self.timeline[participant.step].block == len(self.blocks):
            self.blocks.append(progress.new_block(participant, self.draw, len(self.blocks)))

    def seconds_on(self, step: Step) -> float:
        slot = None if step.block is None else self.slots[step.block]
        n = len(self.blocks[-1].examples["items"]) if slot else 0
        seconds = self.student.seconds(step.plugin.seconds(self.spec, slot, n))
        if not step.on_the_clock:
            return seconds
        limit = self.spec.study_seconds
        return min(seconds, limit) if self.spec.finish_early else limit

    def add_guess(self, scene: Scene, response: int, taken: timedelta) -> None:
        trial = trial_at(scene.block, scene.turn)
        shown = {
            "round": trial.round,
            "trial": trial.number,
            "item": trial.item,
            "label": trial.label,
        }
        seconds = round(taken.total_seconds(), 3)
        self.guesses.append(
            Guess(
                block=self.blocks[-1],
                **shown,
                response=response,
                seconds=seconds,
                late=self.participant.late,
            )
        )

    def viewing(self, seconds: float) -> PageReport:
        """What the page would report after `seconds` with the examples."""
        hidden = self.student.seconds_away(seconds)
        return PageReport(
            hidden_seconds=hidden,
            study_hidden_seconds=hidden,
            study_seen_seconds=round(seconds - hidden, 3),
            study_left_seconds=self.spec.study_seconds - seconds,
        )

    def save(self) -> None:
        self.participant.save()
        Block.objects.bulk_create(self.blocks)
        Guess.objects.bulk_create(self.guesses)
        StepRecord.objects.bulk_create(self.records)
