"""Colleagues' exports. Each is seen only by whoever uploaded it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from analysis.export.design_rows import identifier, short_identifier
from analysis.models import UploadedExport
from analysis.queries import trials_of
from humanlab_core.errors import InputError
from humanlab_core.readers.slim_exports import slim_export
from humanlab_core.readers.trials import read_trials
from humanlab_core.trials.combining import MOST_STUDIES, share_students
from humanlab_core.trials.table import Trials
from questionnaire.accounts import audit
from questionnaire.accounts.access import studies_of
from questionnaire.models import Study
from questionnaire.sql.scrub import scrub_after_commit

MAX_BYTES = 50_000_000  # of a file, and of the trials table in it
MOST_AT_ONCE = 10
LONGEST_STEM, LONGEST_NAME = 50, 100


def add_upload(file: "UploadedFile[bytes]", *, by: User) -> UploadedExport:
    """The same file again gives the same upload. Raises `InputError` with the cause."""
    given = PurePath(file.name or "export")
    name = given.stem[:LONGEST_STEM] + given.suffix[:8]
    if (file.size or 0) > MAX_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_BYTES / 1e6:g} MB, the most that can be uploaded. "
            "`humanlab analyse` compares larger files."
        )
    sent = file.read()
    with _on_disk(sent, name) as path:
        trials = read_trials(path, max_bytes=MAX_BYTES)
        if len(trials.study_names) > MOST_STUDIES:
            raise InputError(
                f"{name} names {len(trials.study_names):,} studies, and at most {MOST_STUDIES} can "
                "be compared. Check its `study` column."
            )
        names = *trials.study_names, *trials.condition_names
        if not all(len(own) <= LONGEST_NAME and own.isprintable() for own in names):
            raise InputError(
                f"{name} has a study or a condition whose name is not one line of up to "
                f"{LONGEST_NAME} characters. Rename it."
            )
        _refuse_if_ours(trials, name, by)
        content = slim_export(path, MAX_BYTES)
    students = trials.frame.participant.nunique()
    facts = {"file_name": name, "content": content, "students": students}
    facts |= {"simulated": trials.simulated, "has_design": trials.origin.has_design}
    with transaction.atomic():
        upload, is_new = UploadedExport.objects.get_or_create(
            owner=by, checksum=sha256(sent).hexdigest(), defaults=facts
        )
        if is_new:
            audit.record(None, "export uploaded", f"Students: {students}", by=by)
    return upload


@transaction.atomic
def remove_upload(upload: UploadedExport, *, by: User) -> None:
    audit.record(None, "upload removed", f"Students: {upload.students}", by=by)
    upload.delete()
    scrub_after_commit()


def trials_in(upload: UploadedExport) -> Trials:
    with _on_disk(bytes(upload.content), "upload.zip") as path:
        trials = read_trials(path)
    if not trials.study_names:
        trials = trials.of_study(PurePath(upload.file_name).stem)
    elif len(trials.study_names) == 1 and not upload.file_name.startswith(trials.study_names):
        trials = trials.of_study(f"{trials.study_names[0]} ({upload.file_name})")
    return replace(trials, origin=replace(trials.origin, file=upload.file_name))


@contextmanager
def _on_disk(content: bytes, name: str) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        yield path


def _refuse_if_ours(trials: Trials, name: str, user: User) -> None:
    """A kept copy would outlast a student's withdrawal, and the uploader's place on the team."""
    study = _study_behind(trials)
    if study is None:
        return
    cure = "Ask one of its admins to add you to its team, and then tick it in the list."
    if studies_of(user).filter(pk=study.pk).exists():
        cure = f"Tick the study itself, {study.slug}, once."
    raise InputError(
        f"{name} holds the same students as a study on this server, and a withdrawal would not "
        f"reach a copy. {cure}"
    )


def _study_behind(trials: Trials) -> Study | None:
    studies = Study.objects.order_by("-created_at")
    if given := trials.origin.identifier:
        return next((s for s in studies if given in (identifier(s), short_identifier(s))), None)
    # A workbook, a plain table or an export of 1.0.0 can be known only by its answers.
    sizes, tasks = set(trials.frame.n.unique().tolist()), set(trials.task_names)
    for study in studies:
        could_be = sizes & set(study.spec.sizes) and tasks & set(study.spec.used_tasks)
        if could_be and share_students(trials, trials_of(study)):
            return study
    return None
