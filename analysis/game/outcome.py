"""A round's scores, beside what luck alone would give."""

from dataclasses import dataclass
from typing import Literal

from django.db.models import Count

from analysis.models import Game, Player
from humanlab_core.theory import (
    best_score_chance,
    binomial_distribution,
    binomial_tail,
    bits_needed,
)

DELTA = 0.05

Round = Literal["first", "second"]


@dataclass(frozen=True)
class Outcome:
    hidden: str
    best_guess: str
    counts: list[int]  # of players, for each score from 0 up

    @property
    def bits(self) -> int:
        return len(self.hidden)

    @property
    def players(self) -> int:
        return sum(self.counts)

    @property
    def best(self) -> int:
        return max(score for score, count in enumerate(self.counts) if count)

    @property
    def winners(self) -> int:
        return self.counts[self.best]

    @property
    def bits_right(self) -> int:
        return sum(score * count for score, count in enumerate(self.counts))

    @property
    def mean(self) -> float:
        return self.bits_right / self.players

    @property
    def mean_by_luck(self) -> float:
        return self.bits / 2

    @property
    def counts_by_luck(self) -> list[float]:
        return [self.players * chance for chance in binomial_distribution(self.bits)]

    @property
    def chance_of_best(self) -> float:
        """The chance that the best of this many coin-tossers scores as well or better."""
        return best_score_chance(self.players, self.bits, self.best)

    @property
    def chance_of_mean(self) -> float:
        """The chance that this many coin-tossers average as much or more."""
        return binomial_tail(self.bits_right, self.players * self.bits)

    @property
    def bits_needed(self) -> int | None:
        return bits_needed(self.players, DELTA)


def outcome_of(game: Game, which: Round) -> Outcome:
    """The round must have been revealed, so it has at least one guess."""
    hidden, score, guess = getattr(game, f"{which}_bits"), f"{which}_score", f"{which}_guess"
    players = Player.objects.filter(game=game).exclude(**{guess: ""})
    counts = dict(players.values_list(score).annotate(Count("pk")))
    return Outcome(
        hidden=hidden,
        best_guess=players.order_by(f"-{score}", "pk").values_list(guess, flat=True)[0],
        counts=[counts.get(right, 0) for right in range(len(hidden) + 1)],
    )
