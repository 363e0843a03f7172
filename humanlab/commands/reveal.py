"""Stop new joins, and show each student the rules and their result, as the Reveal button does.

The last line printed is the slides' read-only address. Whatever is answered afterwards is stored,
marked and left out of the results, even after --undo.
"""

import sys
from argparse import ArgumentParser, Namespace

from django.utils import timezone

from humanlab.addresses import address_for_students, say_if_guessed
from questionnaire.accounts import audit
from questionnaire.models import Study
from questionnaire.room import monitor
from questionnaire.studies import revealing
from questionnaire.studies.editing import find_study

EXAMPLE = "humanlab reveal genova"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", metavar="SLUG", help="the study's short name")
    parser.add_argument(
        "--undo", action="store_true", help="hide the results again, and end the slides' address"
    )


def run(options: Namespace) -> None:
    study = find_study(options.slug)
    if options.undo:
        hide(study)
    else:
        show(study)


def show(study: Study) -> None:
    revealing.reveal(study, by=audit.COMMAND_LINE)
    revealing.make_link(study, by=audit.COMMAND_LINE)  # in case it was ended in the Room
    if untold := revealing.untold_students(study):
        print(untold, file=sys.stderr)
    say_if_guessed(for_students=True)
    heads = monitor.headcount(study, timezone.now())
    print(f"Revealed {study.slug}: {heads.finished:,} finished, {heads.inside:,} still answering.")
    print("New joins are stopped, and new answers are left out of the results. The slides:")
    print(address_for_students(revealing.shared_path(study) or ""))


def hide(study: Study) -> None:
    if not study.revealed:
        print(f"{study.slug} is not revealed, so nothing has changed.")
        return
    revealing.undo(study, by=audit.COMMAND_LINE)
    print(f"Hid the results of {study.slug}, and ended the slides' address.")
    print("New joins stay stopped, and new answers are still left out of the results.")
