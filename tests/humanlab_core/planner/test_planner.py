from functools import cache

import numpy as np
import pytest

from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import erring
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.planner import power
from humanlab_core.planner.plans import plan, quick_precision
from humanlab_core.planner.simulations import Simulations
from humanlab_core.reporting.findings import findings
from humanlab_core.stats.estimation import estimates


def design(preset="paper", **keys):
    return Spec.from_preset(slug="trial", title="Trial", preset=preset, **keys)


@cache
def paper_plan():
    return plan(design(), 307, learner="noisy")


def by_key(result):
    return {each.key: each for each in result.power}


def mean_width(spec, students, studies):
    return np.mean(
        [
            cell.high - cell.low
            for seed in range(100, 100 + studies)
            for cell in estimates(simulate_trials(spec, students, "forgetful", seed))
            if cell.measure == "stability"
        ]
    )


def test_the_papers_class_knows_a_cell_to_about_a_sixth():
    stability = paper_plan().precision[0]
    assert (stability.measure, round(stability.units)) == ("stability", 22)
    assert stability.margin == pytest.approx(0.18, abs=0.015)
    assert paper_plan().precision == quick_precision(design(), 307, learner="noisy")


def test_only_a_design_with_two_a_side_has_a_floor():
    assert "stability_floor" not in [each.measure for each in paper_plan().precision]
    assert "stability_floor" in [each.measure for each in quick_precision(design("precise"), 307)]


@pytest.mark.slow
def test_power_is_the_share_of_fresh_studies_that_support_the_claim():
    found = [findings(simulate_trials(design(), 307, seed=seed)) for seed in range(1000, 1200)]
    for planned, studies in zip(paper_plan().power, zip(*found, strict=True), strict=True):
        supported = np.mean([each.verdict == "supported" for each in studies])
        assert planned.power == pytest.approx(supported, abs=0.13)  # 2.5 standard errors at worst
    assert 0.1 < by_key(paper_plan())["error_by_n"].power < 0.9


@pytest.mark.slow
def test_an_effect_of_the_detectable_size_is_found_four_times_in_five():
    spec = design(rademacher=[], tasks=["SSS", "SWS"])
    planned, _ = power.powers(Simulations(spec, assemble_materials(spec), erring(0.25), 0), 307)
    size = next(each.detectable for each in planned if each.key == "error_by_domain")

    def worse_at_words(batch, chance):
        rate = 0.25 + size / 2 * (1 if batch.domain.display == "text" else -1)
        return np.where(chance.random(batch.truth.shape) < rate, -batch.truth, batch.truth)

    verdicts = [
        each.verdict
        for seed in range(100)
        for each in findings(simulate_trials(spec, 307, worse_at_words, seed))
        if each.key == "error_by_domain"
    ]
    assert verdicts.count("supported") / 100 == pytest.approx(0.8, abs=0.13)


def test_an_effect_against_the_claim_is_not_counted_as_power():
    against = by_key(paper_plan())["error_by_difficulty"]
    assert against.effect < 0
    assert against.power < against.reversal
    assert "other way" in against.note


def test_scaling_to_a_huge_class_makes_no_power_out_of_noise():
    result = plan(design(), 100_000, learner="guesser")
    assert all(each.power < 0.05 and each.effect == 0 for each in result.power)
    assert "scaled by theory to 100,000" in " ".join(result.assumptions)


def test_scaled_widths_match_a_class_simulated_whole():
    planned = quick_precision(design("precise"), 12_000)[0]
    assert planned.width == pytest.approx(mean_width(design("precise"), 12_000, 1), rel=0.05)


@pytest.mark.parametrize(("preset", "width"), [("paper", 0.55), ("precise", 0.3)])
def test_the_class_found_for_a_width_gives_it(preset, width, quick_plans):
    students = plan(design(preset), 307, width=width).needed.students
    assert 0.85 * width < mean_width(design(preset), students, 10) < 1.02 * width


def test_claims_that_the_design_cannot_test_say_so(quick_plans):
    result = plan(design(tasks=[]), 100, width=0.3)
    assert [each.key for each in result.power if each.effect is not None] == ["rademacher_by_n"]
    assert result.needed.measure == "rademacher"


def test_a_seed_fixes_the_plan(quick_plans):
    first, again, other = (plan(design(tasks=["SSS"]), 60, seed=seed).power for seed in (1, 1, 2))
    assert first == again != other


def test_the_smallest_class_is_told_of_its_empty_cells(quick_plans):
    assert "some cells will be empty" in plan(design(), 2).assumptions[-1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"students": 1}, "`students`: Use a whole number from 2 to 100000"),
        ({"students": 50, "width": float("nan")}, "`width`: Use a number from 0.01 to 1"),
        ({"students": 50, "seed": -1}, "`seed`"),
        ({"students": 50, "learner": "noisey"}, "Did you mean `noisy`"),
    ],
)
def test_a_value_out_of_range_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        plan(design(), **keys)


def test_a_design_too_large_to_simulate_is_refused_with_the_limit():
    huge = design(sizes=list(range(81, 101)), probes=50, students_per_side=20, recall=True)
    with pytest.raises(InputError, match=r"takes at most \d+ students"):
        plan(huge, 5000)
    with pytest.raises(InputError, match="wanted width cannot be found"):
        plan(huge, 10, width=0.1)


@pytest.mark.parametrize(("students", "share"), [(32, None), (48, 5 / 7), (56, 1)])
def test_a_margin_is_promised_only_where_most_cells_get_an_interval(students, share, quick_plans):
    result = plan(design("precise"), students)
    shares = {each.measure: each.with_interval for each in result.precision}
    assert shares.get("stability") == pytest.approx(share, abs=0.05)
    assert ("stability" in result.no_margin) == (share is None)
