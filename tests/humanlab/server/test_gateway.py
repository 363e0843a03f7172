import asyncio
import threading
from concurrent.futures import Future
from io import BytesIO

import pytest
from django.urls import reverse

from benchmarks.drills.rig import until
from humanlab.server import adapter, gateway, pool
from tests.support.drills import run_drill


def scope_of(path, *headers):
    return {
        "type": "http",
        "method": "POST",
        "raw_path": path,
        "query_string": b"",
        "http_version": "1.1",
        "server": ("127.0.0.1", 80),
        "client": ("127.0.0.1", 1),
        "headers": headers,
    }


def serve(application, ends_with="http.request"):
    """One student's POST through the gateway. Gives the status and the body."""
    messages = [
        {"type": "http.request", "body": b"sum0=1", "more_body": True},
        {"type": ends_with, "body": b"2", "more_body": False},
    ]
    sent = []

    async def receive():
        return messages.pop(0)

    async def send(message):
        sent.append(message)

    run_drill(gateway.Gateway(application, None)(scope_of(b"/s/token"), receive, send))
    assert [message["more_body"] for message in sent[1:]] == [True] * (len(sent) - 2) + [False]
    return sent[0]["status"], b"".join(message["body"] for message in sent[1:])


def echo(environ, start_response):
    start_response("200 OK", [])
    return BytesIO(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])))


def test_half_an_answer_never_reaches_django():
    assert serve(echo) == (200, b"sum0=12")
    assert serve(echo, ends_with="http.disconnect")[0] == 408


@pytest.mark.parametrize("size", [0, adapter.CHUNK, 2 * adapter.CHUNK + 1])
def test_a_reply_of_any_size_is_sent_whole(size):
    def download(environ, start_response):
        start_response("200 OK", [])
        return [bytes(size)]

    assert serve(download) == (200, bytes(size))


def test_a_request_becomes_wsgi_variables():
    headers = [(b"cookie", b"a=1"), (b"cookie", b"b=2"), (b"x_forwarded_for", b"192.0.2.1")]
    variables = adapter.variables_of(scope_of(b"/j/%C3%A8", *headers))
    assert variables["PATH_INFO"].encode("latin1").decode() == "/j/è"
    assert variables["HTTP_COOKIE"] == "a=1; b=2"
    assert "HTTP_X_FORWARDED_FOR" not in variables


@pytest.mark.parametrize(
    ("has_left", "stale", "served"), [(True, False, True), (False, True, True), (True, True, False)]
)
def test_only_a_request_that_was_given_up_on_is_dropped(monkeypatch, has_left, stale, served):
    monkeypatch.setattr(gateway, "STALE_SECONDS", 0 if stale else 600)
    job = Future()

    async def receive():
        await asyncio.sleep(0 if has_left else 600)
        return {"type": "http.disconnect"}

    async def queue():
        waiting = asyncio.create_task(gateway.reply_of(job, receive))
        for _ in range(50):
            await asyncio.sleep(0.001)
        if job.set_running_or_notify_cancel():
            job.set_result("the page")
        return await asyncio.gather(waiting, return_exceptions=True)

    [outcome] = run_drill(queue())
    assert outcome == "the page" if served else isinstance(outcome, adapter.ClientGone)


def test_a_download_that_fails_midway_is_not_sent_in_part():
    def failing(environ, start_response):
        start_response("200 OK", [])
        yield b"the first rows"
        raise OSError(28, "No space left on device")

    status, page = serve(failing)
    assert (status, b"No space left" in page, b"first rows" in page) == (503, True, False)


def test_a_body_that_stops_coming_is_given_up_on(monkeypatch):
    monkeypatch.setattr(adapter, "SILENT_SECONDS", 0)
    with pytest.raises(adapter.ClientGone):
        run_drill(adapter.read_body(asyncio.Event().wait, 100))


class HeldPool(pool.Pool):
    """Its jobs end only when a test ends them."""

    def __init__(self):
        self.queues, self.jobs = {}, []

    def submit(self, variables, body):
        self.jobs.append((variables["PATH_INFO"], variables["REMOTE_ADDR"], job := Future()))
        return job


def start(site, path, method="GET", client="127.0.0.1", leaves=False):
    """A task that gives the reply's status."""
    messages, sent = [{"type": "http.request", "body": b""}], []

    async def receive():
        if not messages and not leaves:
            await asyncio.Event().wait()
        return messages.pop() if messages else {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    async def request():
        scope = scope_of(path.encode()) | {"method": method, "client": (client, 1)}
        await site(scope, receive, send)
        return sent[0]["status"]

    return asyncio.create_task(request())


def test_heavy_work_holds_up_no_student_room_or_projector():
    heavy = [reverse(route, args=["a"]) for route in ("export", "design", "rehearse", "dashboard")]
    heavy += ["/new-study/", "/compare/choose/", "/sign-in/"]
    quick = [reverse(route, args=["a"]) for route in ("step", "join", "room", "projector", "game")]

    async def visit():
        site = gateway.Gateway(echo, HeldPool())
        stuck = [start(site, path, "POST") for path in heavy * 12]
        await until(lambda: len(site.pool.jobs) == len(heavy), "one of each to start", 10)
        for path in *quick, "/sign-in/", "/sign-in/?pressed-twice", "/static/icon.svg":
            assert await asyncio.wait_for(start(site, path), 10) == 200
        assert sorted(path for path, *_ in site.pool.jobs) == sorted(heavy)
        assert not any(task.done() for task in stuck)

    run_drill(visit())


def test_staff_pages_that_hang_hold_up_no_student():
    released = threading.Event()

    def django(environ, start_response):
        if environ["PATH_INFO"] == "/studies/":
            released.wait(60)
        return echo(environ, start_response)

    async def visit():
        site = gateway.Gateway(django, None)
        stuck = [start(site, "/studies/") for _ in range(8)]
        for path in "/", "/j/A", "/s/a", "/g/A", "/health", "/static/icon.svg":
            assert await asyncio.wait_for(start(site, path), 10) == 200
        released.set()
        await asyncio.gather(*stuck)

    run_drill(visit())


def test_a_queue_for_seats_holds_up_no_answer_and_no_consent_page():
    released = threading.Event()

    def django(environ, start_response):
        if (environ["REQUEST_METHOD"], environ["PATH_INFO"]) == ("POST", "/j/A"):
            released.wait(60)
        return echo(environ, start_response)

    async def visit():
        site = gateway.Gateway(django, None)
        stuck = [start(site, "/j/A", "POST") for _ in range(8)]
        for request in ("/j/A", "GET"), ("/s/a", "POST"):
            assert await asyncio.wait_for(start(site, *request), 10) == 200
        released.set()
        await asyncio.gather(*stuck)

    run_drill(visit())


def test_a_flood_of_sign_ins_delays_another_computers_by_one():
    async def visit():
        site = gateway.Gateway(echo, HeldPool())
        jobs, clients = site.pool.jobs, ["127.0.0.2"] * 12 + ["127.0.0.1"]
        sign_ins = [start(site, "/sign-in/", "POST", client) for client in clients]
        await until(lambda: jobs, "the first to start", 10)
        jobs[0][2].set_result(adapter.Reply(200, [], b""))
        await until(lambda: jobs[1:], "the second to start", 10)
        assert [client for _, client, _ in jobs] == ["127.0.0.2", "127.0.0.1"]
        assert sum(task.done() for task in sign_ins) == 1

    run_drill(visit())


def test_an_export_that_nobody_waits_for_is_not_made():
    async def visit():
        site = gateway.Gateway(echo, HeldPool())
        await start(site, reverse("export", args=["a"]), "POST", leaves=True)
        assert site.pool.jobs == []

    run_drill(visit())
