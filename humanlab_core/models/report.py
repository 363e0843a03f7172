"""A replay, and a comparison of models, as text, for a terminal."""

from collections.abc import Iterator
from textwrap import fill
from typing import Any

from humanlab_core.models.comparison import ModelComparison
from humanlab_core.models.recording import Recording
from humanlab_core.models.result import Replay
from humanlab_core.models.verdict import verdict
from humanlab_core.reporting.results import Results
from humanlab_core.reporting.text import ALL, WIDTH, aligned, bullets, with_interval
from humanlab_core.stats.measures import MEASURES

SIMULATED = "SIMULATED DATA: the students' answers are not from real people."


def as_text(replay: Replay) -> str:
    parts = [f"The machine “{replay.learner}”, in each student's seat."]
    if replay.people.simulated:
        parts.insert(0, SIMULATED)
    if replay.agreement:
        parts += _measures(replay)
    else:
        parts.append("It gave no answer that counts, so there is nothing to measure.")
    if fits := [fit for fit in replay.details.get("fits", ()) if fit["model"] == replay.learner]:
        parts.append(_parameters(fits))
    if replay.notes:
        parts.append(bullets("Notes", replay.notes))
    return "\n\n".join(parts)


def _measures(replay: Replay) -> Iterator[str]:
    error = "error_both" if replay.trials.both_sides else "error"
    rows = [["measure", "task", "students", "machine"]]
    for measure in "stability", error, "overfitting", "rademacher", "learning_error":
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
    title = "Agreement: how often its likelier answer is the student's. A coin has 0.50.\n"
    yield title + aligned(rows, names=1)


def _by_task(results: Results, measure: str, sizes: set[int]) -> dict[str, str]:
    """Where a size is missing, the cell says which it rests on, since small and large n differ."""
    return {
        pool.task: with_interval(pool.estimate, pool.low, pool.high, ".2f")
        + (
            f" at n = {', '.join(str(cell.n) for cell in pool.cells)}"
            if len(pool.cells) < len(sizes)
            else ""
        )
        for pool in results.pooled
        if pool.measure == measure and pool.task
    }


def _parameters(fits: list[dict[str, Any]]) -> str:
    numbers = [name for name in fits[0] if name not in ("model", "task", "attention", "held_out")]
    rows = [["task", "attention", *numbers]]
    for fit in fits:
        attention = ", ".join(f"{name} {share:.2f}" for name, share in fit["attention"].items())
        rows.append([fit["task"], attention, *(f"{fit[name]:.2f}" for name in numbers)])
    title = "Fitted to the students. `humanlab models` says whether another model fits better."
    return f"{title}\n{aligned(rows, names=2)}"


def comparison_as_text(comparison: ModelComparison, recording: Recording) -> str:
    rows = [["task", "model", "log loss", "behind [interval]", "agreement", "answers"]]
    for row in comparison.rows:
        behind = with_interval(row.behind, row.low, row.high, ".3f") if row.behind else ""
        numbers = f"{row.log_loss:.3f}", behind, f"{row.agreement:.2f}", f"{row.answers:,}"
        rows.append([row.task or ALL, f"{row.model} *" if row.best else row.model, *numbers])
    key = (
        f"Log loss is on held-out draws, and lower is better. * marks a clear winner. “{ALL}” is "
        "the rules together, without random labels."
    )
    parts = [SIMULATED] if recording.students.simulated else []
    sentences = verdict(comparison, {task: task for task in recording.spec.tasks})
    parts += [fill(" ".join(sentences), WIDTH), aligned(rows, names=2), fill(key, WIDTH)]
    return "\n\n".join(parts)
