from collections import Counter, defaultdict

import numpy as np
import pytest

from humanlab_core.design.blocks import plan_block
from humanlab_core.design.draws import samples_of_draw, size_of_draw
from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import seats_of_a_draw, slots
from humanlab_core.learners.batch import Batch
from humanlab_core.learners.builtin import classify, erring
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.stats.estimation import estimates
from humanlab_core.trials.table import Trials


def design(preset="paper", **keys):
    return Spec.from_preset(slug="trial", title="Trial", preset=preset, seed=1, **keys)


def cells(trials, measure):
    return {(e.task, e.n): e.estimate for e in estimates(trials) if e.measure == measure}


def mean(trials, measure):
    return np.mean(list(cells(trials, measure).values()))


@pytest.mark.parametrize("preset", ["paper", "precise", "pilot"])
def test_the_oracle_is_stable_and_right(preset):
    trials = simulate_trials(design(preset), 307, "oracle")
    assert trials.simulated
    for measure, value in {"stability": 0, "error": 0, "error_both": 0, "rademacher": 1}.items():
        assert set(cells(trials, measure).values()) == {value}


def test_the_guesser_is_at_chance():
    trials = simulate_trials(design("precise"), 4000, "guesser")
    expected = {"stability": 0.5, "stability_floor": 0.5, "error": 0.5, "stability_excess": 0}
    for measure, value in expected.items():
        assert mean(trials, measure) == pytest.approx(value, abs=0.008)  # over 4 standard errors
    assert mean(trials, "rademacher") == pytest.approx(0, abs=0.025)


def test_the_memoriser_recalls_every_example_and_guesses_every_probe():
    trials = simulate_trials(design("precise", recall=True), 2000, "memoriser")
    assert set(cells(trials, "rademacher").values()) == {1}
    assert set(cells(trials, "training_error").values()) == {0}
    assert mean(trials, "gap") == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("learner", ["majority", "threshold", "interval", "nearest"])
def test_a_deterministic_learner_has_no_floor(learner):
    trials = simulate_trials(design("precise"), 308, learner)
    assert set(cells(trials, "stability_floor").values()) == {0}
    assert cells(trials, "stability_excess") == cells(trials, "stability")
    assert mean(trials, "stability") > 0


def test_nearest_fits_any_labels_on_distinct_shapes():
    trials = simulate_trials(design("precise", rademacher=["RS"]), 307, "nearest")
    assert set(cells(trials, "rademacher").values()) == {1}


def test_noisy_students_disagree_on_shapes_mostly_for_their_own_reasons():
    trials = simulate_trials(design("precise", tasks=["SSS", "SSD"]), 8000, "noisy")
    stability, floor = cells(trials, "stability"), cells(trials, "stability_floor")
    assert all(0.23 < value < 0.35 for value in stability.values())
    assert all(floor[task, n] > 0.92 * value for (task, n), value in stability.items() if n >= 10)


def test_erring_students_err_alike_in_every_cell():
    errors = cells(simulate_trials(design("precise"), 6000, erring(0.2)), "error")
    assert list(errors.values()) == pytest.approx([0.2] * 28, abs=0.025)  # 4 standard errors


def test_a_seed_fixes_the_class():
    first, again, other = (simulate_trials(design(), 50, seed=seed) for seed in (1, 1, 2))
    assert estimates(first) == estimates(again) != estimates(other)


def served_trials(spec, students, learner):
    """The table of a class that sits the very blocks that real students are given."""
    materials, seats, rows = assemble_materials(spec), seats_of_a_draw(spec), []
    batches = defaultdict(list)
    for student in range(students):
        number, (side, place) = student // len(seats) + 1, seats[student % len(seats)]
        n = size_of_draw(spec, number)
        where = {"draw_number": number, "n": n, "seat_side": side, "seat_place": place}
        samples = samples_of_draw(spec, materials, number, n)
        for position in range(len(slots(spec, side))):
            block = plan_block(spec, materials, samples=samples, position=position, **where)
            for kind, asked in (block.kind, block.questions), ("recall", block.recall_questions):
                if asked:
                    batches[kind, block.task, n, block.side].append((number, student, block, asked))
    for key, batch in batches.items():
        domain = materials.domain_of(key[1])
        arrays = []
        for shown in [each[2].examples for each in batch], [each[3] for each in batch]:
            arrays.append(np.array([[domain.index[i] for i in each["items"]] for each in shown]))
            arrays.append(np.array([each["labels"] for each in shown]))
        responses = classify(learner, Batch(domain, *arrays), np.random.default_rng(0))
        for (row, probe), response in np.ndenumerate(responses):
            rows.append((*key, *batch[row][:2], probe, arrays[3][row, probe], response))
    names = ["kind", "task", "n", "side", "draw", "participant", "probe", "label", "response"]
    return Trials.from_columns(**dict(zip(names, zip(*rows, strict=True), strict=True)))


DESIGNS = {
    "paper": design(sizes=[2, 25], recall=True),
    "precise": design("precise", sizes=[2, 25], tasks=["SSD", "SWS"]),
    "pilot": design("pilot", sizes=[2, 25], tasks=["SSD"]),
    "one coin-flip task": design("pilot", sizes=[2, 25], tasks=["SND"], rademacher=["RN"]),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_it_agrees_with_the_blocks_that_real_students_are_given(name):
    served = served_trials(DESIGNS[name], 280, "nearest")
    simulated = simulate_trials(DESIGNS[name], 280, "nearest")

    def layout(trials):
        columns = (
            trials.frame.kind,
            trials.frame.task,
            trials.frame.n,
            trials.frame.side,
            trials.frame.probe,
        )
        return Counter(zip(*(column.tolist() for column in columns), strict=True))

    assert layout(simulated) == layout(served)
    for ours, theirs in zip(estimates(simulated), estimates(served), strict=True):
        assert (ours.measure, ours.units) == (theirs.measure, theirs.units)
        # A 95% interval is about 4 standard errors wide.
        errors = np.hypot(ours.high - ours.low, theirs.high - theirs.low)
        assert ours.estimate == pytest.approx(theirs.estimate, abs=errors)


@pytest.mark.parametrize(("sampling", "share"), [("iid", 0.62), ("distinct", 0)])
def test_samples_hold_repeats_as_often_as_theory_says(sampling, share):
    repeats = []

    def spy(batch, chance):
        repeats.extend(len(set(row)) < 25 for row in batch.examples.tolist())
        return batch.truth

    simulate_trials(design(sizes=[25], sampling=sampling, tasks=[]), 5000, spy)
    assert np.mean(repeats) == pytest.approx(share, abs=0.04 * share)


def test_a_class_that_ends_in_mid_round_keeps_cells_even():
    trials = simulate_trials(design(), 307)
    draws = Counter(e.units for e in estimates(trials) if e.measure == "stability")
    assert draws == {22: 6 * 4, 21: 4}
    assert len(set(trials.frame.participant)) == 307
