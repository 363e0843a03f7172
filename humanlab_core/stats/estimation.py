"""A mean and an interval for every measure, task and n."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from humanlab_core.arrays import Floats, Ints
from humanlab_core.stats.intervals import Bounds, difference_interval, interval
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.units import Units, units_of
from humanlab_core.trials.grouping import Groups
from humanlab_core.trials.table import Trials

DIFFERENCES = ("stability_excess", "gap")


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
    return estimates_from(units_of(trials), trials.task_names)


def estimates_from(units: dict[str, Units], task_names: tuple[str, ...]) -> list[Estimate]:
    return [cell for name in MEASURES for cell in cell_estimates(name, units[name], task_names)]


def typical_margin(cells: Sequence[Estimate]) -> float | None:
    """The median half-width of the cells' intervals, or None if none has an interval."""
    margins = [(c.high - c.low) / 2 for c in cells if c.low is not None and c.high is not None]
    return median(margins) if margins else None


def cell_estimates(measure: str, units: Units, task_names: tuple[str, ...]) -> list[Estimate]:
    cells = Groups(units.task, units.n)
    mean = cells.mean(units.value)
    squares = cells.sum((units.value - mean[cells.of_row]) ** 2)
    low, high = bounds_of(measure, mean, squares, cells.sizes, cells.mean(units.step))
    # One unit gives no variance. At an end of the range it is a yes or no, and Wilson needs none.
    known = (cells.sizes > 1) | np.isin(mean, MEASURES[measure].range)
    columns = cells.shared(units.task), cells.shared(units.n), mean, low, high, cells.sizes, known
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [
        Estimate(measure, task_names[task], n, value, a if has else None, b if has else None, count)
        for task, n, value, a, b, count, has in rows
    ]


def bounds_of(
    measure: str,
    mean: Floats,
    squares: Floats,
    count: Ints | Floats,
    step: Floats,
    df: Floats | None = None,
) -> Bounds:
    """The kind of interval that suits the measure. The arguments are that interval's."""
    limits = MEASURES[measure].range
    if measure in DIFFERENCES:
        return difference_interval(mean, squares, count, limits, step, df)
    return interval(mean, squares, count, limits, df)
