"""Students' sentences that depend on a number. `makemessages` finds no plural in a Jinja page."""

from django.utils.translation import ngettext


def parts_of_four_steps(parts: int) -> str:
    return ngettext(
        "There is %(parts)s part, with four steps.",
        "There are %(parts)s parts, each with the same four steps.",
        parts,
    ) % {"parts": parts}


def parts_with_these_steps(parts: int) -> str:
    return ngettext(
        "There is %(parts)s part, with these steps.",
        "There are %(parts)s parts. Each starts afresh, with two new groups.",
        parts,
    ) % {"parts": parts}


def which_group(items: int) -> str:
    return ngettext("Which group does it belong to?", "Which group does each belong to?", items)


def seconds_to_study(seconds: int) -> str:
    return ngettext(
        "You have %(seconds)s second. The clock starts when you tap the button, "
        "and cannot be paused.",
        "You have %(seconds)s seconds. The clock starts when you tap the button, "
        "and cannot be paused.",
        seconds,
    ) % {"seconds": seconds}


def days_to_withdraw(days: int) -> str:
    return ngettext(
        "For %(days)s day you can withdraw: type this code on the front page of this site.",
        "For %(days)s days you can withdraw: type this code on the front page of this site.",
        days,
    ) % {"days": days}
