"""Keeping a tunnel up, and saying when it is not."""

import asyncio
import json
import os
import ssl
import sys
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException
from urllib.request import urlopen

from humanlab.tunnels.programs import ADDRESS, PROGRAMS, SIGN_IN, TAILSCALE, Program

STARTING = "It is starting."
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1, 15
CHECK_SECONDS = 5
PATIENCE_SECONDS = 10  # for a check's answer
SILENT_SECONDS = 30  # before a program that gives no address counts as blocked


@dataclass
class Status:
    address: str = ""  # the latest
    problem: str = STARTING  # empty while it is up

    def up(self, address: str) -> None:
        if self.problem or address != self.address:
            print(f"Students on any network are sent to {address}", flush=True)
        self.address, self.problem = address, ""

    def down(self, problem: str) -> None:
        if problem != self.problem:
            print(f"The tunnel is down. {problem}", file=sys.stderr, flush=True)
        self.problem = problem


async def watch(carrier: str, port: int, status: Status) -> None:
    if carrier in PROGRAMS:
        await keep_running(PROGRAMS[carrier], port, status)
    else:
        await watch_address(carrier, port, status)


async def keep_running(program: Program, port: int, status: Status) -> None:
    """It never gives up, so that installing the program or signing in needs no restart."""
    delay = FIRST_RETRY_SECONDS
    while True:
        run = Run(program, status)
        try:
            await run.until_it_ends(port)
        except OSError as error:
            status.down(f"{program.name} cannot be run: {error.strerror}. Install it again.")
        delay = FIRST_RETRY_SECONDS if run.address else min(2 * delay, LAST_RETRY_SECONDS)
        await asyncio.sleep(delay)


class Run:
    """One run of a tunnel's program."""

    def __init__(self, program: Program, status: Status) -> None:
        self.program, self.status = program, status
        self.address = self.cure = self.last_words = ""

    async def until_it_ends(self, port: int) -> None:
        name = self.program.name
        if not self.program.find():
            self.status.down(f"{name} is not installed. Get it from {self.program.download}")
            return
        arguments = [argument.format(port=port) for argument in self.program.arguments]
        async with running(self.program, *arguments) as output:
            checks = asyncio.create_task(self.check_on_it())
            try:
                async for line in output:
                    if not self.read(line.decode(errors="replace").strip()):
                        break
            finally:
                checks.cancel()
                await asyncio.wait([checks])
        if self.address:
            self.status.down(f"{name} stopped, and is being started again.")
        elif not self.cure:
            self.status.down(
                f"{name} stopped, saying “{self.last_words}”. Check that it is signed in and "
                "that this computer is online."
            )

    def read(self, line: str) -> bool:
        """False if the program must start again.

        Only words from before the address are ever quoted: later ones may hold a student's link.
        """
        program = self.program
        if cure := program.cure_for(line):
            self.cure = cure
            self.status.down(cure)
        elif not self.address and (found := ADDRESS.search(line)):
            self.address = found[1]
            self.status.up(self.address)
        elif not self.address:
            self.last_words = line[:300] or self.last_words
        elif program.reconnected and program.reconnected in line:
            self.status.up(self.address)
        return not (program.expired and program.expired in line)

    async def check_on_it(self) -> None:
        """Finds the troubles that the program does not report."""
        waited = 0.0
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            waited += CHECK_SECONDS
            if self.program is TAILSCALE and (problem := await tailscale_problem()):
                self.status.down(problem)
            elif self.program is TAILSCALE and self.address:
                self.status.up(self.address)
            elif waited >= SILENT_SECONDS and not (self.address or self.cure):
                self.status.down(
                    f"{self.program.name} has given no address. This network may block it: "
                    "try a phone's hotspot."
                )


@asynccontextmanager
async def running(program: Program, *arguments: str) -> AsyncIterator[asyncio.StreamReader]:
    """Gives all that the program prints, and stops it afterwards."""
    process = await asyncio.create_subprocess_exec(
        program.find() or program.name,
        *arguments,
        env=os.environ | program.environment,
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=STDOUT,
        limit=2**20,
    )
    assert process.stdout
    try:
        yield process.stdout
    finally:
        await stop(process)


async def stop(process: Process) -> None:
    """Asked politely, cloudflared may take 30 s."""
    with suppress(ProcessLookupError):
        process.terminate()
    try:
        await asyncio.wait_for(process.communicate(), 1)
    except TimeoutError:
        with suppress(ProcessLookupError):
            process.kill()


async def tailscale_problem() -> str | None:
    """`tailscale funnel` says nothing when the network goes, so its daemon is asked."""
    try:
        async with running(TAILSCALE, "status", "--json", "--peers=false") as output:
            state = json.loads(await asyncio.wait_for(output.read(), PATIENCE_SECONDS))
    except (OSError, ValueError):
        return None  # if the daemon has gone, `funnel` ends too
    if state.get("BackendState") != "Running":
        return SIGN_IN
    if state.get("Self", {}).get("Online") is False:
        return "Tailscale is offline. Check this computer's connection, or use a phone's hotspot."
    return None


async def watch_address(address: str, port: int, status: Status) -> None:
    """The researcher's own tunnel. Some work only from outside, so one that this computer has
    never reached is not said to be down."""
    status.up(address)
    was_reached = False
    while True:
        if await asyncio.to_thread(answers, address):
            was_reached = True
            status.up(address)
        elif was_reached:
            status.down(f"{address} does not answer. Start your tunnel to port {port} again.")
        await asyncio.sleep(CHECK_SECONDS)


def answers(address: str) -> bool:
    # Nothing private is sent, and Python often lacks the certificates that phones have.
    tls = ssl.create_default_context()
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    try:
        with urlopen(f"{address}/health", timeout=PATIENCE_SECONDS, context=tls) as reply:
            return bool(reply.read(3) == b"ok\n")
    except (OSError, HTTPException):
        return False
