from dataclasses import replace

import numpy as np
import pytest

from humanlab_core.design.origins import Origin
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.errors import InputError
from humanlab_core.reporting.results import analyse
from humanlab_core.stimuli.domains import Range
from humanlab_core.trials import combining
from humanlab_core.trials.combining import combine

DESIGNS = [
    {"preset": "class"},
    {"preset": "paper"},
    {"preset": "precise", "recall": True},
    {"preset": "pilot"},
    {"preset": "paper", "rademacher": []},
    {"preset": "paper", "tasks": []},
]


def renamed(trials, seed=0):
    """As a second export: new ids and another order."""
    rng = np.random.default_rng(seed)
    ids = {name: trials.frame[name] for name in ("draw", "participant", "seat")}
    new = {name: rng.permutation(old.max() + 1)[old] for name, old in ids.items()}
    return trials.assign(**new).take(rng.permutation(len(trials)))


@pytest.mark.parametrize("design", DESIGNS, ids=str)
def test_the_two_halves_of_a_study_give_its_own_results(simulated, design):
    whole = simulated(112, **design).of_study("one")
    halves = [renamed(whole.take(whole.frame.draw % 2 == half)) for half in (0, 1)]
    pooled = combine(halves)
    assert pooled.study_names == ("one", "one (2)")
    assert replace(analyse(pooled), warnings=[]) == replace(analyse(whole), warnings=[])


def test_any_split_by_draw_keeps_the_contrasts_between_conditions(simulated):
    conditions = [{"name": "long"}, {"name": "short", "study_seconds": 20}]
    whole = simulated(90, preset="class", conditions=conditions)
    own = analyse(whole, "condition")
    for seed in range(3):
        in_first = np.random.default_rng(seed).random(45)[whole.frame.draw] < 0.4
        pooled = analyse(
            combine(renamed(whole.take(r)) for r in (in_first, ~in_first)), "condition"
        )
        assert replace(pooled, warnings=[]) == replace(own, warnings=[])


@pytest.mark.parametrize("learner", ["noisy", "oracle"])
@pytest.mark.parametrize("design", DESIGNS, ids=str)
def test_a_study_is_known_again_under_another_name_at_another_time(simulated, design, learner):
    whole = simulated(56, learner, **design)
    earlier = whole.take(whole.frame.participant < 29)
    after_a_withdrawal = whole.take(whole.frame.participant != 3)
    if design.get("rademacher") == [] and learner == "oracle":
        earlier = whole  # eight right answers a draw are too few to tell a part from chance
        after_a_withdrawal = whole
    for pair in (whole, whole), (earlier, after_a_withdrawal), (after_a_withdrawal, earlier):
        with pytest.raises(InputError, match=r"a and b hold the same students.*with itself"):
            combine([pair[0].of_study("a"), renamed(pair[1]).of_study("b")])


def test_a_study_is_known_again_in_mid_lesson_and_from_a_shared_part(simulated):
    whole = simulated(60, preset="class")
    mid_lesson = whole.take(
        (whole.frame.task.cat.codes == whole.frame.draw % 4) & (whole.frame.kind != "rademacher")
    )
    for pair in (
        (whole, mid_lesson),
        (whole.take(whole.frame.draw < 20), whole.take(whole.frame.draw >= 10)),
    ):
        with pytest.raises(InputError, match="with itself"):
            combine(map(renamed, pair))


@pytest.mark.parametrize("learner", ["noisy", "oracle", "majority"])
@pytest.mark.parametrize("design", DESIGNS, ids=str)
def test_different_classes_pool_whatever_their_size(simulated, design, learner):
    sizes = [2, 4, 8, 45, 300]
    classes = [simulated(size, learner, seed, **design) for seed, size in enumerate(sizes)]
    assert len(combine(each.of_study("same") for each in classes).study_names) == len(sizes)


@pytest.mark.parametrize("preset", ["class", "paper", "precise"])
def test_good_classes_that_were_asked_the_same_questions_pool(simulated, preset):
    asked = simulated(90, "oracle", preset=preset)
    slips = np.random.default_rng(0).random((2, len(asked))) < 0.05
    classes = [
        asked.assign(response=np.where(s, -asked.frame.label, asked.frame.label)) for s in slips
    ]
    assert len(combine(classes)) == 2 * len(asked)


def test_tables_made_by_hand_to_one_pattern_pool(table):
    def with_mistakes(*counts):
        return table(
            {"draw": k, "participant": k, "probe": probe, "response": 1 if probe >= k else -1}
            for k in counts
            for probe in range(20)
        )

    assert len(combine([with_mistakes(4, 5, 6), with_mistakes(5, 6, 7)])) == 120


def test_identifiers_outrank_answers(simulated):
    def known_as(identifier, seed):
        return replace(simulated(14, seed=seed), origin=Origin(f"{seed}.zip", identifier))

    with pytest.raises(InputError, match=r"1.zip and 2.zip are the same study"):
        combine([known_as("x", 1), known_as("x", 2)])
    twins = analyse(combine([known_as("x", 1), known_as("y", 1)]))
    assert "hold the very same answers" in twins.warnings[0]


def test_simulated_answers_stay_apart_from_real_ones(simulated):
    real = replace(simulated(4, seed=1), simulated=False).of_study("real")
    with pytest.raises(InputError, match="trial is simulated and real is not"):
        combine([real, simulated(4).of_study("trial")])


def test_a_name_has_one_rule(table):
    def defining(study, task):
        return replace(table([{"task": task.name}]), tasks={task.name: task}).of_study(study)

    big = Task("BIG", "Big", "numbers", Range("value", low=100))
    with pytest.raises(InputError, match=r"BIG has two.*In a: .*100 or more. In b: .*150 or more"):
        combine([defining("a", big), defining("b", replace(big, rule=Range("value", low=150)))])
    retitled = combine(
        [table([{"task": "BIG"}]), defining("b", big), defining("c", replace(big, title="Large"))]
    )
    assert retitled.tasks == {"BIG": big}
    as_exported = replace(TASKS["SWS"], rule=Range("length", low=7))
    assert (
        combine([defining("a", TASKS["SWS"]), defining("b", as_exported)]).tasks["SWS"].difficulty
    )


def test_optional_columns_and_marks_are_merged(table):
    first = table([{"task": "MINE", "condition": "short", "seconds": 2}])
    second = replace(table([{"task": "SWD"}]), provisional=True, origin=Origin("old.csv"))
    pooled = combine([first, second])
    assert (pooled.task_names, pooled.frame.task.tolist()) == (("SWD", "MINE"), ["MINE", "SWD"])
    assert (pooled.condition_names, pooled.frame.condition.tolist()) == (
        ("", "short"),
        ["short", ""],
    )
    assert (pooled.study_names, pooled.provisional) == (("table 1", "old"), True)
    np.testing.assert_array_equal(pooled.frame.seconds, [2, np.nan])


def test_the_limit_counts_studies_and_not_files(table):
    many = table({"study": f"class {number}"} for number in range(1000))
    with pytest.raises(InputError, match="At most 100 studies"):
        combine([many, table([{}])])


def test_too_much_or_nothing_is_refused(table, monkeypatch):
    monkeypatch.setattr(combining, "MOST_ROWS", 2)
    with pytest.raises(InputError, match="2 answers in all"):
        combine(table([{}]) for _ in range(3))
    with pytest.raises(InputError, match="nothing to pool"):
        combine([])
