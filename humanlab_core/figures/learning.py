"""Learning curves: the share of wrong guesses, through the first round and then by round."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from humanlab_core.figures.curves import Point, Series, curves
from humanlab_core.figures.rendering import Chart
from humanlab_core.figures.style import INK, SeriesStyle, series_style
from humanlab_core.stats.stages import Stage

if TYPE_CHECKING:
    from humanlab_core.stats.learning import Curve

PIXELS_A_BAND = 42  # so that no label is left out
STUDENTS = SeriesStyle("Students", INK, "circle", False, (1, 0))


def chart_by_task(
    by_task: Mapping[str, "Curve"],
    styles: Mapping[str, SeriesStyle],
    machine: tuple[str, Mapping[str, "Curve"]] | None = None,
) -> Chart:
    """Dotted lines show `machine`: a name, and its curves."""
    name, guessed = machine or ("", {})
    series = [
        Series(style, _points(by_task[task]), overlay=_points(guessed.get(task, [])))
        for task, style in styles.items()
        if task in by_task
    ]
    note = f"Dotted: the machine learner “{name}”." if guessed else ""
    return _chart(series, list(by_task.values()), "Learning, by task", note)


def chart_with_machines(title: str, students: "Curve", machines: Mapping[str, "Curve"]) -> Chart:
    series = [
        Series(series_style(place, name), _points(curve), marks=False)
        for place, (name, curve) in enumerate(machines.items(), start=1)
    ]
    note = "Dashed: machines, after the same examples."
    chart = _chart([Series(STUDENTS, _points(students)), *series], [students], title, note)
    del chart["encoding"]["xOffset"]  # only one series has bars, so none need make way
    return chart


def on_one_scale(charts: Sequence[Chart]) -> list[Chart]:
    """Gives all the same y axis, so that heights can be compared from one to the next."""
    scales = [chart["encoding"]["y"]["scale"] for chart in charts if "encoding" in chart]
    top = max((scale["domain"][1] for scale in scales), default=0)
    for scale in scales:
        scale["domain"] = [0, top]
    return list(charts)


def in_words(curves_by_name: Mapping[str, "Curve"]) -> str:
    """Where each curve starts and ends, as a figure's text alternative."""
    ends = (
        f"{name}: from {curve[0].estimate:.2f} to {curve[-1].estimate:.2f}."
        for name, curve in curves_by_name.items()
    )
    return " ".join(["The share of guesses wrong, as training goes on.", *ends])


def _chart(series: list[Series], drawn: Sequence["Curve"], title: str, note: str) -> Chart:
    stages = sorted({point.stage for curve in drawn for point in curve})
    bands = sum(bool(stage.first) for stage in stages)
    x_title = "Guess in the first round" if bands else "Round (R)"
    if 0 < bands < len(stages):
        x_title += ", then each round (R)"
    chart = curves(
        series,
        title=title,
        subtitle=[line for line in ("Bars: 95% intervals.", note) if line],
        x_title=x_title,
        y_title="Share of guesses wrong",
        places=list(map(_place, stages)),
        y_range=(0, 0.5),
    )
    return chart | {"width": max(chart["width"], PIXELS_A_BAND * len(stages) if bands else 0)}


def _place(stage: Stage) -> str:
    return stage.label if stage.first else f"R{stage.round}"


def _points(curve: "Curve") -> list[Point]:
    return [Point(_place(each.stage), each.estimate, each.low, each.high) for each in curve]
