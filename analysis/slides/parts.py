"""What several slides show: bars, groups of items, and numbers in the study's language."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from humanlab_core.stats.disclosure import Score

T = TypeVar("T")


@dataclass(frozen=True)
class Bar:
    """From 0 to 100%. `of` decides its colour, and `text` stands in place of the percentage."""

    label: str
    share: float
    of: Literal["class", "machine", "theory"] = "class"
    interval: tuple[float, float] | None = None
    text: str = ""
    aside: str = ""  # in a column of its own, to the right


class Group(NamedTuple):
    name: str
    items: Sequence[str]


def bar_of(label: str, score: Score, as_share: Callable[[float], float] = float) -> Bar:
    if score.low is None or score.high is None:
        return Bar(label, as_share(score.estimate))
    ends = as_share(score.low), as_share(score.high)
    return Bar(label, as_share(score.estimate), interval=(min(ends), max(ends)))


def right(error: float) -> float:
    return 1 - error


def spread(things: Sequence[T], most: int) -> list[T]:
    """Evenly spaced, with the first and the last.

    >>> spread(range(9), 3), spread("ab", 3)
    ([0, 4, 8], ['a', 'b'])
    """
    if len(things) <= most:
        return list(things)
    return [things[round(step * (len(things) - 1) / (most - 1))] for step in range(most)]


def whole(count: int) -> str:
    return number_format(count, force_grouping=True)


def two_places(value: float) -> str:
    return number_format(f"{value:z.2f}").replace("-", "−")


def learner_name(learner: str) -> str:
    return {
        "threshold": _("One cut"),
        "interval": _("One range"),
        "memoriser": _("Perfect memory"),
    }[learner]
