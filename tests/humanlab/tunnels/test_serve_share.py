"""`serve --share`, in real processes, with a stand-in for the tunnel's program."""

import signal
from argparse import Namespace
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest

from benchmarks.drills.rig import rig
from humanlab.commands import serve
from humanlab_core.errors import InputError
from tests.support.drills import eventually, run_drill
from tests.support.postgres import free_port
from tests.support.tunnels import StandIn


def get(port, path, session=""):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", path, headers={"Cookie": f"sessionid={session}"})
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


@pytest.mark.parametrize(
    ("share", "port", "url", "cure"),
    [
        ("ngrok", None, "", "tailscale, cloudflare"),
        ("http://localhost", None, "", "https://"),
        ("https://localhost/lab", None, "", "no path"),
        (None, 8001, "", "needs --share"),
        ("tailscale", None, "https://localhost", "HUMANLAB_URL"),
    ],
)
def test_a_mistaken_option_is_explained(settings, share, port, url, cure):
    settings.PUBLIC_URL = url
    with pytest.raises(InputError, match=cure):
        serve.chosen_carrier(Namespace(share=share, share_port=port))


def test_the_tunnel_never_leads_to_the_staffs_port():
    with serve.listen("127.0.0.1", 0) as staff, pytest.raises(InputError, match="--share-port"):
        serve.listen_for_tunnel(staff, serve.port_of(staff))


@pytest.mark.slow
@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGKILL])
def test_from_signed_out_to_shared_to_stopped(end):
    with rig("sqlite") as lab:
        program = StandIn(lab.folder, refusal="Logged out.")
        lab.site.environment["PATH"] = program.path
        options = "--share", "tailscale", "--share-port", free_port()
        server = run_drill(lab.add_server(1, *options).ready())
        assert eventually(lambda: "sign in and connect" in server.log.read_text())
        assert get(server.address.port, "/sign-in/")[0] == 200

        program.order(refusal="")
        assert eventually(lambda: lab.rows("SELECT * FROM questionnaire_tunnel WHERE is_up"))
        assert f"are sent to {program.address}" in server.log.read_text()
        join_path, session = lab.create_study(), lab.staff_session()
        room = "/studies/drill/room/"
        assert program.address + join_path in get(server.address.port, room, session)[1]
        assert "through Tailscale" in get(program.port, join_path)[1]
        assert get(program.port, room, session)[0] == 404

        tunnel = program.process()
        server.workers()[-1].terminate()  # a worker's end is not the server's
        assert eventually(lambda: get(program.port, "/health")[0] == 200)
        assert tunnel.is_running()
        server.process.send_signal(end)
        assert eventually(
            lambda: not tunnel.is_running() or tunnel.status() == psutil.STATUS_ZOMBIE
        )
        assert not lab.rows("SELECT * FROM questionnaire_tunnel WHERE is_up")
        assert "Traceback" not in server.log.read_text()
