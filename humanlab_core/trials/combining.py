"""Puts several studies' trials in one table, and refuses those that do not belong together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import PurePath

import numpy as np
import pandas as pd

from humanlab_core.design.origins import design_differences, unlike_items
from humanlab_core.design.rule_wording import definition
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.errors import InputError
from humanlab_core.phrases import listed
from humanlab_core.trials.columns import OF_GUESSES
from humanlab_core.trials.overlap import repeated_studies
from humanlab_core.trials.table import Trials, in_order, named

MOST_ROWS = 5_000_000
MOST_STUDIES = 100
IDS = ("draw", "participant", "seat")


def combine(tables: Iterable[Trials]) -> Trials:
    """One table, with the studies in the order given. Raises `InputError` with the cause.

    Each table's ids are its own. A table that names no study is named after its file.
    `differences` says how the designs differ.

    >>> from humanlab import simulate_trials, study_design
    >>> classes = [simulate_trials(study_design(), 28, seed=year) for year in (2025, 2026)]
    >>> both = combine([classes[0].of_study("old"), classes[1].of_study("new")])
    >>> both.study_names, both.frame.draw.nunique()
    (('old', 'new'), 28)
    """
    parts = _within_limits(tables)
    if len(parts) == 1:
        return parts[0]
    names = _study_names(parts)
    titles = [part.origin.file or listed(own) for part, own in zip(parts, names, strict=True)]
    _refuse_unlike_answerers(parts, titles)
    origins = {listed(own): part.origin for part, own in zip(parts, names, strict=True)}
    for task, first, second in unlike_items(origins, "label"):
        raise InputError(
            f"The task {task} has two different rules: {first} and {second} give a picture "
            "different labels. Analyse each by itself, or rename the task in one trials table."
        )
    trials = replace(
        stacked(parts, names),
        tasks=_definitions(parts, titles),
        differences=tuple(design_differences(origins)),
    )
    table_of_study = [place for place, own in enumerate(names) for _ in own]
    twins = list(_refuse_repeats(trials, parts, titles, table_of_study))
    return replace(trials, notes=(*twins, *_notes(parts, titles)))


def share_students(first: Trials, second: Trials) -> bool:
    """Whether a study in one table repeats a study in the other, going by the answers alone."""
    parts = [first, second]
    names = _study_names(parts)
    pairs = repeated_studies(stacked(parts, names))
    return any(a < len(names[0]) <= b for a, b in pairs)


def _within_limits(tables: Iterable[Trials]) -> list[Trials]:
    """Stops before the next table is read, so that too many cannot fill the memory."""
    parts: list[Trials] = []
    for table in tables:
        parts.append(table)
        studies = sum(len(part.study_names) or 1 for part in parts)
        if parts[1:] and (studies > MOST_STUDIES or sum(map(len, parts)) > MOST_ROWS):
            raise InputError(
                f"At most {MOST_STUDIES} studies or files, with {MOST_ROWS:,} answers in all, "
                "can be pooled. Choose fewer."
            )
    if not parts:
        raise InputError("There is nothing to pool. Give at least one study or file.")
    return parts


def _study_names(parts: Sequence[Trials]) -> list[list[str]]:
    """Each table's names for its studies. Namesakes get their file's name, or else a number."""
    files = [PurePath(part.origin.file) for part in parts]
    wanted = [
        [name or file.stem or f"table {place}" for name in part.study_names or ("",)]
        for place, (part, file) in enumerate(zip(parts, files, strict=True), start=1)
    ]
    uses, taken = Counter(name for own in wanted for name in own), set[str]()

    def distinct(name: str, file: PurePath) -> str:
        if uses[name] > 1 and file.stem not in ("", name):
            name = f"{name} ({file.name})"
        free, number = name, 1
        while free in taken:
            free = f"{name} ({(number := number + 1)})"
        taken.add(free)
        return free

    return [[distinct(name, file) for name in own] for own, file in zip(wanted, files, strict=True)]


def stacked(parts: Sequence[Trials], names: Sequence[Sequence[str]]) -> Trials:
    """The tables end to end, unchecked. `names` are each table's new names for its studies."""
    shared = {
        "task": in_order((name for part in parts for name in part.task_names), tuple(TASKS)),
        "study": tuple(name for own in names for name in own),
    }
    if any(part.condition_names for part in parts):
        # The students of a study without conditions are in the condition "".
        shared["condition"] = in_order(c for part in parts for c in part.condition_names or ("",))
    has_guesses = any("round" in part.frame for part in parts)
    frames, first_id = [], 0
    for part, own in zip(parts, names, strict=True):
        frame, zeros = part.frame, np.zeros(len(part), np.int8)
        if has_guesses and "round" not in frame:
            frame = frame.assign(**dict.fromkeys(OF_GUESSES, zeros))
        groups = {
            "task": frame.task.array,
            "study": named(frame.study.cat.codes.to_numpy() if "study" in frame else zeros, own),
            "condition": frame.condition.array if "condition" in frame else named(zeros, [""]),
        }
        ids = {name: frame[name].to_numpy(np.int32) + first_id for name in IDS}
        recoded = {name: pd.Categorical(groups[name], every) for name, every in shared.items()}
        frames.append(frame.assign(**ids, **recoded))
        first_id = 1 + max(int(each.max(initial=first_id)) for each in ids.values())
    return Trials(
        pd.concat(frames, ignore_index=True),
        simulated=parts[0].simulated,
        machine=parts[0].machine,
        provisional=any(part.provisional for part in parts),
        both_sides=all(part.both_sides for part in parts if len(part)),
    )


def _refuse_unlike_answerers(parts: Sequence[Trials], titles: list[str]) -> None:
    title_of = {part.simulated: title for part, title in zip(parts, titles, strict=True)}
    if len(title_of) > 1:
        raise InputError(
            f"{title_of[True]} is simulated and {title_of[False]} is not, and simulated answers "
            "cannot be pooled with real ones. Analyse each by itself."
        )
    title_of = {part.machine: title for part, title in zip(parts, titles, strict=True)}
    if len(title_of) > 1:
        raise InputError(
            f"{title_of[True]} holds a machine’s answers, which cannot be pooled with the "
            f"simulated students of {title_of[False]}. Analyse each by itself."
        )


def _definitions(parts: Sequence[Trials], titles: list[str]) -> dict[str, Task]:
    found: dict[str, tuple[Task, str]] = {}
    for part, title in zip(parts, titles, strict=True):
        for name, task in part.tasks.items():
            first, first_title = found.setdefault(name, (task, title))
            if _rule(first) != _rule(task):
                raise InputError(
                    f"The task {name} has two different rules. In {first_title}: "
                    f"{definition(first)}. In {title}: {definition(task)}. Analyse each by "
                    "itself, or rename the task in one trials table."
                )
    return {name: task for name, (task, _) in found.items()}


def _rule(task: Task) -> tuple[object, ...]:
    # "The longer half of the words" is one rule, wherever a study's own words put the border.
    return task.domain, TASKS.get(task.name, task).rule if task.difficulty else task.rule


def _refuse_repeats(
    trials: Trials, parts: Sequence[Trials], titles: list[str], table_of_study: list[int]
) -> Iterator[str]:
    """Yields a warning for studies that are known to be two, and yet have the same answers."""
    ids = [part.origin.identifier for part in parts]

    def refusal(first: int, second: int, cause: str) -> InputError:
        a, b = (parts[k].origin.file or listed(parts[k].study_names) for k in (first, second))
        if a and a == b and not parts[first].origin.file:
            return pooled_with_itself(f"{a} is given twice")
        return pooled_with_itself(f"{titles[first]} and {titles[second]} {cause}")

    for first, second in combinations(range(len(parts)), 2):
        if parts[first] is parts[second] or ids[first] == ids[second] != "":
            raise refusal(first, second, "are the same study")
    for pair in repeated_studies(trials):
        first, second = (table_of_study[study] for study in pair)
        # Release 1.1.0 gave the same study a shorter identifier, so only like ones can be compared.
        known_to_differ = len(ids[first]) == len(ids[second]) > 0
        if first != second and not known_to_differ:
            raise refusal(first, second, "hold the same students’ answers")
        yield twin_warning(trials, pair)


def pooled_with_itself(cause: str) -> InputError:
    return InputError(
        f"{cause}. A study cannot be pooled with itself, since the same students would count "
        "twice. Give it once, in its latest copy."
    )


def twin_warning(trials: Trials, pair: tuple[int, int]) -> str:
    return (
        f"{listed(trials.study_names[study] for study in pair)} hold the very same answers. If "
        "one is a copy, or both were simulated from one seed, the intervals are too narrow."
    )


def _notes(parts: Sequence[Trials], titles: list[str]) -> Iterator[str]:
    for part, title in zip(parts, titles, strict=True):
        yield from (note if title in note else f"{title}: {note}" for note in part.notes)
        if not len(part):
            yield f"{title} has no answers."
    pairs = zip(parts, titles, strict=True)
    if plain := [title for part, title in pairs if not part.origin.has_design]:
        yield (
            f"No design comes with {listed(plain)}. Check yourself that the timing, the language, "
            "the items and each task’s rule were the same."
        )
