"""What the student views share.

They need no CSRF token and no session: the secret in the address is the only credential.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt

from humanlab_core.design.spec import Spec
from questionnaire.serving import for_students
from questionnaire.steps.screens import render_student_page

StudentView = Callable[..., HttpResponse]
METHODS = ("GET", "HEAD", "POST")


def student_view(view: StudentView) -> StudentView:
    @wraps(view)
    def uncached(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if request.method not in METHODS:
            return HttpResponseNotAllowed(METHODS)
        if "cancel-refresh" in request.GET:  # see static/js/student/basics.js
            return HttpResponse(status=204)
        response = view(request, **kwargs)
        response["Cache-Control"] = "no-store"
        remember_language(request, response)
        return response

    return for_students(csrf_exempt(uncached))


def remember_language(request: HttpRequest, response: HttpResponse) -> None:
    """Pages that know no study, such as the busy page, then use the last study's language."""
    language = response.get("Content-Language")
    if language and language != translation.get_language_from_request(request):
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, samesite="Lax")


def page(name: str, spec: Spec | None, *, status: int = 200, **context: Any) -> HttpResponse:
    headers = {"Content-Language": spec.language} if spec else {}
    return HttpResponse(render_student_page(name, spec, context), status=status, headers=headers)


def unknown_link(request: HttpRequest) -> HttpResponse:
    """In the language of the browser's last study, or else in the browser's own."""
    with translation.override(translation.get_language_from_request(request)):
        return page("unknown", None, status=404)


def see_other(address: str) -> HttpResponse:
    return HttpResponseRedirect(address, status=303)


def sent_by_script(request: HttpRequest) -> bool:
    """The script shows the reply in place, which saves the redirect that a plain form needs."""
    return "HTTP_X_STEP_ATTEMPT" in request.META
