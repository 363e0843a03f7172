"""Students' pages are Jinja templates: a whole hall asks at once, and Django's take far longer."""

from functools import cache, partial
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from jinja2 import Environment
from markupsafe import Markup

from humanlab_core.steps.kind import Context
from questionnaire.steps import plurals
from questionnaire.studies.rule_wording import gettext_in
from questionnaire.templatetags.direction import direction, isolated, paragraphs

PICTURE_FOLDER = f"{settings.STATIC_URL}pictures/"


def environment(**options: Any) -> Environment:
    jinja = Environment(**options)
    jinja.filters |= {"direction": direction, "isolated": isolated, "paragraphs": paragraphs}
    jinja.globals |= {
        "static": cache(static),
        "url": reverse,
        "plurals": plurals,
        "picture_folder": PICTURE_FOLDER,
    }
    return jinja


def render_in(language: str, template: str, context: Context) -> str:
    context = {"language": language, "_": partial(translated, language)} | context
    with translation.override(language):
        return render_to_string(template, context, using="jinja2")


@cache
def translated(language: str, message: str) -> Markup:
    """A template's `_`. Our own messages may hold tags; `format` escapes what goes into them."""
    return Markup(gettext_in(language, message))
