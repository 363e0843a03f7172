"""Fitting a model to a task's answers by maximum likelihood, and predicting held-out draws.

A model gives each question its evidence for +1, from 0 to 1. With g the share of guesses,

    P(+1) = g/2 + (1 − g) × evidence.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize
from threadpoolctl import ThreadpoolController

from humanlab_core.arrays import Flags, Floats, Ints
from humanlab_core.learners.similarity import MEMORIES, SENSITIVITY, Gradient, Pairs, chance_of_plus
from humanlab_core.models.recording import Recording, by_first_appearance
from humanlab_core.models.rule import Rules
from humanlab_core.stimuli.domains import Kinds, attribute_orders

FITTED = ("rule", "prototype", "exemplar")  # these go by the items' attributes
BUILT_IN = ("guess", "majority", *FITTED)
THREADS = ThreadpoolController()
FOLDS = 5
# With no guessing, one surprising held-out answer would outweigh all the others. With nothing
# but guessing, a model would have no likelier answer.
GUESSING_LIMITS, FIRST_GUESSING = (0.01, 0.99), 0.2
# The likelihood can have several peaks, so the search starts from the best of these.
FIRST_SENSITIVITIES = (2.0, SENSITIVITY, 50.0)
WEIGHT_LIMITS = (np.log(1e-3), np.log(300))  # of log(c × w)
TOLERANCE = 1e-6  # in nats an answer


class Model(Protocol):
    """A model that has seen each student's examples, ready for the questions of one task."""

    @property
    def starts(self) -> list[Floats]: ...

    @property
    def limits(self) -> list[tuple[float, float]]: ...

    def where(self, questions: Flags) -> Self: ...

    def evidence(self, parameters: Floats) -> tuple[Floats, Gradient]:
        """For each question."""

    def described(self, parameters: Floats) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Fixed:
    """Evidence that is given, so that only the share of guesses is fitted."""

    shares: Floats

    @property
    def starts(self) -> list[Floats]:
        return [np.empty(0)]

    @property
    def limits(self) -> list[tuple[float, float]]:
        return []

    def where(self, questions: Flags) -> Self:
        return replace(self, shares=self.shares[questions])

    def evidence(self, parameters: Floats) -> tuple[Floats, Gradient]:
        return self.shares, lambda by: np.empty(0)

    def described(self, parameters: Floats) -> dict[str, Any]:
        return {}


@dataclass(frozen=True)
class Similarity:
    """The exemplar or the prototype model. Its parameters are the logarithms of c × w."""

    pairs: Pairs

    @property
    def starts(self) -> list[Floats]:
        attributes = len(self.pairs.apart)
        return [np.full(attributes, np.log(c / attributes)) for c in FIRST_SENSITIVITIES]

    @property
    def limits(self) -> list[tuple[float, float]]:
        return [WEIGHT_LIMITS] * len(self.pairs.apart)

    def where(self, questions: Flags) -> Self:
        return replace(self, pairs=self.pairs.where(questions))

    def evidence(self, parameters: Floats) -> tuple[Floats, Gradient]:
        weights = np.exp(parameters)
        share, gradient = self.pairs.evidence(weights)
        return share, lambda by: weights * gradient(by)

    def described(self, parameters: Floats) -> dict[str, Any]:
        weights = np.exp(parameters)
        return {"attention": (weights / weights.sum()).tolist(), "sensitivity": float(sum(weights))}


class Fit(NamedTuple):
    parameters: Floats
    guessing: float


def built_in_models(recording: Recording, task: str) -> dict[str, Model]:
    """Those of `BUILT_IN` that can sit the task, but for `guess`, which has nothing to fit."""
    batch, student, question = recording.batch(task)
    commoner = np.heaviside(batch.labels.sum(axis=1, dtype=float), 0.5)
    models: dict[str, Model] = {"majority": Fixed(commoner[student])}
    if batch.domain.attributes:
        parts = _attributes_by_part(recording, task)
        models["rule"] = Rules.of(batch, student, question, parts)
        for name in sorted(MEMORIES, key=FITTED.index):
            pairs = Pairs.of(name, batch, student, question)
            models[name] = Similarity(pairs.with_attributes(parts[student]))
    return models


def _attributes_by_part(recording: Recording, task: str) -> Ints:
    """Blocks × attributes: which of a block's attributes plays the part of each of the task's.

    Students attend to the feature that matters, and with shuffled features that differs by draw.
    """
    rule, blocks = recording.students.tasks[task].rule, recording.blocks_of(task)
    orders = attribute_orders(rule) if isinstance(rule, Kinds) else {}
    unshuffled = tuple(range(len(recording.domains[task].attributes)))
    own = (Kinds(tuple(sorted(block.studied.kinds))) for block in blocks)
    return np.argsort([orders.get(each, unshuffled) for each in own], axis=1)


def fit(model: Model, plus: Flags, among: Flags) -> Fit:
    """`plus` says which questions were answered +1. With none `among` them, the start stands."""
    if not among.any():
        return Fit(model.starts[0], FIRST_GUESSING)
    model, half = model.where(among), plus[among] - 0.5

    def loss(parameters: Floats) -> tuple[float, Floats]:
        share, gradient = model.evidence(parameters[:-1])
        trust = 1 - parameters[-1]
        leaning = share - 0.5
        signed = half + trust * leaning  # the answer's chance, negative for −1
        by = 1 / len(half) / signed
        slopes = np.concatenate([-trust * gradient(by), [by @ leaning]])
        return -np.log(np.abs(signed)).sum() / len(half), slopes

    starts = [np.append(each, FIRST_GUESSING) for each in model.starts]
    start = min(starts, key=lambda each: loss(each)[0]) if starts[1:] else starts[0]
    limits = [*model.limits, GUESSING_LIMITS]
    # On so small a problem BLAS's threads only wait for each other, long if the computer is busy.
    with THREADS.limit(limits=1, user_api="blas"):
        if not model.limits:
            return Fit(start[:-1], _lowest(lambda guessing: loss(np.array([guessing]))[1][0]))
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=limits, tol=TOLERANCE).x
    return Fit(best[:-1], float(best[-1]))


def _lowest(slope: Callable[[float], float]) -> float:
    """The best share of guesses, where only that is fitted. The loss is convex in it."""
    least, most = GUESSING_LIMITS
    at_least, at_most = slope(least), slope(most)
    if at_least < 0 < at_most:
        return float(brentq(slope, least, most, xtol=TOLERANCE))
    if at_least == at_most == 0:  # the model says nothing
        return FIRST_GUESSING
    return least if at_least >= 0 else most


def likeliest(versions: Sequence[Model], plus: Flags, among: Flags) -> Model:
    def likelihood(model: Model) -> float:
        parameters, guessing = fit(model, plus, among)
        chances = chance_of_plus(model.evidence(parameters)[0], guessing)
        return float(np.log(np.where(plus, chances, 1 - chances)[among]).sum())

    return max(versions, key=likelihood) if versions[1:] else versions[0]


def held_out_chances(versions: Sequence[Model], plus: Flags, counted: Flags, draws: Ints) -> Floats:
    """Each question's chance of +1, from a fit to the `counted` answers of the other folds.

    Those answers also choose among a model's `versions`, such as the values of a parameter.
    """
    # Draws that count are dealt first, so that the others cannot change their folds.
    dealt = by_first_appearance(pd.Series(np.append(draws[counted], draws)))
    folds, chances = dealt[counted.sum() :] % FOLDS, np.empty(len(plus))
    for held in (folds == number for number in np.unique(folds)):
        model = likeliest(versions, plus, counted & ~held)
        parameters, guessing = fit(model, plus, counted & ~held)
        chances[held] = chance_of_plus(model.where(held).evidence(parameters)[0], guessing)
    return chances
