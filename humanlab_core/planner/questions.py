"""The questions that a class is asked to answer, and which of them a design lets it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from math import inf

from humanlab_core.design.spec import Spec
from humanlab_core.phrases import counted, listed
from humanlab_core.planner import forecasts
from humanlab_core.stats.effects import FEWEST_UNITS
from humanlab_core.stimuli.domains import LabelColumn


@dataclass(frozen=True)
class Question:
    """It counts as answered if its `forecast` is at most `limit`. `how_well` words the forecast."""

    text: str
    forecast: Callable[[Spec, int], float]
    limit: float
    how_well: str
    is_on_error: bool = False


def _random_labels_margin(spec: Spec, students: int) -> float:
    """Fewer students may get an interval, but no finding."""
    return forecasts.task_margin("rademacher", spec, students) if students >= FEWEST_UNITS else inf


# The limits are conventions. docs/planning.md gives the reasons.
MAIN_QUESTIONS = (
    Question(
        "which rule is hardest",
        forecasts.gap_between_rules,
        0.2,
        "given a gap of {mistakes} in 100",
        is_on_error=True,
    ),
    Question(
        "how often students disagree on each rule",
        partial(forecasts.task_margin, "stability"),
        0.15,
        "to ±{value:.2f}",
    ),
    Question("how well they remember random labels", _random_labels_margin, 0.2, "to ±{value:.2f}"),
)
OVERFITTING = Question(
    "how much better they do on what they studied",
    forecasts.overfitting_margin,
    0.1,
    "to ±{value:.2f}",
)
# A large class answers these too, but no proposal gives up anything for them.
FURTHER_QUESTIONS = (
    OVERFITTING,
    Question(
        "whether more examples mean fewer mistakes",
        forecasts.fall_in_error,
        0.1,
        "given a fall of {mistakes} in 100",
        is_on_error=True,
    ),
    Question(
        "how much disagreement is mere chance",
        partial(forecasts.task_margin, "stability_floor"),
        0.15,
        "to ±{value:.2f}",
    ),
)


QUESTIONS = MAIN_QUESTIONS + FURTHER_QUESTIONS


def foreseeable(spec: Spec, asked: Iterable[Question] = QUESTIONS) -> list[Question]:
    """With columns of labels and roles a probe may have no label, so error is not forecast.

    Nor is overfitting, where no studied example is asked.
    """
    asked = [each for each in asked if each is not OVERFITTING or spec.asks_studied]
    tasks = spec.used_tasks.values()
    may_lack = any(task.role_column and isinstance(task.rule, LabelColumn) for task in tasks)
    return [question for question in asked if not (may_lack and question.is_on_error)]


def answered(spec: Spec, students: int, asked: Iterable[Question] = QUESTIONS) -> list[Question]:
    return [
        each for each in foreseeable(spec, asked) if each.forecast(spec, students) <= each.limit
    ]


def answers_in_words(spec: Spec, students: int) -> list[str]:
    """Each question that the class can answer, and how well."""
    told = []
    for question in answered(spec, students):
        value = max(question.forecast(spec, students), 0.01)
        mistakes = counted(round(100 * value), "mistake")
        how_well = question.how_well.format(value=value, mistakes=mistakes)
        told.append(f"{question.text} ({how_well})")
    return told


def not_to_expect(spec: Spec, students: int) -> str:
    can = answered(spec, students)
    cannot = [question.text for question in foreseeable(spec) if question not in can]
    return f"Do not expect to tell {listed(cannot, 'or')}." if cannot else ""


def what_it_can_tell(spec: Spec, students: int) -> str:
    """What the class will and will not be able to tell, if it varies as the made-up learner does.

    >>> from humanlab import study_design
    >>> what_it_can_tell(study_design(preset="paper"), 12)
    'With 12 students, this design cannot answer anything: its results would be mostly chance.'
    """
    can = answers_in_words(spec, students)
    if not can:
        return (
            f"With {counted(students, 'student')}, this design cannot answer anything: "
            "its results would be mostly chance."
        )
    sentence = f"With {counted(students, 'student')} you can tell {listed(can)}."
    return f"{sentence} {not_to_expect(spec, students)}".strip()
