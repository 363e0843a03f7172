"""How long a student may be silent before their seat goes to a newcomer."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F, Max, Q, Value
from django.db.models.functions import Greatest

from humanlab_core.design.spec import Spec
from questionnaire.models import Study
from questionnaire.seating.heartbeat import Pause

# Short, so that idle joins block no seat for long. A slow reader loses nothing by it: they get
# another seat when they begin.
TIME_TO_BEGIN = timedelta(seconds=90)
SLOW_LETTERS_A_SECOND = 10


class Cutoffs(NamedTuple):
    """A seat is abandoned if its student has been silent since this moment, or longer."""

    not_begun: datetime  # for a student who is still on the instructions; never the earlier one
    begun: datetime

    @property
    def passed(self) -> Q:
        """Selects the participants who are past their cutoff."""
        return silent_since(self.begun) | (Q(step=0) & silent_since(self.not_begun))


def silent_since(moment: datetime) -> Q:
    # A step starts before the silence does, unless `discount_closed_time` has moved it.
    return Q(silent_since__lte=moment, step_started_at__lte=moment)


def cutoffs(study: Study, now: datetime, pause: Pause | None = None) -> Cutoffs:
    allowed = timedelta(minutes=study.spec.abandon_minutes)
    return Cutoffs(
        not_begun=running_time_ago(min(time_to_begin(study.spec), allowed), now, pause),
        begun=running_time_ago(allowed, now, pause),
    )


def discount_closed_time(study: Study, now: datetime) -> None:
    """Call it on reopening a closed study, whose students could not answer meanwhile.

    Their steps start later by the time that they waited, which is then neither silence nor part
    of an answer's time. `silent_since` stays, as the retention time runs from it.
    """
    closings = study.audit_entries.filter(action="state", detail=Study.State.CLOSED)
    closed_at = closings.aggregate(at=Max("at", default=now))["at"]
    # A study clock runs on when the study closes, so its student waits only from its end.
    waited = Value(now) - Greatest("silent_since", Value(closed_at))
    waiting = study.participants.filter(silent_since__lt=now, finished_at=None)
    waiting.update(step_started_at=F("step_started_at") + waited)


def time_to_begin(spec: Spec) -> timedelta:
    """The same in every condition. Otherwise one with more to read would lose more seats."""
    texts = [spec.instructions, *(each.get("instructions", "") for each in spec.conditions)]
    return TIME_TO_BEGIN + timedelta(seconds=max(map(len, texts)) / SLOW_LETTERS_A_SECOND)


def running_time_ago(span: timedelta, now: datetime, pause: Pause | None) -> datetime:
    """The moment since which the server has run for `span`, not counting its pause."""
    moment = now - span
    if pause and moment < pause.end:
        return moment - (pause.end - pause.start)
    return moment
