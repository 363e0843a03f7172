"""Shares right on new items and on studied ones: the rows of the picture that leads the results."""

from collections.abc import Callable, Iterable, Sequence
from math import floor
from statistics import fmean
from typing import NamedTuple

from humanlab_core.stats.baselines import commoner_label
from humanlab_core.stats.estimation import Estimate
from humanlab_core.stats.pooling import Pooled

GUESSING = 0.5


class Share(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None


class Row(NamedTuple):
    """A rule, or with `task` None the coin flips, where new items are right half of the time.

    `no_memory` is the share of the coin flips that each sample's commoner label gets right.
    """

    task: str | None
    new: Share
    studied: Share | None
    no_memory: float | None = None

    @property
    def shares(self) -> list[Share]:
        return [self.new, self.studied] if self.studied else [self.new]


def share_right(rademacher: float) -> float:
    """The share of random labels that were reproduced, from Eq. 1."""
    return (1 + rademacher) / 2


def no_memory(score: Estimate | Pooled) -> float:
    """The share of a score's random labels that the commoner label gets right."""
    sizes = [cell.n for cell in score.cells] if isinstance(score, Pooled) else [score.n]
    return share_right(fmean(map(commoner_label, sizes)))


def rows_of(pooled: Iterable[Pooled]) -> list[Row]:
    """The rules from the best learnt to the worst, and then the coin flips."""
    pools = {(pool.measure, pool.task): pool for pool in pooled if pool.n is None}
    rows = []
    for (measure, task), error in pools.items():
        if measure == "error_both" and task:
            studied = pools.get(("studied_error", task))
            rows.append(Row(task, _share(error), _share(studied) if studied else None))
    rows.sort(key=lambda row: -row.new.value)
    if flips := pools.get(("rademacher", None)):
        rows.append(Row(None, Share(GUESSING), _share(flips, share_right), no_memory(flips)))
    return rows


def axis_start(rows: Sequence[Row]) -> float:
    """A tenth that leaves room for every interval, and for a number to the left of each mark."""
    shares = [share for row in rows for share in row.shares]
    ends = [min(share.value - 0.09, *share.interval or (1, 1)) for share in shares]
    return max(floor(10 * min([0.4, *ends])), 0) / 10


def _share(pool: Pooled, right: Callable[[float], float] = lambda error: 1 - error) -> Share:
    if pool.low is None or pool.high is None:
        return Share(right(pool.estimate))
    low, high = sorted((right(pool.low), right(pool.high)))
    return Share(right(pool.estimate), (low, high))
