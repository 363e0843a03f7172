"""The exemplar and the prototype model of categorisation. They differ in what they remember.

With each attribute k scaled from 0 to 1, the similarity of a question x to a remembered point y is

    s(x, y) = exp(−c Σ w_k |x_k − y_k|),

where c is the sensitivity, and the attention weights w add up to 1. Then

    P(+1) = g/2 + (1 − g) × (Σ s over the points labelled +1) / (Σ s over all points),

where g is the share of guesses. The exemplar model remembers every example, and the prototype
model each group's mean.

References
----------
Nosofsky, R. M. (1986). Attention, similarity, and the identification–categorization relationship.
Journal of Experimental Psychology: General 115, 39–57, for the generalised context model.

Minda, J. P. and Smith, J. D. (2001). Prototypes in category learning: the effects of category size,
category structure, and stimulus complexity. Journal of Experimental Psychology: Learning, Memory,
and Cognition 27, 775–799, for the prototype model in this form.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from humanlab_core.learners.batch import Batch, Floats, Integers, scaled_attributes

SENSITIVITY, GUESSING = 10.0, 0.1  # of simulated students

# Takes a number for each question. Gives the slope, in each parameter, of the questions' evidence
# when summed with those numbers as weights. That is far quicker than a slope for each question.
Gradient = Callable[[Floats], Floats]


def _examples(batch: Batch) -> tuple[Floats, Integers]:
    return scaled_attributes(batch.domain)[:, batch.examples], batch.labels


def _means(batch: Batch) -> tuple[Floats, Integers]:
    points, groups = _examples(batch)[0], np.array([1, -1])
    member = batch.labels[:, :, None] == groups
    sizes = member.sum(axis=1)
    return np.einsum("ksn,sng->ksg", points, member) / np.maximum(sizes, 1), groups * (sizes > 0)


# Each gives attributes × students × points, and the points' labels, with 0 for padding.
MEMORIES = {"exemplar": _examples, "prototype": _means}


@dataclass(frozen=True)
class Pairs:
    """Each question with each point that is remembered beside it, one question after another."""

    apart: Floats  # attributes × pairs
    positive: NDArray[np.bool_]
    counts: Integers  # of each question's pairs

    @classmethod
    def of(cls, model: str, batch: Batch, student: Integers, question: Integers) -> Self:
        """For the questions at these places in `batch.questions`."""
        points, labels = MEMORIES[model](batch)
        asked = scaled_attributes(batch.domain)[:, batch.questions[student, question]]
        remembered = labels[student] != 0
        row, point = np.nonzero(remembered)
        apart = np.abs(asked[:, row] - points[:, student[row], point])
        return cls(apart, labels[student[row], point] > 0, remembered.sum(axis=1))

    @cached_property
    def starts(self) -> Integers:
        return np.asarray(self.counts.cumsum() - self.counts)

    def where(self, questions: NDArray[np.bool_]) -> Self:
        kept = np.repeat(questions, self.counts)
        apart = self.apart.compress(kept, axis=1)  # indexing would give a slow memory layout
        return type(self)(apart, self.positive[kept], self.counts[questions])

    def with_attributes(self, orders: Integers) -> Self:
        """Each question's attributes in another order. `orders` is questions × attributes."""
        apart = np.take_along_axis(self.apart, np.repeat(orders, self.counts, axis=0).T, axis=0)
        return type(self)(apart, self.positive, self.counts)

    def evidence(self, weights: Floats) -> tuple[Floats, Gradient]:
        """Each question's share of similarity to +1. `weights` are c × w."""
        counts, starts = self.counts, self.starts
        distance = np.dot(weights, self.apart)
        # Measured from the nearest point, or a high sensitivity would give 0/0.
        similar = np.exp(np.minimum.reduceat(distance, starts).repeat(counts) - distance)
        total = np.add.reduceat(similar, starts)
        share = np.add.reduceat(similar * self.positive, starts) / total

        def gradient(by: Floats) -> Floats:
            pull = share.repeat(counts) - self.positive
            return np.asarray(self.apart @ (pull * similar * (by / total).repeat(counts)))

        return share, gradient


def chance_of_plus(share: Floats, guessing: float) -> Floats:
    return guessing / 2 + (1 - guessing) * share


def similarity_learner(
    model: str,
    sensitivity: float = SENSITIVITY,
    attention: Sequence[float] | None = None,
    guessing: float = GUESSING,
) -> Callable[[Batch, np.random.Generator], Integers]:
    """Students who answer by `model`. With no `attention`, all attributes get the same."""

    def learner(batch: Batch, rng: np.random.Generator) -> Integers:
        student, question = np.indices(batch.questions.shape).reshape(2, -1)
        weights = np.array(attention or [1] * len(batch.domain.attribute_rows), float)
        pairs = Pairs.of(model, batch, student, question)
        share, _ = pairs.evidence(sensitivity * weights / weights.sum())
        plus = rng.random(len(share)) < chance_of_plus(share, guessing)
        return np.where(plus, 1, -1).reshape(batch.questions.shape)

    learner.__name__ = model
    likeness = "all the examples of" if model == "exemplar" else "the average of"
    learner.__doc__ = f"Goes by how similar an item is to {likeness} each group."
    return learner
