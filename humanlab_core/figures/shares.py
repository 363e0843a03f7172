"""Charts of the shares in `humanlab_core.stats.averages`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from humanlab_core.figures.curves import Point, Series, curves
from humanlab_core.figures.measures import INTERVALS
from humanlab_core.figures.style import SeriesStyle

if TYPE_CHECKING:
    from humanlab_core.stats.averages import Average

Shares = Mapping[SeriesStyle, Mapping[Any, "Average"]]


def share_chart(shares: Shares, **options: Any) -> dict[str, Any]:
    """`options` are those of `curves`."""
    series = [
        Series(style, [Point(x, *average[:3]) for x, average in by_place.items()])
        for style, by_place in shares.items()
    ]
    return curves(series, subtitle=INTERVALS, **options)


def shares_in_words(title: str, shares: Shares) -> str:
    """A text alternative that gives every point."""
    sentences = [
        f"{style.label}: {', '.join(f'{a.estimate:.2f} at {x}' for x, a in by_place.items())}."
        for style, by_place in shares.items()
        if by_place
    ]
    return " ".join([f"{title}.", *(sentences or ["No data yet."])])
