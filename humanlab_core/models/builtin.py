"""The built-in learners in the students' seats."""

from dataclasses import replace

import numpy as np

from humanlab_core.learners.batch import random_traits
from humanlab_core.learners.builtin import Learner, classify
from humanlab_core.models.recording import Answers, Recording, by_first_appearance


def answer_by_builtin(recording: Recording, learner: Learner, seed: int) -> Answers:
    student_of_row = by_first_appearance(recording.students.frame.participant)
    traits = random_traits(student_of_row.max() + 1, np.random.default_rng(seed))
    responses = np.zeros(len(student_of_row), np.int8)
    for task in recording.tasks:
        batch, student, question = recording.batch(task)
        rows = recording.rows_of(task)
        batch = replace(batch, traits=traits[student_of_row[rows][question == 0]])
        responses[rows] = classify(learner, batch, task_rng(seed, task))[student, question]
    return Answers(responses)


def task_rng(seed: int, task: str) -> np.random.Generator:
    return np.random.default_rng([seed, *task.encode()])
