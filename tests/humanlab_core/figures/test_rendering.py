import re
from io import BytesIO
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PIL import Image

from humanlab import study_design
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.errors import InputError
from humanlab_core.figures import (
    Point,
    Series,
    curves,
    render,
    save_figure,
    series_style,
    task_styles,
)
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.reporting.results import analyse

SVG = "{http://www.w3.org/2000/svg}"


def chart(*labels, points=((3, 0.2, 0.1, 0.4), (5, 0.3, 0.2, 0.5)), **options):
    series = [
        Series(series_style(k, label), [Point(*p) for p in points])
        for k, label in enumerate(labels)
    ]
    return curves(series, title="A title", y_title="Error", **options)


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def marks(svg, kind):
    groups = ElementTree.fromstring(svg).iter(f"{SVG}g")
    return [mark for g in groups if f"mark-{kind} role-mark" in g.get("class", "") for mark in g]


def test_each_format_is_what_it_says():
    assert render(chart("a"), "pdf").startswith(b"%PDF")
    png = Image.open(BytesIO(render(chart("a"), "png")))
    assert png.info["dpi"] == pytest.approx((300, 300), abs=0.1)  # PNG stores dots a metre
    with pytest.raises(ValueError, match="svg, pdf, png"):
        render(chart("a"), "gif")


def test_only_simulated_data_is_called_so():
    assert "Simulated data" in texts(render(chart("a"), "svg", simulated=True))
    assert "Simulated data" not in texts(render(chart("a"), "svg"))


@pytest.mark.parametrize(
    "title", ["<script>x</script>", "a \"b\" & 'c' \\", "datum.x + ']", "città ☂", "__proto__"]
)
def test_a_title_stays_text(title):
    svg = render(chart(title, "other"), "svg")
    assert title in texts(svg)
    assert len(marks(svg, "symbol")) == 4


@pytest.mark.parametrize("character", "\x01\uffff\u2028\u2029", ids=ascii)
def test_a_character_that_cannot_be_drawn_becomes_a_space(character):
    assert "a b" in texts(render(chart(f"a{character}b"), "svg"))


@pytest.mark.parametrize("name", ["if", "constructor", "valueOf"])
def test_a_task_may_have_a_name_that_javascript_uses(name):
    svg = render(chart(name, "other"), "svg")
    assert name in map(str.strip, texts(svg))
    assert len(marks(svg, "symbol")) == 4


@pytest.mark.parametrize("sizes", [1, 2, 5, 12])
def test_no_two_intervals_stand_in_one_place_however_many_there_are(sizes):
    points = [(n, 0.5, 0.4, 0.6) for n in range(2, 2 + sizes)]
    svg = render(chart(*"abcdefghijkl", points=points), "svg")
    places = [re.search(r"\(([\d.]+)", rule.get("transform"))[1] for rule in marks(svg, "rule")]
    across = sorted(map(float, places))
    assert len(across) == 12 * sizes
    assert min(right - left for left, right in pairwise(across)) > 3


def test_a_line_breaks_at_a_size_with_no_data():
    (line,) = marks(render(chart("a", places=[3, 4, 5]), "svg"), "line")
    assert "L" not in line.get("d")


def test_a_point_with_no_interval_is_faint_and_marked_and_the_key_says_so():
    svg = render(chart("a", points=[(3, 0.2, 0.1, 0.4), (5, 0.3)]), "svg")
    assert [float(mark.get("opacity")) < 1 for mark in marks(svg, "symbol")] == [False, True]
    assert texts(svg).count("?") == 1
    assert any("too few answers for an interval" in text for text in texts(svg))


def test_sure_and_exact_points_need_no_key():
    exact = Series(series_style(0, "Bound"), [Point(3, 0.5)], exact=True)
    for each in chart("a"), curves([exact], title="", y_title=""):
        svg = render(each, "svg")
        assert not any("?" in text for text in texts(svg))
        assert {mark.get("opacity") for mark in marks(svg, "symbol")} == {"1"}


def test_a_task_keeps_its_style_and_tasks_differ_without_colour():
    assert task_styles({"SWD": TASKS["SWD"]})["SWD"] == task_styles(TASKS | {"mine": None})["SWD"]
    most = task_styles(TASKS | dict.fromkeys("abcdefghij"))
    series = [Series(style, [Point(3, 0.5)]) for style in most.values()]
    drawn = marks(render(curves(series, title="", y_title=""), "svg"), "symbol")
    assert len({mark.get("d") for mark in drawn}) == 20


def test_a_label_comes_from_the_definition_given():
    styles = task_styles({"SSS": Task("SSS", "My own", "shapes"), "SWD": None})
    assert [style.label for style in styles.values()] == ["My own (SSS)", "SWD"]


def test_long_titles_are_cut_and_stay_distinct():
    styles = task_styles({name: Task(name, "x" * 200, "shapes") for name in "ab"})
    assert [each.label for each in styles.values()] == [f"{'x' * 43}… ({name})" for name in "ab"]


@pytest.mark.parametrize(
    ("keys", "titles"),
    [
        ({}, ["(a) Error", "(b) Stability", "(c) Rademacher complexity"]),
        ({"rademacher": []}, ["(a) Error", "(b) Stability"]),
        ({"rademacher": [], "preset": "class"}, ["(a) Error, both sides", "(b) Stability"]),
        ({"tasks": []}, ["Rademacher complexity"]),
    ],
)
def test_figure_one_has_a_panel_for_each_measure_of_the_design(tmp_path, keys, titles):
    save_figure(analyse(simulate_trials(study_design(**keys), 30)), tmp_path / "one.SVG")
    shown = texts((tmp_path / "one.SVG").read_bytes())
    assert [text for text in shown if re.search("Error|Stability|Rademacher", text)] == titles
    assert "Simulated data" in shown


def test_a_figure_that_cannot_be_saved_says_why(tmp_path):
    results = analyse(simulate_trials(study_design(), 30))
    with pytest.raises(InputError, match=r"\.svg, \.pdf or \.png"):
        save_figure(results, tmp_path / "one.jpg")
    with pytest.raises(InputError, match="Cannot write"):
        save_figure(results, tmp_path / "absent" / "one.svg")
