"""Compute the measures and findings from exports or trials tables, pooled. Needs no database."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from humanlab_core.errors import InputError
from humanlab_core.readers.trials import read_trials
from humanlab_core.reporting.groups import GROUPINGS
from humanlab_core.reporting.results import Results, analyse
from humanlab_core.reporting.text import as_json, as_text
from humanlab_core.trials.table import Trials

EXAMPLE = "humanlab analyse genova.zip --figure genova.pdf"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        type=Path,
        help="an export's zip, or a CSV, TSV or XLSX table",
    )
    add_report_arguments(parser)


def add_report_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--by", choices=GROUPINGS, help="compare each later group with the first")
    parser.add_argument("--first", metavar="NAME", help="with --by: the group to put first")
    parser.add_argument("--json", action="store_true", help="print JSON, with numbers unrounded")
    parser.add_argument(
        "--figure", metavar="OUT", type=Path, help="also draw the figure, as .svg, .pdf or .png"
    )


def run(options: Namespace) -> None:
    with (
        warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught,
        tqdm(desc="Reading", unit=" rows", delay=1, leave=False, disable=None) as bar,
    ):
        trials = read_trials(options.files, progress=bar.update)
    for warning in caught:
        print(f"humanlab: warning: {warning.message}", file=sys.stderr)
    report(trials, options)


def report(trials: Trials, options: Namespace) -> None:
    has_options = options.by or options.first or options.json or options.figure
    if any(trials.condition_names) and not has_options:
        results = by_condition(trials)
    else:
        results = analyse(trials, options.by, first=options.first)
    if options.figure:
        from humanlab_core.figures import save_figure

        save_figure(results, options.figure)
    print(as_json(results) if options.json else as_text(results))


def by_condition(trials: Trials) -> Results:
    """The pooled results alone, with the reason, if the conditions cannot be compared yet."""
    try:
        return analyse(trials, "condition")
    except InputError as error:
        pooled = analyse(trials)
        warning = f"The conditions cannot be compared. {error}"
        return replace(pooled, warnings=[warning, *pooled.warnings])
