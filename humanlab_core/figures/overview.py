"""The picture that compares the tasks: a row for each, with its share and its interval."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from humanlab_core.figures.curves import NO_INTERVAL_KEY, faint_without_interval, question_marks
from humanlab_core.figures.measures import INTERVALS
from humanlab_core.figures.rendering import Chart, Figure
from humanlab_core.figures.style import INK, MUTED, SeriesStyle
from humanlab_core.phrases import counted
from humanlab_core.reporting.summary import Summary, percent, share_right

WIDTH, ROW_HEIGHT = 290, 46
FEWEST_ROWS = 3  # that a panel has room for
LONGEST_LABEL = 38
GUESSING = 0.5
RULE_TITLES = "Error on each rule", "New items wrong"
RANDOM_TITLES = "Memory for random labels", "Labels reproduced"
RANDOM_LABELS = SeriesStyle("", INK, "circle", False, (1, 0))
EARLIER, EARLIER_KEY = "#b4bac3", "Grey band and diamond: earlier classes."


class Row(NamedTuple):
    style: SeriesStyle
    share: float
    low: float | None
    high: float | None
    earlier: "Row | None" = None


def overview(
    summary: Summary,
    styles: Mapping[str, SeriesStyle],
    note: str = "",
    earlier: Summary | None = None,
) -> Figure:
    """A panel for the rules and one for the random labels, if they have answers.

    `earlier` classes stand behind each row, in grey.
    """
    rules, random = _rule_rows(summary, styles), _random_rows(summary)
    if earlier:
        behind = {
            row.style.label: row for row in (*_rule_rows(earlier, styles), *_size_rows(earlier))
        }
        rules, random = (
            [row._replace(earlier=behind.get(row.style.label)) for row in rows]
            for rows in (rules, random)
        )
    charts = [_chart(rules, *RULE_TITLES)] if rules else []
    charts += [_chart(random, *RANDOM_TITLES)] if random else []
    for chart in charts if note else []:
        chart["title"]["subtitle"].append(note)
    alt = _in_words("New items wrong", rules) + _in_words("Random labels reproduced", random)
    return Figure("summary", charts, alt=" ".join(alt), simulated=summary.results.simulated)


def _rule_rows(summary: Summary, styles: Mapping[str, SeriesStyle]) -> list[Row]:
    pools = summary.ranking.tasks
    return [Row(styles[str(pool.task)], pool.estimate, pool.low, pool.high) for pool in pools]


def _random_rows(summary: Summary) -> list[Row]:
    rows = _size_rows(summary)
    return [rows[0], rows[len(rows) // 2], rows[-1]] if len(rows) > FEWEST_ROWS else rows


def _size_rows(summary: Summary) -> list[Row]:
    pools = [pool for pool in summary.results.pooled if pool.measure == "rademacher" and pool.n]
    return [
        Row(
            replace(RANDOM_LABELS, label=counted(pool.n or 0, "example")),
            share_right(pool.estimate),
            None if pool.low is None else share_right(pool.low),
            None if pool.high is None else share_right(pool.high),
        )
        for pool in pools
    ]


def _in_words(title: str, rows: Sequence[Row]) -> list[str]:
    def interval(row: Row) -> str:
        if row.low is None or row.high is None:
            return "no interval"
        return f"{percent(row.low)} to {percent(row.high)}"

    def share(row: Row) -> str:
        before = f"; earlier classes, {share(row.earlier)}" if row.earlier else ""
        return f"{percent(row.share)} ({interval(row)}){before}"

    said = [f"{row.style.label}: {share(row)}." for row in rows]
    return [f"{title}.", *said] if rows else []


def _chart(rows: Sequence[Row], title: str, x_title: str) -> Chart:
    """Each label stands above its bar, so that a long one does not widen the chart."""
    height = ROW_HEIGHT * max(len(rows), FEWEST_ROWS + 1)
    values: list[dict[str, Any]] = [
        {
            "label": _shortened(row.style.label),
            "percent": percent(row.share),
            "top": height * (place + 0.5) / len(rows) + 9,
            **{"x": row.share, "low": row.low, "high": row.high},
            **{"colour": row.style.colour, "shape": row.style.shape},
            "fill": "white" if row.style.hollow else row.style.colour,
        }
        for place, row in enumerate(rows)
    ]

    def given(field: str) -> dict[str, Any]:
        return {"field": field, "type": "nominal", "scale": None}

    def along(field: str) -> dict[str, Any]:
        return {
            "field": field,
            "type": "quantitative",
            "scale": {"domain": [0, 1]},
            "axis": {"title": x_title, "format": "%", "values": [0, 0.25, 0.5, 0.75, 1]},
        }

    def layer(data: list[dict[str, Any]], mark: dict[str, Any], **encoding: Any) -> dict[str, Any]:
        top = {"y": {"field": "top", "type": "quantitative", "scale": None, "axis": None}}
        return {"data": {"values": data}, "mark": mark, "encoding": top | encoding}

    words = {"type": "text", "dy": -17, "fontSize": 13}
    bars = [each for each in values if each["low"] is not None]
    dots = layer(
        values,
        {"type": "point", "size": 90, "strokeWidth": 1.75, "opacity": 1},
        x=along("x"),
        **{"stroke": given("colour"), "fill": given("fill"), "shape": given("shape")},
    )
    layers = [
        # The line is drawn in a piece for each row, and so crosses no label.
        layer(
            [each | {"x": GUESSING} for each in values],
            {"type": "tick", "orient": "vertical", "size": 18, "thickness": 1.5, "color": MUTED},
            x=along("x"),
        ),
        layer(
            values,
            {"type": "rule", "x": 0, "x2": WIDTH, "stroke": MUTED, "strokeOpacity": 0.2},
        ),
        layer(values, words | {"align": "left", "x": 0}, text={"field": "label"}),
        layer(
            values,
            words | {"align": "right", "x": WIDTH, "fontWeight": "bold"},
            text={"field": "percent"},
        ),
        layer(
            bars,
            {"type": "rule", "strokeWidth": 3},
            **{"x": along("low"), "x2": {"field": "high"}, "stroke": given("colour")},
        ),
        faint_without_interval(dots),
    ]
    notes = [f"{INTERVALS} Tick at 50%: guessing."]
    if behind := [
        {"top": own["top"] + 8, "x": before.share, "low": before.low, "high": before.high}
        for own, row in zip(values, rows, strict=True)
        if (before := row.earlier)
    ]:
        band = {"type": "rule", "strokeWidth": 7, "stroke": EARLIER}
        mark = {"type": "point", "shape": "diamond", "size": 70, "filled": True, "opacity": 1}
        known = [each for each in behind if each["low"] is not None]
        layers[:0] = [
            layer(known, band, x=along("low"), x2={"field": "high"}),
            layer(behind, mark | {"color": MUTED}, x=along("x")),
        ]
        notes.append(EARLIER_KEY)
    if unsure := [each for each in values if each["low"] is None]:
        layers.append(layer(unsure, question_marks(dx=13, dy=0), x=along("x")))
        notes.append(NO_INTERVAL_KEY)
    return {
        "title": {"text": title, "subtitle": notes},
        "width": WIDTH,
        "height": height,
        "layer": layers,
    }


def _shortened(label: str) -> str:
    """Keeps the end, which is the task's name."""
    if len(label) <= LONGEST_LABEL:
        return label
    title, bracket, name = label.rpartition(" (")
    return f"{title[: LONGEST_LABEL - len(name) - 3].rstrip('…')}…{bracket}{name}"
