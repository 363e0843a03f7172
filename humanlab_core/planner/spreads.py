"""How much the made-up learner's answers vary, which is all that `forecasts` needs of it."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from humanlab_core.arrays import Floats
from humanlab_core.design.spec import Spec
from humanlab_core.design.spec_parsing import study_design
from humanlab_core.learners.forgetful import DEFAULT_LEARNER
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.stats.units import units_of

SIZES = [3, 10, 25]
DRAWS = 240
FEW_PROBES, MANY_PROBES = 1, 30
STUDIED = 3  # as in the `class` preset, so that its forecasts all share two simulations


class Spread(NamedTuple):
    """Of one unit of a measure. `shared` is its covariance with its cluster's other units."""

    mean: float
    variance: float
    shared: float


def spread_of(measure: str, spec: Spec) -> Spread:
    """On average over the design's sizes, for the built-in tasks.

    The variance of a mean over p probes is a + b/p, so two simulations give it for any p.
    More than two students a side count as two, which errs on the wide side.
    """
    per_side = min(spec.students_per_side, 2)
    studied = spec.studied_probes if measure == "overfitting" else STUDIED
    few, many = (_simulated(each, studied, per_side)[measure] for each in (FEW_PROBES, MANY_PROBES))
    weight = (1 / spec.probes - 1 / MANY_PROBES) / (1 / FEW_PROBES - 1 / MANY_PROBES)
    if measure == "rademacher":  # it has no probes
        weight = 0.5
    by_size = many + weight * (few - many)
    at_sizes = (np.interp(np.log(spec.sizes), np.log(SIZES), row) for row in by_size)
    return Spread(*(float(row.mean()) for row in at_sizes))


@cache
def _simulated(probes: int, studied: int, per_side: int) -> dict[str, Floats]:
    asked = {"probes": probes, "studied_probes": studied, "students_per_side": per_side}
    spec = study_design(preset="class", sizes=SIZES, **asked)
    units = units_of(simulate_trials(spec, 2 * per_side * DRAWS, DEFAULT_LEARNER, seed=probes))
    return {str(measure): _moments(own) for measure, own in units.groupby("measure")}


def _moments(units: pd.DataFrame) -> Floats:
    """The fields of `Spread` as rows, with a column for each size."""
    residual = units.value - units.groupby(["task", "n"]).value.transform("mean")
    clusters = residual.groupby(units.cluster)
    others = (clusters.transform("size") - 1).clip(lower=1)
    of_others = (clusters.transform("sum") - residual) / others
    moments = units.value, residual**2, residual * of_others
    return np.array([each.groupby(units.n).mean() for each in moments])
