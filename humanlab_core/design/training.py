"""Training with feedback: the order of each round, and how many guesses a design asks for."""

from collections.abc import Sequence
from random import Random

from humanlab_core.design.random_labels import every_rotation
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import seats_of_a_draw, slots

MOST_GUESSES = 1000  # of one student

Rounds = list[list[int]]  # for each round, the places of the examples in the order of showing


def order_of_rounds(spec: Spec, rng: Random, labels: Sequence[int]) -> Rounds:
    """Each round is shuffled afresh. If they are blocked, one coin chooses the first group."""
    rounds = [rng.sample(range(len(labels)), len(labels)) for _ in range(spec.rounds)]
    if spec.example_order == "shuffled":
        return rounds
    first = rng.choice((1, -1))
    return [sorted(order, key=lambda place: labels[place] != first) for order in rounds]


def most_guesses(spec: Spec) -> int:
    """Those of a student in the longest seat. Give `spec.in_condition(…)`.

    >>> from humanlab import study_design
    >>> most_guesses(study_design(training="feedback", rounds=2, sizes=[5, 10]))
    100
    """
    if not spec.gives_feedback:
        return 0
    n, longest_side = max(spec.sizes), seats_of_a_draw(spec)[-1][0]
    blocks = slots(spec, longest_side)
    examples = sum(n - (slot.side == "reduced") for slot in blocks if slot.kind == "stability")
    if spec.several_random_blocks:
        examples += max(sum(block.n for block in rotation) for rotation in every_rotation(spec))
    else:
        examples += sum(n for slot in blocks if slot.kind == "rademacher")
    return spec.rounds * examples
