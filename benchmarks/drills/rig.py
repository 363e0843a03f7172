"""A database and servers that a drill may break."""

import asyncio
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg2

from benchmarks.connection import Address
from tests.support.postgres import Cluster, free_port, postgres_programs
from tests.support.site import Site

STUDY = """
slug = "drill"
title = "A drill, with simulated students"
rehearsal = true
seed = 7
preset = "class"
tasks = ["SSS"]
rademacher_blocks = 2
study_seconds = 30  # so that an outage of over 3 s spoils a block
finish_early = true

[[conditions]]
name = "no sums"
filler_questions = 0

[[conditions]]
name = "sums"
"""
SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.get(is_superuser=True), "django.contrib.auth.backends.ModelBackend")
print(client.cookies["sessionid"].value)
"""


class Unavailable(Exception):
    """This computer lacks something that a drill needs."""


async def until(condition: Callable[[], object], what: str, seconds: float = 180) -> None:
    for _ in range(int(seconds / 0.05)):
        if condition():
            return
        await asyncio.sleep(0.05)
    raise AssertionError(f"Waited {seconds} s for {what}.")


def kill_family(pid: int) -> None:
    """kill -9 of a process and its children, frozen first so that none can tidy up."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        parent.suspend()
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


class Server:
    def __init__(self, site: Site, workers: int = 2, *options: object) -> None:
        self.options = "--workers", workers, *options
        self.site, self.address = site, Address("127.0.0.1", free_port())
        self.log = site.folder / f"serve-{self.address.port}.log"
        self.start()

    def start(self) -> None:
        self.printed = self.log.stat().st_size if self.log.exists() else 0
        command = self.site.command("serve", "--port", self.address.port, *self.options)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, env=self.site.environment, stdout=log, stderr=log, start_new_session=True
            )

    async def ready(self) -> "Server":
        def started() -> bool:
            assert self.process.poll() is None, self.log.read_text()
            return b"is serving" in self.log.read_bytes()[self.printed :]

        await until(started, "the server to start")
        return self

    def workers(self) -> list[psutil.Process]:
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "serve" in child.cmdline()]

    def pool_processes(self) -> list[psutil.Process]:
        return [process for worker in self.workers() for process in worker.children()]

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Rig:
    def __init__(self, stack: ExitStack, cluster: Cluster | None) -> None:
        self.stack, self.cluster = stack, cluster
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="drill-")))
        self.site = Site(self.folder, cluster.url if cluster else "")
        self.site.environment["TMPDIR"] = str(self.folder)
        self.servers: list[Server] = []

    def add_server(self, workers: int = 2, *options: object) -> Server:
        self.servers.append(server := Server(self.site, workers, *options))
        self.stack.callback(server.kill)
        return server

    def create_study(self, first_keys: str = "") -> str:
        return str(self.site.create_study(first_keys + STUDY))

    def staff_session(self) -> str:
        return str(self.site.run("shell", "-c", SIGN_IN).stdout.splitlines()[-1])

    def connect(self) -> Any:
        if self.cluster:
            return psycopg2.connect(self.cluster.url)
        return sqlite3.connect(self.folder / "data" / "humanlab.sqlite3", timeout=60)

    def rows(self, query: str) -> list[dict[str, Any]]:
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(query)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def logs(self) -> str:
        return "".join(log.read_text() for log in self.folder.glob("*.log"))

    def database_log(self) -> str:
        return str((self.cluster.folder / "log").read_text()) if self.cluster else ""

    def kill_database(self) -> None:
        assert self.cluster
        kill_family(int((self.cluster.folder / "data" / "postmaster.pid").read_text().split()[0]))

    async def start_database(self) -> None:
        """PostgreSQL will not start until the last of its killed processes has gone."""
        assert self.cluster
        for _ in range(30):
            with suppress(subprocess.CalledProcessError):
                await asyncio.to_thread(self.cluster.start)
                return
            await asyncio.sleep(1)
        raise AssertionError(f"PostgreSQL did not start again:\n{self.database_log()}")


@contextmanager
def rig(database: str = "postgresql") -> Iterator[Rig]:
    if sys.platform == "win32":
        raise Unavailable("A system with signals")
    with ExitStack() as stack:
        cluster = None
        if database == "postgresql":
            if not postgres_programs():
                raise Unavailable("PostgreSQL")
            cluster = Cluster("fsync=on", "max_connections=40")
            stack.callback(shutil.rmtree, cluster.folder)
            stack.callback(stop, cluster)
            cluster.start()
        yield Rig(stack, cluster)


def stop(cluster: Cluster) -> None:
    with suppress(subprocess.CalledProcessError):  # a drill that failed may have left it dead
        cluster.run("pg_ctl", "-w", "-m", "immediate", "stop")
