"""Remove links, personal codes and recruiter ids that are past their retention time.

Answers stay. `serve` does this by itself every hour, and it is safe to run at any time.
"""

from argparse import ArgumentParser, Namespace

from django.utils import timezone

from questionnaire.accounts import audit
from questionnaire.seating.retention import purge_all, purge_links
from questionnaire.studies.editing import find_study

EXAMPLE = "humanlab purge"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", metavar="SLUG", nargs="?", help="one study; by default, all")


def run(options: Namespace) -> None:
    now, by = timezone.now(), audit.COMMAND_LINE
    if options.slug:
        study = find_study(options.slug)
        counts = {study.slug: purge_links(study, now=now, by=by)}
    else:
        counts = purge_all(now=now, by=by)
    lines = [f"{slug}: links and ids removed: {count:,}" for slug, count in counts.items() if count]
    print("\n".join(lines) or "Nothing is past its retention time.")
