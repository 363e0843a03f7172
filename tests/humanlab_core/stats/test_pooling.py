from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from humanlab_core.stats.estimation import estimates
from humanlab_core.stats.pooling import Cell, pooled
from humanlab_core.trials.table import Trials

PROBES = 20


def draw(name, wrong, task="SSS", n=3):
    """The full side's answers, of which `wrong` are wrong."""
    block = {"draw": name, "participant": name, "task": task, "n": n}
    return [block | {"probe": k, "response": -1 if k < wrong else 1} for k in range(PROBES)]


def student(name, wrong, task, n):
    block = {"kind": "rademacher", "draw": None, "side": None, "participant": name, "task": task}
    return [block | {"n": n, "probe": k, "response": -1 if k < wrong else 1} for k in range(n)]


def joined(blocks):
    return [row for block in blocks for row in block]


def pool(trials, measure, task=None, n=None):
    return next(p for p in pooled(trials) if (p.measure, p.task, p.n) == (measure, task, n))


def margin(of):
    return (of.high - of.low) / 2


def test_a_pool_is_the_plain_mean_of_its_cells_however_uneven(simulated):
    trials = simulated(29, preset="class")
    cells = {(c.measure, c.task, c.n): c.estimate for c in estimates(trials)}
    pools = pooled(trials)
    assert len(pools) == 5 * (4 + 3 + 1) + 2 * (2 + 3 + 1)
    for each in pools:
        own = [cells[each.measure, cell.task, cell.n] for cell in each.cells]
        assert each.estimate == pytest.approx(fmean(own))
        assert each.low < each.estimate < each.high


def test_a_pool_of_one_cell_is_that_cell(simulated):
    trials = simulated(40, preset="precise", sizes=[5], recall=True)
    for cell in estimates(trials):
        own = pool(trials, cell.measure, cell.task)
        assert (own.low, own.high, own.units) == pytest.approx((cell.low, cell.high, cell.units))


def test_independent_cells_give_students_interval_for_a_stratified_mean(table):
    wrong = {3: [6, 8, 10] * 10, 9: [9, 12, 15] * 10}
    rows = joined(draw(f"{n}-{k}", w, n=n) for n in wrong for k, w in enumerate(wrong[n]))
    error = np.hypot(*(stats.sem(each) / PROBES for each in wrong.values())) / 2
    found = pool(table(rows), "error", "SSS")
    assert (found.estimate, found.units) == (pytest.approx(0.5), 60)
    assert margin(found) == pytest.approx(stats.t.ppf(0.975, 58) * error, rel=0.01)


@pytest.mark.parametrize(
    ("measure", "block", "cells"),
    [
        ("error", draw, [("SSS", 3), ("SSD", 3)]),
        ("rademacher", student, [("RS", 20), ("RW", 20)]),
        ("rademacher", student, [("RS", 20), ("RS", 40)]),
    ],
    ids=["a draw in two tasks", "a student in two tasks", "a student at two sizes"],
)
def test_the_same_people_twice_add_nothing_and_new_people_do(table, measure, block, cells):
    def over(cells, new_people):
        rows = joined(
            block(f"{k}{(task, n) if new_people else ''}", wrong * max(n // 20, 1), task, n)
            for task, n in cells
            for k, wrong in enumerate([7, 10, 13] * 14)
        )
        return pool(table(rows), measure)

    once, same, new = over(cells[:1], False), over(cells, False), over(cells, True)
    assert (same.units, new.units) == (42, 84)
    assert margin(same) == pytest.approx(margin(once))
    assert margin(new) == pytest.approx(margin(once) / 2**0.5, rel=0.03)


def test_a_draws_students_are_one_cluster(simulated):
    for preset, draws in ("class", 24), ("precise", 12):
        trials = simulated(48, preset=preset, sizes=[4, 10, 25])
        assert pool(trials, "error_both").units == draws
        assert pool(trials, "rademacher").units == 48


def test_one_draw_in_each_cell_gives_no_interval(simulated):
    pools = [p for p in pooled(simulated(6, preset="class")) if p.measure == "stability"]
    assert [(p.low, p.high) for p in pools] == [(None, None)] * 8


def test_few_draws_that_agree_by_luck_give_a_wide_interval(table):
    rows = joined(draw(f"{n}-{k}", 6, n=n) for n in (3, 9) for k in range(2))
    found = pool(table(rows), "error", "SSS")
    assert found.low < 0.2
    assert found.high > 0.6


def test_a_lone_draw_is_given_the_widest_spread(table):
    rows = joined(draw(k, wrong) for k, wrong in enumerate([9, 11] * 50))
    assert margin(pool(table(rows), "error", "SSS")) < 0.02
    assert margin(pool(table(rows + draw("lone", 10, n=9)), "error", "SSS")) > 0.3


def test_swapping_right_and_wrong_mirrors_the_interval_where_a_cell_has_one_draw(table):
    rows = joined(draw(k, wrong) for k, wrong in enumerate([0, 10, 12, 14, 12, 10]))
    trials = table(rows + draw(0, 10, "SSD"))
    found, mirrored = (pool(t, "error") for t in (trials, trials.assign(label=-trials.frame.label)))
    assert (found.low, found.high) == pytest.approx((1 - mirrored.high, 1 - mirrored.low))


def test_the_interval_reaches_further_towards_a_few_guessers(table):
    wrong = [10] * 4 + [2] * 26
    rows = joined(student(k, w, task, 20) for task in ("RS", "RW") for k, w in enumerate(wrong))
    found = pool(table(rows), "rademacher")
    (cell, _) = (c for c in estimates(table(rows)) if c.measure == "rademacher")
    # Johnson’s term, for k scores of skewness g and spread s, is (1 + 2z²) g s / 6k.
    scores = 1 - np.array(wrong) / 10
    shift = (1 + 2 * 1.96**2) * stats.skew(scores) * scores.std(ddof=1) / (6 * 30)
    assert (found.low, found.high) == pytest.approx((cell.low + shift, cell.high), abs=1e-5)


def test_a_pool_names_the_cells_that_it_lacks(table):
    rows = draw("a", 1) + draw("b", 1, n=9) + draw("a", 1, "SSD")
    rows += [row | {"side": "reduced", "participant": "c"} for row in draw("a", 2)]
    trials = table(rows)
    assert pool(trials, "error", "SSD").missing == [Cell("SSD", 9)]
    assert pool(trials, "error", n=3).missing == []
    # No draw has both sides in SSD, so the task has no stability at all.
    assert pool(trials, "stability").cells == [Cell("SSS", 3)]
    assert pool(trials, "stability").missing == [Cell("SSS", 9), Cell("SSD", 3), Cell("SSD", 9)]


def test_pools_depend_on_neither_ids_nor_the_order_of_rows(simulated):
    trials, rng = simulated(21, preset="class"), np.random.default_rng(0)
    order = rng.permutation(len(trials))
    columns = dict(trials.take(order).frame)
    columns |= {name: rng.permutation(100)[columns[name]] for name in ("draw", "participant")}
    other = Trials.from_columns(**columns)
    assert pooled(other) == pooled(trials)


@pytest.mark.slow
def test_pooled_intervals_cover_what_theory_gives(simulated):
    """`majority` has an exact Rademacher complexity: E|Σσ| / n."""
    exact = {n: stats.binom(n, 0.5).expect(lambda k, n=n: abs(2 * k - n)) / n for n in (4, 10, 25)}
    covered = [
        each.low <= fmean(exact[cell.n] for cell in each.cells) <= each.high
        for seed in range(100)
        for each in pooled(simulated(24, "majority", seed, preset="class", tasks=[]))
        if each.measure == "rademacher"
    ]
    assert 0.92 <= fmean(covered) <= 0.99
