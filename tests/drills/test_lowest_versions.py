"""The site on the lowest version that pyproject.toml allows of each dependency."""

import re
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import requires
from io import BytesIO
from zipfile import ZipFile

import pytest

from benchmarks.drills.classroom import Size, in_class
from benchmarks.drills.rig import rig
from benchmarks.staff import Lecturer
from tests.support.drills import run_drill
from tests.support.site import ROOT


def lowest_versions():
    """With Django's own dependencies, which are on every request's path."""
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert all(">=" in requirement for requirement in ours), "Each needs a lower bound."
    djangos = [each for each in requires("Django") if ">=" in each and "extra" not in each]
    return [requirement.replace(">=", "==", 1) for requirement in ours + djangos]


@pytest.mark.slow
@pytest.mark.postgresql
def test_a_class_runs_to_its_results_and_exports(tmp_path):
    venv.create(tmp_path / "lowest")
    python = tmp_path / "lowest" / "bin" / "python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--only-binary", ":all:", *lowest_versions()], check=True)

    async def teach(lab):
        async with in_class(lab, Size(students=4, pause=0)) as room:
            pass
        room.check_undisturbed()
        lecturer = Lecturer(lab.servers[0].address, lab.staff_session())
        assets = set()
        for page in "", "room/", "projector/", "design/", "findings/", "machines/", "guarantees/":
            html = (await lecturer.fetch(f"/studies/drill/{page}")).body.decode()
            assets |= set(re.findall(r'(?:src|href)="(/static/[^"]+)"', html))
        for path in "/sign-in/", "/planner/", "/explore/", *assets:
            await lecturer.fetch(path)
        export = await lecturer.submit("/studies/drill/data/", "/studies/drill/data/export/")
        assert ZipFile(BytesIO(export.body)).testzip() is None

    with rig() as lab:
        lab.site.python = python
        lab.site.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command compiles anew
        run_drill(teach(lab))
        lab.site.run("export", "drill", "--out", "drill.xlsx")
        lab.site.run("analyse", "drill.xlsx", "--figure", "drill.png")
        words = [letter * length for letter in "abcdefghiè" for length in (3, 4, 8, 9)]
        norms = ["word;valence", *(f"{word};{1 + place / 5}" for place, word in enumerate(words))]
        (lab.folder / "norms.csv").write_text("\n".join(norms), "cp1252")
        lab.site.run("words", "norms.csv", "--encoding", "cp1252")
        assert "Traceback" not in lab.logs()
