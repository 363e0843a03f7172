"""The watcher's process. A thread would not do, since gunicorn forks and reaps every child.

It stops when its standard input closes, which happens however the server ends.
"""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime

import django
from django.utils import timezone

from humanlab.tunnels.watching import Status, watch

TICK_SECONDS = 0.5


def start(carrier: str, port: int) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-m", __name__, carrier, str(port)]
    # The server may run from a checkout, which a new Python would not find by itself.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment)


def stop(watcher: "subprocess.Popen[bytes]") -> None:
    with suppress(subprocess.TimeoutExpired):
        watcher.communicate(timeout=15)


class Recorder:
    """Copies the status to the database, and tries again after an outage."""

    def __init__(self, status: Status) -> None:
        self.status = status
        self.recorded: tuple[str, str] | None = None
        self.last_tick: datetime = timezone.now()

    def tick(self) -> None:
        from questionnaire.seating import heartbeat
        from questionnaire.sharing import tunnel

        address, problem, now = self.status.address, self.status.problem, timezone.now()
        if problem:  # students can only wait, so it is not their silence
            heartbeat.add_pause(self.last_tick, now)
        self.last_tick = now
        if (address, problem) != self.recorded:
            if problem:
                tunnel.record_down(problem)
            else:
                tunnel.record_up(address, now)
            self.recorded = address, problem


async def main(carrier: str, port: int) -> None:
    from humanlab.server.housekeeping import attempt

    status, loop = Status(), asyncio.get_running_loop()
    recorder, database = Recorder(status), ThreadPoolExecutor(1)
    watching = asyncio.create_task(watch(carrier, port, status))

    def stop_watching(*_: object) -> None:
        if not (watching.cancelling() or watching.done()):
            loop.call_soon_threadsafe(watching.cancel)

    def await_the_servers_end() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop_watching()

    threading.Thread(target=await_the_servers_end, daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop_watching)
    while not watching.done():
        await loop.run_in_executor(database, attempt, recorder.tick)
        await asyncio.wait([watching], timeout=TICK_SECONDS)
    status.problem = "Start humanlab again, with --share."
    await loop.run_in_executor(database, attempt, recorder.tick)
    with suppress(asyncio.CancelledError):
        await watching  # raises whatever else ended it


if __name__ == "__main__":
    django.setup()
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
