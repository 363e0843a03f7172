"""How often a machine's answers equal the students'."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from humanlab_core.arrays import Integers
from humanlab_core.stats.averages import Average, averages
from humanlab_core.stats.effects import FEWEST_UNITS
from humanlab_core.trials.columns import SCORED
from humanlab_core.trials.table import Trials


def with_responses(trials: Trials, responses: Integers) -> Trials:
    """The table had a machine sat in every student's place. It has no row where they hold 0."""
    frame = trials.frame.assign(response=responses).drop(columns="seconds", errors="ignore")
    table = replace(trials, frame=frame, simulated=True, machine=True)
    return table if responses.all() else table.take(responses != 0).without_empty_tasks()


def agreement_by_task(students: Trials, responses: Integers) -> dict[str, Average]:
    """One machine's agreement, over the rows that it answered. The others hold 0."""
    answered = students.assign(included=students.frame.included & (responses != 0))
    found = agreeing_shares(answered, {"machine": responses})
    return {task: average_of(shares.machine) for task, _, shares in found}


def agreeing_shares(
    students: Trials, responses: Mapping[str, Integers]
) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each task with answers that count, whether its units are draws or students, and the shares.

    The shares have a row for each unit, and a column for each learner in `responses`.
    """
    frame = students.frame
    counted, given = frame.included & frame.kind.isin(SCORED), frame.response.to_numpy()
    for task in students.task_names:
        if len(rows := np.flatnonzero(counted & (frame.task == task))):
            by_student = frame.kind.iloc[rows[0]] == "rademacher"
            unit = (frame.participant if by_student else frame.draw).to_numpy()[rows]
            same = pd.DataFrame({name: own[rows] == given[rows] for name, own in responses.items()})
            yield task, "student" if by_student else "draw", same.groupby(unit).mean()


def average_of(shares: pd.Series) -> Average:
    return averages(shares, by=np.zeros(len(shares)), over=np.arange(len(shares)))[0]


def is_ahead(lead: pd.Series, rivals: int) -> bool:
    """Whether the mean of the paired differences is clearly above 0."""
    if len(lead) < FEWEST_UNITS:
        return False
    return bool(
        lead.mean() > stdtrit(len(lead) - 1, 1 - 0.05 / rivals) * lead.std() / len(lead) ** 0.5
    )
