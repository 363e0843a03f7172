"""A simulated student, who sends what a browser with static/js/student.js sends."""

import asyncio
import random
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from html import unescape
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.connection import BROKEN, Address, Connection, Response

MAIN = re.compile(r'<main data-step="(\w+)"(?: data-address="([^"]+)")?(?: data-part="(\d+)")?')
HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')
SUMS = re.compile(r'<input name="(sum\d+)"')
RADIOS = re.compile(r'<input type="radio" name="(\w+)" value="([^"]*)"')
NEXT_EXAMPLE = re.compile(r'data-next="([^"]*)"')
CLOCK = re.compile(r'data-milliseconds="(\d+)"')
ASSETS = re.compile(r'(?:src|href)="(/static/[^"]+)"')
CONNECTIONS_FOR_ASSETS = 6  # as in a browser


class Answer(NamedTuple):
    """A form that the server acknowledged, by replying with the next step."""

    address: str
    kind: str
    part: int | None
    form: dict[str, str]


@dataclass
class Tally:
    """What a hall of students saw."""

    answers: list[Answer] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)  # for each step, with its retries
    failures: Counter[str] = field(default_factory=Counter)  # attempts, by status or error
    finished: int = 0


class Student:
    def __init__(
        self, servers: list[Address], join_path: str, tally: Tally, seed: int, assets: bool = False
    ) -> None:
        """Each request goes to any one of `servers`, and its retry to the next."""
        self.cookies: dict[str, str] = {}
        self.connections = [Connection(server, self.cookies) for server in servers]
        self.address, self.tally, self.random = join_path, tally, random.Random(seed)
        self.cached: set[str] | None = set() if assets else None
        self.html, self.step, self.received = "", "", 0
        self.part: int | None = None
        self.last_wait = 0.0

    async def arrive(self) -> None:
        await self.show(await self.insist(None))

    async def answer(self) -> None:
        if following := NEXT_EXAMPLE.search(self.html):  # the script shows it with no request
            form_so_far = self.html[: following.start()]
            self.html, self.step = form_so_far + unescape(following[1]), "train"
        form, kind, part, start = self.fill_in(), self.step, self.part, time.perf_counter()
        totals = {"hidden_seconds": "0", "study_hidden_seconds": "0"}
        if "feedback_delay" in form:
            form["feedback_delay"] = f"{self.last_wait:.3f}"
        response = await self.insist(urlencode(form | totals).encode())
        self.last_wait = time.perf_counter() - start
        self.tally.waits.append(self.last_wait)
        await self.show(response)
        if kind == "train" and self.fill_in().get("turn") != str(int(form["turn"]) + 1):
            raise RuntimeError("A guess was not followed by its feedback.")
        if self.step != kind:
            self.tally.answers.append(Answer(self.address, kind, part, form))
            self.tally.finished += self.step == "done"

    def fill_in(self) -> dict[str, str]:
        """At random, so that one student's answers cannot pass for another's."""
        form = dict(HIDDEN.findall(self.html))
        form |= {name: str(self.random.randrange(1000)) for name in SUMS.findall(self.html)}
        choices: dict[str, list[str]] = {}
        for name, value in RADIOS.findall(self.html):
            choices.setdefault(name, []).append(value)
        form |= {name: self.random.choice(values) for name, values in choices.items()}
        if self.step == "describe":
            form["description"] = f"Simulated: perché rule {self.random.getrandbits(32)}"
        return form

    @property
    def clock_seconds(self) -> float:
        clock = CLOCK.search(self.html)
        return int(clock[1]) / 1000 if clock else 0

    async def insist(self, form: bytes | None) -> Response:
        """Retries for ever, as the script does: the caller bounds the time."""
        attempt, first = 1, self.random.randrange(len(self.connections))
        while True:
            header = "" if form is None else f"X-Step-Attempt: {attempt}\r\n"
            try:
                connection = self.connections[(first + attempt) % len(self.connections)]
                response = await connection.request(self.address, form, header)
                if response.status == 303:
                    response = await connection.request(response.headers["location"])
                if response.status < 500 and response.status != 429:  # a tunnel at its cap
                    return response
                self.tally.failures[str(response.status)] += 1
            except BROKEN as error:
                self.tally.failures[type(error).__name__] += 1
            await asyncio.sleep(min(attempt, 4) * self.random.uniform(0.5, 1))
            attempt += 1

    async def show(self, response: Response) -> None:
        self.html = response.body.decode()
        self.received += response.size
        main = MAIN.search(self.html)
        if (
            response.status != 200
            or not main
            or not (main[1] == "done" or 'id="step"' in self.html)
        ):
            raise RuntimeError(f"Not a step (status {response.status}). Is the study open?")
        self.step, self.address = main[1], main[2] or self.address
        self.part = int(main[3]) if main[3] else None
        if self.cached is not None:
            wanted = list(set(map(unescape, ASSETS.findall(self.html))) - self.cached)
            self.cached.update(wanted)
            lanes = min(len(wanted), CONNECTIONS_FOR_ASSETS)
            await asyncio.gather(*(self.fetch(wanted, lane) for lane in range(lanes)))

    async def fetch(self, wanted: list[str], lane: int) -> None:
        first = self.connections[0]
        connection = Connection(first.address, self.cookies) if lane else first
        try:
            while wanted:
                response = await connection.request(wanted.pop())
                self.received += response.size
                if response.status != 200:
                    self.tally.failures[f"asset {response.status}"] += 1
        except BROKEN as error:
            self.tally.failures[f"asset {type(error).__name__}"] += 1
        finally:
            if lane:
                connection.close()

    def leave(self) -> None:
        for connection in self.connections:
            connection.close()
