"""How often a machine's answers equal the students'."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from humanlab_core.arrays import Flags, Floats, Integers, Ints
from humanlab_core.stats.averages import Average, averages
from humanlab_core.trials.columns import SCORED
from humanlab_core.trials.table import Trials


def with_responses(trials: Trials, responses: Integers) -> Trials:
    """The table had a machine sat in every student's place. It has no row where they hold 0."""
    frame = trials.frame.assign(response=responses).drop(columns="seconds", errors="ignore")
    table = replace(trials, frame=frame, simulated=True, machine=True)
    return table if responses.all() else table.take(responses != 0).without_empty_tasks()


def agrees(chances: ArrayLike, plus: Flags) -> Floats:
    """Whether the likelier answer is the student's. `chances` are of +1, and a tie counts half.

    >>> agrees([0.9, 0.6, 0.5], plus=np.array([True, False, True])).tolist()
    [1.0, 0.0, 0.5]
    """
    says_plus = np.heaviside(np.asarray(chances, float).round(9) - 0.5, 0.5)
    return np.asarray(np.where(plus, says_plus, 1 - says_plus))


def units_of_rows(frame: pd.DataFrame) -> Ints:
    """What a task's answers are averaged over: draws, or students for random labels."""
    return np.where(frame.kind == "rademacher", frame.participant, frame.draw)


def agreement_by_task(students: Trials, chances: Floats) -> dict[str, Average]:
    """One machine's agreement, over the rows that it answered. The others hold NaN."""
    frame = students.frame
    rows = (frame.included & frame.kind.isin(SCORED)).to_numpy() & ~np.isnan(chances)
    same = agrees(chances, frame.response.to_numpy() == 1)
    found = averages(same[rows], by=frame.task.cat.codes[rows], over=units_of_rows(frame)[rows])
    return {students.task_names[code]: share for code, share in found.items()}
