import pytest

from humanlab import analyse, simulate_trials, study_design
from humanlab_core.learners.builtin import erring
from humanlab_core.reporting.scores import rows_of, share_right
from humanlab_core.reporting.summary import summarise
from humanlab_core.reporting.text import as_text
from humanlab_core.stats.baselines import commoner_label, independent_mistakes
from humanlab_core.stats.estimation import Estimate


def a_class(learner="forgetful", students=45, **keys):
    return simulate_trials(study_design(**{"preset": "class"} | keys), students, learner, seed=1)


def overall(results, measure):
    return next(p for p in results.pooled if (p.measure, p.task, p.n) == (measure, None, None))


def test_the_commoner_label_has_its_exact_values():
    exact = {3: 0.5, 5: 0.375, 7: 0.3125, 10: 0.246094, 15: 0.209473, 20: 0.176197, 25: 0.16118}
    assert {n: round(commoner_label(n), 6) for n in exact} == exact
    assert [round(100 * share_right(commoner_label(n))) for n in (1, 4, 10, 25)] == [
        100,
        69,
        62,
        58,
    ]


def test_independent_mistakes_use_each_sides_own_error():
    values = {"stability": 0.9, "error": 0.1, "error_both": 0.25}  # the reduced side's is 0.4
    cells = [Estimate(name, "SSS", 4, value, None, None, 1) for name, value in values.items()]
    assert independent_mistakes(cells) == pytest.approx(0.4 * 0.9 + 0.1 * 0.6)
    assert independent_mistakes(cells[:1]) is None


def test_a_learner_that_merely_errs_stands_at_that_level():
    results = analyse(a_class(erring(0.2), 1000, rademacher=[]))
    assert independent_mistakes(results.estimates) == pytest.approx(0.32, abs=0.01)
    assert overall(results, "stability").estimate == pytest.approx(0.32, abs=0.01)


def test_on_coin_flips_overfitting_is_half_of_rademacher_complexity():
    results = analyse(a_class())
    flips = rows_of(results.pooled)[-1]
    gap = flips.studied.value - flips.new.value
    assert gap == pytest.approx(overall(results, "rademacher").estimate / 2)


def test_each_baseline_stands_beside_its_numbers():
    summary = summarise(a_class())
    said = {each.key: each.detail for each in summary.statements}
    level = independent_mistakes(summary.results.estimates)
    assert f"would give {level:.0%}" in said["stability"]
    assert "69% and 58%" in said["random_labels"]
    found = {each.key: each.sentence for each in summary.results.findings}
    assert [key for key in found if "Error alone" in found[key]] == [
        *("stability_by_difficulty", "stability_by_domain", "stability_with_error")
    ]
    assert "0.38 at n = 4 and 0.16 at n = 25" in found["rademacher_by_n"]
    assert f"would give {level:.2f}" in " ".join(as_text(summary.results).split())


def test_what_is_idle_leaves_the_text_and_stays_in_the_json():
    results = analyse(a_class(recall=True))
    assert {"gap", "rademacher_abs"} <= {row["measure"] for row in results.as_dict()["estimates"]}
    assert not any(word in as_text(results) for word in ("(gap)", "rademacher_abs", "oscillat"))
    assert "(gap)" in as_text(analyse(a_class(recall=True, studied_probes=0)))


def test_the_summary_says_why_there_is_no_overfitting():
    def why(**keys):
        return summarise(a_class(**keys)).no_overfitting

    assert why() == ""
    assert "no studied examples were asked" in why(preset="paper")
    assert "both sides of a draw" in why(students=1)
    assert "no task with a rule" in why(tasks=[])
