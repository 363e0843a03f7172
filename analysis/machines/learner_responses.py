"""The simulated learners, given the very examples and questions that students were given."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

import numpy as np

from analysis.models import Machine
from analysis.queries import Answers, blocks_of, trials_from, with_json
from humanlab_core.arrays import Flags
from humanlab_core.design.tasks import TASKS
from humanlab_core.learners.batch import Batch, Integers, LabelledRows
from humanlab_core.learners.builtin import classify
from humanlab_core.trials.table import Trials, in_order
from questionnaire.models import Study
from questionnaire.studies.stored_materials import materials_of


@dataclass(frozen=True)
class Sitting:
    """The students' trials, and each learner's response in every row of them.

    A machine that was saved from a replay has 0 in the rows that it did not answer.
    """

    students: Trials
    responses: dict[str, Integers]


def sit_learners(
    study: Study, answers: Answers, learners: Iterable[str], saved: Iterable[Machine] = ()
) -> Sitting:
    """Call it in the snapshot that read the `answers`."""
    responses = responses_of(study, answers, learners, set(answers.blocks["task"].tolist()))
    responses |= {machine.name: _saved(answers, machine) for machine in saved}
    return Sitting(trials_from(study, answers), responses)


def responses_of(
    study: Study, answers: Answers, learners: Iterable[str], tasks: Container[str]
) -> dict[str, Integers]:
    """For each of the `answers`, or 0 in other `tasks`. Call it in the snapshot that read them."""
    responses: dict[str, Integers] = {name: np.zeros_like(answers.response) for name in learners}
    for number, task in enumerate(in_order(answers.blocks["task"].tolist(), first=tuple(TASKS))):
        if not responses or task not in tasks:
            continue
        block_ids, batch = _batch(study, task)
        rows, block, place = _asked(answers, answers.blocks["task"] == task)
        row_in_batch = np.searchsorted(block_ids, block)
        for name, response in responses.items():
            # A fixed seed, so that a learner who guesses draws the same curve on every visit.
            rng = np.random.default_rng([number, *name.encode()])
            response[rows] = classify(name, batch, rng)[row_in_batch, place]
        del batch, block, place, row_in_batch  # before the next task's is made
    return responses


def _asked(answers: Answers, among: Flags) -> tuple[Flags, Integers, Integers]:
    """Some blocks' rows, and each row's block and its place among the questions and recall."""
    rows, counts = np.repeat(among, answers.counts), answers.counts[among]
    place = answers.place[rows] + _asked_before(answers)[among].repeat(counts)
    return rows, answers.blocks["block"][among].repeat(counts), place


def _asked_before(answers: Answers) -> Integers:
    """For a block's recall, how many questions the block had before it. For the rest, 0."""
    recall = answers.blocks["kind"] == "recall"
    _, block = np.unique(answers.blocks["block"], return_inverse=True)
    return np.asarray(np.bincount(block, answers.counts * ~recall)[block] * recall, np.int64)


def _batch(study: Study, task: str) -> tuple[list[int], Batch]:
    """The task's answered blocks' ids in rising order, and what each block showed."""
    answered = blocks_of(study).filter(task=task, responses__isnull=False).order_by("pk")
    fields = ["examples", "questions"]
    if study.spec.recall:
        fields.append("recall_questions")
    domain = materials_of(study).domain_of(task)
    block_ids, studied, asked = [], LabelledRows(domain), LabelledRows(domain)
    for block, examples, *questions in with_json(answered, ["pk"], fields):
        block_ids.append(block)
        studied.add(examples)
        asked.add(*filter(None, questions))
    return block_ids, Batch(domain, *studied.padded(), *asked.padded())


def _saved(answers: Answers, machine: Machine) -> Integers:
    """A student may have gone on since the replay, to a new block or to a block's recall."""
    given = {
        block: np.array(responses, np.int8)
        for block, responses in with_json(machine.blocks.all(), ["block"], ["responses"])
    }
    found = np.zeros(len(answers.response), np.int8)
    columns = (
        answers.blocks["block"],
        _asked_before(answers),
        answers.counts,
        answers.counts.cumsum(),
    )
    for block, first, count, end in zip(*(column.tolist() for column in columns), strict=True):
        if block in given:
            places = answers.place[end - count : end].astype(int) + first
            own = given[block][places[places < len(given[block])]]
            found[end - count : end - count + len(own)] = own
    return found
