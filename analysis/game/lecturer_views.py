"""The lecturer's side of the psychic game. To anyone else a game does not exist."""

from contextlib import suppress
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analysis.game import display, play
from analysis.game.outcome import DELTA, outcome_of
from analysis.game.play import FEWEST_BITS, MOST_BITS, Phase
from analysis.models import Game
from analysis.slides.percentages import percent
from humanlab_core.errors import InputError
from humanlab_core.stimuli.words import languages
from questionnaire.accounts.access import StaffRequest
from questionnaire.room.entrance import entrance

MOST_LISTED = 100
BITS_RANGE = f"Choose a whole number from {FEWEST_BITS} to {MOST_BITS}."


class GameForm(forms.Form):
    bits = forms.IntegerField(
        label="Hidden bits",
        initial=6,
        min_value=FEWEST_BITS,
        max_value=MOST_BITS,
        help_text=f"From {FEWEST_BITS} to {MOST_BITS}. Someone nearly always gets them all with "
        "4 bits and 45 players, or 6 bits and 200.",
        error_messages=dict.fromkeys(["required", "invalid", "min_value", "max_value"], BITS_RANGE),
    )
    language = forms.ChoiceField(
        initial="en",
        choices=lambda: [(c, translation.get_language_info(c)["name"]) for c in languages()],
    )


def games_of(user: User) -> QuerySet[Game]:
    return Game.objects.all() if user.is_superuser else Game.objects.filter(owner=user)


@never_cache
@login_required
def games(request: StaffRequest) -> HttpResponse:
    form = GameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        game = play.open_game(owner=request.user, **form.cleaned_data)
        return redirect("game", game.join_code)
    listed = games_of(request.user).select_related("owner").annotate(guesses=Count("players"))
    context = {"form": form, "games": listed.order_by("-pk")[:MOST_LISTED], "most": MOST_LISTED}
    return render(request, "game/games.html", context)


@never_cache
@login_required
def projector(request: StaffRequest, code: str) -> HttpResponse:
    game = get_object_or_404(games_of(request.user), join_code=code)
    with translation.override(game.language):
        name, context = scene(request, game)
        return render(request, f"game/{name}.html", {"game": game} | context)


def scene(request: StaffRequest, game: Game) -> tuple[str, dict[str, Any]]:
    way_in = partial(entrance, request, path=game.join_path, code=game.join_code)
    if game.phase == Phase.FIRST_GUESSING:
        return "invitation", {"entrance": way_in(), "guesses": game.players.count()}
    first = outcome_of(game, "first")
    if game.phase == Phase.FIRST_REVEALED or request.GET.get("round") == "1":
        name, outcome, chance = "first_reveal", first, first.chance_of_best
    elif game.phase == Phase.SECOND_GUESSING:
        guesses = game.players.exclude(second_guess="").count()
        return "second_round", {"entrance": way_in(), "first": first, "guesses": guesses}
    else:
        second = outcome_of(game, "second")
        name, outcome, chance = "second_reveal", second, second.chance_of_mean
    return name, {
        "first": first,
        "outcome": outcome,
        "hidden": outcome.hidden,
        "guess": display.marked(outcome.best_guess, outcome.hidden),
        "bars": display.bars(outcome),
        "chance": display.percent(chance),
        "surprising": chance < DELTA,
        "delta": percent(DELTA),
    }


@login_required
@require_POST
def advance(request: StaffRequest, code: str) -> HttpResponse:
    game = get_object_or_404(games_of(request.user), join_code=code)
    try:
        with suppress(Game.DoesNotExist):
            play.advance(game, leaving=request.POST.get("leaving", ""))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("game", code)


@never_cache
@login_required
def delete(request: StaffRequest, code: str) -> HttpResponse:
    game = get_object_or_404(games_of(request.user), join_code=code)
    if request.method != "POST":
        return render(request, "game/delete.html", {"game": game})
    play.delete_game(game)
    messages.success(request, f"Game {code} and its guesses are deleted.")
    return redirect("games")
