import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from humanlab_core import theory


def test_lecture_values():
    assert theory.psychic_chance(200, 6) == pytest.approx(0.957134, abs=5e-7)
    assert theory.bits_needed(200, 0.05) == 12


@pytest.mark.parametrize(
    ("players", "delta", "p"),
    list(product([1, 2, 3, 200], ["0.5", "0.25", "0.4375", "0.19", "0.01"], ["0.5", "0.9", "0.2"])),
)
def test_bits_needed_is_exact_even_on_a_border(players, delta, p):
    def is_enough(m):
        return 1 - (1 - (1 - Fraction(p)) ** m) ** players < Fraction(delta)

    m = theory.bits_needed(players, delta, p)
    assert is_enough(m)
    assert not is_enough(m - 1)


@pytest.mark.parametrize(
    ("players", "delta", "bits"),
    [(1, "2^-1000", 1001), (2, "2^-1000", 1001), ("2^1000", 0.05, 1005), (1e300, 1e-300, 1994)],
)
def test_bits_needed_at_extremes(players, delta, bits):
    assert theory.bits_needed(players, delta) == bits


def test_chance_at_extremes():
    assert theory.psychic_chance(2**2000, 2000) == pytest.approx(1 - 1 / math.e, rel=1e-15)
    assert theory.best_score_chance(2**2000, 2000, 2000) == pytest.approx(1 - 1 / math.e)
    assert [theory.best_score_chance(5, 3, 3, p) for p in (0, 1)] == [1, 0]
    assert theory.psychic_chance(3, 1000) == pytest.approx(3 * 2.0**-1000, rel=1e-15, abs=0)
    assert (theory.psychic_chance(5, 3, 0), theory.bits_needed(5, 0.05, 0)) == (1, None)
    assert (theory.psychic_chance(5, 3, 1), theory.bits_needed(5, 0.05, 1)) == (0, 1)


def test_best_score_matches_simulated_classes():
    best = np.random.default_rng(2).binomial(12, 0.6, (20_000, 30)).max(axis=1)
    for score in (0, 10, 11, 12):
        chance = theory.best_score_chance(30, 12, score, error_rate=0.4)
        assert np.mean(best >= score) == pytest.approx(chance, abs=0.012)  # 3.4 standard errors
    assert best.mean() == pytest.approx(theory.expected_best_score(30, 12, 0.4), abs=0.02)


def test_the_bits_needed_fool_at_most_delta_of_classes():
    bits = theory.bits_needed(200, 0.1)
    guesses = np.random.default_rng(3).integers(2**bits, size=(20_000, 200))
    assert 0.05 < np.mean((guesses == 0).any(axis=1)) <= 0.1
