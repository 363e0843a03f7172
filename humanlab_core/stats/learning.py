"""Learning curves: the share of wrong guesses in training with feedback, as training goes on."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from humanlab_core.stats.averages import averages
from humanlab_core.trials.table import Trials
from humanlab_core.trials.tallies import group_numbers, totals

# With more rounds than this, a figure gives each round one point, the first too.
MOST_ROUNDS_IN_DETAIL = 4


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


class Stage(NamedTuple):
    """A place on a figure's axis: a whole round, or the trials `first` to `last` of round 1."""

    round: int
    first: int = 0
    last: int = 0

    @property
    def trials(self) -> str:
        return str(self.last) if self.first == self.last else f"{self.first}–{self.last}"


class StagePoint(NamedTuple):
    """The share wrong, as in `CurvePoint`, and how many `students` it rests on."""

    stage: Stage
    estimate: float
    low: float | None
    high: float | None
    students: int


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
    """The rows of the guesses that count."""
    frame = trials.frame
    if "round" not in frame:
        return frame.iloc[:0]
    return frame[frame.included & (frame.kind == "training") & (frame.label != 0)]


def stages_of(guesses: pd.DataFrame) -> list[Stage]:
    """Single trials are too noisy to draw, so the first round comes in bands that double.

    >>> found = stages_of(pd.DataFrame({"round": [1, 1, 2], "trial": [1, 10, 11]}))
    >>> [stage.trials if stage.first else stage.round for stage in found]
    ['1–2', '3–4', '5–8', '9–10', 2]
    """
    rounds = sorted(guesses["round"].unique().tolist())
    if rounds[:1] != [1] or len(rounds) > MOST_ROUNDS_IN_DETAIL:
        return [Stage(round) for round in rounds]
    most = int(guesses.trial[guesses["round"] == 1].max())
    ends = [*(2**power for power in range(1, (most - 1).bit_length())), most]
    bands = [Stage(1, before + 1, last) for before, last in zip([0, *ends], ends, strict=False)]
    return [*bands, *map(Stage, rounds[1:])]


def by_stage(guesses: pd.DataFrame, stages: list[Stage]) -> list[StagePoint]:
    """One curve of all these guesses, whatever their task and n. Each draw weighs one."""
    starts = np.array([stage.round * 2**32 + stage.first for stage in stages])
    moment = guesses["round"].to_numpy(np.int64) * 2**32 + guesses.trial.to_numpy()
    rows = guesses.assign(stage=np.searchsorted(starts, moment, "right") - 1)
    return [
        StagePoint(stages[place], estimate, low, high, students)
        for (place,), estimate, low, high, _, students in _error(rows, ["stage"])
    ]


def by_task(guesses: pd.DataFrame) -> dict[str, list[StagePoint]]:
    if guesses.empty:
        return {}
    stages = stages_of(guesses)
    return {str(task): by_stage(rows, stages) for task, rows in guesses.groupby("task")}


def _error(guesses: pd.DataFrame, keys: list[str]) -> list[tuple[Any, ...]]:
    """For each value of `keys`, in order: that value, its `Average`, and its count of students."""
    wrong = (guesses.label != guesses.response).to_numpy()
    student = list(dict.fromkeys([*keys, "n", "draw", "participant"]))
    students = totals(guesses, student, guesses=True, wrong=wrong)
    grouped = students.groupby(keys)
    found = averages(
        students.wrong / students.guesses,
        by=grouped.ngroup(),
        over=group_numbers(students, ["n", "draw"]),
    )
    counts = grouped.participant.nunique().reset_index().itertuples(index=False, name=None)
    return [(tuple(key), *found[place], count) for place, (*key, count) in enumerate(counts)]
