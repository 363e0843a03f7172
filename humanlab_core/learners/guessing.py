"""A learner in training with feedback: it guesses each example from those that came before."""

from dataclasses import replace

import numpy as np

from humanlab_core.learners.batch import Batch, Integers, random_traits
from humanlab_core.learners.builtin import Learner, classify


def guess(learner: str | Learner, batch: Batch, rng: np.random.Generator) -> Integers:
    """The guesses, as students × trials.

    The batch's questions are all the trials in order, and its examples are those of the first
    round. From the second round on, the learner has seen them all.
    """
    if batch.traits is None:
        batch = replace(batch, traits=random_traits(len(batch.examples), rng))
    guesses = classify(learner, batch, rng)
    # No learner can work from nothing. At the first trial it is given that example with a coin
    # flip for a label, which tells it nothing.
    coins = rng.choice(np.array([1, -1], np.int8), (len(guesses), 1))
    for seen in range(batch.examples.shape[1]):
        rows = np.flatnonzero(batch.labels[:, seen])
        so_far = replace(
            batch,
            examples=batch.examples[:, : max(seen, 1)],
            labels=batch.labels[:, :seen] if seen else coins,
            questions=batch.questions[:, seen : seen + 1],
            truth=batch.truth[:, seen : seen + 1],
        )
        guesses[rows, seen] = classify(learner, so_far.rows(rows), rng)[:, 0]
    return guesses
