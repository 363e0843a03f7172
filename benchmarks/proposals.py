"""New study's proposals, and its formula's forecasts set against whole simulated studies.

Every student here is made up. Run it from the project's root: python -m benchmarks.proposals
It prints the rows of the table in docs/technical/precision.md.
"""

import argparse
from itertools import combinations
from math import comb
from statistics import fmean

from humanlab_core.design.spec import Spec
from humanlab_core.learners.forgetful import DEFAULT_LEARNER
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.planner import forecasts
from humanlab_core.planner.proposals import longest_minutes, propose
from humanlab_core.stats.effects import slope
from humanlab_core.stats.estimation import estimates
from humanlab_core.stats.pooling import pooled
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials

ASKED = [(24, 22), (45, 10), (45, 15), (45, 22), (45, 30), (45, 60), (100, 22), (300, 22)]


def half_width(low: float | None, high: float | None) -> float:
    assert low is not None
    assert high is not None
    return (high - low) / 2


def task_margin(studies: list[Trials], measure: str) -> float:
    pools = (pool for trials in studies for pool in pooled(trials))
    return fmean(half_width(of.low, of.high) for of in pools if of.task and of.measure == measure)


def cell_margin(studies: list[Trials], measure: str) -> float:
    cells = (cell for trials in studies for cell in estimates(trials))
    return fmean(half_width(of.low, of.high) for of in cells if of.measure == measure)


def gap_between_rules(spec: Spec, studies: list[Trials]) -> float:
    """From the standard errors of the test that `rank_tasks` makes, over every pair of rules."""
    errors = []
    for trials in studies:
        units = units_of(trials).query("measure == 'error_both'")
        for first, second in combinations(set(units.task.tolist()), 2):
            pair = units[units.task.isin([first, second])]
            errors.append(slope(pair, (pair.task == first).to_numpy(float), pair.n.to_numpy()))
    level = 0.05 / comb(len(spec.tasks), 2)
    return fmean(forecasts.detectable(of.standard_error or 0, of.df, level) for of in errors)


def row(students: int, minutes: int, count: int) -> list[str]:
    spec = propose(students, minutes).spec
    studies = [simulate_trials(spec, students, DEFAULT_LEARNER, (2015, k)) for k in range(count)]
    pairs = [
        (forecasts.cell_margin("stability", spec, students), cell_margin(studies, "stability")),
        (forecasts.task_margin("stability", spec, students), task_margin(studies, "stability")),
        (forecasts.task_margin("rademacher", spec, students), task_margin(studies, "rademacher")),
        (forecasts.gap_between_rules(spec, students), gap_between_rules(spec, studies)),
    ]
    return [
        f"{students}, {minutes}",
        f"{len(spec.tasks)} × {spec.probes}",
        str(spec.rademacher_blocks),
        f"{len(spec.sizes)}{', two a side' if spec.students_per_side > 1 else ''}",
        f"{spec.study_seconds} s",
        f"{longest_minutes(spec):.0f}",
        *(f"{formula:.3f} ({simulated:.3f})" for formula, simulated in pairs),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=50, help="for each row (default: 50)")
    count = parser.parse_args().studies
    for students, minutes in ASKED:
        print(f"| {' | '.join(row(students, minutes, count))} |", flush=True)


if __name__ == "__main__":
    main()
