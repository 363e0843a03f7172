"""Sign out, then Back, in Safari's engine, which keeps pages that plain HTTP asks it not to."""

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import other_browsers

pytestmark = pytest.mark.slow


@pytest.fixture
def webkit():
    with other_browsers.webkit() as browser:
        yield browser


def test_back_shows_nothing_private(webkit, live_server, make_study, sign_in, client):
    sign_in(make_study(title="A private title"))
    wait = WebDriverWait(webkit, 20, poll_frequency=0.1)
    webkit.get(f"{live_server.url}/sign-in/")
    webkit.add_cookie({"name": "sessionid", "value": client.cookies["sessionid"].value})
    webkit.get(f"{live_server.url}/studies/")
    assert "A private title" in webkit.page_source
    webkit.execute_script("document.querySelector('header button').click()")  # Sign out
    wait.until(lambda _: webkit.current_url.endswith("/sign-in/"))
    webkit.execute_script("history.back()")
    wait.until(lambda _: "next=/studies/" in webkit.current_url)
    assert "A private title" not in webkit.page_source
