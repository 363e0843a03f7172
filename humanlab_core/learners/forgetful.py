"""A made-up learner for demos and rehearsals. It is not a model of people, nor fitted to any.

Its numbers are chosen so that it shows the pattern that Vahdat et al. (2015) report: simple rules
are easier than difficult ones, shapes easier than words, and random labels fade as n grows.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from humanlab_core.learners.batch import (
    Batch,
    Floats,
    Integers,
    distances,
    random_traits,
    scaled_attributes,
)

MEMORY_SPAN = 3  # of n examples it remembers about √(3n)
NOISE_IN_TEXT = 2  # times a student's perceptual noise
NOISE_IN_PICTURES = 0.5
NOISE_IN_LATER_ATTRIBUTES = 5  # times that in the first
SHARE_OF_LAPSES = 0.05


def forgetful(batch: Batch, rng: np.random.Generator) -> Integers:
    """Is made up: it looks for one obvious cut, and else goes by the few examples it remembers."""
    traits = random_traits(len(batch.examples), rng) if batch.traits is None else batch.traits
    attributes = scaled_attributes(batch.domain)
    has_cut = _one_cut_fits(attributes[0, batch.examples], batch.labels)[:, None]
    studied = batch.labels != 0
    memory = np.sqrt(MEMORY_SPAN / studied.sum(axis=1, keepdims=True))
    kept = studied & (has_cut | (rng.random(studied.shape) < memory))

    later = (np.arange(len(attributes)) > 0)[:, None, None]
    noise = traits["spread"][:, None] * np.where(later, NOISE_IN_LATER_ATTRIBUTES, 1)
    noise = noise * (NOISE_IN_TEXT if batch.domain.display == "text" else NOISE_IN_PICTURES)

    def seen(items: Integers) -> Floats:
        true = attributes[:, items]
        # Once the first attribute explains the examples, the others are ignored.
        return np.where(later & has_cut, 0, true + noise * rng.standard_normal(true.shape))

    remembered = replace(batch, labels=batch.labels * kept)
    apart = distances(remembered, seen(batch.questions), seen(batch.examples))
    recognised = kept[:, None, :] & (batch.questions[:, :, None] == batch.examples[:, None, :])
    answers = np.take_along_axis(remembered.labels, np.where(recognised, -1, apart).argmin(2), 1)
    attends = traits["attentive"][:, None] & (rng.random(answers.shape) >= SHARE_OF_LAPSES)
    return np.where(attends & (answers != 0), answers, rng.choice([1, -1], answers.shape))


def _one_cut_fits(values: Floats, labels: Integers) -> NDArray[np.bool_]:
    """For each row, whether all examples of one label lie below all of the other."""

    def all_below(label: int) -> NDArray[np.bool_]:
        highest = np.where(labels == label, values, -np.inf).max(axis=1)
        return np.asarray(highest < np.where(labels == -label, values, np.inf).min(axis=1))

    return all_below(1) | all_below(-1)


DEFAULT_LEARNER = forgetful.__name__  # of every forecast and plan
