"""What a class of a given size will show, worked out by simulation before anyone sits it."""

from dataclasses import asdict, dataclass, field
from math import ceil
from typing import Any

import pandas as pd

from humanlab_core.design import timeline
from humanlab_core.design import value_checks as checks
from humanlab_core.design.materials import Materials, assemble_materials
from humanlab_core.design.spec import PILOT_WARNING, Spec
from humanlab_core.design.spec_parsing import CHECKS, checked
from humanlab_core.display import Brief, ShownBriefly, table_of
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import find_learner
from humanlab_core.learners.forgetful import DEFAULT_LEARNER
from humanlab_core.phrases import listed
from humanlab_core.planner.differences import Detectable, detectable_differences
from humanlab_core.planner.power import Power, doubt, powers
from humanlab_core.planner.precision import (
    Precision,
    pooled_precision,
    precision,
    students_for_width,
)
from humanlab_core.planner.simulations import Budget, Simulations
from humanlab_core.stats.measures import for_reading
from humanlab_core.steps import sequence
from humanlab_core.steps.classify import SECONDS_A_QUESTION
from humanlab_core.steps.describe import SECONDS_TO_DESCRIBE
from humanlab_core.steps.filler import SECONDS_A_SUM
from humanlab_core.steps.train import FEEDBACK_SECONDS, SECONDS_TO_GUESS

LIMITS = {
    "students": CHECKS["expected_students"],
    "width": checks.Number(0.01, 1),
    "seed": CHECKS["seed"],
}


@dataclass(frozen=True)
class ClassSize:
    """`students` give intervals of `measure` that are on average about `width` wide."""

    measure: str
    width: float
    students: int


@dataclass(frozen=True, repr=False)
class Plan(ShownBriefly):
    preset: str
    students: int
    learner: str
    seed: int
    minutes: float
    longest_minutes: float
    precision: list[Precision]
    power: list[Power]
    needed: ClassSize | None
    assumptions: list[str]
    simulated: bool = True
    no_margin: list[str] = field(default_factory=list)  # measures that mostly get no interval
    pooled: list[Precision] = field(default_factory=list)  # of a task, over its sizes
    conditions: int = 0
    differences: list[Detectable] = field(default_factory=list)  # between conditions

    @property
    def stated_minutes(self) -> int:
        return ceil(self.longest_minutes)

    @property
    def tests_a_claim(self) -> bool:
        return _any_tested(self.power)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_frame(self, table: str = "precision") -> pd.DataFrame:
        """`table` is "precision", "pooled", "power" or "differences"."""
        return table_of(self, table)

    def brief(self) -> Brief:
        title = (
            f"A simulated class of {self.students:,}, from the {self.preset} preset, in up to "
            f"about {self.stated_minutes} min. The margins of its 95% intervals:"
        )
        pooled = {each.measure: f"±{each.margin:.2f}" for each in self.pooled}
        shown = for_reading(of.measure for of in self.precision)
        rows = [
            (of.measure, f"±{of.margin:.2f}", pooled.get(of.measure, ""))
            for of in self.precision
            if of.measure in shown
        ]
        notes = []
        if self.no_margin:
            notes.append(f"Most cells get no interval for {listed(self.no_margin)}.")
        if needed := self.needed:
            notes.append(
                f"For {needed.measure} intervals {needed.width:g} wide, about "
                f"{needed.students:,} students must finish."
            )
        table = pd.DataFrame(rows, columns=["measure", "one size", "over a task's sizes"])
        return Brief(title, table, notes, "More: .to_frame(), .to_frame('power') and .assumptions.")


def plan(
    spec: Spec,
    students: int,
    *,
    width: float | None = None,
    learner: str = DEFAULT_LEARNER,
    seed: int = 0,
    materials: Materials | None = None,
    conditions: int | None = None,
) -> Plan:
    """Interval widths, power and minutes; with `width` (high − low), the class that gives it.

    With conditions, the design's own or as many as `conditions` says, also the smallest difference
    between them that the class can detect.

    >>> from humanlab import study_design
    >>> spec = study_design(preset="paper")
    >>> round(plan(spec, 307).precision[0].margin, 1)
    0.2
    """
    simulations = _simulations(spec, students, learner, seed, materials)
    needed = None
    if width is not None:
        checked({"width": width}, LIMITS)
        needed = _class_size(simulations, width)
    conditions, differences = len(spec.conditions) if conditions is None else conditions, []
    if conditions:
        differences = detectable_differences(
            spec, students, conditions, learner=learner, seed=seed, materials=simulations.materials
        )
    power, budget = powers(simulations, students)
    margins, no_margin = precision(simulations, students)
    return Plan(
        preset=spec.preset,
        students=students,
        learner=simulations.learner.__name__,
        seed=seed,
        minutes=sequence.minutes_needed(spec),
        longest_minutes=sequence.minutes_needed(spec, max(spec.sizes)),
        precision=margins,
        no_margin=no_margin,
        pooled=pooled_precision(simulations, students),
        power=power,
        conditions=conditions,
        differences=differences,
        needed=needed,
        assumptions=_assumptions(simulations, students, budget, _any_tested(power)),
    )


def quick_precision(
    spec: Spec, students: int, materials: Materials | None = None, learner: str = DEFAULT_LEARNER
) -> list[Precision]:
    """The widths that `plan` gives, in a tenth of its time."""
    return precision(_simulations(spec, students, learner, 0, materials), students)[0]


def main_measure(spec: Spec) -> str:
    return "stability" if spec.tasks else "rademacher"


def students_for_intervals(spec: Spec) -> int:
    """The class that gives every cell an interval, for which it takes two draws at each size."""
    return 2 * len(spec.sizes) * len(timeline.seats_of_a_draw(spec))


def _simulations(
    spec: Spec, students: int, learner: str, seed: int, materials: Materials | None
) -> Simulations:
    checked({"students": students, "seed": seed}, LIMITS)
    return Simulations(spec, materials or assemble_materials(spec), find_learner(learner), seed)


def _class_size(simulations: Simulations, width: float) -> ClassSize:
    measure = main_measure(simulations.spec)
    try:
        return ClassSize(measure, width, students_for_width(simulations, measure, width))
    except InputError as error:
        raise InputError(f"The class for a wanted width cannot be found. {error}") from None


def _in_training(spec: Spec) -> str:
    ways = ["uses the whole study time"] if spec.ever_on_the_clock else []
    if spec.ever_gives_feedback:
        ways.append(f"spends {SECONDS_TO_GUESS + FEEDBACK_SECONDS} s on a guess and its feedback")
    return " or ".join(ways)


def _any_tested(power: list[Power]) -> bool:
    return any(each.effect is not None for each in power)


def _assumptions(
    simulations: Simulations, students: int, budget: Budget, tests_a_claim: bool
) -> list[str]:
    habit = (simulations.learner.__doc__ or "").rstrip(".").lower()
    scaled = f", and scaled by theory to {students:,}" if budget.students < students else ""
    assumptions = [
        f"Every student is the simulated learner “{simulations.learner.__name__}”, which {habit}. "
        "People may show quite other effects, so plan by the detectable effect, which assumes "
        "only that their answers vary as much.",
        "Everyone finishes and nobody is excluded. Invite more students to allow for dropouts.",
        f"A student {_in_training(simulations.spec)}, and takes {SECONDS_A_SUM} s a sum, "
        f"{SECONDS_A_QUESTION} s a question and {SECONDS_TO_DESCRIBE} s a "
        "description.",
    ]
    if tests_a_claim:
        assumptions.append(
            "Power is the chance of the verdict “supported”, after correcting for testing several "
            f"claims. It is estimated from {budget.studies:,} simulated studies of "
            f"{budget.students:,} students{scaled}. A power near 50% may be off by "
            f"{100 * doubt(students, budget):.0f} points."
        )
    if tests_a_claim and simulations.spec.tests_both_sides:
        assumptions.append("The claims about error use the answers of both sides.")
    if students < simulations.students_a_round:
        assumptions.append(
            f"It takes {simulations.students_a_round} students to fill one draw at every size, "
            "so some cells will be empty."
        )
    if simulations.spec.one_student_a_draw:
        assumptions.append(f"{PILOT_WARNING} Simulated students recognise nothing.")
    return assumptions
