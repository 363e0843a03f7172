"""Contrasts: one group's estimates minus another's, over the cells that both have."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import hypot
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from humanlab_core.errors import InputError
from humanlab_core.phrases import counted, signed
from humanlab_core.stats.effects import FEWEST_UNITS, Verdict
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.pooling import Cell, Pooled, pooled_from
from humanlab_core.stats.units import Units
from humanlab_core.trials.table import Trials

TESTED = ("stability", "error_both", "rademacher")
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Contrast:
    """`effect` is `second` minus `first`, for one task or, with `task` None, for all.

    `low` and `high` bound an interval at the level `confidence`, or are None for too little data.
    `verdict` is None where there is no test, and else `supported` (the groups differ) exactly when
    the interval leaves out 0. `units` counts both groups' draws or students.
    """

    measure: str
    task: str | None
    first: str
    second: str
    effect: float
    low: float | None
    high: float | None
    verdict: Verdict | None
    confidence: float
    units: int
    cells: list[Cell]

    @property
    def sentence(self) -> str:
        title, basis = (
            MEASURES[self.measure].title,
            counted(self.units, MEASURES[self.measure].unit),
        )
        lead = f"{title}: {self.second} minus {self.first} is {signed(self.effect)}"
        if self.low is None or self.high is None:
            return f"{lead}, but that rests on too little: {basis}."
        return f"{lead} (between {signed(self.low)} and {signed(self.high)}, from {basis})."


class Difference(NamedTuple):
    effect: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Sample:
    """One group's units, and what is computed from them once. `trials` is the group's outline."""

    name: str
    trials: Trials
    units: dict[str, Units]

    @cached_property
    def pooled(self) -> list[Pooled]:
        return pooled_from(self.units, self.trials)

    @cached_property
    def cells(self) -> Mapping[str, frozenset[Cell]]:
        """For each measure, the cells that have data."""
        overall = (pool for pool in self.pooled if pool.task is None and pool.n is None)
        return dict.fromkeys(MEASURES, frozenset[Cell]()) | {
            pool.measure: frozenset(pool.cells) for pool in overall
        }

    def pooled_over(self, measure: str, cells: frozenset[Cell]) -> list[Pooled]:
        """The measure's pooled estimates, as if the group had only those cells."""
        if cells >= self.cells[measure]:
            return [pool for pool in self.pooled if pool.measure == measure]
        units, kept = self.units[measure], np.zeros(len(self.units[measure].n), bool)
        for cell in cells:
            kept |= (units.task == self.trials.task_names.index(cell.task)) & (units.n == cell.n)
        return pooled_from({measure: units.where(kept)}, self.trials) if kept.any() else []


def contrasts_from(samples: Sequence[Sample]) -> list[Contrast]:
    """Each later group against the first: for each measure, all tasks and then each task."""
    pairs = [
        (second.name, *pools) for second in samples[1:] for pools in _matched(samples[0], second)
    ]
    level = corrected_confidence(sum(_is_tested(first) for _, first, _ in pairs))
    contrasts = []
    for name, first, second in pairs:
        tested = _is_tested(first)
        confidence = level if tested else CONFIDENCE
        found = difference(first, second, confidence)
        contrasts.append(
            Contrast(
                *(first.measure, first.task, samples[0].name, name),
                *(found.effect, found.low, found.high),
                verdict=_verdict(found) if tested else None,
                confidence=confidence,
                units=first.units + second.units,
                cells=first.cells,
            )
        )
    return contrasts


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
    ...     return Pooled("error", None, None, k / n, *wilson(k / n, n), n, [], [])
    >>> np.round(difference(share(48, 80), share(56, 70)), 4).tolist()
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


def _is_tested(pool: Pooled) -> bool:
    return pool.task is None and pool.measure in TESTED


def _verdict(found: Difference) -> Verdict:
    differ = found.low is not None and found.high is not None and not found.low <= 0 <= found.high
    return "supported" if differ else "not enough data"


def _matched(first: Sample, second: Sample) -> Iterator[tuple[Pooled, Pooled]]:
    shared = {name: first.cells[name] & second.cells[name] for name in MEASURES}
    if not any(shared.values()):
        raise InputError(
            f"{first.name} and {second.name} have no cell in common, so they cannot be compared: "
            f"{_holdings(first)}, and {_holdings(second)}. "
            "Groups need answers to the same task at the same n."
        )
    for measure, cells in shared.items():
        ours, theirs = (
            {pool.task: pool for pool in sample.pooled_over(measure, cells) if pool.n is None}
            for sample in (first, second)
        )
        for task in sorted(ours, key=lambda task: task is not None):
            yield ours[task], theirs[task]


def _holdings(sample: Sample) -> str:
    cells = frozenset[Cell]().union(*sample.cells.values())
    if not cells:
        return f"{sample.name} has no answers that count"
    tasks, sizes = sorted({cell.task for cell in cells}), sorted({cell.n for cell in cells})
    return f"{sample.name} has {', '.join(tasks)} at n = {', '.join(map(str, sizes))}"
