"""Finds the trials table in a plain file or an export, and what an export says of its study."""

import csv
import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from humanlab_core.design.origins import VARYING_DOMAINS, Origin, structures_from
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.errors import InputError
from humanlab_core.readers.workbooks import reopen_workbook
from humanlab_core.stimuli.domains import Kinds, LabelColumn, Range, Rule, UpperHalf

NEWEST_FORMAT = 1
MAX_BYTES = 250_000_000
MAX_SMALL_FILE_BYTES = 1_000_000
MAX_ITEMS_BYTES = 10_000_000
DAMAGE = (ValueError, LookupError, TypeError, RecursionError, csv.Error)
DESIGN_SHEETS = {"tasks", "settings", "items", "codebook"}
IN_AN_EXPORT = ("*.json", "codebook.csv", "data/*_data.csv", "materials/pictures/*.webp")


class File(NamedTuple):
    """One of an export's files, in a zip or in a folder."""

    size: int
    path: Path | zipfile.Path


Files = Mapping[str, File]


@dataclass(frozen=True)
class Design:
    """An export's study, by its slug, and the definitions in its tasks table."""

    study: str = ""
    tasks: Mapping[str, Task] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    tasks_table: Sequence[Sequence[Any]] = ()

    def of_file(self, name: str) -> "Design":
        return replace(self, origin=replace(self.origin, file=name))


@dataclass(frozen=True)
class Source:
    """`rows` is how many the export's manifest promises, if there is one."""

    name: str
    data: bytes
    rows: int | None = None
    design: Design | None = None
    others: Mapping[str, bytes] = field(default_factory=dict)


def load(path: Path, max_bytes: int, others: Sequence[str] = ()) -> Source:
    """`others` are patterns, such as `*blocks_data.csv`, of more files to take from an export."""
    if path.is_dir():
        return _from_export(_files_in(path), path.resolve().name, max_bytes, others)
    if path.suffix.lower() == ".zip" or (path.is_file() and zipfile.is_zipfile(path)):
        with path.open("rb") as file:
            try:
                archive = zipfile.ZipFile(file)
                # A workbook is a zip too.
                if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                    return _from_export(_files_of(archive), path.name, max_bytes, others)
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
                raise InputError(
                    f"{path.name} is damaged, cut short or locked ({error}). "
                    "Download or export it again."
                ) from error
    _check_size(path.name, path.stat().st_size, max_bytes)
    return Source(path.name, path.read_bytes())


def design_in_workbook(source: Source) -> Design:
    """Empty unless the file is an XLSX export. `open_workbook` must have accepted the file."""
    if not source.data.startswith(b"PK\x03\x04"):
        return Design()
    workbook = reopen_workbook(source.data)
    if not set(workbook.sheet_names) >= DESIGN_SHEETS:
        return Design()
    try:
        rows = workbook.get_sheet_by_name("settings").to_python()
        settings = {str(key): _setting(*cells) for key, *cells in rows}
        tasks = workbook.get_sheet_by_name("tasks").to_python()
        items = _items(workbook.get_sheet_by_name("items").to_python())
        origin = Origin(settings=settings, items=items)
        if "labels" in workbook.sheet_names:
            labels = workbook.get_sheet_by_name("labels").to_python()
            origin = replace(origin, structures=structures_from(labels[1:]))
        return Design(str(settings["slug"]), dict(_tasks(tasks)), origin, tasks)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise _damaged_design(source.name) from error


def _setting(cell: object, *rest: object) -> object:
    """A workbook holds a list as JSON, and a long one carries on in the `rest` of its row."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError):
            return json.loads("".join(map(str, (cell, *rest))))
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _files_of(archive: zipfile.ZipFile) -> Files:
    return {
        each.filename: File(each.file_size, zipfile.Path(archive, each.filename))
        for each in archive.infolist()
    }


def _files_in(folder: Path) -> Files:
    """Of an export that was unpacked, as Safari does unasked, here or one folder down."""
    paths = (path for each in IN_AN_EXPORT for up in ("", "*/") for path in folder.glob(up + each))
    return {
        path.relative_to(folder).as_posix(): File(path.stat().st_size, path)
        for path in paths
        if path.is_file()
    }


def _from_export(files: Files, name: str, max_bytes: int, others: Sequence[str]) -> Source:
    # Someone may have unpacked the export and zipped its folder again, perhaps on a Mac.
    members = [member for member in files if "/._" not in f"/{member}"]
    tables = [member for member in members if fnmatch(member, "*trials_data.csv")]
    root = PurePosixPath(tables[0]).parent.parent if tables else PurePosixPath()
    manifest = str(root / "manifest.json")
    listed = _listed_files(files[manifest], manifest, name) if manifest in members else None
    if len(tables) != 1:
        raise InputError(
            f"{name} holds {len(tables) or 'no'} files named data/*trials_data.csv. "
            "Give one humanlab export, or the trials table itself."
        )

    def verified(member: str, limit: int) -> Source:
        title = f"{name}: {member}"
        data = _read(files[member], title, limit)
        if listed is None:
            return Source(title, data)
        entry = listed.get(str(PurePosixPath(member).relative_to(root)))
        if not isinstance(entry, dict) or entry.get("sha256") != hashlib.sha256(data).hexdigest():
            raise InputError(
                f"{title} does not match the checksum in manifest.json, so it was changed or "
                "damaged. Export again, or give the trials table by itself."
            )
        return Source(title, data, entry.get("rows"))

    wanted = [member for member in members if any(fnmatch(member, each) for each in others)]
    _check_size(name, sum(files[member].size for member in wanted), max_bytes)
    found = {member: verified(member, max_bytes).data for member in wanted}
    trials = replace(verified(tables[0], max_bytes), others=found)
    about = [str(root / "settings.json"), tables[0].replace("trials_data.csv", "tasks_data.csv")]
    if not set(about) <= set(members):
        return trials
    settings, tasks = (verified(member, MAX_SMALL_FILE_BYTES).data for member in about)
    try:
        keys = json.loads(settings)
        slug, definitions = str(keys["slug"]), dict(_tasks(_rows(tasks)))
    except DAMAGE as error:
        raise _damaged_design(name) from error
    # Only pooling looks at these two, so an export that lacks them is still read.
    origin = Origin(settings=keys)
    with suppress(*DAMAGE):
        described = verified(str(root / "dataset_description.json"), MAX_SMALL_FILE_BYTES)
        origin = replace(origin, identifier=str(json.loads(described.data)["identifier"]))
    with suppress(*DAMAGE):
        items = verified(tables[0].replace("trials_data.csv", "items_data.csv"), MAX_ITEMS_BYTES)
        origin = replace(origin, items=_items(_rows(items.data)))
    if (member := tables[0].replace("trials_data.csv", "labels_data.csv")) in members:
        with suppress(*DAMAGE):
            labels = _rows(verified(member, MAX_ITEMS_BYTES).data)
            origin = replace(origin, structures=structures_from(labels[1:]))
    return replace(trials, design=Design(slug, definitions, origin, _rows(tasks)))


def _rows(data: bytes) -> list[list[str]]:
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def _items(rows: Sequence[Sequence[Any]]) -> dict[str, frozenset[str]]:
    """The items table starts with the columns `domain` and `item`."""
    found = {
        domain: frozenset(str(row[1]) for row in rows if row and row[0] == domain)
        for domain in VARYING_DOMAINS
    }
    return {domain: items for domain, items in found.items() if items}


def _tasks(rows: Sequence[Sequence[Any]]) -> Iterator[tuple[str, Task]]:
    for cells in rows[1:]:
        row = {column: str(cell) for column, cell in zip(rows[0], cells, strict=True)}
        rule, roles = _rule(row), row.get("role_column", "")
        task = Task(row["task"], row["task"], row["domain"], rule, role_column=roles)
        # The table has no titles or difficulties. A task that is a built-in one takes them from it.
        builtin = TASKS.get(task.name)
        yield task.name, replace(builtin, rule=rule) if builtin and _same(builtin, task) else task


def _rule(row: Mapping[str, str]) -> Rule | None:
    if kinds := row.get("kinds"):
        return Kinds(tuple(kinds.split()))
    if column := row.get("label_column"):
        return LabelColumn(column)
    ends = float(row["low"] or -math.inf), float(row["high"] or math.inf)
    return Range(row["attribute"], *ends) if row["attribute"] else None


def _same(builtin: Task, task: Task) -> bool:
    if isinstance(builtin.rule, UpperHalf) and isinstance(task.rule, Range):
        # Where the upper half starts depends on the study's own items.
        builtin = replace(builtin, rule=Range(builtin.rule.attribute, low=task.rule.low))
    return (builtin.domain, builtin.rule) == (task.domain, task.rule)


def _damaged_design(name: str) -> InputError:
    return InputError(
        f"{name}: its tasks table or its settings are damaged. "
        "Export the study again, or give the trials table alone."
    )


def _listed_files(file: File, member: str, name: str) -> dict[str, object]:
    data = _read(file, f"{name}: {member}", MAX_SMALL_FILE_BYTES)
    try:
        manifest = json.loads(data)
        version = manifest["format_version"]
        if version <= NEWEST_FORMAT:
            return dict(manifest["files"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{name}: {member} is damaged. Export the study again.") from error
    raise InputError(
        f"{name} is in export format {version}, and this humanlab reads up to {NEWEST_FORMAT}. "
        "Upgrade humanlab."
    )


def _read(file: File, name: str, limit: int) -> bytes:
    _check_size(name, file.size, limit)
    with file.path.open("rb") as opened:
        return opened.read(file.size + 1)


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} is larger than {limit / 1e6:g} MB, the most that can be read. "
            "Split the table by task."
        )
