"""What the game's templates draw: marked bits, chances and the histogram."""

from typing import NamedTuple

from django.utils.formats import number_format

from analysis.game.outcome import Outcome
from analysis.slides.percentages import with_sign

# In the units of the viewBox in templates/game/_histogram.html.
WIDTH, BASELINE, TALLEST = 760, 350, 272
LABEL_HEIGHT = 34


class Bar(NamedTuple):
    score: int
    players: int
    left: int
    width: int
    middle: int
    top: int
    height: int
    luck_y: int
    label_y: int


def marked(guess: str, hidden: str) -> list[tuple[str, bool]]:
    return [(guessed, guessed == bit) for guessed, bit in zip(guess, hidden, strict=True)]


def percent(chance: float) -> str:
    """Never rounded to impossible or certain."""
    if chance < 0.001:
        return f"< {with_sign(number_format(0.1))}"
    if 0.999 < chance < 1:
        return f"> {with_sign(number_format(99.9))}"
    return with_sign(number_format(round(100 * chance, 1), 0 if chance == 1 else 1))


def bars(outcome: Outcome) -> list[Bar]:
    by_luck = outcome.counts_by_luck
    scale, pitch = TALLEST / max(*outcome.counts, *by_luck), WIDTH / len(by_luck)
    drawn = []
    for score, (players, expected) in enumerate(zip(outcome.counts, by_luck, strict=True)):
        height = max(round(players * scale), 5 if players else 0)  # a lone winner must show
        top, luck_y = BASELINE - height, BASELINE - round(expected * scale)
        dot_in_the_way = top - LABEL_HEIGHT < luck_y < top
        drawn.append(
            Bar(
                score=score,
                players=players,
                left=round((score + 0.08) * pitch),
                width=round(0.84 * pitch),
                middle=round((score + 0.5) * pitch),
                top=top,
                height=height,
                luck_y=luck_y,
                label_y=(luck_y if dot_in_the_way else top) - 10,
            )
        )
    return drawn
