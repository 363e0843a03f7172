"""The level that a measure must be read against, as a sentence to stand beside its numbers."""

from collections.abc import Collection, Sequence

from humanlab_core.stats.baselines import commoner_label, independent_mistakes
from humanlab_core.stats.estimation import Estimate
from humanlab_core.stats.measures import MEASURES


def meaning_with_baseline(measure: str, estimates: Sequence[Estimate]) -> str:
    meaning = MEASURES[measure].meaning
    if measure == "stability" and (level := independent_mistakes(estimates)) is not None:
        return f"{meaning} Independent mistakes alone would give {level:.2f} overall."
    if measure == "rademacher" and (sizes := {c.n for c in estimates if c.measure == measure}):
        return f"{meaning} {commoner_label_in_words(sizes)}"
    return meaning


def commoner_label_in_words(sizes: Collection[int]) -> str:
    ends = (f"{commoner_label(n):.2f} at n = {n}" for n in sorted({min(sizes), max(sizes)}))
    return f"Answering a sample's commoner label, with no memory, gives {' and '.join(ends)}."
