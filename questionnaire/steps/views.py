"""A student's one address, which always shows their current step."""

from datetime import datetime
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from humanlab_core.steps.kind import Form, Reading
from questionnaire.models import Participant
from questionnaire.seating import browser, credit, recruiters
from questionnaire.steps import drafts, guesses, own_result, page_timer, progress, stale_forms
from questionnaire.steps.missed_examples import note_closing, note_missed_examples
from questionnaire.steps.own_result import ResultsOf
from questionnaire.steps.page_report import read_report
from questionnaire.steps.progress import Position
from questionnaire.steps.screens import Screen, render_screen
from questionnaire.steps.student_pages import (
    page,
    see_other,
    sent_by_script,
    student_view,
)
from questionnaire.studies.editing import close_if_due

NOT_SAVED = "not-saved"  # in the address, to carry a notice through a plain form's redirect
SEEN = "seen"  # in the address to which a page of feedback goes on, with no script


@student_view
def step(request: HttpRequest, token: str, results_of: ResultsOf) -> HttpResponse:
    while True:
        try:
            position = progress.locate(token).as_on_the_page(request.POST.dict())
            # Read second, or a step that has only just begun would seem to lie in the future.
            return respond(request, position, timezone.now(), results_of)
        except ObjectDoesNotExist:
            return browser.follow_replaced_link(request, token)
        except progress.Overtaken:
            continue  # another request won, so read where it left the student


def respond(
    request: HttpRequest, position: Position, now: datetime, results_of: ResultsOf
) -> HttpResponse:
    """Store the form if it answers the current step, and give the page that is then current."""
    participant, typed = position.participant, request.POST.dict()
    if request.method == "HEAD":
        return HttpResponse()
    close_if_due(participant.study)
    if credit.FIELD in typed and credit.is_asked(participant):
        return take_student_number(request, position, now, results_of)
    if drafts.FIELD in typed:
        drafts.keep(position, typed)
        return HttpResponse(status=204)
    if not (participant.study.takes_answers or position.on_last_page):
        return closed(request, position, now)
    if request.method == "GET" and SEEN in request.GET:
        if position.on_feedback and request.GET[SEEN] == page_reached(participant):
            progress.submit(position, {}, now=now)
        return onwards(participant)
    not_saved = False
    if not is_for_this_page(request, position):
        not_saved = stale_forms.differs_from_stored(position, typed)
        note_missed_examples(request, position, now)
        if position.clock_ran_out(now):
            by_its_page = page_timer.has_fired(request, position)
            position = progress.submit(position, {}, now=now, by_its_page=by_its_page)
        if request.method == "GET" and request.GET.keys() & {"away", page_timer.MARK}:
            return onwards(participant)  # or a later reload would bring the same news again
    # Not `else`: a clock that ran out may have moved the student to the page of this very form.
    if is_for_this_page(request, position):
        reading = position.step.plugin.read(position.scene, typed)
        if reading.was_wrong:
            progress.count_wrong_try(position, typed.get("wrong_tries"))
        if reading.errors:
            return show(request, position, now, reading)
        if sent_by_script(request) and position.starts_the_clock:
            reading.answer["study_lost_seconds"] = 0  # the examples go out in this very reply
        position = progress.submit(position, reading.answer, now=now, report=read_report(typed))
    if request.method == "POST" and not sent_by_script(request):
        return onwards(participant, f"?{NOT_SAVED}" if not_saved else "")
    context = last_page(participant, results_of, {}) if position.on_last_page else {}
    context["not_saved"] = not_saved or NOT_SAVED in request.GET
    return show(request, position, now, **context)


def take_student_number(
    request: HttpRequest, position: Position, now: datetime, results_of: ResultsOf
) -> HttpResponse:
    """Also in a closed study, so that finishing in its last minute earns credit."""
    participant, typed = position.participant, request.POST.dict()
    if credit.give_number(participant, typed[credit.FIELD]):
        return onwards(participant)
    if position.on_last_page:
        return show(request, position, now, **last_page(participant, results_of, typed))
    if participant.study.takes_answers:  # it has opened again, and their next step is waiting
        return onwards(participant)
    return closed(request, position, now)


def last_page(participant: Participant, results_of: ResultsOf, typed: Form) -> dict[str, Any]:
    spec = participant.spec
    return own_result.on_the_last_page(participant, results_of) | {
        "retention_days": participant.retention_days,
        "credit": credit.form_for(participant, typed),
        "completion_link": recruiters.completion_link(spec, participant.recruiter_id),
        "completion_code": recruiters.completion_code(spec),
    }


def closed(request: HttpRequest, position: Position, now: datetime) -> HttpResponse:
    """A closed study's results are final, so an answer waits in the page for it to open again."""
    participant, study, unsaved = position.participant, position.participant.study, {}
    if is_for_this_page(request, position):
        reading = position.step.plugin.read(position.scene, request.POST.dict())
        unsaved = dict(reading.typed) if reading.answer else {}
    else:
        note_closing(position, now)
    context = personal(participant) | own_result.while_answering(participant)
    context["credit"] = credit.form_for(participant, request.POST.dict())
    return page("closed", study.spec, state=study.state, unsaved=unsaved.items(), **context)


def onwards(participant: Participant, query: str = "") -> HttpResponse:
    """Redirect to the current step, with a cookie that nothing reads.

    Chrome keeps even `no-store` pages for the Back button, until a cookie changes.
    """
    response = see_other(participant.path + query)
    response.set_cookie(
        "step", page_reached(participant), path="/s/", httponly=True, samesite="Lax"
    )
    return response


def page_reached(participant: Participant) -> str:
    return f"{participant.step}-{participant.turn}"


def is_for_this_page(request: HttpRequest, position: Position) -> bool:
    """False for a form from any other page: there the first answer stands."""
    sent = request.POST.get("step"), request.POST.get("turn", "0")
    return sent == (str(position.participant.step), str(position.turn))


def show(
    request: HttpRequest,
    position: Position,
    now: datetime,
    reading: Reading | None = None,
    **context: Any,
) -> HttpResponse:
    participant, spec = position.participant, position.spec
    context |= personal(participant)
    context |= {"wrong_tries": participant.wrong_tries, "main_only": sent_by_script(request)}
    if not position.on_last_page:
        context |= own_result.while_answering(participant)
    guess = position.guess
    if position.block and position.on_feedback and not guess:
        guess = guesses.response_at(position.block, position.turn)
    screen = Screen(
        participant.design,
        participant.seat.side,
        participant.step,
        position.block,
        seconds_left=min(spec.study_seconds, (position.deadline - now).total_seconds()),
        reading=reading or Reading(participant.draft or {}),
        condition=participant.seat.condition,
        turn=position.turn,
        guess=guess,
    )
    if position.step.on_the_clock:
        return page_timer.with_timer(screen, context)
    return HttpResponse(render_screen(screen, context))


def personal(participant: Participant) -> dict[str, Any]:
    return {"address": participant.path, "code": participant.shown_code}
