import re

import pytest
from django.test import Client

from analysis.game import play
from analysis.models import Game, Player
from humanlab import theory
from tests.support.students import Page

FIRST, SECOND = "101101", "000111"


@pytest.fixture
def game(sign_in, make_study, client):
    sign_in(make_study())
    client.post("/games/", {"bits": 6, "language": "en"})
    Game.objects.update(first_bits=FIRST, second_bits=SECOND)
    return Game.objects.get()


def visit(address, form=None):
    """As a phone that keeps no cookies."""
    reply = Client().get(address) if form is None else Client().post(address, form)
    return visit(reply.url) if reply.status_code == 303 else Page(reply.text)


def fields(guess):
    return {f"bit{place}": bit for place, bit in enumerate(guess, start=1)}


def join(game, guess):
    return visit(game.join_path, visit(game.join_path).hidden | fields(guess))


def advance(client, game):
    game.refresh_from_db()
    form = {"leaving": game.phase}
    return client.post(f"/games/{game.join_code}/advance/", form, follow=True).text


def test_only_winners_play_the_second_round(game, client):
    winner, absent, loser = (join(game, guess).address for guess in ("101100", "001101", "000000"))
    assert "2 players in 3 got 5 of 6" in advance(client, game)
    assert "You got 2 of 6" in visit(loser).html
    assert "you are in the second round" in visit(winner, fields(SECOND)).html  # too early
    advance(client, game)
    assert (visit(winner).step, visit(loser, fields(SECOND)).step) == ("guess", "score")
    assert visit(winner, fields("000000")).step == "waiting"
    visit(winner, fields(SECOND))
    assert "The winner had 5 of 6, and now has 3" in advance(client, game)
    assert "Round 2<br>You got 3 of 6" in visit(winner).html
    late = visit(absent, fields(SECOND)).html
    assert late.index("ended without a guess from you") < late.index("Round 1<br>You got 5 of 6")
    assert "Round 1<br>You got 2 of 6" in visit(loser).html
    assert list(game.players.exclude(second_guess="").values_list("second_guess")) == [("000000",)]
    assert "2 players in 3" in client.get(f"/games/{game.join_code}/?round=1").text


def test_the_advised_bits_nearly_always_give_a_perfect_score(game, client):
    advice = re.findall(r"(\d+) bits and (\d+)", client.get("/games/").text)
    chances = [theory.psychic_chance(players=int(size), bits=int(bits)) for bits, size in advice]
    assert min(chances) > 0.9


def test_a_get_creates_nothing_and_the_first_guess_stands(game, client):
    form = visit(game.join_path).hidden
    Client().head(game.join_path)
    assert not Player.objects.exists()
    first = visit(game.join_path, form | fields("000000"))
    assert visit(game.join_path, form | fields("111111")).address == first.address
    advance(client, game)
    assert visit(game.join_path, form | fields(FIRST)).address == first.address
    assert visit(game.join_path, {"ticket": "a" * 32} | fields(FIRST)).step == "closed"
    assert Player.objects.get().first_guess == "000000"


def test_scanning_again_with_cookies_gives_no_second_go(game):
    phone = Client()
    tabs = [Page(phone.get(game.join_path).text).hidden for _ in range(2)]
    addresses = {phone.post(game.join_path, tab | fields(FIRST)).url for tab in tabs}
    assert addresses == {phone.get(game.join_path).url} == {Player.objects.get().path}


@pytest.mark.parametrize("bit", ["", "2", "01", "\0"])
def test_an_unfinished_guess_is_kept_and_asked_for_again(game, bit):
    form = visit(game.join_path).hidden
    page = visit(game.join_path, form | fields(FIRST) | {"bit3": bit})
    assert (page.html.count(" checked"), page.html.count("Choose 0 or 1")) == (5, 1)
    assert page.hidden == form
    assert not Player.objects.exists()


def test_no_page_depends_on_hidden_bits_before_their_reveal(game, client):
    player = join(game, FIRST).address

    def pages_with(**bits):
        Game.objects.update(**bits)
        projector = client.get(f"/games/{game.join_code}/?round=1").text.split("csrfmiddleware")[0]
        return visit(player).html, projector

    assert pages_with(first_bits="000000") == pages_with(first_bits=FIRST)
    for _ in range(2):
        advance(client, game)
        assert pages_with(second_bits="111111") == pages_with(second_bits=SECOND)


def test_a_code_typed_on_the_front_page_leads_to_the_game(game):
    assert visit("/", {"code": f" {game.join_code.lower()} "}).step == "guess"
    assert visit("/g/NOSUCH").step == "unknown"


def test_a_full_game_says_so(game, monkeypatch):
    monkeypatch.setattr(play, "MOST_PLAYERS", 1)
    assert [join(game, FIRST).step for _ in range(2)] == ["waiting", "closed"]


@pytest.mark.parametrize("bits", ["0", "25", "2.5", "six", ""])
def test_bits_out_of_range_get_the_range(sign_in, client, bits):
    sign_in()
    reply = client.post("/games/", {"bits": bits, "language": "en"})
    assert "Choose a whole number from 1 to 24." in reply.text
    assert not Game.objects.exists()


def test_only_the_owner_or_a_site_admin_sees_or_runs_a_game(game, client, sign_in, make_study):
    player = join(game, FIRST).address
    base = f"/games/{game.join_code}/"
    sign_in(make_study("other"), "admin")
    assert game.join_code not in client.get("/games/").text
    for address in (base, base + "advance/", base + "delete/"):
        assert client.post(address, {"leaving": game.phase}).status_code == 404
        assert Client().post(address).url.startswith("/sign-in/")
    sign_in()
    assert "Delete game" in client.get(base + "delete/").text
    assert visit(player).step == "waiting"
    client.post(base + "delete/")
    assert (visit(player).step, Player.objects.count()) == ("unknown", 0)
