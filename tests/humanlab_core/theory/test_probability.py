import math

import numpy as np
import pytest
from scipy.special import bdtrc

from humanlab_core import theory


@pytest.mark.parametrize("p", [0, 0.1, 0.5, 0.97, 1])
def test_binomial_follows_its_formula(p):
    expected = [math.comb(12, k) * p**k * (1 - p) ** (12 - k) for k in range(13)]
    assert theory.binomial_distribution(12, p) == pytest.approx(expected, rel=1e-12, abs=0)
    assert theory.binomial_probability(5, 12, p) == pytest.approx(expected[5], rel=1e-12, abs=0)
    assert theory.binomial_tail(5, 12, p) == pytest.approx(sum(expected[5:]), rel=1e-12, abs=0)


def test_far_tail_keeps_its_digits():
    expected = bdtrc(11_999, 20_000, 0.5)
    assert 0 < expected < 1e-170
    assert theory.binomial_tail(12_000, 20_000) == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_deviation_of_exactly_epsilon_does_not_count():
    # In floats, 0.8 − 0.5 exceeds 0.3.
    assert theory.deviation_chance(10, 0.3) == pytest.approx(22 / 1024)


@pytest.mark.parametrize(("m", "epsilon", "p"), [(100, 0.1, 0.5), (50, 0.15, 0.3), (9, 0.4, 0.5)])
def test_hoeffding_bounds_exact_and_simulated_deviations(m, epsilon, p):
    heads = np.random.default_rng(1).binomial(m, p, 40_000)
    simulated = np.mean(np.abs(heads - m * p) > m * epsilon + 1e-9)
    bound = theory.hoeffding_bound(m, epsilon)
    assert bound == pytest.approx(2 * math.exp(-2 * m * epsilon**2))
    assert simulated == pytest.approx(theory.deviation_chance(m, epsilon, p), abs=0.004)
    assert simulated <= bound


def test_union_bound_adds_without_rounding_and_can_say_nothing():
    assert theory.union_bound([0.5**6] * 20) > theory.psychic_chance(20, 6)
    assert theory.is_vacuous(theory.union_bound([0.1] * 10))
    assert not theory.is_vacuous(theory.union_bound([0.1] * 9))


def test_sample_and_true_error():
    assert theory.sample_error([1, 1, -1, 1], [1, -1, -1, 1]) == 0.25
    assert theory.true_error([1, 1, -1], [1, -1, -1], [0.5, 0.2, 0.3]) == 0.2
    assert theory.true_error(np.array([1, 1]), np.array([1, -1])) == 0.5
