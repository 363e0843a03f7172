"""Write a study's data set under new random ids: a Psych-DS zip, or an XLSX workbook."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from analysis.export.exporting import WRITERS, export_study
from analysis.export.options import Options
from analysis.paperwork.closing_answers import rarity_warning
from humanlab.whole_files import written_whole
from humanlab_core.errors import InputError
from questionnaire.accounts import audit
from questionnaire.studies.editing import find_study

EXAMPLE = "humanlab export genova --out genova.zip"
WARNING = "humanlab: warning: descriptions can name people. Read them before you share this file."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", metavar="SLUG", help="the study's short name")
    parser.add_argument(
        "--out", metavar="FILE", type=Path, required=True, help="ending in .zip or .xlsx"
    )
    parser.add_argument(
        "--descriptions",
        action="store_true",
        help="add students' own words, cleared where reviewed; they can name people",
    )
    parser.add_argument(
        "--questions",
        action="store_true",
        help="add the answers to the closing questions; they can identify people",
    )
    parser.add_argument(
        "--pictures", action="store_true", help="add the pictures that students saw to the zip"
    )


def run(options: Namespace) -> None:
    study, out = find_study(options.slug), options.out.expanduser()
    file_type = out.suffix.lower().removeprefix(".")
    if file_type not in WRITERS or out.is_dir():
        raise InputError(f"Cannot export to {out}. Name a file that ends in .zip or .xlsx.")
    if not os.access(out.parent, os.W_OK):
        raise InputError(f"The folder {out.parent} is missing or read-only. Choose another.")
    if options.descriptions:
        print(WARNING, file=sys.stderr)
    if options.questions:
        print(f"humanlab: warning: {rarity_warning(study)}", file=sys.stderr)
    with (
        written_whole(out) as file,
        tqdm(total=study.participants.count(), unit=" students", leave=False, disable=None) as bar,
    ):
        students = export_study(
            study,
            file,
            file_type=file_type,
            by=audit.COMMAND_LINE,
            progress=bar.update,
            **{name: getattr(options, name) for name in Options._fields},
        )
    simulated = " (simulated data)" if study.spec.rehearsal else ""
    print(f"Wrote {out}. Students: {students:,}{simulated}.")
