"""The bound that the students' own Rademacher complexity puts on their generalisation gap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from humanlab_core.design.tasks import Task
from humanlab_core.stats.estimation import Estimate
from humanlab_core.theory.bounds import rademacher_bound
from humanlab_core.theory.quantities import Number


@dataclass(frozen=True)
class GapBound:
    """`rademacher_bound` at an estimated complexity. `low` and `high` are at its 95% limits."""

    complexity: Estimate
    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class GapCheck:
    """A cell's measured gap, with the bound for its domain and n, and its stability."""

    gap: Estimate
    bound: GapBound | None
    stability: Estimate | None

    @property
    def exceeds_complexity(self) -> bool:
        """R alone bounds a mean gap, so a gap clearly above R shows that R was measured too low."""
        if not self.bound or self.bound.complexity.high is None or self.gap.low is None:
            return False
        return self.gap.low > max(0, self.bound.complexity.high)


def gap_bounds(estimates: Sequence[Estimate], delta: Number) -> list[GapBound]:
    return [bound_from(cell, delta) for cell in estimates if cell.measure == "rademacher"]


def bound_from(complexity: Estimate, delta: Number) -> GapBound:
    """R + √(ln(1/δ) / 2n), as in `rademacher_bound`, at an estimate of R and at its limits.

    >>> bound = bound_from(Estimate("rademacher", "RS", 25, 0.36, 0.2, 0.5, 30), delta=0.05)
    >>> [round(each, 3) for each in (bound.low, bound.value, bound.high)]
    [0.445, 0.605, 0.745]
    """

    def at(r: float) -> float:
        # An estimate can fall below 0 by chance. A class's complexity cannot.
        return rademacher_bound(min(max(r, 0), 1), complexity.n, delta)

    low, high = (None if end is None else at(end) for end in (complexity.low, complexity.high))
    return GapBound(complexity, at(complexity.estimate), low, high)


def gap_checks(
    estimates: Sequence[Estimate], tasks: Mapping[str, Task], delta: Number
) -> list[GapCheck]:
    """Pairs each gap with the complexity measured on the same domain, at the same n.

    The gap is `overfitting`, where that was measured. Where roles keep examples and probes apart,
    no bound holds.
    """
    measure = "overfitting" if any(cell.measure == "overfitting" for cell in estimates) else "gap"
    bounds = {
        (tasks[each.complexity.task].domain, each.complexity.n): each
        for each in gap_bounds(estimates, delta)
    }
    stability = {(cell.task, cell.n): cell for cell in estimates if cell.measure == "stability"}
    return [
        GapCheck(gap, bounds.get((tasks[gap.task].domain, gap.n)), stability.get((gap.task, gap.n)))
        for gap in estimates
        if gap.measure == measure and not tasks[gap.task].role_column
    ]
