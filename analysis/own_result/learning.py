"""A student's own guesses in training with feedback, and her learning curve."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from django.db.models import F, Q
from django.utils.translation import gettext as _

from analysis.results.drawn_curves import Dot, Line
from humanlab_core.stats.stages import stages_of
from questionnaire.models import Guess, Participant


class Guessed(NamedTuple):
    round: int
    trial: int
    right: bool


def guesses_by_task(student: Participant) -> Mapping[str, list[Guessed]]:
    found = defaultdict(list)
    if student.design.gives_feedback:
        made = Guess.objects.filter(block__participant=student)
        rows = made.annotate(right=Q(label=F("response")))
        for task, *guess in rows.values_list("block__task", *Guessed._fields):
            found[task].append(Guessed(*guess))
    return found


def own_curves(on_rules: Sequence[Guessed], on_coin_flips: Sequence[Guessed]) -> list[Line]:
    """One task has too few guesses to show a trend, so each line is of several."""
    every = [*on_rules, *on_coin_flips]
    longest = max((guess.trial for guess in every if guess.round == 1), default=0)
    stages = stages_of(sorted({guess.round for guess in every}), longest)

    def dots(guesses: Sequence[Guessed]) -> list[Dot]:
        marks = {
            stage: [right for round, trial, right in guesses if stage.holds(round, trial)]
            for stage in stages
        }
        return [Dot(stage, fmean(own)) for stage, own in marks.items() if own]

    lines = (
        Line(_("Your rules"), "circle", dots(on_rules)),
        Line(_("Random labels"), "square", dots(on_coin_flips)),
    )
    return [line for line in lines if len(line.dots) > 1]
