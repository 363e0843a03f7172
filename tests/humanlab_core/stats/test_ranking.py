from dataclasses import replace

import numpy as np
import pytest

from benchmarks.class_precision import uneven
from humanlab_core.reporting.findings import findings
from humanlab_core.stats.ranking import Ranking, rank_tasks


def test_the_hardest_rule_comes_first_and_is_told_from_the_rest(simulated):
    ranking = rank_tasks(simulated(100, "forgetful", preset="class"))
    first, *others = (pool.task for pool in ranking.tasks)
    assert (first, others[-1]) == ("SWD", "SSS")
    assert ranking.easier == others


@pytest.mark.slow
def test_equally_hard_rules_are_seldom_told_apart_among_unequal_students(simulated):
    studies = [simulated(45, uneven, seed, preset="class", rademacher=[]) for seed in range(100)]
    assert sum(bool(rank_tasks(trials).easier) for trials in studies) <= 8
    verdicts = [{finding.verdict for finding in findings(trials)} for trials in studies]
    assert sum(each != {"not enough data"} for each in verdicts) <= 8


def test_students_are_set_against_themselves(table):
    """Draws differ far more than the tasks do, but every draw finds SSD a little harder."""
    rows = [
        {"task": task, "draw": draw, "side": side, "participant": f"{side}{draw}", "probe": probe}
        | {"response": -1 if probe < draw % 15 + more else 1}
        for draw in range(30)
        for task, more in (("SSS", 0), ("SSD", 2))
        for side in ("reduced", "full")
        for probe in range(20)
    ]
    ranking = rank_tasks(table(rows))
    hard, easy = ranking.tasks
    assert easy.high > hard.estimate - 0.03
    assert ranking.easier == ["SSS"]


def test_few_draws_give_an_order_but_no_verdict(simulated):
    ranking = rank_tasks(simulated(16, "threshold", preset="class"))
    assert (len(ranking.tasks), ranking.easier) == (4, [])


def test_rules_seen_at_different_sizes_are_not_told_apart(simulated):
    trials = simulated(200, "threshold", preset="class", tasks=["SSS", "SSD"], rademacher=[])
    assert rank_tasks(trials).easier == ["SSS"]
    apart = np.where(trials.frame.task == "SSS", trials.frame.n == 25, trials.frame.n == 4)
    assert rank_tasks(trials.assign(included=apart)).easier == []


def test_with_no_pair_there_is_nothing_to_rank(simulated):
    assert rank_tasks(simulated(1, preset="class")) == Ranking([], [])
    assert rank_tasks(simulated(9, preset="class", tasks=[])) == Ranking([], [])


def test_the_findings_on_error_hear_both_sides_only_where_the_study_says_so(simulated):
    def effects(trials):
        return {finding.key: finding.effect for finding in findings(trials)}

    both = simulated(54, "forgetful", preset="class")
    full = replace(both, both_sides=False)
    reduced = full.assign(
        side=full.frame.side.cat.rename_categories({"full": "reduced", "reduced": "full"})
    )
    for key in "error_by_difficulty", "error_by_domain", "error_by_n":
        assert effects(full)[key] != effects(reduced)[key]
        assert np.isclose(effects(both)[key], (effects(full)[key] + effects(reduced)[key]) / 2)
