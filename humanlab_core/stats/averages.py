"""Means with intervals, for the pages that group answers in other ways than the measures do."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from humanlab_core.stats.intervals import interval


class Average(NamedTuple):
    """`low` and `high` bound a 95% interval, or are None."""

    estimate: float
    low: float | None
    high: float | None
    units: int


def averages(shares: ArrayLike, *, by: ArrayLike, over: ArrayLike) -> dict[int, Average]:
    """The mean of `shares`, each from 0 to 1, for every whole number in `by`.

    Shares with the same `over`, such as a draw's, are not independent. They are averaged first,
    into one unit. The estimate is the mean of the units, with the interval of `intervals.interval`.

    Examples
    --------
    Draw 8 has three answers and draw 9 has one, but they weigh the same:

    >>> found = averages([1, 1, 1, 0], by=[5, 5, 5, 5], over=[8, 8, 8, 9])
    >>> found[5].estimate, found[5].units
    (0.5, 2)
    """
    rows = pd.DataFrame({"by": np.asarray(by, np.int64), "over": np.asarray(over, np.int64)})
    # Sorted, so that the order of the shares cannot change a last digit.
    rows = rows.assign(share=np.asarray(shares, float)).sort_values("share")
    cells = rows.groupby(["by", "over"]).share.mean().sort_values().groupby("by")
    mean, size = cells.mean(), np.asarray(cells.size(), float)
    low, high = interval(mean.to_numpy(), cells.var(ddof=0).to_numpy() * size, size, (0, 1))
    columns = (column.tolist() for column in (mean.index, mean, low, high, cells.size()))
    return {
        key: Average(value, a, b, count)
        if count > 1 or value in (0, 1)
        else Average(value, None, None, count)
        for key, value, a, b, count in zip(*columns, strict=True)
    }
