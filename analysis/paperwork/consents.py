"""The consent texts that a study's students agreed to."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max, Min

from questionnaire.models import ConsentText, Study
from questionnaire.sharing.carriers import carried_consent


class Consent(NamedTuple):
    text: str
    current: bool
    students: int
    first: datetime | None
    last: datetime | None


def consents_given(study: Study) -> list[Consent]:
    """Newest first. The text now in use is listed even before anyone has agreed to it."""
    tallies = study.everyone.values_list("consent").annotate(
        Count("pk"), Min("joined_at"), Max("joined_at")
    )
    by_text = {study.consent_id: (0, None, None)} | {row[0]: row[1:] for row in tallies}
    in_use = carried_consent(study)
    return [
        Consent(
            consent.text,
            consent.pk == study.consent_id or consent.text == in_use,
            *by_text[consent.pk],
        )
        for consent in ConsentText.objects.filter(pk__in=by_text).order_by("-pk")
    ]
