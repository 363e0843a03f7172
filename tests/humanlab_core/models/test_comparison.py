from math import log

import numpy as np
import pytest
from scipy.stats import ttest_rel

from humanlab import study_design
from humanlab.replaying import replay_recording
from humanlab_core.models.comparison import compare
from humanlab_core.models.verdict import verdict
from tests.support.recordings import answered, simulated_recording

RULES = study_design(preset="class", rademacher=[])
ONE_RULE = study_design(preset="class", tasks=["SSD"], rademacher=["RS"])


@pytest.mark.parametrize(
    ("learner", "model", "said"),
    [
        ("threshold", "rule", "is a rule"),
        # With one attribute, the widest range answers as the nearest example does.
        ("interval", None, "cannot tell between"),
        ("exemplar", "exemplar", "is exemplars"),
        ("prototype", "prototype", "is a prototype"),
        ("guesser", None, "cannot tell any model from guessing"),
    ],
)
def test_a_class_gets_the_model_that_it_was_simulated_from(learner, model, said):
    found = compare(simulated_recording(RULES, 45, learner))
    assert found.best(None) == model
    assert said in verdict(found, {task: task for task in RULES.tasks})[0]
    guess = found.of_task(None)["guess"]
    assert (guess.log_loss, guess.agreement) == (pytest.approx(log(2)), 0.5)


def test_a_free_parameter_is_fitted_without_the_answers_that_score_it():
    recording = simulated_recording(ONE_RULE, 24, "exemplar").only(["SSD"])
    true = replay_recording(recording, "exemplar").answers.chances
    noise = np.random.default_rng(0).random((20, len(true)))
    singly = {str(number): each for number, each in enumerate(noise)}
    others = {"true": true, "among noise": np.vstack([noise[:2], true]), "noise": noise, **singly}
    loss = {name: row.log_loss for name, row in compare(recording, others).of_task(None).items()}
    assert loss["among noise"] == loss["true"]
    # The luckiest version seems to beat a coin, and choosing it on other draws shows that up.
    assert min(loss[name] for name in singly) < log(2) < loss["noise"]


def test_coin_flips_stay_out_of_the_total():
    found = compare(simulated_recording(ONE_RULE, 20, "noisy"))
    assert [row[1:] for row in found.of_task(None).values()] == [
        row[1:] for row in found.of_task("SSD").values()
    ]
    assert found.best("RS") in ("exemplar", None)


def test_the_interval_is_paired_over_draws_and_corrected_for_four_rivals():
    recording = simulated_recording(ONE_RULE, 24, "exemplar").only(["SSD"])
    first, *_, last = compare(recording).of_task("SSD").values()
    frame, chances = (
        recording.students.frame,
        replay_recording(recording, first.model).answers.chances,
    )
    losses = -np.log((frame.response == -1).sub(chances).abs()).groupby(frame.draw).mean()
    behind = ttest_rel(np.full(len(losses), log(2)), losses).confidence_interval(1 - 0.05 / 4)
    guess = compare(recording).of_task("SSD")["guess"]
    assert first.log_loss == pytest.approx(losses.mean())
    assert (guess.low, guess.high) == pytest.approx(behind)
    assert last.behind == pytest.approx(last.log_loss - first.log_loss)


def test_a_sure_but_tiny_lead_names_nobody():
    recording = simulated_recording(ONE_RULE, 24, "guesser").only(["SSD"])
    truth = (recording.students.frame.response == 1).to_numpy(float)
    assert compare(recording, {"seer": truth}).best(None) == "seer"
    close = compare(recording, {"seer": truth, "nearly": truth.clip(0.005, 0.995)})
    assert close.of_task(None)["nearly"].low > 0
    assert close.best(None) is None


@pytest.mark.parametrize("students", [1, 16])
def test_too_few_draws_give_no_interval_and_no_winner(students):
    found = compare(simulated_recording(ONE_RULE, students, "interval"))
    assert {(row.low, row.best) for row in found.of_task(None).values()} == {(None, False)}
    assert "needs 9 draws" in verdict(found, {"SSD": "SSD"})[0]


def test_models_are_scored_on_shared_answers_and_one_with_a_few_is_left_out():
    recording = simulated_recording(ONE_RULE, 24, "interval").only(["SSD"])
    draw = recording.students.frame.draw.to_numpy()
    some, few = (np.where(draw < draws, 0.7, np.nan) for draws in (10, 1))
    found = compare(recording, {"few": few, "some": some})
    assert {row.answers for row in found.rows} == {(draw < 10).sum()}
    assert "few" not in found.of_task("SSD")
    assert "“few” is left out of SSD" in found.notes[0]


def test_answers_that_do_not_count_change_nothing():
    recording = simulated_recording(ONE_RULE, 24, "noisy").only(["SSD"])
    counts = recording.students.frame.draw % 4 > 0
    kept = recording.of_blocks((b, np.r_[b.rows]) for b in recording.blocks if counts[b.rows.start])
    recording = answered(recording, recording.students.frame.response.where(counts, 1))
    recording.students.frame["included"] = counts
    losses = [[row.log_loss for row in compare(each).rows] for each in (recording, kept)]
    assert losses[0] == pytest.approx(losses[1], abs=1e-6)
