"""A whole `class` through a stand-in for a tunnel, with Caddy in front of it for real HTTPS."""

import asyncio
import json
import os
import shutil
import ssl
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from benchmarks.connection import BROKEN, Address, Connection, Response
from benchmarks.drills.classroom import LONGEST_SECONDS, Classroom, Size
from benchmarks.drills.proxy import shakes_hands
from benchmarks.drills.rig import Rig, Unavailable, rig, until
from benchmarks.scenarios import Figures, Hall
from benchmarks.student import Student
from tests.support.postgres import free_port
from tests.support.tunnels import StandIn

DELAY_SECONDS, IN_FLIGHT = 0.15, 200  # the second is the cap of Cloudflare's quick tunnel
MOST_STUDENTS = 100
# In units of the drill's pause, whose default is 5 s.
SCANNING, STUDYING, OUTAGE = 1, 9, 2
STUDY = """
slug = "tunnel"
title = "A drill, with simulated students"
rehearsal = true
seed = 7
preset = "class"
finish_early = true  # which only a short drill uses
"""
FEWER_BLOCKS = 'tasks = ["SSS"]\nrademacher_blocks = 2'  # for a pause of under a second


class Phone(Student):
    """Asks again for a picture that fails, and reports its study time, as the script does."""

    shown_at = time_left = 0.0

    async def show(self, response: Response) -> None:
        arrived = time.monotonic()
        await super().show(response)
        self.shown_at = time.monotonic()
        self.time_left = self.clock_seconds - (self.shown_at - arrived)

    def fill_in(self) -> dict[str, str]:
        form = super().fill_in()
        if self.step == "study":
            seen = min(time.monotonic() - self.shown_at, self.time_left)
            form["study_seen_seconds"] = f"{max(seen, 0):.3f}"
            form["study_left_seconds"] = f"{self.time_left - seen:.3f}"
        return form

    async def fetch(self, wanted: list[str], lane: int) -> None:
        connection = self.connections[0] if lane == 0 else self.lanes[lane - 1]
        failed = []
        while wanted:
            address = wanted.pop()
            if not await self.has_got(connection, address):
                is_picture = "/pictures/" in address
                self.tally.failures["picture" if is_picture else "script or style"] += 1
                failed += [address] if is_picture else []
        if failed:
            await asyncio.sleep(self.random.uniform(1, 3))
            await self.fetch(failed, lane)

    async def has_got(self, connection: Connection, address: str) -> bool:
        try:
            return (await connection.request(address)).status == 200
        except BROKEN:
            return False

    @contextmanager
    def browsing(self) -> Iterator[None]:
        self.lanes = [Connection(self.connections[0].address, self.cookies) for _ in range(5)]
        try:
            yield
        finally:
            for connection in [*self.connections, *self.lanes]:
                connection.close()


class Shared(NamedTuple):
    room: Classroom
    program: StandIn


async def share(lab: Rig, size: Size, carrier: str) -> Shared:
    if not shutil.which("caddy"):
        raise Unavailable("Caddy")
    program = StandIn(lab.folder, delay=DELAY_SECONDS, cap=IN_FLIGHT)
    lab.site.environment["PATH"] = program.path
    address = await add_https(lab, program)
    await lab.add_server(1, "--share", carrier, "--share-port", free_port()).ready()
    await until(lambda: is_up(lab), "the tunnel")
    study = STUDY if size.pause >= 1 else STUDY + FEWER_BLOCKS
    hall = Hall([address], lab.site.create_study(study), assets=True)
    return Shared(
        Classroom(lab, hall, Size(min(size.students, MOST_STUDENTS), size.pause)), program
    )


async def add_https(lab: Rig, program: StandIn) -> Address:
    home, port = lab.folder / "caddy", int(program.address.rpartition(":")[2])
    proxy = {"handler": "reverse_proxy", "upstreams": [{"dial": f"127.0.0.1:{program.port}"}]}
    server = {
        "listen": [f"127.0.0.1:{port}"],
        "routes": [{"match": [{"host": ["localhost"]}], "handle": [proxy]}],
        "automatic_https": {"disable_redirects": True},
    }
    apps = {
        "http": {"https_port": port, "servers": {"edge": server}},
        "pki": {"certificate_authorities": {"local": {"install_trust": False}}},
        "tls": {"automation": {"policies": [{"issuers": [{"module": "internal"}]}]}},
    }
    config = lab.folder / "caddy.json"
    config.write_text(json.dumps({"admin": {"disabled": True}, "apps": apps}))
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    caddy = subprocess.Popen(
        ["caddy", "run", "--config", config], env=environment, stderr=subprocess.DEVNULL
    )
    lab.stack.callback(caddy.wait)
    lab.stack.callback(caddy.kill)
    await until(lambda: list(home.rglob("localhost.crt")), "the certificate")
    tls = ssl.create_default_context(cafile=next(home.rglob("root.crt")))
    await until(lambda: shakes_hands(port, tls), "Caddy to start")
    return Address("localhost", port, tls)


def is_up(lab: Rig) -> bool:
    return bool(lab.rows("SELECT id FROM questionnaire_tunnel WHERE is_up"))


async def sit(room: Classroom) -> Figures:
    """All scan the code within one pause. Then they agree, ask for pictures and start each clock
    in one instant, which is the worst case for the cap."""
    students, pause, hall = room.size.students, room.size.pause, room.hall
    together = asyncio.Barrier(students)

    async def sit_one(phone: Phone) -> None:
        with phone.browsing():
            await asyncio.sleep(phone.random.uniform(0, SCANNING * pause))
            await phone.arrive()
            while phone.step != "done":
                if phone.step in ("consent", "instructions", "ready", "classify"):
                    await together.wait()
                elif phone.step == "study":
                    await asyncio.sleep(min(phone.time_left, STUDYING * pause))
                else:
                    await asyncio.sleep(phone.random.uniform(0, pause))
                await phone.answer()

    room.arrived = students
    async with asyncio.timeout(LONGEST_SECONDS), asyncio.TaskGroup() as group:
        for seed in range(students):
            group.create_task(sit_one(Phone(hall.servers, hall.join_path, hall.tally, seed, True)))
    room.check_end()
    return room.figures()


async def through_a_tunnel(size: Size) -> Figures:
    """Up to 100 sit `class` over HTTPS, with 150 ms of delay and 200 requests in flight."""
    with rig("sqlite") as lab:
        room, _ = await share(lab, size, "cloudflare")
        figures = await sit(room)
        blocks = lab.rows("SELECT spoilt, study_seen_seconds FROM questionnaire_block")
        assert all(block["study_seen_seconds"] is not None for block in blocks)
        assert not any(block["spoilt"] for block in blocks), "A block is spoilt."
        assert "script or style" not in room.tally.failures, room.tally.failures
        return figures


async def kill_tunnel(size: Size) -> Figures:
    """The same class, with the tunnel's program killed and kept down for two pauses."""
    with rig("sqlite") as lab:
        room, program = await share(lab, size, "tailscale")

        async def kill() -> None:
            def sums_begun() -> bool:
                return any(answer.kind == "filler" for answer in room.tally.answers)

            await until(sums_begun, "the middle of a block")
            program.order(refusal="failed to connect to local tailscaled")
            program.process().kill()
            await until(lambda: not is_up(lab), "the drop to be noticed")
            await asyncio.sleep(OUTAGE * size.pause)
            program.order(refusal="")

        figures, _ = await asyncio.gather(sit(room), kill())
        assert room.tally.failures["502"], "Nobody met the outage."
        return figures
