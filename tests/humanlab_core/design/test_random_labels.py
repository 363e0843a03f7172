from collections import Counter
from itertools import product

import numpy as np
import pytest

from benchmarks.class_precision import part_of
from humanlab_core.design.blocks import plan_block
from humanlab_core.design.draws import samples_of_draw, size_of_draw
from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.random_labels import every_rotation, several_blocks
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import SIDES, slots
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.stats.estimation import estimates
from humanlab_core.steps.sequence import minutes_needed


def design(**keys):
    return Spec.from_preset(slug="test", title="Test", preset="class", seed=1, **keys)


SPEC = design()
CELLS = list(product(SPEC.rademacher, SPEC.sizes))


def questionnaire(seat):
    materials, number, side = assemble_materials(SPEC), seat // 2 + 1, SIDES[seat % 2]
    n = size_of_draw(SPEC, number)
    draw = {"draw_number": number, "n": n, "samples": samples_of_draw(SPEC, materials, number, n)}
    return [
        plan_block(SPEC, materials, **draw, seat_side=side, seat_place=0, position=position)
        for position in range(len(slots(SPEC, side)))
    ]


def test_the_preset_fits_the_papers_time():
    assert minutes_needed(SPEC) <= 22


def test_cells_stay_even_as_seats_fill():
    random, draws = Counter(dict.fromkeys(CELLS, 0)), Counter(dict.fromkeys(SPEC.sizes, 0))
    for seat in range(60):
        random.update(several_blocks(SPEC, seat))
        draws[size_of_draw(SPEC, seat + 1)] += 1
        assert np.ptp(list(random.values())) <= (0 if seat % 6 == 5 else 2)
        assert np.ptp(list(draws.values())) <= 1


@pytest.mark.parametrize("sizes", [[5], [3, 9], [4, 10, 25], [3, 5, 7, 10]])
@pytest.mark.parametrize("tasks", [["RS"], ["RW", "RS"]])
def test_every_cell_comes_at_every_place_so_fatigue_and_dropout_favour_none(tasks, sizes):
    for blocks in range(2, 9):
        rotation = every_rotation(design(rademacher=tasks, sizes=sizes, rademacher_blocks=blocks))
        assert all(len(set(seat)) == len(seat) for seat in rotation)
        for place in zip(*rotation, strict=True):
            assert sorted(place) == sorted(product(tasks, sizes))


def test_a_student_meets_each_rule_once_and_no_random_item_twice():
    for seat in range(6):
        blocks = questionnaire(seat)
        assert sorted(block.task for block in blocks[:4]) == sorted(SPEC.tasks)
        items = [item for block in blocks[4:] for item in block.examples["items"]]
        assert len(set(items)) == len(items)
        assert len({name for block in blocks for name in block.labels_by_name}) == 16


def test_simulated_students_sit_the_random_blocks_that_real_ones_do():
    trials = simulate_trials(SPEC, 8)
    for seat in range(8):
        own = (trials.frame.participant == seat) & (trials.frame.kind == "rademacher")
        asked = Counter(zip(trials.frame.task[own], trials.frame.n[own], strict=True))
        real = [(block.task, len(block.questions["items"])) for block in questionnaire(seat)[4:]]
        assert asked == {(task, n): n for task, n in real}


def test_dropouts_thin_every_cell_alike():
    """A fifth leave in one of eight blocks, so block b, from 1, loses b/40 of its students."""
    whole = simulate_trials(SPEC, 3000, "guesser")
    cells = estimates(part_of(whole, SPEC, 3000, 600, np.random.default_rng(0)))
    kept = [1 - block / 40 for block in range(1, 9)]
    expected = {"stability": 500 * np.mean(np.square(kept[:4])), "rademacher": 500 * sum(kept[4:])}
    for measure, units in expected.items():
        found = [cell.units for cell in cells if cell.measure == measure]
        assert found == pytest.approx([units] * len(found), rel=0.05)
