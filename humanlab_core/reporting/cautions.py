"""The warnings: what to know before trusting the numbers, and which answers went unused."""

from collections.abc import Iterator

import pandas as pd

from humanlab_core.trials.columns import IN_DRAWS
from humanlab_core.trials.table import Trials

NAMES_SHOWN = 5


def cautions(trials: Trials) -> list[str]:
    kept = trials.blocks[trials.blocks.included]
    counts = [*_independence(kept), *_left_out(trials), *_unused(kept, trials.probes)]
    counted = [text.format(f"{count:,}") for count, text in counts if count]
    return [*trials.notes, *counted, *_unrated_tasks(trials)]


def _independence(blocks: pd.DataFrame) -> Iterator[tuple[int, str]]:
    seated = blocks[blocks.kind.isin(IN_DRAWS)]
    places = seated.groupby(["participant", "n", "draw"]).side.nunique().reset_index()
    yield (
        places.participant[places.side > 1].nunique(),
        "Participants on both sides of a draw: {}. The pilot design does that, but people "
        "recognise the probe and repeat their answer, so stability may come out too low.",
    )
    yield (
        places.participant[places.participant.duplicated()].nunique(),
        "Participants in more than one draw: {}. Intervals treat draws as independent, "
        "so they may be too narrow.",
    )


def _left_out(trials: Trials) -> Iterator[tuple[int, str]]:
    late = trials.frame.late.sum()
    yield (
        (~trials.frame.included).sum() - late,
        "Answers left out, as excluded or spoilt (`included` is false): {}.",
    )
    yield late, "Answers left out, as they came after the reveal: {}."


def _unused(blocks: pd.DataFrame, probes: pd.DataFrame) -> Iterator[tuple[int, str]]:
    yield (
        (blocks.answers - blocks.marked).sum(),
        "Answers with no label: {}. They count towards stability alone.",
    )
    yield (
        blocks.answers[(blocks.kind == "recall") & (blocks.side == "reduced")].sum(),
        "Recall answers from the reduced side: {}. Training error uses the full side alone.",
    )
    yield (
        ((probes.reduced == 0) | (probes.full == 0)).sum(),
        "Probes that only one side answered: {}. They give no stability.",
    )
    random = blocks[blocks.kind == "rademacher"]
    sample = ["task", "n", "participant", "draw", "side"]
    samples = random.groupby(sample, as_index=False)[["answers"]].sum()
    yield (
        (samples.answers != samples.n).sum(),
        "Rademacher samples with more or fewer than n answers: {}. "
        "Each is scored on the answers that it has.",
    )


def _unrated_tasks(trials: Trials) -> list[str]:
    probed = set(trials.probes.task.unique())
    rated = {name for name, task in trials.tasks.items() if task.difficulty or task.shj_type}
    names = [name for name in trials.task_names if name in probed and name not in rated]
    shown = ", ".join(names[:NAMES_SHOWN]) + (" and others" if names[NAMES_SHOWN:] else "")
    text = f"Tasks of unknown domain and difficulty: {shown}. No contrast includes them."
    return [text] if names else []
