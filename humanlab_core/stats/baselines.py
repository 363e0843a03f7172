"""What the measures would be with no memory, and with no effect of the examples."""

from collections.abc import Iterable
from math import exp, lgamma, log
from statistics import fmean
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The figures load this module, and should not wait for pandas.
    from humanlab_core.stats.estimation import Estimate


def commoner_label(n: int) -> float:
    """The Rademacher complexity of giving every example its sample's commoner label.

    It is E|Σσ|/n, which is the chance that the other n − 1 flips are as even as they can be.

    >>> [round(commoner_label(n), 6) for n in (3, 10, 25)]
    [0.5, 0.246094, 0.16118]
    """
    heads, tails = (n - 1) // 2, n // 2
    return exp(lgamma(n) - lgamma(heads + 1) - lgamma(tails + 1) - (n - 1) * log(2))


def independent_mistakes(estimates: Iterable["Estimate"]) -> float | None:
    """Stability over all its cells, had the two sides merely erred independently.

    With errors a and b in a cell, they would disagree a (1 − b) + b (1 − a) of the time. It is
    None if a cell has no error, as when its probes have no true label.
    """
    values = {(cell.measure, cell.task, cell.n): cell.estimate for cell in estimates}
    levels = []
    for task, n in [key[1:] for key in values if key[0] == "stability"]:
        if (mean := values.get(("error_both", task, n))) is None:
            return None
        full = values["error", task, n]
        reduced = min(max(2 * mean - full, 0), 1)  # `error` also counts draws with one side
        full = 2 * mean - reduced
        levels.append(reduced * (1 - full) + full * (1 - reduced))
    return fmean(levels) if levels else None
