"""Estimates pooled over sizes, over tasks and over both, with intervals that allow for clusters."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from humanlab_core.stats.estimation import bounds_of
from humanlab_core.stats.intervals import NO_SPREAD, allow_for_skew
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.units import Units, units_of
from humanlab_core.trials.grouping import Groups
from humanlab_core.trials.large_tables import outline
from humanlab_core.trials.table import RADEMACHER, Trials

OVER_SIZES, OVER_TASKS, OVER_BOTH = range(3)


@dataclass(frozen=True)
class Cell:
    task: str
    n: int


@dataclass(frozen=True)
class Pooled:
    """As `Estimate`, with `task` None over tasks and `n` None over sizes.

    It is the mean of `cells`. `missing` are the other cells of its tasks and sizes, with no data.
    `low` and `high` are None exactly when no cell has a second draw or student.
    """

    measure: str
    task: str | None
    n: int | None
    estimate: float
    low: float | None
    high: float | None
    units: int
    cells: list[Cell]
    missing: list[Cell]


def pooled(trials: Trials) -> list[Pooled]:
    """For each measure: each task over its sizes, each size over its tasks, and all cells.

    The estimate is the plain mean of K cells' estimates. A draw or a student may give a unit to
    several cells, and is then one cluster. With k units and mean m in a cell, its variance is

        Σ over clusters of (Σ over the cluster's units of (x − m) / (K √(k (k − 1))))².

    A cell of one unit shows no spread, so it is given the most that its range allows. The interval
    is `intervals.interval` with that variance, at Kish's effective number of clusters and
    Satterthwaite's degrees of freedom, widened by `intervals.allow_for_skew`. A single cell of
    two or more units keeps its own interval.

    References
    ----------
    Liang, K.-Y. and Zeger, S. L. (1986). Longitudinal data analysis using generalized linear
    models. Biometrika 73, 13–22, for the variance.

    Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear
    regression with multi-stage samples. Survey Methodology 28, 169–181, for its k − 1.

    Examples
    --------
    >>> from humanlab import simulate_trials, study_design
    >>> design = study_design(sizes=[3, 9], tasks=["SSS"], rademacher=[])
    >>> first = pooled(simulate_trials(design, students=40, learner="oracle"))[0]
    >>> first.measure, first.task, first.n, first.estimate, round(first.high, 4), first.units
    ('stability', 'SSS', None, 0.0, 0.1611, 20)
    """
    return pooled_from(units_of(trials), trials)


def pooled_from(units: Mapping[str, Units], trials: Trials) -> list[Pooled]:
    trials = outline(trials)
    sizes, random = np.unique(trials.n).tolist(), trials.kind == RADEMACHER
    # A task that has answers, but no unit yet, is missing from the pools over tasks.
    tasks = {
        unit: [trials.task_names[task] for task in np.unique(trials.task[rows]).tolist()]
        for unit, rows in (("draw", ~random), ("student", random))
    }
    return [
        pool
        for name, measure in MEASURES.items()
        if name in units and len(units[name].value)
        for pool in _pools(name, units[name], trials.task_names, tasks[measure.unit], sizes)
    ]


def _pools(
    measure: str, units: Units, names: tuple[str, ...], tasks: list[str], sizes: list[int]
) -> Iterator[Pooled]:
    # Each unit is in three pools: its task's, its size's, and that of all cells.
    scope = np.repeat([OVER_SIZES, OVER_TASKS, OVER_BOTH], len(units.value))
    pools = Groups(scope, np.concatenate([units.task, units.n, np.zeros_like(units.n)]))
    thrice = Units(*(np.tile(column, 3) for column in vars(units).values()))
    with_data = {Cell(names[t], n) for t, n in set(zip(*_lists(units.task, units.n), strict=True))}
    places = _lists(*map(pools.shared, (scope, thrice.task, thrice.n)))
    for over, position, size, (estimate, low, high, clusters) in zip(
        *places, _means_of_cells(measure, thrice, pools), strict=True
    ):
        task = names[position] if over == OVER_SIZES else None
        n = size if over == OVER_TASKS else None
        grid = [Cell(t, s) for t in ([task] if task else tasks) for s in ([n] if n else sizes)]
        found = [cell for cell in grid if cell in with_data]
        missing = [cell for cell in grid if cell not in with_data]
        yield Pooled(measure, task, n, estimate, low, high, clusters, found, missing)


def _means_of_cells(
    measure: str, units: Units, pools: Groups
) -> Iterator[tuple[float, float | None, float | None, int]]:
    """For each pool: the estimate, its bounds and the number of clusters."""
    cells, clusters = Groups(pools.of_row, units.task, units.n), Groups(pools.of_row, units.cluster)
    cells_of, clusters_of = (Groups(part.shared(pools.of_row)) for part in (cells, clusters))
    means, k = cells.mean(units.value), cells.sizes[cells.of_row]
    share, others = 1 / cells_of.sizes[pools.of_row], np.maximum(k - 1, 1)

    least, most = MEASURES[measure].range
    seen = clusters.sum(share * (units.value - means[cells.of_row]) / np.sqrt(k * others))
    # Added without its sign, so that a lone unit never cancels its cluster's other units.
    unseen = clusters.sum(share * (k == 1) * (most - least) / 2)
    variance = clusters_of.sum((np.abs(seen) + unseen) ** 2)

    weights = clusters.sum(share / k)
    count = 1 / clusters_of.sum(weights**2)
    df = np.maximum(1 / (count**2 * clusters_of.sum(weights**4 * clusters.mean(k / others))), 1)
    estimate, step = cells_of.mean(means), cells_of.mean(cells.mean(units.step))
    bounds = bounds_of(measure, estimate, variance * count * df, count, step, df)
    lean = clusters_of.sum(seen**3) / np.maximum(variance, NO_SPREAD) * (cells_of.sizes > 1)
    low, high = allow_for_skew(bounds, lean, (least, most))
    columns = _lists(estimate, low, high, clusters_of.sizes, pools.count(k > 1))
    for value, a, b, units_in_pool, has_spread in zip(*columns, strict=True):
        yield value, a if has_spread else None, b if has_spread else None, units_in_pool


def _lists(*columns: NDArray[Any]) -> list[list[Any]]:
    return [column.tolist() for column in columns]
