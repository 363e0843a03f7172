"""A measure against n, for each task. Three of these make the paper's Figure 1."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from humanlab_core.errors import InputError
from humanlab_core.figures.curves import Point, Series, curves
from humanlab_core.figures.groups import group_charts
from humanlab_core.figures.learning import chart_by_task
from humanlab_core.figures.rendering import FORMATS, render
from humanlab_core.figures.style import MUTED, SeriesStyle, task_styles
from humanlab_core.stats.baselines import commoner_label

if TYPE_CHECKING:
    from humanlab_core.reporting.results import Results
    from humanlab_core.stats.estimation import Estimate

INTERVALS = "Bars: 95% intervals."
NO_MEMORY = SeriesStyle("Commoner label, with no memory", MUTED, "stroke", False, (5, 2))
DISAGREEMENT = "Chance that two students disagree"
# Each measure's title, the title of its y axis, and what stands in a panel with no data.
WORDING = {
    "error": (
        "Error",
        "Share of probes wrong",
        "No labelled probe has an\nanswer from the full side",
    ),
    "error_both": (
        "Error, both sides",
        "Share of probes wrong",
        "No labelled probe has\nanswers from both sides",
    ),
    "stability": ("Stability", DISAGREEMENT, "No draw has answers\nfrom both sides"),
    "rademacher": (
        "Rademacher complexity",
        "Fit to random labels",
        "No task with random labels\nhas been answered",
    ),
    "stability_floor": ("Floor", DISAGREEMENT, "No draw has two students\non each side"),
    "stability_excess": (
        "Excess",
        "Stability minus floor",
        "No draw has two students\non each side",
    ),
}


def figure_one(both_sides: bool) -> dict[str, str]:
    """The measure in each panel. The error that is drawn is the one that the findings test."""
    error = "error_both" if both_sides else "error"
    return {"error": error, "stability": "stability", "rademacher": "rademacher"}


def measure_chart(
    measure: str,
    estimates: Sequence["Estimate"],
    styles: Mapping[str, SeriesStyle],
    *,
    sizes: Sequence[int] = (),
    letter: str = "",
    note: str = "",
    machine: tuple[str, Sequence["Estimate"]] | None = None,
    earlier: Sequence["Estimate"] = (),
) -> dict[str, Any]:
    """Dotted lines show `machine` (a name and its estimates), or else the `earlier` classes."""
    title, y_title, empty = WORDING[measure]
    learner, simulated = machine or ("", earlier)
    series = [
        Series(style, _points(estimates, measure, task), overlay=_points(simulated, measure, task))
        for task, style in styles.items()
    ]
    if measure == "rademacher" and (sat := {c.n for c in estimates if c.measure == measure}):
        level = [Point(n, commoner_label(n)) for n in sorted({*sizes, *sat})]
        series.append(Series(NO_MEMORY, level, marks=False))
    notes = [INTERVALS, note, learner and f"Dotted: the machine learner “{learner}”."]
    if earlier and not machine:
        notes.append("Dotted: the earlier classes.")
    return curves(
        series,
        title=f"({letter}) {title}" if letter else title,
        subtitle=[line for line in notes if line],
        y_title=y_title,
        places=sorted({*sizes, *(cell.n for cell in estimates)}),
        y_range=(0, {"rademacher": 1, "stability_excess": 0.1}.get(measure, 0.5)),
        empty=empty,
    )


def _points(estimates: Sequence["Estimate"], measure: str, task: str) -> list[Point]:
    return [
        Point(cell.n, cell.estimate, cell.low, cell.high)
        for cell in estimates
        if (cell.measure, cell.task) == (measure, task)
    ]


def measure_panels(
    measures: Sequence[str],
    estimates: Sequence["Estimate"],
    styles: Mapping[str, SeriesStyle],
    **options: Any,
) -> list[dict[str, Any]]:
    """A chart for each measure, lettered if there are several. `options` are `measure_chart`'s."""
    letters = ascii_lowercase if len(measures) > 1 else [""]
    return [
        measure_chart(measure, estimates, styles, letter=letter, **options)
        for measure, letter in zip(measures, letters, strict=False)
    ]


def figure_format(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise InputError(
            f"Cannot draw a figure as {path.name}. End its name in .svg, .pdf or .png."
        )
    return format


def charts_by_size(
    results: "Results", machine: tuple[str, "Results"] | None = None
) -> list[dict[str, Any]]:
    """Error, stability and Rademacher complexity against n, and then any learning curves.

    A measure with no estimate gets no panel, unless none has any. Results that compare groups
    are drawn by `group_charts`.
    """
    styles = task_styles({cell.task: results.tasks.get(cell.task) for cell in results.estimates})
    measured = {cell.measure for cell in results.estimates}
    panels = list(figure_one(results.both_sides).values())
    measures = [measure for measure in panels if measure in measured]
    beside = machine and (machine[0], machine[1].estimates)
    charts = group_charts(results) or measure_panels(
        measures if measures or results.curves else panels,
        results.estimates,
        styles,
        machine=beside,
    )
    if results.curves:
        guessed = machine and (machine[0], machine[1].stages)
        charts = [*charts, chart_by_task(results.stages, styles, guessed)]
    return charts


def save_figure(results: "Results", path: str | Path) -> None:
    write_figure(charts_by_size(results), Path(path), results.simulated)


def write_figure(charts: Sequence[dict[str, Any]], path: Path, simulated: bool) -> None:
    """Side by side, as .svg, .pdf or .png."""
    content = render(charts, figure_format(path), simulated=simulated)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
