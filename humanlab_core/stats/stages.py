"""The places along a drawn learning curve. Students' pages load this, so it needs no pandas."""

from typing import NamedTuple

# With more rounds than this, each round is one place, the first too.
MOST_ROUNDS_IN_DETAIL = 4


class Stage(NamedTuple):
    """A whole round, or the trials `first` to `last` of round 1."""

    round: int
    first: int = 0
    last: int = 0

    @property
    def label(self) -> str:
        if not self.first:
            return str(self.round)
        return str(self.last) if self.first == self.last else f"{self.first}–{self.last}"

    def holds(self, round: int, trial: int) -> bool:
        return round == self.round and (not self.first or self.first <= trial <= self.last)


def stages_of(rounds: list[int], trials: int) -> list[Stage]:
    """Single guesses are too noisy to draw, so the first round's `trials` come in doubling bands.

    >>> [stage.label for stage in stages_of([1, 2], trials=10)]
    ['1–2', '3–4', '5–8', '9–10', '2']
    """
    if rounds[:1] != [1] or len(rounds) > MOST_ROUNDS_IN_DETAIL:
        return [Stage(round) for round in rounds]
    ends = [*(2**power for power in range(1, (trials - 1).bit_length())), trials]
    bands = [Stage(1, before + 1, last) for before, last in zip([0, *ends], ends, strict=False)]
    return [*bands, *map(Stage, rounds[1:])]
