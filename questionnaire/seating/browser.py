"""Who is using this browser: a student whom it remembers, or a signed-in researcher."""

from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from questionnaire.accounts.access import studies_of
from questionnaire.models import Participant, Study
from questionnaire.seating import tombstones
from questionnaire.steps.student_pages import unknown_link

COOKIE_SECONDS = 30 * 24 * 3600


def cookie_name(study: Study) -> str:
    return f"student-{study.join_code}"


def remember(request: HttpRequest, response: HttpResponse, student: Participant) -> HttpResponse:
    """So that scanning the code again in this browser takes no second seat.

    The cookie holds the personal code too, since a hand-over elsewhere replaces the link.
    """
    response.set_cookie(
        cookie_name(student.study),
        f"{student.token}.{student.code}",
        max_age=COOKIE_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return response


def forget(response: HttpResponse, study: Study) -> HttpResponse:
    response.delete_cookie(cookie_name(study))
    return response


def remembered_student(request: HttpRequest, study: Study) -> Participant | None:
    token, code = token_and_code(request, study)
    if not token or "\0" in token + code:
        return None
    return study.everyone.filter(**{"code": code} if code else {"token": token}).first()


def draws_withdrawn_from(request: HttpRequest, study: Study) -> list[int]:
    """The draws whose examples were shown to this browser's student, who has since withdrawn."""
    _token, code = token_and_code(request, study)
    return tombstones.draws_seen(study, code) if code else []


def token_and_code(request: HttpRequest, study: Study) -> tuple[str, str]:
    token, _dot, code = request.COOKIES.get(cookie_name(study), "").partition(".")
    return token, code


def follow_replaced_link(request: HttpRequest, token: str) -> HttpResponse:
    """For a link that names no student. A hand-over ends it only in the browser handed over.

    Any other browser that was given this link, such as the student's own phone, repeats its
    request at the new one.
    """
    study = tombstones.study_of(tombstones.of_replaced_link(token))
    was_given_it = study and token_and_code(request, study)[0] == token
    if study and was_given_it and (student := remembered_student(request, study)):
        address = request.get_full_path().replace(token, student.token or "", 1)
        return HttpResponseRedirect(address, preserve_request=True)
    return unknown_link(request)


def is_researcher(request: HttpRequest, study: Study) -> bool:
    """The join address skips the session middleware for speed, so the session is read here."""
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    if not session_key.isalnum():
        return False
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = get_user(request)
    return isinstance(user, User) and studies_of(user).filter(pk=study.pk).exists()
