"""Windows' own Python and wheels, under Wine. Wine is not Windows: it has no firewall, for one."""

import os
import platform
import shutil
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from benchmarks.connection import Connection
from benchmarks.drills.rig import rig
from tests.support.drills import run_drill
from tests.support.installed import FROM_PINNED_WHEELS, UV, Installed, program, run
from tests.support.lesson import Lesson

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="Wine needs an x86-64 processor."),
]

PYTHON = "3.12"
STUDENTS = int(os.environ.get("WINE_STUDENTS", 6))
OPEN_CONNECTIONS = 600  # 100 browsers' worth. On Windows, `select` stops at 512
# Under Wine, Python cannot start with a Linux file as its output.
THROUGH_PIPES = ["bash", "-o", "pipefail", "-c", ': | "$@" 2> >(cat >&2) | cat', "bash"]


class Windows:
    def __init__(self, folder):
        self.wine, self.server = program("wine"), program("wineserver")
        self.prefix, self.python = folder / "wine", folder / "python"
        self.variables = {
            "WINEPREFIX": str(self.prefix),
            "TMPDIR": str(folder),  # Debian's Wine looks for its server there
            "WINEDEBUG": "-all",
            # NumPy needs Microsoft's own C library. The others would offer to download .NET.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
            "WINEPATH": f"Z:{self.python};Z:{self.python}/Library/bin",
        }
        self.environment = os.environ | self.variables

    def start(self):
        compiler = program("x86_64-w64-mingw32-gcc")
        self.prefix.mkdir()
        # Wine's own services start here, and would hold a later command's pipes open.
        for command in [self.server, "--persistent=600"], [self.wine, "winecfg", "-v", "win10"]:
            subprocess.run(command, env=self.environment, stdin=subprocess.DEVNULL, check=True)
        library = self.prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        run(compiler, "-shared", "-o", library, Path(__file__).with_name("process_prng.c"))

    def install(self, wheel):
        """Gives the command that runs humanlab."""
        where = "--platform", "win-64", "--prefix", self.python, "--channel", "conda-forge"
        run(program("micromamba"), "create", "--yes", *where, f"python={PYTHON}")
        (self.python / "DLLs/_wmi.pyd").unlink()  # Wine 8 cannot load it
        target = "--python-platform", "windows", "--python-version", PYTHON
        packages = "--target", self.python / "Lib/site-packages"
        run(*UV, "pip", "install", *target, *packages, *FROM_PINNED_WHEELS, wheel, "pip")
        # Only Windows' pip makes humanlab.exe.
        pip = self.wine, self.python / "python.exe", "-m", "pip", "install", "--no-index"
        options = "--force-reinstall", "--no-deps", "--no-compile"
        run(*pip, *options, f"Z:{wheel}", env=self.environment)
        return [*THROUGH_PIPES, self.wine, self.python / "Scripts/humanlab.exe"]

    def switch_off(self):
        """Ends every program of this prefix, and of no other."""
        for order in "--kill", "--wait":
            subprocess.run([self.server, order], env=self.environment)


@pytest.fixture
def windows(tmp_path):
    machine = Windows(tmp_path)
    try:
        machine.start()
        yield machine
    finally:
        machine.switch_off()
        shutil.rmtree(tmp_path)  # over 1 GB


def test_a_lesson_with_600_connections_open(windows, wheel):
    async def teach(lab):
        server = await lab.add_server().ready()
        lesson = Lesson(lab, server.address)
        with ExitStack() as stack:
            idle = [Connection(server.address, {}) for _ in range(OPEN_CONNECTIONS)]
            for connection in idle:
                stack.enter_context(closing(connection)).streams = await server.address.open()
            await lesson.sit(STUDENTS)
            for connection in idle:
                assert not connection.streams[0].at_eof()
                assert (await connection.request("/health")).status == 200
        await lesson.reveal()
        await lesson.look_and_export()
        windows.switch_off()  # Wine's file locks are not Linux's, so only then is the file read
        lesson.check_records()

    with rig("sqlite") as lab:
        data = {"HUMANLAB_DATA_DIR": f"Z:{lab.folder}/data"}
        lab.site = Installed(lab.site, windows.install(wheel), **windows.variables, **data)
        run_drill(teach(lab))
