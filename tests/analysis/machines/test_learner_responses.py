import numpy as np
import pytest

from analysis.machines.learner_responses import sit_learners
from analysis.simulated import simulate
from humanlab_core.design.spec import Spec
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.reporting.agreement import agreements


@pytest.mark.parametrize("learner", ["oracle", "majority", "threshold", "interval", "nearest"])
def test_a_learner_repeats_the_answers_of_students_who_are_that_learner(make_study, learner):
    keys = {"tasks": ["SSD", "SWS"], "sizes": [3, 9], "probes": 4, "recall": True}
    study = make_study(rehearsal=True, studied_probes=3, **keys)
    simulate(study, 6, learner, dropout=0.2)
    sitting = sit_learners(study, [learner, "guesser"])
    assert len(sitting.students) > 50
    assert (sitting.responses[learner] == sitting.students.frame.response).all()
    assert (sitting.responses["guesser"] != sitting.students.frame.response).any()


def compared(students, learner, seed=0):
    spec = Spec("a", "A", tasks=["SSS"], rademacher=[])
    trials = simulate_trials(spec, students, learner, seed)
    coins = np.random.default_rng([seed, 1]).choice([1, -1], (6, len(trials)))
    others = dict(zip(["guesser", *"abcde"], coins, strict=True))
    return trials, {"oracle": trials.frame.label.to_numpy()} | others


def test_a_clear_best_is_named_and_a_tie_is_called_one():
    trials, responses = compared(60, "oracle")
    assert agreements(trials, responses)[0].sentence == "“oracle” agrees best, on 100% of answers."
    (tied,) = agreements(trials, responses | {"twin": trials.frame.label.to_numpy()})
    assert tied.sentence.endswith("cannot be told from “twin”.")


def test_few_draws_choose_nothing_and_left_out_answers_do_not_count():
    trials, responses = compared(60, "oracle")
    (few,) = agreements(trials.assign(included=trials.frame.draw < 3), responses)
    assert few.sentence == "Too little data to choose: 3 draws so far."
    assert not few.clear


def test_guessing_students_are_seldom_said_to_match_a_learner():
    claims = [agreements(*compared(80, "guesser", seed))[0].clear for seed in range(200)]
    assert sum(claims) <= 16  # 5% of 200, and two standard errors
