"""Which learner answers most like the students, in each task."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from humanlab_core.arrays import Flags, Floats, Integers
from humanlab_core.phrases import counted, listed
from humanlab_core.stats.averages import Average, averages
from humanlab_core.stats.effects import FEWEST_UNITS
from humanlab_core.trials.grouping import Groups
from humanlab_core.trials.table import RADEMACHER, RECALL, Trials


@dataclass(frozen=True)
class Agreement:
    """`shares` run from the highest down. `leaders` are the first, and all not clearly behind."""

    task: str
    unit: str
    shares: dict[str, Average]
    leaders: list[str]

    @property
    def clear(self) -> bool:
        """Whether the answers set some learner above a coin."""
        return "guesser" not in self.leaders

    @property
    def sentence(self) -> str:
        best, *tied = self.leaders
        share, units = self.shares[best].estimate, self.shares[best].units
        if units < FEWEST_UNITS:
            return f"Too little data to choose: {counted(units, self.unit)} so far."
        if not self.clear:
            return "No learner agrees with the students clearly better than a coin does."
        if not tied:
            return f"“{best}” agrees best, on {share:.0%} of answers."
        rivals = listed((f"“{name}”" for name in tied), "or")
        return f"“{best}” agrees on {share:.0%} of answers, but cannot be told from {rivals}."


def agreements(students: Trials, responses: Mapping[str, Integers]) -> list[Agreement]:
    """One for each task with answers that count. `responses` has a learner's answer to each row.

    A learner's agreement is the share of its answers that equal the students', in each draw (each
    student, for random labels), averaged. A learner is behind the best when a paired, one-sided
    t test over those units rejects at 0.05 / (learners − 1), which is Bonferroni's correction.

    Examples
    --------
    >>> from humanlab import simulate_trials, study_design
    >>> students = simulate_trials(study_design(tasks=["SSS"], rademacher=[]), 40, "oracle")
    >>> [found] = agreements(students, {"oracle": students.label, "contrary": -students.label})
    >>> found.sentence
    '“oracle” agrees best, on 100% of answers.'
    """
    found = []
    for task, unit, rows, units in _compared(students):
        values = {
            name: units.count(response[rows] == students.response[rows]) / units.sizes
            for name, response in responses.items()
        }
        shares = {name: _average(each) for name, each in values.items()}
        order = sorted(shares, key=lambda name: -shares[name].estimate)
        leaders = [
            name for name in order if not _ahead(values[order[0]] - values[name], len(order) - 1)
        ]
        found.append(Agreement(task, unit, {name: shares[name] for name in order}, leaders))
    return found


def with_responses(trials: Trials, responses: Integers) -> Trials:
    """The table had a machine sat in every student's place. It has no row where they hold 0."""
    table = replace(trials, response=responses, simulated=True, seconds=None)
    return table if responses.all() else table.take(responses != 0).without_empty_tasks()


def agreement_by_task(students: Trials, responses: Integers) -> dict[str, Average]:
    """One machine's agreement, over the rows that it answered. The others hold 0."""
    students = replace(students, included=students.included & (responses != 0))
    return {
        task: _average(units.count(responses[rows] == students.response[rows]) / units.sizes)
        for task, _, rows, units in _compared(students)
    }


def _compared(students: Trials) -> Iterator[tuple[str, str, Flags, Groups]]:
    """Each task with answers that count: the name of its unit, its rows, and their units."""
    for number, task in enumerate(students.task_names):
        rows = students.included & (students.task == number) & (students.kind != RECALL)
        if rows.any():
            by_student = students.kind[rows][0] == RADEMACHER
            units = Groups((students.participant if by_student else students.draw)[rows])
            yield task, "student" if by_student else "draw", rows, units


def _average(values: Floats) -> Average:
    return averages(values, by=np.zeros(len(values)), over=np.arange(len(values)))[0]


def _ahead(lead: Floats, rivals: int) -> bool:
    """Whether the mean of the paired differences is clearly above 0."""
    if len(lead) < FEWEST_UNITS:
        return False
    margin = stdtrit(len(lead) - 1, 1 - 0.05 / rivals) * lead.std(ddof=1) / np.sqrt(len(lead))
    return bool(lead.mean() > margin)
