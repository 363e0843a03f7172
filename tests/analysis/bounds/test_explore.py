import re

import pytest
from django.utils.html import escape


def test_a_stranger_sees_the_lecture_values_without_a_database(client):
    html = client.get("/explore/").content.decode()
    for shown in ("most 0.0454<", ">100<", "most 0.0991<", "most 0.231<", "<msqrt>", "<circle"):
        assert shown in html
    assert not re.search(r"(src|href)=\"(https?:)?//", html)


def test_the_simulation_is_the_guessing_game(client):
    page = client.get("/explore/", {"hypotheses": "200", "examples": "6", "epsilon": "1/2"})
    assert page.context["chart"].simulated == pytest.approx(0.957134, abs=0.02)  # 3 s.e.
    assert ">0.957<" in page.text
    assert page.context["failure"] == page.context["error"] == "≥ 1, says nothing"


def test_a_share_above_its_bound_is_explained_as_chance(client):
    html = client.get("/explore/", {"examples": 1000, "epsilon": 0.01}).text
    for shown in "at most 0.0454<", ">0.053<", "above the bound by chance", "0.0423 here", " 6% of":
        assert shown in html
    assert "above the bound" not in client.get("/explore/").text


def test_a_huge_class_gets_its_bound_and_no_simulation(client):
    html = client.get("/explore/", {"hypotheses": "2^1000", "examples": "1e5"}).content.decode()
    assert "6,962" in html
    assert "The simulation stops" in html
    assert "<circle" not in html


def test_powers_with_many_digits_are_taken(client):
    asked = {"hypotheses": "9^9999", "epsilon": "0.9999^9000", "delta": "0.3^1900"}
    assert client.get("/explore/", asked).context["needed"] == "59,667"


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        ("delta", "0", "δ must be a number above 0 and below 1"),
        ("examples", "0", "from 1 to 1,000,000,000"),
        ("examples", "1e10", "from 1 to 1,000,000,000"),
        ("examples", "", "from 1 to 1,000,000,000, not empty"),
        ("epsilon", "1e-9", "at least 0.0001 and below 1"),
        ("epsilon", "0,1", "no comma"),
        ("hypotheses", "<b>", "not &lt;b&gt;"),
        ("hypotheses", "9" * 31, "at most 30 characters"),
    ],
)
def test_a_bad_value_is_kept_and_explained(client, name, typed, message):
    html = client.get("/explore/", {name: typed}).content.decode()
    assert message in html
    assert not typed or f'value="{escape(typed)}"' in html
    assert "<polyline" not in html
