import math
from dataclasses import replace

import numpy as np
import pytest

from humanlab_core.design.tasks import TASKS
from humanlab_core.reporting.results import analyse
from humanlab_core.trials.combining import combine

pytestmark = pytest.mark.filterwarnings("ignore:.*on both sides of a draw")


def test_first_finishers_puts_the_excluded_back_and_their_replacements_out(table):
    rows = [
        {"included": False, "attempt": 1, "spoilt": False},
        {"included": True, "attempt": 2, "spoilt": False},
        {"included": True, "attempt": 0, "spoilt": False},
        {"included": False, "attempt": 1, "spoilt": True},
    ]
    trials = table(row | {"participant": who} for who, row in enumerate(rows))
    assert trials.first_finishers().frame.included.tolist() == [True, False, False, False]


def test_putting_the_excluded_back_drops_only_their_replacements(table):
    students = {  # seat, attempt, included, late; and whether they count with the excluded
        "excluded": (1, 1, False, False, True),
        "replacement": (1, 2, True, False, False),
        "unfinished": (2, 0, True, False, True),
        "after the reveal": (3, 0, False, True, False),
        "first of two": (4, 1, True, False, True),
        "second of two": (4, 2, True, False, True),
    }
    trials = table(
        dict(zip(("seat", "attempt", "included", "late"), row, strict=False), participant=name)
        for name, row in students.items()
    )
    assert trials.with_excluded().frame.included.tolist() == [row[-1] for row in students.values()]


def test_narrow_columns_give_the_same_results_alone_and_combined(simulated):
    def narrowed(trials):
        ids = trials.frame[["n", "draw", "participant", "seat", "probe"]]
        return trials.assign(**ids.astype(np.int8))

    wide = [simulated(127, seed=seed, preset="class", recall=True) for seed in (1, 2)]
    narrow = list(map(narrowed, wide))
    assert analyse(narrow[0]) == analyse(wide[0])
    assert analyse(combine(narrow), "study") == analyse(combine(wide), "study")


def test_built_in_tasks_come_first_and_have_their_definitions(table):
    trials = table({"task": name} for name in ["MINE", "swd", "ALSO", "SSS"])
    assert trials.task_names == ("SSS", "SWD", "ALSO", "MINE")
    assert trials.frame.task.tolist() == ["MINE", "SWD", "ALSO", "SSS"]
    assert trials.tasks == {name: TASKS[name] for name in ("SSS", "SWD")}


def test_findings_go_by_the_tasks_definitions_and_not_by_their_names(simulated):
    trials = simulated(140, preset="precise")
    names = tuple(f"T{place}" for place in range(len(trials.task_names)))
    tasks = {new: TASKS[old] for new, old in zip(names, trials.task_names, strict=True)}
    task = trials.frame.task.cat.rename_categories(names)
    renamed, usual = analyse(replace(trials, tasks=tasks).assign(task=task)), analyse(trials)
    assert all(finding.effect for finding in usual.findings)
    assert (renamed.findings, renamed.remarks) == (usual.findings, usual.remarks)

    undefined = analyse(replace(trials, tasks={}))
    assert [finding.effect for finding in undefined.findings[:4]] == [None] * 4
    assert "SSS, SSD, SWS, SWD. No contrast" in undefined.warnings[0]


@pytest.mark.parametrize("dropped", ["SSS", "SWD", "RS"])
def test_taking_out_a_whole_task_leaves_the_others_estimates(simulated, dropped):
    trials = simulated(56, preset="precise")
    rest = analyse(trials.take(trials.frame.task != dropped))
    assert rest.estimates == [row for row in analyse(trials).estimates if row.task != dropped]


def test_ids_belong_to_their_study(table):
    reduced = {"side": "reduced", "participant": "q"}
    rows = [{}, reduced], [{"label": -1}, reduced | {"label": -1, "response": -1}]
    trials = table(
        row | {"study": study, "condition": condition}
        for study, condition, some in zip(["b", "a"], ["long", None], rows, strict=True)
        for row in some
    )
    assert (trials.study_names, trials.frame.study.tolist()) == (("a", "b"), list("bbaa"))
    assert (trials.condition_names, trials.frame.condition.tolist()) == (
        ("", "long"),
        ["long", "long", "", ""],
    )
    assert [
        len(set(ids)) for ids in (trials.frame.draw, trials.frame.participant, trials.frame.seat)
    ] == [2, 4, 4]
    results = analyse(trials)
    assert (results.estimates[0].estimate, results.estimates[0].units) == (0.5, 2)
    assert results.warnings == []


def test_huge_ids_stay_apart(table):
    trials = table({"draw": draw} for draw in range(3))
    columns = dict(trials.frame)
    draws = trials.from_columns(**columns | {"draw": np.array([2**63 - 1, -(2**63), 7])}).frame.draw
    assert len(set(draws)) == 3


@pytest.mark.parametrize(
    "fault",
    [
        *({"kind": "other"}, {"side": ""}, {"side": "both"}, {"task": None}, {"included": "maybe"}),
        *({"n": 0}, {"n": 3.9}, {"n": math.nan}, {"attempt": 1.5}, {"spoilt": 2}),
        *({"label": 2}, {"label": 1.5}, {"response": 0}, {"response": "A"}),
        *({"draw": math.nan}, {"draw": None}, {"participant": ""}, {"probe": math.nan}),
    ],
    ids=str,
)
def test_a_bad_value_is_named(table, fault):
    usual = {"included": True, "attempt": 1, "spoilt": False, "label": -1, "response": -1}
    with pytest.raises(ValueError, match=f"index 1, column `{next(iter(fault))}`"):
        table([usual, usual | {"probe": 2} | fault, usual | {"probe": 3, "response": 1}])


def test_columns_are_read_as_a_files_are(table):
    rows = [{"included": "false"}, {"included": "TRUE", "n": "3", "kind": " Stability"}]
    assert table(rows).frame.included.tolist() == [False, True]


@pytest.mark.parametrize(
    ("second", "fault"),
    [({}, "answers the same `probe` twice"), ({"participant": "q", "label": -1}, "two different")],
)
def test_rows_that_a_file_may_not_hold_are_refused(table, second, fault):
    with pytest.raises(ValueError, match=f"indices 0 and 1.*{fault}"):
        table([{}, second])


def test_seconds_are_kept_and_never_stop_the_analysis(table):
    times = [1.5, "2,25", 0, None, "NA", "1:03", -2, math.inf]
    trials = table({"probe": probe, "seconds": time} for probe, time in enumerate(times))
    np.testing.assert_array_equal(trials.frame.seconds, [1.5, 2.25, 0] + [math.nan] * 5)
    assert "not being a time in seconds: 3, the first at index 5." in trials.notes[0]
    assert "seconds" not in table([{}]).frame


@pytest.mark.parametrize(
    ("labels", "responses", "as_read"),
    [
        ([1, 0], [1, -1], ([1, 0], [1, -1])),
        ([1, 0], [1, 0], ([1, -1], [1, -1])),
        ([True, False], [False, False], ([1, -1], [-1, -1])),
        ([1.0, math.nan, 2.0], [2.0, 1.0, math.nan], ([1, 0], [-1, 1])),
    ],
)
def test_a_label_of_zero_is_no_label_unless_responses_use_zero(table, labels, responses, as_read):
    pairs = enumerate(zip(labels, responses, strict=True))
    trials = table({"probe": k, "label": label, "response": said} for k, (label, said) in pairs)
    assert (trials.frame.label.tolist(), trials.frame.response.tolist()) == as_read


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"draw": np.array([1.0, math.nan, math.nan])}, r"index 1 \(and 1 more\), column `draw`"),
        ({"n": np.array([3, 3.9, 3])}, "index 1, column `n`: '3.9'"),
        ({"n": [3]}, "`n` has 1 value, and `kind` has 3"),
        ({"n": 3}, "`n` must be a list"),
        ({"task": "SSS"}, "`task` must be a list"),
    ],
)
def test_faulty_arrays_are_refused(table, change, message):
    trials = table({"draw": draw} for draw in range(3))
    columns = dict(trials.frame)
    with pytest.raises(ValueError, match=message):
        trials.from_columns(**columns | change)


def test_a_whole_class_needs_no_warning(simulated):
    assert analyse(simulated(56, preset="precise")).warnings == []


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ([{}, {"side": "reduced"}], "both sides of a draw: 1."),
        ([{}, {"draw": "other"}], "more than one draw: 1."),
        ([{"included": False}] * 2, "is false): 2."),
        ([{"included": False, "late": True}], "came after the reveal: 1."),
        ([{"label": 0}], "no label: 1."),
        ([{"kind": "recall", "side": "reduced"}], "from the reduced side: 1."),
        ([{}], "only one side answered: 1."),
        ([{"kind": "rademacher"}], "fewer than n answers: 1."),
        ([{"task": "{mine}"}], "unknown domain and difficulty: {mine}."),
    ],
)
def test_what_goes_unused_or_may_mislead_is_counted(table, rows, warning):
    assert warning in " ".join(analyse(table(rows)).warnings)


def test_a_spoilt_block_is_never_included(table):
    assert table([{"spoilt": True}, {"spoilt": False}]).frame.included.tolist() == [False, True]
