"""Opening a game, guessing, and moving it on.

A guess and a change of phase both lock the game's row, so a guess that races a reveal is either
in what is revealed or refused.
"""

import secrets

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from analysis.models import Game, Player
from humanlab_core.errors import InputError
from questionnaire.codes import JOIN_CODE_LENGTH, random_code

FEWEST_BITS, MOST_BITS = 1, 24
MOST_PLAYERS = 10_000
CODE_LENGTH = JOIN_CODE_LENGTH - 1  # so that no game has the code of a study

Phase = Game.Phase
NEXT_PHASE = dict(zip(Phase.values, Phase.values[1:], strict=False))


class NotGuessing(Exception):
    """The round takes no guess from this player."""


class Full(Exception):
    """The game has `MOST_PLAYERS`."""


def open_game(*, owner: User, bits: int, language: str) -> Game:
    while Game.objects.filter(join_code=(code := random_code(CODE_LENGTH))).exists():
        pass
    return Game.objects.create(
        owner=owner,
        join_code=code,
        language=language,
        first_bits=random_bits(bits),
        second_bits=random_bits(bits),
    )


def random_bits(length: int) -> str:
    return f"{secrets.randbits(length):0{length}b}"


def score(guess: str, hidden: str) -> int:
    return sum(guessed == bit for guessed, bit in zip(guess, hidden, strict=True))


def lock(game_id: int) -> Game:
    """Raises `Game.DoesNotExist` if it has just been deleted."""
    return Game.objects.select_for_update(no_key=True).get(pk=game_id)


@transaction.atomic
def guess_first(game: Game, *, token: str, guess: str) -> Player:
    """A known token gives the same player, whose first guess stands."""
    game = lock(game.pk)
    players = Player.objects.filter(game=game)
    for known in players.filter(token=token):
        return known
    if game.phase != Phase.FIRST_GUESSING:
        raise NotGuessing
    if players.count() >= MOST_PLAYERS:
        raise Full
    return Player.objects.create(
        game=game, token=token, first_guess=guess, first_score=score(guess, game.first_bits)
    )


@transaction.atomic
def guess_second(player: Player, *, guess: str) -> None:
    """Changes nothing unless this is a winner's first guess of the second round."""
    game = lock(player.game_id)
    if game.phase == Phase.SECOND_GUESSING:
        waiting = Player.objects.filter(pk=player.pk, winner=True, second_guess="")
        waiting.update(second_guess=guess, second_score=score(guess, game.second_bits))


@transaction.atomic
def advance(game: Game, *, leaving: str) -> None:
    """Move on from the phase `leaving`, so that a button pressed twice skips nothing."""
    game = lock(game.pk)
    if game.phase != leaving or leaving not in NEXT_PHASE:
        return
    players = Player.objects.filter(game=game)
    guessed = players.exclude(second_guess="") if leaving == Phase.SECOND_GUESSING else players
    if not guessed.exists():
        raise InputError("Nobody has guessed yet, so there is nothing to reveal.")
    if leaving == Phase.FIRST_GUESSING:
        best = players.aggregate(best=Max("first_score"))["best"]
        players.filter(first_score=best).update(winner=True)
    game.phase = NEXT_PHASE[leaving]
    game.save(update_fields=["phase"])


@transaction.atomic
def delete_game(game: Game) -> None:
    # Locked first, so that no player arrives between deleting the players and the game.
    Game.objects.select_for_update().filter(pk=game.pk).first()
    game.delete()
