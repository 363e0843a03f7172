"""How long answers took, where questions came one at a time.

Medians, since one interruption can outlast all of a student's other answers.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from analysis.queries import INCLUDED, RECALL_INCLUDED, blocks_of, with_json
from humanlab_core.arrays import Floats
from questionnaire.models import Study


class TimedBlock(NamedTuple):
    student: int
    task: str
    recall: bool
    included: bool
    seconds: Floats


class TaskTime(NamedTuple):
    """`low` and `high` are the quartiles of the answers' times, not an interval."""

    title: str
    students: int
    answers: int
    low: float
    median: float
    high: float


def timed_blocks(study: Study) -> list[TimedBlock]:
    """Those answered before the reveal."""
    found = []
    for recall, field, late, counts in (
        (False, "response_seconds", "late", INCLUDED),
        (True, "recall_response_seconds", "recall_late", RECALL_INCLUDED),
    ):
        timed = blocks_of(study).filter(**{f"{field}__isnull": False, late: False})
        timed = timed.annotate(included=counts)
        rows = with_json(timed, ["participant", "task", "included"], [field])
        for student, task, included, times in rows:
            seconds = np.array(times, float)  # None becomes NaN
            known = seconds[~np.isnan(seconds)]
            found.append(TimedBlock(student, task, recall, included, known))
    return found


def median_by_student(blocks: Sequence[TimedBlock]) -> dict[int, float]:
    times = defaultdict[int, list[Floats]](list)
    for block in blocks:
        if len(block.seconds):
            times[block.student].append(block.seconds)
    return {student: median(np.concatenate(own).tolist()) for student, own in times.items()}


def times_by_task(study: Study, blocks: Sequence[TimedBlock]) -> list[TaskTime]:
    """Of the answers that count, in the design's order, with a task's recall after it."""
    rows = []
    for name, task in study.spec.used_tasks.items():
        for recall, title in (False, task.title), (True, f"{task.title}: recall"):
            own = [b for b in blocks if b.included and (b.task, b.recall) == (name, recall)]
            if len(times := np.concatenate([np.empty(0), *(block.seconds for block in own)])):
                quartiles = np.percentile(times, [25, 50, 75]).tolist()
                rows.append(TaskTime(title, len({b.student for b in own}), len(times), *quartiles))
    return rows
