"""The loads. Each gives its figures as a dictionary."""

import asyncio
import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from benchmarks.connection import Address
from benchmarks.student import Student, Tally

Figures = dict[str, float]
# Assumed seconds that a person spends on a step.
HUMAN_SECONDS = {"instructions": 20, "ready": 5, "filler": 60, "classify": 10, "describe": 40}
SECONDS_A_GUESS = 3  # with its feedback
JOINS_A_SECOND = 20


@dataclass
class Hall:
    servers: list[Address]
    join_path: str
    assets: bool = False
    tally: Tally = field(default_factory=Tally)
    seeds: Iterator[int] = field(default_factory=itertools.count)

    @contextmanager
    def student(self) -> Iterator[Student]:
        student = Student(self.servers, self.join_path, self.tally, next(self.seeds), self.assets)
        try:
            yield student
        finally:
            student.leave()

    def waits(self) -> Figures:
        waits = sorted(self.tally.waits) or [float("nan")]
        return {
            "steps": len(self.tally.waits),
            "median_seconds": waits[len(waits) // 2],
            "p99_seconds": waits[int(len(waits) * 0.99)],
            "longest_seconds": waits[-1],
            "failed_attempts": self.tally.failures.total(),
        }


async def steps(hall: Hall, students: int, seconds: float) -> Figures:
    """Students who never pause, each followed by another. The study needs `finish_early`."""

    async def hurry() -> None:
        while True:
            with hall.student() as student:
                await student.arrive()
                while student.step != "done":
                    await student.answer()

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for _ in range(students):
                group.create_task(hurry())
                # In one instant, most would by chance reach the same worker and stay there.
                await asyncio.sleep(0.005)
    return {"steps_a_second": len(hall.tally.answers) / seconds, **hall.waits()}


async def burst(hall: Hall, students: int) -> Figures:
    """All open the link at once, and agree as soon as they see it. Times run from the start."""
    start, everyone = time.perf_counter(), asyncio.Barrier(students)
    first_pages = []

    async def join() -> None:
        with hall.student() as student:
            await student.arrive()
            first_pages.append(time.perf_counter() - start)
            await student.answer()
            await everyone.wait()

    await asyncio.gather(*(join() for _ in range(students)))
    return {
        "last_has_a_page_seconds": max(first_pages),
        "last_has_a_seat_seconds": time.perf_counter() - start,
        **hall.waits(),
    }


async def lecture(hall: Hall, students: int, pace: float = 1, parts: int = 1) -> Figures:
    """A human pace, times `pace`, for `parts` blocks. All start each study clock together."""
    together = asyncio.Barrier(students)

    async def sit() -> None:
        with hall.student() as student:
            await asyncio.sleep(student.random.uniform(0, 30 * pace))
            await student.arrive()
            while student.step != "done" and (student.part or 0) <= parts:
                thinking = HUMAN_SECONDS.get(student.step, 10) * pace
                if student.step == "study":
                    await asyncio.sleep(student.clock_seconds)
                else:
                    await asyncio.sleep(thinking * student.random.uniform(0.5, 1.5))
                if student.step == "ready":
                    await together.wait()
                await student.answer()

    await asyncio.gather(*(sit() for _ in range(students)))
    return hall.waits()


async def guessing(hall: Hall, students: int, seconds: float) -> Figures:
    """Once all are in training, each guesses at random gaps, for `seconds`. Only that is timed."""
    in_training = asyncio.Barrier(students)

    async def sit() -> None:
        with hall.student() as student:
            await asyncio.sleep(student.random.uniform(0, students / JOINS_A_SECOND))
            await student.arrive()
            while student.step != "train":
                await student.answer()
            if await in_training.wait() == 0:
                hall.tally.waits.clear()
            due = time.monotonic() + student.random.uniform(0, SECONDS_A_GUESS)
            end = time.monotonic() + seconds
            while due < end:
                await asyncio.sleep(due - time.monotonic())
                await student.answer()
                due += SECONDS_A_GUESS * student.random.uniform(0.6, 1.4)

    await asyncio.gather(*(sit() for _ in range(students)))
    return hall.waits()


async def weight(hall: Hall) -> Figures:
    """Bytes received by one student with an empty cache, headers included."""
    hall.assets = True
    with hall.student() as student:
        await student.arrive()
        first_page = student.received
        while student.step != "done":
            await student.answer()
        return {"first_page_kB": first_page / 1000, "questionnaire_kB": student.received / 1000}
