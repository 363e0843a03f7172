"""The effects that findings rest on, with standard errors from a jackknife over clusters."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np

from humanlab_core.arrays import Floats, Ints
from humanlab_core.stats.units import Units
from humanlab_core.trials.grouping import Groups, total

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


def slope(units: Units, x: Floats, stratum: Ints) -> Effect:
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

    >>> same, draws = np.zeros(4, int), np.arange(4)
    >>> units = Units(same, same, draws, same, value=np.array([0.0, 0.5, 0.5, 1.0]))
    >>> effect = slope(units, np.array([0.0, 0.0, 1.0, 1.0]), stratum=same)
    >>> effect.size, round(effect.standard_error, 3), round(effect.df)
    (0.5, 0.433, 3)
    """
    strata = Groups(stratum)
    x = x - strata.mean(x)[strata.of_row]
    informative = (strata.sum(x * x) > ROUNDING)[strata.of_row]
    if not informative.any():
        return Effect(0)
    units, x, strata = units.where(informative), x[informative], Groups(stratum[informative])
    y = units.value - strata.mean(units.value)[strata.of_row]
    xx, xy = total(x * x), total(x * y)

    # What each sum loses when a cluster goes, the shift of its strata's means included.
    parts = Groups(units.cluster, strata.of_row)
    clusters = Groups(parts.shared(units.cluster))
    others = np.maximum(strata.sizes[parts.shared(strata.of_row)] - parts.sizes, 1)
    part_x, part_y = parts.sum(x), parts.sum(y)
    lost_xx = clusters.sum(parts.sum(x * x) + part_x * part_x / others)
    lost_xy = clusters.sum(parts.sum(x * y) + part_x * part_y / others)
    if (xx - lost_xx).min() < ROUNDING:
        return Effect(len(clusters), xy / xx)
    shifts = (xy - lost_xy) / (xx - lost_xx) - xy / xx
    least = LEAST_CHANGE * float(np.abs(x).max()) / xx
    return Effect(len(clusters), xy / xx, max(_jackknife(shifts), least), _df(lost_xx))


def association(first: Units, second: Units) -> Effect:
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

    >>> same, n = np.zeros(12, int), np.repeat([1, 2, 3, 4], 3)
    >>> rising, falling = (Units(same, n, np.arange(12), same, v) for v in (n / 4, 1 - n / 4))
    >>> round(association(rising, falling).size, 6)
    -1.0
    """
    units, other = _in_both(first, second)
    cells = Groups(units.task, units.n)
    enough = (cells.sizes >= FEWEST_DRAWS_IN_CELL)[cells.of_row]
    units, other = units.where(enough), other[enough]
    cells, clusters = Groups(units.task, units.n), Groups(units.cluster)
    if len(cells) < FEWEST_CELLS:
        return Effect(len(clusters))
    (x_cell, x), (y_cell, y) = _split(cells, units.value), _split(cells, other)
    scale = sqrt(total(x_cell**2) * total(y_cell**2))
    if scale < ROUNDING:
        return Effect(len(clusters))

    draws = cells.sizes[cells.of_row]
    pairs = draws * (draws - 1)
    own_products = cells.sum(x * y)[cells.of_row]
    # The two grand means come from the same draws too. This term removes that bias.
    centring = total(clusters.sum(x / np.sqrt(pairs)) * clusters.sum(y / np.sqrt(pairs)))
    covariance = total(x_cell * y_cell) - total(x * y / pairs) + centring / len(cells)
    linear = (x * y_cell[cells.of_row] + y * x_cell[cells.of_row]) / (draws - 1)
    quadratic = 2 * (x * y - own_products / draws) / ((draws - 1) * (draws - 2))
    error = _jackknife(clusters.sum(quadratic - linear))
    least = LEAST_CHANGE * float((np.hypot(x_cell, y_cell) / cells.sizes).max())
    size = min(max(covariance / scale, -1), 1)
    return Effect(len(clusters), size, max(error, least) / scale, _df(clusters.sum(1 / pairs)))


def _in_both(first: Units, second: Units) -> tuple[Units, Floats]:
    """The units that have both measures, and their values of the second."""
    both = Groups(np.append(first.cluster, second.cluster), np.append(first.task, second.task))
    of_first, of_second = np.split(both.of_row, [len(first.cluster)])
    values = np.empty(len(both))
    values[of_second] = second.value
    shared = both.sizes[of_first] == 2
    return first.where(shared), values[of_first[shared]]


def _split(cells: Groups, values: Floats) -> tuple[Floats, Floats]:
    """Each cell's distance from the mean of cells, and each value's distance from its cell."""
    means = cells.mean(values)
    return means - total(means) / len(means), values - means[cells.of_row]


def _jackknife(shifts: Floats) -> float:
    return sqrt(total(shifts**2) * (len(shifts) - 1) / len(shifts))


def _df(weights: Floats) -> float:
    """Satterthwaite's degrees of freedom: few, when a few clusters carry most of the weight."""
    return total(weights) ** 2 / total(weights**2) - 1
