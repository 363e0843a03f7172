"""`serve`, in real processes."""

import asyncio
import gzip
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from types import SimpleNamespace

import psutil
import pytest

from benchmarks.drills.rig import rig, until
from benchmarks.staff import Lecturer
from humanlab.server.listening import allow_many_connections, listen, local_address
from humanlab_core.errors import InputError
from tests.support.drills import eventually, run_drill
from tests.support.site import Site

MB = 2**20
# What `serve` does on Windows, but for the system's own event loop.
UVICORN = """
from humanlab.wsgi import application
from humanlab.server import listening, with_uvicorn
listening.allow_many_connections()
listener = listening.listen("127.0.0.1", 0)
with_uvicorn.serve(application, listener, 1, lambda: print(listener.getsockname()[1], flush=True))
"""


@pytest.fixture(scope="module")
def lab():
    """One server does for most tests, since it is slow to start."""
    with rig("sqlite") as lab:
        run_drill(lab.add_server(workers=1).ready())
        yield lab


def ask(server, path, body=None, method=None, **headers):
    connection = HTTPConnection(*server.address[:2], timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with suppress(BrokenPipeError):  # a refusal may come before the whole body is sent
        connection.request(method or ("POST" if body else "GET"), path, body, headers)
    response = connection.getresponse()
    response.content = response.read()
    connection.close()
    return response


@pytest.mark.slow
def test_servers_that_start_together_make_one_admin():
    with rig("sqlite") as lab:
        for server in [lab.add_server(), lab.add_server()]:
            run_drill(server.ready())
            assert f"serving at http://127.0.0.1:{server.address.port}" in server.log.read_text()
            assert ask(server, "/health").content == b"ok\n"
        assert len(lab.rows("SELECT id FROM auth_user")) == 1


@pytest.mark.slow
def test_a_port_in_use_is_explained_before_a_password_is_spent(lab, tmp_path):
    result = Site(tmp_path).run("serve", "--port", lab.servers[0].address.port, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "is in use" in result.stderr


def test_addresses():
    with pytest.raises(InputError, match="no port 70000"):
        listen("127.0.0.1", 70000)
    assert local_address("0.0.0.0", 80) == "http://127.0.0.1:80"
    assert local_address("::", 80) == "http://[::1]:80"


def test_students_and_the_room_are_served_while_the_pool_is_stuck(lab):
    server = lab.servers[0]
    assert ask(server, "/explore/").status == 200
    assert eventually(
        lambda: all(p.nice() > psutil.Process().nice() for p in server.pool_processes())
    )
    with ExitStack() as stuck:
        for process in server.pool_processes():
            process.suspend()
            stuck.callback(process.resume)
        for _ in range(20):
            phone = stuck.enter_context(socket.create_connection(server.address[:2]))
            phone.sendall(b"GET /explore/ HTTP/1.1\r\nHost: localhost\r\n\r\n")
        paths = "/", "/j/NONE", "/sign-in/", "/studies/a/room/"
        assert [ask(server, path).status for path in paths] == [200, 404, 200, 302]


@pytest.mark.slow
@pytest.mark.postgresql
def test_the_room_and_the_results_do_not_wait_for_exports():
    async def visit(lab):
        lecturer = Lecturer((await lab.add_server().ready()).address, lab.staff_session())
        lab.create_study()
        waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        with closing(lab.connect()) as gate:  # an export ends by writing to the audit log
            gate.cursor().execute("LOCK questionnaire_auditentry IN EXCLUSIVE MODE")
            data = "/studies/drill/data/"
            exports = asyncio.gather(*(lecturer.submit(data, f"{data}export/") for _ in range(8)))
            await until(lambda: len(lab.rows(waiting)) >= 1, "an export to start")
            async with asyncio.timeout(120):
                for page in ["room/", "projector/", "", "data/"] * 4:
                    await lecturer.fetch(f"/studies/drill/{page}")
            assert not exports.done()
        assert all(reply.body.startswith(b"PK") for reply in await exports)
        assert len(psutil.Process(lab.servers[0].process.pid).children(recursive=True)) + 1 <= 8

    with rig() as lab:
        run_drill(visit(lab))


def test_a_pool_process_that_is_killed_is_replaced(lab):
    server = lab.servers[0]
    assert ask(server, "/explore/").status == 200
    [worker], killed = server.workers(), server.pool_processes()
    for process in killed:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert eventually(lambda: not any(process.is_running() for process in killed))
    assert ask(server, "/explore/").status == 200
    assert server.workers() == [worker]


@pytest.mark.skipif(sys.platform != "linux", reason="macOS queues at most 128")
def test_a_whole_hall_can_connect_while_the_worker_is_busy(lab):
    server = lab.servers[0]
    assert ask(server, "/health").status == 200
    [worker] = server.workers()
    worker.suspend()
    with ExitStack() as hall:
        hall.callback(worker.resume)
        for _ in range(500):
            hall.enter_context(socket.create_connection(server.address[:2], timeout=30))


def hold_open(address, connections):
    allow_many_connections()
    phones = [HTTPConnection(*address, timeout=60) for _ in range(connections)]
    for _ in range(2):
        for phone in phones:
            phone.request("GET", "/static/icon.svg")
            phone.auto_open = False
        assert all(b"<svg" in phone.getresponse().read() for phone in phones)
    for phone in phones:
        phone.close()


@pytest.mark.slow
def test_a_thousand_connections_stay_open(lab):
    hold_open(lab.servers[0].address[:2], 1100)


def test_only_staff_may_send_much(lab):
    server, large = lab.servers[0], bytes(3 * MB)
    signed_in = f"sessionid={lab.staff_session()}"
    assert ask(server, "/s/token", bytes(MB)).status == 404
    assert ask(server, "/s/token", large, Cookie=signed_in).status == 413
    assert ask(server, "/s/token", iter([large])).status == 413  # in chunks, with no length
    assert ask(server, "/sign-in/", large, Cookie="sessionid=madeupmadeup").status == 413
    assert b"form has expired" in ask(server, "/new-study/", large, Cookie=signed_in).content
    too_much = ask(server, "/sign-in/", b"x", Cookie=signed_in, Content_Length=str(300 * MB))
    assert (too_much.status, b"too much to send" in too_much.content) == (413, True)


def test_endless_headers_are_refused(lab):
    with socket.create_connection(lab.servers[0].address[:2], timeout=60) as phone:
        phone.sendall(b"GET / HTTP/1.1\r\nCookie: " + b"a" * 66_000)
        assert phone.recv(100).startswith(b"HTTP/1.1 431")


def test_static_files_suit_each_browser(lab):
    server, path = lab.servers[0], "/static/css/base.css"
    packed, plain = ask(server, path, Accept_Encoding="gzip"), ask(server, path)
    assert gzip.decompress(packed.content) == plain.content
    assert "max-age=31536000" in packed.getheader("Cache-Control")
    part = ask(server, path, Range="bytes=0-1")  # as Safari asks for a video
    assert (part.status, part.content) == (206, plain.content[:2])
    assert ask(server, "/static/none.css").status == 404


def test_a_staff_page_passes_whole(lab):
    server = lab.servers[0]
    page = ask(server, "/sign-in/?next=/a%20b")
    assert b'value="/a b"' in page.content
    assert ask(server, "/sign-in/", method="HEAD").status == 200
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
    assert ask(server, "/", Sec_WebSocket_Key="a" * 22 + "==", **upgrade).status == 403
    token = re.search(rb'csrfmiddlewaretoken" value="(\w+)"', page.content)[1]
    form = b"username=nobody&password=wrong&csrfmiddlewaretoken=" + token
    sent = {"Content_Type": "application/x-www-form-urlencoded", "X_Forwarded_For": "127.9.9.9"}
    ask(server, "/sign-in/", form, Cookie=page.getheader("Set-Cookie").split(";")[0], **sent)
    # With no proxy, a client's claim to another address must not escape the lock-out.
    assert lab.rows("SELECT ip_address FROM axes_accessattempt") == [{"ip_address": "127.0.0.1"}]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_server(lab, how):
    server = run_drill(lab.add_server().ready())
    assert ask(server, "/explore/").status == ask(server, "/").status == 200
    workers = psutil.Process(server.process.pid).children(recursive=True)
    server.process.send_signal(how)
    assert eventually(lambda: not any(map(is_alive, workers)))
    assert not re.search("Traceback|leaked", server.log.read_text()) or how == signal.SIGKILL


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_uvicorn_serves_the_same_site_to_600_connections(lab):
    command, pipe = [sys.executable, "-c", UVICORN], subprocess.PIPE
    with subprocess.Popen(command, env=lab.site.environment, stdout=pipe, stderr=pipe) as uvicorn:
        try:
            server = SimpleNamespace(address=("127.0.0.1", int(uvicorn.stdout.readline())))
            hold_open(server.address, 600)
            for path in "/health", "/sign-in/", "/explore/":
                assert ask(server, path).status == 200
            assert ask(server, "/s/token", bytes(2 * MB)).status == 413
            children = psutil.Process(uvicorn.pid).children()
            uvicorn.terminate()
            assert eventually(lambda: not any(map(is_alive, children)))
        finally:
            uvicorn.kill()
        assert uvicorn.stderr.read() == b""
