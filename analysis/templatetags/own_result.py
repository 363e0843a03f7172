"""Items on a student's result. A page has a hundred, which a template's loop is too slow for."""

from functools import lru_cache

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_noop

from analysis.drawn_curves import draw
from analysis.own_result.learning import own_curves
from analysis.own_result.tasks import Pile, TaskResult, new_and_studied
from questionnaire.steps.screens import picture_address

register = template.Library()
register.filter(new_and_studied)

LIST = '<ul class="items" translate="no">%s</ul>'
MARKED = '<li class="{}">{}<b role="img" aria-label="{}">{}</b></li>'
HEADINGS = {
    "truth": gettext_noop("These belong in group <b>%(group)s</b>:"),
    "unlabelled": gettext_noop("These have no right answer. You said <b>%(own)s</b>:"),
    "partner": gettext_noop("You said <b>%(own)s</b>, and they said <b>%(other)s</b>:"),
    "again": gettext_noop("First you said <b>%(own)s</b>, and then <b>%(other)s</b>:"),
}


@register.simple_tag
def show_piles(piles: list[Pile], kind: str, display: str, language: str) -> SafeString:
    """`language` is the active one, and keeps each language's cached texts apart."""
    parts = []
    for group, other, items in piles:
        listed = "".join([marked(item, display, language, right) for item, right in items])
        parts += [heading(kind, group, other, language), LIST % listed]
    return SafeString("".join(parts))


@register.filter
def learning_curves(results: list[TaskResult]) -> str:
    """Empty without training with feedback."""
    lines = own_curves(
        [guess for task in results if task.rule for guess in task.guesses],
        [guess for task in results if not task.rule for guess in task.guesses],
    )
    return draw(lines) if lines else ""


@register.filter
def plain_item(item: str, display: str) -> SafeString:
    if display == "picture":
        address, alt = picture_address(item), gettext("Picture")
        return format_html('<img src="{}" alt="{}" loading="lazy">', address, alt)
    return format_html("<span>{}</span>", item)


@lru_cache(maxsize=1024)
def heading(kind: str, group: str, other: str, language: str) -> str:
    names = {"group": escape(group), "own": escape(group), "other": escape(other)}
    return f"<p>{gettext(HEADINGS[kind]) % names}</p>"


@lru_cache(maxsize=8192)
def marked(item: str, display: str, language: str, right: bool | None) -> SafeString:
    if right is None:
        return format_html("<li>{}</li>", plain_item(item, display))
    kind, mark = ("right", "✓") if right else ("missed", "✗")
    spoken = gettext("you were right") if right else gettext("you were wrong")
    shown = plain_item(item, display)
    return format_html(MARKED, kind, shown, spoken, mark)
