"""Simulated learners, and machines saved from a replay, beside the students."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from analysis.machines.learner_responses import sit_each_task
from analysis.models import Machine
from analysis.results.changes import remembered
from analysis.results.figure_pages import page_with_figures
from humanlab_core.figures import Figure, task_styles
from humanlab_core.figures.captions import alt_text
from humanlab_core.figures.measures import figure_one, measure_chart
from humanlab_core.learners.builtin import MACHINES
from humanlab_core.reporting.agreement import Agreement, agreements
from humanlab_core.stats.agreement import agreement_by_task, with_responses
from humanlab_core.stats.averages import Average
from humanlab_core.stats.estimation import Estimate, estimates
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study

# These two learn nothing from the examples, so their curves are flat.
BASELINES = ("oracle", "guesser")


@study_view()
def machines(request: StaffRequest, study: Study) -> HttpResponse:
    if "replies" in request.GET:
        return _replies(study, request.GET["replies"])
    context, figures = _compared(study)
    return page_with_figures(request, "results/machines.html", {"study": study, **context}, figures)


@remembered()
def _compared(study: Study) -> tuple[dict[str, Any], list[Figure]]:
    saved = list(Machine.objects.filter(study=study).order_by("pk"))
    found: list[Agreement] = []
    cells: list[Estimate] = []
    closest: dict[str, tuple[str, list[Estimate]]] = {}
    shares: dict[str, dict[str, Average]] = {machine.name: {} for machine in saved}
    asked, answered = 0, Counter[str]()
    for sitting in sit_each_task(study, MACHINES, saved):
        students, responses = sitting.students, sitting.responses
        cells += estimates(students)
        asked += int(students.frame.included.sum())
        for each in agreements(students, {name: responses[name] for name in MACHINES}):
            found.append(each)
            best = next(name for name in each.shares if name not in BASELINES)
            closest[each.task] = best, estimates(with_responses(students, responses[best]))
        for name in shares:
            shares[name] |= agreement_by_task(students, responses[name])
            answered[name] += int((students.frame.included & (responses[name] != 0)).sum())
    styles = task_styles(study.spec.used_tasks)
    context = {
        "tasks": [(styles[each.task].label, each) for each in found],
        "learners": [
            (
                name,
                learner.__doc__,
                [(a.shares[name], a.clear and name in a.leaders) for a in found],
            )
            for name, learner in MACHINES.items()
        ],
        "saved": [
            (each, answered[each.name], [shares[each.name].get(a.task) for a in found])
            for each in saved
        ],
        "asked": asked,
    }
    return context, [_figure(study, task, cells, *learner) for task, learner in closest.items()]


def _replies(study: Study, name: str) -> HttpResponse:
    """A language model's settings, and then a line for each prompt and raw reply."""
    machine = next((each for each in study.machines.all() if each.name == name), None)
    if machine is None:
        raise Http404("This study has no such machine.")
    lines = machine.blocks.order_by("pk").values_list("exchanges", flat=True)
    disposition = content_disposition_header(True, f"{study.slug}-{slugify(name)}.jsonl")
    return HttpResponse(
        [json.dumps({"settings": machine.settings}), "\n", *lines],
        "application/jsonl",
        headers={"Content-Disposition": disposition},
    )


def _figure(
    study: Study,
    task: str,
    students: Sequence[Estimate],
    learner: str,
    machine: Sequence[Estimate],
) -> Figure:
    error = figure_one(study.spec.tests_both_sides)["error"]
    measure = error if task in study.spec.tasks else "rademacher"
    measured = {cell.measure for cell in students if cell.task == task}
    if "stability" in measured and error not in measured:  # Its probes have no true label.
        measure = "stability"
    style = task_styles(study.spec.used_tasks)[task]
    chart = measure_chart(
        measure, students, {task: style}, sizes=study.spec.sizes, machine=(learner, machine)
    )
    alt = " ".join(
        alt_text(measure, cells, {task: who})
        for who, cells in ((style.label, students), (f"The learner {learner}", machine))
    )
    return Figure(f"machine-{task}", [chart], alt=alt, simulated=study.spec.rehearsal)
