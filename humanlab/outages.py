"""What people see while the database cannot serve them. Nothing here may touch it."""

import logging
import re
import sqlite3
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

# A failure to connect carries no error code, so the cause is read from the message.
CAUSES = {
    "no space left|disk is full|disk full": "The database's disk is full. Free some space on it.",
    "disk i/o|readonly|unable to open": (
        "The database's file cannot be written. Check its disk for space, and its permissions."
    ),
    "too many c|connection slots|no more connections|query_wait_timeout": (
        "The database is out of connections. Close other clients, or raise max_connections."
    ),
    "database is locked|deadlock": "The database is busy with other work. Try again.",
    "authentication|password|pg_hba|does not exist": (
        "The database refused the user, password or name. Check DATABASE_URL."
    ),
    "syntax error|no such (table|column|function)": (
        "The database does not understand this version of humanlab. Run `humanlab migrate`, and "
        "check the database's version."
    ),
}
AWAY = "The database cannot be reached. Check that it is running, and check DATABASE_URL."
REFUSED = "SQLite could not do what humanlab asked of it."

last_logged: dict[str, float] = {}


def cause_of(error: Exception) -> str:
    message = first_line(error).lower()
    # SQLite is a file, with no server that could be away.
    other = REFUSED if isinstance(error.__cause__ or error, sqlite3.Error) else AWAY
    return next((cause for signs, cause in CAUSES.items() if re.search(signs, message)), other)


def first_line(error: Exception) -> str:
    """Later lines may quote a row."""
    return " ".join(str(error).partition("\n")[0].split())


def report(error: Exception) -> str:
    """Gives the cause, and logs it now and then: a hall that retries would flood the log."""
    cause, now = cause_of(error), time.monotonic()
    if cause not in last_logged or now - last_logged[cause] > LOG_EVERY_SECONDS:
        last_logged[cause] = now
        log.error("%s It said: %s", cause, first_line(error))
    return cause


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
