"""The class's scores, for its phones. A whole hall asks at once, so the class is read once."""

import time
from bisect import bisect_left
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import pandas as pd
from django.db.models import Count, Max

from analysis.queries import answers_of, trials_from
from analysis.results.changes import remembered
from analysis.results.shown import shown_scores
from humanlab_core.reporting.scores import share_right
from humanlab_core.stats.disclosure import FEWEST_IN_A_CLASS
from humanlab_core.stats.pooling import pooled
from humanlab_core.stats.standing import Standing, standing
from humanlab_core.trials.columns import SCORED
from questionnaire.models import Study

FRESH_SECONDS = 10  # how old the class's scores may be while answers are still coming in
CHECK_SECONDS = 1  # between looks for a withdrawal or exclusion, which read every student's row
READING = Lock()


class ClassScore(NamedTuple):
    """In one task: the share right that the slides give, and each student's own, by their id."""

    share: float
    of_students: dict[int, float]
    rising: list[float]

    def standing(self, student: int, share: float) -> Standing:
        others = self.rising.copy()
        if student in self.of_students:
            del others[bisect_left(others, self.of_students[student])]
        return standing(share, others)


def class_scores(study: Study) -> dict[str, ClassScore]:
    """By task, for those whose score the class may see."""
    with READING:  # or each thread would read the class for its first phone
        return scores_at(study, study.revision, study.revealed, time.time() // CHECK_SECONDS)


@lru_cache(maxsize=4)
def scores_at(study: Study, *moment: object) -> dict[str, ClassScore]:
    return read_scores(study)


def _version(study: Study) -> object:
    """It reads no block.

    After the first reveal no new answer counts, so only a withdrawal or an exclusion matters.
    Ids only rise, so whoever leaves or joins changes the students' count or their highest id.
    """
    moment = study.first_revealed_at or time.time() // FRESH_SECONDS
    excluded = study.participants.filter(excluded=True).order_by("pk").values_list("pk")
    students = study.participants.aggregate(Count("pk"), Max("pk"))
    return study.revision, moment, students, list(excluded)


@remembered(_version)
def read_scores(study: Study) -> dict[str, ClassScore]:
    answers = answers_of(study)
    shown = shown_scores(study, pooled(trials_from(study, answers)))
    right, marked = answers.scores()
    blocks = pd.DataFrame(answers.blocks).assign(right=right, marked=marked)
    blocks = blocks[blocks.included & blocks.kind.isin(SCORED) & (blocks.marked > 0)]
    scores = {}
    for task in study.spec.used_tasks:
        if error := shown.get(("error_both", task, None)):
            share = 1 - error.estimate
        elif complexity := shown.get(("rademacher", task, None)):
            share = share_right(complexity.estimate)
        else:
            continue
        students = blocks[blocks.task == task].groupby("participant")[["right", "marked"]].sum()
        if len(students) >= FEWEST_IN_A_CLASS:
            shares = (students.right / students.marked).tolist()
            by_id = dict(zip(students.index.tolist(), shares, strict=True))
            scores[task] = ClassScore(share, by_id, sorted(shares))
    return scores
