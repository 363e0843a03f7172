"""The chance that a class settles each claim, if its students are like the simulated ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import ndtr, ndtri

from humanlab_core.planner.simulations import Budget, Simulations
from humanlab_core.reporting.claims import CLAIMS, Claim
from humanlab_core.reporting.findings import Finding, findings_from
from humanlab_core.stats.predictions import Correlation

WORK = 1_700_000
FEWEST_STUDIES = 40
WANTED_POWER = 0.8
# A mean effect within this many standard errors of 0 may be the simulation's own noise.
CLEAR_EFFECT = 3


@dataclass(frozen=True)
class Power:
    """`power` is the chance of the verdict "supported", and `reversal` that of "contradicted".

    Both follow from `effect`, the simulated students' own: None if the design cannot test the
    claim, and 0 if the simulation shows none. `detectable` is the smallest effect that would be
    found 80% of the time, or None if no effect would be.
    """

    key: str
    claim: str
    power: float = 0
    reversal: float = 0
    effect: float | None = None
    detectable: float | None = None
    note: str = "This design and class cannot test the claim."


def powers(simulations: Simulations, students: int) -> tuple[list[Power], Budget]:
    budget = simulations.budget(students, WORK, FEWEST_STUDIES)
    found = [
        {each.key: each for each in findings_from(study.units, study.table)}
        for study in simulations.studies(budget)
    ]
    shrink = sqrt(budget.students / students)
    return [
        _power(claim, [study[claim.key] for study in found], shrink) for claim in CLAIMS
    ], budget


def doubt(students: int, budget: Budget) -> float:
    """How far two standard errors of the simulated effect would move a power of one half."""
    return float(ndtr(2 * sqrt(students / (budget.students * budget.studies))) - 0.5)


def _power(claim: Claim, found: Sequence[Finding], shrink: float) -> Power:
    """Takes the effect as normal across studies, with the mean and spread that were simulated."""
    effects = np.array([each.effect for each in found if each.effect is not None])
    reaches = shrink * np.array(
        [
            max(each.high - each.effect, each.effect - each.low)
            for each in found
            if each.effect is not None and each.low is not None and each.high is not None
        ]
    )
    if len(reaches) < 2:
        return Power(claim.key, claim.text)
    effect, spread = float(effects.mean()), max(float(effects.std(ddof=1)), 1e-12)
    if abs(effect) < CLEAR_EFFECT * spread / sqrt(len(effects)):
        effect = 0
    spread *= shrink

    def chance(towards: int) -> float:
        return float(ndtr((towards * effect - reaches) / spread).sum() / len(found))

    detectable = float(reaches.mean() + ndtri(WANTED_POWER) * spread)
    # A correlation of nothing but noise is as unsteady in a large class as in a small one.
    scales = shrink == 1 or effect != 0 or not isinstance(claim.comparison, Correlation)
    known = scales and len(reaches) > WANTED_POWER * len(found) and detectable <= claim.limit
    return Power(
        key=claim.key,
        claim=claim.text,
        power=chance(claim.sign),
        reversal=chance(-claim.sign),
        effect=effect,
        detectable=detectable if known else None,
        note=_note(effect * claim.sign),
    )


def _note(effect_as_claimed: float) -> str:
    if effect_as_claimed == 0:
        return "The simulated students show no clear effect."
    return "The simulated students go the other way." if effect_as_claimed < 0 else ""
