from itertools import pairwise

import numpy as np
import pytest

from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec_parsing import study_design
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import LEARNERS
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.planner import forecasts, power
from humanlab_core.planner.precision import pooled_precision, precision
from humanlab_core.planner.proposals import PROPOSED_KEYS, longest_minutes, propose
from humanlab_core.planner.questions import MAIN_QUESTIONS, answered, what_it_can_tell
from humanlab_core.planner.simulations import Simulations
from humanlab_core.reporting.findings import findings
from humanlab_core.stats.pooling import pooled

CLASS = study_design(preset="class")
MEASURES = ("stability", "error_both", "rademacher")


def simulations(spec):
    return Simulations(spec, assemble_materials(spec), LEARNERS["forgetful"], seed=7)


def choices(spec):
    return {key: getattr(spec, key) for key in PROPOSED_KEYS}


def test_45_students_and_22_minutes_come_to_the_class_preset():
    proposal = propose(45, 22)
    assert (choices(proposal.spec), proposal.shortfall) == (choices(CLASS), "")


@pytest.mark.parametrize("minutes", [23, 26, 30])
def test_more_minutes_widen_no_margin_and_narrow_one(minutes):
    ours, presets = (
        np.array([forecasts.cell_margin(measure, spec, 45) for measure in MEASURES])
        for spec in (propose(45, minutes).spec, CLASS)
    )
    assert (ours <= presets).all()
    assert (ours < presets).any()


def test_an_hour_buys_the_papers_study_time_and_is_not_filled():
    spec = propose(45, 60).spec
    assert spec.study_seconds == 120
    assert longest_minutes(spec) < 45


def test_more_students_buy_sizes_and_then_a_second_student_a_side():
    specs = [propose(students, 22).spec for students in (20, 45, 110, 300)]
    assert all(len(less.sizes) < len(more.sizes) for less, more in pairwise(specs))
    assert [spec.students_per_side for spec in specs] == [1, 1, 1, 2]


@pytest.mark.parametrize("minutes", [10, 15, 22, 600])
@pytest.mark.parametrize("students", [14, 24, 45, 100_000])
def test_a_proposal_fits_the_time_and_the_items_and_answers_something(students, minutes):
    proposal = propose(students, minutes)
    assert not proposal.shortfall
    assert longest_minutes(proposal.spec) <= minutes
    assert answered(proposal.spec, students)
    for language in "en", "it":
        assemble_materials(
            study_design(preset="class", language=language, **choices(proposal.spec))
        )


def test_too_few_minutes_get_the_shortest_design_that_works():
    proposal = propose(45, 1)
    needed = int(np.ceil(longest_minutes(proposal.spec)))
    assert f"fits in 1 min: it takes {needed}." in proposal.shortfall
    assert not propose(45, needed).shortfall
    assert propose(45, needed - 1).shortfall


def test_too_few_students_get_the_smallest_class_that_works():
    enough = next(students for students in range(2, 45) if not propose(students, 22).shortfall)
    proposal = propose(3, 22)
    assert f"A class of 3 is too small for any design: it takes {enough}" in proposal.shortfall
    assert choices(proposal.spec) == choices(propose(enough, 22).spec)
    assert "cannot answer anything" in what_it_can_tell(proposal.spec, 3)


@pytest.mark.parametrize(("asked", "key"), [((1, 22), "students"), ((45, 0), "minutes")])
def test_a_number_out_of_range_is_named(asked, key):
    with pytest.raises(InputError, match=f"`{key}`: Use a whole number"):
        propose(*asked)


def test_the_sentence_names_what_a_class_can_and_cannot_tell():
    can, cannot = what_it_can_tell(CLASS, 45).split("Do not expect")
    assert all(question.text in can for question in MAIN_QUESTIONS)
    assert "mere chance" in cannot
    assert "hardest" in what_it_can_tell(study_design(), 45).split("Do not expect")[1]


@pytest.mark.parametrize(
    ("spec", "students"),
    [(CLASS, 45), (propose(24, 15).spec, 24), (propose(300, 22).spec, 300), (study_design(), 307)],
)
def test_the_forecast_margins_are_right_or_cautious(spec, students):
    cells = precision(simulations(spec), students)[0]
    tasks = pooled_precision(simulations(spec), students)
    cells, tasks = ({of.measure: of.margin for of in each} for each in (cells, tasks))
    for name in MEASURES:
        assert forecasts.cell_margin(name, spec, students) == pytest.approx(cells[name], rel=0.15)
        # The few simulated classes are themselves off by some percent.
        assert 0.97 < forecasts.task_margin(name, spec, students) / tasks[name] < 1.3


@pytest.mark.parametrize("keys", [{}, {"studied_probes": 6, "tasks": ["SSS", "SWD"]}])
def test_the_forecast_margin_of_overfitting_is_right_or_cautious(keys):
    spec = study_design(preset="class", rademacher=[], **keys)
    pools = (
        pool for seed in range(12) for pool in pooled(simulate_trials(spec, 45, "forgetful", seed))
    )
    whole = [p for p in pools if (p.measure, p.task, p.n) == ("overfitting", None, None)]
    margin = sum(pool.high - pool.low for pool in whole) / (2 * len(whole))
    assert 0.95 < forecasts.overfitting_margin(spec, 45) / margin < 1.3


def test_the_forecast_of_overfitting_is_not_hopeful_for_a_class_of_12():
    spec = study_design(preset="class", rademacher=[])
    classes = (simulate_trials(spec, 12, "forgetful", (2015, seed)) for seed in range(40))
    pools = (pool for trials in classes for pool in pooled(trials))
    whole = [p for p in pools if (p.measure, p.task, p.n) == ("overfitting", None, None)]
    margin = sum(pool.high - pool.low for pool in whole) / (2 * len(whole))
    assert 1 < forecasts.overfitting_margin(spec, 12) / margin < 1.3


def test_the_forecast_fall_in_error_is_right_or_cautious(monkeypatch):
    monkeypatch.setattr(power, "WORK", 900_000)
    trend = next(of for of in power.powers(simulations(CLASS), 45)[0] if of.key == "error_by_n")
    simulated = trend.detectable * np.log2(25 / 4)
    assert 0.97 < forecasts.fall_in_error(CLASS, 45) / simulated < 1.35


def test_nothing_is_promised_where_the_analysis_gives_no_interval():
    for students, has_interval in (17, False), (18, True):
        found = findings(simulate_trials(CLASS, students, "forgetful"))[0]
        assert (found.low is not None) == has_interval
        assert np.isfinite(forecasts.gap_between_rules(CLASS, students)) == has_interval
    assert pooled(simulate_trials(CLASS, 6, "forgetful"))[0].low is None
    assert forecasts.task_margin("stability", CLASS, 6) == np.inf


def test_a_gap_of_one_mistake_is_singular():
    assert "a gap of 1 mistake in 100" in what_it_can_tell(study_design(preset="class"), 100_000)
