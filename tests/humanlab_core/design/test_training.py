from collections import Counter
from itertools import groupby

import pytest

from humanlab import study_design
from humanlab_core.design.blocks import plan_block
from humanlab_core.design.draws import condition_of_draw, samples_of_draw
from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec_parsing import SpecError, parse_spec

FIVE_RULES = ["SSS", "SWD", "SSD", "SWS", "SNS"]
ONE_RULE = {"tasks": ["SWS"], "rademacher": ["RW"], "sizes": [8], "sampling": "distinct", "seed": 1}


def rounds_shown(spec, side, position=0, draw=1):
    """For each round, its items and their labels."""
    materials = assemble_materials(spec)
    block = plan_block(
        spec,
        materials,
        draw_number=draw,
        n=8,
        samples=samples_of_draw(spec, materials, draw, 8),
        seat_side=side,
        seat_place=0,
        position=position,
        condition=condition_of_draw(spec, draw),
    )
    examples = list(zip(block.examples["items"], block.examples["labels"], strict=True))
    return [[examples[place] for place in order] for order in block.rounds or []]


@pytest.mark.parametrize("order", ["shuffled", "blocked"])
def test_both_sides_share_each_order_but_for_the_extra_example(order):
    spec = study_design(training="feedback", rounds=3, example_order=order, **ONE_RULE)
    full, reduced = rounds_shown(spec, "full"), rounds_shown(spec, "reduced")
    (extra,) = set(full[0]) - set(reduced[0])
    assert reduced == [[each for each in shown if each != extra] for shown in full]
    assert len({frozenset(shown) for shown in full}) == 1
    assert len({tuple(shown) for shown in full}) == 3


@pytest.mark.parametrize("position", [0, 1], ids=["rule", "coin flips"])
def test_a_coin_chooses_the_group_that_comes_first_in_blocked_rounds(position):
    spec = study_design(training="feedback", rounds=2, example_order="blocked", **ONE_RULE)
    firsts = Counter()
    for draw in range(1, 101):
        for shown in rounds_shown(spec, "full", position, draw):
            assert len(list(groupby(label for _, label in shown))) <= 2
        firsts[shown[0][1]] += 1
    assert 35 <= firsts[1] <= 65


def test_each_condition_trains_in_its_own_way():
    conditions = [{"name": "all", "training": "together"}, {"name": "singly"}]
    spec = study_design(training="feedback", rounds=2, conditions=conditions, **ONE_RULE)
    for position in (0, 1):
        found = {
            condition_of_draw(spec, d): rounds_shown(spec, "full", position, d) for d in (1, 2)
        }
        assert {name: len(rounds) for name, rounds in found.items()} == {"all": 0, "singly": 2}
    assert spec.conditions_in_words == {
        "all": "the examples all together",
        "singly": "training with feedback and 2 rounds",
    }
    assert parse_spec(spec.as_dict()) == spec


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ({"rounds": 2}, "rounds"),
        ({"example_order": "blocked"}, "example_order"),
        ({"conditions": [{"name": "a", "rounds": 2}, {"name": "b"}]}, "conditions"),
    ],
)
def test_rounds_and_their_order_need_feedback(keys, key):
    with pytest.raises(SpecError) as refusal:
        study_design(**keys)
    assert 'training = "feedback"' in refusal.value.problems[key]


def test_over_a_thousand_guesses_are_refused_with_the_count():
    study_design(training="feedback", rounds=8)  # five blocks of 25
    with pytest.raises(SpecError, match=r"`sizes`.*1,195 guesses"):
        study_design(training="feedback", preset="pilot", sizes=[100], tasks=FIVE_RULES)
    with pytest.raises(SpecError, match=r"`conditions`.*1,125 guesses"):
        study_design(training="feedback", conditions=[{"name": "a"}, {"name": "b", "rounds": 9}])
    with pytest.raises(SpecError, match="1,230 guesses"):  # 24 and 25 of each rule, and 25 twice
        study_design(training="feedback", rounds=5, preset="pilot")
