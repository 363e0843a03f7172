from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe

# `Axe.run` would send the whole script each time, and fetch all that passed too.
FIND_VIOLATIONS = "async options => (await axe.run(options)).violations"


def assert_accessible(page):
    """No axe fault, in light or dark, and nothing to scroll sideways."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    # WCAG 2.2's one automatic rule is off by default.
    rules = {
        "dark": {"runOnly": ["color-contrast", "link-in-text-block"]},  # only the colours differ
        "light": {"rules": {"target-size": {"enabled": True}}},
    }
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for scheme, options in rules.items():
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate(FIND_VIOLATIONS, options | {"resultTypes": ["violations"]})
        assert not found, f"{page.url}\n{AxeResults({'violations': found}).generate_report()}"
