"""The trials table: one row for each classification, held as columns of integers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from humanlab_core.arrays import Flags, Floats, Ints
from humanlab_core.design.origins import Origin
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.design.timeline import SIDES
from humanlab_core.errors import InputError
from humanlab_core.trials.columns import (
    EMPTY,
    FULL,
    IDS,
    KINDS,
    MARKS,
    MISSING,
    RADEMACHER,
    RECALL,
    REDUCED,
    STABILITY,
    UNREADABLE,
    Cells,
    Columns,
    Rows,
    parse_columns,
)
from humanlab_core.trials.consistency import check_consistency
from humanlab_core.trials.grouping import Groups, dense

__all__ = ["FULL", "KINDS", "RADEMACHER", "RECALL", "REDUCED", "STABILITY", "Trials"]

Column = Sequence[Any] | NDArray[Any]


@dataclass(frozen=True, eq=False)
class Trials:
    """Build one with `from_columns` or `read_trials`.

    `kind`, `side`, `task`, `study` and `condition` are positions in `KINDS`, `SIDES`, `task_names`,
    `study_names` and `condition_names`. No side is -1. `study` and `condition` are None in a table
    that has none. Ids are replaced by codes, which mean nothing beyond being equal or not.
    A stored study's columns are as narrow as their values allow, so widen one before arithmetic.
    """

    kind: Ints
    task: Ints
    n: Ints
    draw: Ints
    side: Ints
    participant: Ints
    probe: Ints
    label: Ints
    response: Ints
    included: Flags
    seat: Ints
    attempt: Ints
    spoilt: Flags
    task_names: tuple[str, ...]
    simulated: bool = False
    provisional: bool = False  # more answers may still come
    tasks: Mapping[str, Task] = field(default_factory=TASKS.copy)  # by name, for those defined
    study: Ints | None = None
    study_names: tuple[str, ...] = ()
    condition: Ints | None = None
    condition_names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what was left out in reading the table
    both_sides: bool = False  # the findings on error use `error_both`
    seconds: Floats | None = None  # taken over each answer; NaN where it was not measured
    origin: Origin = field(default_factory=Origin)  # of a table that is one file or one study
    differences: tuple[str, ...] = ()  # between the designs of pooled studies, as sentences

    @classmethod
    def from_columns(
        cls,
        *,
        kind: Column,
        task: Column,
        n: Column,
        draw: Column,
        side: Column,
        participant: Column,
        probe: Column,
        label: Column,
        response: Column,
        included: Column | None = None,
        seat: Column | None = None,
        attempt: Column | None = None,
        spoilt: Column | None = None,
        study: Column | None = None,
        condition: Column | None = None,
        seconds: Column | None = None,
        tasks: Mapping[str, Task] | None = None,
        simulated: bool = False,
        provisional: bool = False,
        both_sides: bool = False,
    ) -> "Trials":
        """Take columns of one length, and check them as `read_trials` checks a file.

        None and NaN are empty cells. `kind` and `side` may also be positions in `KINDS` and
        `SIDES`. Unless responses are coded 0 and 1, a `label` of 0 means no right answer.
        `tasks` defines tasks by name, beside the built-in ones. A repeated answer, or a probe with
        two labels, gets a warning where a file would be refused.

        >>> trials = Trials.from_columns(
        ...     kind=["stability"] * 2, task=["SSS"] * 2, n=[3, 3], draw=[1, 1], probe=[1, 1],
        ...     side=["reduced", "full"], participant=["ann", "bob"],
        ...     label=["A", "A"], response=["A", "B"],
        ... )
        >>> trials.response.tolist(), trials.tasks["SSS"].domain
        ([1, -1], 'shapes')
        """
        given = {
            **{"kind": kind, "task": task, "n": n, "draw": draw, "side": side, "probe": probe},
            **{"participant": participant, "label": label, "response": response, "seat": seat},
            **{"included": included, "attempt": attempt, "spoilt": spoilt},
            **{"study": study, "condition": condition, "seconds": seconds},
        }
        cells = {name: _cells(name, each) for name, each in given.items() if each is not None}
        for name, (_, codes) in cells.items():
            if len(codes) != len(kind):
                raise InputError(f"`{name}` has {len(codes)} values, and `kind` has {len(kind)}.")
        if "0" not in cells["response"].texts:
            texts, codes = cells["label"]
            cells["label"] = Cells(["" if text == "0" else text for text in texts], codes)
        ids = {name: _id_codes(name, cells.pop(name)) for name in IDS if name in cells}
        rows = Rows(np.arange(len(kind)))
        trials = checked_trials(parse_columns(cells, ids, rows), rows, tasks or {})
        return replace(trials, simulated=simulated, provisional=provisional, both_sides=both_sides)

    def __len__(self) -> int:
        return len(self.kind)

    @property
    def columns(self) -> dict[str, Any]:
        return {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}

    def take(self, rows: Ints | Flags) -> Self:
        """Some of the rows, by position or by a flag for each. All the names stay."""
        return replace(self, **{name: column[rows] for name, column in self.columns.items()})

    def without_empty_tasks(self) -> Self:
        """After `take`, the table as it would be read from a file of those rows."""
        present = np.unique(self.task)
        names = tuple(self.task_names[task] for task in present)
        tasks = {name: task for name, task in self.tasks.items() if name in names}
        position = np.searchsorted(present, np.arange(len(self.task_names))).astype(self.task.dtype)
        return replace(self, task=position[self.task], task_names=names, tasks=tasks)

    def of_study(self, name: str) -> Self:
        """The same rows, marked as all from one study."""
        return replace(self, study=np.zeros(len(self), np.int64), study_names=(name,))

    def first_finishers(self) -> Self:
        """Excluded students put back, and so only each seat's first finisher counted.

        Counting their replacements too would give extra weight to the draws that needed one.
        """
        return replace(self, included=(self.attempt == 1) & ~self.spoilt)


def build_trials(
    columns: Columns,
    tasks: Mapping[str, Task],
    *,
    simulated: bool = False,
    provisional: bool = False,
    both_sides: bool = False,
) -> Trials:
    """Every table is made here. It checks nothing: a user's columns go to `checked_trials`."""
    rows = len(columns["kind"])
    task_names, task = _names(columns["task"], first=tuple(TASKS))
    study_names, study = _names(columns["study"]) if "study" in columns else ((), None)
    conditions, condition = _names(columns["condition"]) if "condition" in columns else ((), None)
    spoilt = np.asarray(columns.get("spoilt", np.zeros(rows)), bool)

    def ids(name: str) -> Ints:
        """Ids belong to their study: draw 1 of two studies is two draws."""
        return dense(columns[name]) if study is None else Groups(study, columns[name]).of_row

    return Trials(
        kind=_positions(columns["kind"], KINDS),
        task=task,
        n=np.asarray(columns["n"], np.int64),
        draw=ids("draw"),
        side=_positions(columns["side"], SIDES),
        participant=ids("participant"),
        probe=dense(columns["probe"]),
        label=np.asarray(columns["label"], np.int64),
        response=np.asarray(columns["response"], np.int64),
        included=columns.get("included", np.ones(rows, bool)) & ~spoilt,
        seat=ids("seat" if "seat" in columns else "participant"),
        attempt=np.asarray(columns.get("attempt", np.ones(rows)), np.int64),
        spoilt=spoilt,
        task_names=task_names,
        simulated=simulated,
        provisional=provisional,
        both_sides=both_sides,
        tasks={name: tasks[name] for name in task_names if name in tasks},
        study=study,
        study_names=study_names,
        condition=condition,
        condition_names=conditions,
        seconds=np.asarray(columns["seconds"], np.float64) if "seconds" in columns else None,
    )


def checked_trials(columns: Columns, rows: Rows, tasks: Mapping[str, Task]) -> Trials:
    """The table of what `parse_columns` gave, without the rows that have no response.

    A task that `tasks` does not define, and that has a built-in's name, is that built-in.
    """
    marks = {name: bool(np.any(columns.pop(name, 0))) for name in MARKS}
    answered, notes = columns["response"] != 0, []
    if not answered.all():
        columns = {name: column[answered] for name, column in columns.items()}
        rows = rows._replace(numbers=rows.numbers[answered])
        notes.append(f"Rows left out for having no response: {(~answered).sum():,}.")
    # No measure needs `seconds`, so a table that means something else by it is still analysed.
    if "seconds" in columns and (unreadable := columns["seconds"] == UNREADABLE).any():
        columns["seconds"] = np.where(unreadable, np.nan, columns["seconds"])
        notes.append(
            f"Values of `seconds` left out for not being a time in seconds: {unreadable.sum():,}, "
            f"the first at {rows.one(int(unreadable.argmax()))}."
        )
    trials = build_trials(columns, TASKS | dict(tasks), **marks)
    check_consistency(trials, rows)
    return replace(trials, notes=tuple(notes))


def _distinct(column: Column) -> tuple[list[Any], Ints]:
    """A column's distinct values, and each row's position among them."""
    if not isinstance(column, np.ndarray) or column.dtype == object:
        seen: dict[Any, int] = {}
        positions = (seen.setdefault(value, len(seen)) for value in column)
        codes = np.fromiter(positions, np.int64, len(column))
        return list(seen), codes
    if column.dtype.kind == "U" and len(column):
        # Names come in runs, and comparing neighbours is far quicker than sorting strings.
        starts = np.concatenate([[True], column[1:] != column[:-1]])
        values, codes = _distinct(column[starts].tolist())
        return values, codes[np.cumsum(starts) - 1]
    groups = Groups(column)
    return groups.shared(column).tolist(), groups.of_row


def _positions(column: NDArray[Any], names: tuple[str, ...]) -> Ints:
    if column.dtype.kind == "i":
        return np.asarray(column, np.int64)
    values, codes = _distinct(column)
    return np.array([names.index(value) for value in values], np.int64)[codes]


def in_order(names: Iterable[str], first: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Each name once: those of `first` in its order, and then the others by name."""
    given = set(names)
    return (*(name for name in first if name in given), *sorted(given - set(first)))


def _names(column: Column, first: tuple[str, ...] = ()) -> tuple[tuple[str, ...], Ints]:
    """The names in a column, those of `first` leading, and each row's position among them."""
    values, codes = _distinct(column)
    names = in_order(values, first)
    position = {name: index for index, name in enumerate(names)}
    return names, np.array([position[value] for value in values], np.int64)[codes]


def _cells(name: str, column: Column) -> Cells:
    """Python's values, spelt as a file would spell them."""
    if isinstance(column, str) or not hasattr(column, "__len__") or getattr(column, "ndim", 1) != 1:
        raise InputError(f"`{name}` must be a list or an array, with one value for each row.")
    values, codes = _distinct(column)
    at_position: dict[Any, str] = {
        "kind": dict(enumerate(KINDS)),
        "side": dict(enumerate(SIDES)) | {EMPTY: ""},
    }.get(name, {})
    return Cells([at_position.get(value, _text(value)) for value in values], codes)


def _text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, str):
        return value.strip()
    return "" if str(value).lower() in MISSING else str(value).removesuffix(".0")


def _id_codes(name: str, column: Cells) -> Ints:
    empty = np.array([text in IDS[name] for text in column.texts], bool)
    return np.where(empty[column.codes], EMPTY, column.codes)
