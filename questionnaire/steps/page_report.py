"""What the page's script measures, and sends with each form. See static/js/student.js."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from humanlab_core.steps.page_times import as_seconds


@dataclass(frozen=True)
class PageReport:
    """None is not known, as everything is for a plain form.

    From `hidden_seconds` on, they are totals for the block, so a repeated request counts once.
    """

    step_seconds: float | None = None
    guess_seconds: float | None = None  # with the example in view, in training with feedback
    feedback_delay: float | None = None  # from the guess before that to its feedback
    hidden_seconds: float | None = None  # with the page out of view
    study_hidden_seconds: float | None = None  # the part of that with the clock running
    study_seen_seconds: float | None = None  # with the examples in view
    study_left_seconds: float | None = None  # still on the clock when the student went on


NO_REPORT = PageReport()
NAMES = [field.name for field in fields(PageReport)]


def read_report(typed: Mapping[str, str]) -> PageReport:
    return PageReport(**{name: as_seconds(typed[name]) for name in NAMES if name in typed})
