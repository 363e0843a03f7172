"""Contrasts: one group's estimates minus another's, over the cells that both have."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from humanlab_core.errors import InputError
from humanlab_core.phrases import counted, signed
from humanlab_core.stats.contrasts import (
    CONFIDENCE,
    TESTED,
    Difference,
    corrected_confidence,
    difference,
)
from humanlab_core.stats.effects import Verdict
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.pooling import Cell, Pooled, pooled_from
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials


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


class Sample:
    """One group's units, and what is computed from them once."""

    def __init__(self, name: str, trials: Trials) -> None:
        self.name, self.students = name, trials.students
        self.blocks, self.units = trials.blocks, units_of(trials)

    @cached_property
    def pooled(self) -> list[Pooled]:
        return pooled_from(self.units, self.blocks)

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
        units = self.units[self.units.measure == measure]
        place = pd.MultiIndex.from_frame(units[["task", "n"]])
        return pooled_from(units[place.isin([(cell.task, cell.n) for cell in cells])], self.blocks)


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
