"""Percentages on what a class sees, in the active language: some put a space before the sign."""

from django.utils.translation import gettext as _


def with_sign(number: str) -> str:
    return _("%(number)s%%") % {"number": number}


def percent(share: float) -> str:
    return with_sign(f"{100 * share:.0f}")
