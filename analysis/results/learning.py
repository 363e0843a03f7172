"""The dashboard's figure of learning curves, for a study that trains with feedback."""

from collections.abc import Mapping, Sequence

from analysis.machines.learning_curves import SideBySide, guesses_with_machines, side_by_side
from humanlab_core.figures import Figure, task_styles
from humanlab_core.figures.learning import (
    chart_by_task,
    chart_with_machines,
    in_words,
    on_one_scale,
)
from humanlab_core.reporting.results import Results
from humanlab_core.stats.learning import Curve
from humanlab_core.trials.table import Trials
from questionnaire.models import Study

NAMES = {"threshold": "One cut (threshold)", "nearest": "Nearest example"}
FEWEST_TO_SPLIT = 10  # With fewer students, the single tasks' curves are a tangle of noise.


def learning_figure(study: Study, results: Results, curves: Mapping[str, SideBySide]) -> Figure:
    """People beside machines, in each condition that has feedback, and then each task."""
    styles = task_styles(study.spec.used_tasks)
    charts = []
    drawn: dict[str, Curve] = {}
    for title, found in curves.items():
        machines = {NAMES[name]: curve for name, curve in found.machines.items()}
        charts.append(chart_with_machines(title, found.students, machines))
        drawn |= {f"{title}, students": found.students} | {
            f"{title}, {name.lower()}": curve for name, curve in machines.items()
        }
    starts = [curve[0].students for curve in results.stages.values()]
    if not charts or (len(starts) > 1 and max(starts) >= FEWEST_TO_SPLIT):
        charts.append(chart_by_task(results.stages, styles))
        drawn |= {styles[task].label: curve for task, curve in results.stages.items()}
    return Figure(
        "learning", on_one_scale(charts), alt=in_words(drawn), simulated=study.spec.rehearsal
    )


def curves_by_condition(
    study: Study, trials: Trials, items: Sequence[str]
) -> dict[str, SideBySide]:
    """By the chart's title. `items` has one for each row of `trials`."""
    guesses = guesses_with_machines(study, trials, items)
    if guesses.empty:
        return {}
    title = "Learning the rules" if study.spec.tasks else "Learning coin flips"
    if not study.spec.conditions:
        return {title: side_by_side(guesses)}
    return {f"{title}: {name}": side_by_side(rows) for name, rows in guesses.groupby("condition")}
