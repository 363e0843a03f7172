"""What a running server does unasked. Every job is safe in several processes at once."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection
from django.utils import timezone

from humanlab.database import drop_dead_connection
from humanlab.outages import OUTAGES, report
from questionnaire.models import Heartbeat, Study
from questionnaire.seating import heartbeat
from questionnaire.seating.retention import purge_all
from questionnaire.sql.scrub import scrub
from questionnaire.studies.editing import close_if_due

log = logging.getLogger(__name__)

BEAT_SECONDS = 4
MISSED_BEATS = 3  # before a server counts as stopped


def beat() -> None:
    heartbeat.beat(timezone.now())


def close() -> None:
    for study in Study.objects.filter(state__in=[Study.State.OPEN, Study.State.FINISHING]):
        close_if_due(study)


def purge() -> None:
    purge_all(now=timezone.now(), by="(the server)")


# An erasure scrubs at once, unless a reader is in the way.
SECONDS_BETWEEN = {beat: BEAT_SECONDS, close: 30, purge: 3600, scrub: 60}


def run_all() -> None:
    for job in SECONDS_BETWEEN:
        attempt(job)


def start(stop: threading.Event | None = None) -> None:
    """Each job gets a thread, so that a slow one cannot delay the heartbeat."""
    for job, seconds in SECONDS_BETWEEN.items():
        arguments = job, seconds, stop or threading.Event()
        threading.Thread(target=repeat, args=arguments, daemon=True).start()


def repeat(job: Callable[[], None], seconds: float, stop: threading.Event) -> None:
    while not stop.wait(seconds):
        attempt(job)
        if job is not beat:  # which comes too often to connect each time
            connection.close()
    connection.close()


def attempt(job: Callable[[], None]) -> None:
    try:
        drop_dead_connection()
        job()
    except OUTAGES as error:
        report(error)
        connection.close()
    except Exception:
        log.exception("Housekeeping failed: %s", job.__name__)


def a_server_is_running() -> bool:
    """On this database, from any machine. After a recent heartbeat, it waits to see another."""
    last = Heartbeat.objects.values_list("last_beat", flat=True)
    seen = last.first()
    if seen is None or timezone.now() - seen > heartbeat.SHORTEST_PAUSE:
        return False
    deadline = time.monotonic() + MISSED_BEATS * BEAT_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.2)
        if last.first() not in (seen, None):
            return True
    return False
