"""Forgetting who students were, once the time that each agreed to has passed. Answers stay."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import Q, QuerySet

from questionnaire.accounts import audit
from questionnaire.models import Participant, Study
from questionnaire.seating.locks import lock_study
from questionnaire.sql.scrub import scrub_after_commit


def linked(study: Study) -> QuerySet[Participant]:
    """Those whom a link, a code or a recruiter's id can still lead to."""
    return study.everyone.exclude(token=None)


def agreed_days(study: Study) -> list[int]:
    """The retention times of the students who are still linked."""
    return sorted(linked(study).values_list("retention_days", flat=True).distinct())


def past_retention(study: Study, now: datetime) -> QuerySet[Participant]:
    # A student still answering keeps the link, however short the retention time.
    at_least = timedelta(minutes=study.spec.abandon_minutes if study.takes_answers else 0)
    due = Q(pk__in=[])
    for days in agreed_days(study):
        due |= Q(retention_days=days, silent_since__lte=now - max(timedelta(days=days), at_least))
    return linked(study).filter(due)


@transaction.atomic
def purge_links(study: Study, *, now: datetime, by: audit.Actor) -> int:
    """Remove the links, codes, ids and student numbers that are due. Gives how many students'."""
    study = lock_study(study.pk)
    expired, _ = study.tombstones.filter(expires_on__lte=now.date()).delete()
    due = past_retention(study, now)
    count = due.update(token=None, code=None, recruiter_id=None, student_number=None)
    if count or expired:
        scrub_after_commit()
    if count:
        audit.record(study, "purge", f"Links and ids removed: {count}", by=by)
    return count


def purge_all(*, now: datetime, by: audit.Actor) -> dict[str, int]:
    """`purge_links` for every study, by slug. Several processes may run it at once."""
    counts = {}
    for study in Study.objects.order_by("slug"):
        with suppress(ObjectDoesNotExist):  # deleted since the list was read
            counts[study.slug] = purge_links(study, now=now, by=by)
    return counts
