"""Everything that one student is shown in one block."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from humanlab_core.design.draws import (
    Labelled,
    Questions,
    Sample,
    pick,
    questions_of,
    stream,
    take,
    turn_of_draw,
)
from humanlab_core.design.materials import Materials
from humanlab_core.design.random_labels import RandomBlock, several_blocks, task_of_side
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import seats_of_a_draw, slots
from humanlab_core.design.training import Rounds, order_of_rounds


@dataclass(frozen=True)
class BlockPlan:
    position: int
    kind: str
    task: str
    side: str
    display: str
    positive_name: str
    negative_name: str
    examples: Labelled
    sums: list[list[int]]  # pairs to add; a negative second term is a subtraction
    questions: Questions
    recall_questions: Labelled | None
    rounds: Rounds | None = None  # if training is with feedback

    @property
    def labels_by_name(self) -> dict[str, int]:
        """In alphabetical order, which says nothing about the labels."""
        return dict(sorted({self.positive_name: 1, self.negative_name: -1}.items()))


def plan_block(
    spec: Spec,
    materials: Materials,
    *,
    draw_number: int,
    n: int,
    samples: Sequence[Sample],
    seat_side: str,
    seat_place: int,
    position: int,
    condition: str = "",
) -> BlockPlan:
    slot = slots(spec, seat_side)[position]
    rng = stream(spec, "seat", draw_number, seat_side, seat_place, position)
    sat, recall = spec.in_condition(condition), None
    if slot.kind == "stability":
        sample, name_pair = samples[slot.number], slot.number
        rounds = sample.get("rounds")
        if slot.side == "reduced":
            examples = take(sample["examples"], range(n - 1))
            rounds = rounds and [[place for place in order if place < n - 1] for order in rounds]
        elif rounds:
            examples = sample["examples"]  # the rounds do the shuffling
        else:
            examples = shuffled(rng, sample["examples"])
        if spec.recall:
            recall = shuffled(rng, examples)
    else:
        if spec.several_random_blocks:
            seats = seats_of_a_draw(spec)
            place = seats.index((seat_side, seat_place))
            # Each condition goes through the rotation by itself, so that its cells are even too.
            blocks = several_blocks(spec, turn_of_draw(spec, draw_number) * len(seats) + place)
            seat = (draw_number - 1) * len(seats) + place
            task, items = one_of_several(spec, materials, rng, seat, blocks[: slot.number + 1])
        else:
            task = task_of_side(spec, slot.side)
            items = picked(spec, rng, materials.domain_of(task).items, n)
        sample = coin_flip_sample(rng, task, items)
        examples, name_pair = sample["examples"], len(samples) + slot.number
        rounds = order_of_rounds(sat, rng, examples["labels"]) if sat.gives_feedback else None
    first, second = ascii_uppercase[2 * name_pair], ascii_uppercase[2 * name_pair + 1]
    positive, negative = (first, second) if sample["first_name_label"] == 1 else (second, first)
    return BlockPlan(
        position=position,
        kind=slot.kind,
        task=sample["task"],
        side=slot.side,
        display=materials.domain_of(sample["task"]).display,
        positive_name=positive,
        negative_name=negative,
        examples=examples,
        sums=[filler_sum(rng) for _ in range(sat.filler_questions)],
        questions=questions_of(sample),
        recall_questions=recall,
        rounds=rounds,
    )


def picked(spec: Spec, rng: Random, items: Sequence[str], n: int) -> list[str]:
    return [items[place] for place in pick(spec, rng, len(items), n)]


def one_of_several(
    spec: Spec, materials: Materials, rng: Random, seat: int, so_far: Sequence[RandomBlock]
) -> tuple[str, list[str]]:
    """The task and items of the last block `so_far`. Under `distinct`, no two share an item."""
    task, n = so_far[-1]
    items = materials.domain_of(task).items
    if spec.sampling == "iid":
        return task, picked(spec, rng, items, n)
    used = sum(block.n for block in so_far[:-1] if block.task == task)
    deck = stream(spec, "deck", seat, task).sample(items, len(items))
    return task, deck[used : used + n]


def coin_flip_sample(rng: Random, task: str, items: list[str]) -> Sample:
    """Each occurrence gets its own flip, so under `iid` an item may carry both labels."""
    examples = Labelled(items=items, labels=rng.choices((1, -1), k=len(items)))
    return Sample(
        task=task,
        examples=examples,
        probes=shuffled(rng, examples),
        first_name_label=rng.choice((1, -1)),
    )


def shuffled(rng: Random, source: Labelled) -> Labelled:
    count = len(source["items"])
    return take(source, rng.sample(range(count), count))


def filler_sum(rng: Random) -> list[int]:
    """Never a negative answer: a phone's numeric keypad may have no minus key."""
    left, right = rng.randint(10, 99), rng.randint(10, 99)
    return [left, right] if rng.random() < 0.5 else [max(left, right), -min(left, right)]
