from dataclasses import replace

import numpy as np
import pytest

from humanlab import simulate_trials, study_design
from humanlab_core.reporting.results import analyse
from humanlab_core.trials import large_tables
from humanlab_core.trials.combining import combine
from humanlab_core.trials.large_tables import narrow, outline, repeated


def class_of(students, seed):
    design = study_design(preset="class", recall=True, tasks=["SSS", "SWD"], probes=5)
    trials = simulate_trials(design, students, "noisy", seed=seed)
    return replace(trials, included=trials.participant % 7 > 0).of_study(f"class {seed}")


def narrowed(trials):
    return repeated(trials, np.ones(len(trials), int))


@pytest.mark.parametrize("shuffled", [False, True])
def test_narrow_columns_taken_in_parts_give_the_very_same_results(monkeypatch, shuffled):
    trials = class_of(40, 1)
    whole = analyse(trials)
    if shuffled:
        trials = trials.take(np.random.default_rng(0).permutation(len(trials)))
    monkeypatch.setattr(large_tables, "ROWS_AT_ONCE", 500)
    assert len(list(large_tables.in_parts(trials, trials.included))) > 3
    assert analyse(narrowed(trials)) == whole


def test_ids_do_not_overflow_when_narrow_tables_are_combined():
    tables = [class_of(100, seed) for seed in (1, 2)]
    assert narrowed(tables[0]).participant.dtype == np.int8
    assert analyse(combine(list(map(narrowed, tables))), "study") == analyse(
        combine(tables), "study"
    )


def test_an_outline_has_a_row_for_each_block():
    design = study_design(tasks=["SSS", "SWD"], rademacher=[], probes=5)
    assert len(outline(simulate_trials(design, 14, "oracle"))) == 14 * 2


@pytest.mark.parametrize("value", [-129, -128, 0, 127, 128, 32_767, 32_768, 2**31])
def test_narrowing_keeps_the_value(value):
    assert narrow(np.array([value])).tolist() == [value]
