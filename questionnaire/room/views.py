"""A study's Room tab, and the pages that it leads to."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.views.decorators.http import require_POST, require_safe

from humanlab_core.errors import InputError
from questionnaire.accounts import audit
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study
from questionnaire.room import check, monitor
from questionnaire.room.entrance import Entrance, entrance
from questionnaire.seating import heartbeat, recruiters
from questionnaire.sharing import tunnel
from questionnaire.studies import revealing


def way_in(request: StaffRequest, study: Study) -> dict[str, Any]:
    return {
        "study": study,
        "entrance": entrance(request, path=study.join_path, code=study.join_code),
        "recruiter": recruiters.RECRUITERS.get(study.spec.recruiter),
        "moved": tunnel.has_left_students_behind(study, timezone.now()),
    }


@study_view()
def room(request: StaffRequest, study: Study) -> HttpResponse:
    now, quiet_only = timezone.now(), request.GET.get("seats") != "all"
    pause = heartbeat.latest_pause()
    heads, draws = monitor.headcount(study, now), monitor.draw_counts(study, now, pause)
    step_titles, step_rows = monitor.step_table(study, heads)
    way = way_in(request, study)
    site = way["entrance"].site
    context = {
        "check": Entrance(site, reverse("check_room", args=[study.join_code]), study.join_code),
        "reached_at": check.reached_at(site, now),
        "heads": heads,
        "shared_path": revealing.shared_path(study),
        "too_many": heads.far_more_than(study.spec.expected_students),
        "outside_blocks": monitor.outside_blocks(study, heads),
        "step_titles": step_titles,
        "step_rows": step_rows,
        "conditions": monitor.condition_rows(study, heads),
        "draws": draws.items(),
        "open_draws": sum(count.open for count in draws.values()),
        "students_needed": sum(count.students_needed for count in draws.values()),
        "seats": monitor.silent_seats(study, now, pause, quiet_only=quiet_only),
        "quiet_only": quiet_only,
        "quiet_minutes": monitor.quiet_minutes(study),
        "most_listed": monitor.MOST_LISTED,
    }
    return render(request, "room/room.html", way | context)


@study_view()
def projector(request: StaffRequest, study: Study) -> HttpResponse:
    context = {"heads": monitor.headcount(study, timezone.now())}
    with translation.override(study.spec.language):
        return render(request, "room/projector.html", way_in(request, study) | context)


@study_view()
@require_POST
def release(request: StaffRequest, study: Study, seat_id: int) -> HttpResponse:
    seat = get_object_or_404(study.seats.select_related("draw"), pk=seat_id)
    name = monitor.seat_name(study, seat)
    if monitor.release_if_unchanged(seat, request.POST.get("stamp", "")):
        audit.record(study, "seat released", by=request.user)
        messages.success(request, f"{name} is released. Its student may still return and finish.")
    else:
        messages.warning(request, f"{name} has changed since you saw it, so it was left as it is.")
    return redirect("room", study.slug)


@study_view()
@require_safe
def confirm_close(request: StaffRequest, study: Study) -> HttpResponse:
    if not study.takes_answers:
        return redirect("room", study.slug)
    heads = monitor.headcount(study, timezone.now())
    context = {"study": study, "current": "room", "inside": heads.inside}
    return render(request, "room/close.html", context)


@study_view()
@require_safe
def test_run(request: StaffRequest, study: Study) -> HttpResponse:
    """Where a recruiter's link leads a signed-in researcher. It stores nothing."""
    context = way_in(request, study) | {"current": "room"}
    if not context["recruiter"]:
        return redirect("preview", study.slug)
    try:
        recruiter_id = recruiters.id_from_link(study.spec, request.GET.dict())
    except InputError as error:
        context["problem"] = error
    else:
        context["recruiter_id"] = recruiter_id
        context["completion_link"] = recruiters.completion_link(study.spec, recruiter_id)
    return render(request, "room/test_run.html", context)
