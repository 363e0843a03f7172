"""A student who withdrew after a backup was taken must not come back with it."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from questionnaire.accounts import audit
from questionnaire.models import Study, Tombstone
from questionnaire.seating import tombstones
from questionnaire.seating.retention import linked
from questionnaire.seating.withdrawal import withdraw


class Erasure(NamedTuple):
    """A tombstone. It names its study by join code, since a restore may change the ids."""

    digest: str
    join_code: str
    expires_on: date


def erasures_so_far() -> list[Erasure]:
    rows = Tombstone.objects.values_list("digest", "study__join_code", "expires_on")
    return [Erasure(*row) for row in rows]


def erase_again(erasures: Sequence[Erasure]) -> int:
    """Gives the number of students who were back. The tombstones stay, for the next restore."""
    erased = 0
    for study in Study.objects.filter(join_code__in={each.join_code for each in erasures}):
        own = {each.digest: each for each in erasures if each.join_code == study.join_code}
        Tombstone.objects.bulk_create(
            [Tombstone(digest=key, study=study, expires_on=own[key].expires_on) for key in own],
            ignore_conflicts=True,
        )
        back = [
            pk
            for pk, token, code in linked(study).values_list("pk", "token", "code")
            if tombstones.of_erased_link(token or "") in own
            or tombstones.of_code(study, code or "") in own
        ]
        erased += withdraw(study, back, by=audit.COMMAND_LINE)
    return erased
