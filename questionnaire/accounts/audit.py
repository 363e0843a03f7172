from datetime import datetime

from django.contrib.auth.models import User
from django.utils import timezone

from questionnaire.models import AuditEntry, Study

COMMAND_LINE = "(command line)"
CLOSING_TIME = "(its closing time)"
A_STUDENT = "(a student)"

Actor = User | str


def record(
    study: Study | None, action: str, detail: str = "", *, by: Actor, at: datetime | None = None
) -> None:
    AuditEntry.objects.create(
        at=at or timezone.now(),
        study=study,
        study_slug=study.slug if study else "",
        actor=str(by),
        action=action,
        detail=detail,
    )
