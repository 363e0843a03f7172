"""Opening the port."""

import errno
import socket
from contextlib import suppress

from humanlab_core.errors import InputError

BACKLOG = 4096  # a whole hall may connect in the same second
IDLE_SECONDS = 75  # between two requests on one connection
OPEN_FILES = (10240, 65536)  # macOS refuses more than the first
EVERY_ADDRESS = ("0.0.0.0", "::", "")


def listen(host: str, port: int, option: str = "--port") -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"There is no port {port}. Give {option} a number from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by humanlab in another window. Stop that program, "
                f"or give another {option}."
            ) from None
        if error.errno == errno.EACCES:
            raise InputError(f"You may not use port {port}. Give a {option} above 1023.") from None
        raise InputError(
            f"This computer has no address {host!r}. "
            "Give --host 127.0.0.1, or 0.0.0.0 to let phones reach it."
        ) from None
    # Connections inherit this, so the system closes those of phones that have left the network.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    return listener


def local_address(host: str, port: int) -> str:
    """Where a browser on this computer finds the site."""
    if host in EVERY_ADDRESS:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def allow_many_connections() -> None:
    """Each connection counts as an open file, and the usual limit is 256 or 1,024."""
    import resource  # not on Windows

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in OPEN_FILES:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, limit), hard))
