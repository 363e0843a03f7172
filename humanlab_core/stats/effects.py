"""The effects that findings rest on, with standard errors from a jackknife over clusters.

The planner asks for thousands of them, each from a few dozen units. So sums by group use
`np.bincount`, which at that size is far quicker than a `groupby`.
"""

from dataclasses import dataclass
from math import fsum, sqrt
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from humanlab_core.arrays import Floats, Ints

# Values may agree by luck, which would make the jackknife's error 0. So a standard error is never
# less than the change in the effect when one value changes by this much.
LEAST_CHANGE = 0.5
FEWEST_CELLS = 4
FEWEST_DRAWS_IN_CELL = 3
ROUNDING = 1e-9
# With fewer, even draws that all point one way could be luck, at the findings' confidence.
FEWEST_UNITS = 9

Verdict = Literal["supported", "contradicted", "not enough data"]


@dataclass(frozen=True)
class Effect:
    """`size` and `standard_error` are None where the data cannot give them."""

    clusters: int
    size: float | None = None
    standard_error: float | None = None
    df: float = 0


def slope(units: pd.DataFrame, x: NDArray[Any], stratum: NDArray[Any]) -> Effect:
    """The least-squares slope of the values on x, with a fixed effect for each stratum.

    With x and y centred within their strata, b = Σ x y / Σ x². If b(g) is the slope without
    cluster g of G, the jackknife's standard error is √((G − 1)/G × Σ (b(g) − b)²). The degrees of
    freedom are (Σ w)² / Σ w² − 1, where w is a cluster's part of Σ x².

    References
    ----------
    Efron, B. (1982). The Jackknife, the Bootstrap and Other Resampling Plans. SIAM.

    Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components.
    Biometrics Bulletin 2, 110–114.

    Examples
    --------
    Four draws, two at x = 0 and two at x = 1, in one stratum:

    >>> units = pd.DataFrame({"cluster": range(4), "value": [0.0, 0.5, 0.5, 1.0]})
    >>> effect = slope(units, np.array([0.0, 0.0, 1.0, 1.0]), stratum=np.zeros(4, int))
    >>> effect.size, round(effect.standard_error, 3), round(effect.df)
    (0.5, 0.433, 3)
    """
    stratum = _numbered(stratum)
    x = x - _means(stratum, x)[stratum]
    informative = (np.bincount(stratum, x * x) > ROUNDING)[stratum]
    if not informative.any():
        return Effect(0)
    x, y = x[informative], units.value.to_numpy()[informative]
    stratum, cluster = (
        _numbered(each[informative]) for each in (stratum, units.cluster.to_numpy())
    )
    y = y - _means(stratum, y)[stratum]
    xx, xy = fsum(x * x), fsum(x * y)

    # What each sum loses when a cluster goes, the shift of its strata's means included.
    part = _numbered(cluster, stratum)
    others = np.maximum(np.bincount(stratum)[stratum] - np.bincount(part)[part], 1)
    lost_xx, lost_xy = (
        np.bincount(cluster, x * (of + np.bincount(part, of)[part] / others)) for of in (x, y)
    )
    clusters = len(lost_xx)
    if (xx - lost_xx).min() < ROUNDING:
        return Effect(clusters, xy / xx)
    shifts = (xy - lost_xy) / (xx - lost_xx) - xy / xx
    least = LEAST_CHANGE * float(np.abs(x).max()) / xx
    return Effect(clusters, xy / xx, max(_jackknife(shifts), least), _df(lost_xx))


def association(first: pd.DataFrame, second: pd.DataFrame) -> Effect:
    """The correlation of two measures across cells, never pairing a draw with itself.

    Two measures from the same answers correlate by construction. So in a cell of k draws, the
    product of the means is replaced by Σ x(i) y(j) / (k (k − 1)) over i ≠ j. That is a U-statistic,
    unbiased for the product of the true means. The covariance that results is divided by the
    spreads of the cells' means. The standard error is a jackknife over draws, as in `slope`.

    References
    ----------
    Hoeffding, W. (1948). A class of statistics with asymptotically normal distribution. Annals of
    Mathematical Statistics 19, 293–325.

    Examples
    --------
    Four cells of three draws, in which one measure falls as the other rises:

    >>> n = np.repeat([1, 2, 3, 4], 3)
    >>> draws = pd.DataFrame({"task": pd.Categorical(["SSS"] * 12), "n": n, "cluster": range(12)})
    >>> rising, falling = draws.assign(value=n / 4), draws.assign(value=1 - n / 4)
    >>> round(association(rising, falling).size, 6)
    -1.0
    """
    pair = _numbered(*(np.append(a, b) for a, b in zip(_keys(first), _keys(second), strict=True)))
    _, rows, others = np.intersect1d(pair[: len(first)], pair[len(first) :], return_indices=True)
    task, n, cluster = (key[rows] for key in _keys(first))
    cell, x, y = _numbered(task, n), first.value.to_numpy()[rows], second.value.to_numpy()[others]
    rows = np.lexsort((y, x, cell))  # so that the ids cannot change a last digit
    rows = rows[np.bincount(cell)[cell[rows]] >= FEWEST_DRAWS_IN_CELL]
    cell, cluster = _numbered(cell[rows]), _numbered(cluster[rows])
    sizes, clusters = np.bincount(cell), len(np.bincount(cluster))
    if len(sizes) < FEWEST_CELLS:
        return Effect(clusters)
    (x_cell, x), (y_cell, y) = _split(cell, x[rows]), _split(cell, y[rows])
    scale = sqrt(fsum(x_cell**2) * fsum(y_cell**2))
    if scale < ROUNDING:
        return Effect(clusters)

    draws = sizes[cell]
    pairs = draws * (draws - 1)
    own_products = np.bincount(cell, x * y)[cell]
    # The two grand means come from the same draws too. This term removes that bias.
    x_draw, y_draw = (np.bincount(cluster, each / np.sqrt(pairs)) for each in (x, y))
    covariance = fsum(x_cell * y_cell) - fsum(x * y / pairs) + fsum(x_draw * y_draw) / len(sizes)
    linear = (x * y_cell[cell] + y * x_cell[cell]) / (draws - 1)
    quadratic = 2 * (x * y - own_products / draws) / ((draws - 1) * (draws - 2))
    error = _jackknife(np.bincount(cluster, quadratic - linear))
    least = LEAST_CHANGE * float((np.hypot(x_cell, y_cell) / sizes).max())
    size = min(max(covariance / scale, -1), 1)
    return Effect(clusters, size, max(error, least) / scale, _df(np.bincount(cluster, 1 / pairs)))


def _keys(units: pd.DataFrame) -> list[NDArray[Any]]:
    return [units.task.cat.codes.to_numpy(), units.n.to_numpy(), units.cluster.to_numpy()]


def _numbered(first: NDArray[Any], *others: NDArray[Any]) -> Ints:
    """The keys' distinct combinations as 0, 1, 2, … in rising order, as `np.bincount` needs."""
    group = np.unique(first, return_inverse=True)[1]
    return _numbered(group * len(group) + _numbered(*others)) if others else group


def _means(group: Ints, values: Floats) -> Floats:
    return np.bincount(group, values) / np.bincount(group)


def _split(cell: Ints, values: Floats) -> tuple[Floats, Floats]:
    """Each cell's distance from the mean of cells, and each value's distance from its cell."""
    means = _means(cell, values)
    return means - fsum(means) / len(means), values - means[cell]


def _jackknife(shifts: NDArray[Any]) -> float:
    return sqrt(fsum(shifts**2) * (len(shifts) - 1) / len(shifts))


def _df(weights: NDArray[Any]) -> float:
    """Satterthwaite's degrees of freedom: few, when a few clusters carry most of the weight."""
    return fsum(weights) ** 2 / fsum(weights**2) - 1
