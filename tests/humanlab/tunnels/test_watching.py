import asyncio
import threading
from contextlib import asynccontextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from benchmarks.drills.rig import until
from humanlab.tunnels import watching
from humanlab.tunnels.programs import CLOUDFLARE, TAILSCALE, Program
from humanlab.tunnels.watching import Run, Status
from tests.support.drills import run_drill
from tests.support.postgres import free_port
from tests.support.tunnels import StandIn

BOX = "2027-01-01T09:00:01Z INF |  https://localhost:1    |"


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    for name in ("FIRST_RETRY_SECONDS", "LAST_RETRY_SECONDS", "CHECK_SECONDS"):
        monkeypatch.setattr(watching, name, 0.05)
    program = StandIn(tmp_path)
    monkeypatch.setenv("PATH", program.path)
    return program


@asynccontextmanager
async def watched(carrier):
    status = Status()
    task = asyncio.create_task(watching.watch(carrier, free_port(), status))
    try:
        yield status
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


def after_reading(program, *lines):
    run = Run(program, Status())
    for line in lines:
        run.read(line)
    return run.status


@pytest.mark.parametrize(
    ("program", "line", "cure"),
    [
        (TAILSCALE, "Logged out.", "sign in"),
        (TAILSCALE, "failed to connect to local tailscaled; it doesn't appear to run", "its app"),
        (TAILSCALE, "https://localhost/f/funnel?node=n1", "at https://localhost/f/funnel?node=n1"),
        (TAILSCALE, "Funnel not available; HTTPS must be enabled.", "Sign in"),
        (TAILSCALE, "sending serve config: Access denied: serve config denied", "--operator"),
        (TAILSCALE, "foreground already exists under this port", "funnel reset"),
        (CLOUDFLARE, 'failed to request quick Tunnel: Post "https://localhost/t"', "connection"),
        (CLOUDFLARE, "INF Retrying connection in up to 2s connIndex=0", "7844"),
    ],
)
def test_a_programs_complaint_gets_its_cure(program, line, cure):
    status = after_reading(program, line)
    assert (status.address, cure in status.problem) == ("", True)
    assert "`" not in status.problem  # a page shows it, as plain text


def test_cloudflare_reconnects_under_the_same_address_until_that_expires():
    terms = "INF … by following: https://localhost/cloudflare-one/connections/connect-apps"
    lines = [terms, BOX, "INF Retrying connection in up to 1s"]
    assert after_reading(CLOUDFLARE, *lines).problem
    back = after_reading(CLOUDFLARE, *lines, "INF Registered tunnel connection connIndex=0")
    assert back == Status("https://localhost:1", "")
    assert not Run(CLOUDFLARE, back).read('ERR error="Unauthorized: Tunnel not found"')


def test_no_students_link_is_repeated_from_the_programs_log(capsys):
    run = Run(CLOUDFLARE, Status())
    for line in (BOX, "ERR Request failed dest=https://localhost:1/s/secret"):
        run.read(line)
    assert "secret" not in f"{capsys.readouterr()}{run.last_words}{run.status}"


@pytest.mark.parametrize("carrier", ["tailscale", "cloudflare"])
def test_a_program_is_started_again_until_it_works_and_is_stopped_at_the_end(stand_in, carrier):
    async def story():
        stand_in.order(refusal="something unheard of")
        async with watched(carrier) as status:
            await until(lambda: "something unheard of" in status.problem, "the complaint")
            stand_in.order(refusal="")
            await until(lambda: status == Status(stand_in.address, ""), "the address")
            stand_in.order(address="https://localhost:2")
            stand_in.process().kill()
            await until(lambda: status == Status("https://localhost:2", ""), "the new address")
            return stand_in.process()

    assert not run_drill(story()).is_running()


def test_tailscale_going_offline_is_noticed_though_its_program_runs_on(stand_in):
    async def story():
        async with watched("tailscale") as status:
            await until(lambda: not status.problem, "the address")
            program = stand_in.process()
            stand_in.order(online=False)
            await until(lambda: "offline" in status.problem, "the drop")
            stand_in.order(online=True)
            await until(lambda: not status.problem, "the return")
            return program.is_running()

    assert run_drill(story())


def test_a_missing_program_is_named_with_where_to_get_it():
    status = Status()
    run_drill(Run(Program("no-such-tunnel", (), "its site"), status).until_it_ends(1))
    assert status.problem == "no-such-tunnel is not installed. Get it from its site"


def test_her_own_tunnel_is_down_once_it_stops_answering(stand_in):
    asked = []

    class Edge(BaseHTTPRequestHandler):
        status = 502

        def do_GET(self):
            asked.append(self.status)
            self.send_response(self.status)
            self.end_headers()
            self.wfile.write(b"ok\n")

    async def story(address):
        async with watched(address) as status:
            await until(lambda: len(asked) > 1, "two checks")
            assert not status.problem  # it may work only from outside
            Edge.status = 200
            await until(lambda: 200 in asked, "an answer")
            Edge.status = 502
            await until(lambda: "does not answer" in status.problem, "the drop")
            Edge.status = 200
            await until(lambda: not status.problem, "the return")

    with HTTPServer(("127.0.0.1", 0), Edge) as edge:
        threading.Thread(target=edge.serve_forever, args=[0.01], daemon=True).start()
        run_drill(story(f"http://127.0.0.1:{edge.server_port}"))
        edge.shutdown()
