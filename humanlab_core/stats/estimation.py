"""A mean and an interval for every measure, task and n."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
import pandas as pd

from humanlab_core.arrays import Flags, Floats, Ints
from humanlab_core.stats.intervals import Bounds, difference_interval, interval
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials

CELL = ["measure", "task", "n"]


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` bound a 95% interval, or are None; `units` counts draws or students."""

    measure: str
    task: str
    n: int
    estimate: float
    low: float | None
    high: float | None
    units: int


def estimates(trials: Trials) -> list[Estimate]:
    """One for each cell that has data, in order of measure, task and n.

    An estimate is the plain mean of the cell's units, which `units_of` defines. Its interval is
    from `intervals.interval`, or for the excess and the gap from `intervals.difference_interval`.

    Examples
    --------
    >>> from humanlab import simulate_trials, study_design
    >>> design = study_design(sizes=[5], tasks=["SSS"], rademacher=[])
    >>> cell = estimates(simulate_trials(design, students=40, learner="oracle"))[0]
    >>> cell.measure, cell.estimate, round(cell.high, 4), cell.units
    ('stability', 0.0, 0.1611, 20)
    """
    return estimates_from(units_of(trials))


def estimates_from(units: pd.DataFrame) -> list[Estimate]:
    cells, _ = cells_of(units)
    mean, squares, count, step = (cells[k].to_numpy() for k in ("value", "squares", "k", "step"))
    measures = cells.measure.tolist()
    low, high = bounds_of(measures, mean, squares, count, step)
    # One unit gives no variance. At an end of the range it is a yes or no, which needs none.
    least, most = limits_of(measures)
    known = (count > 1) | (mean == least) | (mean == most)
    columns = (each.tolist() for each in (cells.task, cells.n, mean))
    bounds = (or_none(bound, known) for bound in (low, high))
    return list(map(Estimate, measures, *columns, *bounds, count.tolist()))


def or_none(bounds: Floats, known: Flags) -> list[float | None]:
    return [bound if has else None for bound, has in zip(bounds.tolist(), known, strict=True)]


def cells_of(units: pd.DataFrame) -> tuple[pd.DataFrame, Ints]:
    """A row for each measure, task and n; and for each unit, the position of its row.

    A cell has `k` units, their mean `value` and `step`, and `squares`, which is Σ (x − mean)².
    """
    grouped = units.groupby(CELL)
    cells, cell = grouped[["value", "step"]].mean().reset_index(), np.asarray(grouped.ngroup())
    deviation = units.value.to_numpy() - cells.value.to_numpy()[cell]
    return cells.assign(k=np.bincount(cell), squares=np.bincount(cell, deviation**2)), cell


def typical_margin(cells: Sequence[Estimate]) -> float | None:
    """The median half-width of the cells' intervals, or None if none has an interval."""
    margins = [(c.high - c.low) / 2 for c in cells if c.low is not None and c.high is not None]
    return median(margins) if margins else None


def limits_of(measures: Sequence[str]) -> Bounds:
    """The least and the most that each of the measures can be."""
    least, most = np.array([MEASURES[name].range for name in measures], float).reshape(-1, 2).T
    return least, most


def bounds_of(
    measures: Sequence[str],
    mean: Floats,
    squares: Floats,
    count: Ints | Floats,
    step: Floats,
    df: Floats | None = None,
) -> Bounds:
    """For each mean, the kind of interval that suits its measure. The rest are its arguments."""
    limits = limits_of(measures)
    low, high = np.where(
        [MEASURES[name].is_difference for name in measures],
        difference_interval(mean, squares, count, limits, step, df),
        interval(mean, squares, count, limits, df),
    )
    return low, high
