"""The order of blocks and steps. It depends on the design and the side alone."""

from functools import cache
from math import ceil
from statistics import fmean
from typing import Literal, NamedTuple

from humanlab_core.design.random_labels import every_rotation, several_blocks, task_of_side
from humanlab_core.design.spec import Spec
from humanlab_core.steps import kind_named
from humanlab_core.steps.kind import Kind

SIDES = ("reduced", "full")
BOTH_SIDES = "both"
SECONDS_TO_CONSENT = 40  # assumed, like each step's own time

Names = tuple[str, ...]  # of kinds of step, which are modules in `humanlab_core.steps`


class Slot(NamedTuple):
    """A block's place in the design. `number` counts the tasks of its kind, from 0."""

    kind: Literal["stability", "rademacher"]
    number: int
    side: str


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


def seats_of_a_draw(spec: Spec) -> list[tuple[str, int]]:
    """(side, place), in the order of filling: sides alternate, so that a draw pairs early."""
    if spec.one_student_a_draw:
        return [(BOTH_SIDES, 0)]
    return [(side, place) for place in range(spec.students_per_side) for side in SIDES]


def slots(spec: Spec, seat_side: str) -> list[Slot]:
    sides = SIDES if seat_side == BOTH_SIDES else (seat_side,)
    stability = [Slot("stability", k, side) for k in range(len(spec.tasks)) for side in sides]
    if spec.several_random_blocks:
        count = len(several_blocks(spec, 0))
        return stability + [Slot("rademacher", k, sides[-1]) for k in range(count)]
    # A single Rademacher task serves either side, and nobody sits the same one twice.
    sides_by_task = {task_of_side(spec, side): side for side in sides if spec.rademacher}
    return stability + [
        Slot("rademacher", k, side) for k, side in enumerate(sides_by_task.values())
    ]


# A student's place is stored as an index into their steps. So a new step must depend on a new
# setting, which the studies that are under way do not have.


def before_the_blocks(spec: Spec) -> Names:
    return ("instructions", "check") if spec.checks else ("instructions",)


def in_a_block(spec: Spec, slot: Slot) -> Names:
    recall = ("recall",) if spec.recall and slot.kind == "stability" else ()
    filler = ("filler",) if spec.filler_questions else ()
    describe = ("describe",) if spec.describe_random_labels or slot.kind == "stability" else ()
    return ("ready", "study", *filler, "classify", *recall, *describe)


def after_the_blocks(spec: Spec) -> Names:
    """A student has finished on reaching the last of these."""
    return ("questions", "done") if spec.closing_questions else ("done",)


def steps(spec: Spec, seat_side: str) -> tuple[Step, ...]:
    """Everything after consent. Where there are conditions, give `spec.in_condition(…)`."""
    blocks = tuple(in_a_block(spec, slot) for slot in slots(spec, seat_side))
    return in_order(before_the_blocks(spec), blocks, after_the_blocks(spec))


@cache
def in_order(before: Names, blocks: tuple[Names, ...], after: Names) -> tuple[Step, ...]:
    parts = [(None, before), *enumerate(blocks), (None, after)]
    return tuple(Step(kind, block) for block, kinds in parts for kind in kinds)


def assumed_seconds(spec: Spec, seat_side: str, step: Step, n: float) -> float:
    slot = None if step.block is None else slots(spec, seat_side)[step.block]
    return step.plugin.seconds(spec, slot, n)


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
