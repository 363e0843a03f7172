"""The one bridge from the database to the trials table, and the one rule for what counts.

`trials_of` is the way in. It reads the blocks' lists into `Answers`, which are plain arrays so that
this module loads without pandas, and `trials_from` makes a row of each answer.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db.models import Min, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast
from numpy.typing import NDArray

from questionnaire.models import Block, Guess, Participant, Study
from questionnaire.sql.snapshot import snapshot

if TYPE_CHECKING:
    from humanlab_core.trials.table import Trials

Columns = dict[str, NDArray[Any]]
Ids = Collection[int]
Row = tuple[Any, ...]

BLOCKS_AT_ONCE = 250
BLOCK_COLUMNS: dict[str, type] = {
    **{"block": np.int64, "position": np.int16, "participant": np.int64},
    **dict.fromkeys(("kind", "task", "side"), str),
    **dict.fromkeys(("spoilt", "included", "late"), bool),
}
EVERY_BLOCK = Q()

# Which blocks' answers count. A dropout's do. Use it to filter, annotate or count blocks.
INCLUDED = Q(spoilt=False, late=False, participant__excluded=False)
# The reveal may fall between a block's questions and its recall, or its description.
RECALL_INCLUDED = INCLUDED & Q(recall_late=False)
DESCRIPTION_INCLUDED = INCLUDED & Q(description_late=False)
# A block's guesses count up to the reveal, even if its questions come after it.
TRAINING_INCLUDED = Q(spoilt=False, participant__excluded=False)
# Whose own words may be picked for a slide: only theirs who were told so before they agreed.
QUOTABLE = DESCRIPTION_INCLUDED & Q(participant__consent__mentions_reveal=True)


@dataclass(frozen=True)
class Answers:
    """`blocks` has a row for each kind of trial in each answered block.

    `counts` are their numbers of answers, which stand end to end in the other fields. `place` is
    an answer's among the questions of its step, from 0. No step asks more than 100.
    A guess in training has its example's place, and its `round` and `trial` in `of_guesses`.
    """

    blocks: Columns
    counts: NDArray[np.int64]
    label: NDArray[np.int8]
    response: NDArray[np.int8]
    place: NDArray[np.int8]
    items: list[str]  # empty unless asked for
    of_guesses: Columns = field(default_factory=dict)  # empty unless asked for; 0 in other rows

    def where(self, blocks: NDArray[np.bool_]) -> "Answers":
        """Of the flagged blocks, without items."""
        rows = np.repeat(blocks, self.counts)
        columns = {name: column[blocks] for name, column in self.blocks.items()}
        of_answers = self.label[rows], self.response[rows], self.place[rows]
        return Answers(columns, self.counts[blocks], *of_answers, [])

    def scores(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each block: how many answers were right, and how many had a true label."""
        starts = self.counts.cumsum() - self.counts
        right, marked = (
            np.add.reduceat(flags.view(np.int8), starts, dtype=np.int8).astype(np.int64)
            for flags in (self.label == self.response, self.label != 0)
        )
        return right, marked


def blocks_of(study: Study) -> QuerySet[Block]:
    return Block.objects.filter(participant__study=study, participant__screen_reader=False)


def guesses_in(blocks: QuerySet[Block]) -> QuerySet[Guess]:
    return Guess.objects.filter(block__in=blocks)


def included_blocks(study: Study) -> QuerySet[Block]:
    return blocks_of(study).filter(INCLUDED)


def attempts(study: Study, participants: Ids | None = None) -> dict[int, int]:
    """Each finisher's rank in their seat, by participant: in every seat, or in those of a few.

    Finishing after the reveal gives no rank, or it would change whose answers stand for the seat.
    """
    students = study.participants.all()
    if participants is not None:
        students = Participant.objects.filter(seat__in=_with_ids(participants).values("seat"))
    finishers = students.filter(late=False).exclude(finished_at=None).order_by("finished_at", "pk")
    finished_in_seat: Counter[int] = Counter()
    ranks = {}
    for participant, seat in finishers.values_list("pk", "seat_id"):
        finished_in_seat[seat] += 1
        ranks[participant] = finished_in_seat[seat]
    return ranks


def trials_of(study: Study) -> "Trials":
    return trials_from(study, answers_of(study, guesses=True))


def trials_from(study: Study, answers: Answers) -> "Trials":
    """A row for each answer, in narrow columns: about 18 bytes in all."""
    import pandas as pd  # It is slow to import, and the students' pages load this module.

    # The table is built with a row for each block, so that names and ids are coded only once, and
    # its rows are then repeated. Until then, `counts` stands in for the answers' own columns.
    of_answers = {"probe": answers.place, "label": answers.label, "response": answers.response}
    of_answers |= answers.of_guesses
    blocks = as_trials(study, answers.blocks | dict.fromkeys(of_answers, answers.counts))
    columns = {
        name: pd.to_numeric(column, downcast="integer") if column.dtype.kind == "i" else column
        for name, column in blocks.frame.items()
    }
    repeated = {name: column.array.repeat(answers.counts) for name, column in columns.items()}
    return replace(blocks, frame=pd.DataFrame(repeated | of_answers, copy=False))


def as_trials(study: Study, columns: Columns) -> "Trials":
    from humanlab_core.trials.table import build_trials  # pandas is slow to import

    spec = study.spec
    trials = build_trials(
        columns,
        spec.used_tasks,
        simulated=spec.rehearsal,
        provisional=not study.is_closed,
        both_sides=spec.tests_both_sides,
    )
    return trials.of_study(study.slug)


def trial_columns(
    study: Study,
    participants: Ids | None = None,
    *,
    items: bool = False,
    guesses: bool = False,
    among: Q = EVERY_BLOCK,
) -> Columns:
    """The trials table's columns with the database's ids, for the study or a few participants.

    `block` is the id of the row's block, and `position` its place in the questionnaire, from 0.
    `late` marks an answer given after the reveal. With `items`, `item` is what was classified.
    `guesses` adds those made in training, with `round` and `trial`. A study with conditions has
    `condition` too. An answer takes over 200 bytes here, so a page that reads a whole study uses
    `answers_of` or `trials_of`.
    """
    found = answers_of(study, participants, items=items, guesses=guesses, among=among)
    columns = {name: np.repeat(column, found.counts) for name, column in found.blocks.items()} | {
        "probe": found.place.astype(np.int64) + 1,
        "label": found.label.astype(np.int64),
        "response": found.response.astype(np.int64),
        **found.of_guesses,
    }
    return columns | ({"item": np.array(found.items, object)} if items else {})


def answers_of(
    study: Study,
    participants: Ids | None = None,
    *,
    items: bool = False,
    guesses: bool = False,
    questions: bool = True,
    among: Q = EVERY_BLOCK,
) -> Answers:
    """As `trial_columns` describes. Without `questions`, only the `guesses` are read."""
    prefixes = ["", "recall_"] if study.spec.recall else [""]
    students, blocks = study.participants.all(), blocks_of(study)
    if participants is not None:
        students, blocks = (
            _with_ids(participants),
            Block.objects.filter(participant__in=participants),
        )
    with snapshot():
        seated = students.order_by("pk").values_list("pk", "seat", "seat__draw", "seat__draw__n")
        ids, seat, draw, n = np.array(list(seated), np.int64).reshape(-1, 4).T
        ranks = attempts(study, participants)
        conditions = None
        if study.spec.conditions:
            conditions = np.array(students.order_by("pk").values_list("seat__condition", flat=True))
        parts = [
            _as_answers(rows)
            for prefix in (prefixes if questions else [])
            for rows in _batches(_answered(blocks.filter(among), prefix, items))
        ] or [_as_answers([])]
        if guesses and study.spec.ever_gives_feedback:
            parts += _guessed(blocks.filter(among), items)
    of_blocks = {name: np.concatenate([p.blocks[name] for p in parts]) for name in BLOCK_COLUMNS}
    own_size = np.concatenate([part.blocks["own_size"] for part in parts])
    counts = np.concatenate([part.counts for part in parts])
    student = np.searchsorted(ids, of_blocks["participant"])
    of_blocks |= {
        "seat": seat[student],
        "draw": draw[student],
        "n": np.where(own_size > 0, own_size, n[student]),
        "attempt": np.array([ranks.get(each, 0) for each in ids.tolist()], np.int64)[student],
    }
    if conditions is not None:
        of_blocks["condition"] = conditions[student].astype(str)
    return Answers(
        of_blocks,
        counts,
        label=np.concatenate([part.label for part in parts]),
        response=np.concatenate([part.response for part in parts]),
        place=np.concatenate([part.place for part in parts]),
        items=[item for part in parts for item in part.items],
        of_guesses={
            name: np.concatenate([p.of_guesses.get(name, np.zeros_like(p.place)) for p in parts])
            for name in parts[-1].of_guesses
        },
    )


def with_json(rows: QuerySet[Any], plain: Sequence[Any], fields: Sequence[str]) -> Iterator[Row]:
    """Like `values_list(*plain, *fields)`, in batches. One call decodes a batch's JSON `fields`."""
    texts = (Cast(name, TextField()) for name in fields)
    for batch in _batches(rows.values_list(*plain, *texts).iterator(BLOCKS_AT_ONCE)):
        columns: list[Any] = list(zip(*batch, strict=True))
        columns[len(plain) :] = [
            json.loads(f"[{','.join(text or 'null' for text in column)}]")
            for column in columns[len(plain) :]
        ]
        yield from zip(*columns, strict=True)


def _with_ids(ids: Ids) -> QuerySet[Participant]:
    """Not filtered by study as well, or the database may scan the whole study for each batch."""
    return Participant.objects.filter(pk__in=ids)


def _answered(blocks: QuerySet[Block], prefix: str, items: bool) -> Iterator[Row]:
    """The `BLOCK_COLUMNS`, then lists: studied places, labels, responses and, if wanted, items.

    `prefix` chooses the block's fields: "" for its questions, or "recall_" for its recall.
    """
    included = RECALL_INCLUDED if prefix else INCLUDED
    answered = blocks.filter(**{f"{prefix}responses__isnull": False}).annotate(included=included)
    kind = Value("recall") if prefix else "kind"
    plain = ["pk", "position", "participant", kind, "task", "side", "spoilt", "included"]
    lists = ["questions__studied", "questions__labels", "responses"]
    if items:
        lists.append("questions__items")
    return with_json(
        answered.order_by("pk"), [*plain, f"{prefix}late"], [prefix + name for name in lists]
    )


def _guessed(blocks: QuerySet[Block], items: bool) -> Iterator[Answers]:
    """The guesses of a batch of blocks at a time."""
    trained = blocks.filter(rounds__isnull=False).annotate(included=TRAINING_INCLUDED)
    plain = ["pk", "position", "participant", "kind", "task", "side", "spoilt", "included"]
    fields = ["block", "label", "response", "round", "trial", *(["item"] if items else [])]
    late = guesses_in(blocks).filter(late=True)
    first_late = dict(late.values_list("block").annotate(Min("trial")))
    for batch in _batches(with_json(trained.order_by("pk"), plain, ["rounds"])):
        made = Guess.objects.filter(block__in=[block[0] for block in batch])
        if guesses := list(made.order_by("block", "trial").values_list(*fields)):
            yield _as_guesses(batch, guesses, first_late)


def _as_guesses(blocks: list[Row], guesses: list[Row], first_late: dict[int, int]) -> Answers:
    """A block that the reveal cut in two has a row for each part."""
    *by_field, orders = zip(*blocks, strict=True)
    columns = _block_columns(by_field)
    sizes = [len(rounds[0]) for rounds in orders]
    columns["own_size"] = np.where(columns["kind"] == "rademacher", sizes, 0)
    columns["kind"] = np.full(len(blocks), "training")

    ids, label, response, round, trial, *items = zip(*guesses, strict=True)
    block, trials = np.searchsorted(columns["block"], ids), np.array(trial, np.int16)
    late = trials >= np.array([first_late.get(each[0], np.inf) for each in blocks])[block]
    parts, counts = np.unique(2 * block + late, return_counts=True)
    columns = {name: column[parts // 2] for name, column in columns.items()}
    columns["late"] = parts % 2 == 1
    columns["included"] &= ~columns["late"]

    places = [list(chain.from_iterable(rounds)) for rounds in orders]
    starts = np.cumsum([0, *map(len, places)])
    return Answers(
        columns,
        counts,
        np.array(label, np.int8),
        np.array(response, np.int8),
        np.fromiter(chain.from_iterable(places), np.int8)[starts[block] + trials - 1],
        list(chain(*items)),
        {"round": np.array(round, np.int16), "trial": trials},
    )


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while batch := list(islice(rows, BLOCKS_AT_ONCE)):
        yield batch


def _block_columns(by_field: Sequence[Row]) -> Columns:
    """As arrays, for as many of the `BLOCK_COLUMNS` as are given."""
    typed = zip(BLOCK_COLUMNS.items(), by_field, strict=False)
    return {name: np.array(values, dtype) for (name, dtype), values in typed}


def _as_answers(rows: Sequence[Row]) -> Answers:
    by_field = list(zip(*rows, strict=True)) or [()] * (len(BLOCK_COLUMNS) + 3)
    studied, labels, responses, *items = by_field[len(BLOCK_COLUMNS) :]
    counts = np.array(list(map(len, responses)), np.int64)
    blocks = _block_columns(by_field)
    answers = Answers(
        # A block with random labels has a size of its own, and asks about each of its examples.
        blocks | {"own_size": np.where(blocks["kind"] == "rademacher", counts, 0)},
        counts,
        np.fromiter(chain.from_iterable(labels), np.int8),
        np.fromiter(chain.from_iterable(responses), np.int8),
        (np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)).astype(np.int8),
        [item for column in items for each in column for item in each],
    )
    return _studied_apart(answers, [each or [] for each in studied]) if any(studied) else answers


def _studied_apart(answers: Answers, studied: Sequence[list[int]]) -> Answers:
    """Each block's answers at its `studied` places move to a row of their own kind, at the end."""
    counts = np.array(list(map(len, studied)))
    starts = answers.counts.cumsum() - answers.counts
    moved = starts.repeat(counts) + np.fromiter(chain.from_iterable(studied), np.int64)
    order = np.concatenate([np.delete(np.arange(len(answers.place)), moved), moved])
    added = {name: column[counts > 0] for name, column in answers.blocks.items()}
    added["kind"] = np.full(len(added["kind"]), "studied")
    return Answers(
        {name: np.concatenate([column, added[name]]) for name, column in answers.blocks.items()},
        np.concatenate([answers.counts - counts, counts[counts > 0]]),
        answers.label[order],
        answers.response[order],
        answers.place[order],
        [answers.items[row] for row in order] if answers.items else [],
    )
