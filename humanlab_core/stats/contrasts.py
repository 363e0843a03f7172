"""The difference between two independent groups' pooled estimates."""

from math import hypot
from typing import NamedTuple

from scipy.special import stdtrit

from humanlab_core.stats.effects import FEWEST_UNITS
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.pooling import Pooled

TESTED = ("stability", "error_both", "rademacher")
CONFIDENCE = 0.95


class Difference(NamedTuple):
    effect: float
    low: float | None = None
    high: float | None = None


def corrected_confidence(tests: int) -> float:
    """Bonferroni's level, at which all the tests' intervals hold together 95% of the time."""
    return 1 - (1 - CONFIDENCE) / max(tests, 1)


def difference(first: Pooled, second: Pooled, confidence: float = CONFIDENCE) -> Difference:
    """The second estimate minus the first, for independent groups.

    With estimates a and b, and 95% intervals (la, ha) and (lb, hb), the interval runs from

        b − a − √((b − lb)² + (ha − a)²)   to   b − a + √((hb − b)² + (a − la)²).

    It so inherits the groups' allowance for clusters, for lopsided shares and for equal units.
    At another level both margins grow by the ratio of Student's t, at Welch's degrees of freedom.

    References
    ----------
    Newcombe, R. G. (1998). Interval estimation for the difference between independent proportions:
    comparison of eleven methods. Statistics in Medicine 17, 873–890. The example is from there.

    Zou, G. Y. and Donner, A. (2008). Construction of confidence limits about effect measures: a
    general approach. Statistics in Medicine 27, 1693–1702.

    Examples
    --------
    >>> from humanlab_core.stats.intervals import wilson
    >>> def share(k, n):
    ...     return Pooled("error", None, None, k / n, *map(float, wilson(k / n, n)), n, [], [])
    >>> [round(each, 4) for each in difference(share(48, 80), share(56, 70))]
    [0.2, 0.0524, 0.3339]
    """
    effect = second.estimate - first.estimate
    if first.low is None or first.high is None or second.low is None or second.high is None:
        return Difference(effect)
    if first.units + second.units < FEWEST_UNITS:
        return Difference(effect)
    a, b = (first.high - first.low) ** 2, (second.high - second.low) ** 2
    df = (a + b) ** 2 / (a**2 / max(first.units - 1, 1) + b**2 / max(second.units - 1, 1))
    stretch = float(stdtrit(df, (1 + confidence) / 2) / stdtrit(df, (1 + CONFIDENCE) / 2))
    below = stretch * hypot(second.estimate - second.low, first.high - first.estimate)
    above = stretch * hypot(second.high - second.estimate, first.estimate - first.low)
    least, most = MEASURES[first.measure].range
    return Difference(effect, max(effect - below, least - most), min(effect + above, most - least))
