"""docker-compose.yml and the Caddyfile, as far as they can be run with no Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urlencode

import pytest

from benchmarks.connection import Connection
from benchmarks.drills.proxy import behind_proxy
from benchmarks.drills.rig import rig
from tests.conftest import missing
from tests.support.drills import run_drill
from tests.support.postgres import free_port
from tests.support.site import ROOT, Site

FILLED_IN = {"HUMANLAB_DOMAIN": "lab.example.org", "POSTGRES_PASSWORD": "p@ss/word"}


def compose_config(values):
    """Reads the files alone. It asks no engine."""
    programs = [["docker-compose"], ["docker", "compose"]]
    for program in (program for program in programs if shutil.which(program[0])):
        if subprocess.run([*program, "version"], capture_output=True).returncode == 0:
            return subprocess.run(
                [*program, "--env-file", ".env.example", "config", "--format", "json"],
                env={name: os.environ[name] for name in ("PATH", "HOME")} | values,
                cwd=ROOT,
                capture_output=True,
                text=True,
            )
    return missing("Docker Compose")


@pytest.mark.parametrize("name", FILLED_IN)
def test_compose_has_no_default_secret_or_domain(name):
    result = compose_config(FILLED_IN | {name: ""})
    assert result.returncode != 0
    assert name in result.stderr


def test_only_the_proxy_is_exposed_and_the_app_passes_djangos_checks(tmp_path):
    services = json.loads(compose_config(FILLED_IN).stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    site = Site(tmp_path)
    site.environment |= services["app"]["environment"]
    del site.environment["DJANGO_ALLOW_ASYNC_UNSAFE"]  # the tests' own
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_the_images_health_check_ignores_a_proxy(live_server):
    check = re.search(r"HEALTHCHECK .*?CMD (\[.*?\])\n", (ROOT / "Dockerfile").read_text(), re.S)[1]
    _, *arguments = json.loads(check)
    dead_proxy = {"HTTP_PROXY": f"http://127.0.0.1:{free_port()}"}
    port = {"PORT": str(live_server.thread.port)}
    subprocess.run([sys.executable, *arguments], env=dead_proxy | port, check=True)


@pytest.mark.slow
def test_behind_the_proxy():
    async def sign_in(browser, username, headers=""):
        page = (await browser.request("/sign-in/")).body.decode()
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        form = {"csrfmiddlewaretoken": token, "username": username, "password": "wrong"}
        headers += f"Origin: https://localhost:{browser.address.port}\r\n"
        return await browser.request("/sign-in/", urlencode(form).encode(), headers)

    async def visit():
        with rig("sqlite") as lab:
            browser = Connection(await behind_proxy(lab, log_level="DEBUG"), {})
            refused = await sign_in(browser, "nobody", "X-Forwarded-For: 127.9.9.9\r\n")
            assert refused.status == 200  # past the CSRF check
            assert "Secure" in refused.headers["set-cookie"]
            assert "max-age" in refused.headers["strict-transport-security"]
            attempts = lab.rows("SELECT ip_address FROM axes_accessattempt")
            assert attempts == [{"ip_address": "127.0.0.1"}]

            direct = Connection(lab.servers[0].address, {})
            assert (await direct.request("/health")).status == 200
            assert (await direct.request("/")).headers["location"].startswith("https://localhost")
            direct.close()

            lab.servers[0].kill()
            referer = "Referer: https://localhost/s/secret-token\r\n"
            away = await browser.request("/j/A?PROLIFIC_PID=secret-id", None, referer, patience=60)
            browser.close()
            assert (away.status, away.headers["refresh"]) == (503, "3")
            assert b"One moment" in away.body
            assert "http.log.error" in lab.logs()
            assert "secret" not in lab.logs()

    run_drill(visit())
