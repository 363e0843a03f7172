"""Fitting the exemplar and the prototype model to a class, and comparing them on held-out draws."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import stdtrit

from humanlab_core.arrays import Flags, Floats, Ints
from humanlab_core.learners.similarity import (
    GUESSING,
    MEMORIES,
    SENSITIVITY,
    Pairs,
    chance_of_plus,
)
from humanlab_core.models.builtin import task_rng
from humanlab_core.models.recording import (
    Answers,
    Recording,
    by_first_appearance,
    tasks_with_attributes,
)
from humanlab_core.stats.effects import FEWEST_UNITS
from humanlab_core.stimuli.domains import Kinds, attribute_orders
from humanlab_core.trials.columns import SCORED

FOLDS = 5
# The likelihood can have several peaks, so the search starts from the best of these.
FIRST_SENSITIVITIES = (2.0, SENSITIVITY, 50.0)
WEIGHT_LIMITS = (1e-3, 300.0)  # of c × w
# With no guessing, one surprising held-out answer would outweigh all the others.
GUESSING_LIMITS = (0.01, 1.0)
COIN = float(np.log(0.5))


@dataclass(frozen=True)
class Fit:
    """The parameters come from all of a task's draws.

    `held_out` is the mean log-likelihood of an answer under the parameters from other draws.
    """

    model: str
    task: str
    sensitivity: float
    attention: dict[str, float]
    guessing: float
    held_out: float


@dataclass(frozen=True)
class ModelDifference:
    """`difference` is the exemplar model's held-out log-likelihood minus the prototype model's.

    It is a mean over `units` draws, with a 95% interval. `task` is None for all tasks together.
    `better` is None unless the interval excludes 0 and that model clearly beats a coin.
    """

    task: str | None
    difference: float
    low: float | None
    high: float | None
    units: int
    better: str | None


def answer_by_fitted(recording: Recording, model: str, seed: int) -> Answers:
    """Each answer is drawn with the chance that `model` gives it, when fitted to other draws."""
    students = recording.students.frame
    tasks, notes = tasks_with_attributes(recording)
    counted = (students.included & students.kind.isin(SCORED)).to_numpy()
    plus, fits = students.response.to_numpy() == 1, []
    responses, chances = np.zeros(len(students), np.int8), np.full(len(students), np.nan)
    scores = {name: np.zeros(len(students)) for name in MEMORIES}
    scored: dict[str | None, Flags] = {}
    for task in tasks:
        rows, (batch, student, question) = recording.rows_of(task), recording.batch(task)
        fold = by_first_appearance(students.draw[rows]) % FOLDS
        parts = _attributes_by_part(recording, task)
        for name, score in scores.items():
            pairs = Pairs.of(name, batch, student, question).with_attributes(parts[student])
            chance = _held_out_chances(pairs, plus[rows], counted[rows], fold)
            score[rows] = np.log(np.where(plus[rows], chance, 1 - chance))
            if name == model:
                chances[rows] = chance
                responses[rows] = np.where(task_rng(seed, task).random(len(chance)) < chance, 1, -1)
            if counted[rows].any():
                scored[task] = used = rows & counted
                weights, guessing = fit(pairs.where(counted[rows]), plus[used])
                shares = (weights / weights.sum()).tolist()
                attention = dict(zip(batch.domain.attributes, shares, strict=True))
                held_out = float(pd.Series(score)[used].groupby(students.draw).mean().mean())
                fits.append(Fit(name, task, float(weights.sum()), attention, guessing, held_out))
    if scored:
        scored[None] = np.any(list(scored.values()), axis=0)
    comparisons = [
        _compare(task, pd.DataFrame(scores)[rows].groupby(students.draw).mean())
        for task, rows in scored.items()
    ]
    details = {"fits": list(map(asdict, fits)), "comparison": list(map(asdict, comparisons))}
    return Answers(responses, notes, details, chances)


def _attributes_by_part(recording: Recording, task: str) -> Ints:
    """Blocks × attributes: which of a block's attributes plays the part of each of the task's.

    Students attend to the feature that matters, and with shuffled features that differs by draw.
    """
    rule, blocks = recording.students.tasks[task].rule, recording.blocks_of(task)
    orders = attribute_orders(rule) if isinstance(rule, Kinds) else {}
    unshuffled = tuple(range(len(recording.domains[task].attributes)))
    own = (Kinds(tuple(sorted(block.studied.kinds))) for block in blocks)
    return np.argsort([orders.get(each, unshuffled) for each in own], axis=1)


def fit(pairs: Pairs, plus: Flags) -> tuple[Floats, float]:
    """The weights c × w and the share of guesses, by maximum likelihood.

    `plus` says which questions were answered +1. With none to go by, the defaults stand.
    """
    attributes = len(pairs.apart)
    if not len(plus):
        return np.full(attributes, SENSITIVITY / attributes), GUESSING

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, guessing = np.exp(parameters[:-1]), parameters[-1]
        share, slopes = pairs.evidence(weights)
        chance = chance_of_plus(share, guessing)
        signed = np.where(plus, chance, chance - 1)  # the answer's chance, negative for −1
        by_weight = (1 - guessing) * weights * (slopes / signed).mean(axis=1)
        by_guessing = ((0.5 - share) / signed).mean()
        return -np.log(np.abs(signed)).mean(), -np.append(by_weight, by_guessing)

    starts = [np.append([np.log(c / attributes)] * attributes, 0.2) for c in FIRST_SENSITIVITIES]
    limits = [tuple(np.log(WEIGHT_LIMITS))] * attributes + [GUESSING_LIMITS]
    start = min(starts, key=lambda each: loss(each)[0])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=limits).x
    return np.exp(best[:-1]), float(best[-1])


def _held_out_chances(pairs: Pairs, plus: Flags, counted: Flags, fold: Ints) -> Floats:
    chance = np.empty(len(plus))
    for number in range(fold.max() + 1):
        held = fold == number
        weights, guessing = fit(pairs.where(counted & ~held), plus[counted & ~held])
        chance[held] = chance_of_plus(pairs.where(held).evidence(weights)[0], guessing)
    return chance


def _compare(task: str | None, means: pd.DataFrame) -> ModelDifference:
    """`means` has a row for each draw, with each model's mean held-out log-likelihood."""
    lead = means["exemplar"] - means["prototype"]
    difference = float(lead.mean())
    if len(means) < FEWEST_UNITS:
        return ModelDifference(task, difference, None, None, len(means), None)
    margin, best = _margin(lead), "exemplar" if difference > 0 else "prototype"
    clear = abs(difference) > margin and means[best].mean() - _margin(means[best]) > COIN
    low, high = difference - margin, difference + margin
    return ModelDifference(task, difference, low, high, len(means), best if clear else None)


def _margin(values: pd.Series) -> float:
    """Of Student's 95% interval for the mean."""
    return float(stdtrit(len(values) - 1, 0.975) * values.std() / len(values) ** 0.5)
