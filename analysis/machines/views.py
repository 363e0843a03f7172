"""The Machines page: which model explains the class.

It shows the last comparison at once, and then asks `latest` for newer ones. That is a view of its
own, because `serve` runs a heavy view one request at a time, and the page must not queue behind it.
"""

import json
from http import HTTPStatus

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from analysis.machines.comparing import comparison_version, last_comparison, update_comparison
from analysis.machines.replays import name_in_table
from analysis.results.figure_pages import page_with_figures
from humanlab_core.figures import task_styles
from humanlab_core.figures.models import models_figure
from humanlab_core.models.comparison import ModelComparison
from humanlab_core.models.fitting import BUILT_IN
from humanlab_core.models.verdict import verdict
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study

HABITS = {
    "guess": "Flips a coin",
    "majority": "Gives the commoner label",
    "rule": "Finds a cut or a range",
    "prototype": "Goes by each group's average",
    "exemplar": "Goes by similar examples",
}


@study_view()
def machines(request: StaffRequest, study: Study) -> HttpResponse:
    if "replies" in request.GET:
        return _replies(study, request.GET["replies"])
    return _page(request, study, *(last_comparison(study) or update_comparison(study)))


@study_view()
def latest(request: StaffRequest, study: Study) -> HttpResponse:
    if request.headers.get("X-Version") == comparison_version(study):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return _page(request, study, *update_comparison(study))


def _page(
    request: StaffRequest, study: Study, version: str, comparison: ModelComparison
) -> HttpResponse:
    spec, saved = study.spec, {name_in_table(each): each for each in study.machines.order_by("pk")}
    labels = {task: style.label for task, style in task_styles(spec.used_tasks).items()}
    rules = {task: f"“{spec.used_tasks[task].title or task}”" for task in spec.tasks}
    answered = [task for task in rules if comparison.of_task(task)]
    flips = [task for task in labels if task not in rules and comparison.of_task(task)]
    total: list[tuple[str | None, str]] = [(None, "All the rules")] if answered[1:] else []
    columns = total + [(task, labels[task]) for task in answered + flips]
    tables = [comparison.of_task(task) for task, _ in columns]
    context = {
        "study": study,
        "version": version,
        "is_old": version != comparison_version(study),
        "verdict": verdict(comparison, rules),
        "columns": [label for _, label in columns],
        "models": [
            (name, HABITS.get(name), saved.get(name), [table.get(name) for table in tables])
            for name in (*BUILT_IN, *saved)
        ],
        "answers": [table["guess"].answers for table in tables],
        "notes": comparison.notes,
    }
    figures = [
        models_figure(
            label, [(r.model, r.behind, r.low, r.high) for r in table.values()], spec.rehearsal
        )
        for (_, label), table in zip(columns[:1], tables, strict=False)
    ]
    return page_with_figures(request, "results/machines.html", context, figures)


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
