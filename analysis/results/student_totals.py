"""A student's totals over their blocks, each given as its fields by name. None is not measured."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Blocks = Sequence[Mapping[str, Any]]


def total(seconds: Iterable[float | None]) -> float | None:
    known = [value for value in seconds if value is not None]
    return round(sum(known), 3) if known else None


def share_right(blocks: Blocks) -> float | None:
    """Of all the sums that they answered. `Participant.wrong_sums` stops counting at the reveal."""
    right = [
        sum(terms) == answer
        for block in blocks
        if block["sum_answers"]
        for terms, answer in zip(block["sums"], block["sum_answers"], strict=True)
    ]
    return sum(right) / len(right) if right else None


def seconds_a_sum(blocks: Blocks) -> float | None:
    timed = [block for block in blocks if block["filler_seconds"] is not None]
    sums = sum(len(block["sum_answers"] or ()) for block in timed)
    return round(sum(block["filler_seconds"] for block in timed) / sums, 3) if sums else None
