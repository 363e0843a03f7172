"""How long each staff page takes to come from a warm server, after a new answer. Linux only.

    python -m benchmarks.pages [--design class|paper|feedback|largest] [--students 45 1000 10000]

Uses a throw-away SQLite database, or adds a rehearsal study to the one at DATABASE_URL.
"""

import argparse
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path
from secrets import token_hex
from statistics import median
from typing import NamedTuple
from urllib.request import Request, urlopen

import django
import psutil

from benchmarks.large_study import MOST_COPIED, grow, simulated_study

# An address that starts with no slash is within the study.
PAGES = {
    "studies": "/studies/",
    "New study": "/new-study/",
    "Design": "design/",
    "words": "words/",
    "Preview": "preview/",
    "a step of the preview": "preview/3/",
    "Room, and its live part": "room/",
    "projector": "projector/",
    "Reveal": "room/reveal/",
    "dashboard": "",
    "dashboard with curves": "?curves=open",
    "dashboard with a machine": "?machine=nearest",
    "findings": "findings/",
    "conditions": "conditions/",
    "Machines, brought up to date": "machines/latest/",
    "Machines": "machines/",
    "attention": "attention/",
    "descriptions": "descriptions/",
    "review": "descriptions/review/",
    "pick descriptions": "descriptions/pick/",
    "guarantees": "guarantees/",
    "version space": "guarantees/version-space/",
    "slides": "slides/",
    "notes": "slides/notes/",
    "Data": "data/",
    "ethics pack": "data/ethics-pack/",
    "methods": "data/methods/",
    "preregistration": "data/preregistration/",
    "payment": "data/payment/",
    "team": "team/",
    "Compare": "/compare/?study={slug}",
    "Planner": "/planner/?study={slug}",
    "Explore": "/explore/",
    "games": "/games/",
    "a game": "/games/{game}/",
    "colleagues": "/colleagues/",
    "account": "/account/",
}
FLOOR = "*floor: the study's answers, read by the database driver*"
SIZES = (45, 1_000, 10_000)
MOST_SECONDS = {45: 0.5, 1_000: 2}
MOST_GROWTH = 12  # in time and in memory, from 1,000 students to 10,000
MOST_MEBIBYTES = 600
TICK = 0.01  # CPU time is counted no more finely


class Cost(NamedTuple):
    seconds: float
    mebibytes: float = 0


def server_processes() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def cpu_seconds() -> float:
    return sum(sum(process.cpu_times()[:2]) for process in server_processes())


def peak_mebibytes() -> float:
    """Of the server's largest process, since the last call."""
    peaks = []
    for process in server_processes():
        folder = Path(f"/proc/{process.pid}")
        peaks += re.findall(r"VmHWM:\s+(\d+) kB", (folder / "status").read_text())
        (folder / "clear_refs").write_text("5")  # starts the peak afresh
    return max(map(int, peaks)) / 2**10


def seconds_of(work: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    work()
    return clock() - start


def read_rows(slug: str) -> None:
    from django.db import connection

    from analysis.queries import blocks_of, guesses_in
    from questionnaire.models import Study

    blocks = blocks_of(Study.objects.get(slug=slug))
    with connection.cursor() as cursor:
        for rows in blocks, guesses_in(blocks):
            cursor.execute(*rows.query.sql_with_params())
            while cursor.fetchmany(1_000):
                pass


def new_answers(slug: str) -> Iterator[None]:
    """Each step changes one answer, so that the study keeps its size.

    They are the first students' answers, since a large study's models are fitted to those.
    """
    from questionnaire.models import Block

    for block in cycle(Block.objects.filter(participant__study__slug=slug).order_by("pk")[:200]):
        block.responses[0] *= -1
        block.classify_seconds += 1
        block.save(update_fields=["responses", "classify_seconds"])
        yield


@contextmanager
def signed_in(base: str, slug: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that fetches one of the `PAGES` as a site admin."""
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from analysis.game.play import delete_game, open_game

    client, user = Client(), User.objects.create_superuser(f"benchmark-{token_hex(3)}")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    cookie = {"Cookie": f"sessionid={client.cookies['sessionid'].value}"}
    game = open_game(owner=user, bits=6, language="en")

    def fetch(page: str) -> None:
        path = page if page.startswith("/") else f"/studies/{slug}/{page}"
        address = base + path.format(slug=slug, game=game.join_code)
        with urlopen(Request(address, headers=cookie), timeout=600) as reply:
            reply.read()

    try:
        yield fetch
    finally:
        delete_game(game)
        user.delete()


def measure(design: str, sizes: list[int], cpu: bool) -> dict[str, dict[int, Cost]]:
    """By page and size. One study grows from each size to the next."""
    costs: dict[str, dict[int, Cost]] = {name: {} for name in (FLOOR, *PAGES)}
    clock, simulated = cpu_seconds if cpu else time.perf_counter, min(sizes[0], MOST_COPIED)
    with (
        simulated_study(design, simulated) as (site, slug),
        site.serving("--workers", 1) as base,  # so that one visit warms a page
        signed_in(base, slug) as fetch,
    ):
        answers = new_answers(slug)
        for page in PAGES.values():
            fetch(page)
        for students in sizes:
            print(f"{students:,} simulated students…", file=sys.stderr)
            if more := min(students, MOST_COPIED) - simulated:
                site.run("simulate", slug, "--students", more, "--learner", "noisy")
                simulated += more
            grow(slug, students)
            visits = range(5 if students < 1_000 else 3 if students == 1_000 else 1)
            floors = (seconds_of(partial(read_rows, slug), time.process_time) for _ in visits)
            costs[FLOOR][students] = Cost(median(floors))
            for name, page in PAGES.items():
                peak_mebibytes()
                waits = [
                    seconds_of(partial(fetch, page), clock)
                    for _ in zip(visits, answers, strict=False)
                ]
                costs[name][students] = Cost(median(waits), peak_mebibytes())
    return costs


def misses(costs: dict[int, Cost]) -> Iterator[str]:
    for students, cost in costs.items():
        if cost.seconds > MOST_SECONDS.get(students, cost.seconds):
            yield f"over {MOST_SECONDS[students]} s for {students:,}"
        if cost.mebibytes > MOST_MEBIBYTES:
            yield f"over {MOST_MEBIBYTES} MiB for {students:,}"
        larger = costs.get(10 * students, cost)
        growth = larger.seconds / max(cost.seconds, TICK), larger.mebibytes / cost.mebibytes
        if max(growth) > MOST_GROWTH:
            yield f"grows over {MOST_GROWTH} times"


def table(costs: dict[str, dict[int, Cost]], sizes: list[int]) -> Iterator[str]:
    large = [students for students in sizes if students >= 1_000]
    heads = [f"{students:,}: s" for students in sizes] + [f"{each:,}: MiB" for each in large]
    yield f"| page | {' | '.join(heads)} |"
    yield "|---|" + "---:|" * len(heads)
    for name, own in costs.items():
        cells = [f"{own[students].seconds:.2f}" for students in sizes]
        cells += [f"{own[each].mebibytes:.0f}" if name != FLOOR else "" for each in large]
        missed = "; ".join(misses(own)) if name != FLOOR else ""
        label = f"{name} **MISSED: {missed}**" if missed else name
        yield f"| {label} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--design", default="class", help="a preset, feedback or largest")
    parser.add_argument("--students", type=int, nargs="+", default=SIZES)
    parser.add_argument("--cpu", action="store_true", help="the server's CPU time, not the wait")
    options = parser.parse_args()
    sizes = sorted(set(options.students))
    print(*table(measure(options.design, sizes, options.cpu), sizes), sep="\n")


if __name__ == "__main__":
    main()
