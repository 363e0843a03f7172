"""How many will take part, and what the planner says that so many can show."""

import json
from collections.abc import Iterator

from analysis.paperwork.preregistration.document import (
    Bullets,
    DocumentTable,
    Heading,
    Part,
    ToFill,
)
from analysis.paperwork.preregistration.inference import Analysis
from analysis.planning.views import remembered_plan
from humanlab_core.errors import InputError
from humanlab_core.learners.forgetful import DEFAULT_LEARNER
from humanlab_core.planner.plans import Plan
from humanlab_core.planner.power import WANTED_POWER
from humanlab_core.reporting.claims import Claim
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.predictions import Correlation, FactorEffect, Trend
from questionnaire.models import Study
from questionnaire.seating.recruiters import RECRUITERS


def sample_size(study: Study, analysis: Analysis) -> Iterator[Part]:
    spec, recruiter = study.spec, RECRUITERS.get(study.spec.recruiter)
    source = f", recruited on {recruiter.name}" if recruiter else ""
    shared = ", shared evenly among the conditions" if spec.conditions else ""
    yield Heading("Sample size")
    yield f"We plan for {spec.expected_students:,} participants{source}{shared}."
    yield ToFill(
        "Say who may take part, and when you will stop: at a number, on a date, or at the end of a "
        "lesson. humanlab does not stop at a number."
    )
    yield (
        "The software shows provisional results while the study is open, with no correction for "
        "looking more than once. Only the results after it has closed count."
    )
    try:
        plan = remembered_plan(
            json.dumps(spec.as_dict()), study, study.revision, DEFAULT_LEARNER, None
        )
    except InputError as error:
        yield ToFill(f"Justify this number. The planner could not: {error}")
        return
    yield from detectable_effects(plan, analysis)
    yield from margins(plan, analysis)
    yield "These figures come from simulated students, and assume the following."
    yield Bullets(plan.assumptions)


def detectable_effects(plan: Plan, analysis: Analysis) -> Iterator[Part]:
    differences = {each.measure: each.difference for each in plan.differences}
    powers = {each.key: each for each in plan.power}
    effects = [
        (label, f"a difference in {analysis.title(of.measure)}", differences.get(of.measure))
        for label, of in analysis.differences.items()
    ] + [
        (label, kind_of_effect(claim, analysis), powers[claim.key].detectable)
        for label, claim in analysis.claims.items()
    ]
    if not effects:
        return
    yield (
        f"By simulation, this sample finds each of these effects {WANTED_POWER:.0%} of the time, "
        "with the tests under Analysis. A difference of 0.05 in error is five more wrong answers "
        "in a hundred."
    )
    rows = [
        (label, kind, "none: too few take part" if size is None else f"{size:.3f}")
        for label, kind, size in effects
    ]
    yield DocumentTable({"No.": 1, "Effect": 8, "Smallest detectable": 3}, rows)


def kind_of_effect(claim: Claim, analysis: Analysis) -> str:
    match claim.comparison:
        case FactorEffect(measure):
            return f"a difference in {analysis.title(measure)}"
        case Trend(measure):
            return f"a change in {analysis.title(measure)} when n doubles"
        case Correlation():
            return "a correlation"


def margins(plan: Plan, analysis: Analysis) -> Iterator[Part]:
    together = ", with all conditions together" if analysis.spec.conditions else ""
    yield f"The 95% intervals are expected to have these margins{together}."
    columns = [
        {of.measure: f"±{of.margin:.3f}" for of in each} for each in (plan.precision, plan.pooled)
    ]
    rows = [
        (MEASURES[name].title, *(column.get(name, "no interval") for column in columns))
        for name in analysis.measures
    ]
    yield DocumentTable({"Measure": 4, "One task at one n": 3, "One task over all n": 3}, rows)
