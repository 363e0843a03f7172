"""The best student's score, beside the best that a class of guessers would reach."""

from dataclasses import dataclass

from humanlab_core.theory.probability import binomial_tail
from humanlab_core.theory.psychic import best_score_chance, expected_best_score
from humanlab_core.trials.table import Trials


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
    chance_of_as_many: float  # that `students_at_best` or more do


def lucky_student(trials: Trials) -> Luck | None:
    """Scores the probes of the students who answered the most, so that scores are comparable.

    Recalled examples and random labels test memory, and are left out. None if no probe counts.
    """
    blocks = trials.blocks
    blocks = blocks[blocks.included & (blocks.kind == "stability") & (blocks.marked > 0)]
    if blocks.empty:
        return None
    everyone = blocks.groupby("participant")[["marked", "wrong"]].sum()
    questions = int(everyone.marked.max())
    scores = questions - everyone.wrong[everyone.marked == questions]
    students, best = len(scores), int(scores.max())
    at_best, one_guesser = int((scores == best).sum()), binomial_tail(best, questions)
    return Luck(
        students=students,
        questions=questions,
        left_out=len(everyone) - students,
        best=best,
        students_at_best=at_best,
        best_by_guessing=expected_best_score(students, questions),
        guessers_at_best=students * one_guesser,
        chance=best_score_chance(students, questions, best),
        chance_of_as_many=binomial_tail(at_best, students, one_guesser),
    )
