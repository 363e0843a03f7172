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

    status, stopping = Status(), threading.Event()
    recorder, database = Recorder(status), ThreadPoolExecutor(1)

    def await_the_servers_end() -> None:
        os.read(sys.stdin.fileno(), 1)
        stopping.set()

    threading.Thread(target=await_the_servers_end, daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    watching = asyncio.create_task(watch(carrier, port, status))
    while not (stopping.is_set() or watching.done()):
        await asyncio.wrap_future(database.submit(attempt, recorder.tick))
        await asyncio.sleep(TICK_SECONDS)
    watching.cancel()
    status.problem = "Start `humanlab serve --share` again."
    await asyncio.wrap_future(database.submit(attempt, recorder.tick))
    with suppress(asyncio.CancelledError):
        await watching


if __name__ == "__main__":
    django.setup()
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
