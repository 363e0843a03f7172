import pytest
from django.urls import reverse


@pytest.mark.parametrize("route", ["planner", "games", "explore"])
def test_a_tool_is_one_press_from_the_studies_and_not_in_the_top_bar(db, sign_in, client, route):
    sign_in()
    bar, page = client.get(reverse("studies")).text.split("</header>")
    assert f'href="{reverse(route)}"' in page
    assert f'href="{reverse(route)}"' not in bar
