"""Which rule was hardest, and which others cannot be told from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import comb

from scipy.special import stdtrit

from humanlab_core.stats.effects import FEWEST_UNITS, slope
from humanlab_core.stats.pooling import Pooled, pooled_from
from humanlab_core.stats.units import Units, units_of
from humanlab_core.trials.table import Trials

MEASURE = "error_both"


@dataclass(frozen=True)
class Ranking:
    """`tasks` are pooled over sizes, hardest first. `easier` are clearly easier than the first."""

    tasks: list[Pooled]
    easier: list[str]


def rank_tasks(trials: Trials) -> Ranking:
    """Orders the tasks by `error_both`, and tests the first against each of the others.

    A test compares cells of the same n, by `effects.slope`, so a draw's students are set against
    themselves. The data chose the first task, so the level is 5% divided by the number of all
    pairs of tasks (Bonferroni). Equally hard tasks are then told apart in at most 5% of studies.

    Examples
    --------
    >>> from humanlab import simulate_trials, study_design
    >>> design = study_design(preset="precise", tasks=["SSS", "SSD"])
    >>> ranking = rank_tasks(simulate_trials(design, students=100, learner="threshold"))
    >>> ranking.tasks[0].task, ranking.easier
    ('SSD', ['SSS'])
    """
    return rank_tasks_from(units_of(trials), trials)


def rank_tasks_from(units: Mapping[str, Units], trials: Trials) -> Ranking:
    pools = pooled_from({MEASURE: units[MEASURE]}, trials)
    tasks = sorted((pool for pool in pools if pool.task), key=lambda pool: -pool.estimate)
    positions = [trials.task_names.index(str(pool.task)) for pool in tasks]
    easier = [
        trials.task_names[other]
        for other in positions[1:]
        if is_harder(units[MEASURE], positions[0], other, 0.05 / comb(len(tasks), 2))
    ]
    return Ranking(tasks, easier)


def is_harder(units: Units, task: int, other: int, level: float) -> bool:
    both = units.where((units.task == task) | (units.task == other))
    effect = slope(both, (both.task == task).astype(float), both.n)
    if effect.size is None or effect.standard_error is None or effect.clusters < FEWEST_UNITS:
        return False
    return bool(effect.size > stdtrit(max(effect.df, 1), 1 - level / 2) * effect.standard_error)
