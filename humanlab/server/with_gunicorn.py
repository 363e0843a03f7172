"""Gunicorn keeps the workers running, and its ASGI worker speaks HTTP."""

import gc
import logging
import os
import socket
from collections.abc import Callable
from typing import Any
from wsgiref.types import WSGIApplication

from django.db import connections
from gunicorn.app.base import BaseApplication

from humanlab.server import housekeeping, pool
from humanlab.server.adapter import Receive, Scope, Send
from humanlab.server.gateway import Gateway
from humanlab.server.listening import BACKLOG, IDLE_SECONDS, allow_many_connections
from questionnaire.sql.scrub import scrub

SETTINGS = {
    "worker_class": "asgi",
    "asgi_lifespan": "off",
    "asgi_disconnect_grace_period": 3600,  # the gateway decides which requests to drop
    "backlog": BACKLOG,
    "keepalive": IDLE_SECONDS,
    "timeout": 120,  # for a frozen worker
    "graceful_timeout": 3,
    "limit_request_line": 8190,
    "limit_request_field_size": 32 * 1024,
    "secure_scheme_headers": {},  # Django's settings decide what to trust
    "loglevel": "warning",
    "control_socket_disable": True,
}


def serve(
    django: WSGIApplication,
    listener: socket.socket,
    workers: int,
    ready: Callable[[], None],
    shared: socket.socket | None = None,
) -> None:
    allow_many_connections()
    pool.SPAWN.Lock()  # starts multiprocessing's helper process here, so that the workers share it
    connections.close_all()  # a connection must not cross a fork
    gc.freeze()  # or the collector would copy, in each process, the memory that they share
    Server(django, listener, workers, ready, shared).run()


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(
        self,
        django: WSGIApplication,
        listener: socket.socket,
        workers: int,
        ready: Callable[[], None],
        shared: socket.socket | None,
    ) -> None:
        self.django, self.shared = django, shared
        self.listeners = [listener, shared] if shared else [listener]
        self.has_served = False
        self.options = SETTINGS | {
            "bind": [f"fd://{os.dup(each.fileno())}" for each in self.listeners],
            "workers": workers,
            "on_starting": lambda arbiter: log_privately(),
            "when_ready": lambda arbiter: ready(),
            "post_fork": lambda arbiter, worker: self.start_worker(),
            "worker_exit": lambda arbiter, worker: pool.kill_processes(),
            "on_exit": lambda arbiter: scrub(),  # leaves all of SQLite's data in its main file
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def start_worker(self) -> None:
        self.gateway = Gateway(self.django, pool.Pool(), self.shared)
        housekeeping.start()

    def load(self) -> Any:
        return self.application

    async def application(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self.has_served:
            self.has_served = True
            for listener in self.listeners:
                listener.listen(BACKLOG)  # a worker that starts resets it to asyncio's 100
        await self.gateway(scope, receive, send)


def log_privately() -> None:
    """Through the site's own handler, which keeps addresses out."""
    gunicorn = logging.getLogger("gunicorn.error")
    for handler in list(gunicorn.handlers):
        gunicorn.removeHandler(handler)
    gunicorn.propagate = True
