"""Everything in an export, whatever its file format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from analysis.export import answer_rows, codebook, design_rows
from analysis.export.codebook import ExportTable, Row
from analysis.export.options import Options
from analysis.export.students import students_of
from questionnaire.models import StepRecord, Study

FORMAT_VERSION = 1

ROWS_OF_A_STUDENT = {
    codebook.TRIALS: answer_rows.trials,
    codebook.PARTICIPANTS: answer_rows.participants,
    codebook.BLOCKS: answer_rows.blocks,
    codebook.EXAMPLES: answer_rows.examples,
    codebook.FILLER: answer_rows.filler,
    codebook.DESCRIPTIONS: answer_rows.descriptions,
    codebook.QUESTIONS: answer_rows.questions,
    codebook.STEPS: answer_rows.steps,
}
ROWS_OF_THE_STUDY = {
    codebook.TASKS: design_rows.tasks,
    codebook.ITEMS: design_rows.items,
    codebook.LABELS: design_rows.labels,
}

Progress = Callable[[int], object]


@dataclass(frozen=True)
class Dataset:
    """`progress` is told how many more students were written."""

    study: Study
    options: Options
    progress: Progress | None = None

    @cached_property
    def tables(self) -> list[ExportTable]:
        wanted = {
            codebook.DESCRIPTIONS: self.options.descriptions,
            codebook.QUESTIONS: self.options.questions,
            codebook.STEPS: StepRecord.objects.filter(
                participant__in=self.study.participants
            ).exists(),
            codebook.LABELS: any(design_rows.labels(self.study)),
        }
        every = [*ROWS_OF_A_STUDENT, *ROWS_OF_THE_STUDY]
        return [table for table in every if wanted.get(table, True)]

    def pieces(self) -> Iterator[tuple[ExportTable, Iterable[Row]]]:
        """A few rows of each table in turn, so that memory does not grow with the study."""
        wanted = [pair for pair in ROWS_OF_A_STUDENT.items() if pair[0] in self.tables]
        for students in students_of(self.study, self.options):
            for table, rows_of in wanted:
                yield table, [row for student in students for row in rows_of(student)]
            if self.progress:
                self.progress(len(students))
        for table, rows_of_study in ROWS_OF_THE_STUDY.items():
            if table in self.tables:
                yield table, rows_of_study(self.study)

    @property
    def summary(self) -> list[str]:
        """Sentences for whoever opens the export."""
        spec = self.study.spec
        sentences = {
            "SIMULATED DATA: this study is a rehearsal.": spec.rehearsal,
            "People sorted items after studying labelled examples, in a study run with humanlab "
            "after the design of Vahdat et al. (ESANN 2015).": not spec.rehearsal,
            "The study had not closed, so more answers may follow and findings are "
            "provisional.": not self.study.is_closed,
            "Ids are random and new in each export, and rows are not in order of arrival.": True,
            "It holds students' own words, which can name people: read them before you share "
            "it.": self.options.descriptions,
            "It holds answers to the closing questions. Rare ones can identify people: group or "
            "remove them before you share it.": self.options.questions,
        }
        return [sentence for sentence, holds in sentences.items() if holds]
