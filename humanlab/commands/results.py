"""Print the measures and findings of a study, or of several pooled.

Findings are provisional until every study is closed.
"""

from argparse import ArgumentParser, Namespace

from analysis.compare.origins import trials_to_pool
from humanlab.commands.analyse import add_report_arguments, report
from humanlab_core.trials.combining import combine
from questionnaire.studies.editing import find_study

EXAMPLE = "humanlab results genova-2025 genova-2026 --by study"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slugs", metavar="SLUG", nargs="+", help="a study's short name")
    add_report_arguments(parser)


def run(options: Namespace) -> None:
    studies = list(map(find_study, options.slugs))
    report(combine(map(trials_to_pool, studies)), options)
