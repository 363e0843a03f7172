"""The binomial distribution, Hoeffding's inequality and the union bound."""

import math
from collections.abc import Iterable
from typing import Any

from humanlab_core.theory.quantities import Number, chance, count, open_chance, precisely

MOST_TOSSES = 1_000_000


def binomial_distribution(tosses: Number, p: Number = 0.5) -> list[float]:
    """The chance of 0, 1, … `tosses` heads, when each toss is heads with chance `p`.

    >>> [round(each, 4) for each in binomial_distribution(2)]
    [0.25, 0.5, 0.25]
    """
    m = toss_count(tosses)
    return list(map(float, binomial(m, p).pmf(range(m + 1))))


def binomial_probability(heads: Number, tosses: Number, p: Number = 0.5) -> float:
    """The chance of exactly k heads in m tosses: C(m, k) pᵏ (1 − p)ᵐ⁻ᵏ.

    Reference: the lecture, slide 7.

    >>> round(binomial_probability(heads=2, tosses=4), 4)
    0.375
    """
    m = toss_count(tosses)
    return float(binomial(m, p).pmf(int(count(heads, "heads", 0, m))))


def binomial_tail(heads: Number, tosses: Number, p: Number = 0.5) -> float:
    """The chance of k or more heads in m tosses: the sum of `binomial_probability` from k to m.

    >>> round(binomial_tail(heads=8, tosses=10), 4)
    0.0547
    """
    m = toss_count(tosses)
    return float(binomial(m, p).sf(int(count(heads, "heads", 0, m)) - 1))


def deviation_chance(tosses: Number, epsilon: Number, p: Number = 0.5) -> float:
    """The exact chance that the share of heads lies more than ε from `p`.

    It is the sum of `binomial_probability` over every k with |k/m − p| > ε.

    >>> round(deviation_chance(tosses=100, epsilon=0.1), 4)
    0.0352
    """
    m, margin, mean = toss_count(tosses), open_chance(epsilon, "epsilon"), chance(p, "p")
    with precisely(margin, mean):  # in floats, 0.8 − 0.5 exceeds 0.3
        fewest, most = math.ceil(m * (mean - margin)), math.floor(m * (mean + margin))
    heads = binomial(m, mean)
    return float(heads.cdf(fewest - 1) + heads.sf(most))


def hoeffding_bound(tosses: Number, epsilon: Number) -> float:
    """Hoeffding's bound on `deviation_chance`, whatever p is: 2 exp(−2mε²).

    Reference: the lecture, slide 7.

    >>> round(hoeffding_bound(tosses=100, epsilon=0.1), 4)
    0.2707
    """
    m, margin = count(tosses, "tosses"), open_chance(epsilon, "epsilon")
    with precisely():
        return float(2 * (-2 * m * margin**2).exp())


def union_bound(chances: Iterable[Number]) -> float:
    """A bound on the chance that any of the events happens, however they are related.

    P(E₁ or … or Eₖ) ≤ P(E₁) + … + P(Eₖ). Reference: the lecture, slide 7.

    >>> union_bound([0.01, 0.02, "5%"])
    0.08
    """
    with precisely():
        return float(sum(chance(each, "Each chance") for each in chances))


def is_vacuous(bound: float) -> bool:
    """No chance, error or gap exceeds 1, so a bound of 1 or more says nothing."""
    return bound >= 1


def toss_count(tosses: Number) -> int:
    return int(count(tosses, "tosses", high=MOST_TOSSES))


def binomial(tosses: int, p: Number) -> Any:
    from scipy.stats import binom  # too slow to import at the start of every command

    return binom(tosses, float(chance(p, "p")))
