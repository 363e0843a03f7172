"""The kinds of effect that a claim can predict. None knows any task or domain by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from humanlab_core.design.tasks import Task
from humanlab_core.stats.effects import Effect, association, slope

Factor = Literal["domain", "difficulty"]
UnitsByMeasure = Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class FactorEffect:
    """A factor's second level minus its first, among cells with the same n and `within`."""

    measure: str
    factor: Factor
    levels: tuple[str, str]
    within: Factor

    def effect(self, units: UnitsByMeasure, tasks: Mapping[str, Task]) -> Effect:
        measured = units[self.measure]
        names, strata = measured.task.cat.categories.tolist(), list[str]()
        level, within = np.full(len(names), -1.0), np.zeros(len(names), np.int64)
        for index, task in enumerate(map(tasks.get, names)):
            if task and getattr(task, self.factor) in self.levels and getattr(task, self.within):
                level[index] = self.levels.index(getattr(task, self.factor))
                strata.append(getattr(task, self.within))
                within[index] = strata.index(strata[-1])
        code = measured.task.cat.codes.to_numpy()
        stratum, compared = within[code] * 2**32 + measured.n.to_numpy(), level[code] >= 0
        return slope(
            measured.take(np.flatnonzero(compared)), level[code][compared], stratum[compared]
        )


@dataclass(frozen=True)
class Trend:
    """The change within a task when n doubles: the slope on log₂ n."""

    measure: str

    def effect(self, units: UnitsByMeasure, tasks: Mapping[str, Task]) -> Effect:
        measured = units[self.measure]
        return slope(measured, np.log2(measured.n.to_numpy()), measured.task.cat.codes.to_numpy())


@dataclass(frozen=True)
class Correlation:
    """The correlation of two measures across cells."""

    first: str
    second: str

    def effect(self, units: UnitsByMeasure, tasks: Mapping[str, Task]) -> Effect:
        return association(units[self.first], units[self.second])
