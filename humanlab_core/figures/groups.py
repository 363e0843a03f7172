"""Groups side by side: for each tested measure, the groups' curves above their contrasts."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from humanlab_core.figures.curves import DOT_MARK, Point, Series, curves
from humanlab_core.figures.rendering import Chart, Figure
from humanlab_core.figures.style import INK, MUTED, WIDTH, SeriesStyle, series_style

if TYPE_CHECKING:
    from humanlab_core.reporting.contrasts import Contrast
    from humanlab_core.reporting.results import Results

# Each measure's title, and that of its y axis.
WORDING = {
    "error_both": ("Error, both sides", "Share of probes wrong"),
    "stability": ("Stability", "Chance that two students disagree"),
    "rademacher": ("Rademacher complexity", "Fit to random labels"),
}
ALL_TASKS = "All tasks"
MOST_CURVES = 12
LONGEST_NAME = 22
ROW_HEIGHT = 20


def group_figure(results: "Results") -> Figure:
    """For a page. `results` are from `analyse(trials, by=…)`."""
    sentences = [contrast.sentence for contrast in results.contrasts if contrast.verdict]
    alt = " ".join([f"Each {results.by}’s measures against n, and their differences.", *sentences])
    return Figure("groups", group_charts(results), alt=alt, simulated=results.simulated)


def group_charts(results: "Results") -> list[Chart]:
    """A chart for each tested measure that a group has. There is none without groups."""
    measured = {pool.measure for group in results.groups for pool in group.pooled}
    labels = _labels([group.name for group in results.groups])
    styles = {name: series_style(place, labels[name]) for place, name in enumerate(labels)}
    charts = []
    for measure, letter in zip(
        filter(measured.__contains__, WORDING), ascii_lowercase, strict=False
    ):
        parts = [_curves(results, measure, letter, styles)]
        if contrasts := [each for each in results.contrasts if each.measure == measure]:
            parts.append(_contrasts(contrasts, styles))
        charts.append({"vconcat": parts, "resolve": {"legend": _own("stroke", "fill", "shape")}})
    return charts


def _own(*channels: str) -> dict[str, str]:
    return dict.fromkeys(channels, "independent")


def _labels(names: Sequence[str]) -> dict[str, str]:
    """Long names lose their middle, and are numbered if that makes two alike."""
    half = LONGEST_NAME // 2
    short = [
        name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}" for name in names
    ]
    if len(set(short)) < len(short):
        short = [f"{place}. {name}" for place, name in enumerate(short, start=1)]
    return dict(zip(names, short, strict=True))


def _curves(results: "Results", measure: str, letter: str, styles: dict[str, SeriesStyle]) -> Chart:
    title, y_title = WORDING[measure]
    series = [
        Series(
            styles[group.name],
            [
                Point(p.n, p.estimate, p.low, p.high)
                for p in group.curves
                if p.n and p.measure == measure
            ],
        )
        for group in results.groups[:MOST_CURVES]
    ]
    subtitle = ["Mean of the shared tasks. Bars: 95% intervals."]
    if len(results.groups) > MOST_CURVES:
        subtitle.append(f"The first {MOST_CURVES} groups.")
    return curves(
        series,
        title=f"({letter}) {title}",
        subtitle=subtitle,
        y_title=y_title,
        y_range=(0, 1 if measure == "rademacher" else 0.5),
        empty="No task has answers\nin every group",
    )


def _contrasts(contrasts: Sequence["Contrast"], styles: dict[str, SeriesStyle]) -> Chart:
    """Two groups get a row for each task, and more get a row for each group."""
    first, second = (styles[name].label for name in (contrasts[0].first, contrasts[0].second))
    two = len(styles) == 2
    rows: list[dict[str, Any]] = [
        {
            "row": (each.task or ALL_TASKS) if two else styles[each.second].label,
            "effect": each.effect,
            "low": each.low,
            "high": each.high,
            "colour": INK if each.task is None else MUTED,
        }
        for each in contrasts
        if two or each.task is None
    ]
    reach = max(abs(row[key] or 0) for row in rows for key in ("effect", "low", "high"))
    x = {
        "field": "effect",
        "type": "quantitative",
        "title": f"{second if two else 'Each group'} minus {first}",
        "scale": {"domain": [-max(reach, 0.05), max(reach, 0.05)], "nice": True},
        "axis": {"tickCount": 5},
    }
    y = {
        "field": "row",
        "type": "nominal",
        "title": None,
        "scale": {"domain": [r["row"] for r in rows]},
    }
    colour = {"field": "colour", "type": "nominal", "scale": None}
    level = f"{100 * contrasts[0].confidence:.4g}%"
    subtitle = [
        f"Bars: {level} for all tasks, 95% for one."
        if two
        else f"All tasks. Bars: {level} intervals."
    ]
    if any(row["low"] is None for row in rows):
        subtitle.append("No bar: too few answers for one.")
    return {
        "title": {"text": "Difference", "subtitle": subtitle, "fontSize": 12},
        "width": WIDTH,
        "height": ROW_HEIGHT * len(rows),
        "layer": [
            {
                "data": {"values": [{"effect": 0}]},
                "mark": {"type": "rule", "color": MUTED, "strokeDash": (3, 3)},
                "encoding": {"x": x},
            },
            {
                "data": {"values": [row for row in rows if row["low"] is not None]},
                "mark": {"type": "rule", "strokeWidth": 1.5},
                "encoding": {
                    "x": x | {"field": "low"},
                    "x2": {"field": "high"},
                    "y": y,
                    "color": colour,
                },
            },
            {
                "data": {"values": rows},
                "mark": DOT_MARK | {"filled": True},
                "encoding": {"x": x, "y": y, "color": colour},
            },
        ],
    }
