"""Running the scripts of an export, as its reader would."""

import csv
import os
import shutil
import subprocess
import sys
from functools import cache
from zipfile import ZipFile

from tests.conftest import missing
from tests.support.site import ROOT


@cache
def has_lme4():
    check = ["Rscript", "-e", "find.package('lme4')"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(check, capture_output=True).returncode
    )


def unpacked(path):
    with ZipFile(path) as archive:
        archive.extractall(folder := path.with_suffix(""))
    return folder


def run(folder, *command, env=None):
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def run_python(path):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "cp1252"}  # Windows
    return run(unpacked(path), sys.executable, "analysis/analyse.py", env=environment)


def run_r(path):
    """Gives what the script printed, and the tables that it saved, by name."""
    if not has_lme4():
        missing("R with lme4")
    folder = unpacked(path)
    printed = run(folder, "Rscript", "analysis/analyse.R")
    tables = {
        file.stem: list(csv.DictReader(file.read_text().splitlines()))
        for file in folder.glob("results/*.csv")
    }
    return printed, tables
