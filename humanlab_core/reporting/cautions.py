"""The warnings: what to know before trusting the numbers, and which answers went unused."""

from collections.abc import Iterator

import numpy as np

from humanlab_core.trials.grouping import Groups
from humanlab_core.trials.large_tables import in_parts, outline
from humanlab_core.trials.table import FULL, RADEMACHER, RECALL, REDUCED, STABILITY, Trials

NAMES_SHOWN = 5


def cautions(trials: Trials) -> list[str]:
    sat = outline(trials)
    counts = [*_independence(sat), *_unused(trials), *_samples(trials)]
    counted = [text.format(f"{count:,}") for count, text in counts if count]
    return [*trials.notes, *counted, *_unrated_tasks(sat)]


def _independence(trials: Trials) -> Iterator[tuple[int, str]]:
    rows = trials.included & (trials.kind != RADEMACHER)
    places = Groups(trials.participant[rows], trials.n[rows], trials.draw[rows])
    people = Groups(places.shared(trials.participant[rows]))
    both = places.mixed(trials.side[rows] == FULL)
    yield (
        int((people.count(both) > 0).sum()),
        "Participants on both sides of a draw: {}. The pilot design does that, but people "
        "recognise the probe and repeat their answer, so stability may come out too low.",
    )
    yield (
        int((people.sizes > 1).sum()),
        "Participants in more than one draw: {}. Intervals treat draws as independent, "
        "so they may be too narrow.",
    )


def _unused(trials: Trials) -> Iterator[tuple[int, str]]:
    kept = trials.included
    yield int((~kept).sum()), "Answers left out, as excluded or spoilt (`included` is false): {}."
    yield (
        int((kept & (trials.label == 0)).sum()),
        "Answers with no label: {}. They count towards stability alone.",
    )
    yield (
        int((kept & (trials.kind == RECALL) & (trials.side == REDUCED)).sum()),
        "Recall answers from the reduced side: {}. Training error uses the full side alone.",
    )
    yield (
        sum(map(_one_sided_probes, in_parts(trials, kept & (trials.kind == STABILITY)))),
        "Probes that only one side answered: {}. They give no stability.",
    )


def _one_sided_probes(trials: Trials) -> int:
    probes = Groups(trials.n, trials.draw, trials.task, trials.probe)
    return int((~probes.mixed(trials.side == FULL)).sum())


def _uneven_samples(trials: Trials) -> int:
    samples = Groups(trials.n, trials.task, trials.participant, trials.draw, trials.side)
    return int((samples.sizes != samples.shared(trials.n)).sum())


def _samples(trials: Trials) -> Iterator[tuple[int, str]]:
    rows = trials.included & (trials.kind == RADEMACHER)
    yield (
        sum(map(_uneven_samples, in_parts(trials, rows))),
        "Rademacher samples with more or fewer than n answers: {}. "
        "Each is scored on the answers that it has.",
    )


def _unrated_tasks(trials: Trials) -> list[str]:
    rows = trials.included & (trials.kind == STABILITY)
    probed = np.bincount(trials.task[rows], minlength=len(trials.task_names))
    names = [
        name
        for name, answers in zip(trials.task_names, probed, strict=True)
        if answers and not ((task := trials.tasks.get(name)) and (task.difficulty or task.shj_type))
    ]
    shown = ", ".join(names[:NAMES_SHOWN]) + (" and others" if names[NAMES_SHOWN:] else "")
    text = f"Tasks of unknown domain and difficulty: {shown}. No contrast includes them."
    return [text] if names else []
