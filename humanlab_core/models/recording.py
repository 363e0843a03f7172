"""What a class was shown and how it sorted the items. It holds nothing that a student typed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from humanlab_core.arrays import Flags, Floats, Ints
from humanlab_core.design.draws import Labelled
from humanlab_core.design.spec import Spec
from humanlab_core.design.value_checks import shown
from humanlab_core.errors import InputError
from humanlab_core.learners.batch import Batch, Integers, LabelledRows
from humanlab_core.stimuli.domains import Domain
from humanlab_core.trials.table import Trials

# What `Trials` lacks, or holds only as codes.
NAMED = ("draw", "seat", "participant", "block", "probe", "item")

Progress = Callable[[int], object]
Key = tuple[Any, int]  # a participant, and the number of their block


class Studied(NamedTuple):
    """`key` is the block's id in the database, if it is from there.

    `kinds` are the kinds of figure labelled 1 in this block, if its rule is of that sort.
    """

    examples: Labelled
    positive_name: str
    negative_name: str
    key: int = 0
    kinds: Sequence[str] = ()


@dataclass(frozen=True)
class Block:
    """One student's sitting of one task. `questions` are the probes, and then any recall."""

    task: str
    studied: Studied
    questions: list[str]
    rows: slice  # of the trials table, one for each question

    @property
    def labels_by_name(self) -> dict[str, int]:
        """In alphabetical order, as on the student's page."""
        return dict(sorted({self.studied.positive_name: 1, self.studied.negative_name: -1}.items()))


@dataclass(frozen=True, eq=False)
class Recording:
    """Build one with `record`. `domains` are by task. `picture` gives an item's file, if known.

    `training` holds any guesses made with feedback. There, a block's questions are all its trials
    in order, and its examples are those of the first round.
    """

    spec: Spec
    students: Trials
    named: pd.DataFrame
    blocks: list[Block]
    domains: Mapping[str, Domain]
    picture: Callable[[str], bytes | None]
    training: "Recording | None" = None

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(block.task for block in self.blocks))

    def blocks_of(self, task: str) -> list[Block]:
        return [block for block in self.blocks if block.task == task]

    def rows_of(self, task: str) -> Flags:
        return (self.students.frame.task == task).to_numpy()

    def where(self, block: Block) -> str:
        """For messages."""
        student, number = self.named.iloc[block.rows.start][["participant", "block"]]
        size = len(block.studied.examples["items"])
        return f"block {number} of student {student} ({block.task}, {size} examples)"

    def instructions(self, block: Block) -> str:
        """The study's own, as the block's student read them."""
        frame = self.students.frame
        if "condition" not in frame:
            return self.spec.instructions
        return self.spec.in_condition(frame.condition.iloc[block.rows.start]).instructions

    def lacks_pictures(self, task: str) -> bool:
        domain = self.domains[task]
        return domain.display == "picture" and not all(map(self.picture, domain.items))

    def batch(self, task: str) -> tuple[Batch, Integers, Integers]:
        """The task's blocks, and where each of its rows lies in the batch's questions."""
        domain, blocks = self.domains[task], self.blocks_of(task)
        studied, asked = LabelledRows(domain), LabelledRows(domain)
        labels = self.students.frame.label.to_numpy()
        for block in blocks:
            studied.add(block.studied.examples)
            truth = labels[block.rows].tolist()
            asked.add(Labelled(items=block.questions, labels=truth))
        lengths = np.array(asked.lengths)
        student, question = np.nonzero(np.arange(lengths.max()) < lengths[:, None])
        return Batch(domain, *studied.padded(), *asked.padded()), student, question

    def only(self, tasks: Sequence[str]) -> Self:
        known = {task.upper(): task for task in self.tasks}
        for task in tasks:
            if task.upper() not in known:
                raise InputError(
                    f"Nobody answered a task {shown(task)}. Use one of: {', '.join(self.tasks)}."
                )
        wanted, training = {known[task.upper()] for task in tasks}, None
        if self.training and (trained := sorted(wanted.intersection(self.training.tasks))):
            training = self.training.only(trained)
        kept = ((block, np.r_[block.rows]) for block in self.blocks if block.task in wanted)
        return replace(self.of_blocks(kept), training=training)

    def of_blocks(self, parts: Iterable[tuple[Block, Ints]]) -> Self:
        """These blocks alone, in this order. Each comes with its rows."""
        blocks, pieces, start = [], [], 0
        for block, rows in parts:
            blocks.append(replace(block, rows=slice(start, start := start + len(rows))))
            pieces.append(rows)
        order = np.concatenate(pieces)
        named = self.named.take(order).reset_index(drop=True)
        students = self.students.take(order).without_empty_tasks()
        return replace(self, students=students, named=named, blocks=blocks)


@dataclass(frozen=True, eq=False)
class Answers:
    """A machine's response in each row of a recording, or 0 where it gave none.

    `notes` are sentences for the user. `details` go into the JSON. A machine that is not sure of
    its answers has `chances`: in each row, the chance of answering 1, or NaN for none.
    One that sat the recording's training has `guesses`, for the rows of that.
    """

    responses: Integers
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    chances: Floats | None = None
    guesses: Integers | None = None

    @property
    def predictions(self) -> Floats:
        """`chances`, for any machine. Agreement and the comparison of models go by these."""
        return as_chances(self.responses) if self.chances is None else self.chances


def as_chances(responses: Integers) -> Floats:
    return np.where(responses == 0, np.nan, responses == 1)


def record(
    spec: Spec,
    students: Trials,
    named: pd.DataFrame,
    studied: Mapping[Key, Studied],
    domains: Mapping[str, Domain],
    picture: Callable[[str], bytes | None],
) -> Recording:
    """`named` holds the `NAMED` columns, and `studied` is by participant and block.

    The blocks are put in an order that depends on their content alone. A study and each of its
    exports, which rename and shuffle the students, then give the same answers for the same seed.
    """
    rows_of, guessed = defaultdict(list), defaultdict(list)
    keys = list(zip(named["participant"].tolist(), named["block"].tolist(), strict=True))
    frame = students.frame
    spoilt = frame.spoilt.to_numpy()
    trial = frame.trial.to_numpy() if "trial" in frame else np.zeros(len(frame), int)
    for row in np.lexsort((named["probe"], trial, frame.kind == "recall")).tolist():
        if trial[row]:
            guessed[keys[row]].append(row)
        # A spoilt block's examples may never have been shown. It has nothing to replay.
        elif keys[row] in studied or not spoilt[row]:
            rows_of[keys[row]].append(row)
    if not rows_of:
        raise InputError(f"Nobody has answered in {spec.slug} yet, so there is nothing to replay.")
    whole = Recording(spec, students, named, [], domains, picture)
    training = _in_blocks(whole, guessed, _first_rounds(whole, guessed)) if guessed else None
    return replace(_in_blocks(whole, rows_of, studied), training=training)


def _first_rounds(whole: Recording, guessed: Mapping[Key, list[int]]) -> dict[Key, Studied]:
    """No model that guesses is told the groups' names."""
    items, frame = whole.named["item"].to_numpy(), whole.students.frame
    labels, rounds = frame.label.to_numpy(), frame["round"].to_numpy()
    firsts = {key: [row for row in rows if rounds[row] == 1] for key, rows in guessed.items()}
    return {
        key: Studied(Labelled(items=items[rows].tolist(), labels=labels[rows].tolist()), "", "")
        for key, rows in firsts.items()
    }


def _in_blocks(
    whole: Recording, rows_of: Mapping[Key, list[int]], studied: Mapping[Key, Studied]
) -> Recording:
    frame, items = whole.students.frame, whole.named["item"].to_numpy()
    tasks, task_names = frame.task.cat.codes.to_numpy(), whole.students.task_names
    response, included, attempt = (
        frame[name].to_numpy() for name in ("response", "included", "attempt")
    )
    parts, contents, of_student = {}, {}, defaultdict(list)
    for key, rows in sorted(rows_of.items()):
        task, seen = tasks[rows[0]], studied[key]
        block = Block(task_names[task], seen, items[rows].tolist(), slice(0))
        parts[key] = block, np.array(rows)
        contents[key] = (
            *(task, seen.examples["items"], seen.examples["labels"], block.questions),
            *(seen.positive_name, response[rows].tolist()),
            *(included[rows].tolist(), attempt[rows[0]]),
        )
        of_student[key[0]].append(contents[key])
    # Two students of one side may have equal blocks, and then their other blocks decide.
    order = sorted(parts, key=lambda key: (contents[key], of_student[key[0]]))
    return whole.of_blocks(map(parts.__getitem__, order))


def by_first_appearance(ids: pd.Series) -> Ints:
    """The ids renumbered 0, 1, 2, … in the order in which they first come.

    >>> by_first_appearance(pd.Series([7, 7, 2, 9, 2])).tolist()
    [0, 0, 1, 2, 1]
    """
    return pd.factorize(ids)[0]


def tasks_with_attributes(recording: Recording) -> tuple[list[str], list[str]]:
    """For a model that sees only attributes: the tasks that it can sit, and notes on the rest."""
    able = [task for task in recording.tasks if recording.domains[task].attributes]
    unable = [task for task in recording.tasks if task not in able]
    return able, [f"Skipped {task}: its items have no attributes to go by." for task in unable]
