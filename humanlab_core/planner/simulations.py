"""Simulated studies within a budget.

The budget is counted in work, never by the clock, so that a seed always gives the same plan.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import pandas as pd

from humanlab_core.design.materials import Materials
from humanlab_core.design.random_labels import task_of_side
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import seats_of_a_draw, slots
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import LEARNERS, Learner
from humanlab_core.learners.simulation import simulate_studies
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials

# Work is counted in answers; one takes about a microsecond to simulate and analyse.
WORK_A_STUDY = 4_000
WORK_A_TASK = 400
WORK_A_COMPARISON = {
    LEARNERS["interval"]: 0.02,
    LEARNERS["noisy"]: 0.0025,
    LEARNERS["forgetful"]: 0.003,
}
USUAL_WORK_A_COMPARISON = 0.006
WORK_A_SHUFFLED_ITEM = 0.008
MOST_WORK_A_STUDY = 250_000
# With fewer draws at each size, intervals do not yet shrink as theory says.
FEWEST_ROUNDS_TO_SCALE = 10


@dataclass(frozen=True)
class Budget:
    """`studies` simulated classes of `students` each."""

    students: int
    studies: int


@dataclass(frozen=True)
class Simulated:
    """One of the studies in `table`."""

    name: str
    units: pd.DataFrame
    table: Trials

    @property
    def blocks(self) -> pd.DataFrame:
        return self.table.blocks[self.table.blocks.study == self.name]


@dataclass(frozen=True)
class Simulations:
    spec: Spec
    materials: Materials
    learner: Learner
    seed: int

    @property
    def students_a_round(self) -> int:
        """How many students make one more draw at every size."""
        return len(self.spec.sizes) * len(seats_of_a_draw(self.spec))

    def budget(self, students: int, work: float, fewest_studies: int) -> Budget:
        """The whole class if `work` allows, and else as many rounds of it as fit."""
        # With feedback, a task is sat once more for each guess of the first round.
        sittings = 1 + max(self.spec.sizes) if self.spec.ever_gives_feedback else 1
        overhead = WORK_A_STUDY + WORK_A_TASK * len(self.spec.used_tasks) * sittings
        rounds = (work / fewest_studies - overhead) // (self.work_a_student * self.students_a_round)
        size = min(students, max(int(rounds), FEWEST_ROUNDS_TO_SCALE) * self.students_a_round)
        if size * self.work_a_student > MOST_WORK_A_STUDY:
            raise InputError(
                f"With a design this large, the planner takes at most "
                f"{int(MOST_WORK_A_STUDY / self.work_a_student):,} students. "
                "Use fewer sizes, probes or students a side."
            )
        return Budget(size, max(1, int(work / (overhead + size * self.work_a_student))))

    def studies(self, budget: Budget) -> Iterator[Simulated]:
        """Many small studies share a table, since pandas takes milliseconds over any table."""
        at_once = max(1, int(MOST_WORK_A_STUDY / (budget.students * self.work_a_student)))
        for first in range(0, budget.studies, at_once):
            seeds = [(self.seed, number) for number in range(budget.studies)[first:][:at_once]]
            table = simulate_studies(
                self.spec, budget.students, self.learner, seeds, self.materials
            )
            units = units_of(table)
            for name in table.study_names:
                yield Simulated(name, units[units.study == name], table)

    @cached_property
    def work_a_student(self) -> float:
        spec, asked = self.spec, self.spec.probes + self.spec.studied_probes
        return fmean(
            sum(
                self._work_a_block(spec.tasks[slot.number], asked, spec.recall)
                if slot.kind == "stability"
                else self._work_a_block(task_of_side(spec, slot.side), 0, True)
                for slot in slots(spec, side)
            )
            for side, _ in seats_of_a_draw(spec)
        )

    def _work_a_block(self, task: str, probes: int, asks_examples: bool) -> float:
        domain, longest = self.materials.domain_of(task), max(self.spec.sizes)
        answers = probes + fmean(self.spec.sizes) * asks_examples
        comparisons: float = longest * (longest + probes) * len(domain.attributes)
        rounds = fmean(sat.rounds * sat.gives_feedback for sat in self.spec.by_condition.values())
        if rounds:
            answers += rounds * fmean(self.spec.sizes)
            # Each guess of the first round is a sitting of its own, on half of the examples or so.
            comparisons += longest**2 * (rounds + longest / 3) * len(domain.attributes)
        return (
            answers
            + comparisons * WORK_A_COMPARISON.get(self.learner, USUAL_WORK_A_COMPARISON)
            + (len(domain.items) * WORK_A_SHUFFLED_ITEM if self.spec.sampling == "distinct" else 0)
        )
