from concurrent.futures import ThreadPoolExecutor
from math import comb

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import translation

from analysis.game import play
from analysis.game.display import BASELINE, TALLEST, bars, percent
from analysis.game.outcome import Outcome, outcome_of
from humanlab_core.errors import InputError


def new_game(bits=6):
    owner, _ = User.objects.get_or_create(username="lecturer")
    return play.open_game(owner=owner, bits=bits, language="en")


def test_hidden_bits_keep_their_length_and_are_fair():
    drawn = [play.random_bits(24) for _ in range(1000)]
    assert {len(bits) for bits in drawn} == {24}
    for column in zip(*drawn, strict=True):
        assert abs(column.count("1") - 500) < 110  # seven standard deviations


def test_a_whole_truth_table_of_guesses_is_exactly_binomial(db):
    game = new_game()
    for k in range(64):
        play.guess_first(game, token=str(k), guess=f"{k:06b}")
    play.advance(game, leaving=game.phase)
    outcome = outcome_of(game, "first")
    assert outcome.counts == [comb(6, k) for k in range(7)]
    assert outcome.counts_by_luck == pytest.approx(outcome.counts, rel=1e-12)
    assert outcome.best_guess == game.first_bits == game.players.get(winner=True).first_guess
    assert all(bar.top == bar.luck_y for bar in bars(outcome))


def test_the_lectures_class_gets_the_lectures_numbers():
    outcome = Outcome("010011", "010011", [3, 19, 47, 62, 47, 19, 3])
    assert (outcome.players, outcome.best, outcome.winners) == (200, 6, 3)
    assert (round(outcome.chance_of_best, 6), outcome.bits_needed) == (0.957134, 12)
    assert min(bar.luck_y for bar in bars(outcome)) == BASELINE - TALLEST


def test_the_second_round_is_judged_on_all_the_winners_bits():
    outcome = Outcome("01", "01", [0, 1, 1])
    assert (outcome.mean, outcome.chance_of_mean) == (1.5, 5 / 16)  # 3 or 4 heads in 4 tosses


def test_a_chance_is_never_rounded_to_impossible_or_certain():
    shown = [percent(chance) for chance in (1e-9, 0.0156, 0.29, 0.957134, 0.99999, 1)]
    assert shown == ["< 0.1%", "1.6%", "29.0%", "95.7%", "> 99.9%", "100%"]
    with translation.override("it"):
        assert percent(0.957134) == "95,7%"


def test_a_button_pressed_twice_skips_nothing_and_an_empty_round_stays_hidden(db):
    game = new_game()
    with pytest.raises(InputError, match="Nobody has guessed"):
        play.advance(game, leaving="first_guessing")
    play.guess_first(game, token="a", guess="000000")
    for leaving in ["first_guessing", "first_guessing", "first_revealed", "first_revealed", ""]:
        play.advance(game, leaving=leaving)
    with pytest.raises(InputError, match="Nobody has guessed"):
        play.advance(game, leaving="second_guessing")
    game.refresh_from_db()
    assert game.phase == "second_guessing"


@pytest.mark.both_databases
def test_a_guess_that_races_the_reveal_is_counted_or_refused(transactional_db):
    game = new_game()
    play.guess_first(game, token="early", guess=game.first_bits)

    def act(turn):
        try:
            if turn == 20:
                play.advance(game, leaving="first_guessing")
                return outcome_of(game, "first").players
            return play.guess_first(game, token=str(turn // 2), guess=game.first_bits).token
        except play.NotGuessing:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(act, range(60)))
    revealed, accepted = replies.pop(20), {"early", *filter(None, replies)}
    assert set(game.players.values_list("token", flat=True)) == accepted
    assert revealed == len(accepted) == game.players.filter(winner=True).count()
