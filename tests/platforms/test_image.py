"""The Dockerfile, built and run by buildah, which needs no Docker engine.

No registry of images is asked. Debian with its own Python stands in for the base image.
"""

import json
import os
import re
import shutil
import ssl
import subprocess

import pytest
from platformdirs import user_cache_path

from benchmarks.connection import Address
from benchmarks.drills.rig import kill_family, rig
from tests.conftest import missing
from tests.support.drills import run_drill
from tests.support.installed import Installed, made_once, program, run
from tests.support.lesson import Lesson
from tests.support.postgres import free_port
from tests.support.site import ROOT

pytestmark = pytest.mark.slow

BASE = re.search(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.M)[1]
RELEASE = BASE.rpartition("-")[2]


def make_debian(folder):
    packages = "--include=python3-pip,python-is-python3,ca-certificates"
    run(program("debootstrap"), "--variant=minbase", packages, RELEASE, folder)
    next(folder.glob("usr/lib/python3.*/EXTERNALLY-MANAGED")).unlink()  # as in the real base
    shutil.rmtree(folder / "var/cache/apt/archives")


@pytest.fixture
def in_memory(tmp_path):
    """A folder for 3 GB of small files, which a disk takes minutes to write and delete."""
    if os.geteuid() != 0:
        missing("The root account, which mount and debootstrap need,")
    run("mount", "--types", "tmpfs", "tmpfs", tmp_path)
    yield tmp_path
    run("umount", "--lazy", tmp_path)


@pytest.fixture
def buildah(in_memory):
    """The command, with a store of its own that holds the base image."""
    store = "--root", in_memory / "store", "--runroot", in_memory / "run", "--storage-driver", "vfs"
    command = [program("buildah"), *store]
    debian = made_once(user_cache_path("humanlab-tests") / RELEASE, make_debian)
    base = run(*command, "from", "scratch").strip()
    run(*command, "copy", base, debian, "/")
    # So that pip trusts whom this machine trusts, such as a campus proxy.
    trusted = ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt"
    run(*command, "copy", base, trusted, "/etc/ssl/certs/ca-certificates.crt")
    run(*command, "config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", base)
    run(*command, "commit", "--rm", base, BASE)
    return command


def test_a_lesson_on_the_image_at_the_hosts_port(buildah):
    options = "--pull-never", "--isolation", "chroot", "--format", "docker"
    run(*buildah, "build", *options, "--tag", "humanlab", ROOT)
    config = json.loads(run(*buildah, "inspect", "--type", "image", "humanlab"))["Docker"]["config"]
    container = run(*buildah, "from", "--pull-never", "humanlab").strip()
    port = free_port()

    with rig() as lab:
        lab.folder.chmod(0o777)  # the image's user is not ours
        settings = "--env", f"PORT={port}", "--env", f"DATABASE_URL={lab.cluster.url}"
        volume = "--volume", f"{lab.folder}:/lesson", "--workingdir", "/lesson"
        inside = [*buildah, "run", "--isolation", "chroot", *settings, *volume, container, "--"]
        lab.site = Installed(lab.site, [*inside, "humanlab"])
        assert run(*inside, "id", "--user") != "0\n"

        lab.site.log = lab.folder / "serve.log"
        with lab.site.log.open("w") as log:
            server = subprocess.Popen([*inside, *config["Cmd"]], stdout=log, stderr=log)
        lab.stack.callback(server.wait)
        lab.stack.callback(kill_family, server.pid)
        lab.site.wait_for(server, f"http://127.0.0.1:{port}")

        _, *health_check = config["Healthcheck"]["Test"]
        run(*inside, *health_check)
        lesson = Lesson(lab, Address("127.0.0.1", port))
        run_drill(lesson.teach())
        lesson.check_records()
