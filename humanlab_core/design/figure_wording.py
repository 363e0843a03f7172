"""Kinds of figure, in words. `_` translates a message."""

from collections.abc import Callable, Collection
from itertools import combinations
from re import fullmatch

from humanlab_core.stimuli.figures import KINDS


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogues."""
    return message


# A digit for square, large and filled, or a dot for either. Whole phrases, since words must agree.
NAMES = {
    "0..": gettext_noop("triangles"),
    "00.": gettext_noop("small triangles"),
    "01.": gettext_noop("large triangles"),
    "0.0": gettext_noop("hollow triangles"),
    "0.1": gettext_noop("filled triangles"),
    "000": gettext_noop("small hollow triangles"),
    "001": gettext_noop("small filled triangles"),
    "010": gettext_noop("large hollow triangles"),
    "011": gettext_noop("large filled triangles"),
    "1..": gettext_noop("squares"),
    "10.": gettext_noop("small squares"),
    "11.": gettext_noop("large squares"),
    "1.0": gettext_noop("hollow squares"),
    "1.1": gettext_noop("filled squares"),
    "100": gettext_noop("small hollow squares"),
    "101": gettext_noop("small filled squares"),
    "110": gettext_noop("large hollow squares"),
    "111": gettext_noop("large filled squares"),
    ".0.": gettext_noop("small figures"),
    ".1.": gettext_noop("large figures"),
    "..0": gettext_noop("hollow figures"),
    "..1": gettext_noop("filled figures"),
    ".00": gettext_noop("small hollow figures"),
    ".01": gettext_noop("small filled figures"),
    ".10": gettext_noop("large hollow figures"),
    ".11": gettext_noop("large filled figures"),
}
MEMBERS = {name: frozenset(kind for kind in KINDS if fullmatch(name, kind)) for name in NAMES}


def kinds_in_words(kinds: Collection[str], _: Callable[[str], str] = str) -> str:
    """The fewest and widest names that take in these kinds and no other.

    >>> kinds_in_words(["000", "001", "110", "111"])
    'small triangles and large squares'
    """
    fitting = [name for name, members in MEMBERS.items() if members <= set(kinds)]
    widest = [name for name in fitting if not any(MEMBERS[name] < MEMBERS[o] for o in fitting)]
    fewest = next(
        names
        for count in range(1, len(widest) + 1)
        for names in combinations(widest, count)
        if {kind for name in names for kind in MEMBERS[name]} == set(kinds)
    )
    *others, last = (_(NAMES[name]) for name in sorted(fewest, key=lambda n: -len(MEMBERS[n])))
    return (
        _("%(some)s and %(last)s") % {"some": ", ".join(others), "last": last} if others else last
    )


def type_in_words(numeral: str, _: Callable[[str], str] = str) -> str:
    """What makes one of the six types, whichever features it uses."""
    return {
        "I": _("One feature decides"),
        "II": _("Two features decide, together"),
        "VI": _("Change any one feature, and the group changes"),
    }.get(numeral, _("One feature decides, with an exception in each group"))
