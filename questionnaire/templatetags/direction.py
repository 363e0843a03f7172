"""Which way a user's text runs. `dir="auto"` goes by the first letter, which is wrong for Hebrew
that starts with a Latin word."""

import re
from functools import lru_cache
from statistics import mode
from unicodedata import bidirectional

from django import template
from django.template.defaultfilters import linebreaksbr
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import normalize_newlines

register = template.Library()

RUNS = {"L": "ltr", "R": "rtl", "AL": "rtl"}  # by a letter's class in Unicode


@register.filter
def direction(text: str) -> str:
    """That of most of its words or, in a tie, of the first.

    >>> direction("Zoom נא לסגור את"), direction("The word שלום"), direction("12")
    ('rtl', 'ltr', 'ltr')
    """
    words = [runs for word in str(text).split() if (runs := of_word(word))]
    return mode(words) if words else "ltr"


def of_word(word: str) -> str | None:
    return next((RUNS[kind] for kind in map(bidirectional, word) if kind in RUNS), None)


@register.filter
def isolated(text: str) -> SafeString:
    """For a user's text inside a line of ours."""
    return format_html('<span dir="{}">{}</span>', direction(text), linebreaksbr(text))


@register.filter
@lru_cache(maxsize=64)  # a whole hall reads the same consent text
def paragraphs(text: str) -> SafeString:
    """As `linebreaks`, with each paragraph in its own direction."""
    parts = re.split(r"\n{2,}", normalize_newlines(text))
    return format_html_join(
        "\n", '<p dir="{}">{}</p>', ((direction(part), linebreaksbr(part)) for part in parts)
    )
