"""What a replay gives: the machine's measures beside the students'."""

from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from humanlab_core.arrays import Integers
from humanlab_core.display import Brief, ShownBriefly, frame_of, with_interval
from humanlab_core.figures.measures import charts_by_size
from humanlab_core.figures.rendering import Figure
from humanlab_core.models.recording import Answers, Recording
from humanlab_core.models.training import with_guesses
from humanlab_core.notebook.plot import Plot
from humanlab_core.notebook.results import Results, analyse
from humanlab_core.phrases import counted
from humanlab_core.stats.agreement import agreement_by_task, with_responses
from humanlab_core.trials.columns import OF_GUESSES
from humanlab_core.trials.table import Trials


class TaskAgreement(NamedTuple):
    """The share of answers that equal the student's, with a 95% interval over `units`."""

    task: str
    estimate: float
    low: float | None
    high: float | None
    units: int


@dataclass(frozen=True, eq=False, repr=False)
class Replay(ShownBriefly):
    """`results` are the machine's, as `analyse` gives them, and `people` are the students'."""

    learner: str
    recording: Recording
    answers: Answers

    def __repr__(self) -> str:
        return f"<Replay of {self.learner!r} on {len(self.answers.responses):,} questions>"

    @cached_property
    def trials(self) -> Trials:
        """The machine's answers. They are marked, so they never pool with any students'."""
        return with_responses(self._students, self._responses)

    @cached_property
    def _students(self) -> Trials:
        """Their answers, and then any guesses in training."""
        students, training = self.recording.students, self.recording.training
        return with_guesses(students, training.students) if training else students

    @cached_property
    def _responses(self) -> Integers:
        responses, guesses = self.answers.responses, self.answers.guesses
        if guesses is None:
            guesses = np.zeros(len(self._students) - len(responses), np.int8)
        return np.concatenate([responses, guesses])

    @cached_property
    def results(self) -> Results:
        results = analyse(self.trials)
        return replace(results, warnings=[*self.notes, *results.warnings])

    @cached_property
    def people(self) -> Results:
        return analyse(self._students)

    @property
    def unanswered(self) -> int:
        return int((self.answers.responses == 0).sum())

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.unanswered:
            notes.append(
                f"Questions left unanswered: {self.unanswered:,} of "
                f"{len(self.answers.responses):,}. The machine's measures rest on the others."
            )
        if refused := self.details.get("one_label_blocks"):
            notes.append(
                f"In {refused:,} of {counted(len(self.recording.blocks), 'block')} the classifier "
                "refused a sample with one label. Every answer there is that label."
            )
        if self.recording.training and self.answers.guesses is None:
            notes.append("It was given the examples all together, so it has no learning curve.")
        return notes + self.answers.notes

    @property
    def details(self) -> dict[str, Any]:
        """What only some learners have, such as fitted parameters or raw replies."""
        return self.answers.details

    @cached_property
    def agreement(self) -> list[TaskAgreement]:
        """For each task, how often the machine's likelier answer is the student's."""
        found = agreement_by_task(self.recording.students, self.answers.predictions)
        return [TaskAgreement(task, *share) for task, share in found.items()]

    def as_dict(self) -> dict[str, Any]:
        return self.results.as_dict() | {
            "learner": self.learner,
            "unanswered": self.unanswered,
            "agreement": [each._asdict() for each in self.agreement],
            **self.details,
        }

    def to_frame(self) -> pd.DataFrame:
        """The `agreement`. `results.to_frame()` has the machine's measures."""
        return frame_of(self.agreement, TaskAgreement)

    def brief(self) -> Brief:
        table = self.results.by_task()
        shares = {
            task: with_interval(share, low, high) for task, share, low, high, _ in self.agreement
        }
        title = (
            f"The machine “{self.learner}” in each student's seat: its measures, and how often "
            "its likelier answer is the student's."
        )
        return Brief(
            " ".join([*self.people.marks(), title]),
            table if table.empty else table.assign(agreement=table.task.map(shares).fillna("")),
            self.notes,
            "More: .results, .people, .notes, .to_frame() and .plot().",
        )

    def plot(self) -> Plot:
        """The students' curves, with the machine's dotted beside them."""
        charts = charts_by_size(self.people, machine=(self.learner, self.results))
        alt = f"The students' measures and those of “{self.learner}”, against n."
        return Plot(Figure("replay", charts, alt=alt, simulated=self.people.simulated))

    def save_figure(self, path: str | PathLike[str]) -> None:
        """`plot`, as .svg, .pdf or .png."""
        self.plot().save(path)

    def save_trials(self, path: str | PathLike[str]) -> None:
        """A trials table for `analyse`, with an empty `response` where the machine gave none.

        `participant`, `block`, `kind` and `probe` join it to the trials of the export replayed.
        A model with chances adds `probability`, its chance of answering 1.
        """
        students, parts = self._students, (self.recording, self.recording.training)
        frame = students.frame.assign(response=self._responses)
        numbers = frame.filter(["label", "response", "attempt", *OF_GUESSES]).astype("Int64")
        flags = frame[["included", "spoilt", "late"]].assign(
            simulated=True,
            machine=True,
            provisional=students.provisional,
            both_sides=students.both_sides,
        )
        columns = [
            frame[["kind", "task", "n", "side"]],
            pd.concat([part.named for part in parts if part], ignore_index=True),
            numbers.mask(numbers == 0),
            flags.map({True: "true", False: "false"}.__getitem__),
            frame.filter(["condition"]),
        ]
        table = pd.concat(columns, axis="columns")
        if self.answers.chances is not None:
            table["probability"] = pd.Series(self.answers.chances)  # empty for the guesses
        with Path(path).open("w", encoding="utf-8", newline="") as file:
            table.to_csv(file, index=False, lineterminator="\r\n")
