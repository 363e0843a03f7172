"""Which model predicts the students' answers best, by log loss on held-out draws."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from humanlab_core.arrays import Flags, Floats, Ints
from humanlab_core.models.fitting import Fixed, Model, built_in_models, held_out_chances
from humanlab_core.models.recording import Recording
from humanlab_core.phrases import counted
from humanlab_core.stats.agreement import agrees, units_of_rows
from humanlab_core.stats.effects import FEWEST_UNITS
from humanlab_core.trials.columns import SCORED

LEAST_LEAD = 0.01  # in nats an answer


class Row(NamedTuple):
    """One model in one task. `task` is None for all the rules together.

    `behind` is its distance from the lowest `log_loss`. `low` and `high` bound that, at 95% shared
    among the task's comparisons, or are None with too few draws. `best` marks a clear winner.
    """

    task: str | None
    model: str
    log_loss: float
    behind: float
    low: float | None
    high: float | None
    agreement: float
    answers: int
    best: bool


@dataclass(frozen=True)
class ModelComparison:
    """The rules together come first, then each task. Within each, the lowest loss is first."""

    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def of_task(self, task: str | None) -> dict[str, Row]:
        return {row.model: row for row in self.rows if row.task == task}

    def best(self, task: str | None) -> str | None:
        return next((row.model for row in self.rows if row.task == task and row.best), None)

    def as_dicts(self) -> list[dict[str, Any]]:
        return [row._asdict() for row in self.rows]

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.rows, columns=list(Row._fields))
        frame = frame.astype({"low": float, "high": float}).fillna({"task": ""})
        frame.attrs["notes"] = self.notes
        return frame


def compare(
    recording: Recording,
    others: Mapping[str, Floats] | None = None,
    notes: Iterable[str] = (),
    tasks: Collection[str] | None = None,
    predict: Callable[[Sequence[Model], Flags, Flags, Ints], Floats] = held_out_chances,
) -> ModelComparison:
    """The built-in models and the `others`, which give each row a chance of +1, or NaN for none.

    One with a free parameter gives versions × rows.
    A task's models are scored on the answers that all of them share. With `tasks`, only those
    tasks are scored. A caller who compares again and again may give a `predict` that remembers.
    """
    frame, notes, others = recording.students.frame, list(notes), others or {}
    counts = (frame.included & frame.kind.isin(SCORED)).to_numpy()
    plus, draws = frame.response.to_numpy() == 1, frame.draw.to_numpy()
    units, chances = units_of_rows(frame), {}
    for task in recording.tasks:
        rows = recording.rows_of(task)
        if not counts[rows].any() or (tasks is not None and task not in tasks):
            continue
        own = {name: np.atleast_2d(given)[:, rows] for name, given in others.items()}
        shared, joined = _shared(task, counts[rows], units[rows], own, notes)
        models = {name: [model] for name, model in built_in_models(recording, task).items()}
        models |= {name: [Fixed(version) for version in own[name]] for name in joined}
        held_out = {"guess": np.full(len(shared), 0.5)} | {
            name: predict(versions, plus[rows], shared, draws[rows])
            for name, versions in models.items()
        }
        chances[task] = pd.DataFrame(held_out, index=np.flatnonzero(rows))[shared]

    rules = [task for task, each in chances.items() if frame.kind[each.index[0]] == "stability"]
    for task in (task for task in chances if not recording.domains[task].attributes):
        notes.append(f"The items of {task} have no attributes, so few models can sit it.")
    # Such a task would keep the models that matter out of the total.
    rules = [task for task in rules if recording.domains[task].attributes] or rules
    total = {None: pd.concat([chances[task] for task in rules], join="inner")} if rules else {}
    table = [
        row
        for task, each in (total | chances).items()
        for row in _ranked(task, each, plus[each.index], units[each.index])
    ]
    return ModelComparison(table, notes)


def _shared(
    task: str, counts: Flags, units: Ints, others: Mapping[str, Floats], notes: list[str]
) -> tuple[Flags, list[str]]:
    """The answers to score, and which of the `others` join. One with a few must not spoil it."""
    needed = FEWEST_UNITS if len(set(units[counts])) >= FEWEST_UNITS else 1
    shared, joined = counts, []
    missing = {name: np.isnan(versions.sum(axis=0)) for name, versions in others.items()}
    for name in sorted(others, key=lambda name: missing[name][counts].sum()):
        answered = counts & ~missing[name]
        if len(set(units[shared & answered])) >= needed:
            shared = shared & answered
            joined.append(name)
        elif answered.any():
            some = f"{answered.sum():,} of {counted(counts.sum(), 'question')}"
            notes.append(f"“{name}” is left out of {task}: it answered only {some}.")
    if shared.sum() < counts.sum():
        notes.append(
            f"{task} rests on the {shared.sum():,} of {counts.sum():,} answers that all its "
            "models share."
        )
    return shared, joined


def _ranked(task: str | None, chances: pd.DataFrame, plus: Flags, units: Ints) -> Iterator[Row]:
    """Each unit weighs one, and a model's distance from the lowest has a paired t interval."""
    names, given = list(chances), chances.to_numpy().T
    unit = np.unique(units, return_inverse=True)[1]

    def by_unit(values: Floats) -> Floats:
        return np.array([np.bincount(unit, each) for each in values]) / np.bincount(unit)

    losses = by_unit(-np.log(np.where(plus, given, 1 - given)))  # models × units
    agreement = by_unit(agrees(given, plus)).mean(axis=1)
    # Rounded, so that of two equal models the simpler comes first on every computer.
    first, *rivals = order = losses.mean(axis=1).round(9).argsort(kind="stable").tolist()
    behind, count = losses - losses[first], losses.shape[1]
    mean, margin = behind.mean(axis=1), None
    if count >= FEWEST_UNITS:
        error = behind.std(axis=1, ddof=1) / np.sqrt(count)
        margin = error * stdtrit(count - 1, 1 - 0.025 / len(rivals))
    is_clear = margin is not None and bool(((mean > margin) & (mean >= LEAST_LEAD))[rivals].all())
    for model in order:
        yield Row(
            task,
            names[model],
            log_loss=float(losses[model].mean()),
            behind=float(mean[model]),
            low=None if margin is None else float(mean[model] - margin[model]),
            high=None if margin is None else float(mean[model] + margin[model]),
            agreement=float(agreement[model]),
            answers=len(chances),
            best=is_clear and model == first,
        )
