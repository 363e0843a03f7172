"""A database that runs out of disk or of connections, and SQLite's one writer."""

import asyncio
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import psycopg2

from benchmarks.drills.classroom import Size, in_class
from benchmarks.drills.rig import Unavailable, rig, stop
from benchmarks.scenarios import Figures
from benchmarks.staff import Lecturer

EVICT = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'humanlab'"


@contextmanager
def small_disk() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="drill-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            raise Unavailable("The right to mount a small disk")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def move(folder: Path, disk: Path) -> None:
    subprocess.run(["mv", folder, disk], check=True)  # keeps the owner
    folder.symlink_to(disk / folder.name)


def fill(disk: Path) -> Path:
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(2**20))
    return disk / "ballast"


async def full_disk(size: Size, database: str = "postgresql") -> Figures:
    """The database's disk fills up, and is cleared."""
    with small_disk() as disk, rig(database) as lab:
        if lab.cluster:
            stop(lab.cluster)
            move(lab.cluster.folder / "data", disk)
            lab.cluster.start()
        else:
            (lab.folder / "data").mkdir()
            move(lab.folder / "data", disk)
        async with in_class(lab, size) as room:
            ballast = fill(disk)
            await room.is_refused()
            ballast.unlink()
            if lab.cluster and "PANIC" in lab.database_log():
                stop(lab.cluster)  # with no room for its journal, PostgreSQL gives up
                await lab.start_database()
            room.check_data()
        assert re.search("disk is full|No space left", lab.logs()), lab.logs()
    return room.figures()


async def full_disk_sqlite(size: Size) -> Figures:
    """The same on SQLite."""
    return await full_disk(size, "sqlite")


async def no_connections(size: Size) -> Figures:
    """The server loses its connections, and another program takes all that there are."""
    with rig() as lab:
        async with in_class(lab, size) as room:
            with ExitStack() as taken:
                intruder = taken.enter_context(closing(lab.connect()))
                intruder.autocommit = True
                while True:
                    with suppress(psycopg2.OperationalError):
                        while True:
                            taken.enter_context(closing(lab.connect()))
                    (cursor := intruder.cursor()).execute(EVICT)
                    if not cursor.rowcount:
                        break
                await room.is_refused()
                health = await Lecturer(lab.servers[0].address, "").request("/health")
                assert (health.status, b"too many clients" in health.body) == (503, True)
        assert "too many clients" in lab.logs()
    return room.figures()


async def sqlite_hall(size: Size) -> Figures:
    """A class, the monitor, the dashboard and an export at once: nobody is refused."""
    with rig("sqlite") as lab:
        lecturer = Lecturer((await lab.add_server().ready()).address, lab.staff_session())
        async with in_class(lab, size) as room:
            await room.carries_on(10)
            export, *_ = await asyncio.gather(
                lecturer.submit("/studies/drill/data/", "/studies/drill/data/export/"),
                lecturer.fetch("/studies/drill/"),
                lecturer.fetch("/studies/drill/room/"),
            )
            assert ZipFile(BytesIO(export.body)).testzip() is None
        room.check_undisturbed()
    return room.figures()
