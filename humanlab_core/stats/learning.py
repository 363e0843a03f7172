"""Learning curves: the share of wrong guesses in training with feedback, as training goes on."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from humanlab_core.stats.averages import averages
from humanlab_core.stats.stages import Stage, stages_of
from humanlab_core.trials.table import Trials
from humanlab_core.trials.tallies import group_numbers, totals


@dataclass(frozen=True)
class CurvePoint:
    """As `Estimate`, for one round, or for one `trial` of the first. `units` counts draws."""

    task: str
    n: int
    round: int
    trial: int | None
    estimate: float
    low: float | None
    high: float | None
    units: int


class StagePoint(NamedTuple):
    """The share wrong, as in `CurvePoint`, and how many `students` it rests on."""

    stage: Stage
    estimate: float
    low: float | None
    high: float | None
    students: int


Curve = list[StagePoint]


def curves(trials: Trials) -> list[CurvePoint]:
    """`learning_error` for each task and n: in each round, and in each trial of the first.

    The share of wrong guesses is averaged within a student, then within a draw, then over the
    draws, with the interval of `intervals.interval`. If no example repeats and their order is by
    chance, trial t of the first round is a test on a new item after t − 1 examples.

    References
    ----------
    Blum, A., Kalai, A. and Langford, J. (1999). Beating the hold-out: bounds for K-fold and
    progressive cross-validation. COLT, 203–208.

    Examples
    --------
    >>> ann = Trials.from_columns(
    ...     kind=["training"] * 4, task=["mine"] * 4, n=[2] * 4, draw=[None] * 4, side=[None] * 4,
    ...     participant=["ann"] * 4, round=[1, 1, 2, 2], trial=[1, 2, 3, 4], probe=list("xyyx"),
    ...     label=list("ABBA"), response=list("BBBA"),
    ... )
    >>> [(point.round, point.trial, point.estimate) for point in curves(ann)]
    [(1, None, 0.5), (1, 1, 1.0), (1, 2, 0.0), (2, None, 0.0)]
    """
    guesses = guesses_of(trials)
    if guesses.empty:
        return []
    rows = pd.concat([guesses.assign(trial=0), guesses[guesses["round"] == 1]])
    return [
        CurvePoint(task, n, round, trial or None, *average)
        for (task, n, round, trial), *average, _ in _error(rows, ["task", "n", "round", "trial"])
    ]


def guesses_of(trials: Trials) -> pd.DataFrame:
    """The rows of the guesses that count, each with whether it was `wrong`."""
    frame = trials.frame
    if "round" not in frame:
        return frame.iloc[:0]
    guesses = frame[frame.included & (frame.kind == "training")]
    return guesses.assign(wrong=guesses.label != guesses.response)


def curves_by(guesses: pd.DataFrame, key: str) -> dict[str, Curve]:
    """A curve for each name in the categorical column `key`, over all n. Each draw weighs one."""
    if guesses.empty:
        return {}
    rounds, trials = guesses["round"].to_numpy(np.int64), guesses.trial.to_numpy()
    stages = stages_of(np.unique(rounds).tolist(), int(trials[rounds == 1].max(initial=0)))
    starts = [stage.round * 2**32 + stage.first for stage in stages]
    rows = guesses.assign(stage=np.searchsorted(starts, rounds * 2**32 + trials, "right") - 1)
    found: dict[str, Curve] = {}
    for (name, place), estimate, low, high, _, students in _error(rows, [key, "stage"]):
        found.setdefault(name, []).append(StagePoint(stages[place], estimate, low, high, students))
    return found


def _error(guesses: pd.DataFrame, keys: list[str]) -> list[tuple[Any, ...]]:
    """For each value of `keys`, in order: that value, its `Average`, and its count of students."""
    student = list(dict.fromkeys([*keys, "n", "draw", "participant"]))
    students = totals(guesses, student, guesses=True, wrong=guesses.wrong.to_numpy())
    grouped = students.groupby(keys)
    found = averages(
        students.wrong / students.guesses,
        by=grouped.ngroup(),
        over=group_numbers(students, ["n", "draw"]),
    )
    counts = grouped.participant.nunique().reset_index().itertuples(index=False, name=None)
    return [(tuple(key), *found[place], count) for place, (*key, count) in enumerate(counts)]
