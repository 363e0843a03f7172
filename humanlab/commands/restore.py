"""Load a backup, from SQLite or PostgreSQL, into either. Stop the server first.

With --force, it first writes a backup of the data that it replaces. Students who have
withdrawn from that data are erased from the restored data too.
"""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.utils import timezone

from humanlab.backups import STANDARD_STREAM
from humanlab.backups.restoring import holds_data, restore_from
from humanlab.backups.writing import save_backup
from humanlab.database import one_at_a_time
from humanlab.server.housekeeping import a_server_is_running
from humanlab_core.errors import InputError
from humanlab_core.phrases import counted
from questionnaire.accounts import audit
from questionnaire.sql.scrub import scrub

EXAMPLE = "DATABASE_URL=postgresql://lab@localhost/humanlab humanlab restore humanlab-backup.zip"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a file that `backup` wrote; - for standard input"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace the studies and accounts that are there"
    )
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="FILE",
        help="where to keep what is replaced (default: the data folder)",
    )


def run(options: Namespace) -> None:
    name = f"replaced-{timezone.now():%Y-%m-%d-%H%M%S-%f}.zip"
    copy: Path = options.keep or settings.DATA_DIR / name
    if copy == STANDARD_STREAM:  # the shell would empty the last copy before we could refuse
        raise InputError("--keep needs a file's name. By default the copy is in the data folder.")
    if copy.exists():
        raise InputError(f"{copy} exists. Give --keep a new name.")

    def keep_a_copy() -> None:
        if had_data:
            save_backup(copy)
            print(f"Wrote the data that was here to {copy}. Delete it when done.")

    # The lock keeps a server from starting meanwhile.
    with opened(options.file) as (file, name), one_at_a_time():
        had_data = holds_data()
        if had_data and not options.force:
            raise InputError(
                "This database already holds studies or accounts. Add --force to replace them."
            )
        if a_server_is_running():
            raise InputError("A server is running on this database. Stop it, then restore.")
        restored = restore_from(file, name, once_checked=keep_a_copy)
    audit.record(None, "restore", by=audit.COMMAND_LINE)
    scrub()
    print(f"Restored {restored.rows:,} rows from {name}, a backup of {restored.taken_on}.")
    if restored.erased_again:
        print(f"Erased again {counted(restored.erased_again, 'student')} who withdrew since.")
    if not had_data:
        print("An empty database cannot know who has withdrawn since then. Erase them again.")


@contextmanager
def opened(path: Path) -> Iterator[tuple[IO[bytes], str]]:
    """The file, and its name for messages."""
    if path != STANDARD_STREAM:
        with path.open("rb") as file:
            yield file, str(path)
        return
    with TemporaryFile() as spool:  # a zip is read from its end, which a pipe does not allow
        shutil.copyfileobj(sys.stdin.buffer, spool)
        yield spool, "standard input"
