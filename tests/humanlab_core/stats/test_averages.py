import pytest

from humanlab_core.stats.averages import averages


def test_yes_or_no_gives_wilsons_interval():
    found = averages([1] * 15 + [0] * 133, by=[7] * 148, over=range(148))
    assert found == {7: pytest.approx((15 / 148, 0.0624, 0.1605, 148), abs=5e-5)}  # Newcombe 1998


def test_a_unit_weighs_one_and_alone_gives_no_interval():
    found = averages([1, 1, 1, 0, 0.5], by=[1, 1, 1, 1, 2], over=[8, 8, 8, 9, 8])
    assert (found[1].estimate, found[1].units) == (0.5, 2)
    assert found[2] == (0.5, None, None, 1)
    assert averages([], by=[], over=[]) == {}
