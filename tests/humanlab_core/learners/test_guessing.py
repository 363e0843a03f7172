"""The simulated learners in training with feedback."""

import pytest

from humanlab import analyse, simulate_trials, study_design
from humanlab_core.learners.builtin import LEARNERS


def design(**settings):
    return study_design(training="feedback", **{"rounds": 3, "sizes": [3, 6]} | settings)


def guesses(spec, students, learner):
    frame = simulate_trials(spec, students, learner).frame
    return frame[frame.kind == "training"].assign(wrong=lambda rows: rows.label != rows.response)


@pytest.mark.parametrize(
    ("learner", "first", "later"), [("guesser", 0.5, 0.5), ("oracle", 0, 0), ("memoriser", 0.5, 0)]
)
def test_the_exact_values(learner, first, later):
    for point in analyse(simulate_trials(design(sampling="distinct"), 1200, learner)).curves:
        wanted = first if point.round == 1 else later
        assert point.estimate == pytest.approx(wanted, abs=0.11 if wanted else 0)


@pytest.mark.parametrize("learner", sorted(LEARNERS.keys() - {"oracle"}))
def test_no_learner_sees_a_label_before_it_has_guessed(learner):
    made = guesses(design(rounds=1, tasks=["SSS"], rademacher=["RS"]), 600, learner)
    assert made.wrong[made.trial == 1].mean() == pytest.approx(0.5, abs=0.05)
    assert made.wrong[made.task == "RS"].mean() == pytest.approx(0.5, abs=0.04)


def test_guess_t_is_a_test_after_one_example_fewer():
    spec = design(rounds=1, tasks=["SSD"], rademacher=[], sizes=[5, 6])
    results = analyse(simulate_trials(spec, 6000, "nearest"))
    error = next(e for e in results.estimates if (e.measure, e.n) == ("error", 5))
    sixth = next(point for point in results.curves if point.trial == 6)
    assert sixth.estimate == pytest.approx(error.estimate, abs=0.04)


def test_the_sides_share_an_order_and_blocked_rounds_change_group_once():
    made = guesses(design(example_order="blocked", rademacher=[]), 8, "oracle")
    for (_, n, _, _), rows in made.groupby(["task", "n", "draw", "round"]):
        full, reduced = (rows[rows.side == side] for side in ("full", "reduced"))
        assert sorted(full.probe) == list(range(n))
        assert [place for place in full.probe if place != n - 1] == reduced.probe.tolist()
        assert (full.label.diff().dropna() != 0).sum() <= 1


def test_each_condition_trains_in_its_own_way():
    conditions = [{"name": "all"}, {"name": "singly", "training": "feedback", "rounds": 2}]
    made = guesses(study_design(conditions=conditions), 16, "noisy")
    assert (set(made.condition), set(made["round"])) == ({"singly"}, {1, 2})
