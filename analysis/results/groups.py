"""What the Compare page and a study's Conditions page both show."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple

from humanlab_core.figures import Figure, task_styles
from humanlab_core.figures.groups import group_figure
from humanlab_core.phrases import signed
from humanlab_core.reporting.contrasts import Contrast
from humanlab_core.reporting.group_summary import WORDING, group_statements
from humanlab_core.reporting.groups import NOT_BY_CHANCE, Group
from humanlab_core.reporting.results import Results
from humanlab_core.stats.baselines import commoner_label, independent_mistakes
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.pooling import Pooled


class Difference(NamedTuple):
    """A contrast as a table's cell shows it."""

    effect: str
    interval: list[str]
    differs: bool


class ContrastRow(NamedTuple):
    task: str
    cells: list[Difference | None]


def groups_context(results: Results) -> dict[str, Any]:
    """What compare/_groups.html and compare/_numbers.html read."""
    present = {pool.measure for group in results.groups for pool in group.pooled}
    measures = [name for name in (*WORDING, "overfitting") if name in present]
    tested = [each for each in results.contrasts if each.verdict]
    return {
        "results": results,
        "group_statements": group_statements(results),
        "level": f"{100 * tested[0].confidence:.4g}%" if tested else "",
        "measures": [MEASURES[name] for name in measures],
        "group_rows": [
            (group, [(_overall(group, m), _baseline(group, m)) for m in measures])
            for group in results.groups
        ],
        "contrast_tables": [
            (group.name, list(_contrast_rows(results, group.name, measures)))
            for group in results.groups[1:]
        ],
        "cautions": [each for each in results.group_warnings if each != NOT_BY_CHANCE],
    }


def group_figures(results: Results) -> list[Figure]:
    figure = group_figure(results)
    return [figure] if figure.charts and results.contrasts else []


def _overall(group: Group, measure: str) -> Pooled | None:
    return next(
        (p for p in group.pooled if (p.measure, p.task, p.n) == (measure, None, None)), None
    )


def _baseline(group: Group, measure: str) -> str:
    """Each group has its own, because groups differ in their errors and may in their sizes."""
    if measure == "stability" and (level := independent_mistakes(group.estimates)) is not None:
        return f"independent mistakes alone: {level:.2f}"
    if measure == "rademacher" and (overall := _overall(group, measure)):
        level = fmean(commoner_label(cell.n) for cell in overall.cells)
        return f"commoner label alone: {level:.2f}"
    return ""


def _contrast_rows(results: Results, second: str, measures: list[str]) -> Iterator[ContrastRow]:
    found = {(c.task, c.measure): _shown(c) for c in results.contrasts if c.second == second}
    tasks = list(dict.fromkeys(task for task, measure in found if measure in measures))
    styles = task_styles({task: results.tasks.get(task) for task in tasks if task})
    for task in tasks:
        label = styles[task].label if task else "All tasks"
        yield ContrastRow(label, [found.get((task, measure)) for measure in measures])


def _shown(contrast: Contrast) -> Difference:
    ends = [signed(end) for end in (contrast.low, contrast.high) if end is not None]
    return Difference(signed(contrast.effect), ends, contrast.verdict == "supported")
