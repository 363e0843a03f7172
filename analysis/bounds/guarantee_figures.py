"""What the Guarantees page shows of a study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from analysis.bounds.seen_draws import sample_of, seen_draws, truth_in
from analysis.queries import answers_of, trials_from
from analysis.results.changes import remembered
from humanlab_core.design.materials import Materials
from humanlab_core.figures import Chart, Figure, task_styles
from humanlab_core.figures.guarantees import complexity_chart, gap_charts, learner_chart
from humanlab_core.reporting.baselines import baseline_in_words
from humanlab_core.stats.estimation import Estimate, estimates
from humanlab_core.theory.consistent import LearnerError, Problem, choose_problem, problems
from humanlab_core.theory.gap_bounds import GapBound, gap_bounds, gap_checks
from humanlab_core.theory.quantities import Number
from questionnaire.models import Draw, Study
from questionnaire.studies.stored_materials import materials_of

# By each figure's name, which its download addresses hold.
ALTS = {
    "bounds": "For each task, the students' error, a learner's true error and the bound, by n.",
    "promise": "The students' Rademacher complexity, and the bound that it gives, by n.",
    "gap": "The measured gap of each task and n, against its bound, complexity and stability.",
}


@dataclass(frozen=True)
class Guarantees:
    figures: list[Figure]
    has_estimates: bool
    classes: dict[str, list[Problem]]  # by the task's label
    gap_bounds: list[GapBound]
    gaps_above_complexity: list[Estimate]
    unbounded: list[str]  # the tasks with a column of roles
    baselines: dict[str, str]  # a sentence, by measure


@remembered()
def guarantees_of(study: Study, class_name: str, delta: Number) -> Guarantees:
    tasks, materials = study.spec.used_tasks, materials_of(study)
    cells = estimates(trials_from(study, answers_of(study)))  # no bound needs the guesses
    draws = seen_draws(study)
    styles = task_styles(study.spec.used_tasks)
    bounds, checks = gap_bounds(cells, delta), gap_checks(cells, tasks, delta)
    charts: dict[str, list[Chart]] = {
        "bounds": [],
        "promise": [],
        "gap": [*gap_charts(checks, styles)],
    }
    classes = {}
    for task, style in styles.items():
        if own := [each for each in bounds if each.complexity.task == task]:
            charts["promise"].append(complexity_chart(style.label, own))
        elif draws and task in materials.bounded_tasks:
            options = problems(materials.domain_of(task), materials.labels[task])
            problem = choose_problem(options, class_name)
            errors = [cell for cell in cells if (cell.measure, cell.task) == ("error", task)]
            learner = {n: learner_on(problem, materials, task, some) for n, some in draws.items()}
            charts["bounds"].append(learner_chart(style.label, problem, errors, learner, delta))
            classes[style.label] = list(options.values())
    figures = [
        Figure(name, panels, alt=ALTS[name], simulated=study.spec.rehearsal)
        for name, panels in charts.items()
        if panels
    ]
    above = [check.gap for check in checks if check.exceeds_complexity]
    levels = {measure: baseline_in_words(measure, cells) for measure in ("stability", "rademacher")}
    return Guarantees(figures, bool(cells), classes, bounds, above, list(materials.pools), levels)


def learner_on(
    problem: Problem, materials: Materials, task: str, draws: Sequence[Draw]
) -> LearnerError:
    samples = [sample_of(draw, task) for draw in draws]
    if "kinds" not in samples[0]:
        return problem.learner_error([sample["examples"] for sample in samples])
    errors = [
        replace(problem, truth=truth_in(materials, sample)).learner_error([sample["examples"]])
        for sample in samples
    ]
    return LearnerError(*map(fmean, zip(*errors, strict=True)))
