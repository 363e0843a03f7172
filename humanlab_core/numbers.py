"""Reads numbers as people write them: with a decimal point or comma, and marks for thousands."""

import math
import re
from collections.abc import Iterable

from humanlab_core.errors import InputError

_PLAIN_SIGNS = str.maketrans("−–－＋．，’\u00a0\u2009\u202f", "---+.,'   ")


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{thousands} '])\d{{3}}(\1\d{{3}})*([{decimal}]\d*)?"
    plain = rf"(\d+([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?"
    return re.compile(rf"[+-]?(?:{grouped}|{plain})")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class AmbiguousNumber(InputError):
    """A comma could mark thousands or decimals, as in 1,200."""


def parse_number(text: str, decimal_mark: str | None = None) -> float:
    """A finite number. Raises ValueError for anything else.

    `decimal_mark` settles a number that can be read in two ways. Without it, the point of 1.200
    marks decimals, and 1,200 raises `AmbiguousNumber`.

    >>> parse_number("0,5"), parse_number("1,200.5"), parse_number("1,200", decimal_mark=".")
    (0.5, 1200.5, 1200.0)
    """
    found = readings(text)
    if not found:
        raise ValueError(f"{text!r} is not a number")
    if decimal_mark in found:
        return found[decimal_mark]
    if len(set(found.values())) > 1 and "," in _plain(text):
        raise AmbiguousNumber(
            f"The comma in {text.strip()} could mark thousands or decimals. "
            f"Write {found['.']:g} or {found[',']:g}."
        )
    return found["."] if "." in found else found[","]


def readings(text: str) -> dict[str, float]:
    """The number that `text` is under each decimal mark that fits it.

    >>> readings("1,200"), readings("1,25")
    ({'.': 1200.0, ',': 1.2}, {',': 1.25})
    """
    plain = _plain(text)
    found = {}
    for mark, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(plain):
            digits = plain.replace(match[1], "") if match[1] else plain
            if math.isfinite(number := float(digits.replace(",", "."))):
                found[mark] = number
    return found


def is_number(text: str) -> bool:
    return bool(readings(text))


def decimal_marks(texts: Iterable[str]) -> dict[str, str]:
    """Each decimal mark that one of these numbers proves, with the first number that does."""
    proofs: dict[str, str] = {}
    for text in texts:
        if len(found := readings(text)) == 1:
            proofs.setdefault(next(iter(found)), text)
    return proofs


def _plain(text: str) -> str:
    return text.strip().translate(_PLAIN_SIGNS)
