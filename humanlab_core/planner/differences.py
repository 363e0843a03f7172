"""The smallest difference between conditions that a class can detect."""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import sqrt
from statistics import NormalDist, fmean, stdev

from humanlab_core.design import value_checks as checks
from humanlab_core.design.materials import Materials, assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.design.spec_parsing import CHECKS, checked
from humanlab_core.design.timeline import seats_of_a_draw
from humanlab_core.learners.builtin import Learner, find_learner
from humanlab_core.learners.forgetful import DEFAULT_LEARNER
from humanlab_core.planner.simulations import Budget, Simulations
from humanlab_core.stats.contrasts import TESTED, corrected_confidence, difference
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.pooling import Pooled, pooled_from

POWER = 0.8
WORK = 1_500_000
FEWEST_CLASSES, MOST_CLASSES = 40, 160
ENOUGH_INTERVALS = 0.9
# What each tested measure is for students who know everything, and for those who only guess.
EXTREMES = {"stability": (0, 0.5), "error_both": (0, 0.5), "rademacher": (1, 0)}
LIMITS = {
    "students": CHECKS["expected_students"],
    "conditions": checks.Whole(2, 6),
    "seed": CHECKS["seed"],
}


@dataclass(frozen=True)
class Detectable:
    """A true `difference` from the first condition gets a verdict with at least the chance `power`.

    It is None where the class is too small to detect any.
    """

    measure: str
    difference: float | None
    power: float = POWER


def detectable_differences(
    spec: Spec,
    students: int,
    conditions: int = 2,
    *,
    learner: str | Learner = DEFAULT_LEARNER,
    seed: int = 0,
    materials: Materials | None = None,
) -> list[Detectable]:
    """One for each tested measure that the design has. `students` counts the whole class.

    Conditions that do not differ are simulated, and contrasted as `analyse` would. A true
    difference d moves the interval by d, so it is detected if d exceeds the distance from 0 to
    the interval's far end. The answer is that distance's 80th percentile, by a normal curve.
    A condition that moves only some students adds to their spread, so the answer is then raised
    by `_if_only_some_move`.

    >>> from humanlab import study_design
    >>> found = detectable_differences(study_design(preset="class"), 90)
    >>> found[0].measure, round(found[0].difference, 1)
    ('stability', 0.2)
    """
    checked({"students": students, "conditions": conditions, "seed": seed}, LIMITS)
    simulations = Simulations(
        spec, materials or assemble_materials(spec), find_learner(learner), seed
    )
    measures = [
        name for name in TESTED if (spec.rademacher if name == "rademacher" else spec.tasks)
    ]
    seats = len(seats_of_a_draw(spec))
    # Conditions take whole draws, so some may have one more than the others.
    draws = [(students // seats + more) // conditions for more in (0, conditions // 2)]
    if not draws[0]:
        return [Detectable(name, None) for name in measures]
    budget = simulations.budget(draws[0] * seats, WORK, FEWEST_CLASSES)
    whole = budget.students == draws[0] * seats
    sizes = [each * seats for each in draws] if whole else [budget.students] * 2
    classes = min(max(budget.studies, FEWEST_CLASSES), MOST_CLASSES) // 2
    first, second = (
        _overall(replace(simulations, seed=2 * seed + side), Budget(size, classes), measures)
        for side, size in enumerate(sizes)
    )
    confidence = corrected_confidence(len(measures) * (conditions - 1))
    # Past the class simulated, differences go as 1/√N.
    shrink = 1 if whole else sqrt(budget.students * conditions / students)
    # A draw's students disagree together, but each makes their own mistakes.
    units = {name: draws[0] * (1 if name == "stability" else seats) for name in measures}
    return [
        Detectable(name, _smallest(first[name], second[name], confidence, shrink, units[name]))
        for name in measures
    ]


def _overall(
    simulations: Simulations, budget: Budget, measures: list[str]
) -> dict[str, list[Pooled]]:
    found = defaultdict(list)
    for study in simulations.studies(budget):
        units = study.units
        for pool in pooled_from(units[units.measure.isin(measures)], study.blocks):
            if pool.task is None and pool.n is None:
                found[pool.measure].append(pool)
    return found


def _smallest(
    first: list[Pooled], second: list[Pooled], confidence: float, shrink: float, units: int
) -> float | None:
    # A few pairings of the same classes cost little, and steady the answer.
    pairs = [
        pair
        for turn in range(8)
        for pair in zip(first, second[turn:] + second[:turn], strict=False)
    ]
    found = [difference(a, b, confidence) for a, b in pairs]
    ends = [
        (each.low, each.high) for each in found if each.low is not None and each.high is not None
    ]
    if len(ends) < max(2, ENOUGH_INTERVALS * len(found)):
        return None
    # Either condition may be the higher, so both ends count.
    distances = [distance for low, high in ends for distance in (-low, high)]
    error = shrink * stdev(distances)
    if_all_move = shrink * fmean(distances) + NormalDist().inv_cdf(POWER) * error
    mean = fmean(pool.estimate for pool in first)
    reach = max(abs(extreme - mean) for extreme in EXTREMES[first[0].measure])
    smallest = _if_only_some_move(if_all_move, error, reach, units)
    least, most = MEASURES[first[0].measure].range
    return smallest if smallest < most - least else None


def _if_only_some_move(if_all_move: float, error: float, reach: float, units: int) -> float:
    """The difference d that is as detectable when it comes from a few units that move by `reach`.

    A share d / reach of a condition's units then moves, which adds at most d (reach − d) / units
    to the contrast's variance, `error`². The detectable difference grows as the standard error:

        d² = if_all_move² (1 + d (reach − d) / (units × error²)).

    >>> round(_if_only_some_move(0.1, error=0.03, reach=0.3, units=45), 3)
    0.124
    """
    if if_all_move >= reach or not error:
        return if_all_move
    weight = (if_all_move / error) ** 2 / units
    half = weight * reach / 2
    return (half + sqrt(half**2 + (1 + weight) * if_all_move**2)) / (1 + weight)
