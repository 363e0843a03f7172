"""Which rule was hardest, and which others cannot be told from it."""

from dataclasses import dataclass
from math import comb

import pandas as pd
from scipy.special import stdtrit

from humanlab_core.stats.effects import FEWEST_UNITS, slope
from humanlab_core.stats.pooling import Pooled, pooled_from
from humanlab_core.stats.units import units_of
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
    return rank_tasks_from(units_of(trials), trials.blocks)


def rank_tasks_from(units: pd.DataFrame, blocks: pd.DataFrame) -> Ranking:
    units = units[units.measure == MEASURE]
    pools = pooled_from(units, blocks)
    tasks = sorted((pool for pool in pools if pool.task), key=lambda pool: -pool.estimate)
    names = [str(pool.task) for pool in tasks]
    easier = [
        name for name in names[1:] if is_harder(units, names[0], name, 0.05 / comb(len(names), 2))
    ]
    return Ranking(tasks, easier)


def is_harder(units: pd.DataFrame, task: str, other: str, level: float) -> bool:
    both = units[units.task.isin([task, other])]
    effect = slope(both, (both.task == task).to_numpy(float), both.n.to_numpy())
    if effect.size is None or effect.standard_error is None or effect.clusters < FEWEST_UNITS:
        return False
    return bool(effect.size > stdtrit(max(effect.df, 1), 1 - level / 2) * effect.standard_error)
