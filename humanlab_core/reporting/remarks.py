"""The paper's two remarks that are described, and not tested."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import correlation, fmean

from humanlab_core.design.tasks import Task
from humanlab_core.phrases import signed
from humanlab_core.stats.estimation import Estimate

FEWEST_POINTS = 4
FEWEST_SIZES = 5  # for a curve that could be seen to oscillate
TOO_LITTLE = "Here there is too little data to describe that."


def remarks(estimates: Sequence[Estimate], tasks: Mapping[str, Task]) -> list[str]:
    """As in the contrasts, a rule takes part only if it has a difficulty."""
    tasks = {name: task for name, task in tasks.items() if task.difficulty or not task.rule}
    cells = [cell for cell in estimates if cell.task in tasks]
    unrelated = "The paper found Rademacher complexity unrelated to error. "
    said = [unrelated + _rademacher_and_error(cells, tasks)]
    if len({cell.n for cell in cells if cell.measure == "error"}) >= FEWEST_SIZES:
        oscillates = "The paper found that error oscillates more in simple tasks. "
        said.append(oscillates + _oscillation(cells, tasks))
    return said


def _rademacher_and_error(estimates: list[Estimate], tasks: Mapping[str, Task]) -> str:
    complexity = {
        (tasks[cell.task].domain, cell.n): cell.estimate
        for cell in estimates
        if cell.measure == "rademacher"
    }
    points = [
        (complexity[key], cell.estimate)
        for cell in estimates
        if cell.measure == "error" and (key := (tasks[cell.task].domain, cell.n)) in complexity
    ]
    if len(points) < FEWEST_POINTS:
        return TOO_LITTLE
    complexities, errors = zip(*points, strict=True)
    if len(set(complexities)) == 1 or len(set(errors)) == 1:
        return "Here one of the two never varies."
    return (
        f"Here, matched by domain and n, they correlate at "
        f"{signed(correlation(complexities, errors))} over {len(points)} cells. That is not a test."
    )


def _oscillation(estimates: list[Estimate], tasks: Mapping[str, Task]) -> str:
    """The mean distance of a point from the midpoint of its neighbours: 0 for a steady fall."""
    curves = defaultdict(list)
    for cell in estimates:
        if cell.measure == "error":
            curves[cell.task].append(cell.estimate)
    swings = defaultdict(list)
    for task, curve in curves.items():
        for before, point, after in zip(curve, curve[1:], curve[2:], strict=False):
            swings[tasks[task].difficulty].append(abs(point - (before + after) / 2))
    if not (swings["simple"] and swings["difficult"]):
        return TOO_LITTLE
    return (
        f"Here a point strays from its two neighbours by {fmean(swings['simple']):.2f} on average "
        f"in simple tasks, and by {fmean(swings['difficult']):.2f} in difficult ones. "
        "That is not a test, and chance alone makes curves oscillate."
    )
