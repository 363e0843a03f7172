"""Results as text, for a terminal or for a program."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import fill

from humanlab_core.phrases import counted, listed
from humanlab_core.reporting.baselines import meaning_with_baseline
from humanlab_core.reporting.contrasts import Contrast
from humanlab_core.reporting.findings import CONFIDENCE
from humanlab_core.reporting.results import Results
from humanlab_core.stats.contrasts import TESTED
from humanlab_core.stats.estimation import Estimate
from humanlab_core.stats.measures import MEASURES, for_reading
from humanlab_core.stats.pooling import Pooled

WIDTH = 100
TASKS_ACROSS = 4
ALL = "all"


def as_json(results: Results) -> str:
    return json.dumps(results.as_dict(), indent=2, allow_nan=False)


def as_text(results: Results) -> str:
    parts = []
    if results.simulated:
        parts.append("SIMULATED DATA: these answers are not from real students.")
    if results.estimates:
        parts += [*_measures(results), *_curves(results), *_findings(results), *_groups(results)]
    else:
        parts.append("There are no answers to measure.")
    if results.warnings:
        parts.append(bullets("Warnings", results.warnings))
    return "\n\n".join(parts)


def _measures(results: Results) -> Iterator[str]:
    estimates = results.estimates
    if results.by:
        yield f"First all the answers pooled; the groups, by {results.by}, come after the findings."
    yield (
        "Each cell gives the estimate, its [95% interval] and how many draws or students it has."
        + (f"\nThe row `{ALL}` is the mean over a task's sizes." if results.pooled else "")
    )
    for name in for_reading(cell.measure for cell in estimates):
        measure, cells = MEASURES[name], [cell for cell in estimates if cell.measure == name]
        meaning = meaning_with_baseline(name, estimates)
        yield f"{measure.title} ({name}), over {measure.unit}s\n{fill(meaning, WIDTH)}"
        tasks = [list(of_task) for _, of_task in groupby(cells, lambda cell: cell.task)]
        pools = {
            pool.task: pool for pool in results.pooled if (pool.measure, pool.n) == (name, None)
        }
        for start in range(0, len(tasks), TASKS_ACROSS):
            yield _grid(tasks[start : start + TASKS_ACROSS], pools)
        if len(tasks) > 1 and (overall := pools.get(None)):
            empty = len(overall.missing)
            lacking = f", without {counted(empty, 'empty cell')}" if empty else ""
            yield f"Over all tasks and sizes{lacking}: {_cell(overall)}"
    measured = {cell.measure for cell in estimates}
    if "stability" in measured and "stability_floor" not in measured:
        yield fill(
            "Stability cannot be split into floor and excess: that needs two students on each "
            "side of a draw, as in the `precise` preset.",
            WIDTH,
        )


def _curves(results: Results) -> Iterator[str]:
    if not results.stages:
        return
    yield "Learning curves: the share of guesses wrong, over all sizes. The JSON has each n."
    stages = sorted({point.stage for curve in results.stages.values() for point in curve})
    where = [["round", "guess"], *([str(s.round), s.label if s.first else ALL] for s in stages)]
    columns = []
    for task, curve in results.stages.items():
        texts = {p.stage: with_interval(p.estimate, p.low, p.high, ".2f") for p in curve}
        columns.append([task, *(texts.get(stage, "no data") for stage in stages)])
    for start in range(0, len(columns), TASKS_ACROSS):
        rows = zip(where, *columns[start : start + TASKS_ACROSS], strict=True)
        yield aligned([[*place, *cells] for place, *cells in rows])


def _grid(tasks: list[list[Estimate]], pools: dict[str | None, Pooled]) -> str:
    sizes: list[int | None] = [*sorted({cell.n for cells in tasks for cell in cells})]
    if len(sizes) > 1 and pools:
        sizes.append(None)
    columns = [["n", *(str(n or ALL) for n in sizes)]]
    for cells in tasks:
        task = cells[0].task
        shown: list[Estimate | Pooled] = [*cells, *([pools[task]] if pools else [])]
        digits = max(len(str(cell.units)) for cell in shown)
        texts = {cell.n: _cell(cell, digits) for cell in shown}
        columns.append([task, *(texts.get(n, "no data") for n in sizes)])
    return aligned(list(zip(*columns, strict=True)))


def aligned(rows: Sequence[Sequence[str]], names: int = 0) -> str:
    """The first few columns hold `names`, and are set to the left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<" * names + ">" * (len(widths) - names)
    lines = (zip(row, sides, widths, strict=True) for row in rows)
    return "\n".join("  ".join(f"{a:{side}{w}}" for a, side, w in line).rstrip() for line in lines)


def _cell(cell: Estimate | Pooled, digits: int = 1) -> str:
    style = "+.2f" if MEASURES[cell.measure].range[0] < 0 else ".2f"
    return f"{with_interval(cell.estimate, cell.low, cell.high, style)} {cell.units:{digits}}"


def with_interval(value: float, low: float | None, high: float | None, style: str) -> str:
    interval = "too few" if low is None else f"{low:{style}},{high:{style}}"
    return f"{value:{style}} [{interval}]"


def _groups(results: Results) -> Iterator[str]:
    if not results.groups:
        return
    overall = {
        (group.name, pool.measure): pool
        for group in results.groups
        for pool in group.pooled
        if pool.task is None and pool.n is None
    }
    measures = [name for name in TESTED if any(name == measure for _, measure in overall)]
    digits = max((len(str(pool.units)) for pool in overall.values()), default=1)
    rows = [[str(results.by), "students", *measures]]
    for group in results.groups:
        pools = [overall.get((group.name, measure)) for measure in measures]
        cells = [_cell(pool, digits) if pool else "no data" for pool in pools]
        rows.append([group.name, f"{group.students:,}", *cells])
    yield f"Groups, by {results.by}: each over all of its own tasks and sizes\n{aligned(rows, 1)}"
    for second, contrasts in groupby(results.contrasts, lambda contrast: contrast.second):
        title = f"Contrasts: {second} minus {results.groups[0].name}, over the cells that both have"
        yield f"{title}\n{_contrast_grid(list(contrasts))}"
    if tested := [contrast for contrast in results.contrasts if contrast.verdict]:
        yield _verdicts(tested, results)


def _contrast_grid(contrasts: list[Contrast]) -> str:
    """The measures that are tested, if there are any. The JSON has every measure."""
    present = list(dict.fromkeys(contrast.measure for contrast in contrasts))
    measures = [name for name in present if name in TESTED] or present
    texts = {
        (each.task, each.measure): with_interval(each.effect, each.low, each.high, "+.2f")
        for each in contrasts
        if each.measure in measures
    }
    tasks = sorted(dict.fromkeys(task for task, _ in texts), key=lambda task: task is None)
    rows = [[task or ALL, *(texts.get((task, name), "") for name in measures)] for task in tasks]
    return aligned([["task", *measures], *rows], 1)


def _verdicts(tested: list[Contrast], results: Results) -> str:
    title = "Do the groups differ?"
    if results.simulated:
        title += " (from simulated data)"
    if results.provisional:
        title += " (provisional: answers may still come in)"
    note = (
        f"Only the rows `{ALL}` of {listed(dict.fromkeys(each.measure for each in tested))} are "
        f"tested. Their ranges are {100 * tested[0].confidence:.4g}% intervals, so that all hold "
        "together 95% of the time; a single task's is a 95% interval. NO CLEAR DIFFERENCE does "
        "not show that the groups are alike."
    )
    said = {"supported": "THEY DIFFER", "not enough data": "NO CLEAR DIFFERENCE"}
    items = [f"{said[str(each.verdict)]}: {each.sentence}" for each in tested]
    return bullets(f"{title}\n{fill(note, WIDTH)}", items)


def _findings(results: Results) -> Iterator[str]:
    title = "Findings from simulated data" if results.simulated else "Findings"
    if results.provisional:
        title += " (provisional: answers may still come in)"
    note = f"Each range is a {CONFIDENCE:.1%} interval, so that all hold together 95% of the time."
    tested = [each for each in results.findings if each.effect is not None]
    items = [f"{each.verdict.upper()}: {each.claim} {each.sentence}" for each in tested]
    if untested := len(results.findings) - len(tested):
        items.append(
            f"{untested} of the {len(results.findings)} claims cannot be tested: the tasks or "
            "sizes to compare are not in the design, or have no answers."
        )
    yield bullets(f"{title}\n{note}" if tested else title, items)
    yield bullets("Remarks", results.remarks)


def bullets(title: str, items: list[str]) -> str:
    lines = (fill(item, WIDTH, initial_indent="- ", subsequent_indent="  ") for item in items)
    return "\n".join([title, *lines])
