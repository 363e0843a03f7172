"""Making, changing and copying a study. Each write is atomic, and records who did it."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from itertools import count
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from humanlab_core.design.spec import ADMINISTRATIVE_KEYS, KEYS, Spec, random_seed
from humanlab_core.design.spec_parsing import SpecError
from humanlab_core.errors import InputError
from humanlab_core.phrases import counted
from humanlab_core.readers.own_materials import Uploads
from questionnaire.accounts import audit
from questionnaire.models import ConsentText, Membership, Participant, Role, Study
from questionnaire.seating import silence
from questionnaire.seating.locks import lock_for_deletion, lock_study
from questionnaire.sql.scrub import scrub_after_commit
from questionnaire.studies import opening, stored_materials
from questionnaire.studies.stored_materials import Prepared
from questionnaire.studies.texts import consent_text

NO_UPLOADS = Uploads()
FROZEN = "Students have joined, so the design is fixed. Teach it again to change it."
# Pictures are stored already scaled, and the originals are not kept.
RESCALE = "To change their size, choose the pictures again."

NEXT_STATES = {
    Study.State.DRAFT: [Study.State.OPEN],
    Study.State.OPEN: [Study.State.FINISHING, Study.State.CLOSED],
    Study.State.FINISHING: [Study.State.OPEN, Study.State.CLOSED],
    Study.State.CLOSED: [Study.State.OPEN],
}


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug.lower()).first():
        close_if_due(study)
        return study
    known = ", ".join(Study.objects.order_by("-created_at").values_list("slug", flat=True)[:20])
    cure = f"Use one of: {known}." if known else "Make one with `humanlab createstudy`."
    raise InputError(f"There is no study `{slug}`. {cure}")


def free_slug(wanted: str) -> str:
    if wanted and len(wanted) <= 50 and not Study.objects.filter(slug=wanted).exists():
        return wanted
    stem = wanted[:44].strip("-") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = (stem if k == 1 else f"{stem}-{k}" for k in count(1))
    return next(slug for slug in candidates if slug not in taken)


def create_study(spec: Spec, uploads: Uploads = NO_UPLOADS, *, by: audit.Actor) -> Study:
    """A draft. Raises `SpecError`."""
    opening.check_closing_time(spec)
    prepared = stored_materials.prepare(spec, uploads, None)
    return insert_study(spec, prepared, words_confirmed=not spec.words, by=by)


@transaction.atomic
def copy_study(
    study: Study, *, by: audit.Actor, rehearsal: bool = False, slug: str = "", title: str = ""
) -> Study:
    """A draft with the same design and materials, fresh draws, and no recruiter's addresses."""
    study = lock_study(study.pk)  # so that its materials match its settings, and stay
    spec = replace(
        study.spec,
        slug=free_slug(slug or f"{study.slug[:34]}-{'rehearsal' if rehearsal else 'copy'}"),
        title=title or f"{study.title[:180]} ({'rehearsal' if rehearsal else 'copy'})",
        rehearsal=rehearsal,
        seed=random_seed(),
        recruiter="none" if rehearsal else study.spec.recruiter,
        closes_at="",
        completion_url="",
        decline_url="",
    )
    prepared = Prepared({row.name: row for row in study.materials.all()})
    # Simulated students need no word to be confirmed, so a rehearsal's may never have been read.
    were_read = study.words_confirmed and not (study.spec.rehearsal and spec.words)
    copy = insert_study(spec, prepared, words_confirmed=were_read or rehearsal, by=by)
    audit.record(study, "rehearsed" if rehearsal else "copied", f"as {copy.slug}", by=by)
    return copy


@transaction.atomic
def insert_study(
    spec: Spec, prepared: Prepared, *, words_confirmed: bool, by: audit.Actor
) -> Study:
    consent = ConsentText.objects.create(text=consent_text(spec), mentions_reveal=True)
    study = Study(settings=spec.as_dict(), consent=consent, words_confirmed=words_confirmed)
    save_under_slug(study, spec.slug)
    stored_materials.store(study, prepared)
    if isinstance(by, User):
        Membership.objects.create(study=study, user=by, role=Role.ADMIN)
    audit.record(study, "created", by=by)
    return study


def save_under_slug(study: Study, slug: str) -> None:
    study.slug = slug
    try:
        study.save()
    except IntegrityError:
        raise SpecError({"slug": f"A study called {slug} exists. Choose another slug."}) from None


def update_study(
    study: Study, spec: Spec, uploads: Uploads = NO_UPLOADS, *, by: audit.Actor
) -> Study:
    """Gives the study as changed. Raises `SpecError`, also for a change to a frozen design.

    A new design that would not have opened unseen takes an open study back to a draft.
    """
    prepared = None
    if spec.closing_time != study.spec.closing_time:
        opening.check_closing_time(spec)
    rescaled = (spec.picture_scale == "common") != (study.spec.picture_scale == "common")
    if spec.pictures and rescaled and not uploads.pictures:
        raise SpecError({"picture_scale": FROZEN if study.frozen else RESCALE})
    if changed_design_keys(study.spec, spec, uploads):
        prepared = stored_materials.prepare(spec, uploads, study)
    with transaction.atomic():
        current = lock_study(study.pk)
        if current.revision != study.revision:
            raise SpecError({"study": "Someone has just changed this study. Save again."})
        if prepared and current.frozen:
            raise SpecError(dict.fromkeys(changed_design_keys(study.spec, spec, uploads), FROZEN))
        seen = opening.warnings(study)
        if prepared:
            replace_materials(current, spec, prepared)
        if (text := consent_text(spec)) != current.consent.text:
            current.consent = ConsentText.objects.create(text=text, mentions_reveal=True)
        current.settings, current.revision = spec.as_dict(), uuid4()
        save_under_slug(current, spec.slug)
        if keys := changed_keys(study.spec, spec, uploads):
            audit.record(current, "design change", ", ".join(keys), by=by)
        changed = Study.objects.get(pk=study.pk)
        if prepared and changed.state != Study.State.DRAFT:
            try:
                opening.check(changed, seen)
            except InputError:
                write_state(changed, Study.State.DRAFT, by=by)
    return changed


def changed_keys(old: Spec, new: Spec, uploads: Uploads) -> list[str]:
    uploaded = [key for key, content in vars(uploads).items() if content is not None]
    return [key for key in KEYS if getattr(old, key) != getattr(new, key) or key in uploaded]


def changed_design_keys(old: Spec, new: Spec, uploads: Uploads) -> list[str]:
    return [key for key in changed_keys(old, new, uploads) if key not in ADMINISTRATIVE_KEYS]


def replace_materials(study: Study, spec: Spec, prepared: Prepared) -> None:
    """A lab's words must be confirmed again whenever they change."""
    read = study.materials.filter(name="words").values_list("items", flat=True).first()
    if not spec.words:
        study.words_confirmed = True
    elif prepared.materials["words"].items != read:
        study.words_confirmed = False
    stored_materials.store(study, prepared)


def confirm_words(study: Study, *, by: audit.Actor) -> None:
    with transaction.atomic():
        as_read = Study.objects.filter(pk=study.pk, revision=study.revision)
        if as_read.update(words_confirmed=True):
            audit.record(study, "words confirmed", by=by)
    study.refresh_from_db(fields=["words_confirmed"])


@transaction.atomic
def set_state(study: Study, state: str, *, by: audit.Actor, seen: Collection[str] = ()) -> None:
    """`seen` are the warnings in spite of which it may open. Raises `InputError`."""
    current = lock_study(study.pk)
    if state != current.state:
        if state not in NEXT_STATES[Study.State(current.state)]:
            raise InputError(f"A study that is {current.state} cannot become {state[:20]}.")
        if state == Study.State.OPEN:
            opening.check(current, seen)
        write_state(current, state, by=by)
    study.state = state


@transaction.atomic
def open_anyway(study: Study, why: str, *, by: audit.Actor) -> None:
    """Open it despite warnings and unread words. The log says that, and not that they were read."""
    Study.objects.filter(pk=study.pk, revision=study.revision).update(words_confirmed=True)
    audit.record(study, "opened anyway", why, by=by)
    set_state(study, Study.State.OPEN, by=by, seen=opening.warnings(study))


def close_if_due(study: Study) -> None:
    """Updates `study`. Every way in calls it, so no timer need have run at the closing time."""
    if study.takes_answers and opening.is_past_closing(study.spec):
        with transaction.atomic():
            current = lock_study(study.pk)
            if current.takes_answers and opening.is_past_closing(current.spec):
                at = current.spec.closing_time
                write_state(current, Study.State.CLOSED, by=audit.CLOSING_TIME, at=at)
        study.state = current.state


def write_state(study: Study, state: str, *, by: audit.Actor, at: datetime | None = None) -> None:
    if study.is_closed:
        silence.discount_closed_time(study, timezone.now())
    study.state = state
    study.save(update_fields=["state"])
    audit.record(study, "state", state, by=by, at=at)


@transaction.atomic
def delete_study(study: Study, *, by: audit.Actor) -> None:
    """Erase a study with all its answers. Its entries in the audit log stay."""
    study = lock_for_deletion(study.pk)
    audit.record(study, "deleted", counted(study.everyone.count(), "student"), by=by)
    stored_materials.store(study, Prepared())
    study.delete()
    unused = ConsentText.objects.exclude(pk__in=Study.objects.values("consent"))
    unused.exclude(pk__in=Participant.objects.values("consent")).delete()
    scrub_after_commit()
