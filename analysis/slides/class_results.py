"""What the slides may say of a class: the dashboard's estimates, less any that expose a person."""

from dataclasses import replace

import numpy as np

from analysis.learner_responses import sit_learners
from humanlab_core.reporting.results import analyse
from humanlab_core.stats.agreement import with_responses
from humanlab_core.stats.estimation import Estimate, estimates_from
from humanlab_core.stats.pooling import Pooled, pooled_from
from humanlab_core.stats.units import paired_students, units_of
from humanlab_core.trials.large_tables import outline
from humanlab_core.trials.table import RADEMACHER, STABILITY, Trials
from questionnaire.models import Study
from questionnaire.studies.stored_materials import materials_of

FEWEST_IN_A_CLASS = 5
FEWEST_IN_A_NUMBER = 3  # Of two, each could work out the other's score from their own.
LEARNERS = ("threshold", "interval", "nearest", "memoriser")

Measured = Estimate | Pooled
ByKey = dict[tuple[str, str | None, int | None], Measured]


class ClassResults:
    def __init__(self, study: Study) -> None:
        self.study, self.spec, self.materials = study, study.spec, materials_of(study)
        saved = list(study.machines.order_by("pk"))
        sitting = sit_learners(study, LEARNERS, saved)
        self.trials = trials = sitting.students
        self.results = analyse(trials)
        self._sat = sat = outline(trials)
        self.students = len(np.unique(sat.participant[sat.included]))
        self.is_large_enough = self.students >= FEWEST_IN_A_CLASS
        self._class = _by_key(self.results.estimates, self.results.pooled)
        self._machines = {
            name: _measured(with_responses(trials, responses))
            for name, responses in sitting.responses.items()
        }
        probes = trials.included & (trials.kind == STABILITY)
        # For each machine saved from a replay, the share of the probes that it answered.
        self.saved = {
            each.name: (probes & (sitting.responses[each.name] != 0)).sum() / max(probes.sum(), 1)
            for each in saved
        }

    def of_class(
        self, measure: str, task: str | None = None, n: int | None = None
    ) -> Measured | None:
        """Pooled over whichever of `task` and `n` is None. None if too few stand behind it."""
        found = self._class.get((measure, task, n))
        if found and self.is_large_enough and self._behind(found) >= FEWEST_IN_A_NUMBER:
            return found
        return None

    def of_machine(self, learner: str, beside: Measured) -> Measured:
        """The same estimate, had the learner sat in every student's place."""
        return self._machines[learner][beside.measure, beside.task, beside.n]

    def of_saved(self, name: str, beside: Measured) -> Measured | None:
        """As `of_machine`. None unless it answered at all of the same sizes."""
        found = self._machines[name].get((beside.measure, beside.task, beside.n))
        if isinstance(found, Pooled) and isinstance(beside, Pooled) and found.cells != beside.cells:
            return None
        return found

    def by_size(self, measure: str, task: str | None) -> dict[int, Measured]:
        found = ((n, self.of_class(measure, task, n)) for n in sorted(self.spec.sizes))
        return {n: each for n, each in found if each}

    def _behind(self, found: Measured) -> int:
        trials = self._sat
        rows = trials.included.copy()
        if found.task:
            rows &= trials.task == trials.task_names.index(found.task)
        if found.n:
            rows &= trials.n == found.n
        if found.measure == "rademacher":
            return len(np.unique(trials.participant[rows & (trials.kind == RADEMACHER)]))
        return paired_students(replace(trials, included=rows))


def _measured(trials: Trials) -> ByKey:
    units = units_of(trials)
    return _by_key(estimates_from(units, trials.task_names), pooled_from(units, trials))


def _by_key(cells: list[Estimate], pools: list[Pooled]) -> ByKey:
    found: list[Measured] = [*cells, *pools]
    return {(each.measure, each.task, each.n): each for each in found}
