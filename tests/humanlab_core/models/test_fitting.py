from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from threadpoolctl import threadpool_info, threadpool_limits

from humanlab.replaying import replay_recording
from humanlab_core.learners.builtin import classify
from humanlab_core.learners.similarity import similarity_learner
from humanlab_core.models.fitting import FITTED, Fixed, built_in_models, fit
from humanlab_core.models.report import as_text
from tests.support.similarity import ATTENTION, GUESSING, SENSITIVITY, chance, simulated_class


@pytest.mark.parametrize("model", ["exemplar", "prototype"])
def test_the_comparison_picks_the_true_model_and_recovers_its_parameters(model):
    found = replay_recording(simulated_class(model, draws=150), model)
    assert [row["model"] for row in found.details["comparison"] if row["best"]] == [model, model]
    [fit] = [each for each in found.details["fits"] if each["model"] == model]
    assert fit["sensitivity"] == pytest.approx(SENSITIVITY, rel=0.2)
    assert list(fit["attention"].values()) == pytest.approx(ATTENTION, abs=0.07)
    assert fit["guessing"] == pytest.approx(GUESSING, abs=0.05)
    assert f"{fit['sensitivity']:.2f}" in as_text(found)


@pytest.mark.parametrize("model", ["exemplar", "prototype"])
def test_the_simulated_learner_answers_with_the_formulas_chance(model):
    recording, times = simulated_class(model, draws=3), 2000
    batch = recording.batch("SWD")[0]
    learner = similarity_learner(model, SENSITIVITY, ATTENTION, GUESSING)
    again = np.repeat(np.arange(len(batch.examples)), times)
    answers = classify(learner, batch.rows(again), np.random.default_rng(0))
    shares = (answers == 1).reshape(len(batch.examples), times, -1).mean(axis=1)
    for block, found in zip(recording.blocks, shares, strict=True):
        expected = [chance(model, block.studied.examples, item) for item in block.questions]
        assert found == pytest.approx(expected, abs=0.045)


def test_a_draws_own_answers_play_no_part_in_predicting_it():
    recording = simulated_class("exemplar", draws=5)
    students = recording.students
    own = students.frame.draw == students.frame.draw[0]
    contrary = students.assign(
        response=np.where(own, -students.frame.response, students.frame.response)
    )
    first, second = (
        replay_recording(replace(recording, students=each), "exemplar").answers.responses
        for each in (students, contrary)
    )
    assert (first[own] == second[own]).all()
    assert (first[~own] != second[~own]).any()


def test_agreement_goes_by_the_likelier_answer_whatever_is_drawn():
    recording = simulated_class("exemplar", draws=10)
    first, second = (replay_recording(recording, "exemplar", seed) for seed in (0, 1))
    assert (first.answers.responses != second.answers.responses).any()
    same = (first.answers.chances > 0.5) == (recording.students.frame.response == 1)
    assert first.agreement == second.agreement
    assert first.agreement[0].estimate == pytest.approx(same.mean())
    noisy, again = (replay_recording(recording, "noisy", seed).agreement for seed in (0, 1))
    assert noisy == again


@pytest.mark.parametrize("name", FITTED)
def test_each_model_gives_the_slopes_of_its_evidence(name):
    model = built_in_models(simulated_class("exemplar", draws=3), "SWD")[name]
    at = model.starts[0] + np.random.default_rng(0).normal(0, 0.3, len(model.limits))
    slopes = approx_fprime(at, lambda each: model.evidence(each)[0])
    gradient = model.evidence(at)[1]
    assert np.array(list(map(gradient, np.eye(len(slopes))))) == pytest.approx(slopes, abs=1e-5)


def test_fitting_keeps_to_one_blas_thread_and_gives_the_others_back():
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    class Watched(Fixed):
        def evidence(self, parameters):
            while_fitting.update(threads())
            return super().evidence(parameters)

    while_fitting, plus = set(), np.array([True, True, False])
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("This BLAS has no threads to limit.")
        fit(Watched(np.full(3, 0.8)), plus, among=np.ones(3, bool))
        assert (while_fitting, threads()) == ({1}, {2})


def test_answers_that_do_not_count_are_not_fitted():
    recording = simulated_class("exemplar", draws=10)
    students = recording.students.assign(included=recording.students.frame.side == "full")
    spoilt = students.assign(response=np.where(students.frame.included, students.frame.response, 1))
    first, second = (
        replay_recording(replace(recording, students=each), "exemplar").details
        for each in (students, spoilt)
    )
    assert first == second


@pytest.mark.parametrize(("followed", "guessing"), [(8, 0.4), (10, 0.01), (2, 0.99)])
def test_one_who_follows_given_evidence_so_often_guesses_twice_the_rest(followed, guessing):
    found = fit(Fixed(np.ones(10)), np.arange(10) < followed, among=np.ones(10, bool))
    assert found.guessing == pytest.approx(guessing, abs=1e-5)
