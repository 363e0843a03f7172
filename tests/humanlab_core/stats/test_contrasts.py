import json
from statistics import fmean

import pytest
from scipy import stats

from humanlab_core.errors import InputError
from humanlab_core.figures import render
from humanlab_core.figures.groups import group_figure
from humanlab_core.learners.builtin import erring
from humanlab_core.reporting.results import analyse
from humanlab_core.reporting.text import WIDTH, as_json, as_text
from humanlab_core.stats.contrasts import TESTED
from humanlab_core.trials.combining import combine
from humanlab_core.trials.table import named


@pytest.fixture
def compared(simulated):
    """Results by study, of classes given as each one's arguments."""

    def results(**classes):
        return analyse(
            combine(
                simulated(**{"students": 60, "preset": "class", "seed": seed} | own).of_study(name)
                for seed, (name, own) in enumerate(classes.items())
            ),
            by="study",
        )

    return results


def overall(results, measure):
    return [each for each in results.contrasts if (each.measure, each.task) == (measure, None)]


def in_conditions(trials, names=("long", "short")):
    return trials.assign(condition=named(trials.frame.draw % len(names), names))


def test_a_planted_difference_is_found_at_its_size(compared):
    results = compared(good={"learner": erring(0.1)}, poor={"learner": erring(0.3)})
    truths = {"error_both": 0.2, "stability": 2 * 0.3 * 0.7 - 2 * 0.1 * 0.9, "rademacher": -0.4}
    for measure, truth in truths.items():
        (contrast,) = overall(results, measure)
        assert contrast.low < truth < contrast.high
        assert (contrast.first, contrast.second, contrast.verdict) == ("good", "poor", "supported")
    assert "not assigned to these studies by chance" in results.warnings[0]


def test_only_three_measures_over_all_tasks_are_tested_and_corrected_for_their_number(compared):
    results = compared(z={}, y={}, x={})
    assert [group.name for group in results.groups] == ["z", "y", "x"]
    tested = [each for each in results.contrasts if each.verdict]
    assert [(each.first, each.second, each.measure, each.task) for each in tested] == [
        ("z", second, measure, None) for second in "yx" for measure in TESTED
    ]
    assert {each.verdict for each in tested} == {"not enough data"}
    assert {each.confidence for each in tested} == {1 - 0.05 / 6}
    assert {each.confidence for each in results.contrasts if not each.verdict} == {0.95}


def test_a_large_contrast_has_welchs_interval(simulated):
    design = {"preset": "class", "sizes": [10], "rademacher": []}
    classes = [simulated(size, seed=size, **design) for size in (400, 800)]
    errors = [
        (rows.label != rows.response).groupby(rows.draw).mean()
        for rows in (each.frame for each in classes)
    ]
    (contrast,) = overall(analyse(combine(classes), "study"), "error_both")
    welch = stats.ttest_ind(errors[1], errors[0], equal_var=False).confidence_interval(1 - 0.05 / 2)
    assert (contrast.low, contrast.high) == pytest.approx(welch, abs=0.001)
    assert contrast.units == 600


def test_a_contrast_rests_on_the_cells_that_both_groups_have(compared):
    results = compared(
        a={"tasks": ["SSS", "SSD"]}, b={"tasks": ["SSS", "SWS"], "sizes": [10, 25, 30]}
    )
    first, second = (
        fmean(
            cell.estimate
            for cell in group.estimates
            if (cell.measure, cell.task) == ("stability", "SSS") and cell.n in (10, 25)
        )
        for group in results.groups
    )
    of_stability = [each for each in results.contrasts if each.measure == "stability"]
    assert [each.task for each in of_stability] == [None, "SSS"]
    assert [each.effect for each in of_stability] == pytest.approx([second - first] * 2)
    assert "a and b share 6 of their 18 cells" in " ".join(results.warnings)
    curves = [pool for pool in results.groups[0].curves if pool.measure == "stability"]
    assert {cell.task for pool in curves for cell in pool.cells} == {"SSS"}


def test_a_groups_estimates_are_its_own_analysis(simulated):
    trials = in_conditions(simulated(60, preset="class"))
    results = analyse(trials, by="condition")
    alone = analyse(trials.take(trials.frame.condition == "short"))
    assert (results.groups[1].estimates, results.groups[1].pooled) == (
        alone.estimates,
        alone.pooled,
    )
    assert (results.estimates, results.warnings) == (analyse(trials).estimates, [])


def test_equal_answers_give_an_interval_with_width_and_tiny_groups_none(compared):
    (perfect,) = overall(compared(a={"learner": "oracle"}, b={"learner": "oracle"}), "stability")
    assert perfect.low < perfect.effect == 0 < perfect.high
    (tiny,) = overall(compared(a={"students": 6, "learner": "oracle"}, b={}), "stability")
    assert (tiny.low, tiny.high, tiny.verdict) == (None, None, "not enough data")


def test_groups_with_no_cell_in_common_are_refused(compared, simulated):
    with pytest.raises(InputError, match=r"a and c have no cell in common.*c has .* at n = 7"):
        compared(a={}, b={}, c={"sizes": [7], "rademacher": []})
    some = simulated(4).of_study("a")
    with pytest.raises(InputError, match="b has no answers that count"):
        analyse(combine([some, some.take([]).of_study("b")]), "study")


@pytest.mark.parametrize(
    ("rows", "by", "message"),
    [
        ([{}], "condition", "No answer here has a condition"),
        ([{"condition": ""}], "condition", "No answer here has a condition"),
        ([{}], "study", "Give two or more files"),
        ([{}], "task", "not by 'task'"),
        ([{"study": k} for k in range(101)], "study", "at most 100 groups"),
        (
            [{"condition": c, "participant": c} for c in "ab"],
            "condition",
            "more than one condition",
        ),
    ],
)
def test_groups_that_cannot_be_made_are_refused(table, rows, by, message):
    with pytest.raises(InputError, match=message):
        analyse(table(rows), by)


def test_what_weakens_a_contrast_of_conditions_is_said(simulated):
    def warnings(*tables):
        return " ".join(analyse(combine(tables), "condition").warnings)

    first, second = (simulated(28, seed=seed) for seed in (1, 2))
    assert "Not every study" not in warnings(in_conditions(first), in_conditions(second))
    assert "Not every study" in warnings(in_conditions(first), in_conditions(second, ("long",)))
    assert f"no condition: {len(second):,}." in warnings(in_conditions(first), second)
    assert "only one condition, long" in warnings(in_conditions(first, ("long",)))


def test_the_json_and_the_text(compared, simulated):
    results = compared(old={"learner": erring(0.1)}, new={"learner": erring(0.3)})
    printed = json.loads(as_json(results))
    assert set(printed["groups"][0]) == {"name", "estimates", "pooled", "students"}
    assert set(printed["contrasts"][0]) >= {
        "measure",
        "task",
        "first",
        "second",
        "effect",
        "low",
        "high",
        "verdict",
    }
    assert not {"by", "groups", "contrasts"} & set(analyse(simulated(4)).as_dict())
    text = as_text(results)
    assert "THEY DIFFER: Stability: new minus old is +0.2" in text
    assert "Over all tasks and sizes: " in text
    assert max(map(len, text.splitlines())) <= WIDTH


def test_the_figure_names_each_group_as_text(compared):
    names = ["<b>constructor</b>", "constructor", "x" * 30 + "1" + "x" * 30, "x" * 61]
    results = compared(**{name: {"students": 6, "tasks": []} for name in names})
    figure = group_figure(results)
    svg = render(figure.charts, "svg", simulated=figure.simulated).decode()
    assert len(figure.charts) == 1
    assert all(text in svg for text in ("&lt;b&gt;constructor", "4. xxx", "Simulated data"))
    assert "Rademacher complexity: constructor minus <b>" in figure.alt
