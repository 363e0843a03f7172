"""The join address: consent, and the way back in for someone who has joined."""

import secrets
from base64 import urlsafe_b64encode
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from humanlab_core.errors import InputError
from questionnaire.codes import tidy_code
from questionnaire.models import Participant, Study
from questionnaire.seating import allocation, browser, recruiters, withdrawal
from questionnaire.serving import seats_on_post
from questionnaire.sharing import carriers, tunnel
from questionnaire.steps import lookup, progress
from questionnaire.steps.student_pages import (
    page,
    see_other,
    sent_by_script,
    student_view,
    unknown_link,
)
from questionnaire.steps.views import show
from questionnaire.studies.editing import close_if_due

# So soon after consent, and with nothing answered, a second scan needs no question.
SAME_PERSON_WITHIN = timedelta(minutes=1)
SCREEN_READER = "screen-reader"  # in the address of that sitting's consent page


@seats_on_post
@student_view
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        return admit(request, lookup.study_by_code(tidy_code(code)))
    except ObjectDoesNotExist:  # a wrong code, or the study has just been deleted
        return unknown_link(request)


def admit(request: HttpRequest, study: Study) -> HttpResponse:
    close_if_due(study)
    has_recruiter = study.spec.recruiter in recruiters.RECRUITERS
    if has_recruiter and request.method != "POST" and browser.is_researcher(request, study):
        return see_other(f"{reverse('test_run', args=[study.slug])}?{request.GET.urlencode()}")
    if "decline" in request.POST:
        return decline(request, study)
    remembered = browser.remembered_student(request, study)
    try:
        with translation.override(study.spec.language):
            recruiter_id = recruiters.id_from_link(study.spec, request.GET.dict())
    except InputError as error:
        if remembered:
            return carry_on_or_start_afresh(request, remembered)
        return page("unidentified", study.spec, status=400, problem=error)
    if remembered and recruiter_id is None:
        return carry_on_or_start_afresh(request, remembered)
    if remembered and recruiter_id == remembered.recruiter_id:
        return see_other(remembered.path)
    seen_draws = [] if remembered else browser.draws_withdrawn_from(request, study)
    if request.method == "POST":
        return agree(request, study, recruiter_id, seen_draws)
    if recruiter_id:
        return greet_recruit(request, study, recruiter_id)
    if seen_draws and "afresh" not in request.GET and study.state == Study.State.OPEN:
        return page("code", study.spec, after_withdrawal=True)
    return consent_page(request, study)


def carry_on_or_start_afresh(request: HttpRequest, remembered: Participant) -> HttpResponse:
    """The next in a queue for one computer may come seconds after the last answer."""
    study = remembered.study
    just_joined = timezone.now() - remembered.joined_at < SAME_PERSON_WITHIN
    if request.method == "POST" or (just_joined and remembered.step == 0):
        return see_other(remembered.path)
    is_open = study.state == Study.State.OPEN
    return page("code", study.spec, earlier_address=remembered.path, is_open=is_open)


def greet_recruit(request: HttpRequest, study: Study, recruiter_id: str) -> HttpResponse:
    if known := study.everyone.filter(recruiter_id=recruiter_id).first():
        return let_back_in(study, known)
    if allocation.has_withdrawn(study, recruiter_id):
        return page("withdrawn", study.spec)
    return consent_page(request, study)


def let_back_in(study: Study, known: Participant) -> HttpResponse:
    if recruiters.RECRUITERS[study.spec.recruiter].id_is_guessable:
        return page("code", study.spec, already_joined=True)
    return see_other(known.path)


def consent_page(request: HttpRequest, study: Study, *, changed: bool = False) -> HttpResponse:
    if study.state != Study.State.OPEN:
        return page("closed", study.spec, state=study.state)
    other_sitting = request.GET.copy()  # keeps a recruiter's id
    if not other_sitting.pop(SCREEN_READER, None):
        other_sitting[SCREEN_READER] = "yes"
    return page(
        "consent",
        study.spec,
        consent=study.consent,
        carrier=settings.SHARE,
        about_carrier=carriers.consent_paragraph(settings.SHARE, study.spec.language),
        moved=tunnel.has_left_students_behind(study, timezone.now()),
        screen_reader=SCREEN_READER in request.GET,
        other_sitting=f"{study.join_path}?{other_sitting.urlencode()}",
        ticket=secrets.token_urlsafe(16),
        changed=changed,
    )


def decline(request: HttpRequest, study: Study) -> HttpResponse:
    """On a slow connection, "I agree" may have been sent first. The last choice stands."""
    if ticket := request.POST.get("ticket"):
        token = token_for(study, ticket)
        withdrawal.decline(study, token)
        if student := study.everyone.filter(token=token).first():
            return see_other(student.path)
    student = browser.remembered_student(request, study)  # who may have agreed in another tab
    return see_other(student.path) if student else page("declined", study.spec)


def agree(
    request: HttpRequest, study: Study, recruiter_id: str | None, seen_draws: list[int]
) -> HttpResponse:
    ticket = request.POST.get("ticket", "")
    if not ticket:
        return consent_page(request, study)
    token = token_for(study, ticket)
    text_changed = request.POST.get("consent") != f"{study.consent_id}{settings.SHARE}"
    if text_changed and not study.everyone.filter(token=token).exists():
        return consent_page(request, study, changed=True)
    now = timezone.now()
    try:
        participant = allocation.join(
            study,
            token=token,
            now=now,
            recruiter_id=recruiter_id,
            seen_draws=seen_draws,
            consent_text=carriers.carried_consent(study) if settings.SHARE else "",
            by_screen_reader=SCREEN_READER in request.GET,
        )
    except allocation.LinkErased:
        return consent_page(request, study)
    except allocation.NotJoinable:
        return page("closed", study.spec, state=study.state)
    except allocation.HasWithdrawn:
        return page("withdrawn", study.spec)
    if participant.token != token:
        return let_back_in(study, participant)
    if sent_by_script(request) and participant.step == 0:
        response = show(request, progress.Position(participant, None), now)
    else:
        response = see_other(participant.path)
    return browser.remember(request, response, participant)


def token_for(study: Study, ticket: str) -> str:
    """The same form gives the same token, so sending it twice makes one student."""
    digest = salted_hmac(
        "student token", f"{study.join_code}/{ticket}", algorithm="sha256"
    ).digest()
    return urlsafe_b64encode(digest[:18]).decode()
