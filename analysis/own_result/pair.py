"""The blocks of a student and of their partner, in one statement, since a hall asks at once."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import F

from analysis.own_result.standing import Scores
from humanlab_core.design.draws import Labelled
from questionnaire.models import Block, Participant


class Answered(NamedTuple):
    examples: Labelled
    questions: Labelled
    responses: list[int]
    participant: int
    task: str
    side: str
    display: str
    positive_name: str
    negative_name: str
    description: str
    late: bool


def blocks_of_pair(
    student: Participant, scores: Mapping[str, Scores]
) -> tuple[dict[str, list[Answered]], dict[str, Answered]]:
    """By task: the student's answered blocks, and the one that counts from the facing seat.

    A partner's block counts if it is among the class's `scores`, so one who withdraws or is
    excluded is gone at once.
    """
    seat, rules = student.seat, student.study.spec.tasks
    own: dict[str, list[Answered]] = {}
    partners: dict[str, Answered] = {}
    in_pair = Block.objects.filter(
        participant__seat__draw=seat.draw_id,
        participant__seat__place=seat.place,
        responses__isnull=False,
    ).order_by(F("participant__finished_at").asc(nulls_last=True), "pk")
    for block in map(Answered._make, in_pair.values_list(*Answered._fields)):
        task = block.task
        faces_student = task in rules and block.side != seat.side
        if block.participant == student.pk:
            own.setdefault(task, []).append(block)
        elif faces_student and block.participant in scores[task].students:
            partners.setdefault(task, block)
    return own, partners
