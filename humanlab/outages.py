"""What people see while the database cannot serve them. Nothing here may touch it."""

import logging
import re
import time

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation

log = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError)
STUDENT_PAGE = re.compile(r"/(?:$|[jJgGs]/)")
RETRY_SECONDS = 3
LOG_EVERY_SECONDS = 10

last_logged: dict[str, float] = {}


def cause_of(error: Exception) -> str:
    """For a page that anyone may see. The message's last part leaves out hosts and paths."""
    return first_line(error).rpartition(": ")[2]


def first_line(error: Exception) -> str:
    """Later lines may quote a row."""
    return " ".join(str(error).partition("\n")[0].split())


def report(error: Exception) -> str:
    """Gives the cause, and logs it now and then: a hall that retries would flood the log."""
    cause, now = cause_of(error), time.monotonic()
    if cause not in last_logged or now - last_logged[cause] > LOG_EVERY_SECONDS:
        last_logged[cause] = now
        log.error("The database said: %s", first_line(error))
    return f"The database said: {cause}"


def outage_page(request: HttpRequest, error: Exception) -> HttpResponse:
    cause = report(error)
    if STUDENT_PAGE.match(request.path_info):
        return unavailable(student_page(request))
    return unavailable(render_to_string("503_staff.html", {"cause": cause}))


def unavailable(content: str, content_type: str = "text/html; charset=utf-8") -> HttpResponse:
    headers = {"Cache-Control": "no-store", "Retry-After": RETRY_SECONDS}
    return HttpResponse(content, content_type, status=503, headers=headers)


def student_page(request: HttpRequest) -> str:
    query = request.GET.copy()
    if request.method == "GET" and request.path_info.startswith("/s/"):
        query.setdefault("away", str(int(time.time())))  # a study clock may be running
    path = request.get_full_path().partition("?")[0]
    context = {
        "address": f"{path}?{query.urlencode()}" if query else path,
        "posted": request.method == "POST",
        "answer": [(name, value) for name, values in request.POST.lists() for value in values],
        "seconds": RETRY_SECONDS,
    }
    with translation.override(translation.get_language_from_request(request)):
        return render_to_string("503.html", context)
