"""The trials table: a pandas frame with one row for each classification, and what it is of."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from humanlab_core.design.origins import Origin
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.phrases import counted
from humanlab_core.trials import tallies
from humanlab_core.trials.columns import KINDS, MARKS, OF_GUESSES, SIDE_NAMES
from humanlab_core.trials.consistency import check_consistency
from humanlab_core.trials.parsing import NumberReader, as_cells, parse_cells, plain_numbers

Column = Sequence[Any] | NDArray[Any] | pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class Trials:
    """Build one with `from_columns` or `read_trials`. Change it with `take` and `assign`.

    The columns of `frame`:

    - `kind`, `task` and `side` are categorical. No side is "".
    - `draw`, `participant`, `seat` and `probe` are codes, which tell only whether two are equal.
    - `label` and `response` are 1 or -1. A `label` of 0 means that no answer is right.
    - `n` and `attempt` are whole numbers; `included`, `spoilt` and `late` are true or false.
    - `study` and `condition` (categorical) and `seconds` are there only if they were given.
    - `round` and `trial` are there only if some row is a guess in training. Other rows hold 0.

    Integers may be as narrow as their values allow, so widen them before arithmetic.
    """

    frame: pd.DataFrame
    tasks: Mapping[str, Task] = field(default_factory=TASKS.copy)  # by name, for those defined
    simulated: bool = False
    provisional: bool = False  # more answers may still come
    both_sides: bool = False  # the findings on error use `error_both`
    notes: tuple[str, ...] = ()  # what was left out in reading the table
    origin: Origin = field(default_factory=Origin)  # of a table that is one file or one study
    differences: tuple[str, ...] = ()  # between the designs of pooled studies, as sentences
    machine: bool = False  # a replayed model gave the answers

    @classmethod
    def from_columns(
        cls,
        *,
        tasks: Mapping[str, Task] | None = None,
        simulated: bool = False,
        provisional: bool = False,
        both_sides: bool = False,
        **columns: Column | None,
    ) -> "Trials":
        """Take columns of one length, and check them as `read_trials` checks a file.

        None and NaN are empty cells. Unless responses are coded 0 and 1, a `label` of 0 means no
        right answer. `tasks` defines tasks by name, beside the built-in ones.

        >>> trials = Trials.from_columns(
        ...     kind=["stability"] * 2, task=["SSS"] * 2, n=[3, 3], draw=[1, 1], probe=[1, 1],
        ...     side=["reduced", "full"], participant=["ann", "bob"],
        ...     label=["A", "A"], response=["A", "B"],
        ... )
        >>> trials.frame.response.tolist(), trials.tasks["SSS"].domain
        ([1, -1], 'shapes')
        """
        cells = as_cells({name: each for name, each in columns.items() if each is not None})
        trials = checked_trials(cells, tasks or {})
        return replace(trials, simulated=simulated, provisional=provisional, both_sides=both_sides)

    def __repr__(self) -> str:
        answers = counted(len(self), "simulated answer" if self.simulated else "answer")
        return f"<Trials: {answers} in {counted(len(self.task_names), 'task')}>"

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def task_names(self) -> tuple[str, ...]:
        return self._names("task")

    @property
    def study_names(self) -> tuple[str, ...]:
        return self._names("study")

    @property
    def condition_names(self) -> tuple[str, ...]:
        return self._names("condition")

    def _names(self, column: str) -> tuple[str, ...]:
        return tuple(self.frame[column].cat.categories) if column in self.frame else ()

    @cached_property
    def blocks(self) -> pd.DataFrame:
        """Who sat what, with how many answers and mistakes: see `tallies.by_block`."""
        return tallies.by_block(self.frame)

    @cached_property
    def probes(self) -> pd.DataFrame:
        """How each side answered each probe: see `tallies.by_probe`."""
        return tallies.by_probe(self.frame)

    @property
    def students(self) -> int:
        """How many have an answer that counts."""
        return self.blocks.participant[self.blocks.included].nunique()

    def take(self, rows: NDArray[Any] | pd.Series) -> Self:
        """Some of the rows, by position or by a flag for each. All the names stay."""
        # Column by column, since `iloc` would first make two arrays of the rows' numbers.
        columns = {name: column.array[rows] for name, column in self.frame.items()}
        return replace(self, frame=pd.DataFrame(columns, copy=False))

    def for_counting(self) -> Self:
        """Only the columns that the estimates read, which saves a large table's memory."""
        others = ["study", "condition", "probe", "label", "response", "round"]
        return replace(self, frame=self.frame.filter([*tallies.BLOCK, *others]))

    def assign(self, **columns: Any) -> Self:
        return replace(self, frame=self.frame.assign(**columns))

    def without_empty_tasks(self) -> Self:
        """After `take`, the table as it would be read from a file of those rows."""
        kept = self.assign(task=self.frame.task.cat.remove_unused_categories())
        return replace(kept, tasks={k: v for k, v in self.tasks.items() if k in kept.task_names})

    def of_study(self, name: str) -> Self:
        """The same rows, marked as all from one study."""
        return self.assign(study=named(np.zeros(len(self), np.int8), [name]))

    def first_finishers(self) -> Self:
        """Excluded students put back, and only each seat's first finisher counted."""
        frame = self.frame
        return self.assign(included=(frame.attempt == 1) & ~frame.spoilt & ~frame.late)

    def with_excluded(self) -> Self:
        """Excluded students put back, in place of whoever finished in their seat after them.

        A replacement is there only because of the exclusion, so counting both would undo it by
        half. Everyone else counts as before, finished or not.
        """
        frame = self.frame
        usable = ~frame.spoilt & ~frame.late
        refilled = frame.seat[usable & ~frame.included & (frame.attempt == 1)].unique()
        return self.assign(included=usable & ~(frame.seat.isin(refilled) & (frame.attempt > 1)))


def named(codes: NDArray[Any], names: Sequence[str]) -> "pd.Categorical[Any]":
    """A column of names, from each row's position among them."""
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype=str))


def in_order(names: Iterable[str], first: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Each name once: those of `first` in its order, and then the others by name."""
    given = set(names)
    return (*(name for name in first if name in given), *sorted(given - set(first)))


def build_trials(
    columns: Mapping[str, Any],
    tasks: Mapping[str, Task],
    *,
    simulated: bool = False,
    provisional: bool = False,
    both_sides: bool = False,
    machine: bool = False,
) -> Trials:
    """Every table is made here. It checks nothing: a user's cells go to `checked_trials`."""
    rows = len(columns["kind"])

    def flags(name: str, default: bool) -> NDArray[np.bool_]:
        return np.asarray(columns[name]) if name in columns else np.full(rows, default)

    def names(name: str, first: tuple[str, ...] = ()) -> pd.Categorical:
        column = pd.Categorical(columns[name])
        return column.set_categories(in_order(column.unique().tolist(), first))

    def ids(name: str) -> NDArray[Any]:
        """Ids belong to their study: draw 1 of two studies is two draws."""
        codes = pd.factorize(np.asarray(columns[name]), sort=True)[0]
        if "study" in groups:
            studies = groups["study"].codes.astype(np.int64)
            codes = pd.factorize(studies * rows + codes, sort=True)[0]
        return codes.astype(np.int32)

    groups = {name: names(name) for name in ("study", "condition") if name in columns}
    participant, spoilt = ids("participant"), flags("spoilt", False)
    included = flags("included", True) & ~spoilt
    frame = pd.DataFrame(
        {
            "kind": pd.Categorical(columns["kind"]).set_categories(KINDS),
            "task": names("task", first=tuple(TASKS)),
            "n": np.asarray(columns["n"], np.int32),
            "draw": ids("draw"),
            "side": pd.Categorical(columns["side"]).set_categories(SIDE_NAMES),
            "participant": participant,
            "probe": np.asarray(columns["probe"], np.int32),
            "label": np.asarray(columns["label"], np.int8),
            "response": np.asarray(columns["response"], np.int8),
            "included": included,
            "seat": ids("seat") if "seat" in columns else participant.copy(),
            "attempt": np.asarray(columns.get("attempt", np.ones(rows)), np.int32),
            "spoilt": spoilt,
            "late": flags("late", False) & ~included,
            **groups,
            **{name: np.asarray(columns[name], np.int32) for name in OF_GUESSES if name in columns},
            **{name: np.asarray(columns[name], float) for name in columns.keys() & {"seconds"}},
        },
        copy=False,
    )
    defined = {name: tasks[name] for name in frame.task.cat.categories if name in tasks}
    return Trials(frame, defined, simulated, provisional, both_sides, machine=machine)


def checked_trials(
    cells: pd.DataFrame,
    tasks: Mapping[str, Task],
    file: str = "",
    numbers: NumberReader = plain_numbers,
) -> Trials:
    """The table of a user's `cells`, which `parse_cells` describes. Raises `InputError`.

    A task that `tasks` does not define, and that has a built-in's name, is that built-in.
    """
    values, notes = parse_cells(cells, file, numbers)
    marks = {name: bool(values[name].any()) for name in MARKS if name in values}
    if unanswered := int((values.response == 0).sum()):
        values = values[values.response != 0]
        notes.insert(0, f"Rows left out for having no response: {unanswered:,}.")
    trials = build_trials(
        {str(name): each for name, each in values.items()}, TASKS | dict(tasks), **marks
    )
    check_consistency(trials.frame.set_axis(values.index), file)
    return replace(trials, notes=tuple(notes))
