"""95% intervals for the mean of a few bounded values. benchmarks/precision.py checks them."""

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from humanlab_core.arrays import Floats, Ints

Z = float(ndtri(0.975))
# Added to both sums of squares in the effective sample size, which keeps it finite.
PRIOR_SQUARES = 0.01
# A sum of squares below this is rounding error: the units are equal.
NO_SPREAD = 1e-18
# Below this many units, Wilson's interval can cover as seldom as 84% of the time.
SMALL_CELL = 9 - 1e-9  # less a rounding error, which a pool's count may have

Bounds = tuple[Floats, Floats]
Limits = Bounds | tuple[float, float]


def wilson(share: Floats, size: Ints | Floats) -> Bounds:
    """Wilson's 95% score interval for a share p of k trials.

        (p + z²/2k ± z √(p (1 − p)/k + z²/4k²)) / (1 + z²/k)

    References
    ----------
    Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference.
    JASA 22, 209–212.

    Newcombe, R. G. (1998). Two-sided confidence intervals for the single proportion: comparison of
    seven methods. Statistics in Medicine 17, 857–872. The example is from there.

    Examples
    --------
    >>> np.round(wilson(81 / 263, 263), 4).tolist()
    [0.2553, 0.3662]
    """
    weight = Z**2 / size
    centre = share + weight / 2
    margin = np.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = (centre - margin) / (1 + weight), (centre + margin) / (1 + weight)
    return np.where(share > 0, low, 0), np.where(share < 1, high, 1)


def clopper_pearson(share: Floats, size: Ints | Floats) -> Bounds:
    """The exact 95% interval for a share p of k trials, which never covers less than 95%.

    It runs from the 2.5% point of Beta(kp, k − kp + 1) to the 97.5% point of Beta(kp + 1, k − kp).

    References
    ----------
    Clopper, C. J. and Pearson, E. S. (1934). The use of confidence or fiducial limits illustrated
    in the case of the binomial. Biometrika 26, 404–413. The example is from Newcombe (1998).

    Examples
    --------
    >>> np.round(clopper_pearson(1 / 29, 29), 4).tolist()
    [0.0009, 0.1776]
    """
    yes, no = share * size, (1 - share) * size
    low, high = betaincinv(yes, no + 1, 0.025), betaincinv(yes + 1, no, 0.975)
    return np.where(share > 0, low, 0), np.where(share < 1, high, 1)


def interval(
    mean: Floats,
    squares: Floats,
    count: Ints | Floats,
    limits: Limits,
    df: Floats | None = None,
) -> Bounds:
    """A 95% interval for the mean of k units within `limits`. `squares` is Σ (x − mean)².

    It is `wilson` for p, the mean as a share of the range, at the effective sample size

        k × max(1, (z/t)² × (k p (1 − p) range² + 0.01) / (k s² + 0.01)),

    where s² is the units' variance and t is Student's, at `df` degrees of freedom, by default
    k − 1. Units that are all 0 or 1 get Wilson's own interval. Where that size is below 9,
    `clopper_pearson` takes Wilson's place.

    A few units may agree by luck, and then s² is far too small. So the interval also holds what
    the mean would be with u more units at either limit, (k × mean + u × limit) / (k + u). Here
    u = 1, or z² when all units are equal: Wilson's bound on the share that differ, with none seen,
    is z² / (k + z²).

    References
    ----------
    Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for proportions with small
    expected number of positive counts estimated from survey data. Survey Methodology 24, 193–201,
    for the effective sample size and its (z/t)² factor. The 0.01 and u are humanlab's own.

    Examples
    --------
    Eleven draws, with mean 0.3 and standard deviation 0.1:

    >>> np.round(interval(0.3, 10 * 0.1**2, 11, (0, 1)), 2).tolist()
    [0.24, 0.37]

    Four guessers who all score 2/3 on `rademacher_abs` at n = 3, where the true mean is 1:

    >>> np.round(interval(2 / 3, 0, 4, (0, 2)), 2).tolist()
    [0.34, 1.32]
    """
    bounds = _at_effective_size(mean, squares, count, limits, df, PRIOR_SQUARES)
    return _with_unseen_units(bounds, mean, squares, count, limits, unseen=1)


def difference_interval(
    mean: Floats,
    squares: Floats,
    count: Ints | Floats,
    limits: Limits,
    step: Floats,
    df: Floats | None = None,
) -> Bounds:
    """As `interval`, for a difference that is near 0 in most draws and far above it in a few.

    A small cell may hold none of those few. For the upper limit, `step` (1 / the number of
    probes) therefore takes the place of 0.01, and of the one further unit. With fewer than 9
    units, it does so for the lower limit too.

    Examples
    --------
    Eleven draws of ten probes, with a mean excess of 0.02:

    >>> np.round(difference_interval(0.02, 0.03, 11, (-0.5, 1), step=1 / 10), 2).tolist()
    [-0.02, 0.1]
    """
    low, high = _at_effective_size(mean, squares, count, limits, df, PRIOR_SQUARES)
    prior = np.maximum(step, PRIOR_SQUARES)
    lower, higher = _at_effective_size(mean, squares, count, limits, df, prior)
    bounds = np.where(count < SMALL_CELL, np.minimum(low, lower), low), np.maximum(high, higher)
    return _with_unseen_units(bounds, mean, squares, count, limits, unseen=0)


def allow_for_skew(bounds: Bounds, skew: Floats, limits: Limits) -> Bounds:
    """Moves the bound on the side of the long tail outwards, by (1 + 2z²)/6 × `skew`.

    `skew` is Σ u³ / Σ u², where u is a cluster's part of the estimate's error. A few students
    who guess make such a tail, and a class that happens to hold too few of them shows both a
    shifted mean and too small a spread.

    References
    ----------
    Johnson, N. J. (1978). Modified t tests and confidence intervals for asymmetrical populations.
    JASA 73, 536–544, for the term. Leaving the other bound where it was is humanlab's own.

    Examples
    --------
    >>> np.round(allow_for_skew((0.2, 0.4), skew=0.01, limits=(0, 1)), 3).tolist()
    [0.2, 0.414]
    """
    shift = (1 + 2 * Z**2) / 6 * skew
    low, high = bounds[0] + np.minimum(shift, 0), bounds[1] + np.maximum(shift, 0)
    return np.maximum(low, limits[0]), np.minimum(high, limits[1])


def _at_effective_size(
    mean: Floats,
    squares: Floats,
    count: Ints | Floats,
    limits: Limits,
    df: Floats | None,
    prior: Floats | float,
) -> Bounds:
    least, span = limits[0], limits[1] - limits[0]
    share, df = (mean - least) / span, np.maximum(count - 1.0, 1) if df is None else df
    seen = squares * count / df + prior
    binomial = span**2 * count * share * (1 - share) + prior
    efficiency = binomial / seen * (Z / stdtrit(df, 0.975)) ** 2
    size = np.maximum(efficiency, 1.0) * count
    low, high = np.where(size < SMALL_CELL, clopper_pearson(share, size), wilson(share, size))
    return least + span * low, least + span * high


def _with_unseen_units(
    bounds: Bounds,
    mean: Floats,
    squares: Floats,
    count: Ints | Floats,
    limits: Limits,
    unseen: float,
) -> Bounds:
    # At a limit, equal units already have the interval of a share.
    equal = (squares < NO_SPREAD) & (limits[0] < mean) & (mean < limits[1])
    more = np.where(equal, Z**2, unseen)
    low, high = (mean + (limit - mean) * more / (count + more) for limit in limits)
    return np.minimum(bounds[0], low), np.maximum(bounds[1], high)
