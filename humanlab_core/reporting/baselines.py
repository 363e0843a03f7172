"""The level that a measure must be read against, as a sentence to stand beside its numbers."""

from collections.abc import Collection, Sequence

from humanlab_core.stats.baselines import commoner_label, independent_mistakes
from humanlab_core.stats.estimation import Estimate
from humanlab_core.stats.measures import MEASURES


def meaning_with_baseline(measure: str, estimates: Sequence[Estimate]) -> str:
    return f"{MEASURES[measure].meaning} {baseline_in_words(measure, estimates)}".rstrip()


def baseline_in_words(measure: str, estimates: Sequence[Estimate]) -> str:
    """Empty if the measure has none."""
    if measure == "stability" and (level := independent_mistakes(estimates)) is not None:
        return f"Independent mistakes alone would give {level:.2f} overall."
    if measure == "rademacher" and (sizes := {c.n for c in estimates if c.measure == measure}):
        return commoner_label_in_words(sizes)
    return ""


def commoner_label_in_words(sizes: Collection[int]) -> str:
    ends = (f"{commoner_label(n):.2f} at n = {n}" for n in sorted({min(sizes), max(sizes)}))
    return f"Answering a sample's commoner label, with no memory, gives {' and '.join(ends)}."
