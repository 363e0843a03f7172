import pytest

from humanlab import Trials, analyse, simulate_trials, study_design
from humanlab_core.design.draws import probe_places, questions_of, samples_of_draw
from humanlab_core.design.materials import assemble_materials
from humanlab_core.readers.study_file import read_study_file
from humanlab_core.steps.sequence import minutes_needed

CLASS = study_design(preset="class", seed=1)


def overall(results, measure):
    return next(p for p in results.pooled if (p.measure, p.task, p.n) == (measure, None, None))


def test_only_new_class_studies_ask_studied_examples():
    assert (CLASS.probes, CLASS.studied_probes) == (15, 3)
    assert not any(
        study_design(preset=each).studied_probes for each in ("paper", "precise", "pilot")
    )
    earlier = b'format_version = 1\nslug = "a"\ntitle = "A"\npreset = "class"\nprobes = 18'
    for file in earlier, earlier.removesuffix(b"probes = 18"):
        downloaded = read_study_file(file, "a.toml")
        assert (downloaded.probes, downloaded.studied_probes) == (18, 0)
    assert minutes_needed(downloaded) == minutes_needed(CLASS)


@pytest.mark.parametrize(("n", "expected"), [(2, 1), (3, 2), (4, 3), (25, 3)])
def test_the_studied_probes_are_examples_of_both_sides_anywhere_among_the_probes(n, expected):
    materials, places, chosen = assemble_materials(CLASS), set(), set()
    for number in range(1, 60):
        for sample in samples_of_draw(CLASS, materials, number, n):
            asked, examples = questions_of(sample), sample["examples"]
            pairs = list(zip(asked["items"], asked["labels"], strict=True))
            shared = list(zip(examples["items"], examples["labels"], strict=True))[:-1]
            assert len(set(pairs)) == 15 + expected == 15 + len(asked["studied"])
            assert {asked["items"][at] for at in probe_places(asked)} == {
                *sample["probes"]["items"]
            }
            chosen |= {shared.index(pairs[at]) for at in asked["studied"]}
            places |= {*asked["studied"]}
    assert places == set(range(15 + expected))
    assert chosen == set(range(n - 1))


def test_it_is_each_sides_error_on_probes_minus_that_on_studied_examples():
    rows = [
        # The reduced side: 1/2 - 0. The full side: 1 - 1/2.
        *(("stability", "reduced", 1, 1), ("stability", "reduced", 2, -1)),
        *(("studied", "reduced", 3, 1), ("studied", "reduced", 4, 1)),
        *(("stability", "full", 1, -1), ("stability", "full", 2, -1)),
        *(("studied", "full", 3, -1), ("studied", "full", 4, 1)),
    ]
    kind, side, probe, response = zip(*rows, strict=True)
    same = {name: [1] * 8 for name in ("draw", "label")} | {"task": ["SSS"] * 8, "n": [4] * 8}
    columns = {"kind": kind, "side": side, "participant": side, "probe": probe}
    results = analyse(Trials.from_columns(**same, **columns, response=response))
    found = {cell.measure: cell.estimate for cell in results.estimates}
    assert found == {
        **{"stability": 0.5, "error": 1, "error_both": 0.75},
        **{"studied_error": 0.25, "overfitting": 0.5},
    }


@pytest.mark.parametrize(("learner", "exact"), [("oracle", 0), ("guesser", 0), ("memoriser", 0.5)])
def test_the_exact_values(learner, exact):
    pool = overall(analyse(simulate_trials(CLASS, 1200, learner)), "overfitting")
    assert pool.estimate == pytest.approx(exact, abs=0 if learner == "oracle" else 0.015)
    assert pool.low <= exact <= pool.high


def test_studied_answers_change_no_other_measure():
    trials = simulate_trials(CLASS, 45, "forgetful")
    with_them, without = analyse(trials), analyse(trials.take(trials.frame.kind != "studied"))
    added = ("studied_error", "overfitting")
    assert [cell for cell in with_them.pooled if cell.measure not in added] == without.pooled
    assert with_them.findings == without.findings


def test_small_samples_give_fewer_simulated_studied_probes_too():
    spec = study_design(preset="class", sizes=[2, 3, 9], recall=True)
    blocks = simulate_trials(spec, 12, "oracle").blocks
    studied, recall = (blocks[blocks.kind == kind] for kind in ("studied", "recall"))
    assert set(zip(studied.n, studied.answers, strict=True)) == {(2, 1), (3, 2), (9, 3)}
    assert (recall.answers == recall.n - (recall.side == "reduced")).all()
