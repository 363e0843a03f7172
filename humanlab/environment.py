"""What the settings take from the environment."""

import os
import re
import secrets
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import dj_database_url
from platformdirs import user_data_path

from humanlab_core.errors import InputError

# A database that has vanished from the network is given up on in seconds, not in minutes.
POSTGRESQL_OPTIONS: dict[str, Any] = {
    "connect_timeout": 5,
    "tcp_user_timeout": 15_000,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "application_name": "humanlab",
}
OLDEST_SQLITE = (3, 35)  # the first with RETURNING


def data_dir() -> Path:
    """It is made only when the database or the secret key is first needed."""
    return Path(os.environ.get("HUMANLAB_DATA_DIR") or user_data_path("humanlab")).expanduser()


def make_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def secret_key(folder: Path) -> str:
    if key := os.environ.get("HUMANLAB_SECRET_KEY"):
        return key
    path = folder / "secret_key"
    if not path.exists():
        make_folder(folder)
        # Linked into place whole, so that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def public_url() -> str:
    url = os.environ.get("HUMANLAB_URL", "").strip().rstrip("/").lower()
    if url and not re.fullmatch(r"https?://[^/?#@\s]+", url):
        raise InputError(
            "HUMANLAB_URL must be a site's address with no path, such as https://lab.example.org."
        )
    return url


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        check_sqlite()
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "humanlab.sqlite3",
            "CONN_MAX_AGE": None,
            # With the stock settings, most of a class that joins at once gets "database is locked".
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
                ),
            },
        }
    cure = "Write it as postgresql://USER:PASSWORD@HOST/NAME, or unset it to use SQLite."
    try:
        settings = dj_database_url.parse(url, conn_max_age=None)
    except ValueError:
        raise InputError(f"DATABASE_URL cannot be read. {cure}") from None
    if settings["ENGINE"] != "django.db.backends.postgresql":
        raise InputError(f"DATABASE_URL is not a PostgreSQL address. {cure}")
    return {
        **settings,
        "DISABLE_SERVER_SIDE_CURSORS": True,  # a pooler would lose them between transactions
        "OPTIONS": POSTGRESQL_OPTIONS | settings.get("OPTIONS", {}),
    }


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise InputError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and humanlab needs 3.35 or later.\n"
            "Use a Python with a newer SQLite, or set DATABASE_URL to use PostgreSQL."
        )
