"""The labels that were coin flips: a dot for each student, against chance and a machine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil

from django.utils.translation import gettext as _

from analysis.percentages import percent
from analysis.slides import parts
from analysis.slides.class_results import ClassResults, Measured
from analysis.slides.slide import BODY, CLASS, MACHINE, Box, Point, Slide
from humanlab_core.figures.style import GRID, INK, MUTED
from humanlab_core.reporting.summary import share_right
from humanlab_core.stats.units import units_of

MOST_COLUMNS, LARGEST_DOT, SMALLEST_DOT, MARK = 7, 28, 5, 32
DOT = "#3C4450"


def coin_flip_slides(found: ClassResults) -> Iterator[Slide]:
    if not found.spec.rademacher:
        return
    slide = Slide("coin-flips", _("Rademacher complexity"), _("These labels were coin flips"))
    slide.notes = [_("The last sets had no rule. Ask who thought that they had found one.")]
    if columns := parts.spread(list(found.by_size("rademacher", None).values()), MOST_COLUMNS):
        _draw_chart(slide, found, columns)
        slide.caption(
            _("Each dot is one student on one set, and the lines are means."),
            _("R measures fitting noise: it is 0 for guessing, and 1 for every label right."),
        )
        slide.notes += [
            _("A few labels can be memorised, whatever they are. Ask what happens with more."),
            _(
                "The machine has no memory for items: it makes the one cut that fits the flips "
                "best."
            ),
        ]
        if found.spec.sampling == "iid":
            slide.notes.append(
                _(
                    "An item could come twice with different labels, so even a perfect memory may "
                    "miss some."
                )
            )
    else:
        told = _(
            "The last sets had no rule at all: a coin put each example in its group. How "
            "well a learner fits such noise is its Rademacher complexity."
        )
        slide.text(told, BODY, 72)
    yield slide


def _draw_chart(slide: Slide, found: ClassResults, columns: Sequence[Measured]) -> None:
    axis, plot, legend = BODY.inset(10).below(484)[0].columns(3, 25, 6, gap=20)
    units = units_of(found.trials)["rademacher"]

    def height_of(complexity: float) -> float:
        return plot.bottom - share_right(complexity) * plot.height

    for complexity in (-1, 0, 1):
        y, is_chance = height_of(complexity), complexity == 0
        ends = [(plot.x, y), (plot.right, y)]
        slide.line(ends, INK if is_chance else GRID, 4, dashed=is_chance)
        at = Box(axis.x, y - 25, axis.width, 50)
        slide.label(percent(share_right(complexity)), at, 38, colour=MUTED, align="end")
    at = Box(axis.x, height_of(0.5) - 50, axis.width, 100)
    slide.label(_("Labels right"), at, 34, colour=MUTED, align="end")

    lanes = plot.columns(*[1] * len(columns), gap=24)
    swarms = [
        (lane, column.n or 1, Counter(units.value[units.n == column.n].round(6).tolist()))
        for lane, column in zip(lanes, columns, strict=True)
    ]
    step = min(_step(*swarm) for swarm in swarms)
    for (lane, n, scores), column in zip(swarms, columns, strict=True):
        cut = found.of_machine("threshold", column).estimate
        _draw_mean(slide, lane, height_of(cut), MACHINE)
        _draw_mean(slide, lane, height_of(column.estimate), CLASS)
        dots = [
            dot
            for score, count in sorted(scores.items())
            for dot in _cluster(lane, height_of(score), count, step)
        ]
        slide.dots(dots, DOT, max(SMALLEST_DOT, step - 3))
        size, score = _("%(n)s labels") % {"n": n}, f"R = {parts.two_places(column.estimate)}"
        upper, lower = Box(lane.x - 10, plot.bottom + 16, lane.width + 20, 100).rows(1, 1)
        slide.label(size if len(lanes) < 5 else f"n = {n}", upper, 40, align="middle")
        slide.label(
            score, lower, 40 if len(lanes) < 6 else 34, colour=CLASS, bold=True, align="middle"
        )
        slide.say(
            f"{size}. {_('The class')} {percent(share_right(column.estimate))}, {score}; "
            f"{_('A machine')} {percent(share_right(cut))}"
        )

    keys = Box(legend.x, plot.y, legend.width, plot.height / 2 - 40).rows(1, 1)
    for key, name, colour in zip(
        keys, (_("The class"), _("A machine")), (CLASS, MACHINE), strict=True
    ):
        mark, words = key.columns(1, 3, gap=14)
        _draw_mean(slide, mark, mark.centre[1], colour)
        slide.label(name, words, 40, colour=colour, bold=True)
    slide.label(_("Guessing: 50%"), Box(legend.x, height_of(0) - 25, legend.width, 50), 38)


def _step(lane: Box, n: int, scores: Counter[float]) -> float:
    """How far apart dots can be, if those with one score are to stay near it and in the lane."""
    room, crowd = lane.width - 2 * MARK, max(scores.values())
    level = min(lane.height / n, 2.5 * LARGEST_DOT)
    in_rows = (min(room / ceil(crowd / rows), level / rows) for rows in range(2, 12))
    return min(LARGEST_DOT, max(min(room / crowd, max(level, 20)), *in_rows))


def _cluster(lane: Box, y: float, count: int, step: float) -> Iterator[Point]:
    rows = ceil(count / int((lane.width - 2 * MARK) / step + 1e-6))
    for row in range(rows):
        across = len(range(row, count, rows))
        for place in range(across):
            yield (
                lane.centre[0] + (place - (across - 1) / 2) * step,
                y + (row - (rows - 1) / 2) * step,
            )


def _draw_mean(slide: Slide, lane: Box, y: float, colour: str) -> None:
    """The class's has a disc at its left end, and the machine's a square at its right."""
    slide.line([(lane.x + 4, y), (lane.right - 4, y)], colour, 8)
    x, radius = (lane.x, MARK) if colour == CLASS else (lane.right - MARK, 0)
    slide.rect(Box(x, y - MARK / 2, MARK, MARK), colour, radius=radius)
