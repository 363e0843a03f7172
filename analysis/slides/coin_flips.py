"""The labels that were coin flips: a dot for each student, against the commoner label."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from analysis.results.shown import counted_blocks
from analysis.slides import parts
from analysis.slides.class_results import ClassResults
from analysis.slides.slide import Slide, body
from humanlab_core.reporting.scores import no_memory, share_right
from humanlab_core.stats.disclosure import Score

MOST_COLUMNS = 7
# The dots' sizes, each with the most that a chart holds at that size.
DOT_SIZES = {"large": 60, "medium": 240, "small": 900}


class Column(NamedTuple):
    """`levels` has the dots at each percentage of labels right, from 100 down to 0."""

    label: str
    complexity: str
    of_class: float
    no_memory: float
    levels: list[range]


def coin_flip_slides(found: ClassResults) -> Iterator[Slide]:
    if not found.spec.rademacher:
        return
    heading = "coin-flips", _("Rademacher complexity"), _("These labels were coin flips")
    notes = [_("The last sets had no rule. Ask who thought that they had found one.")]
    overall = found.of_class("rademacher")
    if overall is None:
        told = _(
            "The last sets had no rule at all: a coin put each example in its group. How "
            "well a learner fits such noise is its Rademacher complexity."
        )
        yield Slide(*heading, body("text", text=told), notes=notes)
        return
    by_size = list(found.by_size("rademacher", None).values())
    columns = _columns(found, parts.spread(by_size, MOST_COLUMNS) or [overall])
    dots = len(columns) * max(sum(map(len, column.levels)) for column in columns)
    size = next((name for name, most in DOT_SIZES.items() if dots <= most), "tiny")
    captions = [_("R measures fitting noise: it is 0 for guessing, and 1 for every label right.")]
    if dots:
        captions.insert(
            0,
            _("Each dot is one student on one set. Picking the bigger group needs no memory."),
        )
    notes += [
        _("A few labels can be memorised, whatever they are. Ask what happens with more."),
        _(
            "The lines are means. The level to beat is always picking the bigger group, "
            "not guessing."
        ),
    ]
    if found.spec.sampling == "iid":
        notes.append(
            _(
                "An item could come twice with different labels, so even a perfect memory may "
                "miss some."
            )
        )
    yield Slide(*heading, body("dots", columns=columns, size=size), captions, notes)


def _columns(found: ClassResults, scores: Sequence[Score]) -> list[Column]:
    units, sizes = found.units[found.units.measure == "rademacher"], found.spec.sizes
    # The mean would give away a missing dot, so there are dots for everyone or for nobody.
    all_agreed = found.blocks.count() == counted_blocks(found.study).count()
    columns = []
    for score in scores:
        values = units.value[units.n == score.n] if score.n else units.value
        at = Counter(round(100 * share_right(value)) for value in values if all_agreed)
        n = score.n or f"{min(sizes)}–{max(sizes)}"
        column = Column(
            label=_("%(n)s labels") % {"n": n} if len(scores) < 5 else f"n = {n}",
            complexity=parts.two_places(score.estimate),
            of_class=share_right(score.estimate),
            no_memory=no_memory(score),
            levels=[range(at[percent]) for percent in range(100, -1, -1)],
        )
        columns.append(column)
    return columns
