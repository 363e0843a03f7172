"""The best student's score, beside the best that a class of guessers would reach."""

from dataclasses import dataclass

import numpy as np

from humanlab_core.theory.probability import binomial_tail
from humanlab_core.theory.psychic import best_score_chance, expected_best_score
from humanlab_core.trials.grouping import Groups
from humanlab_core.trials.table import STABILITY, Trials


@dataclass(frozen=True)
class Luck:
    """`students` each answered `questions` probes; `left_out` others answered fewer."""

    students: int
    questions: int
    left_out: int
    best: int
    students_at_best: int
    best_by_guessing: float  # the mean, over classes of guessers
    guessers_at_best: float  # how many guessers reach `best`, on average
    chance: float  # that at least one does


def lucky_student(trials: Trials) -> Luck | None:
    """Scores the probes of the students who answered the most, so that scores are comparable.

    Recalled examples and random labels test memory, and are left out. None if no probe counts.
    """
    rows = trials.included & (trials.kind == STABILITY) & (trials.label != 0)
    if not rows.any():
        return None
    everyone = Groups(trials.participant[rows])
    questions = int(everyone.sizes.max())
    right = everyone.count(trials.label[rows] == trials.response[rows])
    scores = right[everyone.sizes == questions]
    students, best = len(scores), int(scores.max())
    return Luck(
        students=students,
        questions=questions,
        left_out=len(right) - students,
        best=best,
        students_at_best=int(np.sum(scores == best)),
        best_by_guessing=expected_best_score(students, questions),
        guessers_at_best=students * binomial_tail(best, questions),
        chance=best_score_chance(students, questions, best),
    )
