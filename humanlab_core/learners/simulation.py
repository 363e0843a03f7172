"""A whole simulated class, with no database.

It draws what `humanlab_core.design.draws` and `blocks` draw, as arrays. It leaves out what no
learner can notice: the order of tasks, the categories' names and the sums.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from humanlab_core.design.materials import Materials, assemble_materials, shuffled_rules
from humanlab_core.design.random_labels import every_rotation, task_of_side
from humanlab_core.design.spec import Spec
from humanlab_core.design.structures import Pools
from humanlab_core.design.timeline import SIDES, seats_of_a_draw, slots
from humanlab_core.errors import InputError
from humanlab_core.learners.batch import Batch, Integers, random_traits
from humanlab_core.learners.builtin import Learner, classify
from humanlab_core.learners.guessing import guess
from humanlab_core.stimuli.domains import Domain
from humanlab_core.trials.columns import KINDS, OF_GUESSES
from humanlab_core.trials.table import Trials, build_trials, named

STABILITY, STUDIED, RECALL = map(KINDS.index, ("stability", "studied", "recall"))
RADEMACHER, TRAINING = map(KINDS.index, ("rademacher", "training"))
FULL = SIDES.index("full")

Columns = dict[str, Any]


class Blocks(NamedTuple):
    """The blocks of one task: who sits each, in which draw, on which side and at which n."""

    participant: Integers
    draw: Integers
    side: Integers
    n: Integers


def simulate_trials(
    spec: Spec,
    students: int,
    learner: str | Learner = "noisy",
    seed: int | Sequence[int] = 0,
    materials: Materials | None = None,
) -> Trials:
    """The trials table of `students` who all finish, seated as a real class would be.

    `learner` is a name in `LEARNERS`, or a function such as `erring(0.2)`. No condition changes
    how it answers the probes, so there conditions differ by chance alone.

    >>> from humanlab import study_design
    >>> spec = study_design(preset="precise")
    >>> simulate_trials(spec, 307, "noisy", seed=1).simulated
    True
    """
    materials = materials or assemble_materials(spec)
    return _as_trials(spec, materials, _answers(spec, students, learner, seed, materials))


def simulate_studies(
    spec: Spec,
    students: int,
    learner: str | Learner,
    seeds: Sequence[Sequence[int]],
    materials: Materials,
) -> Trials:
    """What `simulate_trials` gives for each seed, as the studies of one table."""
    studies = [_answers(spec, students, learner, seed, materials) for seed in seeds]
    study = np.repeat(range(len(seeds)), [len(each["kind"]) for each in studies])
    names = [f"{number:06}" for number in range(len(seeds))]  # which sort as the seeds stand
    return _as_trials(spec, materials, _end_to_end(studies) | {"study": named(study, names)})


def _answers(
    spec: Spec,
    students: int,
    learner: str | Learner,
    seed: int | Sequence[int],
    materials: Materials,
) -> Columns:
    """The table's columns, with each name as its position in the list that `_as_trials` has."""
    if students < 1:
        raise InputError(f"Simulate at least 1 student, not {students}.")
    rng = np.random.default_rng(seed)
    conditions, sizes = _cells_of_draws(spec, -(-students // len(seats_of_a_draw(spec))), rng)
    traits = random_traits(students, rng)
    parts, tasks = [], list(materials.tasks)
    for task, blocks in _blocks_by_task(spec, students, sizes):
        domain, own_traits = materials.domain_of(task), traits[blocks.participant]
        if task in materials.labels:
            batch = _stability_batch(spec, materials, task, blocks, own_traits, rng)
            recalled = batch.examples.shape[1] * spec.recall
            studied = batch.truth.shape[1] - spec.probes - recalled
            kinds = np.repeat([STABILITY, STUDIED, RECALL], [spec.probes, studied, recalled])
        else:
            batch = _coin_flip_batch(spec, domain, blocks, own_traits, rng)
            kinds = np.full(batch.truth.shape[1], RADEMACHER)
        # Examples that are asked again are padded with the label 0. A probe may have no label too.
        block, probe = np.nonzero((batch.truth != 0) | (kinds == STABILITY))
        parts.append(
            {name: column[block] for name, column in blocks._asdict().items()}
            | {
                "kind": kinds[probe],
                "task": np.full(len(block), tasks.index(task)),
                "probe": probe - (kinds != RECALL).sum() * (kinds[probe] == RECALL),
                "label": batch.truth[block, probe],
                "response": classify(learner, batch, rng)[block, probe],
            }
        )
        for place, sat in enumerate(spec.by_condition.values()):
            rows = np.flatnonzero(conditions[blocks.draw] == place)
            if sat.gives_feedback and len(rows):
                # The two sides of a rule share their order. Coin flips are each student's own.
                order_of = blocks.draw[rows] if task in materials.labels else np.arange(len(rows))
                block, made = _guesses(sat, learner, batch.rows(rows), order_of, rng)
                where = {name: column[rows[block]] for name, column in blocks._asdict().items()}
                parts.append(where | made | {"task": np.full(len(block), tasks.index(task))})
    if spec.ever_gives_feedback:
        parts = [dict.fromkeys(OF_GUESSES, np.zeros_like(part["n"])) | part for part in parts]
    columns = _end_to_end(parts)
    if spec.conditions:
        columns["condition"] = conditions[columns["draw"]]
    return columns


def _guesses(
    spec: Spec, learner: str | Learner, batch: Batch, order_of: Integers, rng: np.random.Generator
) -> tuple[Integers, Columns]:
    """Each guess's row in the batch, and its columns. Rows alike in `order_of` share an order."""
    longest, labels = batch.labels.shape[1], batch.labels[:, None, :]
    rank = rng.random((order_of.max() + 1, spec.rounds, longest))[order_of] + 2 * (labels == 0)
    if spec.example_order == "blocked":
        rank += labels == rng.choice([1, -1], (order_of.max() + 1, 1, 1))[order_of]
    places = rank.argsort().reshape(len(order_of), -1)  # each round ends in the padding
    items, truth = (np.take_along_axis(each, places, 1) for each in (batch.examples, batch.labels))
    shown = replace(
        batch, examples=items[:, :longest], labels=truth[:, :longest], questions=items, truth=truth
    )
    block, turn = np.nonzero(truth)
    return block, {
        "kind": np.full(len(block), TRAINING),
        "round": turn // longest + 1,
        "trial": (truth != 0).cumsum(axis=1)[block, turn],
        "probe": places[block, turn],
        "label": truth[block, turn],
        "response": guess(learner, shown, rng)[block, turn],
    }


def _end_to_end(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _as_trials(spec: Spec, materials: Materials, columns: Columns) -> Trials:
    names: dict[str, Sequence[str]] = {"kind": KINDS, "task": list(materials.tasks), "side": SIDES}
    if spec.conditions:
        names["condition"] = spec.condition_names
    columns = columns | {column: named(columns[column], own) for column, own in names.items()}
    return build_trials(columns, materials.tasks, simulated=True, both_sides=spec.tests_both_sides)


def _cells_of_draws(spec: Spec, draws: int, rng: np.random.Generator) -> tuple[Integers, Integers]:
    """Each draw's condition, as a place among the conditions, and its size."""
    count = len(spec.condition_names)
    conditions, turns = _shuffled_rounds(range(count), draws, rng), np.arange(draws) // count
    sizes = np.array([_shuffled_rounds(spec.sizes, turns[-1] + 1, rng) for _ in range(count)])
    return conditions, sizes[conditions, turns]


def _shuffled_rounds(values: Sequence[int], length: int, rng: np.random.Generator) -> Integers:
    rounds = np.tile(values, (-(-length // len(values)), 1))
    return np.asarray(rng.permuted(rounds, axis=1).ravel()[:length])


def _blocks_by_task(spec: Spec, students: int, sizes: Integers) -> Iterator[tuple[str, Blocks]]:
    seats = seats_of_a_draw(spec)
    sits: dict[str, NDArray[np.bool_]] = {}  # for each task, seats × sides
    for seat, (seat_side, _) in enumerate(seats):
        for slot in slots(spec, seat_side):
            stability = slot.kind == "stability"
            if not stability and spec.several_random_blocks:
                continue
            task = spec.tasks[slot.number] if stability else task_of_side(spec, slot.side)
            sits.setdefault(task, np.zeros((len(seats), 2), bool))
            sits[task][seat, SIDES.index(slot.side)] = True
    draw, seat_of = np.divmod(np.arange(students), len(seats))
    for task, table in sits.items():
        student, side = np.nonzero(table[seat_of])
        if len(student):
            yield task, Blocks(student, draw[student], side, sizes[draw[student]])
    if spec.several_random_blocks:
        side_of = np.array([SIDES.index(side) for side, _ in seats])[seat_of]
        rotations = np.array(every_rotation(spec), object)  # seats × blocks × (task, n)
        turn = draw // len(spec.condition_names)
        sat = rotations[(turn * len(seats) + seat_of) % len(rotations)]
        for task in dict.fromkeys(spec.rademacher):
            student, place = np.nonzero(sat[:, :, 0] == task)
            if len(student):
                n = sat[student, place, 1].astype(int)
                yield task, Blocks(student, draw[student], side_of[student], n)


def _stability_batch(
    spec: Spec,
    materials: Materials,
    task: str,
    blocks: Blocks,
    traits: NDArray[np.void],
    rng: np.random.Generator,
) -> Batch:
    longest, draws = blocks.n.max(), blocks.draw.max() + 1
    domain = materials.domain_of(task)
    if task in materials.pools:
        picks = _pick_by_role(spec, materials.pools[task], blocks, rng)
    else:
        picks = _pick(spec, len(domain.items), (draws, spec.probes + longest), rng)
    if rules := shuffled_rules(spec, task):
        by_rule = np.array([rule.labels(domain) for rule in rules], np.int8)
        truth = by_rule[rng.integers(len(rules), size=(draws, 1)), picks]
    else:
        truth = np.array(materials.labels[task], np.int8)[picks]
    picks, truth = picks[blocks.draw], truth[blocks.draw]
    examples = picks[:, spec.probes :]
    studied = np.where(blocks.side == FULL, blocks.n, blocks.n - 1)
    labels = truth[:, spec.probes :] * (np.arange(longest) < studied[:, None])
    # The examples are in random order, so the first few that both sides have are a random choice.
    first = np.arange(min(spec.most_studied_probes(task), longest - 1))
    asked = [
        (picks[:, : spec.probes], truth[:, : spec.probes]),
        (examples[:, first], labels[:, first] * (first < blocks.n[:, None] - 1)),
    ]
    if spec.recall:
        asked.append((examples, labels))
    questions, answers = map(np.hstack, zip(*asked, strict=True))
    return Batch(domain, examples, labels, questions, answers, traits)


def _coin_flip_batch(
    spec: Spec,
    domain: Domain,
    blocks: Blocks,
    traits: NDArray[np.void],
    rng: np.random.Generator,
) -> Batch:
    examples = _pick(spec, len(domain.items), (len(blocks.n), blocks.n.max()), rng)
    flips = 2 * rng.integers(2, size=examples.shape, dtype=np.int8) - 1
    labels = flips * (np.arange(examples.shape[1]) < blocks.n[:, None])
    return Batch(domain, examples, labels, examples, labels, traits)


def _pick_by_role(spec: Spec, pools: Pools, blocks: Blocks, rng: np.random.Generator) -> Integers:
    """For each draw, its probes and then as many examples as the largest sample has."""
    sizes = np.zeros((blocks.draw.max() + 1, 1), int)
    sizes[blocks.draw, 0] = blocks.n
    draws, longest = len(sizes), sizes.max()
    examples = np.take(pools.examples, _pick(spec, len(pools.examples), (draws, longest), rng))
    if spec.sampling == "iid":
        return np.hstack([rng.choice(pools.probes, (draws, spec.probes)), examples])
    studied = np.zeros((draws, max(*pools.examples, *pools.probes) + 1), bool)
    np.put_along_axis(studied, examples, np.arange(longest) < sizes, axis=1)
    # In random order, but with the draw's own examples last.
    order = (studied[:, pools.probes] + rng.random((draws, len(pools.probes)))).argsort(axis=1)
    return np.hstack([np.take(pools.probes, order[:, : spec.probes]), examples])


def _pick(spec: Spec, items: int, shape: tuple[int, int], rng: np.random.Generator) -> Integers:
    if spec.sampling == "iid":
        return rng.integers(items, size=shape)
    everything = np.tile(np.arange(items), (shape[0], 1))
    return rng.permuted(everything, axis=1, out=everything)[:, : shape[1]].copy()
