"""From ASGI to WSGI and back, a whole request and a whole reply at a time."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Mapping
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple
from urllib.parse import unquote
from wsgiref.types import WSGIApplication

Scope = Mapping[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]
Variables = dict[str, str]  # the part of a WSGI environ that is text, and so can be pickled

MAX_BODY = 2**20
MAX_STAFF_BODY = 210 * 2**20  # 200 MB of pictures, and the form around them
CHUNK = 256 * 1024  # more than this of an unfinished request waits on disk
SILENT_SECONDS = 120  # before a body that has stopped coming is given up on


class Reply(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


class TooLarge(Exception):
    """The request's body is over its limit."""


class ClientGone(Exception):
    """The client left, or fell silent."""


def variables_of(scope: Scope) -> Variables:
    host, port = scope["server"]
    variables = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote(scope["raw_path"], "latin1"),
        "QUERY_STRING": scope["query_string"].decode("latin1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:
            continue  # in WSGI it would pass for the header with a hyphen
        name, value = (
            raw_name.decode("latin1").upper().replace("-", "_"),
            raw_value.decode("latin1"),
        )
        if name not in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            name = f"HTTP_{name}"
        if name in variables:
            value = variables[name] + ("; " if name == "HTTP_COOKIE" else ", ") + value
        variables[name] = value
    return variables


def declared_length(variables: Variables) -> int:
    return int(variables.get("CONTENT_LENGTH") or 0)


async def read_body(receive: Receive, limit: int) -> bytes:
    with SpooledTemporaryFile(CHUNK) as body:
        more = True
        while more:
            try:
                async with asyncio.timeout(SILENT_SECONDS):
                    message = await receive()
            except TimeoutError:
                raise ClientGone from None
            if message["type"] != "http.request":
                raise ClientGone
            body.write(message.get("body", b""))
            if body.tell() > limit:
                raise TooLarge
            more = message.get("more_body", False)
        body.seek(0)
        return body.read()


def run_wsgi(application: WSGIApplication, variables: Variables, body: bytes) -> Reply:
    """A streamed reply is gathered too, so a download is whole or plainly fails."""
    environ = {
        **variables,
        "CONTENT_LENGTH": str(len(body)),  # a body that was sent in chunks declared none
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    started: list[Any] = []
    content = BytesIO()

    def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
        started[:] = int(status[:3]), headers
        return content.write

    chunks = application(environ, start_response)
    try:
        content.writelines(chunks)
    finally:
        if hasattr(chunks, "close"):
            chunks.close()
    status, headers = started
    if status not in (204, 304) and all(name.lower() != "content-length" for name, _ in headers):
        headers.append(("Content-Length", str(content.tell())))
    encoded = [(name.encode("latin1"), value.strip().encode("latin1")) for name, value in headers]
    return Reply(status, encoded, content.getvalue())


async def send_reply(reply: Reply, send: Send) -> None:
    await send({"type": "http.response.start", "status": reply.status, "headers": reply.headers})
    for start in range(0, len(reply.body) or 1, CHUNK):
        chunk, more = reply.body[start : start + CHUNK], start + CHUNK < len(reply.body)
        await send({"type": "http.response.body", "body": chunk, "more_body": more})
