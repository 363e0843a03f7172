"""Installed as a user would, humanlab runs a class outside the checkout."""

import os
import shutil
import sys

import pytest

from benchmarks.drills.rig import rig
from tests.support.drills import run_drill
from tests.support.installed import FROM_PINNED_WHEELS, UV, Installed, program, run
from tests.support.lesson import Lesson
from tests.support.site import ROOT

pytestmark = pytest.mark.slow


def install(folder, *arguments):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run(*UV, "tool", "install", *arguments, env=os.environ | places)
    return folder / "bin" / "humanlab"


async def teach(lab):
    server = await lab.add_server(workers=1).ready()
    lesson = Lesson(lab, server.address)
    await lesson.teach()
    lesson.check_records()


def test_from_the_wheel_on_the_newest_python_and_django(wheel, tmp_path):
    command = install(tmp_path, "--python", program("python3.15"), *FROM_PINNED_WHEELS, wheel)
    with rig("sqlite") as lab:
        lab.site = Installed(lab.site, [command])
        run_drill(teach(lab))
        lab.site.run("makemigrations", "--check", "--dry-run")
        with lab.site.serving("--demo"):
            assert "/studies/demo/" in lab.site.log.read_text()


def test_from_a_git_url(tmp_path):
    """A new repository, so that what is not yet committed is tested too."""
    repository = tmp_path / "humanlab.git"
    git = program("git"), f"--git-dir={repository}", f"--work-tree={ROOT}"
    run(program("git"), "init", "--bare", repository)
    run(*git, "add", "--all")
    run(*git, "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "All")
    pinned = "--python", sys.executable, "--constraints", ROOT / "constraints.txt"
    command = install(tmp_path, *pinned, f"git+{repository.as_uri()}")
    shutil.rmtree(repository)
    with rig("sqlite") as lab:
        lab.site = Installed(lab.site, [command])
        run_drill(teach(lab))
