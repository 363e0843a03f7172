"""Noticing, from a request, study time during which the examples were not on the page."""

from datetime import UTC, datetime

from django.http import HttpRequest

from questionnaire.steps import progress, study_time
from questionnaire.steps.page_report import read_report
from questionnaire.steps.progress import Position
from questionnaire.steps.student_pages import sent_by_script


def note_missed_examples(request: HttpRequest, position: Position, now: datetime) -> None:
    """For any request but the answer to the current step."""
    block, started_at = position.block, position.participant.step_started_at
    if block is None:
        return
    if not position.step.on_the_clock:
        if position.has_studied() and not position.block_is_settled:
            note_late_report(request, position)
    elif start_was_repeated(request, position):
        note_gap(position, started_at, now)
    elif block.study_lost_seconds is None:
        examples_go_out = request.method == "GET" or sent_by_script(request)
        if examples_go_out and not position.clock_ran_out(now):
            note_gap(position, started_at, now)
    elif away_since := outage_start(request):
        note_gap(position, away_since, now)


def note_closing(position: Position, now: datetime) -> None:
    """The page of a closed study takes the examples' place, perhaps for the rest of their time."""
    were_sent = position.block and position.block.study_lost_seconds is not None
    if were_sent and position.step.on_the_clock and not position.clock_ran_out(now):
        note_gap(position, now, position.deadline)


def note_gap(position: Position, since: datetime, until: datetime) -> None:
    assert position.block
    gap = min(until, position.deadline) - max(since, position.participant.step_started_at)
    changes = study_time.kept_away(position.spec, position.block, gap.total_seconds())
    progress.amend_block(position, changes)


def note_late_report(request: HttpRequest, position: Position) -> None:
    """A page's report of the study time may come after another request has stopped the clock."""
    block, spec = position.block, position.spec
    assert block
    if request.POST.get("step") == str(clock_index(position)):
        report = read_report(request.POST.dict())
        progress.amend_block(position, study_time.as_reported(spec, block, report))
    elif start_was_repeated(request, position) and not block.study_seen_seconds:
        progress.amend_block(position, study_time.kept_away(spec, block, block.study_seconds or 0))


def clock_index(position: Position) -> int:
    """Where in the timeline the current block's examples are shown."""
    return next(
        index
        for index, step in enumerate(position.timeline)
        if step.block == position.step.block and step.on_the_clock
    )


def start_was_repeated(request: HttpRequest, position: Position) -> bool:
    """The script sends the start again only when the reply with the examples never came."""
    is_retry = request.META.get("HTTP_X_STEP_ATTEMPT", "1") != "1"
    return is_retry and request.POST.get("step") == str(clock_index(position) - 1)


def outage_start(request: HttpRequest) -> datetime | None:
    """`?away=` is set by the page that stands in while the database is away."""
    stamp = request.GET.get("away", "")
    if stamp.isascii() and stamp.isdigit() and len(stamp) <= 10:
        return datetime.fromtimestamp(int(stamp), UTC)
    return None
