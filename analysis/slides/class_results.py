"""What the slides may say of a class: the dashboard's estimates, less any that expose a person."""

from analysis.machines.learner_responses import sit_learners
from analysis.results.shown import (
    AGREED_TO_BE_SHOWN,
    counted_blocks,
    shown_scores,
    students_counted,
)
from humanlab_core.reporting.results import analyse
from humanlab_core.stats.agreement import with_responses
from humanlab_core.stats.baselines import independent_mistakes
from humanlab_core.stats.disclosure import FEWEST_IN_A_CLASS, Score, Scores, by_key
from humanlab_core.stats.estimation import estimates_from
from humanlab_core.stats.pooling import pooled_from
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials
from questionnaire.models import Study
from questionnaire.studies.stored_materials import materials_of

LEARNERS = ("threshold", "interval", "nearest", "memoriser")


class ClassResults:
    """A slide takes every score from `of_class` or `by_size`, and single answers from `blocks`."""

    def __init__(self, study: Study) -> None:
        self.study, self.spec, self.materials = study, study.spec, materials_of(study)
        sitting = sit_learners(study, LEARNERS)
        self.trials = trials = sitting.students
        self.answers = int(trials.frame.included.sum())
        self.students = students_counted(study)
        self.is_large_enough = self.students >= FEWEST_IN_A_CLASS
        self.blocks = counted_blocks(study).filter(AGREED_TO_BE_SHOWN)
        results = analyse(trials)
        self.findings = results.findings
        self._class = shown_scores(study, [*results.estimates, *results.pooled])
        self.independent_mistakes = independent_mistakes(results.estimates)
        self._machines = {
            name: _scores(with_responses(trials, responses))
            for name, responses in sitting.responses.items()
        }

    def of_class(self, measure: str, task: str | None = None, n: int | None = None) -> Score | None:
        """Pooled over whichever of `task` and `n` is None. None if it may not be shown."""
        return self._class.get((measure, task, n))

    def by_size(self, measure: str, task: str | None) -> dict[int, Score]:
        """Every size that has answers, or none of them."""
        scores = ((n, self.of_class(measure, task, n)) for n in sorted(self.spec.sizes))
        return {n: score for n, score in scores if score}

    def of_machine(self, learner: str, beside: Score) -> Score:
        """The same estimate, had the learner sat in every student's place."""
        return self._machines[learner][beside.measure, beside.task, beside.n]


def _scores(trials: Trials) -> Scores:
    units = units_of(trials)
    return by_key([*estimates_from(units), *pooled_from(units, trials.blocks)])
