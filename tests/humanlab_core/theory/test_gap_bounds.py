import math

import numpy as np
import pytest

from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.design.tasks import TASKS
from humanlab_core.learners.batch import Batch
from humanlab_core.learners.builtin import classify
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.stats.estimation import Estimate, estimates
from humanlab_core.theory import rademacher_bound
from humanlab_core.theory.gap_bounds import bound_from, gap_bounds, gap_checks
from humanlab_core.theory.hypotheses import thresholds

SPEC = Spec(slug="s", title="S", recall=True, sizes=[5, 25], probes=10)
SHAPES = assemble_materials(SPEC).domain_of("SSD")
COIN_FLIPS = np.random.default_rng(5).choice([1, -1], 321)
RUNS = 1000


def measured(learner, students):
    return estimates(simulate_trials(SPEC, students, learner, seed=6))


@pytest.mark.parametrize("n", SPEC.sizes)
@pytest.mark.parametrize(
    "truth", [*(TASKS[task].rule.labels(SHAPES) for task in ("SSS", "SSD")), COIN_FLIPS]
)
def test_bound_holds_for_threshold_learners_against_exact_true_error(truth, n):
    found = {
        (p.complexity.task, p.complexity.n): p for p in gap_bounds(measured("threshold", 2000), 0.1)
    }
    bound, truth, chance = found["RS", n], np.array(truth), np.random.default_rng(7)
    examples, everything = chance.integers(321, size=(RUNS, n)), np.tile(np.arange(321), (RUNS, 1))
    batch = Batch(SHAPES, examples, truth[examples], everything, truth[everything])
    wrong = classify("threshold", batch, chance) != truth
    gaps = wrong.mean(axis=1) - np.take_along_axis(wrong, examples, axis=1).mean(axis=1)
    assert np.mean(gaps > bound.value) <= 0.1
    assert 0 < gaps.mean() <= bound.complexity.estimate


def test_bound_holds_for_every_threshold_at_once_and_needs_its_complexity():
    rules, chance, n = thresholds(SHAPES), np.random.default_rng(8), 25
    true_errors, widest = rules.true_errors(COIN_FLIPS.tolist()), []
    for places in chance.integers(321, size=(RUNS, n)):
        mistakes = rules.mistakes([SHAPES.items[p] for p in places], COIN_FLIPS[places].tolist())
        widest.append(np.max(true_errors - mistakes / n))
    exact_complexity = 0.355077  # without repeats, which only raises it
    assert np.mean(widest) <= exact_complexity
    assert np.mean(np.array(widest) > rademacher_bound(exact_complexity, n, 0.3)) <= 0.3
    assert np.mean(np.array(widest) > rademacher_bound(0, n, 0.3)) > 0.3


@pytest.mark.parametrize(
    ("learner", "gap", "within"), [("memoriser", 0.48, 0.05), ("oracle", 0, 0)]
)
def test_measured_gap(learner, gap, within):
    checks = gap_checks(measured(learner, 600), TASKS, 0.05)
    assert [check.gap.estimate for check in checks] == pytest.approx([gap] * 8, abs=within)
    assert not any(check.exceeds_complexity for check in checks)
    assert {check.gap.task[1] for check in checks if check.bound.complexity.task == "RW"} == {"W"}


def test_students_who_guess_the_random_labels_have_a_gap_above_their_complexity():
    cells = [cell for cell in measured("memoriser", 600) if cell.measure != "rademacher"]
    cells += [cell for cell in measured("guesser", 600) if cell.measure == "rademacher"]
    assert all(check.exceeds_complexity for check in gap_checks(cells, TASKS, 0.05))


def test_the_interval_of_the_complexity_carries_through_and_stops_at_zero():
    found = bound_from(Estimate("rademacher", "RS", 20, 0.1, -0.2, 0.4, 9), 0.05)
    slack = math.sqrt(math.log(20) / 40)
    assert (found.low, found.value, found.high) == pytest.approx((slack, 0.1 + slack, 0.4 + slack))
    assert bound_from(Estimate("rademacher", "RS", 20, 0.1, None, None, 1), 0.05).high is None
