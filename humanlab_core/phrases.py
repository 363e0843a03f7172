"""Small pieces of English prose."""

from collections.abc import Iterable


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def listed(things: Iterable[object], last_word: str = "and") -> str:
    names = [str(thing) for thing in things]
    return f" {last_word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def signed(value: float) -> str:
    """Two decimals, or three where two would hide which side of 0 the value is on."""
    if abs(value) < 1e-9:  # rounding error
        return "0"
    return f"{value:+.{2 if abs(value) >= 0.01 else 3}f}".replace("-", "−")
