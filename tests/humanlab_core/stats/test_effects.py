from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from humanlab_core.stats.effects import association, slope


def units(task, n, cluster, value):
    return pd.DataFrame({"task": pd.Categorical(task), "n": n, "cluster": cluster, "value": value})


def test_the_slope_and_its_error_match_refitting_without_each_owner():
    chance = np.random.default_rng(0)
    cluster, stratum = chance.integers(25, size=200), chance.integers(4, size=200)
    x = chance.normal(size=200) + stratum
    y = 0.3 * x - stratum + chance.normal(size=200)

    def fit(rows):
        design = np.column_stack([x, np.eye(4)[stratum]])
        return np.linalg.lstsq(design[rows], y[rows])[0][0]

    whole = fit(cluster >= 0)
    shifts = np.array([fit(cluster != each) - whole for each in range(25)])
    effect = slope(units(stratum, stratum, cluster, y), x, stratum)
    assert effect.size == pytest.approx(whole)
    assert effect.standard_error == pytest.approx(np.sqrt((shifts**2).sum() * 24 / 25))


def test_a_slope_that_hangs_on_one_owner_has_no_error():
    x, nothing = np.array([0.0] * 20 + [1]), np.zeros(21, int)
    effect = slope(units(nothing, nothing, np.arange(21), x), x, nothing)
    assert (effect.size, effect.standard_error) == (pytest.approx(1), None)


def test_the_association_is_built_from_pairs_of_different_draws():
    chance = np.random.default_rng(0)
    n, draw, task = np.indices((3, 5, 2))
    first = chance.random((3, 1, 2)) + chance.random((3, 5, 2))
    second = first + chance.random((3, 5, 2))

    def product(a, b):
        pairs = permutations(range(5), 2) if a[0] == b[0] else np.ndindex(5, 5)
        return np.mean([first[a[0], i, a[1]] * second[b[0], j, b[1]] for i, j in pairs])

    cells = list(np.ndindex(3, 2))
    products = np.array([[product(a, b) for b in cells] for a in cells])
    covariance = products.diagonal().mean() - products.mean()
    keys = task.ravel(), n.ravel(), (5 * n + draw).ravel()
    effect = association(units(*keys, first.ravel()), units(*keys, second.ravel()))
    assert effect.size == pytest.approx(covariance / first.mean(1).std() / second.mean(1).std())


@pytest.mark.parametrize("spread_of_cells", [0, 0.3])
def test_shared_noise_makes_no_association(spread_of_cells):
    chance = np.random.default_rng(0)
    n, draw, task = (axis.ravel() for axis in np.indices((7, 11, 4)))
    keys, scores = (task, n, 11 * n + draw), []
    for _ in range(300):
        noise = chance.random(len(n)) + chance.random(77)[keys[2]]
        effect = association(units(*keys, noise), units(*keys, noise + spread_of_cells * task))
        scores.append(effect.size / effect.standard_error)
    assert np.mean(np.abs(scores) > 1.96) < 0.07
