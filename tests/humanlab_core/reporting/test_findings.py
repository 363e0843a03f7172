import numpy as np
import pytest

from humanlab_core.learners.builtin import erring
from humanlab_core.reporting.findings import findings
from humanlab_core.reporting.results import analyse

SIZES = [3, 5, 7, 10, 15, 20, 25]
TASKS = ["SSS", "SSD", "SWS", "SWD"]


@pytest.fixture
def study(table):
    """Students who err at `rate(task, n)`, on the tasks that `sat(draw, n)` lists."""

    def build(rate, draws=70, sat=lambda draw, n: TASKS):
        chance = np.random.default_rng(0)
        return table(
            {"task": task, "n": n, "draw": draw, "side": side, "probe": probe}
            | {"participant": (draw, side), "response": -1 if luck < rate(task, n) else 1}
            for draw, n in zip(range(draws), SIZES * draws, strict=False)
            for task in sat(draw, n)
            for side in ("reduced", "full")
            for probe, luck in enumerate(chance.random(10))
        )

    return build


def by_key(trials):
    return {finding.key: finding for finding in findings(trials)}


def test_real_effects_are_found_with_their_direction_and_size(study):
    rates = {"SSS": 0.15, "SSD": 0.35, "SWS": 0.02, "SWD": 0.22}
    found = by_key(study(lambda task, n: rates[task]))
    assert {key: finding.verdict for key, finding in found.items()} == {
        "error_by_difficulty": "supported",
        "error_by_domain": "contradicted",
        "stability_by_difficulty": "supported",
        "stability_by_domain": "contradicted",
        "rademacher_by_n": "not enough data",
        "error_by_n": "not enough data",
        "stability_with_error": "supported",
    }
    assert found["error_by_difficulty"].low < 0.2 < found["error_by_difficulty"].high
    assert found["error_by_domain"].low < -0.13 < found["error_by_domain"].high
    assert "from 70 draws" in found["error_by_domain"].sentence


def test_a_trend_is_the_change_when_n_doubles(study):
    finding = by_key(study(lambda task, n: 0.6 - 0.1 * np.log2(n)))["error_by_n"]
    assert finding.verdict == "supported"
    assert finding.effect == pytest.approx(-0.1, abs=0.02)


def test_uneven_cells_do_not_turn_a_trend_into_a_contrast(study):
    def sat(draw, n):
        return TASKS if draw < 28 else ["SSD", "SWD"] if n < 10 else ["SSS", "SWS"]

    found = by_key(study(lambda task, n: 0.5 if n < 10 else 0.05, 140, sat))
    assert found["error_by_difficulty"].low < 0 < found["error_by_difficulty"].high


def test_uneven_cells_do_not_turn_a_contrast_into_a_trend(study):
    def sat(draw, n):
        return TASKS if draw < 28 else ["SSD"] if n < 10 else ["SSS"]

    found = by_key(study(lambda task, n: 0.5 if task == "SSD" else 0.05, 140, sat))
    assert found["error_by_n"].low < 0 < found["error_by_n"].high


def test_tasks_sat_by_different_draws_are_still_compared(study):
    trials = study(lambda task, n: 0.4 * (task == "SSD"), sat=lambda draw, n: [TASKS[draw % 2]])
    assert by_key(trials)["error_by_difficulty"].verdict == "supported"


@pytest.mark.parametrize("draws", [0, 1, 2, 8])
def test_a_few_draws_that_all_agree_settle_nothing(study, draws):
    found = findings(study(lambda task, n: task.endswith("D"), draws))
    assert {(each.verdict, each.low, each.high) for each in found} == {
        ("not enough data", None, None)
    }


def test_perfect_students_show_no_effect(simulated):
    results = analyse(simulated(140, "oracle", preset="precise"))
    assert {finding.verdict for finding in results.findings} == {"not enough data"}
    assert "never varies" in results.remarks[0]


def test_rademacher_complexity_of_a_threshold_falls(simulated):
    finding = by_key(simulated(140, "threshold"))["rademacher_by_n"]
    assert (finding.verdict, finding.units) == ("supported", 140)


@pytest.mark.parametrize(
    ("classes", "most"), [(30, 4), pytest.param(200, 16, marks=pytest.mark.slow)]
)
def test_false_findings_are_rare_and_verdicts_follow_intervals(simulated, classes, most):
    false = 0
    for seed in range(classes):
        found = findings(simulated(60, erring(0.2), seed))
        for each in found:
            settled = each.low is not None and not each.low <= 0 <= each.high
            assert settled == (each.verdict != "not enough data")
        false += any(each.verdict != "not enough data" for each in found)
    assert false <= most


def test_remarks_describe_the_curves(study, table):
    zigzag = analyse(study(lambda task, n: task.endswith("S") and SIZES.index(n) % 2, 7))
    assert "by 1.00 on average in simple tasks, and by 0.00 in difficult" in zigzag.remarks[1]
    assert all("too little data" in remark for remark in analyse(table([{}])).remarks)
