"""The picture that leads the results: for each task, new items right joined to studied ones."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any

from humanlab_core.figures.rendering import Chart, Figure
from humanlab_core.figures.style import GRID, INK, MUTED
from humanlab_core.reporting.results import Results
from humanlab_core.reporting.scores import GUESSING, Row, Share, axis_start, rows_of
from humanlab_core.reporting.summary import percent

# In pixels. The marks lie between LEFT and RIGHT, with room on both sides for their numbers.
WIDTH, LEFT, RIGHT, KEY_HEIGHT, ROW_HEIGHT, LINE_HEIGHT = 340, 100, 300, 20, 31, 11
LETTERS_A_LINE = 17
# For new items and for studied ones: their name, colour and shape.
SERIES = (("New items", "#0072B2", "circle"), ("Items they had studied", "#AA3377", "square"))
GAP, EARLIER = "#ecd3e1", "#9aa1ab"
COIN_FLIPS = "Coin flips (no rule)"


def overview(results: Results, note: str = "", earlier: Results | None = None) -> Figure:
    """It has no chart until a task has an estimate. `earlier` classes stand above each row."""
    rows = rows_of(results.pooled)
    before = {row.task: row for row in rows_of(earlier.pooled if earlier else [])}
    before = {row.task: before[row.task] for row in rows if row.task in before}
    titles = _titles(results, rows)
    charts = [_chart(rows, before, titles, note)] if rows else []
    said = [
        f"{titles[row.task]}: {_in_words(row)}"
        + (f"; earlier classes, {_in_words(before[row.task])}." if row.task in before else ".")
        for row in rows
    ]
    alt = " ".join(["Answers right.", *said])
    return Figure("summary", charts, alt=alt, simulated=results.simulated)


def _titles(results: Results, rows: Sequence[Row]) -> dict[str | None, str]:
    """With the task's name where two share a title."""
    names = [row.task for row in rows if row.task]
    titles = [
        (results.tasks[name].title if name in results.tasks else "") or name for name in names
    ]
    return {None: COIN_FLIPS} | {
        name: f"{title} ({name})" if titles.count(title) > 1 else title
        for name, title in zip(names, titles, strict=True)
    }


def _in_words(row: Row) -> str:
    def share(of: Share) -> str:
        interval = " to ".join(map(percent, of.interval)) if of.interval else "no interval"
        return f"{percent(of.value)} ({interval})"

    parts = [f"{share(row.new) if row.task else percent(GUESSING)} of new items"]
    parts += [f"{share(row.studied)} of studied ones"] if row.studied else []
    parts += (
        [f"{percent(row.no_memory)} by always picking the bigger group"] if row.no_memory else []
    )
    return ", ".join(parts)


class _Drawing:
    """Marks placed by pixel. Those of one style share a layer, in the order of their first use."""

    def __init__(self, start: float) -> None:
        self.start = start
        self.layers: dict[tuple[tuple[str, Any], ...], list[dict[str, Any]]] = {}

    def x(self, share: float) -> float:
        return LEFT + (RIGHT - LEFT) * (share - self.start) / (1 - self.start)

    def _add(self, values: dict[str, Any], **mark: Any) -> None:
        self.layers.setdefault(tuple(mark.items()), []).append(values)

    def line(self, x: float, y: float, x2: float, y2: float, colour: str, **mark: Any) -> None:
        self._add({"x": x, "y": y, "x2": x2, "y2": y2}, type="rule", stroke=colour, **mark)

    def across(self, ends: Sequence[float], y: float, colour: str, width: float) -> None:
        self.line(self.x(ends[0]), y, self.x(ends[-1]), y, colour, strokeWidth=width)

    def point(
        self, x: float, y: float, colour: str, shape: str, size: int, hollow: bool = False
    ) -> None:
        paint = {"stroke": colour, "fill": "white" if hollow else colour, "strokeWidth": 1.5}
        self._add({"x": x, "y": y}, type="point", shape=shape, size=size, opacity=1, **paint)

    def text(self, x: float, y: float, text: str, colour: str = INK, **mark: Any) -> None:
        mark = {"fontSize": 11, "align": "left", "baseline": "middle"} | mark
        self._add({"x": x, "y": y, "text": text}, type="text", color=colour, **mark)

    def as_layers(self) -> list[Chart]:
        pixels = {"type": "quantitative", "scale": None, "axis": None}
        return [
            {
                "data": {"values": values},
                "mark": dict(mark),
                "encoding": {
                    name: {"field": name} | (pixels if name in ("x", "y") else {})
                    for name in values[0]
                },
            }
            for mark, values in self.layers.items()
        ]


def _chart(
    rows: Sequence[Row],
    before: Mapping[str | None, Row],
    titles: Mapping[str | None, str],
    note: str,
) -> Chart:
    drawing = _Drawing(axis_start([*rows, *before.values()]))
    pitch = ROW_HEIGHT + 8 if before else ROW_HEIGHT
    bottom = KEY_HEIGHT + pitch * len(rows)
    middles = [KEY_HEIGHT + pitch * (place + 1) - 18 for place in range(len(rows))]
    _axis(drawing, bottom)
    for row, y in zip(rows, middles, strict=True):  # first, so that every mark lies on top
        drawing.across([share.value for share in row.shares], y, GAP, 8)
    for row, y in zip(rows, middles, strict=True):
        _label(drawing, titles[row.task], row.task, y)
        _marks(drawing, row, y)
        if row.task in before:
            _earlier_marks(drawing, before[row.task], y - 12)
    has_studied = any(row.studied for row in rows)
    for (name, colour, shape), x in zip(SERIES[: 1 + has_studied], (LEFT, LEFT + 82), strict=False):
        drawing.point(x + 5, 7, colour, shape, 70)
        drawing.text(x + 14, 7, name, colour, fontWeight="bold")
    notes = _notes(rows)
    if before:
        notes.append("Grey: earlier classes.")
    if note:
        notes.append(note)
    for place, line in enumerate(notes):
        drawing.text(0, bottom + 26 + LINE_HEIGHT * place, line, MUTED, fontSize=9)
    title = "Answers right, on new and on studied items" if has_studied else "Answers right"
    return {
        "title": {"text": title, "fontSize": 12},
        "width": WIDTH,
        "height": bottom + 20 + LINE_HEIGHT * len(notes),
        "layer": drawing.as_layers(),
    }


def _axis(drawing: _Drawing, bottom: float) -> None:
    for share in (0, 0.25, 0.75, 1):
        if share >= drawing.start:
            x = drawing.x(share)
            drawing.line(x, KEY_HEIGHT, x, bottom, GRID)
            drawing.text(x, bottom + 8, percent(share), MUTED, fontSize=9, align="center")
    x = drawing.x(GUESSING)
    drawing.line(x, KEY_HEIGHT, x, bottom, MUTED, strokeDash=(2, 2), strokeWidth=0.75)
    drawing.text(x, bottom + 8, "50%: guessing", MUTED, fontSize=9, align="center")


def _label(drawing: _Drawing, title: str, task: str | None, y: float) -> None:
    """On one or two lines. A title that is cut short is followed by the task's name."""
    lines = wrap(title, LETTERS_A_LINE) if task else ["Coin flips", "(no rule)"]
    if len(lines) > 2:
        lines = [f"{lines[0]}…", f"({str(task)[:LETTERS_A_LINE]})"]
    for place, line in enumerate(lines):
        drawing.text(0, y + LINE_HEIGHT * (place - (len(lines) - 1) / 2), line)


def _marks(drawing: _Drawing, row: Row, y: float) -> None:
    """Each number stands on the far side of its mark from the other, so the two never collide."""
    if row.no_memory:
        x = drawing.x(row.no_memory)
        drawing.line(x, y - 6, x, y + 6, INK, strokeWidth=1.5)
    lower = int(row.studied is not None and row.studied.value < row.new.value)
    for place, (share, (_, colour, shape)) in enumerate(zip(row.shares, SERIES, strict=False)):
        x, is_measured = drawing.x(share.value), bool(row.task or place)
        if share.interval:
            drawing.across(share.interval, y + 8.5 + 2 * place, colour, 0.75)
        drawing.point(x, y, colour, shape, 70, hollow=not is_measured)
        number = percent(share.value) + ("?" if is_measured and not share.interval else "")
        align, step = ("right", -8) if place == lower else ("left", 8)
        bold = {"fontWeight": "bold", "align": align}
        drawing.text(x + step, y, number, colour, stroke="white", strokeWidth=3, **bold)  # a halo
        drawing.text(x + step, y, number, colour, **bold)


def _earlier_marks(drawing: _Drawing, row: Row, y: float) -> None:
    for share, (_, _, shape) in zip(row.shares, SERIES, strict=False):
        if share.interval:
            drawing.across(share.interval, y, EARLIER, 1)
        drawing.point(drawing.x(share.value), y, EARLIER, shape, 24)


def _notes(rows: Sequence[Row]) -> list[str]:
    measured = [share for row in rows for share in row.shares[0 if row.task else 1 :]]
    notes = ["Thin lines: 95% intervals."]
    if any(row.task and row.studied for row in rows):
        notes[0] = f"The pink band is overfitting. {notes[0]}"
    if not all(share.interval for share in measured):
        notes.append("?: too few answers for an interval.")
    if level := rows[-1].no_memory:
        notes.append("Hollow dot: on new coin flips, anyone would get 50%.")
        notes.append(
            f"Black mark: just picking the bigger group every time scores {percent(level)}."
        )
    return notes
