"""Tables with a row for each n and a column for each task."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from humanlab_core.design.spec import Spec
from humanlab_core.reporting.baselines import meaning_with_baseline
from humanlab_core.reporting.results import Results
from humanlab_core.stats.averages import Average
from humanlab_core.stats.estimation import Estimate
from humanlab_core.stats.measures import MEASURES, for_reading
from humanlab_core.stats.pooling import Pooled


class MeasureTable(NamedTuple):
    """What results/_table.html reads."""

    title: str
    meaning: str
    unit: str
    columns: list[str]
    rows: Sequence[tuple[int | str, Sequence[Estimate | Pooled | Average | None]]]


def tasks_for(measure: str, spec: Spec) -> list[str]:
    """The design's tasks that give this measure."""
    if measure == "learning_error":
        return [*spec.tasks, *spec.rademacher]
    return list(spec.rademacher if MEASURES[measure].unit == "student" else spec.tasks)


def tables_of(results: Results, labels: Mapping[str, str]) -> list[MeasureTable]:
    """For answers from several designs: of the tasks and sizes that have data."""
    cells = results.estimates
    random = {cell.task for cell in cells if MEASURES[cell.measure].unit == "student"}
    tasks, sizes = {cell.task for cell in cells} - random, {cell.n for cell in cells}
    union = Spec("", "", tasks=[*tasks], rademacher=[*random], sizes=[*sizes])
    return measure_tables(union, cells, labels, results.pooled)


def measure_tables(
    spec: Spec,
    estimates: Sequence[Estimate],
    labels: Mapping[str, str],
    pooled: Sequence[Pooled] = (),
) -> list[MeasureTable]:
    """One for each measure that has data. It has every cell of the design, empty ones too.

    `pooled` adds a row for all sizes and a column for all tasks, where there are several.
    """
    every: list[Estimate | Pooled] = [*estimates, *pooled]
    cells = {(cell.measure, cell.task, cell.n): cell for cell in every}
    made = []
    for name in for_reading(cell.measure for cell in estimates):
        measure = MEASURES[name]
        tasks: list[str | None] = [task for task in labels if task in tasks_for(name, spec)]
        sizes: list[int | None] = [*sorted(spec.sizes)]
        for several in tasks, sizes:
            if pooled and len(several) > 1:
                several.append(None)
        rows = [(n or "All", [cells.get((name, task, n)) for task in tasks]) for n in sizes]
        columns = [labels[task] if task else "All tasks" for task in tasks]
        meaning = meaning_with_baseline(name, estimates)
        made.append(MeasureTable(measure.title, meaning, measure.unit, columns, rows))
    return made
