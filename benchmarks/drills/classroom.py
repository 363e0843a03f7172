"""A class that keeps answering while a drill breaks things, and is then checked."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from benchmarks.connection import Address
from benchmarks.drills.audit import faults_in
from benchmarks.drills.rig import Rig, until
from benchmarks.scenarios import Figures, Hall

LONGEST_SECONDS = 900


@dataclass(frozen=True)
class Size:
    students: int
    pause: float  # a student's mean seconds on a step


class Classroom:
    def __init__(self, rig: Rig, hall: Hall, size: Size) -> None:
        self.rig, self.hall, self.size, self.tally = rig, hall, size, hall.tally
        self.arrived = 0
        self.admitting = True

    async def desk(self) -> None:
        """One student after another, so that some are always joining."""
        while self.admitting:
            self.arrived += 1
            with self.hall.student() as student:
                await student.arrive()
                while student.step != "done":
                    await asyncio.sleep(student.random.uniform(0, 2 * self.size.pause))
                    await student.answer()

    async def carries_on(self, steps_each: int = 2) -> None:
        wanted = len(self.tally.answers) + steps_each * self.size.students
        await until(lambda: len(self.tally.answers) >= wanted, "the class to carry on")

    async def is_refused(self) -> None:
        await until(lambda: self.tally.failures["503"] >= self.size.students / 2, "the outage page")

    def check_data(self) -> None:
        faults = faults_in(self.rig, self.tally.answers)
        assert not faults, Counter(faults)

    def check_end(self) -> None:
        self.check_data()
        everyone = self.rig.rows("SELECT token, finished_at FROM questionnaire_participant")
        assert len(everyone) == self.arrived, "One consent must make one student."
        assert all(row["finished_at"] for row in everyone), "Everyone must finish."
        assert "500" not in self.tally.failures, self.rig.logs()
        logs = self.rig.logs()
        assert not any(row["token"] in logs for row in everyone), "A token reached the logs."

    def check_undisturbed(self) -> None:
        assert not self.tally.failures, self.tally.failures

    def figures(self) -> Figures:
        counts = {"students": self.arrived, "answers_checked": len(self.tally.answers)}
        return {**counts, **self.hall.waits()}


@asynccontextmanager
async def in_class(
    rig: Rig, size: Size, addresses: list[Address] | None = None, keys: str = ""
) -> AsyncIterator[Classroom]:
    """The body runs in mid-class. After it, everyone finishes and the database is checked.

    `keys` are added to the study file.
    """
    if not rig.servers:
        await rig.add_server().ready()
    hall = Hall(addresses or [server.address for server in rig.servers], rig.create_study(keys))
    room = Classroom(rig, hall, size)
    async with asyncio.timeout(LONGEST_SECONDS), asyncio.TaskGroup() as group:
        for _ in range(size.students):
            group.create_task(room.desk())
        await room.carries_on(3)
        yield room
        await room.carries_on()
        room.admitting = False
    room.check_end()
