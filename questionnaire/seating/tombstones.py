"""Recognising a link, code or recruiter id that is gone, without keeping it.

A tombstone is a hash under the site's secret key. It lets a second press of Withdraw or Erase be
told what the first did. It also stops a recruiter id from withdrawing and taking part again, and a
browser from being shown the same examples again.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.utils.crypto import salted_hmac

from questionnaire.models import Participant, Study, Tombstone


def digest(kind: str, value: str) -> str:
    return salted_hmac(f"tombstone of {kind}", value, algorithm="sha256").hexdigest()


def of_erased_link(token: str) -> str:
    return digest("an erased link", token)


def of_replaced_link(token: str) -> str:
    return digest("a replaced link", token)


def of_code(study: Study, code: str) -> str:
    return digest("a personal code", f"{study.join_code}/{code}")


def of_recruiter_id(study: Study, recruiter_id: str) -> str:
    return digest("a recruiter id", f"{study.join_code}/{recruiter_id}")


def of_seen_draw(code: str, draw_id: int) -> str:
    return digest("a draw that was seen", f"{code}/{draw_id}")


def draws_seen(study: Study, code: str) -> list[int]:
    """The ids of the draws that have a tombstone for this personal code."""
    draws = {of_seen_draw(code, pk): pk for pk in study.draws.values_list("pk", flat=True)}
    return [draws[each] for each in study.tombstones.values_list("pk", flat=True) if each in draws]


def leave(participant: Participant, digests: Iterable[str]) -> None:
    """They last no longer than the participant's own link would have."""
    expires = participant.silent_since + timedelta(days=participant.retention_days)
    rows = [
        Tombstone(digest=each, study_id=participant.study_id, expires_on=expires.date())
        for each in digests
    ]
    Tombstone.objects.bulk_create(rows, ignore_conflicts=True)


def study_of(tombstone: str) -> Study | None:
    return Study.objects.filter(tombstones=tombstone).first()
