"""The psychic test: players guess hidden bits, each wrong with chance `error_rate`."""

from decimal import Decimal

from humanlab_core.theory.probability import MOST_TOSSES, binomial
from humanlab_core.theory.quantities import (
    Number,
    at_least_once,
    chance,
    count,
    log_complement,
    open_chance,
    precisely,
)


def psychic_chance(players: Number, bits: Number, error_rate: Number = 0.5) -> float:
    """The chance that someone guesses every bit by luck: 1 − (1 − (1 − p)ᵐ)^|H|.

    Reference: the lecture, slide 6.

    >>> round(psychic_chance(players=200, bits=6), 6)
    0.957134
    """
    size, m, p = count(players, "players"), count(bits, "bits"), chance(error_rate, "error rate")
    with precisely():
        return float(at_least_once((m * log_complement(p)).exp(), size))


def bits_needed(players: Number, delta: Number, error_rate: Number = 0.5) -> int | None:
    """The fewest bits for which `psychic_chance` is below δ; None if players never err.

    The inequality is strict: m > log₁₋ₚ(1 − (1 − δ)^(1/|H|)). Reference: the lecture, slide 6.

    >>> bits_needed(players=200, delta=0.05)
    12
    """
    size, risk = count(players, "players"), open_chance(delta, "delta")
    p = chance(error_rate, "error rate")
    if p == 0:
        return None
    with precisely(risk, p) as context:
        border = at_least_once(risk, 1 / size).ln() / log_complement(p)
        # Round off the last digits, so that a border of exactly 3 is not taken for 2.999….
        context.prec -= 10
        return int(+border) + 1


def best_score_chance(
    players: Number, bits: Number, score: Number, error_rate: Number = 0.5
) -> float:
    """The chance that the best player gets `score` or more bits right by luck.

    It is 1 − (1 − q)^|H|, where q is one player's `binomial_tail`. With a full score it is
    `psychic_chance`.

    >>> round(best_score_chance(players=2, bits=3, score=3), 6)
    0.234375
    """
    size, m = count(players, "players"), int(count(bits, "bits", high=MOST_TOSSES))
    most_mistakes = m - int(count(score, "score", 0, m))
    return _best_of(size, _log_chances(m, error_rate)[most_mistakes])


def expected_best_score(players: Number, bits: Number, error_rate: Number = 0.5) -> float:
    """The best score that luck gives, on average: the sum over k ≥ 1 of P(best ≥ k).

    >>> round(expected_best_score(players=2, bits=1), 6)
    0.75
    """
    size, m = count(players, "players"), int(count(bits, "bits", high=10_000))
    return sum(_best_of(size, each) for each in _log_chances(m, error_rate)[:m])


def _log_chances(bits: int, error_rate: Number) -> list[float]:
    """Of at most 0, 1, … `bits` mistakes. Logarithms, since a float cannot hold 2^−2000."""
    import numpy as np

    mistakes = binomial(bits, chance(error_rate, "error rate"))
    return [*np.logaddexp.accumulate(mistakes.logpmf(range(bits))).tolist(), 0.0]


def _best_of(players: Decimal, log_chance: float) -> float:
    with precisely():
        return float(at_least_once(Decimal(min(log_chance, 0)).exp(), players))
