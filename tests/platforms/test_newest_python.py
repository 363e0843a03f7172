"""The first class's install command, on the newest Python and so the newest Django."""

import os

import pytest

from benchmarks.drills.rig import rig
from tests.support.drills import run_drill
from tests.support.installed import FROM_PINNED_WHEELS, UV, Installed, program, run
from tests.support.lesson import Lesson

pytestmark = pytest.mark.slow


def test_a_lesson_on_the_newest_python(wheel, tmp_path):
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    options = "--python", program("python3.15"), *FROM_PINNED_WHEELS
    run(*UV, "tool", "install", *options, wheel, env=os.environ | places)

    async def teach(lab):
        server = await lab.add_server(workers=1).ready()
        lesson = Lesson(lab, server.address)
        await lesson.teach()
        lesson.check_records()

    with rig("sqlite") as lab:
        lab.site = Installed(lab.site, [tmp_path / "bin" / "humanlab"])
        run_drill(teach(lab))
        lab.site.run("makemigrations", "--check", "--dry-run")
        with lab.site.serving("--demo"):
            assert "/studies/demo/" in lab.site.log.read_text()
