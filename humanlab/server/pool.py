"""The processes that run heavy views, at a lower priority than everything else."""

import asyncio
import gc
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Hashable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager
from importlib import import_module
from multiprocessing import active_children, get_context, parent_process
from weakref import WeakValueDictionary

from django.db import connections

from humanlab.server.adapter import Reply, Variables, run_wsgi

PROCESSES = 2  # the second starts when the first is busy
NICENESS = 5
EMPTY_CHART = {"mark": "point", "data": {"values": [{}]}}
# On macOS the figures' renderer may abort in a forked process, and Windows cannot fork.
SPAWN = get_context("spawn")


class Pool:
    def __init__(self) -> None:
        self.queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self.start()
        self.executor.submit(warm_up)

    def start(self) -> None:
        self.executor = ProcessPoolExecutor(PROCESSES, SPAWN, prepare_process)

    @asynccontextmanager
    async def turn(self, view: str, client: str | None) -> AsyncIterator[None]:
        """A view runs one request at a time, so that exports leave a process for other pages.

        A client has one place in a view's queue, so that its flood delays others by one request.
        """
        own_queue = self.queues.setdefault((view, client), asyncio.Lock())
        views_queue = self.queues.setdefault(view, asyncio.Lock())
        async with own_queue, views_queue:
            yield

    def submit(self, variables: Variables, body: bytes) -> Future[Reply]:
        try:
            return self.executor.submit(serve_page, variables, body)
        except BrokenProcessPool:  # one of its processes was killed
            self.start()
            return self.executor.submit(serve_page, variables, body)


def kill_processes() -> None:
    """Otherwise a server that is stopping would wait for an export that nobody can receive."""
    for process in active_children():
        process.kill()


def prepare_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    gc.set_threshold(20_000)  # or reading a study's rows sets off many searches for garbage
    if sys.platform != "win32":
        os.nice(NICENESS)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def exit_with_parent() -> None:
    parent = parent_process()
    assert parent
    parent.join()
    os._exit(0)


def warm_up() -> None:
    """Spares the first results the wait for Django, the statistics and the renderer."""
    import_module("humanlab.wsgi")
    import_module("analysis.results.dashboard")
    import_module("analysis.slides.views")
    import_module("vl_convert").vegalite_to_svg(EMPTY_CHART, allowed_base_urls=[])


def serve_page(variables: Variables, body: bytes) -> Reply:
    from humanlab.wsgi import application  # sets Django up, in a new process

    try:
        return run_wsgi(application, variables, body)
    finally:
        connections.close_all()  # or each idle process would hold one
