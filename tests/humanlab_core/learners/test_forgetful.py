from dataclasses import replace

import numpy as np
import pytest

from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.learners.batch import SHARE_WHO_GUESS, Batch
from humanlab_core.learners.forgetful import MEMORY_SPAN, SHARE_OF_LAPSES, forgetful
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.stats.pooling import pooled

SPEC = Spec.from_preset(slug="test", title="Test", preset="class")


@pytest.fixture(scope="module")
def crowd():
    return simulate_trials(SPEC, 1500, "forgetful")


def batch_of(task):
    materials, rng = assemble_materials(SPEC), np.random.default_rng(0)
    truth, items = np.array(materials.labels[task]), rng.integers(321, size=(200, 30))
    examples, questions = items[:, :10], items[:, 10:]
    return Batch(materials.domain_of(task), examples, truth[examples], questions, truth[questions])


def answers(batch):
    return forgetful(batch, np.random.default_rng(1))


@pytest.mark.parametrize("task", SPEC.tasks)
def test_it_works_from_the_examples_alone(task):
    batch = batch_of(task)
    assert (answers(replace(batch, truth=None)) == answers(batch)).all()
    # Taught the opposite rule, it is wrong as often as it was right.
    right = (answers(batch) == batch.truth).mean()
    misled = (answers(replace(batch, labels=-batch.labels)) == batch.truth).mean()
    assert right > 0.55
    assert misled == pytest.approx(1 - right, abs=0.03)


def test_it_does_not_see_padding():
    batch = batch_of("SSD")
    seen = np.arange(10) < 4
    batch = replace(batch, labels=batch.labels * seen)
    other = replace(batch, examples=np.where(seen, batch.examples, batch.questions[:, :10]))
    assert (answers(other) == answers(batch)).all()


@pytest.mark.parametrize("measure", ["error_both", "stability"])
def test_simple_rules_and_shapes_are_easier(crowd, measure):
    of = {pool.task: pool for pool in pooled(crowd) if pool.measure == measure}
    for easy, hard in ("SSS", "SSD"), ("SWS", "SWD"), ("SSS", "SWS"), ("SSD", "SWD"):
        assert of[easy].high < of[hard].low


def test_random_labels_fade_as_its_memory_says(crowd):
    """It keeps a share √(span / n). At n = 4 it often keeps all, because one cut happens to fit."""
    attends = (1 - SHARE_WHO_GUESS) * (1 - SHARE_OF_LAPSES)
    of = {pool.n: pool for pool in pooled(crowd) if pool.measure == "rademacher"}
    assert of[4].low > of[10].high
    for n in 10, 25:
        assert of[n].estimate == pytest.approx(attends * (MEMORY_SPAN / n) ** 0.5, abs=0.03)
