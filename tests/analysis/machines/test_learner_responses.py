import pytest

from analysis.machines.learner_responses import sit_learners
from analysis.queries import answers_of
from analysis.simulated import simulate


@pytest.mark.parametrize("learner", ["oracle", "majority", "threshold", "interval", "nearest"])
def test_a_learner_repeats_the_answers_of_students_who_are_that_learner(make_study, learner):
    keys = {"tasks": ["SSD", "SWS"], "sizes": [3, 9], "probes": 4, "recall": True}
    study = make_study(rehearsal=True, studied_probes=3, **keys)
    simulate(study, 6, learner, dropout=0.2)
    sitting = sit_learners(study, answers_of(study), [learner, "guesser"])
    assert len(sitting.students) > 50
    assert (sitting.responses[learner] == sitting.students.frame.response).all()
    assert (sitting.responses["guesser"] != sitting.students.frame.response).any()
