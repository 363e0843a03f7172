"""Prepare the database, then serve the site. The first start makes an admin."""

import os
import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module

from django.conf import settings
from django.db import connection
from django.urls import resolve

from humanlab.database import one_at_a_time
from humanlab.first_admin import ensure_admin
from humanlab.server import housekeeping
from humanlab.server.listening import EVERY_ADDRESS, listen, local_address
from humanlab_core.errors import InputError
from questionnaire.models import Study

EXAMPLE = "humanlab serve --host 0.0.0.0 --port 8000"
MAX_WORKERS = 64


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets phones reach it (default: %(default)s)"
    )
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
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
    listener = listen(options.host, options.port)
    os.environ["HUMANLAB_LISTENING_ON"] = settings.LISTENING_ON = options.host
    local = local_address(options.host, listener.getsockname()[1])
    site = settings.PUBLIC_URL if settings.HTTPS else local

    from humanlab.wsgi import application

    resolve("/")  # imports the views once, for all the workers
    import_module("analysis.own_result.tasks")  # and the statistics, which a reveal needs at once
    with one_at_a_time():
        demo = demo_notes(site) if options.demo else []
        notes = [f"humanlab is serving at {site}", reach(options.host), ensure_admin(site), *demo]
        housekeeping.run_all()

    server = "with_uvicorn" if sys.platform == "win32" else "with_gunicorn"
    import_module(f"humanlab.server.{server}").serve(
        application, listener, options.workers, lambda: print("\n".join(notes), flush=True)
    )


def reach(host: str) -> str:
    if settings.PUBLIC_URL:
        return f"Students are sent to {settings.PUBLIC_URL}\n"
    if host in EVERY_ADDRESS:
        return "Phones on this network can reach it. A study's Room page shows the address.\n"
    if host in ("localhost", "::1") or host.startswith("127."):
        return "Only this computer can reach it. For phones, add --host 0.0.0.0\n"
    return ""


def demo_notes(site: str) -> list[str]:
    from humanlab.demo import DEMO, TRY, ensure_demo

    ensure_demo()
    short = Study.objects.get(slug=TRY["slug"])
    return [
        f"\nThen see a simulated class's results: {site}/studies/{DEMO['slug']}/",
        f"Sit a short study, with no sign-in:   {settings.PUBLIC_URL or site}{short.join_path}",
    ]
