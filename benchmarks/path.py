"""Count a lecturer's presses, choices and words in Chromium, on another checkout and on this one.

She goes from the install to the projector, and from the last answer to the first slide, and changes
no default. A press is a command entered, an address opened, a box filled in or a click. A choice is
a link, button, box or fold that a page shows her. Words are those of the `serve` command, of what
it prints, and of each page from top to bottom. What pip, uv and Tailscale say or ask is left out.
"""

import os
import shutil
from argparse import ArgumentParser
from asyncio import run
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, sync_playwright

from benchmarks.drills.rig import Rig, rig, until
from tests.support.site import ROOT
from tests.support.tunnels import StandIn

ON_HER_NETWORK, THROUGH_A_TUNNEL = ("--host", "0.0.0.0"), ("--share", "tailscale")
LAPTOP, PHONE = (1280, 800), (390, 844)
# Her study is no rehearsal, and a rehearsal's pages say more. The database is thrown away.
SIT = """
from unittest.mock import patch
from analysis.simulated import simulate
with patch("analysis.simulated.classroom.check_admits_simulated"):
    simulate(Study.objects.get(slug="learning"), 45, "forgetful", seed=1)
"""
# Text for screen readers lies in a box of one pixel, or off the page to the left.
IN_SIGHT = """() => {
  const inSight = element => {
    for (let outer = element; outer; outer = outer.parentElement) {
      const box = outer.getBoundingClientRect();
      if (box.width === 1 || box.right < 0) return false;
    }
    return element.checkVisibility({visibilityProperty: true});
  };
  const texts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (inSight(walker.currentNode.parentElement)) texts.push(walker.currentNode.data);
  }
  const controls = document.querySelectorAll("a[href], button, input, select, textarea, summary");
  return [texts.join(" "), [...controls].filter(inSight).length];
}"""


class Stop(NamedTuple):
    """The terminal or a page, and the presses that take her on from it."""

    name: str
    presses: int
    choices: int
    words: int


def count_words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


@dataclass
class Walk:
    page: Page
    pictures: Path | None
    stops: list[Stop] = field(default_factory=list)

    def read(self, name: str, *, fill: dict[str, str] | None = None, press: str = "") -> None:
        """Count the page, then fill in the boxes and press the link or button of these names."""
        page, fill = self.page, fill or {}
        page.wait_for_load_state("networkidle")
        text, choices = page.evaluate(IN_SIGHT)
        self.stops.append(Stop(name, len(fill) + bool(press), choices, count_words(text)))
        if self.pictures:
            for width, height in PHONE, LAPTOP:
                page.set_viewport_size({"width": width, "height": height})
                page.screenshot(path=self.pictures / f"{name} {width}.png", full_page=True)
        for box, typed in fill.items():
            page.locator(f"[name={box}]").fill(typed)
        if press:
            with page.expect_navigation():
                page.locator("main :is(a, button)", has_text=press).first.click()


def started(lab: Rig, options: tuple[str, ...]) -> tuple[str, str]:
    """Gives the server's address, and what it printed."""
    server = lab.add_server(1, *options, "--demo")
    last = "sent to" if options == THROUGH_A_TUNNEL else "is serving"
    run(until(lambda: last in server.log.read_text(), "the server to start"))
    return f"http://127.0.0.1:{server.address.port}", server.log.read_text()


def walks(checkout: Path, options: tuple[str, ...], pictures: Path | None) -> Iterator[Walk]:
    with rig("sqlite") as lab:
        lab.site.checkout = checkout
        lab.site.environment |= {"PATH": StandIn(lab.folder).path, "PYTHONPATH": str(checkout)}
        address, printed = started(lab, options)
        password = printed.partition("password: ")[2].split()[0]
        terminal = f"humanlab serve {' '.join(options)} --demo {printed}"
        with sync_playwright() as playwright:
            program = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell")
            page = playwright.chromium.launch(executable_path=program).new_page()
            # She installs, serves, and opens the address.
            walk = Walk(page, pictures, [Stop("Terminal", 3, 0, count_words(terminal))])
            page.goto(f"{address}/studies/")
            walk.read("Sign in", fill={"username": "admin", "password": password}, press="Sign in")
            walk.read("Studies", press="New study")
            walk.read("New study", fill={"title": "Learning"}, press="Create and open")
            walk.read("Empty room", press="Show the projector page")
            walk.read("Projector")
            yield walk

            lab.site.run("shell", "-c", SIT)
            walk = Walk(page, pictures)
            page.goto(f"{address}/studies/learning/room/")
            walk.read("Full room", press="Reveal…")
            walk.read("Reveal", press="Reveal")
            walk.read("First slide")
            yield walk


def report(title: str, checkout: Path, options: tuple[str, ...], pictures: Path | None) -> None:
    print(f"\n{title}, serve {' '.join(options)}\n{'':28} presses choices   words")
    names = "Install to projector", "Last answer to slides"
    for name, walk in zip(names, walks(checkout, options, pictures), strict=True):
        _, *columns = zip(*walk.stops, strict=True)
        rows = [(f"  {stop.name}", *stop[1:]) for stop in walk.stops]
        for label, *counts in [(name, *map(sum, columns)), *rows]:
            print(f"{label:28}{''.join(f'{count:8}' for count in counts)}", flush=True)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.path", description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout that this Python can run")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="for each page's picture")
    args = parser.parse_args()
    if not (args.other / "manage.py").is_file():
        parser.error(f"{args.other} has no manage.py")
    for name, title, checkout, options in (
        ("other", str(args.other), args.other.resolve(), ON_HER_NETWORK),
        ("this", "This checkout", ROOT, ON_HER_NETWORK),
        ("tunnel", "This checkout", ROOT, THROUGH_A_TUNNEL),
    ):
        report(title, checkout, options, args.pictures and args.pictures / name)


if __name__ == "__main__":
    main()
