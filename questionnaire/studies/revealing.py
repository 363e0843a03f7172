"""Showing a study's rules and results to its students, and hiding them again.

Hiding cannot make anybody forget. So the first reveal marks every unfinished student as `late`,
for good, and each answer that such a student gives from then on is marked in its block.
"""

import secrets

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from humanlab_core.errors import InputError
from humanlab_core.phrases import counted
from questionnaire.accounts import audit
from questionnaire.models import Study
from questionnaire.seating.locks import lock_study
from questionnaire.studies.editing import write_state

FIELDS = ["revealed", "first_revealed_at", "share_token"]


@transaction.atomic
def reveal(study: Study, *, by: audit.Actor) -> None:
    """Updates `study`. A second call changes nothing. Raises `InputError` for a draft."""
    current = lock_study(study.pk)
    if current.state == Study.State.DRAFT:
        raise InputError(f"{study.slug} is a draft, so it has no results. Open it first.")
    if not current.revealed:
        if current.state == Study.State.OPEN:
            write_state(current, Study.State.FINISHING, by=by)
        # This waits for any answer that is being saved, which is then in time. One that has been
        # read but not yet saved finds its student changed, and starts again as a late one.
        unfinished = current.participants.filter(finished_at=None).update(late=True)
        current.revealed, current.share_token = True, new_token()
        current.first_revealed_at = current.first_revealed_at or timezone.now()
        current.save(update_fields=FIELDS)
        audit.record(current, "revealed", f"Students who had not finished: {unfinished}", by=by)
    study.refresh_from_db(fields=["state", *FIELDS])


@transaction.atomic
def undo(study: Study, *, by: audit.Actor) -> None:
    """Hide the results and end the read-only address. Joining stays stopped."""
    lock_study(study.pk)
    if Study.objects.filter(pk=study.pk, revealed=True).update(revealed=False, share_token=None):
        audit.record(study, "reveal undone", by=by)
    study.refresh_from_db(fields=FIELDS)


@transaction.atomic
def end_link(study: Study, *, by: audit.Actor) -> None:
    """End the slides' read-only address. The phones keep their results."""
    if lock_study(study.pk).share_token:
        Study.objects.filter(pk=study.pk).update(share_token=None)
        audit.record(study, "slides link ended", by=by)
    study.refresh_from_db(fields=FIELDS)


@transaction.atomic
def make_link(study: Study, *, by: audit.Actor) -> None:
    """A new read-only address, unless there is one. Raises `InputError` before the reveal."""
    current = lock_study(study.pk)
    if not current.revealed:
        raise InputError("The slides give away the rules, so reveal the study first.")
    if not current.share_token:
        Study.objects.filter(pk=study.pk).update(share_token=new_token())
        audit.record(study, "slides link made", by=by)
    study.refresh_from_db(fields=FIELDS)


def untold_students(study: Study) -> str:
    """A note on those who agreed to a text from before the reveal existed, if any did."""
    untold = study.participants.filter(consent__mentions_reveal=False).count()
    if not untold:
        return ""
    return (
        f"{counted(untold, 'student')} agreed to a consent text that does not mention the reveal. "
        "They count in the class’s scores, but nobody else is shown their own answers or words."
    )


def new_token() -> str:
    return secrets.token_urlsafe(18)


def shared_study(token: str) -> Study | None:
    """The study whose read-only address has this token now."""
    return None if "\0" in token else Study.objects.filter(share_token=token, revealed=True).first()


def shared_path(study: Study) -> str | None:
    return reverse("slides_shared", args=[study.share_token]) if study.share_token else None
