"""Say which model predicts the students' answers best, by log loss on held-out draws.

`guess`, `majority`, `rule`, `prototype` and `exemplar` are always compared, and so are a study's
saved machines. WHO is a simulated learner, or FILE.py:NAME or MODULE:NAME for a classifier or a
function, as in `humanlab replay`.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from humanlab.comparing import comparison_of
from humanlab.replaying import say
from humanlab_core.models.fitting import BUILT_IN
from humanlab_core.models.report import comparison_as_text

EXAMPLE = "humanlab models genova.zip --learner models.py:forest"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="an export, or a study's short name")
    add("--learner", metavar="WHO", action="append", default=[], help="one more; may be repeated")
    add("--json", action="store_true", help="print the table as a list of rows, unrounded")


def run(options: Namespace) -> None:
    models = {who: who for who in options.learner if who.strip().lower() not in BUILT_IN}
    with redirect_stdout(sys.stderr):  # a model may print
        comparison, recording = comparison_of(options.source, models)
    if options.json:
        print(json.dumps(comparison.as_dicts(), indent=2))
    else:
        print(comparison_as_text(comparison, recording))
    for note in comparison.notes:
        say(note)
