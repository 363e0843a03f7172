"""How wide the intervals will be, and how many students make them narrow enough."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import ceil, inf, sqrt
from statistics import fmean

from humanlab_core.planner.simulations import Budget, Simulations
from humanlab_core.stats.estimation import Estimate, estimates_from
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.pooling import Pooled, pooled_from

WORK = 150_000
SEARCH_STEPS = 5
# A margin is promised only if at least this share of a measure's cells get an interval.
ENOUGH_INTERVALS = 0.5


@dataclass(frozen=True)
class Precision:
    """`width` is high − low of a 95% interval, on average over the cells; `widest` is that of
    the worst cell. `units` is the number of draws or students in a cell. `with_interval` is the
    share of all the design's cells that get an interval, and the widths are of those alone."""

    measure: str
    width: float
    widest: float
    units: float
    with_interval: float = 1

    @property
    def margin(self) -> float:
        return self.width / 2


def precision(simulations: Simulations, students: int) -> tuple[list[Precision], list[str]]:
    """The measures that get a margin, and the names of those whose cells mostly get no interval.

    Past the class simulated, widths go as 1/√N.
    """
    budget = simulations.budget(students, WORK, 1)
    growth = students / budget.students
    simulated = _simulated(simulations, budget)
    margins = [_scaled(of, growth) for of in simulated if of.with_interval >= ENOUGH_INTERVALS]
    return margins, [of.measure for of in simulated if of.with_interval < ENOUGH_INTERVALS]


def pooled_precision(simulations: Simulations, students: int) -> list[Precision]:
    """As `precision`, for one task pooled over its sizes. `units` counts its clusters."""
    budget = simulations.budget(students, WORK, 1)
    pools = defaultdict(list)
    for study in simulations.studies(budget):
        for pool in pooled_from(study.units, study.blocks):
            if pool.task and not pool.missing:
                pools[pool.measure].append(pool)
    summed = (_summed_up(pools[name], budget.studies) for name in MEASURES if name in pools)
    growth = students / budget.students
    return [_scaled(of, growth) for of in summed if of.with_interval >= ENOUGH_INTERVALS]


def _scaled(of: Precision, growth: float) -> Precision:
    shrink = sqrt(growth)
    return replace(of, width=of.width / shrink, widest=of.widest / shrink, units=of.units * growth)


def _simulated(simulations: Simulations, budget: Budget) -> list[Precision]:
    cells = defaultdict(list)
    for study in simulations.studies(budget):
        for cell in estimates_from(study.units):
            cells[cell.measure].append(cell)
    cells_a_task = budget.studies * len(simulations.spec.sizes)
    return [_summed_up(cells[name], cells_a_task) for name in MEASURES if name in cells]


def _summed_up(cells: Sequence[Estimate | Pooled], cells_a_task: int) -> Precision:
    """`cells` are one measure's, from all the studies. A size that nobody sat is not among them."""
    widths = defaultdict(list)
    for cell in cells:
        if cell.low is not None and cell.high is not None:
            widths[cell.task, cell.n].append(cell.high - cell.low)
    means = [fmean(of_cell) for of_cell in widths.values()] or [inf]
    return Precision(
        cells[0].measure,
        width=fmean(means),
        widest=max(means),
        units=fmean(cell.units for cell in cells),
        with_interval=sum(map(len, widths.values()))
        / (cells_a_task * len({cell.task for cell in cells})),
    )


def students_for_width(simulations: Simulations, measure: str, width: float) -> int:
    """About the smallest class, in whole rounds of draws, whose mean interval is no wider.

    Each guess comes from the last by the 1/√N law, and is kept between what is known to be too
    few and enough, because small classes do not follow that law.
    """

    @cache
    def simulated_width(budget: Budget) -> float:
        return next(of.width for of in _simulated(simulations, budget) if of.measure == measure)

    too_few, enough = 1, None  # in rounds; one draw in a cell says nothing of the spread
    rounds = 10
    for _ in range(SEARCH_STEPS):
        students = rounds * simulations.students_a_round
        budget = simulations.budget(students, WORK, 1)
        ratio = simulated_width(budget) * sqrt(budget.students / students) / width
        too_few, enough = (rounds, enough) if ratio > 1 else (too_few, rounds)
        rounds = max(ceil(rounds * ratio**2), too_few + 1)
        if enough == too_few + 1:
            return enough * simulations.students_a_round
        rounds = min(rounds, enough - 1) if enough else rounds
    return rounds * simulations.students_a_round
