"""Time and memory of the results pages: python -m benchmarks.dashboard [PRESET STUDENTS]

PRESET may be `largest`. Uses a throw-away SQLite database, or adds a rehearsal study to the one at
DATABASE_URL.
"""

import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from secrets import token_hex
from statistics import median
from urllib.request import Request, urlopen

import django

from benchmarks.large_study import MOST_COPIED, grow, simulated_study
from tests.support.site import Site

STUDIES = (("class", 45), ("paper", 30_000), ("largest", 3_070))
PAGES = (
    *("", "?curves=open", "findings/", "machines/", "machines/latest/", "attention/"),
    *("descriptions/", "guarantees/", "conditions/", "slides/"),
)
FORMS = ("design/", "/new-study/")
VISITS, WARMING_VISITS = 5, 6  # each of the server's workers has to have seen the page
MOST_TO_TIME = 1_000


def address(slug: str, page: str) -> str:
    return page if page.startswith("/") else f"/studies/{slug}/{page}"


def signed_in():
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    client, user = Client(), User.objects.create_superuser(f"benchmark-{token_hex(3)}")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client, user


def cost(slug: str, page: str) -> str:
    """Needs a new process, whose peak memory is then that of this page."""
    client, user = signed_in()
    from django.core.cache import caches

    from humanlab.server.pool import warm_up

    warm_up()  # as a server has
    seconds = []
    for changed in True, False, True:  # the last is worked out beside what drawing left in memory
        if changed:
            caches["results"].clear()
        start = time.process_time()
        assert client.get(address(slug, page)).status_code == 200
        seconds.append(time.process_time() - start)
    user.delete()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    mebibytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{seconds[0]:.2f} s of CPU, {seconds[1]:.2f} s unchanged, {mebibytes:.0f} MiB at most"


def held_back(slug: str, count: int) -> Iterator[None]:
    """Takes away the last blocks' answers, and then gives one block's back at each further step."""
    from questionnaire.models import Block

    answered = Block.objects.filter(participant__study__slug=slug, responses__isnull=False)
    blocks = list(answered.order_by("-pk")[:count])
    Block.objects.filter(pk__in=[block.pk for block in blocks]).update(responses=None)
    yield
    for block in reversed(blocks):
        block.save(update_fields=["responses"])
        yield


def waits(site: Site, slug: str) -> None:
    """Prints how long each page takes to come from a warm `humanlab serve`."""
    client, user = signed_in()
    cookie = {"Cookie": f"sessionid={client.cookies['sessionid'].value}"}
    answers = held_back(slug, VISITS * len(PAGES + FORMS))
    next(answers)
    with site.serving() as base:

        def visit(page: str) -> float:
            start = time.perf_counter()
            with urlopen(Request(base + address(slug, page), headers=cookie), timeout=600) as reply:
                reply.read()
            return time.perf_counter() - start

        for page in PAGES + FORMS:
            unchanged = [visit(page) for _ in range(WARMING_VISITS + VISITS)][-VISITS:]
            changed = [visit(page) for _ in zip(range(VISITS), answers, strict=False)]
            print(
                f"  {page or 'dashboard':14} {median(unchanged):.2f} s unchanged, "
                f"{median(changed):.2f} s after an answer ({max(changed):.2f} s at worst)",
                flush=True,
            )
    user.delete()


def measure(site: Site, slug: str, students: int) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(grow, slug, students).result()
        if students <= MOST_TO_TIME:
            pool.submit(waits, site, slug).result()
            return
        for page in PAGES:
            print(
                f"  {page or 'dashboard':14} {pool.submit(cost, slug, page).result()}", flush=True
            )


def main(*chosen: str) -> None:
    for preset, students in [(chosen[0], int(chosen[1]))] if chosen else STUDIES:
        print(f"{preset}, {students:,} simulated students", flush=True)
        with simulated_study(preset, min(students, MOST_COPIED)) as (site, slug):
            measure(site, slug, students)


if __name__ == "__main__":
    main(*sys.argv[1:])
