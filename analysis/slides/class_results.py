"""What the slides may say of a class: the dashboard's estimates, less any that expose a person."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from analysis.machines.learner_responses import responses_of
from analysis.queries import answers_of, trials_from
from analysis.results.shown import (
    AGREED_TO_BE_SHOWN,
    counted_blocks,
    shown_scores,
    students_counted,
)
from humanlab_core.reporting.findings import findings_from
from humanlab_core.stats.agreement import with_responses
from humanlab_core.stats.baselines import independent_mistakes
from humanlab_core.stats.disclosure import FEWEST_IN_A_CLASS, Score
from humanlab_core.stats.estimation import CELL, estimates_from
from humanlab_core.stats.pooling import Pooled, pooled_from
from humanlab_core.stats.units import units_of
from questionnaire.models import Study
from questionnaire.studies.stored_materials import materials_of


class ClassResults:
    """A slide takes every score from `of_class` or `by_size`, and single answers from `blocks`."""

    def __init__(self, study: Study) -> None:
        self.study, self.spec, self.materials = study, study.spec, materials_of(study)
        self._answers = answers_of(study)
        trials = trials_from(study, self._answers)
        self.answers = int(trials.frame.included.sum())
        self.students = students_counted(study)
        self.is_large_enough = self.students >= FEWEST_IN_A_CLASS
        self.blocks = counted_blocks(study).filter(AGREED_TO_BE_SHOWN)
        self.units = units_of(trials)
        self.findings, cells = findings_from(self.units, trials), estimates_from(self.units)
        self._class = shown_scores(study, [*cells, *pooled_from(self.units, trials.blocks)])
        self.independent_mistakes = independent_mistakes(cells)

    def of_class(self, measure: str, task: str | None = None, n: int | None = None) -> Score | None:
        """Pooled over whichever of `task` and `n` is None. None if it may not be shown."""
        return self._class.get((measure, task, n))

    def by_size(self, measure: str, task: str | None) -> dict[int, Score]:
        """Every size that has answers, or none of them."""
        scores = ((n, self.of_class(measure, task, n)) for n in sorted(self.spec.sizes))
        return {n: score for n, score in scores if score}

    def of_machines(self, learners: Sequence[str], beside: Score) -> dict[str, float]:
        """The same estimate, had each learner sat in every student's place.

        The measure is stability or rademacher, which need only the trials of that kind.
        """
        cells = beside.cells if isinstance(beside, Pooled) else [beside]
        tasks, found = {cell.task for cell in cells}, {}
        blocks = self._answers.blocks
        wanted = (blocks["kind"] == beside.measure) & np.isin(blocks["task"], list(tasks))
        students = trials_from(self.study, self._answers.where(wanted))
        rows = wanted.repeat(self._answers.counts)
        for name, responses in responses_of(self.study, self._answers, learners, tasks).items():
            units = units_of(with_responses(students, responses[rows]))
            means = units.groupby(CELL).value.mean().to_dict()
            found[name] = fmean(means[beside.measure, cell.task, cell.n] for cell in cells)
        return found
