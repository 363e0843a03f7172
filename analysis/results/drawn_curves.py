"""Learning curves for a slide or a phone, laid out for `templates/_learning_curves.html`."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import Literal, NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from humanlab_core.stats.stages import Stage

MOST_LABELS = 10
DASHES = {"circle": "none", "square": "8 5", "diamond": "2 5"}


class Dot(NamedTuple):
    stage: Stage
    right: float
    interval: tuple[float, float] | None = None


class Line(NamedTuple):
    """Its `mark` also decides its colour and its dashes."""

    name: str
    mark: Literal["circle", "square", "diamond"]
    dots: Sequence[Dot]


def draw(lines: Sequence[Line]) -> SafeString:
    """The first line is drawn on top. Places are shares of the drawing, from its top left."""
    stages = sorted({dot.stage for line in lines for dot in line.dots})
    across = {stage: (place + 0.5) / len(stages) for place, stage in enumerate(stages)}
    lowest = min((dot.interval or [dot.right])[0] for line in lines for dot in line.dots)
    foot = 0.25 if lowest >= 0.25 else 0

    def down(share: float) -> float:
        return (1 - share) / (1 - foot)

    def laid_out(line: Line) -> dict[str, object]:
        points = [(across[dot.stage], down(dot.right)) for dot in line.dots]
        bars = [(across[d.stage], *map(down, d.interval)) for d in line.dots if d.interval]
        drawn = {"points": points, "segments": list(pairwise(points)), "bars": bars}
        return line._asdict() | drawn | {"dashes": DASHES[line.mark]}

    bands = sum(bool(stage.first) for stage in stages) / len(stages)
    context = {
        "lines": list(map(laid_out, lines)),
        "grid": [(share, down(share)) for share in (0, 0.25, 0.5, 0.75, 1) if share >= foot],
        "ticks": [
            (each.label, across[each]) for each in stages[:: ceil(len(stages) / MOST_LABELS)]
        ],
        "border": bands,
        "middles": (bands / 2, (1 + bands) / 2),
    }
    return render_to_string("_learning_curves.html", context)
