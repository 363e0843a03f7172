"""What each measure is called, means and can be."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from humanlab_core.trials.columns import IN_DRAWS


@dataclass(frozen=True)
class Measure:
    """To add one, list it in `MEASURES` and give its formula in `units.py`. The rest follows.

    A measure that `is_difference` is near 0 in most draws, and gets `difference_interval`.
    A task with trials of its `kinds` is expected to give it.
    """

    title: str
    meaning: str
    range: tuple[float, float]
    unit: Literal["draw", "student"] = "draw"
    is_difference: bool = False
    kinds: tuple[str, ...] = IN_DRAWS


MEASURES = {
    "stability": Measure(
        "Stability",
        "How often two students answer differently when one of them studied one more example; "
        "lower is more stable.",
        (0, 1),
    ),
    "stability_floor": Measure(
        "Stability floor",
        "How often two students answer differently after studying the very same examples.",
        (0, 1),
    ),
    "stability_excess": Measure(
        "Stability excess",
        "Stability minus its floor: the square of the shift that the extra example makes in the "
        "chance of an answer.",
        (-0.5, 1),
        is_difference=True,
    ),
    "error": Measure(
        "Error",
        "How often students who studied all n examples put a probe in the wrong category.",
        (0, 1),
    ),
    "error_both": Measure(
        "Error, both sides",
        "Error averaged over the students who studied n examples and those who studied n − 1.",
        (0, 1),
    ),
    "studied_error": Measure(
        "Error on studied items",
        "How often students get wrong an example that they studied, asked among the probes.",
        (0, 1),
    ),
    "overfitting": Measure(
        "Overfitting",
        "Error on new items minus error on studied ones: how much better students do on what "
        "they have seen.",
        (-1, 1),
        is_difference=True,
    ),
    "training_error": Measure(
        "Training error",
        "How often students who studied all n examples get one of those examples wrong.",
        (0, 1),
    ),
    "gap": Measure(
        "Generalisation gap",
        "Error minus training error: how much worse students do on probes than on their examples.",
        (-1, 1),
        is_difference=True,
    ),
    "rademacher": Measure(
        "Rademacher complexity",
        "How well students reproduce random labels: 1 is every label right, and 0 is guessing.",
        (-1, 1),
        "student",
        kinds=("rademacher",),
    ),
    "rademacher_abs": Measure(
        "Rademacher complexity, absolute",
        "Twice the size of each student's Rademacher score, whatever its sign; "
        "even guessing scores above 0.",
        (0, 2),
        "student",
        kinds=("rademacher",),
    ),
    "learning_error": Measure(
        "Learning error",
        "How often students guess an example’s category wrong in training, before its feedback.",
        (0, 1),
        kinds=("training",),
    ),
}


def for_reading(measures: Iterable[str]) -> list[str]:
    """Those that pages and text show, each once. The JSON has them all."""
    names = dict.fromkeys(measures)
    left_out = {"rademacher_abs", "gap"} if "overfitting" in names else {"rademacher_abs"}
    return [name for name in names if name not in left_out]
