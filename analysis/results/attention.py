"""Each student's attention, and excluding by hand. Nothing says who is who, or who came when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import pandas as pd
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect

from analysis.queries import answers_of, blocks_of, with_json
from analysis.results.answer_times import (
    TaskTime,
    TimedBlock,
    median_by_student,
    timed_blocks,
    times_by_task,
)
from analysis.results.changes import remembered, version_of
from analysis.results.figure_pages import page_with_figures
from analysis.results.student_totals import Blocks, seconds_a_sum, share_right, total
from humanlab_core.figures import Figure, series_style
from humanlab_core.figures.shares import share_chart, shares_in_words
from humanlab_core.phrases import counted
from humanlab_core.stats.attention import LEAST, error_by_band, error_by_student
from humanlab_core.stats.averages import Average
from humanlab_core.steps.classify import one_by_one
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study
from questionnaire.seating import exclusion
from questionnaire.sql.snapshot import snapshot

STUDENTS_A_PAGE = 50
EVERYONE = series_style(4, "All tasks with a rule, both sides")
FLAGS = {
    "accuracy": "Most sums wrong",
    "seconds_a_sum": "Too fast",
    "seconds_an_answer": "Taps too fast",
}
PLAIN_FIELDS = ("participant", "filler_seconds", "hidden_seconds", "sorted", "in_time")
JSON_FIELDS = ("sums", "sum_answers")


class Attention(NamedTuple):
    """One student. None means not known. `error` is over their probes, if unspoilt and in time."""

    accuracy: float | None
    seconds_a_sum: float | None
    hidden_seconds: float | None
    error: float | None
    status: str
    draw: int
    key: str = ""  # stands for the student in a form
    reason: exclusion.Reason | None = None  # for an exclusion by hand
    seconds_an_answer: float | None = None  # the median

    @property
    def flags(self) -> list[str]:
        values = ((field, getattr(self, field)) for field in FLAGS)
        return [
            FLAGS[field] for field, value in values if value is not None and value < LEAST[field]
        ]


@dataclass(frozen=True)
class Sign:
    """A field of `Attention`, cut into bands. Each border belongs to the band above it."""

    field: str
    title: str
    axis: str
    borders: tuple[float, ...]
    bands: tuple[str, ...]


SIGNS = (
    Sign(
        "accuracy",
        "Error by filler accuracy",
        "Sums right, %",
        (0.5, 0.7, 0.9, 1),
        ("< 50", "50–69", "70–89", "90–99", "100"),
    ),
    Sign(
        "seconds_a_sum",
        "Error by speed",
        "Seconds a sum",
        (2, 4, 6, 10),
        ("< 2", "2–4", "4–6", "6–10", "≥ 10"),
    ),
    Sign(
        "hidden_seconds",
        "Error by time away",
        "Seconds with the page hidden",
        (1, 10, 30, 120),
        ("< 1", "1–10", "10–30", "30–120", "≥ 120"),
    ),
    Sign(
        "seconds_an_answer",
        "Error by time to answer",
        "Median seconds an answer",
        (0.5, 1, 2, 4),
        ("< 0.5", "0.5–1", "1–2", "2–4", "≥ 4"),
    ),
)


def attention_of(study: Study, timed: Sequence[TimedBlock] = ()) -> list[Attention]:
    """All who have done some sums or sorted some items, the flagged first, then the least accurate.

    The order follows only from what is shown, so it does not tell who came when.
    """
    medians, students = median_by_student(timed), []
    with snapshot():
        errors = _errors(study)
        fields = "excluded", "exclusion_reason", "finished_at", "seat__draw"
        people = {row[0]: row[1:] for row in study.participants.values_list("pk", *fields)}
        for student, blocks in _blocks_by_student(study):
            if any(block["sum_answers"] or block["sorted"] for block in blocks):
                excluded, reason, finished_at, draw = people[student]
                status = "Excluded" if excluded else "Finished" if finished_at else "Not finished"
                in_time = [block for block in blocks if block["in_time"]]
                attention = Attention(
                    accuracy=share_right(in_time),
                    seconds_a_sum=seconds_a_sum(in_time),
                    hidden_seconds=total(block["hidden_seconds"] for block in in_time),
                    error=errors.get(student),
                    status=status,
                    draw=draw,
                    key=exclusion.key_of(student),
                    reason=exclusion.Reason(reason) if reason else None,
                    seconds_an_answer=medians.get(student),
                )
                students.append(attention)
    return sorted(students, key=_by_what_is_shown)


def _blocks_by_student(study: Study) -> Iterator[tuple[int, Blocks]]:
    is_sorted = Q(responses__isnull=False)
    # Clicking through after the reveal says nothing about the answers that came before it.
    in_time = Q(participant__late=False) | (is_sorted & Q(late=False))
    blocks = blocks_of(study).annotate(sorted=is_sorted, in_time=in_time)
    rows = with_json(blocks.order_by("participant", "position"), PLAIN_FIELDS, JSON_FIELDS)
    for student, own in groupby(rows, itemgetter(0)):
        yield student, [dict(zip(PLAIN_FIELDS + JSON_FIELDS, row, strict=True)) for row in own]


def _by_what_is_shown(student: Attention) -> tuple[bool, float, float, float, str]:
    accuracy = 1 if student.accuracy is None else student.accuracy
    speeds = student.seconds_a_sum or 0, student.seconds_an_answer or 0
    return not student.flags, accuracy, *speeds, student.key


def _errors(study: Study) -> dict[int, float]:
    answers = answers_of(study)
    right, marked = answers.scores()
    return error_by_student(pd.DataFrame(answers.blocks).assign(right=right, marked=marked))


def error_by(sign: Sign, students: Sequence[Attention]) -> dict[str, Average]:
    table = pd.DataFrame(students, columns=Attention._fields)
    found = error_by_band(table, sign.field, sign.borders)
    return {sign.bands[band]: average for band, average in found.items()}


def _version(study: Study) -> object:
    """Sums and time away change between answers."""
    between = Count("sum_answers"), Sum("filler_seconds"), Sum("hidden_seconds")
    return version_of(study), blocks_of(study).aggregate(*between)


@remembered(_version)
def _worked_out(
    study: Study,
) -> tuple[list[Attention], dict[Sign, dict[str, Average]], list[TaskTime] | None]:
    """The last is None if no answer was timed."""
    timed = timed_blocks(study)
    students = attention_of(study, timed)
    errors = {sign: error_by(sign, students) for sign in SIGNS}
    return students, errors, times_by_task(study, timed) if timed else None


@study_view()
def attention(request: StaffRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        change_exclusions(request, study)
        return redirect(request.get_full_path())

    students, by_sign, task_times = _worked_out(study)
    measured = [sign for sign in SIGNS if by_sign[sign]]
    errors = {sign: {EVERYONE: by_sign[sign]} for sign in measured or SIGNS}
    charts = [
        share_chart(
            shares,
            title=sign.title,
            x_title=sign.axis,
            y_title="Share of probes wrong",
            places=sign.bands,
            y_range=(0, 0.6),
        )
        for sign, shares in errors.items()
    ]
    alt = " ".join(shares_in_words(f"{s.title} ({s.axis})", each) for s, each in errors.items())
    context = {
        "study": study,
        "page": Paginator(students, STUDENTS_A_PAGE).get_page(request.GET.get("page")),
        "excluded": sum(student.status == "Excluded" for student in students),
        "flagged": [s.key for s in students if s.flags and s.status != "Excluded"],
        "by_hand": exclusion.excluded_by_hand(study).items(),
        "reasons": exclusion.Reason.choices,
        "has_sums": any(student.accuracy is not None for student in students),
        "has_figure": bool(measured),
        "has_times": task_times is not None,
        "one_by_one": any(map(one_by_one, study.spec.by_condition.values())),
        "task_times": task_times,
        "minimum": f"{100 * study.spec.min_filler_accuracy:g}%",
    }
    figure = Figure("attention", charts, alt=alt, simulated=study.spec.rehearsal)
    return page_with_figures(request, "results/attention.html", context, [figure])


def change_exclusions(request: StaffRequest, study: Study) -> None:
    """The form names students by key, or names a reason to restore all who were excluded for it."""
    keys = {key for field in request.POST.getlist("students") for key in field.split()}
    ids = exclusion.ids_of(study, keys)
    reason = request.POST.get("reason", "")
    if (undone := request.POST.get("restore_all")) in exclusion.Reason.values:
        ids = list(study.participants.filter(exclusion_reason=undone).values_list("pk", flat=True))
    elif not ids:
        messages.error(request, "Nothing was changed. Tick at least one student.")
        return
    if undone or "restore" in request.POST:
        count = exclusion.restore(study, ids, by=request.user)
        messages.success(request, f"Undid the exclusion by hand of {counted(count, 'student')}.")
    elif reason in exclusion.Reason.values:
        count = exclusion.exclude(study, ids, exclusion.Reason(reason), by=request.user)
        already = f" Already excluded by hand: {len(ids) - count:,}." if count < len(ids) else ""
        messages.success(request, f"Excluded {counted(count, 'student')}.{already}")
    else:
        messages.error(request, "Nothing was changed. Choose a reason.")
