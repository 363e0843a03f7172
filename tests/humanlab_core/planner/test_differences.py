from math import sqrt

import numpy as np
import pytest
from scipy.special import ndtri

from humanlab import simulate_trials, study_design
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import erring
from humanlab_core.planner import differences
from humanlab_core.planner.differences import detectable_differences
from humanlab_core.stats.contrasts import corrected_confidence, difference
from humanlab_core.stats.pooling import pooled


@pytest.mark.parametrize(("students", "conditions"), [(6_000, 2), (30_000, 3)])
def test_the_difference_nears_that_of_theory_for_independent_mistakes(students, conditions):
    spec = study_design(preset="class", tasks=["SSS"], rademacher=[])
    found = detectable_differences(spec, students, conditions, learner=erring(0.2))
    assert [each.measure for each in found] == ["stability", "error_both"]
    error = sqrt(2 * 0.2 * 0.8 / (spec.probes * students / conditions))
    z = ndtri(1 - 0.025 / (2 * (conditions - 1))) + ndtri(0.8)
    assert 0.95 < found[1].difference / (z * error) < 1.25


@pytest.mark.slow
def test_it_is_found_four_times_in_five_even_if_only_some_students_move():
    spec = study_design(preset="class", tasks=["SSS"], rademacher=[])
    usual = erring(0.25)
    size = detectable_differences(spec, 90, learner=usual)[1].difference

    def some_know_everything(batch, chance):
        knows = chance.random((len(batch.truth), 1)) < size / 0.25
        return np.where(knows, batch.truth, usual(batch, chance))

    def error_of(learner, seed):
        pools = pooled(simulate_trials(spec, 44, learner, seed))
        return next(of for of in pools if (of.measure, of.task, of.n) == ("error_both", None, None))

    firsts = [error_of(usual, seed) for seed in range(20)]
    seconds = [error_of(some_know_everything, seed) for seed in range(20, 60)]
    found = [difference(a, b, corrected_confidence(2)).high < 0 for a in firsts for b in seconds]
    assert 0.75 < np.mean(found) < 0.99


@pytest.mark.parametrize("students", [2, 12])
def test_a_class_too_small_detects_nothing(students, monkeypatch):
    monkeypatch.setattr(differences, "MOST_CLASSES", 10)
    spec = study_design(preset="class", tasks=["SSS"], rademacher=[])
    assert {each.difference for each in detectable_differences(spec, students)} == {None}


def test_one_condition_is_refused():
    with pytest.raises(InputError, match="conditions"):
        detectable_differences(study_design(), 90, 1)
