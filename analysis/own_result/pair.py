"""The blocks of a student and of their partner, in one statement, since a hall asks at once."""

from typing import NamedTuple

from django.db.models import F

from analysis.queries import INCLUDED
from analysis.results.shown import AGREED_TO_BE_SHOWN
from humanlab_core.design.draws import Labelled, Questions, probe_places, take
from questionnaire.models import Block, Participant


class Answered(NamedTuple):
    examples: Labelled
    questions: Questions
    responses: list[int]
    participant: int
    task: str
    side: str
    display: str
    positive_name: str
    negative_name: str
    description: str
    late: bool
    spoilt: bool
    may_be_shown: bool  # to the partner

    def only(self, places: list[int]) -> "Answered":
        questions = Questions(**take(self.questions, places), studied=[])
        return self._replace(questions=questions, responses=[self.responses[at] for at in places])

    def probes(self) -> "Answered":
        return self.only(probe_places(self.questions))

    def studied(self) -> "Answered":
        return self.only(self.questions.get("studied", []))


ANSWERED = (
    Block.objects.filter(responses__isnull=False)
    .annotate(may_be_shown=INCLUDED & AGREED_TO_BE_SHOWN)
    .order_by(F("participant__finished_at").asc(nulls_last=True), "pk")
    .values_list(*Answered._fields)
)


def blocks_of_pair(student: Participant) -> tuple[dict[str, list[Answered]], dict[str, Answered]]:
    """By task: the student's answered blocks, and the first finisher's from the facing seat."""
    seat, rules = student.seat, student.study.spec.tasks
    own: dict[str, list[Answered]] = {}
    partners: dict[str, Answered] = {}
    in_pair = ANSWERED.filter(
        participant__seat__draw=seat.draw_id, participant__seat__place=seat.place
    )
    for block in map(Answered._make, in_pair):
        if block.participant == student.pk:
            own.setdefault(block.task, []).append(block)
        elif block.task in rules and block.side != seat.side and block.may_be_shown:
            partners.setdefault(block.task, block)
    return own, partners
