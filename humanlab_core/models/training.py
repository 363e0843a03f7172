"""A machine in a recorded class's training with feedback: it guesses before each label."""

from dataclasses import replace

import numpy as np
import pandas as pd

from humanlab_core.arrays import Integers
from humanlab_core.design.draws import Labelled
from humanlab_core.design.tasks import TASKS
from humanlab_core.learners.builtin import Learner
from humanlab_core.learners.guessing import guess
from humanlab_core.models.builtin import task_rng
from humanlab_core.models.own_models import answer_by_own
from humanlab_core.models.recording import Block, Progress, Recording
from humanlab_core.trials.table import Trials, in_order


def guesses_of_builtin(training: Recording, learner: Learner, seed: int) -> Integers:
    guesses = np.zeros(len(training.students), np.int8)
    for task in training.tasks:
        batch, student, trial = training.batch(task)
        rng = task_rng(seed, f"{task} in training")
        guesses[training.rows_of(task)] = guess(learner, batch, rng)[student, trial]
    return guesses


def guesses_of_own(
    training: Recording, model: object, name: str, seed: int, progress: Progress
) -> Integers:
    """The model is fitted afresh for each guess of the first round, and once for the others."""
    sittings = [sitting for block in training.blocks for sitting in _guess_by_guess(block)]
    training = replace(training, blocks=sittings)
    guesses = answer_by_own(training, model, name, seed, progress).responses
    # With nothing to learn from, the first guess is a coin flip, in each task that the model sat.
    frame = training.students.frame
    first = (frame.trial == 1) & frame.task.isin(frame.task[guesses != 0].unique())
    guesses[first] = np.random.default_rng(seed).choice([1, -1], first.sum())
    return guesses


def _guess_by_guess(block: Block) -> list[Block]:
    items, labels = block.studied.examples["items"], block.studied.examples["labels"]
    sittings = []
    for seen in range(1, len(items) + 1):
        asked = block.questions[seen : seen + 1] if seen < len(items) else block.questions[seen:]
        so_far = block.studied._replace(examples=Labelled(items=items[:seen], labels=labels[:seen]))
        rows = slice(block.rows.start + seen, block.rows.start + seen + len(asked))
        sittings.append(Block(block.task, so_far, asked, rows))
    return [sitting for sitting in sittings if sitting.questions]


def with_guesses(answers: Trials, guesses: Trials) -> Trials:
    """Two parts of one table, put together again."""
    frame = pd.concat([answers.frame, guesses.frame], ignore_index=True)
    names = in_order([*answers.task_names, *guesses.task_names], tuple(TASKS))
    frame["task"] = pd.Categorical(frame.task, names)
    return replace(answers, frame=frame, tasks={**answers.tasks, **guesses.tasks})
