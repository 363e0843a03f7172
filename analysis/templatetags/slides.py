"""Tags and filters for the slides. Pages may hold no inline style, so sizes come as classes."""

from collections.abc import Sequence

from django import template
from django.utils.translation import gettext

from analysis.slides.percentages import percent

register = template.Library()
register.filter(percent)

GAP = 3  # the letters that the space after an item is worth


@register.simple_tag
def guessing() -> str:
    return gettext("Guessing: 50%")


@register.filter
def along(share: float) -> str:
    """As an SVG length, which has a decimal point in every language.

    >>> along(0.4567), along(1.3)
    ('45.7%', '100.0%')
    """
    return f"{min(max(share, 0), 1):.1%}"


@register.filter
def size_for(texts: str | Sequence[str], room: int) -> str:
    """The class that fits the texts where `room` letters fit at full size. Each step doubles it.

    >>> [size_for("x" * letters, 40) for letters in (30, 60, 200)]
    ['', 'smaller', 'smallest']
    """
    letters = len(texts) if isinstance(texts, str) else sum(len(text) + GAP for text in texts)
    if letters <= room:
        return ""
    return "smaller" if letters <= 2 * room else "smallest"
