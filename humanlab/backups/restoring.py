import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from hashlib import file_digest
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from tqdm import tqdm

from humanlab.backups import FORMAT_VERSION, MANIFEST, backed_up_models, member_name
from humanlab.backups.erasures import erase_again, erasures_so_far
from humanlab_core.errors import InputError

ROWS_AT_A_TIME = 500
# What reading a zip, and the rows in it, raises when bytes are wrong or missing.
DAMAGE = (
    *(BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError, OSError),
    *(KeyError, TypeError, ValueError, ValidationError),
    *(DataError, IntegrityError),
)

Manifest = dict[str, Any]


class Restored(NamedTuple):
    rows: int
    taken_on: date
    erased_again: int  # students who have withdrawn since then


def holds_data() -> bool:
    return any(model._default_manager.exists() for model in backed_up_models(apps))


def restore_from(
    file: IO[bytes], name: str, once_checked: Callable[[], None] = lambda: None
) -> Restored:
    """Replace all data with the backup's, which is checked first."""
    with damage_explained(name):
        archive = ZipFile(file)
        manifest = checked_manifest(archive, name)
        taken_on = date(*archive.getinfo(MANIFEST).date_time[:3])
    once_checked()
    with damage_explained(name):
        erased = replace_data(archive, manifest)
    return Restored(sum(table["rows"] for table in manifest["tables"].values()), taken_on, erased)


def restore_backup(path: Path) -> Restored:
    with path.open("rb") as file:
        return restore_from(file, path.name)


@contextmanager
def damage_explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(
            f"{name} is damaged, or is not a humanlab backup ({error}). Use another copy."
        ) from None


def checked_manifest(archive: ZipFile, name: str) -> Manifest:
    manifest: Manifest = json.loads(archive.read(MANIFEST))
    if "tables" not in manifest:
        raise InputError(f"{name} is not a backup. If it is an export, `analyse` reads it.")
    known = MigrationLoader(connection).graph.nodes
    unknown = [node for node in manifest["migrations"].items() if node not in known]
    if unknown or manifest["format_version"] > FORMAT_VERSION:
        raise InputError(f"{name} was made by a newer humanlab. Upgrade, then restore it.")
    for member, table in manifest["tables"].items():
        with archive.open(member) as content:
            if file_digest(content, "sha256").hexdigest() != table["sha256"]:  # type: ignore[call-overload]
                raise ValueError(f"{member} does not match its checksum")
    return manifest


def replace_data(archive: ZipFile, manifest: Manifest) -> int:
    """Gives the number of students whom it erased again."""
    loader, erasures = MigrationLoader(connection), erasures_so_far()
    schema, newest = list(manifest["migrations"].items()), loader.graph.leaf_nodes()
    if set(schema) <= set(newest):
        with transaction.atomic():
            empty_tables()
            load_tables(archive, manifest, apps)
            return erase_again(erasures)
    # From an earlier release: load the rows into its schema, then upgrade them as usual.
    empty_tables()
    try:
        for app, migration in schema:
            call_command("migrate", app, migration, verbosity=0, skip_checks=True)
        with transaction.atomic():
            load_tables(archive, manifest, loader.project_state(schema).apps)
    finally:
        call_command("migrate", verbosity=0, skip_checks=True)
    return erase_again(erasures)


def empty_tables() -> None:
    # Sessions too: after a restore, an id in one could belong to somebody else.
    models = [*backed_up_models(apps), apps.get_model("sessions", "Session")]
    tables = [model._meta.db_table for model in models]
    connection.ops.execute_sql_flush(
        connection.ops.sql_flush(no_style(), tables, allow_cascade=True)
    )


def load_tables(archive: ZipFile, manifest: Manifest, schema: Apps) -> None:
    models = backed_up_models(schema)
    for model in models:
        table = manifest["tables"][member_name(model)]
        rows = read_rows(archive, model, table["columns"])
        with tqdm(desc=model.__name__, total=table["rows"], delay=1, disable=None) as bar:
            while batch := list(islice(rows, ROWS_AT_A_TIME)):
                bar.update(len(model._default_manager.bulk_create(batch)))
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def read_rows(archive: ZipFile, model: type[Model], columns: list[str]) -> Iterator[Model]:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    with archive.open(member_name(model)) as lines:
        for line in lines:
            values = zip(columns, json.loads(line), strict=True)
            yield model(**{name: fields[name].to_python(value) for name, value in values})
