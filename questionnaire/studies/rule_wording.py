"""Tasks and rules as students are told them at the reveal, in the active language."""

from functools import cache

from django.utils.formats import number_format
from django.utils.translation import get_language, gettext, override

from humanlab_core.design.rule_wording import Wording


@cache
def gettext_in(language: str | None, message: str) -> str:
    """For our own messages. A phone's result needs hundreds, and Django's lookup is slow."""
    with override(language):
        return gettext(message)


TRANSLATED = Wording(lambda message: gettext_in(get_language(), message), number_format)
