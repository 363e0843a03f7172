"""The check of contrast reads a sample of a page's texts, and must not miss the odd one."""

import pytest

from tests.support.accessibility import assert_accessible


def test_one_faint_line_among_many_is_found_in_either_scheme(page, live_server):
    page.goto(live_server.url)
    page.locator("main").evaluate("main => main.innerHTML += '<p>One more line</p>'.repeat(20)")
    for colour in "#eee", "#222":  # faint in the light, and in the dark
        page.locator("main > p").last.evaluate("(line, to) => line.style.color = to", colour)
        with pytest.raises(AssertionError, match="color-contrast"):
            assert_accessible(page)
