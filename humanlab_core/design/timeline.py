"""The order of blocks, and the names of their steps. It depends on the design and side alone."""

from typing import Literal, NamedTuple

from humanlab_core.design.random_labels import several_blocks, task_of_side
from humanlab_core.design.screen_reader import is_for_screen_reader
from humanlab_core.design.spec import Spec

SIDES = ("reduced", "full")
BOTH_SIDES = "both"

Names = tuple[str, ...]  # of kinds of step, which are modules in `humanlab_core.steps`


class Slot(NamedTuple):
    """A block's place in the design. `number` counts the tasks of its kind, from 0."""

    kind: Literal["stability", "rademacher"]
    number: int
    side: str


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
    return (*with_the_examples(spec), *filler, "classify", *recall, *describe)


def with_the_examples(spec: Spec) -> Names:
    if spec.gives_feedback:
        return ("ready", "train")
    return ("examples",) if is_for_screen_reader(spec) else ("ready", "study")


def after_the_blocks(spec: Spec) -> Names:
    """A student has finished on reaching the first of these."""
    return ("questions", "done") if spec.closing_questions else ("done",)
