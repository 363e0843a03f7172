"""The Compare page. Its address says what is compared, or names a saved comparison."""

from dataclasses import replace
from typing import Any, TypeVar

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.db.models import Count, Model, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analysis.compare import uploads
from analysis.compare.sources import Sources, named_in, save_comparison, saved_in, uploads_of
from analysis.results.figure_pages import page_with_figures
from analysis.results.findings import findings_context
from analysis.results.groups import group_figures, groups_context
from analysis.results.tables import tables_of
from humanlab_core.errors import InputError
from humanlab_core.figures import Figure, task_styles
from humanlab_core.figures.overview import overview
from humanlab_core.reporting.summary import summarise
from humanlab_core.trials.combining import combine
from humanlab_core.trials.table import Trials
from questionnaire.accounts.access import StaffRequest, studies_of

POOLED_ONLY = "none"
LONGEST_TITLE = 100
Row = TypeVar("Row", bound=Model)


@never_cache
@login_required
def compare(request: StaffRequest) -> HttpResponse:
    user, saved = request.user, None
    by, first = request.GET.get("by", ""), request.GET.get("first", "")
    if "saved" in request.GET:
        if not (saved := _numbered(user.comparisons.all(), request.GET["saved"])):
            raise Http404("You have no such comparison.")
        sources, by, first = saved_in(saved, user), saved.by, saved.first
    else:
        sources = named_in(request.GET, user)
    context: dict[str, Any] = {
        "sources": sources,
        "saved": saved,
        "studies": studies_of(user).annotate(joined=Count("participants")).filter(joined__gt=0),
        "uploads": uploads_of(user),
        "comparisons": user.comparisons.order_by("-created_at"),
        "most_megabytes": uploads.MAX_BYTES // 10**6,
    }
    figures: list[Figure] = []
    if sources:
        try:
            figures = _work_out(context, combine(sources.tables()), sources, by, first)
        except InputError as error:
            context["refusal"] = str(error)
    return page_with_figures(request, "compare/compare.html", context, figures)


def _work_out(
    context: dict[str, Any], trials: Trials, sources: Sources, by: str, first: str
) -> list[Figure]:
    """Adds to `context` as it goes, so that a refusal can still offer the other groupings."""
    groups = {"study": trials.study_names, "condition": tuple(filter(None, trials.condition_names))}
    possible = [grouping for grouping, names in groups.items() if len(names) > 1] + [POOLED_ONLY]
    by = by if by in possible else possible[0]
    first = first if first in groups.get(by, ()) else ""
    context |= {
        "by": by,
        "first": first,
        "groupings": [(each, sources.address(by=each)) for each in possible],
        "differences": trials.differences,
        "without_design": not all(upload.has_design for upload in sources.uploads),
    }
    summary = summarise(trials, by=None if by == POOLED_ONLY else by, first=first or None)
    results = summary.results
    styles = task_styles({name: trials.tasks.get(name) for name in trials.task_names})
    labels = {task: style.label for task, style in styles.items()}
    context |= groups_context(results) | findings_context(results)
    context |= {"statements": summary.statements, "tables": tables_of(results, labels)}
    context["no_overfitting"] = summary.no_overfitting
    picture = overview(results)
    return group_figures(results) + ([picture] if picture.charts else [])


@login_required
@require_POST
def choose(request: StaffRequest) -> HttpResponse:
    """Keeps any files, and goes on to the address of the comparison."""
    sources, files = named_in(request.POST, request.user), request.FILES.getlist("exports")
    if len(files) > uploads.MOST_AT_ONCE:
        messages.error(request, f"Upload at most {uploads.MOST_AT_ONCE} files at a time.")
        return redirect(sources.address())
    for file in files:
        try:
            upload = uploads.add_upload(file, by=request.user)
        except InputError as error:
            messages.error(request, f"Not uploaded: {error}")
        else:
            sources = replace(sources, uploads=list(dict.fromkeys([*sources.uploads, upload])))
    if not sources and not files:
        messages.error(request, "Tick the studies to compare, or choose an export.")
    return redirect(sources.address())


@login_required
@require_POST
def save(request: StaffRequest) -> HttpResponse:
    sources, typed = named_in(request.POST, request.user), request.POST
    title, by, first = (_plain(typed.get(name, "")) for name in ("title", "by", "first"))
    title, by = " ".join(title.split()), by if by in ("study", "condition") else POOLED_ONLY
    if not sources:
        fault = "None of its studies is left."
    elif not 0 < len(title) <= LONGEST_TITLE:
        fault = f"Give it a name of up to {LONGEST_TITLE} characters."
    else:
        try:
            saved = save_comparison(sources, owner=request.user, title=title, by=by, first=first)
        except IntegrityError:
            fault = f"You have a comparison called “{title}”. Choose another name."
        else:
            messages.success(request, "Saved. It is worked out anew whenever you open it.")
            return redirect(reverse("compare", query={"saved": saved.pk}))
    messages.error(request, f"Not saved. {fault}")
    return redirect(sources.address(by=by, first=first))


@login_required
@require_POST
def remove(request: StaffRequest) -> HttpResponse:
    user = request.user
    if saved := _numbered(user.comparisons.all(), request.POST.get("saved", "")):
        saved.delete()
        messages.success(request, f"Removed the comparison “{saved.title}”. Its studies are kept.")
    if upload := _numbered(uploads_of(user), request.POST.get("upload", "")):
        uploads.remove_upload(upload, by=user)
        messages.success(request, f"Removed {upload.file_name} from this server.")
    return redirect("compare")


def _numbered(rows: QuerySet[Row], typed: str) -> Row | None:
    return next((row for row in rows if str(row.pk) == typed), None)


def _plain(text: str) -> str:
    """PostgreSQL cannot store a null character."""
    return text.replace("\0", " ")
