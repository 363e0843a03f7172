"""The kinds of comparison that a claim can make. None knows any task or domain by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from humanlab_core.design.tasks import Task
from humanlab_core.stats.effects import Effect, association, slope
from humanlab_core.stats.units import Units
from humanlab_core.trials.grouping import Groups

Factor = Literal["domain", "difficulty"]
# The definition of the task at each position of `Trials.task_names`, if it has one.
Definitions = Sequence[Task | None]


@dataclass(frozen=True)
class FactorEffect:
    """A factor's second level minus its first, among cells with the same n and `within`."""

    measure: str
    factor: Factor
    levels: tuple[str, str]
    within: Factor

    def effect(self, units: Mapping[str, Units], tasks: Definitions) -> Effect:
        level = np.full(len(tasks), -1)
        stratum = [""] * len(tasks)
        for index, task in enumerate(tasks):
            if task and getattr(task, self.factor) in self.levels and getattr(task, self.within):
                level[index] = self.levels.index(getattr(task, self.factor))
                stratum[index] = getattr(task, self.within)
        compared = units[self.measure].where(level[units[self.measure].task] >= 0)
        strata = Groups(Groups(np.array(stratum)).of_row[compared.task], compared.n)
        return slope(compared, level[compared.task].astype(float), strata.of_row)


@dataclass(frozen=True)
class Trend:
    """The change within a task when n doubles: the slope on log₂ n."""

    measure: str

    def effect(self, units: Mapping[str, Units], tasks: Definitions) -> Effect:
        measured = units[self.measure]
        return slope(measured, np.log2(measured.n), measured.task)


@dataclass(frozen=True)
class Correlation:
    """The correlation of two measures across cells."""

    first: str
    second: str

    def effect(self, units: Mapping[str, Units], tasks: Definitions) -> Effect:
        return association(units[self.first], units[self.second])
