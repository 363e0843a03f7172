from collections import defaultdict
from itertools import combinations, product
from statistics import fmean

import numpy as np
import pytest

from humanlab_core.reporting.results import analyse
from humanlab_core.stats.estimation import estimates
from humanlab_core.stats.measures import MEASURES


def answers(side, responses, **shared):
    return [
        {"side": side, "participant": f"{side}{place}", "response": response} | shared
        for place, response in enumerate(responses)
    ]


def values(trials):
    return {cell.measure: cell.estimate for cell in estimates(trials)}


def ragged(trials):
    """Answers go missing and labels go empty, so that sides and probes are uneven."""
    chance = np.random.default_rng(1)
    return trials.assign(
        included=chance.random(len(trials)) < 0.7,
        label=trials.frame.label * (chance.random(len(trials)) < 0.9),
    )


def test_one_draw_by_hand(table):
    trials = table(answers("reduced", [1, 1, -1]) + answers("full", [-1, -1]))
    assert values(trials) == pytest.approx(
        {
            "stability": 2 / 3,
            "stability_floor": 1 / 3,
            "stability_excess": 1 / 3,
            "error": 1,
            "error_both": 2 / 3,
        }
    )


def test_the_excess_is_not_clipped(table):
    trials = table(answers("reduced", [1, -1]) + answers("full", [1, -1]))
    assert values(trials)["stability_excess"] == -0.5


def test_a_draw_weighs_one_however_many_sat_it(table):
    crowded = answers("full", [-1] * 9, draw="a")
    (cell,) = estimates(table(crowded + answers("full", [1], draw="b")))
    assert (cell.measure, cell.estimate, cell.units) == ("error", 0.5, 2)


def test_a_draw_id_used_at_another_n_is_another_draw(table):
    trials = table(answers("reduced", [1], n=3) + answers("full", [-1], n=5))
    assert [(cell.measure, cell.n) for cell in estimates(trials)] == [("error", 5)]


def test_no_labels_give_no_error(table):
    trials = table(answers("reduced", [1], label=0) + answers("full", [-1], label=0))
    assert values(trials) == {"stability": 1}


def test_one_participant_may_sit_both_sides(table):
    trials = table([{"side": "reduced"}, {"side": "full", "response": -1}])
    assert values(trials)["stability"] == 1


def test_rademacher_needs_no_draw_and_may_be_negative(table):
    sample = {"kind": "rademacher", "task": "RW", "draw": None, "side": ""}
    rows = [sample | {"probe": k, "response": response} for k, response in enumerate([1, -1, -1])]
    assert values(table(rows)) == pytest.approx({"rademacher": -1 / 3, "rademacher_abs": 2 / 3})


def test_no_answers_give_no_estimates(table):
    assert estimates(table([])) == estimates(table([{"included": False}])) == []


def by_definition(trials):
    """Every measure from its definition, one couple of students at a time."""
    blocks = defaultdict(list)
    for row in trials.frame.query("included").itertuples():
        owner = row.participant if row.kind == "rademacher" else row.draw
        blocks[row.task, row.n, owner].append(row)
    cells = defaultdict(list)
    for (task, n, _), rows in blocks.items():
        for measure, value in block_by_definition(rows).items():
            if value:
                cells[measure, task, n].append(fmean(value))
    return cells


def block_by_definition(rows):
    def error(kind, *sides):
        chosen = [r for r in rows if r.kind == kind and r.side in sides]
        wrong = [r.label != r.response for r in chosen if r.label]
        return [fmean(wrong)] if wrong else []

    def differ(couples):
        return fmean(a != b for a, b in couples)

    found = defaultdict(list)
    probes = defaultdict(lambda: ([], []))
    for r in rows:
        if r.kind == "stability":
            probes[r.probe][r.side == "full"].append(r.response)
    for sides in probes.values():
        if all(sides):
            found["stability"].append(differ(product(*sides)))
        if min(map(len, sides)) >= 2:
            floor = fmean(differ(combinations(side, 2)) for side in sides)
            found["stability_floor"].append(floor)
            found["stability_excess"].append(found["stability"][-1] - floor)
    full, training = error("stability", "full"), error("recall", "full")
    scores = [1 - 2 * share for share in error("rademacher", "reduced", "full")]
    return found | {
        "error": full,
        "error_both": [(a + b) / 2 for a, b in product(full, error("stability", "reduced"))],
        "training_error": training,
        "gap": [a - b for a, b in product(full, training)],
        "rademacher": scores,
        "rademacher_abs": [2 * abs(score) for score in scores],
    }


def test_every_measure_matches_its_definition_on_ragged_data(simulated):
    trials = ragged(simulated(130, probes=3, students_per_side=3, recall=True))
    expected = by_definition(trials)
    found = {(cell.measure, cell.task, cell.n): cell for cell in estimates(trials)}
    assert found.keys() == expected.keys()
    tested_elsewhere = {"studied_error", "overfitting", "learning_error"}
    assert {measure for measure, _, _ in found} == MEASURES.keys() - tested_elsewhere
    for key, cell in found.items():
        assert cell.estimate == pytest.approx(fmean(expected[key]))
        assert cell.units == len(expected[key])


@pytest.mark.parametrize("preset", ["paper", "precise", "pilot"])
def test_results_are_bit_for_bit_the_same_under_new_ids_and_order(simulated, preset):
    trials = ragged(simulated(250, preset=preset, students_per_side=3, recall=True))
    chance = np.random.default_rng(2)
    order = chance.permutation(len(trials))
    columns = dict(trials.take(order).frame)
    for name in "draw", "participant", "probe", "seat":
        columns[name] = chance.permutation(10_000).astype(str)[columns[name]]
    assert analyse(trials.from_columns(**columns, simulated=True)) == analyse(trials)


def test_an_oracle_has_no_gap_and_a_memoriser_a_half(simulated):
    def gaps(learner):
        trials = simulated(280, learner, preset="precise", recall=True)
        return [cell.estimate for cell in estimates(trials) if cell.measure == "gap"]

    assert set(gaps("oracle")) == {0}
    assert fmean(gaps("memoriser")) == pytest.approx(0.5, abs=0.02)
