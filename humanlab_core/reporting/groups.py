"""A table split into its studies or its conditions, and the groups compared."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from humanlab_core.design.value_checks import shown
from humanlab_core.errors import InputError
from humanlab_core.phrases import listed
from humanlab_core.reporting.contrasts import Contrast, Sample, contrasts_from
from humanlab_core.stats.contrasts import TESTED
from humanlab_core.stats.estimation import Estimate, estimates_from
from humanlab_core.stats.pooling import Cell, Pooled
from humanlab_core.trials.columns import IN_DRAWS
from humanlab_core.trials.table import Trials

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


class GroupResults(NamedTuple):
    groups: list[Group]
    contrasts: list[Contrast]
    warnings: list[str]


def compare(trials: Trials, by: str, first: str | None = None) -> GroupResults:
    """Raises `InputError` if the table has no such groups, or if they have no cell in common.

    `first` names the group that the others are set against.
    """
    names, blocks = _group_names(trials, by), trials.blocks
    narrow = trials.for_counting()  # since each group's rows are copied
    samples = [Sample(name, narrow.take(trials.frame[by] == name)) for name in names if name]
    if first is not None and first not in filter(None, names):
        known = listed(sample.name for sample in samples)
        raise InputError(f"There is no {by} {shown(first)} to put first. There are {known}.")
    samples.sort(key=lambda sample: sample.name != first)
    contrasts = contrasts_from(samples)
    warnings = list(_of_conditions(blocks) if by == "condition" else [])
    if nameless := int(blocks.answers[blocks[by] == ""].sum()):
        warnings.append(f"Answers with no {by}: {nameless:,}. They are in no group.")
    if len(samples) == 1:
        warnings.append(f"There is only one {by}, {samples[0].name}, so there is no contrast.")
    elif by == "study":
        warnings.append(NOT_BY_CHANCE)
    warnings += _left_out(samples, contrasts)
    shared = {measure: _cells_of_shared_tasks(samples, measure) for measure in TESTED}
    return GroupResults([_group(sample, shared) for sample in samples], contrasts, warnings)


def _group_names(trials: Trials, by: str) -> tuple[str, ...]:
    if by not in GROUPINGS:
        raise InputError(f"Groups are by `study` or by `condition`, not by {by!r}.")
    names = trials.study_names if by == "study" else trials.condition_names
    if not any(names):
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
    return names


def _of_conditions(blocks: pd.DataFrame) -> Iterator[str]:
    def in_several(rows: pd.DataFrame, *keys: str) -> int:
        return int((rows.groupby(list(keys)).condition.nunique() > 1).sum())

    counted = blocks[blocks.included]
    if mixed := in_several(counted[counted.kind.isin(IN_DRAWS)], "n", "draw"):
        raise InputError(
            f"Draws with answers in more than one condition: {mixed:,}. Both sides of a draw "
            "share one condition, so mend `condition`, or give each draw an id of its own."
        )
    if mixed := in_several(counted, "participant"):
        yield (
            f"Participants in more than one condition: {mixed:,}. Contrasts treat the groups as "
            "different people, so give each person an id of their own."
        )
    if "study" in blocks:
        pairs = blocks.loc[blocks.condition != "", ["study", "condition"]].drop_duplicates()
        if len(pairs) < pairs.study.nunique() * pairs.condition.nunique():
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
    pools = (pool for name, cells in shared.items() for pool in sample.pooled_over(name, cells))
    return Group(
        sample.name,
        estimates_from(sample.units),
        sample.pooled,
        sample.students,
        curves=[pool for pool in pools if pool.n is not None],
    )
