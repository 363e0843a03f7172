"""A student's steps from first to last, and how long they take."""

from functools import cache
from math import ceil
from statistics import fmean
from typing import NamedTuple

from humanlab_core.design import timeline
from humanlab_core.design.random_labels import every_rotation
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import BOTH_SIDES, Names, slots
from humanlab_core.steps import kind_named
from humanlab_core.steps.kind import Kind

SECONDS_TO_CONSENT = 40  # assumed, like each step's own time


class Step(NamedTuple):
    kind: str
    block: int | None = None

    @property
    def plugin(self) -> Kind:
        return kind_named(self.kind)

    @property
    def title(self) -> str:
        return self.plugin.title

    @property
    def on_the_clock(self) -> bool:
        return self.plugin.on_the_clock


def steps(spec: Spec, seat_side: str) -> tuple[Step, ...]:
    """Everything after consent. Where there are conditions, give `spec.in_condition(…)`."""
    blocks = tuple(timeline.in_a_block(spec, slot) for slot in slots(spec, seat_side))
    return in_order(timeline.before_the_blocks(spec), blocks, timeline.after_the_blocks(spec))


@cache
def in_order(before: Names, blocks: tuple[Names, ...], after: Names) -> tuple[Step, ...]:
    parts = [(None, before), *enumerate(blocks), (None, after)]
    return tuple(Step(kind, block) for block, kinds in parts for kind in kinds)


def stated_minutes(spec: Spec) -> int:
    """The one length that every page gives for a study: that of its longest seat, rounded up."""
    return ceil(minutes_needed(spec, max(spec.sizes)))


def minutes_needed(spec: Spec, n: float | None = None) -> float:
    """A student's time at the assumed paces: on average, or at most in a draw of size `n`."""
    if spec.conditions:
        each = [minutes_needed(sat, n) for sat in spec.by_condition.values()]
        return fmean(each) if n is None else max(each)
    size = {"stability": fmean(spec.sizes) if n is None else n}
    size["rademacher"] = size["stability"]
    if spec.several_random_blocks:
        means = [fmean(block.n for block in blocks) for blocks in every_rotation(spec)]
        size["rademacher"] = fmean(means) if n is None else max(means)
    longest_side = BOTH_SIDES if spec.one_student_a_draw else "full"
    blocks, seconds = slots(spec, longest_side), float(SECONDS_TO_CONSENT)
    for step in steps(spec, longest_side):
        slot = None if step.block is None else blocks[step.block]
        seconds += step.plugin.seconds(spec, slot, size[slot.kind if slot else "stability"])
    return seconds / 60
