"""Margins and detectable effects by formula, which is quick enough to compare many designs.

Each puts the variance from `spreads` through the analysis's own interval or test, and is infinite
where the analysis would give none. benchmarks/proposals.py checks them against whole simulations.
"""

from math import comb, inf, sqrt

import numpy as np
from scipy.special import stdtrit

from humanlab_core.design.random_labels import several_blocks
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import seats_of_a_draw
from humanlab_core.planner.power import WANTED_POWER
from humanlab_core.planner.spreads import spread_of
from humanlab_core.reporting.findings import CONFIDENCE
from humanlab_core.stats.effects import FEWEST_UNITS, LEAST_CHANGE
from humanlab_core.stats.intervals import interval
from humanlab_core.stats.measures import MEASURES


def _allowance(students: int) -> float:
    """How much wider than the formulas whole simulations can be. What she is told includes it.

    The formulas leave out that rules differ in their spread, and that the analysis widens its
    intervals for lopsided data, which a small class has more of. The numbers are fitted.
    """
    return 1.15 + 2 / students


def cell_margin(measure: str, spec: Spec, students: int) -> float:
    """Half the 95% interval of one task at one size. It only compares designs."""
    units = _units_a_task(measure, spec, students) / len(spec.sizes)
    if units < 2:
        return inf
    mean, variance, _ = spread_of(measure, spec)
    return _margin(measure, mean, variance, units, units - 1)


def task_margin(measure: str, spec: Spec, students: int) -> float:
    """Half the 95% interval of one task, pooled over its sizes.

    A student's b blocks of a task are one cluster, of variance shared + (variance − shared)/b.
    """
    units = _units_a_task(measure, spec, students)
    if units < 2 * len(spec.sizes):
        return inf
    mean, variance, shared = spread_of(measure, spec)
    clusters = min(units, students)
    variance = shared + (variance - shared) * clusters / units
    df = clusters * (1 - len(spec.sizes) / units)
    return _allowance(students) * _margin(measure, mean, variance, clusters, df)


def overfitting_margin(spec: Spec, students: int) -> float:
    """Half the 95% interval of overfitting, over all the rules and sizes."""
    draws, rules = _draws(spec, students), sum(map(bool, map(spec.most_studied_probes, spec.tasks)))
    if not rules or draws < 2 * len(spec.sizes):
        return inf
    mean, variance, shared = spread_of("overfitting", spec)
    of_a_draw = shared + (variance - shared) / rules
    df = draws - len(spec.sizes)
    return _allowance(students) * _margin("overfitting", mean, of_a_draw, draws, df)


def gap_between_rules(spec: Spec, students: int) -> float:
    """The least difference in error between two rules that `rank_tasks` finds 4 times in 5."""
    draws = _draws(spec, students)
    if len(spec.tasks) < 2 or draws < FEWEST_UNITS:
        return inf
    _, variance, shared = spread_of("error_both", spec)
    error = max(sqrt(2 * (variance - shared) / draws), LEAST_CHANGE / draws)
    return _allowance(students) * detectable(error, draws - 1, 0.05 / comb(len(spec.tasks), 2))


def fall_in_error(spec: Spec, students: int) -> float:
    """The least fall from the smallest size to the largest that the findings see 4 times in 5."""
    draws = _draws(spec, students)
    if not spec.tasks or len(spec.sizes) < 2 or draws < max(FEWEST_UNITS, len(spec.sizes)):
        return inf
    _, variance, shared = spread_of("error_both" if spec.tests_both_sides else "error", spec)
    of_a_draw = shared + (variance - shared) / len(spec.tasks)
    doublings = np.log2(spec.sizes)
    error = float(np.ptp(doublings)) * sqrt(of_a_draw / (draws * doublings.var()))
    return _allowance(students) * detectable(error, draws - 2, 1 - CONFIDENCE)


def _draws(spec: Spec, students: int) -> int:
    return students // len(seats_of_a_draw(spec))


def _units_a_task(measure: str, spec: Spec, students: int) -> float:
    if measure == "stability_floor" and spec.students_per_side < 2:
        return 0
    if measure != "rademacher":
        return _draws(spec, students) if spec.tasks else 0
    tasks = len(set(spec.rademacher))
    if not tasks:
        return 0
    if spec.several_random_blocks:
        return students * len(several_blocks(spec, 0)) / tasks
    return students if spec.one_student_a_draw else students / tasks


def _margin(measure: str, mean: float, variance: float, count: float, df: float) -> float:
    means, squares, counts, dfs = np.array([[mean], [variance * df], [count], [df]])
    low, high = interval(means, squares, counts, MEASURES[measure].range, dfs)
    return float(high[0] - low[0]) / 2


def detectable(standard_error: float, df: float, level: float) -> float:
    """The effect that a two-sided t test at this level finds 4 times in 5."""
    return standard_error * float(stdtrit(df, 1 - level / 2) + stdtrit(df, WANTED_POWER))
