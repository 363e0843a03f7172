from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe

# `Axe.run` would send the whole script each time, and fetch all that passed too.
# Contrast has a check of its own, and WCAG 2.2's one automatic rule is off by default.
FAULTS = """async () => (await axe.run({
  resultTypes: ["violations"],
  rules: { "target-size": { enabled: true }, "color-contrast": { enabled: false } },
})).violations"""
# Contrast is most of axe's time, so of the texts that look alike it reads one.
FAULTS_OF_COLOUR = """async () => {
  const looks = new Map([[document, ""]]), samples = new Map();
  for (const each of document.querySelectorAll("*")) {
    const { color, backgroundColor, opacity, fontSize, fontWeight } = getComputedStyle(each);
    const own = [each.tagName, each.classList, each.disabled, color, backgroundColor, opacity];
    looks.set(each, [looks.get(each.parentNode), ...own, fontSize, fontWeight].join());
    const hasText = each.value || [...each.childNodes].some((node) => node.nodeValue?.trim());
    const look = looks.get(each);
    if (hasText && !samples.has(look) && each.checkVisibility()) samples.set(look, each);
  }
  const resultTypes = ["violations"], runOnly = ["color-contrast", "link-in-text-block"];
  return (await axe.run([...samples.values()], { resultTypes, runOnly })).violations;
}"""


def assert_accessible(page):
    """No axe fault, in light or dark, and nothing to scroll sideways."""
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = []
    for scheme in "dark", "light":
        page.emulate_media(color_scheme=scheme)
        found += page.evaluate(FAULTS_OF_COLOUR)
    found += page.evaluate(FAULTS)
    assert not found, f"{page.url}\n{AxeResults({'violations': found}).generate_report()}"
