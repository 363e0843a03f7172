"""Everything that a trials table says, in one object."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import pandas as pd

from humanlab_core.design.tasks import Task
from humanlab_core.errors import InputError
from humanlab_core.reporting.cautions import cautions
from humanlab_core.reporting.contrasts import Contrast
from humanlab_core.reporting.findings import Finding, findings_from
from humanlab_core.reporting.groups import Group, GroupResults, compare
from humanlab_core.reporting.remarks import remarks
from humanlab_core.stats.estimation import Estimate, estimates_from
from humanlab_core.stats.learning import Curve, CurvePoint, curves, curves_by, guesses_of
from humanlab_core.stats.pooling import Pooled, pooled_from
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials


@dataclass(frozen=True)
class Results:
    """`remarks` and `warnings` are sentences. `provisional` means that answers may still come.

    `tasks` holds the table's definitions, for titles and legends. It is not in the JSON.
    `groups` and `contrasts` are empty, and not in the JSON, unless `by` says what the groups are.
    `group_warnings` are those of `warnings` that concern the contrasts. `both_sides` means that
    the findings test `error_both`. Neither is in the JSON.
    `curves` are empty, and not in the JSON, without training with feedback. `stages` is for
    figures, and never in it: each task's curve over all its sizes.
    """

    estimates: list[Estimate]
    findings: list[Finding]
    remarks: list[str]
    warnings: list[str]
    provisional: bool = False
    simulated: bool = False
    pooled: list[Pooled] = field(default_factory=list)
    tasks: Mapping[str, Task] = field(default_factory=dict, compare=False, repr=False)
    by: str | None = None
    groups: list[Group] = field(default_factory=list)
    contrasts: list[Contrast] = field(default_factory=list)
    group_warnings: list[str] = field(default_factory=list, compare=False, repr=False)
    both_sides: bool = field(default=False, compare=False, repr=False)
    curves: list[CurvePoint] = field(default_factory=list)
    stages: Mapping[str, Curve] = field(default_factory=dict, compare=False, repr=False)

    def as_dict(self) -> dict[str, Any]:
        groups = [replace(group, curves=[]) for group in self.groups]
        fields = asdict(replace(self, tasks={}, groups=groups))
        for group in fields["groups"]:
            del group["curves"]
        of_groups = [] if self.by else ["by", "groups", "contrasts"]
        for key in "tasks", "group_warnings", "both_sides", "stages", *of_groups:
            del fields[key]
        if not self.curves:
            del fields["curves"]
        return fields


def analyse(trials: Trials, by: str | None = None, *, first: str | None = None) -> Results:
    """Every estimate and finding. `estimates`, `pooled` and `findings` give the formulas.

    With `by`, which is "study" or "condition", also each group's estimates, and the contrasts of
    each later group with the first. `first` names a group to put first.

    >>> from humanlab import simulate_trials, study_design
    >>> results = analyse(simulate_trials(study_design(), students=28, learner="oracle"))
    >>> first = results.estimates[0]
    >>> first.measure, first.task, first.n, first.estimate, first.units
    ('stability', 'SSS', 3, 0.0, 2)
    """
    return analyse_from(units_of(trials), trials, by, first)


def analyse_from(
    units: pd.DataFrame, trials: Trials, by: str | None = None, first: str | None = None
) -> Results:
    if by is None and first is not None:
        raise InputError("A group can be put first only with `by`: `study` or `condition`.")
    compared = GroupResults([], [], []) if by is None else compare(trials, by, first)
    differences = [f"The designs differ. {sentence}" for sentence in trials.differences]
    cells = estimates_from(units)
    return Results(
        cells,
        findings_from(units, trials),
        remarks(cells, trials.tasks),
        [*differences, *compared.warnings, *cautions(trials)],
        trials.provisional,
        trials.simulated,
        pooled_from(units, trials.blocks),
        trials.tasks,
        by,
        compared.groups,
        compared.contrasts,
        compared.warnings,
        trials.both_sides,
        curves(trials),
        curves_by(guesses_of(trials), "task"),
    )
