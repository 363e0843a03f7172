"""A measure's chart in words: its caption, and its text alternative."""

from collections.abc import Mapping, Sequence

from humanlab_core.reporting.baselines import meaning_with_baseline
from humanlab_core.stats.estimation import Estimate, typical_margin
from humanlab_core.stats.measures import MEASURES


def caption(measure: str, estimates: Sequence[Estimate]) -> str:
    """What the measure means, and how precise its estimates are."""
    meaning, unit = meaning_with_baseline(measure, estimates), MEASURES[measure].unit
    cells = [cell for cell in estimates if cell.measure == measure]
    if not cells:
        return meaning
    margin = typical_margin(cells)
    if margin is None or 2 * sum(cell.low is None for cell in cells) > len(cells):
        return f"{meaning} There is too little data to say how precise it is."
    fewest, most = min(cell.units for cell in cells), max(cell.units for cell in cells)
    count = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return (
        f"{meaning} Each point rests on {count} {unit}{'s' if most > 1 else ''}, "
        f"and a typical one is known to ±{margin:.{2 if margin >= 0.02 else 3}f}."
    )


def alt_text(measure: str, estimates: Sequence[Estimate], labels: Mapping[str, str]) -> str:
    """Where each task's curve starts and ends."""
    sentences = []
    for task, label in labels.items():
        cells = [cell for cell in estimates if (cell.measure, cell.task) == (measure, task)]
        ends = cells[:1] + cells[1:][-1:]
        if ends:
            values = ", and ".join(f"{cell.estimate:.2f} at n = {cell.n}" for cell in ends)
            sentences.append(f"{label}: {values}.")
    title = f"{MEASURES[measure].title} against the number of examples, n."
    return " ".join([title, *(sentences or ["No data yet."])])
