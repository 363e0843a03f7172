"""A class's order of the six types of Shepard, Hovland and Jenkins, beside the published one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import groupby, permutations
from typing import NamedTuple

from humanlab_core.stats.pooling import Pooled, pooled_from
from humanlab_core.stats.ranking import MEASURE, is_harder
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials


class Published(NamedTuple):
    """Types of one `rank` are about equally hard."""

    rank: int
    error: float


# Mean error over 16 blocks with feedback, from Table 1 of Nosofsky and others (1994), as the R
# package catlearn holds it.
PUBLISHED = {
    "I": Published(1, 0.015),
    "II": Published(2, 0.051),
    "III": Published(3, 0.092),
    "IV": Published(3, 0.102),
    "V": Published(3, 0.111),
    "VI": Published(4, 0.195),
}


@dataclass(frozen=True)
class TypeOrder:
    """`errors` are by type, easiest first. A pair is (easier, harder) in the published order.

    `agreeing` pairs clearly differ that way in the class, and `opposite` ones the other way.
    """

    errors: dict[str, Pooled]
    pairs: list[tuple[str, str]]
    agreeing: list[tuple[str, str]]
    opposite: list[tuple[str, str]]


def in_steps(scores: Mapping[str, float]) -> str:
    """Lowest first.

    >>> in_steps({"I": 0.1, "II": 0.3, "III": 0.1})
    'I, III < II'
    """
    steps = groupby(sorted(scores, key=scores.__getitem__), lambda name: round(scores[name], 9))
    return " < ".join(", ".join(names) for _, names in steps)


def published_order(types: Collection[str]) -> str:
    return in_steps({numeral: of.rank for numeral, of in PUBLISHED.items() if numeral in types})


def ordered_pairs(types: Collection[str]) -> list[tuple[str, str]]:
    """Each (easier, harder) pair of these types that the published order separates."""
    pairs = permutations([numeral for numeral in PUBLISHED if numeral in types], 2)
    return [(a, b) for a, b in pairs if PUBLISHED[a].rank < PUBLISHED[b].rank]


def order_of_types(trials: Trials) -> TypeOrder:
    """Orders the types by `error_both`, and tests each pair that the published order separates.

    The test is that of `rank_tasks`, at 5% divided by the number of those pairs (Bonferroni).

    References
    ----------
    Shepard, R. N., Hovland, C. I. and Jenkins, H. M. (1961). Learning and memorization of
    classifications. Psychological Monographs 75(13).

    Nosofsky, R. M., Gluck, M. A., Palmeri, T. J., McKinley, S. C. and Glauthier, P. (1994).
    Comparing models of rule-based classification learning: a replication and extension of Shepard,
    Hovland, and Jenkins (1961). Memory & Cognition 22, 352–369.

    Examples
    --------
    >>> from humanlab import simulate_trials, study_design
    >>> design = study_design(preset="class", tasks=["SHJ6", "SHJ1"])
    >>> order = order_of_types(simulate_trials(design, students=44, learner="threshold"))
    >>> list(order.errors), order.agreeing
    (['I', 'VI'], [('I', 'VI')])
    """
    units = units_of(trials)
    units = units[units.measure == MEASURE]
    types = {name: task.shj_type for name, task in trials.tasks.items()}
    pools = sorted(pooled_from(units, trials.blocks), key=lambda pool: pool.estimate)
    errors = {numeral: pool for pool in pools if (numeral := types.get(pool.task or ""))}
    pairs = ordered_pairs(errors)

    def clearly_easier(one: str, other: str) -> bool:
        easy, hard = (str(errors[each].task) for each in (one, other))
        return is_harder(units, hard, easy, 0.05 / len(pairs))

    return TypeOrder(
        errors,
        pairs,
        agreeing=[(a, b) for a, b in pairs if clearly_easier(a, b)],
        opposite=[(a, b) for a, b in pairs if clearly_easier(b, a)],
    )
