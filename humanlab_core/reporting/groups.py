"""A table split into its studies or its conditions, and the groups compared."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from humanlab_core.arrays import Ints
from humanlab_core.design.value_checks import shown
from humanlab_core.errors import InputError
from humanlab_core.phrases import listed
from humanlab_core.stats.contrasts import TESTED, Contrast, Sample, contrasts_from
from humanlab_core.stats.estimation import Estimate, estimates_from
from humanlab_core.stats.pooling import Cell, Pooled
from humanlab_core.stats.units import units_of
from humanlab_core.trials.grouping import Groups
from humanlab_core.trials.large_tables import outline
from humanlab_core.trials.table import RADEMACHER, Trials

GROUPINGS = ("study", "condition")
MOST_GROUPS = 100
NOT_BY_CHANCE = (
    "Students were not assigned to these studies by chance. A difference between them may come "
    "from who took part, or when, and need not be an effect of the design."
)


@dataclass(frozen=True)
class Group:
    """A study or a condition. `students` counts those with an answer that counts.

    `curves` is for figures, and not in the JSON: at each n, the mean of the tasks that all the
    groups have.
    """

    name: str
    estimates: list[Estimate]
    pooled: list[Pooled]
    students: int
    curves: list[Pooled] = field(default_factory=list, repr=False)


class Comparison(NamedTuple):
    groups: list[Group]
    contrasts: list[Contrast]
    warnings: list[str]


def compare(trials: Trials, by: str, first: str | None = None) -> Comparison:
    """Raises `InputError` if the table has no such groups, or if they have no cell in common.

    `first` names the group that the others are set against.
    """
    sat = outline(trials)
    (codes, names), (of_run, _) = _grouping(trials, by), _grouping(sat, by)

    def sample(code: int, name: str) -> Sample:
        own = replace(trials, included=trials.included & (codes == code))
        return Sample(name, sat.take(of_run == code), units_of(own))

    samples = [sample(code, name) for code, name in enumerate(names) if name]
    if first is not None and first not in filter(None, names):
        known = listed(sample.name for sample in samples)
        raise InputError(f"There is no {by} {shown(first)} to put first. There are {known}.")
    samples.sort(key=lambda sample: sample.name != first)
    contrasts = contrasts_from(samples)
    warnings = list(_of_conditions(sat, of_run) if by == "condition" else [])
    if nameless := sum(int((codes == code).sum()) for code, name in enumerate(names) if not name):
        warnings.append(f"Answers with no {by}: {nameless:,}. They are in no group.")
    if len(samples) == 1:
        warnings.append(f"There is only one {by}, {samples[0].name}, so there is no contrast.")
    elif by == "study":
        warnings.append(NOT_BY_CHANCE)
    warnings += _left_out(samples, contrasts)
    shared = {measure: _cells_of_shared_tasks(samples, measure) for measure in TESTED}
    return Comparison([_group(sample, shared) for sample in samples], contrasts, warnings)


def _grouping(trials: Trials, by: str) -> tuple[Ints, tuple[str, ...]]:
    if by not in GROUPINGS:
        raise InputError(f"Groups are by `study` or by `condition`, not by {by!r}.")
    codes, names = (
        (trials.study, trials.study_names)
        if by == "study"
        else (trials.condition, trials.condition_names)
    )
    if codes is None or not any(names):
        cure = (
            "Give two or more files, or a table with a `study` column."
            if by == "study"
            else "That needs a study with conditions, or a table with a `condition` column."
        )
        raise InputError(f"No answer here has a {by}, so there are no groups to compare. {cure}")
    if len(names) > MOST_GROUPS:
        raise InputError(
            f"`{by}` has {len(names):,} different names, and at most {MOST_GROUPS} groups can be "
            "compared. Check that column."
        )
    return codes, names


def _of_conditions(trials: Trials, condition: Ints) -> Iterator[str]:
    def in_several(rows: Ints, *keys: Ints) -> int:
        units = Groups(*(key[rows] for key in keys))
        return int(
            (units.count(units.shared(condition[rows])[units.of_row] != condition[rows]) > 0).sum()
        )

    in_draws = np.flatnonzero(trials.included & (trials.kind != RADEMACHER))
    if mixed := in_several(in_draws, trials.n, trials.draw):
        raise InputError(
            f"Draws with answers in more than one condition: {mixed:,}. Both sides of a draw "
            "share one condition, so mend `condition`, or give each draw an id of its own."
        )
    if mixed := in_several(np.flatnonzero(trials.included), trials.participant):
        yield (
            f"Participants in more than one condition: {mixed:,}. Contrasts treat the groups as "
            "different people, so give each person an id of their own."
        )
    if trials.study is not None:
        named = np.array(list(map(bool, trials.condition_names)))[condition]
        pairs, studies = Groups(trials.study[named], condition[named]), Groups(trials.study[named])
        if len(pairs) < len(studies) * len(Groups(condition[named])):
            yield (
                "Not every study has every condition, so a contrast partly compares different "
                "classes, and need not be an effect of the condition."
            )


def _left_out(samples: list[Sample], contrasts: list[Contrast]) -> Iterator[str]:
    cells = {sample.name: sample.cells for sample in samples}
    used: dict[str, set[Cell]] = {sample.name: set() for sample in samples[1:]}
    for contrast in contrasts:
        used[contrast.second].update(contrast.cells)
    for name, shared in used.items():
        first = samples[0].name
        either = frozenset[Cell]().union(*cells[first].values(), *cells[name].values())
        if len(shared) < len(either):
            yield (
                f"{first} and {name} share {len(shared)} of their {len(either)} cells (a task at "
                "one n). Their contrasts rest on those alone."
            )


def _cells_of_shared_tasks(samples: list[Sample], measure: str) -> frozenset[Cell]:
    tasks = set.intersection(*({cell.task for cell in each.cells[measure]} for each in samples))
    return frozenset(cell for each in samples for cell in each.cells[measure] if cell.task in tasks)


def _group(sample: Sample, shared: dict[str, frozenset[Cell]]) -> Group:
    trials = sample.trials
    pools = (pool for name, cells in shared.items() for pool in sample.pooled_over(name, cells))
    return Group(
        sample.name,
        estimates_from(sample.units, trials.task_names),
        sample.pooled,
        students=len(Groups(trials.participant[trials.included])),
        curves=[pool for pool in pools if pool.n is not None],
    )
