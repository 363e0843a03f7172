"""Which of a class's scores the class may see: none that tells one student's score to another."""

from collections.abc import Iterable

from humanlab_core.stats.estimation import Estimate
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.pooling import Pooled

FEWEST_IN_A_CLASS = 5
FEWEST_IN_A_SCORE = 3  # Of two, each could work out the other's score from their own.
# These are shown for each rule, and never averaged over the rules.
SHOWN_BY_RULE = {"error", "error_both", "studied_error", "training_error", "gap"}

Score = Estimate | Pooled
# By measure, task and n. A task or n of None stands for the mean over them.
Scores = dict[tuple[str, str | None, int | None], Score]


def by_key(scores: Iterable[Score]) -> Scores:
    return {(score.measure, score.task, score.n): score for score in scores}


def safe_to_show(scores: Iterable[Score], students: int, one_student_a_draw: bool) -> Scores:
    """A score needs three students behind it, in a class of five.

    A mean and all but one of its parts give the last part away. So a mean is split, by size, by
    task or by both, only if every part of that split has enough students.

    >>> def shown(*draws):
    ...     cells = [Estimate("error", "SSS", n, 0.5, None, None, k) for n, k in enumerate(draws)]
    ...     return len(safe_to_show(cells, 2 * sum(draws), one_student_a_draw=False))
    >>> shown(2, 2), shown(3, 1), shown(2)
    (2, 0, 0)
    """
    if students < FEWEST_IN_A_CLASS:
        return {}

    def split_of(score: Score) -> tuple[object, ...]:
        rule = score.task if score.measure in SHOWN_BY_RULE else None
        return score.measure, rule, score.task is None, score.n is None

    def students_in(score: Score) -> int:
        """At the least: a draw may have several on each side."""
        is_of_pairs = MEASURES[score.measure].unit == "draw" and not one_student_a_draw
        return 2 * score.units if is_of_pairs else score.units

    wanted = [score for score in scores if score.task or score.measure not in SHOWN_BY_RULE]
    withheld = {split_of(score) for score in wanted if students_in(score) < FEWEST_IN_A_SCORE}
    return by_key(score for score in wanted if split_of(score) not in withheld)
