"""A study's learning curves, beside those of machines that went through the same training."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.db.models import Q

from analysis.queries import answers_of, trials_from
from analysis.results.changes import remembered_by_arguments
from humanlab_core.arrays import Flags
from humanlab_core.design.draws import Labelled
from humanlab_core.learners.batch import Batch, LabelledRows
from humanlab_core.learners.guessing import guess
from humanlab_core.stats.learning import Curve, curves_by, guesses_of
from humanlab_core.stimuli.domains import Domain
from humanlab_core.trials.table import Trials
from questionnaire.models import Study
from questionnaire.studies.stored_materials import materials_of

MACHINES = ("threshold", "nearest")


@dataclass(frozen=True)
class SideBySide:
    """Over all the rules, or over the coin flips if there is no rule."""

    students: Curve
    machines: dict[str, Curve]


def curves_of(study: Study) -> SideBySide | None:
    """None until a guess counts."""
    drawn = Q(task__in=_drawn_tasks(study))
    answers = answers_of(study, items=True, guesses=True, questions=False, among=drawn)
    guesses = guesses_with_machines(study, trials_from(study, answers), answers.items)
    return None if guesses.empty else side_by_side(guesses)


def _drawn_tasks(study: Study) -> Sequence[str]:
    return study.spec.tasks or study.spec.rademacher


def guesses_with_machines(study: Study, trials: Trials, items: Sequence[str]) -> pd.DataFrame:
    """The guesses that count, with a column for each of the `MACHINES`: whether it was wrong.

    `items` has one for each row of `trials`.
    """
    guesses, materials = guesses_of(trials), materials_of(study)
    guesses = guesses[guesses.task.isin(_drawn_tasks(study))]
    if guesses.empty:
        return guesses
    guesses = guesses.assign(item=pd.Series(items, dtype=object))
    tasks_of = defaultdict(list)
    for task in guesses.task.unique().sort_values():
        tasks_of[materials.domain_of(task)].append(task)
    parts = (_guessed(guesses[guesses.task.isin(of)], domain) for domain, of in tasks_of.items())
    return pd.concat(parts)


def side_by_side(guesses: pd.DataFrame) -> SideBySide:
    each = guesses.rename(columns={"wrong": "students"}).melt(
        ["n", "draw", "participant", "round", "trial"], ["students", *MACHINES], "who", "wrong"
    )
    curves = curves_by(each.astype({"who": "category", "wrong": float}), "who")
    return SideBySide(curves["students"], {name: curves[name] for name in MACHINES})


def _guessed(guesses: pd.DataFrame, domain: Domain) -> pd.DataFrame:
    """`guesses` are of one domain, each block's together and in order."""
    first_round, all_rounds = LabelledRows(domain), LabelledRows(domain)
    items, labels, rounds = (guesses[name].tolist() for name in ("item", "label", "round"))
    trial = guesses.trial.to_numpy(np.int64)
    starts = np.flatnonzero(trial == 1).tolist()
    for start, end in zip(starts, [*starts[1:], len(trial)], strict=True):
        for rows, stop in (first_round, start + rounds[start:end].count(1)), (all_rounds, end):
            rows.add(Labelled(items=items[start:stop], labels=labels[start:stop]))
    batch = Batch(domain, *first_round.padded(), *all_rounds.padded())
    wrong = _mistakes(batch)
    # A machine's first guess is a coin flip, whose luck would only blur its curve.
    return guesses.assign(**{name: np.where(trial == 1, 0.5, own) for name, own in wrong.items()})


@remembered_by_arguments
def _mistakes(batch: Batch) -> dict[str, Flags]:
    return {
        name: (guess(name, batch, np.random.default_rng(0)) != batch.truth)[batch.truth != 0]
        for name in MACHINES
    }
