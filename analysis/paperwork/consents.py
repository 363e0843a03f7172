"""The consent texts that a study's students agreed to."""

from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, Max, Min

from questionnaire.models import ConsentText, Study
from questionnaire.sharing.carriers import NAMES, carried_consent, name_of


class Consent(NamedTuple):
    text: str
    current: bool
    carrier: str  # the name that a current text gives, if any
    students: int
    first: datetime | None
    last: datetime | None


def consents_given(study: Study) -> list[Consent]:
    """Newest first. The text now in use is listed even before anyone has agreed to it."""
    tallies = study.everyone.values_list("consent").annotate(
        Count("pk"), Min("joined_at"), Max("joined_at")
    )
    by_text = {row[0]: row[1:] for row in tallies}
    # A text is the current one whichever tunnel it names, also once that tunnel has stopped.
    current = {carried_consent(study, each): name_of(each) for each in ("", settings.SHARE, *NAMES)}
    given = [
        Consent(each.text, each.text in current, current.get(each.text, ""), *by_text[each.pk])
        for each in ConsentText.objects.filter(pk__in=by_text).order_by("-pk")
    ]
    if not any(each.current for each in given):
        given.insert(
            0, Consent(carried_consent(study), True, name_of(settings.SHARE), 0, None, None)
        )
    return given
