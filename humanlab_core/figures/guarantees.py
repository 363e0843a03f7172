"""The bounds, drawn beside what the students did."""

from collections.abc import Mapping, Sequence
from typing import Any

from humanlab_core.figures.curves import (
    DOT_MARK,
    Point,
    Series,
    curves,
    faint_without_interval,
    fill_encoding,
    question_marks,
    series_encoding,
    with_key,
)
from humanlab_core.figures.style import GRID, HEIGHT, MUTED, WIDTH, SeriesStyle, series_style
from humanlab_core.stats.estimation import Estimate
from humanlab_core.theory import is_vacuous
from humanlab_core.theory.consistent import LearnerError, Problem
from humanlab_core.theory.gap_bounds import GapBound, GapCheck
from humanlab_core.theory.quantities import Number

STUDENTS = series_style(0, "Students")
LEARNER = series_style(1, "Learner")
WORST = series_style(2, "Learner at worst")
COMPLEXITY = series_style(4, "Complexity, R")
BOUND = SeriesStyle("Bound", "#222222", "cross", False, (10, 3))
GAP = "Error on new items minus on studied"


def learner_chart(
    title: str,
    problem: Problem,
    errors: Sequence[Estimate],
    learner: Mapping[int, LearnerError],
    delta: Number,
) -> dict[str, Any]:
    bounds = {n: bound for n in learner if (bound := problem.bound(n, delta)) is not None}
    # A line needs two points to show.
    alone = len(learner) == 1
    series = [
        Series(STUDENTS, [point(cell) for cell in errors]),
        Series(LEARNER, [Point(n, each.typical) for n, each in learner.items()], alone, exact=True),
        Series(WORST, [Point(n, each.worst) for n, each in learner.items()], alone, exact=True),
        Series(BOUND, [Point(n, min(bound, 1)) for n, bound in bounds.items()], alone, exact=True),
    ]
    subtitle = f"{len(problem.rules):,} {problem.class_name}"
    if not problem.realisable:
        subtitle += ", none of them true: no bound."
    elif vacuous := [n for n, bound in bounds.items() if is_vacuous(bound)]:
        subtitle += f". Bound ≥ 1 up to n = {max(vacuous)}."
    chart = curves(series, title=title, subtitle=subtitle, y_title="Error", y_range=(0, 1.2))
    del chart["encoding"]["xOffset"]  # Only one series has bars, so none can overlap.
    return with_vacuous_band(chart) if bounds else chart


def complexity_chart(title: str, bounds: Sequence[GapBound]) -> dict[str, Any]:
    series = [
        Series(BOUND, [Point(b.complexity.n, b.value, b.low, b.high) for b in bounds]),
        Series(COMPLEXITY, [point(each.complexity) for each in bounds]),
    ]
    subtitle = "Bars: the 95% interval of R."
    return with_vacuous_band(
        curves(series, title=title, subtitle=subtitle, y_title=GAP, y_range=(0, 1.2))
    )


def gap_charts(
    checks: Sequence[GapCheck], styles: Mapping[str, SeriesStyle]
) -> list[dict[str, Any]]:
    bounded = [(check.gap, check.bound) for check in checks if check.bound]
    panels = [
        ("Gap and bound", "Bound", [(gap, each.value) for gap, each in bounded], True),
        (
            "Gap and complexity",
            COMPLEXITY.label,
            [(gap, each.complexity.estimate) for gap, each in bounded],
            True,
        ),
        (
            "Gap and stability",
            "Stability",
            [(check.gap, check.stability.estimate) for check in checks if check.stability],
            False,
        ),
    ]
    return [gap_chart(title, x, cells, styles, limit) for title, x, cells, limit in panels if cells]


def gap_chart(
    title: str,
    x_title: str,
    cells: Sequence[tuple[Estimate, float]],
    styles: Mapping[str, SeriesStyle],
    x_is_a_limit: bool,
) -> dict[str, Any]:
    rows = [{"series": styles[gap.task].label, **point(gap)._asdict(), "x": x} for gap, x in cells]
    shown = [each for task, each in styles.items() if any(gap.task == task for gap, _ in cells)]
    layers: list[dict[str, Any]] = [
        {
            "transform": [{"filter": "isValid(datum.low)"}],
            "mark": {"type": "rule", "strokeOpacity": 0.35},
            "encoding": {
                "y": {"field": "low", "type": "quantitative"},
                "y2": {"field": "high"},
                "stroke": series_encoding(shown, [each.colour for each in shown]),
            },
        },
        {
            "mark": DOT_MARK,
            "encoding": {
                "stroke": series_encoding(shown, [each.colour for each in shown]),
                "fill": fill_encoding(shown),
                "shape": series_encoding(shown, [each.shape for each in shown]),
            },
        },
    ]
    layers[-1] = faint_without_interval(layers[-1])
    subtitle = "A point for each task and n."
    if x_is_a_limit:
        diagonal = {"values": [{"x": 0, "y": 0}, {"x": 1, "y": 1}]}
        mark = {"type": "line", "stroke": MUTED, "strokeDash": (5, 3), "strokeWidth": 1}
        layers.insert(0, {"data": diagonal, "mark": mark})
        subtitle = "Points should lie under the dashed line."
    unsure = [row for row in rows if row["low"] is None]
    if unsure:
        layers.append({"data": {"values": unsure}, "mark": question_marks()})
    return {
        "title": {"text": title, "subtitle": with_key(subtitle) if unsure else subtitle},
        "width": WIDTH,
        "height": HEIGHT,
        "data": {"values": rows},
        "encoding": {
            "x": {"field": "x", "type": "quantitative", "title": x_title},
            "y": {"field": "y", "type": "quantitative", "title": GAP},
        },
        "layer": layers,
    }


def point(cell: Estimate) -> Point:
    return Point(cell.n, cell.estimate, cell.low, cell.high)


def with_vacuous_band(chart: dict[str, Any]) -> dict[str, Any]:
    """Shades the heights from 1 up."""
    frame = dict(chart)
    drawing = {key: frame.pop(key) for key in ("encoding", "layer")}
    once: dict[str, Any] = {"data": {"values": [{}]}}
    band = {
        "mark": {"type": "rect", "fill": GRID},
        "encoding": {
            "y": {"datum": 1, "type": "quantitative", "axis": {"grid": True}},
            "y2": {"value": 0},
        },
    }
    words = {"type": "text", "text": "says nothing", "color": MUTED, "fontStyle": "italic"}
    label = {"mark": words | {"align": "right", "x": frame["width"] - 5, "y": 11}}
    return frame | {"layer": [once | band, drawing, once | label]}
