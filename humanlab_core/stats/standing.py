"""Where one student's score stands among the others'."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple


class Standing(NamedTuple):
    """There is no rank, and no band below `lower`: nobody learns that they came last."""

    band: Literal["upper", "middle", "lower"]
    percent_beaten: int


def standing(score: float, others: Sequence[float]) -> Standing:
    """`upper` is above more than half of the others, and `lower` is below more than two thirds.

    `others` are in rising order.

    >>> standing(0.8, [0.5, 0.6, 0.7, 0.9])
    Standing(band='upper', percent_beaten=75)
    """
    beaten, ahead = bisect_left(others, score), len(others) - bisect_right(others, score)
    percent_beaten = 100 * beaten // len(others)
    if 2 * beaten > len(others):
        return Standing("upper", percent_beaten)
    return Standing("lower" if 3 * ahead > 2 * len(others) else "middle", percent_beaten)
