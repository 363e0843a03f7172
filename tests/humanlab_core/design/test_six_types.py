from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from PIL import Image

from humanlab import simulate_trials, study_design
from humanlab_core.design.draws import samples_of_draw
from humanlab_core.design.figure_wording import NAMES, kinds_in_words
from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.tasks import TASKS, TYPE_OF_TASK
from humanlab_core.learners.builtin import oracle
from humanlab_core.reporting.results import analyse
from humanlab_core.stats.estimation import estimates
from humanlab_core.stats.six_types import PUBLISHED, order_of_types
from humanlab_core.stimuli.domains import Kinds, kinds_of, rearrangements
from humanlab_core.stimuli.figures import KINDS, figure_domain
from humanlab_core.stimuli.picture_files import BACKGROUND, SIDE
from tools.draw_shapes import PICTURES

SIX = list(TYPE_OF_TASK)
DOMAIN = figure_domain()
KIND_OF = dict(zip(DOMAIN.items, kinds_of(DOMAIN), strict=True))


def distances(kinds):
    """Between each two corners of the cube. No symmetry of it changes them."""
    return sorted(sum(map(str.__ne__, a, b)) for a, b in combinations(kinds, 2))


def test_the_types_are_the_six_classes_of_the_seventy_even_splits():
    classes = [[rule.kinds for rule in rearrangements(TASKS[name].rule)] for name in SIX]
    assert list(map(len, classes)) == [6, 6, 24, 8, 24, 2]
    assert sorted(kinds for each in classes for kinds in each) == list(combinations(KINDS, 4))
    shapes = [{tuple(distances(kinds)) for kinds in each} for each in classes]
    assert [len(each) for each in shapes] == [1] * 6
    assert len(set.union(*shapes)) == 6


def test_each_type_needs_its_features_and_only_one_and_four_are_linearly_separable():
    def features_needed(kinds):
        flipped = [{f"{int(kind, 2) ^ bit:03b}" for kind in kinds} for bit in (1, 2, 4)]
        return sum(each != set(kinds) for each in flipped)

    def is_separable(kinds):
        corners = np.array([list(map(int, kind)) for kind in KINDS])
        inside = np.isin(KINDS, kinds)
        sums = corners @ np.array(list(product(range(-2, 3), repeat=3))).T
        return bool((sums[inside].min(axis=0) > sums[~inside].max(axis=0)).any())

    types = [TASKS[name].rule.kinds for name in SIX]
    assert list(map(features_needed, types)) == [1, 2, 3, 3, 3, 3]
    assert list(map(is_separable, types)) == [True, False, False, True, False, False]
    # Neighbours on the cube tell III from V, and VI has none.
    assert [distances(kinds).count(1) for kinds in types] == [4, 2, 3, 3, 2, 0]


def test_every_figure_shows_its_attributes_in_grey_at_phone_size():
    assert Counter(KIND_OF.values()) == dict.fromkeys(KINDS, 40)
    assert len(KIND_OF) == 320
    for item, kind in KIND_OF.items():
        picture = Image.open(PICTURES / item)
        assert (picture.size, picture.getpixel((0, 0))) == ((SIDE, SIDE), BACKGROUND)
        small = np.asarray(picture.resize((60, 60), Image.Resampling.BOX), int)
        assert not np.ptp(small, axis=2).any()
        ink = small[:, :, 0] < 170
        whole = (ink.cumsum(axis=1) > 0) & (ink[:, ::-1].cumsum(axis=1) > 0)[:, ::-1]
        height, width = whole.any(axis=1).sum(), whole.any(axis=0).sum()
        seen = whole.sum() > 0.62 * height * width, width > 30, ink.sum() > 0.9 * whole.sum()
        assert "".join(str(int(each)) for each in seen) == kind
    assert max((PICTURES / item).stat().st_size for item in KIND_OF) < 1200


@pytest.mark.parametrize("shuffled", [False, True])
def test_the_oracle_makes_no_error(shuffled):
    spec = study_design(preset="class", tasks=SIX, rademacher=["RF"], shuffle_features=shuffled)
    results = analyse(simulate_trials(spec, 12, "oracle"))
    found = {(cell.measure, cell.task, cell.estimate) for cell in results.estimates}
    measures = "error", "error_both", "stability", "studied_error", "overfitting"
    expected = set(product(measures, SIX, [0]))
    assert found == expected | {("rademacher", "RF", 1), ("rademacher_abs", "RF", 2)}
    assert not results.warnings


def test_a_draw_labels_by_the_type_or_by_any_rearrangement_of_it_when_shuffled():
    for shuffled, rules in (False, 1), (True, 6):
        spec = study_design(tasks=["SHJ2"], seed=1, probes=5, shuffle_features=shuffled)
        materials, met = assemble_materials(spec), set()
        for number in range(1, 61):
            [sample] = samples_of_draw(spec, materials, number, 10)
            met.add(kinds := tuple(sample.get("kinds", ["000", "001", "110", "111"])))
            for part in sample["examples"], sample["probes"]:
                assert part["labels"] == [2 * (KIND_OF[i] in kinds) - 1 for i in part["items"]]
        assert len(met) == rules
        assert set(map(Kinds, met)) <= {*rearrangements(TASKS["SHJ2"].rule)}


def test_shuffling_takes_away_what_a_striking_feature_gives_type_one():
    def sees_only_shape(batch, rng):
        shape = np.array(batch.domain.attributes["square"]) * 2 - 1
        side = np.sign((shape[batch.examples] * batch.labels).sum(axis=1, keepdims=True) + 0.5)
        return shape[batch.questions] * side

    def error(shuffled):
        keys = {"tasks": ["SHJ1"], "rademacher": [], "sizes": [25], "probes": 20}
        spec = study_design(**keys, shuffle_features=shuffled)
        cells = estimates(simulate_trials(spec, 2000, sees_only_shape))
        return next(cell.estimate for cell in cells if cell.measure == "error")

    assert error(False) == 0
    assert error(True) == pytest.approx(2 / 3 * 1 / 2, abs=0.03)


def class_with(rates, seed=0):
    rates = iter(rates)

    def learner(batch, rng):
        return oracle(batch, rng) * np.where(rng.random(batch.truth.shape) < next(rates), -1, 1)

    spec = study_design(preset="class", tasks=SIX, rademacher=[])
    return order_of_types(simulate_trials(spec, 44, learner, seed))


def test_the_classs_order_is_tested_against_the_published_one():
    order = class_with([0.02, 0.15, 0.3, 0.3, 0.3, 0.5])
    assert len(order.pairs) == 12
    assert (order.agreeing, order.opposite) == (order.pairs, [])
    assert [PUBLISHED[numeral].rank for numeral in order.errors] == [1, 2, 3, 3, 3, 4]
    assert class_with([0.02, 0.5, 0.5, 0.5, 0.5, 0.02]).opposite == [
        (numeral, "VI") for numeral in ("II", "III", "IV", "V")
    ]


@pytest.mark.slow
def test_equally_hard_types_are_seldom_told_apart():
    orders = [class_with([0.3] * 6, seed) for seed in range(100)]
    assert sum(bool(order.agreeing or order.opposite) for order in orders) <= 9


def test_the_words_for_any_even_split_name_just_its_kinds():
    words = [("triangles", "squares"), ("small", "large"), ("hollow", "filled")]
    for kinds in combinations(KINDS, 4):
        names = kinds_in_words(kinds).replace(" and", ",").split(", ")
        assert set(names) <= set(NAMES.values())
        meant = [
            kind
            for kind in KINDS
            for said in [{"figures", *(pair[int(d)] for pair, d in zip(words, kind, strict=True))}]
            if any(set(name.split()) <= said for name in names)
        ]
        assert tuple(meant) == kinds


def test_a_labs_rule_may_keep_a_name_that_the_figures_tasks_took_later():
    rules = [{"name": "SHJ1", "domain": "numbers", "attribute": "value", "high": 9}]
    task = study_design(rules=rules, tasks=["SHJ1"]).used_tasks["SHJ1"]
    assert (task.domain, task.shj_type, task.is_builtin) == ("numbers", None, False)
