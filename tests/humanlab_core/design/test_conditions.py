from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from humanlab import analyse, plan, simulate_trials, study_design
from humanlab_core.design.blocks import plan_block
from humanlab_core.design.conditions import in_words
from humanlab_core.design.draws import condition_of_draw, samples_of_draw, size_of_draw
from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.timeline import SIDES
from humanlab_core.errors import InputError
from humanlab_core.readers.study_file import read_study_file, write_study_file
from humanlab_core.steps.sequence import minutes_needed

TWO = [{"name": "long"}, {"name": "short", "study_seconds": 20, "filler_questions": 0}]


def named(count):
    return [{"name": f"c{k}"} for k in range(count)]


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(2, 6), st.integers(1, 5), st.integers(0, 99))
def test_conditions_and_cells_are_even_after_every_draw(conditions, sizes, seed):
    spec = study_design(conditions=named(conditions), sizes=[*range(2, 2 + sizes)], seed=seed)
    cells, totals = Counter(), Counter()
    for number in range(1, 70):
        cells[condition_of_draw(spec, number), size_of_draw(spec, number)] += 1
        totals[condition_of_draw(spec, number)] += 1
        assert spread(totals, spec.condition_names) <= 1
        assert spread(cells, [(c, n) for c in spec.condition_names for n in spec.sizes]) <= 1


def test_the_first_to_arrive_may_get_any_condition():
    firsts = Counter(
        condition_of_draw(study_design(conditions=named(3), seed=seed), 1) for seed in range(300)
    )
    assert all(70 < firsts[f"c{k}"] < 130 for k in range(3))


def test_random_label_cells_are_even_within_each_condition():
    spec = study_design(preset="class", conditions=TWO, seed=3)
    materials, cells = assemble_materials(spec), Counter()
    for number in range(1, 7):
        condition, n = condition_of_draw(spec, number), size_of_draw(spec, number)
        draw = {"draw_number": number, "n": n, "condition": condition, "seat_place": 0}
        samples = samples_of_draw(spec, materials, number, n)
        for side in SIDES:
            for place in range(4, 8):
                block = plan_block(
                    spec, materials, samples=samples, seat_side=side, position=place, **draw
                )
                cells[condition, block.task, len(block.examples["items"])] += 1
                assert len(block.sums) == (2 if condition == "long" else 0)
    assert (len(cells), set(cells.values())) == (12, {4})


def test_a_simulated_class_has_whole_draws_in_even_conditions():
    trials = simulate_trials(study_design(preset="class", conditions=TWO), 48)
    pairs = set(zip(trials.frame.draw, trials.frame.condition, strict=True))
    assert Counter(condition for _, condition in pairs) == {"long": 12, "short": 12}
    groups = analyse(trials, by="condition").as_dict()["groups"]
    assert [group["name"] for group in groups] == ["long", "short"]
    assert {cell["units"] for cell in groups[0]["estimates"] if cell["measure"] == "stability"} == {
        4
    }


def test_students_are_told_the_time_of_the_longest_condition():
    spec = study_design(conditions=TWO)
    assert minutes_needed(spec, 25) == minutes_needed(study_design(), 25)
    assert minutes_needed(spec.in_condition("short")) < minutes_needed(spec)
    assert minutes_needed(spec) < minutes_needed(study_design())


@pytest.mark.usefixtures("quick_plans")
def test_a_plan_gives_the_detectable_difference_only_with_conditions():
    small = {"preset": "class", "tasks": ["SSS"], "rademacher": []}
    assert plan(study_design(**small), 40).differences == []
    two, four = (plan(study_design(**small, conditions=TWO), 40, conditions=c) for c in (None, 4))
    assert [each.measure for each in two.differences] == ["stability", "error_both"]
    assert 0 < two.differences[1].difference < four.differences[1].difference


def test_a_table_can_be_added_by_hand_to_a_downloaded_file():
    added = '[[conditions]]\nname = "a"\n[[conditions]]\nName = " 30  s"\nfinish_early = true'
    spec = read_study_file((write_study_file(study_design()) + added).encode(), "file")
    assert spec.conditions == [{"name": "a"}, {"name": "30 s", "finish_early": True}]
    assert read_study_file(write_study_file(spec).encode(), "file") == spec


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        (named(1), "Add a second"),
        (named(7), "this has 7"),
        ([{"name": "a"}, {"name": "A"}], "same name"),
        ([{"name": "a"}, {"name": "=1+1"}], "Name a condition"),
        ([{"name": "a"}, {"name": "b", "probes": 3}], "`probes`: There is no such key"),
        ([{"name": "a"}, {"name": "b", "study_seconds": 0}], "from 1 to 3600, not 0. See table 2"),
        (["a", "b"], "as a \\[\\[conditions"),
    ],
)
def test_bad_conditions_are_refused_with_the_cause(conditions, cause):
    with pytest.raises(InputError, match=cause):
        study_design(conditions=conditions)


def test_a_check_for_one_condition_is_among_their_differences():
    check = {"text": "Ready?", "choices": ["a", "b"], "answer": "a", "explanation": "a"}
    spec = study_design(conditions=named(2), checks=[check | {"condition": "c1"}])
    said = [in_words(settings) for settings in spec.varied.values()]
    assert said == ["no check of understanding", "the check “Ready?”"]
