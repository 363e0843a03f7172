"""The ASGI application: it reads a request, and chooses where Django runs on it."""

import asyncio
import logging
import socket
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from typing import Any
from wsgiref.types import WSGIApplication

from axes.helpers import get_client_ip_address
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.http import HttpRequest, parse_cookie
from django.template.loader import render_to_string
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils import translation

from humanlab.database import drop_dead_connection
from humanlab.outages import cause_of
from humanlab.server import adapter
from humanlab.server.adapter import ClientGone, Receive, Reply, Scope, Send, TooLarge, Variables
from humanlab.server.pool import Pool
from questionnaire.serving import gives_a_seat, is_for_students, is_heavy
from questionnaire.sharing.tunnel import SHARED_PORT

log = logging.getLogger(__name__)

THREADS = 2  # one runs while the other waits for the database; more only compete for the GIL
STALE_SECONDS = 15  # the students' script gives up on an attempt after 20


class Gateway:
    def __init__(
        self, django: WSGIApplication, pool: Pool, shared: socket.socket | None = None
    ) -> None:
        """`shared` is where a tunnel leads. Only the port tells its requests from the staff's."""
        self.django, self.pool = django, pool
        self.shared_port = shared.getsockname()[1] if shared else None
        self.student_threads = ThreadPoolExecutor(THREADS)
        self.staff_threads = ThreadPoolExecutor(THREADS)
        self.seating_thread = ThreadPoolExecutor(1)
        self.file_thread = ThreadPoolExecutor(1)  # so that pictures never queue behind answers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
            return
        variables = adapter.variables_of(scope)
        route = None if is_static(variables) else route_of(variables)
        if scope["server"][1] == self.shared_port:
            variables = as_a_stranger(variables)
            if not (is_static(variables) or is_shared(route)):
                await adapter.send_reply(refusal(404, "404.html", variables), send)
                return
        try:
            body = await adapter.read_body(receive, await self.body_limit(route, variables))
            reply = await self.answer(route, variables, body, receive)
        except ClientGone:
            reply = refusal(408, "400.html", variables)
        except TooLarge:
            reply = refusal(413, "413.html", variables)
        except (OSError, BrokenExecutor, DatabaseError) as error:
            log.error("A request could not be served", exc_info=True)
            reply = problem(503, "503_staff.html", cause=explain(error))
        await adapter.send_reply(reply, send)

    async def body_limit(self, route: ResolverMatch | None, variables: Variables) -> int:
        """Only signed-in staff may upload. Raises `TooLarge` if the request declares too much."""
        length = adapter.declared_length(variables)
        if length <= adapter.MAX_BODY:
            return adapter.MAX_BODY
        if length > adapter.MAX_STAFF_BODY or route is None or is_for_students(route.func):
            raise TooLarge
        if not await asyncio.wrap_future(self.staff_threads.submit(is_signed_in, variables)):
            raise TooLarge
        return adapter.MAX_STAFF_BODY

    async def answer(
        self, route: ResolverMatch | None, variables: Variables, body: bytes, receive: Receive
    ) -> Reply:
        if route and is_heavy(route.func, variables["REQUEST_METHOD"]):
            client = get_client_ip_address(request_of(variables))
            async with self.pool.turn(route.view_name, client):
                if await has_left(receive):  # such as a first press, whose second is queued too
                    raise ClientGone
                return await asyncio.wrap_future(self.pool.submit(variables, body))
        if is_static(variables):
            threads = self.file_thread
        elif route and gives_a_seat(route.func, variables["REQUEST_METHOD"]):
            threads = self.seating_thread
        elif route and is_for_students(route.func):
            threads = self.student_threads
        else:
            threads = self.staff_threads
        job = threads.submit(adapter.run_wsgi, self.django, variables, body)
        return await reply_of(job, receive)


def is_static(variables: Variables) -> bool:
    return variables["PATH_INFO"].startswith(settings.STATIC_URL)


def route_of(variables: Variables) -> ResolverMatch | None:
    try:
        return resolve(variables["PATH_INFO"])
    except Resolver404:
        return None


def is_shared(route: ResolverMatch | None) -> bool:
    return route is not None and (is_for_students(route.func) or route.url_name == "slides_shared")


def as_a_stranger(variables: Variables) -> Variables:
    """Nobody is signed in on the shared port, even with a true session."""
    cookies = [
        cookie
        for cookie in variables.get("HTTP_COOKIE", "").split(";")
        if settings.SESSION_COOKIE_NAME not in parse_cookie(cookie)
    ]
    return variables | {"HTTP_COOKIE": ";".join(cookies), SHARED_PORT: "yes"}


async def has_left(receive: Receive) -> bool:
    """After the body, all that a server can still report is that the client has gone."""
    try:
        await asyncio.wait_for(receive(), timeout=0.001)
    except TimeoutError:
        return False
    return True


async def reply_of(job: Future[Reply], receive: Receive) -> Reply:
    """Drops a job that has queued for long if its client leaves.

    The client's retry is in the queue too, and serving both would make an overload feed itself.
    """
    reply = asyncio.wrap_future(job)
    await asyncio.wait([reply], timeout=STALE_SECONDS)
    if not reply.done():
        disconnect = asyncio.ensure_future(receive())
        either: list[asyncio.Future[Any]] = [reply, disconnect]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        disconnect.cancel()
        if job.cancel():
            raise ClientGone
    return await reply


def is_signed_in(variables: Variables) -> bool:
    cookies = parse_cookie(variables.get("HTTP_COOKIE", ""))
    drop_dead_connection()
    try:
        return SESSION_KEY in SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    finally:
        close_old_connections()


def request_of(variables: Variables) -> HttpRequest:
    request = HttpRequest()
    request.META = variables
    return request


def refusal(status: int, template: str, variables: Variables) -> Reply:
    """In the browser's language, since a student may meet it."""
    with translation.override(translation.get_language_from_request(request_of(variables))):
        return problem(status, template)


def problem(status: int, template: str, **context: str) -> Reply:
    page = render_to_string(template, context).encode()
    headers = [
        (b"Content-Type", b"text/html; charset=utf-8"),
        (b"Content-Length", b"%d" % len(page)),
        (b"Cache-Control", b"no-store"),
    ]
    return Reply(status, headers, page)


def explain(error: Exception) -> str:
    if isinstance(error, BrokenExecutor):
        return "The process that was making this page stopped. It starts again by itself."
    return f"The system said: {error.strerror if isinstance(error, OSError) else cause_of(error)}"
