"""Where a student stands in the class. A whole hall asks at once, so the class is read once."""

import time
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from django.db.models import Count, Sum
from numpy.typing import NDArray

from analysis.queries import answers_of
from questionnaire.models import Study

FEWEST_STUDENTS = 5  # in a smaller class, an average would tell too much about the others
FRESH_SECONDS = 10  # how old the class's scores may be while answers are still coming in


class Standing(NamedTuple):
    """There is no rank, and no band below `lower`: nobody learns that they came last."""

    class_percent: int
    band: Literal["upper", "middle", "lower"]
    percent_beaten: int


@dataclass(frozen=True)
class Scores:
    """Each student's share of right answers in one task, over their blocks that count.

    It is NaN for one whose probes had no true label.
    """

    students: NDArray[np.int64]
    shares: NDArray[np.float64]

    def standing(self, student: int, share: float) -> Standing | None:
        scored = ~np.isnan(self.shares)
        if scored.sum() < FEWEST_STUDENTS:
            return None
        others = self.shares[scored & (self.students != student)]
        beaten, ahead = int((others < share).sum()), int((others > share).sum())
        band: Literal["upper", "middle", "lower"] = "middle"
        if 2 * beaten > len(others):
            band = "upper"
        elif 3 * ahead > 2 * len(others):
            band = "lower"
        mean = float(self.shares[scored].mean())
        return Standing(round(100 * mean), band, 100 * beaten // len(others))


def class_scores(study: Study) -> dict[str, Scores]:
    """By task. After the first reveal, only a withdrawal or an exclusion can change them."""
    moment = study.first_revealed_at or time.monotonic() // FRESH_SECONDS
    counted = study.participants.filter(excluded=False).aggregate(Count("pk"), Sum("pk"))
    return scores_at(study, (study.revision, moment, *counted.values()))


@lru_cache(maxsize=16)
def scores_at(study: Study, version: tuple[object, ...]) -> dict[str, Scores]:
    """`version` is only part of the cache's key."""
    answers = answers_of(study)
    columns, (right, marked) = answers.blocks, answers.scores()
    counts = columns["included"] & (columns["kind"] != "recall")
    scores = {}
    for task in study.spec.used_tasks:
        rows = counts & (columns["task"] == task)
        students, places = np.unique(columns["participant"][rows], return_inverse=True)
        asked = np.bincount(places, marked[rows])
        shares = np.bincount(places, right[rows]) / np.where(asked, asked, np.nan)
        scores[task] = Scores(students, shares)
    return scores
