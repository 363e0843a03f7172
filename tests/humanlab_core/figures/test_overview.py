import re

import pytest

from humanlab import analyse, simulate_trials, study_design
from humanlab_core.figures import render
from humanlab_core.figures.overview import overview


def picture(learner, students, **keys):
    spec = study_design(**{"preset": "class"} | keys)
    return overview(analyse(simulate_trials(spec, students, learner)))


def lettering(figure):
    return re.findall(r">([^<]+)</text>", render(figure.charts, "svg").decode())


def test_a_row_joins_new_items_to_studied_ones_and_the_coin_flips_come_last():
    figure = picture("memoriser", 600, tasks=["SSS"])
    rule, flips = re.findall(r"(\d+)%[^:]* of new items, (\d+)%", figure.alt)
    assert [*map(int, rule)] == [pytest.approx(50, abs=2), 100]
    assert flips == ("50", "100")
    assert {"Shapes, simple", "Coin flips", f"{rule[0]}%", "100%"} <= set(lettering(figure))


@pytest.mark.parametrize("keys", [{}, {"preset": "paper"}, {"tasks": []}, {"rademacher": []}])
def test_it_is_drawn_from_whatever_a_small_class_gave(keys):
    figure = picture("guesser", 3, **keys)
    assert ("Items they had studied" in lettering(figure)) == ("studied ones" in figure.alt)
    assert ("Coin flips" in lettering(figure)) == ("rademacher" not in keys)


def test_with_no_estimate_there_is_no_chart():
    assert not picture("oracle", 1, rademacher=[]).charts
