"""Prepare the database, then serve the site. The first start makes an admin."""

import os
import socket
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from importlib import import_module

from django.conf import settings
from django.db import connection
from django.urls import resolve

from humanlab.database import one_at_a_time
from humanlab.first_admin import ensure_admin
from humanlab.server import housekeeping
from humanlab.server.listening import EVERY_ADDRESS, listen, local_address
from humanlab.tunnels import watcher
from humanlab.tunnels.watching import STARTING
from humanlab_core.errors import InputError
from questionnaire.models import Study
from questionnaire.sharing import tunnel
from questionnaire.sharing.carriers import name_of, read_carrier

EXAMPLE = "humanlab serve --share tailscale"
MAX_WORKERS = 64


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="0.0.0.0 lets phones on this network reach it (default: %(default)s)",
    )
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    parser.add_argument(
        "--share",
        metavar="WHO",
        help="lets phones on any network reach the students' pages, through tailscale "
        "(recommended), cloudflare, or the https:// address of your own tunnel",
    )
    parser.add_argument(
        "--share-port", type=int, metavar="N", help="where the tunnel leads (default: --port + 1)"
    )
    parser.add_argument("--demo", action="store_true", help="add two studies to look at and try")
    parser.add_argument(
        "--workers",
        type=int,
        default=usual_workers(),
        metavar="N",
        help="processes that serve students (default here: %(default)s)",
    )


def usual_workers() -> int:
    """SQLite lets one process write at a time, so a second would mostly wait."""
    return 1 if connection.vendor == "sqlite" else min(max(os.cpu_count() or 2, 2), 4)


def run(options: Namespace) -> None:
    if not 1 <= options.workers <= MAX_WORKERS:
        raise InputError(f"Give --workers a number from 1 to {MAX_WORKERS}.")
    os.environ["HUMANLAB_SHARED_THROUGH"] = settings.SHARE = chosen_carrier(options)
    listener = listen(options.host, options.port)
    shared = listen_for_tunnel(listener, options.share_port) if settings.SHARE else None
    os.environ["HUMANLAB_LISTENING_ON"] = settings.LISTENING_ON = options.host
    local = local_address(options.host, port_of(listener))
    site = settings.PUBLIC_URL if settings.HTTPS else local

    from humanlab.wsgi import application

    resolve("/")  # imports the views once, for all the workers
    import_module("analysis.own_result.page")  # and the statistics, which a reveal needs at once
    with one_at_a_time():
        demo = demo_notes(site) if options.demo else []
        notes = [
            f"humanlab is serving at {site}",
            reach(options.host, shared),
            ensure_admin(site),
            *demo,
        ]
        housekeeping.run_all()
        if shared:
            tunnel.record_down(STARTING)

    with ExitStack() as at_the_end:

        def ready() -> None:
            print("\n".join(notes), flush=True)
            if shared:
                at_the_end.callback(watcher.stop, watcher.start(settings.SHARE, port_of(shared)))

        server = "with_uvicorn" if sys.platform == "win32" else "with_gunicorn"
        import_module(f"humanlab.server.{server}").serve(
            application, listener, options.workers, ready, shared
        )


def chosen_carrier(options: Namespace) -> str:
    if options.share is None:
        if options.share_port is not None:
            raise InputError("--share-port needs --share, such as --share tailscale.")
        return ""
    if settings.PUBLIC_URL:
        raise InputError(
            "HUMANLAB_URL and --share both give the students' address. Unset the first, or "
            "leave out the second."
        )
    return read_carrier(options.share)


def listen_for_tunnel(listener: socket.socket, port: int | None) -> socket.socket:
    if port == port_of(listener):
        raise InputError("Give --share-port another number than --port, which serves staff pages.")
    return listen("127.0.0.1", port_of(listener) + 1 if port is None else port, "--share-port")


def port_of(listener: socket.socket) -> int:
    return int(listener.getsockname()[1])


def reach(host: str, shared: socket.socket | None) -> str:
    if shared:
        carrier = name_of(settings.SHARE)
        return f"Only students' pages go through {carrier}, from port {port_of(shared)}.\n"
    if settings.PUBLIC_URL:
        return f"Students are sent to {settings.PUBLIC_URL}\n"
    if host in EVERY_ADDRESS:
        return "It is open to this network.\n"
    if host in ("localhost", "::1") or host.startswith("127."):
        return (
            "Only this computer can reach it. For phones, add --share tailscale (any network) "
            "or --host 0.0.0.0 (this one).\n"
        )
    return ""


def demo_notes(site: str) -> list[str]:
    from humanlab.demo import DEMO, TRY, ensure_demo

    ensure_demo()
    short = Study.objects.get(slug=TRY["slug"])
    return [
        f"\nThen see a simulated class's results: {site}/studies/{DEMO['slug']}/",
        f"Sit a short study, with no sign-in:   {settings.PUBLIC_URL or site}{short.join_path}",
    ]
