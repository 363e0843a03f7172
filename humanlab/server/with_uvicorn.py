"""For Windows, where gunicorn cannot run: the same gateway, in one process."""

import signal
import socket
import sys
from collections.abc import Callable
from wsgiref.types import WSGIApplication

import uvicorn

from humanlab.server import housekeeping, pool
from humanlab.server.gateway import Gateway
from humanlab.server.listening import BACKLOG, IDLE_SECONDS
from questionnaire.sql.scrub import scrub


def serve(
    django: WSGIApplication,
    listener: socket.socket,
    workers: int,
    ready: Callable[[], None],
    shared: socket.socket | None = None,
) -> None:
    """It stays one process, whatever `workers` is: with more, uvicorn would use `select`."""
    config = uvicorn.Config(
        Gateway(django, pool.Pool(), shared),
        loop="asyncio",  # on Windows the proactor, since `select` stops at 512 sockets
        http="h11",
        ws="none",
        lifespan="off",
        workers=1,
        backlog=BACKLOG,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=3,
        h11_max_incomplete_event_size=64 * 1024,
        proxy_headers=False,  # Django's settings decide what to trust
        log_config=None,  # the site's own handler keeps addresses out
        access_log=False,
    )
    # Uvicorn raises the signal again once it has stopped, which would skip `finally`.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    housekeeping.start()
    ready()
    try:
        uvicorn.Server(config).run([listener, shared] if shared else [listener])
    finally:
        pool.kill_processes()
        scrub()  # leaves all of SQLite's data in its main file
