"""A player's side of the psychic game: plain forms, which need no cookie and no script."""

import re
import secrets
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from analysis.game import play
from analysis.game.display import marked
from analysis.game.play import Phase
from analysis.models import Game, Player
from questionnaire.codes import tidy_code
from questionnaire.steps.student_pages import see_other, student_view, unknown_link
from questionnaire.steps.templating import render_in

TOKEN = "[0-9a-f]{32}"
COOKIE, COOKIE_SECONDS = "player", 24 * 3600


@student_view
def join(request: HttpRequest, code: str) -> HttpResponse:
    game = Game.objects.filter(join_code=tidy_code(code)).first()
    if game is None:
        return unknown_link(request)
    # The form's ticket becomes the player's token, so a form sent twice makes one player.
    ticket = as_token(request.POST.get("ticket", ""))
    for token in filter(None, [as_token(request.COOKIES.get(COOKIE, "")), ticket]):
        for known in game.players.filter(token=token):
            return redirect_to_player(request, known)
    if game.phase != Phase.FIRST_GUESSING:
        return game_page("closed", game)
    if not (ticket and (guess := guess_in(request, game))):
        return guess_page(request, game, ticket=ticket or secrets.token_hex(16))
    try:
        return redirect_to_player(request, play.guess_first(game, token=ticket, guess=guess))
    except (play.NotGuessing, Game.DoesNotExist):
        return game_page("closed", game)
    except play.Full:
        return game_page("closed", game, most_players=play.MOST_PLAYERS)


@student_view
def player_page(request: HttpRequest, code: str, token: str) -> HttpResponse:
    players = Player.objects.select_related("game")
    player = players.filter(game__join_code=tidy_code(code), token=token).first()
    if player is None:
        return unknown_link(request)
    game = player.game
    if not (game.phase == Phase.SECOND_GUESSING and player.winner and not player.second_guess):
        return see_other(player.path) if request.method == "POST" else score_page(player)
    if not (guess := guess_in(request, game)):
        return guess_page(request, game, address=player.path, second=True)
    try:
        play.guess_second(player, guess=guess)
    except Game.DoesNotExist:
        return unknown_link(request)
    return see_other(player.path)


@student_view
def phase(request: HttpRequest, code: str) -> HttpResponse:
    """Every waiting phone asks for this, so it is one query and no template."""
    phases = Game.objects.filter(join_code=tidy_code(code)).values_list("phase", flat=True)
    current = phases.first()
    return HttpResponse(current or "", content_type="text/plain", status=200 if current else 404)


def as_token(text: str) -> str:
    return text if re.fullmatch(TOKEN, text) else ""


def typed_bits(request: HttpRequest, game: Game) -> list[str]:
    return [request.POST.get(f"bit{place}", "") for place in range(1, game.bits + 1)]


def guess_in(request: HttpRequest, game: Game) -> str | None:
    typed = typed_bits(request, game)
    return "".join(typed) if set(typed) <= {"0", "1"} else None


def redirect_to_player(request: HttpRequest, player: Player) -> HttpResponse:
    """Where cookies work, scanning the code again leads back here."""
    response = see_other(player.path)
    response.set_cookie(
        COOKIE,
        player.token,
        max_age=COOKIE_SECONDS,
        path=player.game.join_path,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return response


def guess_page(request: HttpRequest, game: Game, **context: Any) -> HttpResponse:
    errors = request.method == "POST" and not guess_in(request, game)
    return game_page("guess", game, typed_bits=typed_bits(request, game), errors=errors, **context)


def score_page(player: Player) -> HttpResponse:
    """Hidden bits and scores reach a template only once their round is revealed."""
    game, address = player.game, player.path
    if game.phase == Phase.FIRST_GUESSING:
        return game_page("waiting", game, address=address, sent=player.first_guess)
    if game.phase == Phase.SECOND_GUESSING and player.second_guess:
        return game_page("waiting", game, address=address, sent=player.second_guess)
    guess, hidden = player.first_guess, game.first_bits
    if player.second_guess:
        guess, hidden = player.second_guess, game.second_bits
    with translation.override(game.language):  # the projector shows the same two rows
        rows = {"game": game, "hidden": hidden, "guess": marked(guess, hidden)}
        sequences = render_to_string("game/_sequences.html", rows | {"label": _("Your guess")})
    shown = {"sequences": sequences, "score": play.score(guess, hidden)}
    return game_page("score", game, address=address, player=player, **shown)


def game_page(name: str, game: Game, **context: Any) -> HttpResponse:
    frame = {"step": name, "game": game, "spec": None}
    return HttpResponse(render_in(game.language, f"game/phone/{name}.jinja", frame | context))
