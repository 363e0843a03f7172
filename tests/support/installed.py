"""humanlab as its users have it: installed, and run outside the checkout."""

import fcntl
import shutil
import subprocess
import sys

from tests.conftest import missing
from tests.support.site import ROOT, Site

UV = [sys.executable, "-m", "uv", "--quiet"]
FROM_PINNED_WHEELS = ["--constraints", ROOT / "constraints.txt", "--no-build"]


def program(name):
    return shutil.which(name) or missing(name)


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def made_once(folder, make):
    """Calls `make(folder)` unless another worker, or an earlier run, has done so to the end."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            make(draft)
            draft.rename(folder)
    return folder


class Installed(Site):
    """Takes the place of a site that runs the checkout. `launcher` is its `humanlab` command."""

    def __init__(self, site, launcher, **environment):
        super().__init__(site.folder)
        self.launcher, self.environment = launcher, site.environment | environment
        self.environment.pop("PYTHONPATH", None)
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command compiles anew

    def command(self, *arguments):
        return [str(part) for part in (*self.launcher, *arguments)]
