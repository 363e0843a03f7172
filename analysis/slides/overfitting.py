"""The picture that ties the lesson together: new items right, joined to studied items right."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from analysis.slides.class_results import ClassResults
from analysis.slides.percentages import percent
from analysis.slides.slide import Slide, body
from humanlab_core.reporting.scores import GUESSING, Row, axis_start, rows_of
from humanlab_core.stats.pooling import Pooled
from questionnaire.studies.rule_wording import TRANSLATED


class Mark(NamedTuple):
    """`at` and `line` are places along the axis, from 0 to 1. `share` and `interval` are not."""

    of: str
    share: float
    interval: tuple[float, float] | None
    at: float
    line: list[float]
    number_on_the_left: bool


def overfitting_slides(found: ClassResults) -> Iterator[Slide]:
    wanted = [(of, task) for task in found.spec.tasks for of in ("error_both", "studied_error")]
    scores = [*(found.of_class(*each) for each in wanted), found.of_class("rademacher")]
    rows = rows_of(score for score in scores if isinstance(score, Pooled))
    if not any(row.task for row in rows):
        return
    headline, captions = _words(found, rows)
    if all(row.new.interval for row in rows if row.task):
        captions[0] += " " + _("Thin lines: intervals (95%).")
    else:
        captions[0] += " " + _("There are too few answers to say how sure it is.")
    if level := rows[-1].no_memory:
        told = _("Black mark: just picking the bigger group every time scores %(share)s.")
        captions.append(told % {"share": percent(level)})
    notes = [
        _("Ask what an exam made of the practice questions would have shown."),
        _("New coin flips were not asked: anyone would get half of them right."),
        _("Where intervals overlap widely, a difference may be chance."),
    ]
    chart = body("overfitting", **_chart(found, rows))
    yield Slide("overfitting", _("Overfitting"), headline, chart, captions, notes)


def _words(found: ClassResults, rows: list[Row]) -> tuple[str, list[str]]:
    headline, rules = _("How the class did on each rule"), [row for row in rows if row.task]
    if not any(row.studied for row in rules):
        return headline, [_("No studied items were asked with these rules, so no gap can show.")]
    # The mean over the rules would give away one that has too few students to be shown.
    each_is_shown = any(found.of_class("overfitting", row.task) for row in rules)
    overall = found.of_class("overfitting")
    if not (each_is_shown and overall and overall.low is not None and overall.low > 0):
        return headline, [_("The gap is overfitting, but here it may be chance.")]
    told = _("The gap is overfitting: %(gap)s percentage points for the average rule.")
    return _("The class did better on studied items than on new ones"), [
        told % {"gap": f"{100 * overall.estimate:.0f}"}
    ]


def _chart(found: ClassResults, rows: list[Row]) -> dict[str, object]:
    start = axis_start(rows)

    def place(share: float) -> float:
        return (share - start) / (1 - start)

    def marks(row: Row) -> list[Mark]:
        lowest = min(row.shares, key=lambda share: share.value)
        return [
            Mark(
                of, *share, place(share.value), [*map(place, share.interval or ())], share is lowest
            )
            for of, share in zip(("new", "studied"), row.shares, strict=False)
        ]

    def name(task: str | None) -> str:
        return TRANSLATED.title(found.spec.used_tasks[task]) if task else _("Coin flips (no rule)")

    return {
        "rows": [(name(r.task), marks(r), r.no_memory and place(r.no_memory)) for r in rows],
        "has_studied": any(row.studied for row in rows),
        "guessing_at": place(GUESSING),
        "grid": [(share, place(share)) for share in (0, 0.25, 0.75, 1) if share >= start],
    }
