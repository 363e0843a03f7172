"""A study's own conditions, set side by side."""

from contextlib import suppress

from django.http import HttpResponse

from analysis.queries import trials_of
from analysis.results.changes import remembered
from analysis.results.figure_pages import page_with_figures
from analysis.results.groups import group_figures, groups_context
from humanlab_core.errors import InputError
from humanlab_core.reporting.results import Results
from humanlab_core.reporting.summary import Summary, summarise
from humanlab_core.trials.table import Trials
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study


@study_view()
def conditions(request: StaffRequest, study: Study) -> HttpResponse:
    results, has_answers = _results(study, request.GET.get("first"))
    context = {"study": study, "has_answers": has_answers}
    if not any(each.verdict for each in results.contrasts):
        return page_with_figures(request, "compare/conditions.html", context, [])
    context |= groups_context(results) | {"conditions": study.spec.conditions_in_words}
    return page_with_figures(request, "compare/conditions.html", context, group_figures(results))


@remembered()
def _results(study: Study, first: str | None) -> tuple[Results, bool]:
    """With whether any answer counts."""
    trials = trials_of(study)
    first = first if first and first in trials.condition_names else None
    return summarise_conditions(trials, study, first).results, trials.students > 0


def summarise_conditions(trials: Trials, study: Study, first: str | None = None) -> Summary:
    """It has no contrasts early in a class, until the conditions have answers in a common cell."""
    tasks = study.spec.used_tasks
    if any(trials.condition_names):
        with suppress(InputError):
            return summarise(trials, tasks, by="condition", first=first)
    return summarise(trials, tasks)
