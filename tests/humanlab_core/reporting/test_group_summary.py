import re

import pytest

from humanlab_core.errors import InputError
from humanlab_core.learners.builtin import erring
from humanlab_core.reporting.group_summary import group_statements, verdict_in_short
from humanlab_core.reporting.results import analyse
from humanlab_core.trials.combining import combine


@pytest.fixture
def erring_at(simulated):
    """Classes that make mistakes at the given rates, by name."""

    def table(students=200, **rates):
        return combine(
            simulated(students, erring(rate), seed, preset="class").of_study(name)
            for seed, (name, rate) in enumerate(rates.items())
        )

    return table


def test_each_difference_is_told_in_its_direction_and_at_its_size(erring_at):
    said = group_statements(analyse(erring_at(a=0.1, b=0.3), "study"))
    assert [each.headline for each in said] == [
        "Students in “b” got more new items wrong than those in “a”.",
        "Students in “b” were less stable than those in “a”.",
        "Students in “b” reproduced fewer random labels than those in “a”.",
    ]
    for statement, (second, first) in zip(said, [(30, 10), (42, 18), (70, 90)], strict=True):
        *shares, low, high = map(int, re.findall(r"-?\d+", statement.detail.replace("−", "-")))
        assert shares == pytest.approx([second, first], abs=1)
        assert low <= second - first <= high


def test_several_groups_are_each_set_against_the_first(erring_at):
    results = analyse(erring_at(a=0.1, b=0.2, c=0.3, d=0.2), "study", first="b")
    assert [group.name for group in results.groups] == ["b", "a", "c", "d"]
    assert verdict_in_short(results).headline == (
        "Students in “c” got more new items wrong than those in “b”. "
        "Students in “a” got fewer new items wrong than those in “b”."
    )


def test_no_difference_is_claimed_without_a_verdict(erring_at):
    alike = analyse(erring_at(a=0.2, b=0.2), "study")
    assert all(each.headline.startswith("No clear difference") for each in group_statements(alike))
    assert "no clear difference between the studies" in verdict_in_short(alike).headline
    tiny = analyse(erring_at(2, a=0, b=1), "study")
    assert all("too few answers" in each.headline for each in group_statements(tiny))
    assert verdict_in_short(analyse(erring_at(2, a=0))) is None


@pytest.mark.parametrize(
    ("by", "cause"), [("study", "There are a and b"), (None, "only with `by`")]
)
def test_an_unknown_first_group_is_refused(erring_at, by, cause):
    with pytest.raises(InputError, match=cause):
        analyse(erring_at(2, a=0, b=1), by, first="c")
