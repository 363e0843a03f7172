"""The design that answers best, for a number of students and of minutes."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np

from humanlab_core.design import value_checks as checks
from humanlab_core.design.spec import Spec
from humanlab_core.design.spec_parsing import CHECKS, checked, study_design
from humanlab_core.planner.forecasts import cell_margin
from humanlab_core.planner.questions import MAIN_QUESTIONS, answered
from humanlab_core.steps.sequence import minutes_needed

MOST_MINUTES = 600
LIMITS = {"students": CHECKS["expected_students"], "minutes": checks.Whole(1, MOST_MINUTES)}
# All else is the preset's.
PROPOSED_KEYS = (
    "sizes",
    "students_per_side",
    "tasks",
    "probes",
    "rademacher",
    "rademacher_blocks",
    "study_seconds",
)

CLASS, PAPER = study_design(preset="class"), study_design(preset="paper")
# Rules come as a simple and a difficult one, so that there is something to compare.
RULES: tuple[list[str], ...] = (CLASS.tasks, ["SSS", "SSD"], [])
# Past these, margins barely narrow, and people tire as no simulated student does.
PROBES = range(6, 31)
RANDOM_BLOCKS = (0, 1, 2, 4, 6)
STUDY_SECONDS = range(CLASS.study_seconds, PAPER.study_seconds + 1, 15)


class Layout(NamedTuple):
    """How a class is shared out. It is used only if a cell's margin stays within `widest`."""

    sizes: int
    students_per_side: int
    widest: float


# Fewer sizes always give sharper cells, so a limit on the margin decides when to have more.
LAYOUTS = (
    Layout(2, 1, np.inf),
    Layout(3, 1, 0.25),
    Layout(4, 1, 0.12),
    Layout(5, 1, 0.12),
    Layout(5, 2, 0.12),
    Layout(7, 2, 0.12),
)


@dataclass(frozen=True)
class Proposal:
    """If no design works as asked, `spec` is the nearest that does, and `shortfall` says so."""

    spec: Spec
    shortfall: str = ""


def propose(students: int, minutes: int) -> Proposal:
    """A variant of the `class` preset that the student with most examples finishes in `minutes`.

    Of the designs that fit, it takes those that answer most `MAIN_QUESTIONS`, then those with most
    rules, then the one whose cells have the least sum of squared margins. A large class gets more
    sizes, then two students a side. Spare minutes bring the study time nearer to the paper's.

    >>> spec = propose(students=45, minutes=22).spec
    >>> spec.sizes, spec.rademacher_blocks
    ([4, 10, 25], 4)
    """
    students, minutes = checked({"students": students, "minutes": minutes}, LIMITS).values()
    spec, shortfalls = _best(students, minutes), []
    if spec is None:
        enough = next(size for size in count(students) if _best(size, MOST_MINUTES))
        longer = range(minutes, MOST_MINUTES + 1)
        needed = next(time for time in longer if _best(enough, time))
        spec = _best(enough, needed)
        if enough > students:
            shortfalls.append(
                f"A class of {students} is too small for any design: it takes {enough} students."
            )
        if needed > minutes:
            shortfalls.append(
                f"No design for {enough:,} students fits in {minutes} min: it takes {needed}."
            )
        shortfalls.append("This is the nearest that works.")
    assert spec
    values = {key: getattr(spec, key) for key in PROPOSED_KEYS}
    design = study_design(preset="class", expected_students=students, **values)
    return Proposal(design, " ".join(shortfalls))


def longest_minutes(spec: Spec) -> float:
    """The class waits for its last student."""
    return minutes_needed(spec, max(spec.sizes))


@lru_cache(maxsize=1024)
def _best(students: int, minutes: int) -> Spec | None:
    best, most_answered = None, 1
    for layout in LAYOUTS:
        fitting = _fitting(layout, minutes)
        if not fitting:
            continue
        spec = max(fitting, key=lambda spec: _merit(spec, students))
        if _margins(spec, students)[0] > layout.widest:
            break
        if (questions := _questions(spec, students)) >= most_answered:
            best, most_answered = spec, questions
    return best and _filled(best, "study_seconds", STUDY_SECONDS, minutes)


def _questions(spec: Spec, students: int) -> int:
    return len(answered(spec, students, MAIN_QUESTIONS))


def _merit(spec: Spec, students: int) -> tuple[int, int, bool, float]:
    squares = sum(min(margin, 1) ** 2 for margin in _margins(spec, students))
    return _questions(spec, students), len(spec.tasks), bool(spec.rademacher), -squares


def _margins(spec: Spec, students: int) -> list[float]:
    """The main measure's comes first."""
    measures = ["stability", "error_both"] if spec.tasks else []
    if spec.rademacher:
        measures.append("rademacher")
    return [cell_margin(measure, spec, students) for measure in measures]


@lru_cache(maxsize=256)
def _fitting(layout: Layout, minutes: int) -> list[Spec]:
    """Each choice of parts that fits, with as many probes as there is time for."""
    unused = range(CLASS.probes, CLASS.probes + 1)
    filled = (
        _filled(spec, "probes", PROBES if spec.tasks else unused, minutes)
        for spec in _choices_of_parts(layout)
    )
    return [spec for spec in filled if spec]


def _choices_of_parts(layout: Layout) -> Iterator[Spec]:
    sizes = np.geomspace(min(CLASS.sizes), max(CLASS.sizes), layout.sizes).round().astype(int)
    for tasks, blocks in product(RULES, RANDOM_BLOCKS):
        if (tasks or blocks) and blocks <= layout.sizes * len(CLASS.rademacher):
            yield replace(
                CLASS,
                sizes=sizes.tolist(),
                students_per_side=layout.students_per_side if tasks else 1,
                tasks=tasks,
                rademacher=CLASS.rademacher if blocks else [],
                rademacher_blocks=max(blocks, 1),
            )


def _filled(spec: Spec, key: str, values: range, minutes: int) -> Spec | None:
    """The design with the largest of `values` that fits, if any does."""

    def with_value(value: int) -> Spec:
        change: dict[str, Any] = {key: value}
        return replace(spec, **change)

    fit = bisect_right(values, float(minutes), key=lambda value: longest_minutes(with_value(value)))
    return with_value(values[fit - 1]) if fit else None
