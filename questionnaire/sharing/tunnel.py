"""The tunnel's state. Its watcher writes it, and every process of the server reads it."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest

from questionnaire.models import Study, Tunnel

ROW = 1
SHARED_PORT = "humanlab.shared_port"  # in `request.META`, under a name that no header can take
LESSON = timedelta(hours=2)


def came_through_tunnel(request: HttpRequest) -> bool:
    return SHARED_PORT in request.META


def latest() -> Tunnel:
    return Tunnel.objects.filter(pk=ROW).first() or Tunnel(pk=ROW)


def record_up(address: str, now: datetime) -> None:
    tunnel = latest()
    if tunnel.address not in ("", address):
        tunnel.moved_at = now
    tunnel.address, tunnel.is_up, tunnel.problem = address, True, ""
    tunnel.save()


def record_down(problem: str) -> None:
    Tunnel.objects.update_or_create(pk=ROW, defaults={"is_up": False, "problem": problem})


def has_left_students_behind(study: Study, now: datetime) -> bool:
    """Whether the address has lately changed under students who were using the old one."""
    moved_at = latest().moved_at if settings.SHARE else None
    if moved_at is None or now - moved_at > LESSON:
        return False
    were_there = Q(joined_at__lt=moved_at, silent_since__gt=moved_at - LESSON)
    return study.everyone.filter(were_there).exists()
