"""Which learner answers most like the students, in each task."""

from collections.abc import Mapping
from dataclasses import dataclass

from humanlab_core.arrays import Integers
from humanlab_core.phrases import counted, listed
from humanlab_core.stats.agreement import agreeing_shares, average_of, is_ahead
from humanlab_core.stats.averages import Average
from humanlab_core.stats.effects import FEWEST_UNITS
from humanlab_core.trials.table import Trials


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
    >>> label = students.frame.label.to_numpy()
    >>> [found] = agreements(students, {"oracle": label, "contrary": -label})
    >>> found.sentence
    '“oracle” agrees best, on 100% of answers.'
    """
    found = []
    for task, unit, values in agreeing_shares(students, responses):
        shares = {name: average_of(values[name]) for name in responses}
        order = sorted(shares, key=lambda name: -shares[name].estimate)
        leaders = [
            name for name in order if not is_ahead(values[order[0]] - values[name], len(order) - 1)
        ]
        found.append(Agreement(task, unit, {name: shares[name] for name in order}, leaders))
    return found
