"""Show the words that a study would take from a file of norms (CSV, TSV or XLSX)."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from humanlab_core.errors import InputError, NeedsChoice
from humanlab_core.readers.norms import MAX_BYTES, Norms, read_norms
from humanlab_core.stimuli.word_choice import WordChoice, choose_words
from humanlab_core.stimuli.words import Word

EXAMPLE = "humanlab words norms.csv --rating-column Valence --strike cancer,funeral"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="words and their valence ratings")
    parser.add_argument("--word-column", metavar="C", help="the heading of the words")
    parser.add_argument("--rating-column", metavar="C", help="the heading of the ratings")
    parser.add_argument("--sheet", metavar="NAME", default="", help="the workbook's sheet")
    parser.add_argument(
        "--encoding", metavar="NAME", default="", help="if it is not Unicode, such as Windows-1250"
    )
    parser.add_argument(
        "--strike",
        metavar="WORDS",
        action="append",
        default=[],
        help="words to leave out, with commas between them",
    )
    parser.add_argument("--json", action="store_true", help="print {word, valence, length} items")


def run(options: Namespace) -> None:
    with options.file.open("rb") as file:
        data = file.read(MAX_BYTES + 1)  # enough to refuse a larger file
    try:
        norms = read_norms(
            data,
            options.file.name,
            word_column=options.word_column,
            rating_column=options.rating_column,
            sheet=options.sheet,
            encoding=options.encoding,
        )
    except NeedsChoice as error:
        flags = " and ".join(f"--{key.replace('_', '-')}" for key in error.choices)
        raise InputError(f"{error}\nUse {flags}.") from error
    choice = choose_words(norms.words, struck=",".join(options.strike).split(","))
    print(_as_json(choice.words) if options.json else _as_table(choice.words), flush=True)
    print(_notes(norms, choice), file=sys.stderr)


def _as_json(words: list[Word]) -> str:
    return json.dumps([{"word": w.word, "valence": w.valence, "length": w.length} for w in words])


def _as_table(words: list[Word]) -> str:
    width = max(4, *(len(word.word) for word in words))
    rows = [f"{word.word:<{width}}  {word.valence:8.3f}  {word.length:6}" for word in words]
    return "\n".join([f"{'word':<{width}}   valence  length", *rows])


def _notes(norms: Norms, choice: WordChoice) -> str:
    lines = [
        f"Took {len(choice.words)} of {len(norms.words):,} usable words, "
        f"from the columns {norms.word_column!r} and {norms.rating_column!r}.",
        *(f"Left out {count:,}: {cause}." for cause, count in norms.left_out.items()),
        *norms.notes,
        *(f"Warning: {warning}" for warning in choice.warnings),
        "Read every word before a class sees it: real norms hold slurs and upsetting words. "
        "Leave one out with --strike here, and with struck_words in the study file.",
    ]
    return "\n".join(lines)
