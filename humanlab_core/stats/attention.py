"""Signs of how closely each student attended, and how error goes with each sign."""

from bisect import bisect_right
from collections.abc import Sequence

import pandas as pd

from humanlab_core.stats.averages import Average, averages

# A student is flagged for a value under these.
LEAST = {
    "accuracy": 0.5,
    "seconds_a_sum": 1,  # nobody reads, adds and types a two-digit sum in less
    "seconds_an_answer": 0.35,  # nor looks at an item and chooses its group, time after time
}


def error_by_student(blocks: pd.DataFrame) -> dict[int, float]:
    """The share of probes wrong, over the blocks that were unspoilt and in time.

    An excluded student has one too. `right` and `marked` count a block's answers.
    """
    usable = (blocks.kind == "stability") & ~blocks.spoilt & ~blocks.late & (blocks.marked > 0)
    sums = blocks[usable].groupby("participant")[["right", "marked"]].sum()
    errors = (sums.marked - sums.right) / sums.marked
    return dict(zip(errors.index.tolist(), errors.tolist(), strict=True))


def error_by_band(
    students: pd.DataFrame, sign: str, borders: Sequence[float]
) -> dict[int, Average]:
    """The mean `error` in each band of the column `sign` that holds someone, by the band's number.

    A border belongs to the band above it. Each `draw` weighs one: its students share probes.

    Examples
    --------
    >>> students = pd.DataFrame({"accuracy": [0.2, 0.5, 1], "error": [1, 0, 1], "draw": [1, 2, 3]})
    >>> [band.estimate for band in error_by_band(students, "accuracy", [0.5]).values()]
    [1.0, 0.5]
    """
    known = students.dropna(subset=["error", sign])
    bands = [bisect_right(borders, value) for value in known[sign]]
    return averages(known.error, by=bands, over=known.draw)
