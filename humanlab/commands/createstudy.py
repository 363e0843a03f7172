"""Make and open a study from a TOML file. The last line printed is its join address."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from humanlab.addresses import address_for_students, say_if_guessed
from humanlab_core.design.spec import PILOT_WARNING, Spec
from humanlab_core.errors import InputError
from humanlab_core.readers.own_materials import Uploads
from humanlab_core.readers.study_file import is_download
from humanlab_core.readers.study_folder import load_study
from questionnaire.accounts import audit
from questionnaire.models import Study
from questionnaire.seating.recruiters import RECRUITERS
from questionnaire.studies import editing, opening

EXAMPLE = "humanlab createstudy genova.toml"
UNREAD_WORDS = (
    "Nobody has read the chosen words, and real norms hold slurs and obscenities. "
    "Read them with `humanlab words`, or on the study’s Design page."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.toml", help="the study file")
    parser.add_argument(
        "--yes", action="store_true", help="open it despite warnings and unread words"
    )


def run(options: Namespace) -> None:
    spec, uploads = load_study(options.file)
    if draft := own_draft(spec.slug):
        study = editing.update_study(draft, spec, uploads, by=audit.COMMAND_LINE)
    else:
        study = editing.create_study(spec, uploads, by=audit.COMMAND_LINE)
    reasons = [*opening.mistakes(study), *uneven_pictures(options.file, spec, uploads)]
    if not study.words_confirmed:
        reasons.append(UNREAD_WORDS)
    # A small class is her best guess at a number, and no reason to hold the study back.
    warnings = [*reasons, *opening.class_too_small(study)]
    for line in [*notes(study), *(f"Warning: {warning}" for warning in warnings)]:
        print(line, file=sys.stderr)
    if spec.rehearsal or not reasons:
        editing.set_state(study, Study.State.OPEN, by=audit.COMMAND_LINE, seen=warnings)
    elif options.yes or is_confirmed_at_the_terminal():
        how = "--yes" if options.yes else "Confirmed at the terminal"
        editing.open_anyway(study, f"{how}: {' '.join(reasons)}", by=audit.COMMAND_LINE)
    else:
        raise InputError(
            f"{spec.slug} is kept as a draft, for the warnings above. Mend the file and run this "
            "again, add --yes to open it as it is, or open it on its Design page."
        )
    address = address_for_students(study.join_path)
    if recruiter := RECRUITERS.get(spec.recruiter):
        print(f"Paste this link into {recruiter.name}: {address}{recruiter.link_suffix}")
    say_if_guessed(for_students=True)
    print(f"Opened {spec.slug}, which takes up to about {study.minutes} min. Join address:")
    print(address)


def uneven_pictures(file: Path, spec: Spec, uploads: Uploads) -> list[str]:
    """As in the builder. A download may say "each" only because that was the default in 1.1.0."""
    if not uploads.pictures or spec.picture_scale != "each":
        return []
    from humanlab_core.readers.picture_set import doubt_about_sizes  # Pillow is slow to import

    doubt = is_download(file.read_bytes(), file.name) and doubt_about_sizes(uploads.pictures)
    return [f"{doubt} As it is, each fills the frame."] if doubt else []


def own_draft(slug: str) -> Study | None:
    """The draft that an earlier run left, unless someone has worked on it on the site."""
    draft = Study.objects.filter(slug=slug, state=Study.State.DRAFT).first()
    if draft is None:
        return None
    edits = draft.audit_entries.filter(action__in=["created", "design change"])
    return draft if set(edits.values_list("actor", flat=True)) == {audit.COMMAND_LINE} else None


def is_confirmed_at_the_terminal() -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print("Open it anyway? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def notes(study: Study) -> list[str]:
    """What the builder shows on the words page, and beside its fields."""
    spec = study.spec
    lines = [note for words in study.materials.filter(name="words") for note in words.notes]
    for name in opening.without_the_instructions(spec):
        lines.append(f"Note: students in “{name}” read its instructions, and not the study’s.")
    if not spec.contact and not spec.rehearsal:
        lines.append("Note: students have nobody to ask. Add a `contact` on the Design page.")
    if spec.one_student_a_draw:
        lines.append(f"Note: {PILOT_WARNING}")
    return lines
