"""Estimates pooled over sizes, over tasks and over both, with intervals that allow for clusters."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np
import pandas as pd

from humanlab_core.arrays import Ints
from humanlab_core.stats.estimation import bounds_of, cells_of, limits_of, or_none
from humanlab_core.stats.intervals import NO_SPREAD, allow_for_skew
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials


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
    return pooled_from(units_of(trials), trials.blocks)


def pooled_from(units: pd.DataFrame, blocks: pd.DataFrame) -> list[Pooled]:
    """`blocks` are the table's. They tell which cells are missing."""
    if units.empty:
        return []
    cells, cell_of_unit = cells_of(units)
    places = list(zip(*(cells[key].tolist() for key in ("measure", "task", "n")), strict=True))
    # Each cell is in three pools: its task's, its size's, and that of all its measure's cells.
    members: dict[tuple[str, str | None, int | None], list[int]] = {}
    for row, (measure, task, n) in enumerate(places):
        for key in (measure, task, None), (measure, None, n), (measure, None, None):
            members.setdefault(key, []).append(row)
    rank = {name: place for place, name in enumerate(MEASURES)}
    keys = sorted(members, key=lambda k: (rank[k[0]], k[1] is None, k[2] is None, k[2] or 0))
    found = _means_of_cells(units, cells, cell_of_unit, [members[key] for key in keys])

    # A task that has answers, but no unit yet, is missing from the pools over tasks.
    sizes = sorted(blocks.n.unique().tolist())
    tasks = {
        kinds: blocks.task[blocks.kind.isin(kinds)].unique().sort_values().tolist()
        for kinds in {MEASURES[measure].kinds for measure, _, _ in keys}
    }
    pools = []
    for (measure, task, n), numbers in zip(keys, found, strict=True):
        own_tasks = tasks[MEASURES[measure].kinds] if task is None else [task]
        grid = [(each, size) for each in own_tasks for size in (sizes if n is None else [n])]
        present = [places[row][1:] for row in members[measure, task, n]]
        missing = [Cell(*cell) for cell in sorted(set(grid) - set(present), key=grid.index)]
        pools.append(Pooled(measure, task, n, *numbers, [Cell(*c) for c in present], missing))
    return pools


def _means_of_cells(
    units: pd.DataFrame, cells: pd.DataFrame, cell_of_unit: Ints, pools: list[list[int]]
) -> list[tuple[float, float | None, float | None, int]]:
    """For each pool of rows of `cells`: the estimate, its bounds and the number of clusters."""
    means, steps, measure_of = (cells[name].tolist() for name in ("value", "step", "measure"))
    estimate, step = (np.array([fmean(of[c] for c in p) for p in pools]) for of in (means, steps))
    measures, size = [measure_of[pool[0]] for pool in pools], np.array(list(map(len, pools)))
    least, most = limits_of(measures)

    # Each unit's part of its cell's mean, and of that mean's error.
    k, others = (each.to_numpy()[cell_of_unit] for each in (cells.k, (cells.k - 1).clip(lower=1)))
    parts = {
        "error": (units.value.to_numpy() - np.take(means, cell_of_unit)) / np.sqrt(k * others),
        "weight": 1 / k,
        "correction": k / others,
        "alone": k == 1,
        "units": np.ones(len(k)),
    }
    pool_of = np.repeat(np.arange(len(pools)), size)[np.argsort(np.concatenate(pools))]
    three_pools = pool_of.reshape(-1, 3)[cell_of_unit].ravel()
    # Keys that are not columns would be printed, slowly, for an error that pandas then catches.
    clusters = (
        pd.DataFrame({name: part.repeat(3) for name, part in parts.items()}, dtype=float)
        .assign(pool=three_pools, cluster=units.cluster.to_numpy().repeat(3))
        .groupby(["pool", "cluster"], sort=False)
        .sum()
    )
    # Sorted, so that the ids cannot change a last digit.
    order = np.lexsort(clusters.to_numpy().T)
    pool = clusters.index.get_level_values(0).to_numpy()[order]
    error, weight, correction, alone, counted = clusters.to_numpy()[order].T
    error, weight = error / size[pool], weight / size[pool]

    # Added without its sign, so that a lone unit never cancels its cluster's other units.
    unseen = alone * ((most - least) / 2 / size)[pool]
    variance = np.bincount(pool, (np.abs(error) + unseen) ** 2)
    count = 1 / np.bincount(pool, weight**2)
    df = np.maximum(1 / (count**2 * np.bincount(pool, weight**4 * correction / counted)), 1)
    bounds = bounds_of(measures, estimate, variance * count * df, count, step, df)
    skew = np.where(size > 1, np.bincount(pool, error**3) / np.maximum(variance, NO_SPREAD), 0)
    has_spread = np.bincount(pool, counted - alone) > 0
    low, high = (or_none(each, has_spread) for each in allow_for_skew(bounds, skew, (least, most)))
    return list(zip(estimate.tolist(), low, high, np.bincount(pool).tolist(), strict=True))
