from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy.stats import binom, multinomial

from humanlab_core.stats.estimation import estimates
from humanlab_core.stats.intervals import difference_interval, interval
from humanlab_core.stats.measures import MEASURES


@pytest.mark.parametrize(
    ("wrong", "draws", "low", "high"),
    [  # Newcombe (1998), recomputed.
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
        (29, 29, 0.8830, 1),
    ],
)
def test_zeros_and_ones_get_wilsons_interval(table, wrong, draws, low, high):
    (cell,) = estimates(
        table({"draw": k, "response": -1 if k < wrong else 1} for k in range(draws))
    )
    assert (cell.low, cell.high) == pytest.approx((low, high), abs=5e-5)


@pytest.mark.parametrize("draws", range(1, 9))
def test_a_few_zeros_and_ones_are_covered_at_every_true_share(draws):
    share, truths = np.arange(draws + 1) / draws, np.linspace(0.005, 0.995, 199)[:, None]
    low, high = interval(share, draws * share * (1 - share), np.array(draws), (0, 1))
    chances = binom.pmf(range(draws + 1), draws, truths)
    assert (chances * ((low <= truths) & (truths <= high))).sum(axis=1).min() >= 0.95


@pytest.mark.parametrize("draws", [3, 4, 6])
def test_the_gap_of_a_few_guessers_with_one_probe_is_covered(draws):
    rng = np.random.default_rng(0)
    gaps = rng.integers(2, size=(4000, draws)) - rng.binomial(25, 0.5, (4000, draws)) / 25
    count, step = np.array(draws), np.array(1.0)
    low, high = difference_interval(gaps.mean(1), draws * gaps.var(1), count, (-1, 1), step)
    assert np.mean((low <= 0) & (high >= 0)) > 0.93


def test_one_draw_of_several_probes_has_no_interval(table):
    (cell,) = estimates(table([{"probe": 1}, {"probe": 2, "response": -1}]))
    assert (cell.estimate, cell.low, cell.high) == (0.5, None, None)


def test_equal_draws_leave_a_wide_interval(table):
    rows = ({"draw": d, "probe": p, "response": p} for d in range(11) for p in (1, -1))
    (cell,) = estimates(table(rows))
    assert cell.low < 0.4 < 0.6 < cell.high


@pytest.mark.parametrize("learner", ["oracle", "guesser", "threshold", "noisy"])
def test_intervals_hold_their_estimate_and_stay_in_range(simulated, learner):
    for cell in estimates(simulated(84, learner, preset="precise", recall=True)):
        least, most = MEASURES[cell.measure].range
        assert least <= cell.low <= cell.estimate <= cell.high <= most
        assert cell.low < cell.high


@pytest.mark.parametrize("shape", [(0.1, 5), (0.5, 4), (2, 5), (6, 6), (3, 0.3)])
def test_skewed_shares_are_covered_with_eleven_draws(shape):
    chance = np.random.default_rng(0)
    shares = chance.binomial(20, chance.beta(*shape, (4000, 11))) / 20
    low, high = interval(shares.mean(1), 11 * shares.var(1), np.full(4000, 11), (0, 1))
    truth = shape[0] / sum(shape)
    assert 0.92 < np.mean((low <= truth) & (truth <= high)) < 0.99


@pytest.mark.slow
def test_an_excess_that_comes_from_rare_draws_is_covered(simulated):
    def excess(students, seed):
        design = {"preset": "precise", "sizes": [3], "tasks": ["SSS"], "rademacher": []}
        cells = estimates(simulated(students, "nearest", seed, **design))
        return next(cell for cell in cells if cell.measure == "stability_excess")

    truth = excess(20_000, 0).estimate
    cells = [excess(44, seed) for seed in range(1, 301)]
    assert np.mean([cell.low <= truth <= cell.high for cell in cells]) > 0.92


def test_four_equal_guessers_leave_room_for_the_true_value(table):
    answers = enumerate([1, 1, -1])
    sample = [{"kind": "rademacher", "probe": probe, "response": said} for probe, said in answers]
    cell = estimates(table(row | {"participant": k} for k in range(4) for row in sample))[-1]
    assert (cell.measure, cell.estimate) == ("rademacher_abs", pytest.approx(2 / 3))
    assert cell.low < 0.4 < 1.3 < cell.high


@pytest.mark.parametrize("students", [2, 3, 4, 5, 6, 8, 11])
@pytest.mark.parametrize("n", [3, 4, 5])
def test_guessers_in_small_cells_are_covered(students, n):
    """Exactly: each count of students at each score is weighed by its multinomial chance."""
    scores, of_mistakes = np.unique(
        2 * abs(1 - 2 * np.arange(n + 1) / n).round(9), return_inverse=True
    )
    chances = np.bincount(of_mistakes, binom.pmf(range(n + 1), n, 0.5))
    cells = np.array(list(combinations_with_replacement(range(len(scores)), students)))
    weights = multinomial.pmf(
        [np.bincount(c, minlength=len(scores)) for c in cells], students, chances
    )
    values, truth = scores[cells], scores @ chances
    low, high = interval(values.mean(1), students * values.var(1), np.array(students), (0, 2))
    assert weights[(low <= truth) & (truth <= high)].sum() > 0.91


@pytest.mark.parametrize("draws", [3, 8, 11])
def test_close_units_with_rare_outliers_are_covered(draws):
    rng = np.random.default_rng(0)
    error_rates = np.where(rng.random((4000, draws)) < 0.15, 0.5, 0.05)
    shares = rng.binomial(25, error_rates) / 25
    low, high = interval(shares.mean(1), draws * shares.var(1), np.array(draws), (0, 1))
    truth = 0.15 * 0.5 + 0.85 * 0.05
    assert np.mean((low <= truth) & (truth <= high)) > 0.93
