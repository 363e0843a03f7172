"""Put a model in the students' seats, and measure it as they are measured.

WHO is one of:
  a built-in name      see below; `rule`, `prototype` and `exemplar` are fitted to the class
  FILE.py:NAME         a scikit-learn classifier, or a function f(examples, labels, questions)
  MODULE:NAME          the same
  chat:MODEL           a language model at --base-url; its key is read from OPENAI_API_KEY

A classifier gets the items' raw attributes. A function gets lists of items, each with .name,
.attributes and .picture, and gives each question 1, -1, None or the probability of 1.
"""

import json
import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import redirect_stdout
from dataclasses import fields
from pathlib import Path

from humanlab.replaying import (
    LOCALE,
    chosen,
    database,
    name_to_save,
    recording_of,
    replay_recording,
    require_slug,
    save_with_study,
    say,
)
from humanlab_core.errors import InputError
from humanlab_core.figures.measures import figure_format
from humanlab_core.learners.builtin import LEARNERS
from humanlab_core.models.chat import Interview
from humanlab_core.models.endpoint import Chat
from humanlab_core.models.report import as_text

EXAMPLE = "humanlab replay genova.zip --learner models.py:forest --figure forest.pdf"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="an export's zip, or a study's short name")
    either = parser.add_mutually_exclusive_group(required=True)
    either.add_argument("--learner", metavar="WHO", help="see above")
    either.add_argument("--forget", metavar="NAME", help="remove a machine that was saved")
    add("--tasks", metavar="A,B", default="", help="only these tasks")
    add("--seed", metavar="S", type=int, default=0, help="for responses drawn by chance")
    add("--json", action="store_true", help="print JSON, with numbers unrounded")
    add("--out", metavar="TRIALS.csv", type=Path, help="write its answer to each of their trials")
    add("--figure", metavar="OUT", type=Path, help="draw people against it, as .svg, .pdf or .png")
    add("--save", metavar="NAME", help="show it on the study's pages and slides, by this name")

    described = (f"{name:<10} {learner.__doc__}" for name, learner in LEARNERS.items())
    parser.add_argument_group("built-in learners", "\n".join(described))

    add = parser.add_argument_group("language models", argument_default=SUPPRESS).add_argument
    add("--base-url", metavar="URL", default="", help="the endpoint, which has no default")
    add("--dry-run", action="store_true", default=False, help="count the requests, and send none")
    add("--log", metavar="FILE", help="of replies (default: STUDY-MODEL.replies.jsonl)")
    add("--temperature", metavar="T", type=temperature, help="or `none` (default: 0)")
    add("--max-tokens", metavar="N", type=int, help="in a reply (default: the server's)")
    add("--concurrency", metavar="N", type=int, help=f"at once (default: {Chat.concurrency})")
    add("--timeout", metavar="SECONDS", type=float, help=f"default: {Chat.timeout}")
    add("--retries", metavar="N", type=int, help=f"of a failed request (default: {Chat.retries})")


def temperature(text: str) -> float | None:
    return None if text.lower() == "none" else float(text)


def run(options: Namespace) -> None:
    stored = (options.save, options.forget) != (None, None)
    if stored:
        require_slug(options.source)
    if options.forget is not None:
        forget(options.source, options.forget)
        return
    settings = {each.name for each in fields(Chat)} - {"base_url"}
    given = {name: value for name, value in vars(options).items() if name in settings}
    learner = chosen(options.learner, options.base_url, given)
    check_files(options)
    recording = recording_of(options.source, options.tasks.replace(",", " ").split(), stored)
    if options.save is not None:
        options.save = name_to_save(recording, options.save)
    if options.dry_run:
        if not isinstance(learner, Chat):
            raise InputError("--dry-run is for a language model. Name one as chat:MODEL.")
        rehearse(Interview(recording, learner, LOCALE, say), options.json)
        return
    with redirect_stdout(sys.stderr):  # a model may print
        replay = replay_recording(recording, learner, options.seed)
    if options.out:
        replay.save_trials(options.out)
    if options.figure:
        replay.save_figure(options.figure)
    if options.save:
        save_with_study(replay, options.save)
    print(json.dumps(replay.as_dict(), indent=2) if options.json else as_text(replay))


def check_files(options: Namespace) -> None:
    """Before the model runs, which may take hours."""
    if options.figure:
        figure_format(options.figure)
    if options.out and options.out.suffix.lower() != ".csv":
        raise InputError(f"Cannot write a trials table as {options.out}. End its name in .csv.")
    for path in filter(None, (options.out, options.figure)):
        if path.is_dir() or not os.access(path.parent, os.W_OK):
            raise InputError(f"Cannot write {path}. Name a file in a folder that exists.")


def rehearse(interview: Interview, as_json: bool) -> None:
    prompt = next((question.key[0] for question in interview.waiting), None)
    if as_json:
        print(json.dumps({"requests": len(interview.waiting), "prompt": prompt}, indent=2))
    else:
        first = f" The first prompt:\n\n{prompt}" if prompt else ""
        print(f"{interview.announcement}\nNothing was sent.{first}")


def forget(slug: str, name: str) -> None:
    with database():
        from analysis.machines.replays import forget_machine

        forget_machine(slug, name)
    print(f"Removed “{name}”, and its answers.")
