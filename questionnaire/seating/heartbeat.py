"""Noticing that the server was asleep or stopped, or that its clock jumped forward.

Nobody could answer in that time, so it must not count as a student's silence. A running server
calls `beat` every few seconds; a much longer gap between two beats is a pause. So is the time for
which a tunnel is down.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F

from questionnaire.models import Heartbeat

SHORTEST_PAUSE = timedelta(seconds=45)
SAME_TROUBLE_WITHIN = timedelta(minutes=15)
ROW = 1


class Pause(NamedTuple):
    start: datetime
    end: datetime


def beat(now: datetime) -> None:
    note_pause(now)
    Heartbeat.objects.update_or_create(pk=ROW, defaults={"last_beat": now})


def note_pause(now: datetime) -> Pause | None:
    """Store a pause that has just ended, and give the latest one.

    A student may join before the first beat after waking, so joining calls this too.
    """
    overdue = Heartbeat.objects.filter(last_beat__lt=now - SHORTEST_PAUSE)
    # Clearing the beat means that a server which no longer beats is not paused for ever.
    overdue.update(paused_from=F("last_beat"), paused_until=now, last_beat=None)
    return latest_pause()


def add_pause(start: datetime, end: datetime) -> None:
    """Only one pause is kept, so this one takes in the length of another that came just before."""
    earlier = latest_pause()
    if earlier and start - earlier.end < SAME_TROUBLE_WITHIN:
        start = min(start, max(start, earlier.end) - (earlier.end - earlier.start))
    Heartbeat.objects.update_or_create(pk=ROW, defaults={"paused_from": start, "paused_until": end})


def latest_pause() -> Pause | None:
    row = Heartbeat.objects.first()
    if row and row.paused_from and row.paused_until:
        return Pause(row.paused_from, row.paused_until)
    return None
