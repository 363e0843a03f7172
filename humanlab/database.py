"""Preparing the database, healing its connections, and explaining its failures."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg2
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection

from humanlab.environment import make_folder
from humanlab.outages import first_line
from humanlab_core.errors import InputError

START_UP_LOCK = int.from_bytes(b"humanlab")
A_DAY = 24 * 3600


def migrate(verbosity: int = 0) -> None:
    """Runs before every command that uses the database; it is quick when there is nothing to do."""
    with one_at_a_time():
        call_command("migrate", interactive=False, verbosity=verbosity, skip_checks=True)


def require_database() -> None:
    """A scheduled job with the wrong settings must not make an empty database, and succeed."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        if not (Path(name).exists() and has_tables()):
            raise InputError(
                f"There is no database at {name}.\nSet HUMANLAB_DATA_DIR or DATABASE_URL as the "
                "server has it, or start a new database with `serve` or `createstudy`."
            )
    elif not has_tables():
        raise InputError(
            f"There is no database of humanlab's in {name!r}.\nSet DATABASE_URL as the server "
            "has it, or start a new database with `serve` or `createstudy`."
        )


def has_tables() -> bool:
    return "questionnaire_study" in connection.introspection.table_names()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Servers that start together take turns. The lock goes with a process that is killed."""
    make_folder(settings.DATA_DIR)
    if connection.vendor == "sqlite":
        path = settings.DATA_DIR / "start-up.lock"
        with closing(sqlite3.connect(path, timeout=A_DAY)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
    else:
        # Held by a transaction, since a pooler would leave a session's lock with someone else.
        with closing(second_connection()) as holder, holder.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [START_UP_LOCK])
            yield


def second_connection() -> Any:
    database = connection.settings_dict
    names = {
        "dbname": "NAME",
        "user": "USER",
        "password": "PASSWORD",
        "host": "HOST",
        "port": "PORT",
    }
    given = {name: database[key] for name, key in names.items() if database[key]}
    return psycopg2.connect(**given | database["OPTIONS"])


def drop_dead_connection() -> None:
    """After PostgreSQL restarts. This reads what is waiting on the socket, with no round trip."""
    if connection.vendor == "postgresql" and connection.connection:
        try:
            connection.connection.poll()  # may only read PostgreSQL's notice that it is stopping
            connection.connection.poll()  # then finds the socket closed, and raises
        except psycopg2.Error:
            connection.close()


@contextmanager
def explained_errors() -> Iterator[None]:
    try:
        yield
    except (OperationalError, psycopg2.OperationalError, sqlite3.OperationalError) as error:
        cure = "Check that it is running and has room, and check DATABASE_URL if you set it."
        raise InputError(f"The database said: {first_line(error)}\n{cure}") from error
