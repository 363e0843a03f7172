"""The built-in learners and the fitted models, in the students' seats."""

from dataclasses import replace
from typing import Any

import numpy as np

from humanlab_core.arrays import Floats, Integers
from humanlab_core.learners.batch import random_traits
from humanlab_core.learners.builtin import LEARNERS, Learner, classify
from humanlab_core.models.comparison import compare
from humanlab_core.models.fitting import FITTED, built_in_models, fit, held_out_chances
from humanlab_core.models.recording import (
    Answers,
    Recording,
    by_first_appearance,
    tasks_with_attributes,
)
from humanlab_core.trials.columns import SCORED

# These answer partly by chance, so their chances are counted over many sittings.
UNSURE = [LEARNERS[name] for name in ("guesser", "memoriser", "noisy", "forgetful")]
SITTINGS = 51


def answer_by_builtin(recording: Recording, learner: Learner, seed: int) -> Answers:
    student_of_row = by_first_appearance(recording.students.frame.participant)
    traits = random_traits(student_of_row.max() + 1, np.random.default_rng(seed))
    responses = np.zeros(len(student_of_row), np.int8)
    chances = np.zeros(len(responses)) if learner in UNSURE else None
    for task in recording.tasks:
        batch, student, question = recording.batch(task)
        rows = recording.rows_of(task)
        seated = replace(batch, traits=traits[student_of_row[rows][question == 0]])
        responses[rows] = classify(learner, seated, task_rng(seed, task))[student, question]
        if chances is not None:
            rng = task_rng(0, task)
            sittings = [classify(learner, batch, rng) == 1 for _ in range(SITTINGS)]
            chances[rows] = np.mean(sittings, axis=0)[student, question]
    return Answers(responses, chances=chances)


def answer_by_fitted(recording: Recording, name: str, seed: int) -> Answers:
    """Each response is drawn with its held-out chance."""
    frame, comparison = recording.students.frame, compare(recording)
    tasks, notes = tasks_with_attributes(recording)
    counts = (frame.included & frame.kind.isin(SCORED)).to_numpy()
    plus, draws = frame.response.to_numpy() == 1, frame.draw.to_numpy()
    chances = np.full(len(frame), np.nan)
    fits: list[dict[str, Any]] = []
    for task in tasks:
        rows, models = recording.rows_of(task), built_in_models(recording, task)
        chances[rows] = held_out_chances([models[name]], plus[rows], counts[rows], draws[rows])
        for each in reversed(FITTED) if counts[rows].any() else ():
            parameters, guessing = fit(models[each], plus[rows], counts[rows])
            found = {"model": each, "task": task, **models[each].described(parameters)}
            attention = zip(recording.domains[task].attributes, found["attention"], strict=True)
            held_out = -comparison.of_task(task)[each].log_loss
            found |= {"attention": dict(attention), "guessing": guessing, "held_out": held_out}
            fits.append(found)
    details = {"fits": fits, "comparison": comparison.as_dicts()}
    return Answers(drawn_responses(recording, chances, seed), notes, details, chances)


def drawn_responses(recording: Recording, chances: Floats, seed: int) -> Integers:
    """These vary as students' do. The likelier answers would be far too stable. NaN gives 0."""
    luck = np.empty(len(chances))
    for task in recording.tasks:
        rows = recording.rows_of(task)
        luck[rows] = task_rng(seed, task).random(rows.sum())
    return np.select([luck < chances, luck >= chances], [1, -1], 0).astype(np.int8)


def task_rng(seed: int, task: str) -> np.random.Generator:
    return np.random.default_rng([seed, *task.encode()])
