"""A replay as text, for a terminal."""

from collections.abc import Iterator
from textwrap import fill
from typing import Any

from humanlab_core.models.fitting import COIN
from humanlab_core.models.result import Replay
from humanlab_core.reporting.results import Results
from humanlab_core.reporting.text import ALL, WIDTH, aligned, bullets, with_interval
from humanlab_core.stats.measures import MEASURES


def as_text(replay: Replay) -> str:
    parts = [f"The machine “{replay.learner}”, in each student's seat."]
    if replay.people.simulated:
        parts.insert(0, "SIMULATED DATA: the students' answers are not from real people.")
    if replay.agreement:
        parts += _measures(replay)
    else:
        parts.append("It gave no answer that counts, so there is nothing to measure.")
    if replay.details.get("fits"):
        parts += _models(replay.details["fits"], replay.details["comparison"])
    if replay.notes:
        parts.append(bullets("Notes", replay.notes))
    return "\n\n".join(parts)


def _measures(replay: Replay) -> Iterator[str]:
    error = "error_both" if replay.trials.both_sides else "error"
    rows = [["measure", "task", "students", "machine"]]
    for measure in "stability", error, "overfitting", "rademacher":
        sizes = {cell.n for cell in replay.people.estimates if cell.measure == measure}
        students, machine = (_by_task(r, measure, sizes) for r in (replay.people, replay.results))
        rows += [
            [MEASURES[measure].title, task, cell, machine.get(task, "no data")]
            for task, cell in students.items()
        ]
    yield (
        "Each is a mean over the sizes, with its [95% interval]. --json gives every size.\n"
        + aligned(rows, names=2)
    )
    rows = [
        [each.task, with_interval(each.estimate, each.low, each.high, ".2f")]
        for each in replay.agreement
    ]
    title = "Agreement: the share of its answers that equal the student's. A coin has 0.50.\n"
    if replay.answers.chances is not None:
        title += "Its answers are drawn by chance, which lowers this. Judge it by “held out”.\n"
    yield title + aligned(rows, names=1)


def _by_task(results: Results, measure: str, sizes: set[int]) -> dict[str, str]:
    """Where a size is missing, the cell says which it rests on, since small and large n differ."""
    return {
        pool.task: with_interval(pool.estimate, pool.low, pool.high, ".2f")
        + f" at n = {', '.join(str(cell.n) for cell in pool.cells)}"
        * (len(pool.cells) < len(sizes))
        for pool in results.pooled
        if pool.measure == measure and pool.task
    }


def _models(fits: list[dict[str, Any]], comparisons: list[dict[str, Any]]) -> Iterator[str]:
    rows = [["task", "model", "attention", "sensitivity", "guessing", "held out"]]
    for fit in fits:
        attention = ", ".join(f"{name} {share:.2f}" for name, share in fit["attention"].items())
        numbers = f"{fit['sensitivity']:.1f}", f"{fit['guessing']:.2f}", f"{fit['held_out']:.3f}"
        rows.append([fit["task"], fit["model"], attention, *numbers])
    title = (
        "Both models, fitted to the students. “Held out” is the mean log-likelihood of an answer "
        f"in draws that the fit did not see: higher is better, and a coin has {COIN:.3f}."
    )
    yield f"{fill(title, WIDTH)}\n{aligned(rows, names=3)}"
    rows = [["task", "better", "exemplar minus prototype", "draws"]]
    for each in comparisons:
        lead = with_interval(each["difference"], each["low"], each["high"], "+.3f")
        rows.append(
            [each["task"] or ALL, each["better"] or "cannot tell", lead, str(each["units"])]
        )
    yield f"Which predicts the held-out draws better?\n{aligned(rows, names=2)}"
