"""A recording, from an export of any release."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path, PurePosixPath

import pandas as pd

from humanlab_core.design.draws import Labelled
from humanlab_core.design.spec import KEYS, Spec
from humanlab_core.errors import InputError
from humanlab_core.models.recording import NAMED, Recording, Studied, record
from humanlab_core.readers import exports
from humanlab_core.readers.trials import read_trials
from humanlab_core.stimuli.domains import Domain
from humanlab_core.trials.table import Trials

TABLES = ("blocks", "examples", "items")
# As `picture_name` makes them. No other name in an export may lead to a file.
PICTURE_NAME = re.compile(r"[0-9a-f]{12}\.webp")

Row = dict[str, str]


def read_recording(path: Path, builtin_pictures: Path) -> Recording:
    """`builtin_pictures` is the folder of those that come with humanlab."""
    patterns = [*(f"*{table}_data.csv" for table in TABLES), "*materials/pictures/*.webp"]
    source = exports.load(path, exports.MAX_BYTES, patterns)
    # A table's file ends in its name, as in study-genova_table-blocks_data.csv.
    files = {
        PurePosixPath(member).name.rpartition("-")[2].removesuffix("_data.csv"): data
        for member, data in source.others.items()
    }
    if source.design is None or not set(TABLES) <= files.keys():
        raise InputError(
            f"{path.name} does not say what each student studied. A replay needs the whole export "
            "that `humanlab export` writes, not a trials table or a workbook."
        )
    students = read_trials(path)

    @cache
    def picture(name: str) -> bytes | None:
        builtin = builtin_pictures / name
        if PICTURE_NAME.fullmatch(name) and builtin.is_file():
            return builtin.read_bytes()
        return files.get(name)

    try:
        settings = source.design.origin.settings
        spec = Spec(**{key: settings[key] for key in KEYS if key in settings})
        domains = _domains(_rows(files["items"]))
        by_task = {task: domains[source.design.tasks[task].domain] for task in students.task_names}
        found = record(
            spec, students, _named(source.data, students), _studied(files), by_task, picture
        )
        # These fail on an item that the items table lacks, and on an unknown condition.
        for task in found.tasks:
            found.batch(task)
        for condition in students.condition_names:
            spec.in_condition(condition)
    except exports.DAMAGE as error:
        raise InputError(
            f"{path.name}: its tables do not fit together ({error!r}). Export the study again."
        ) from error
    return found


def _rows(data: bytes) -> Iterator[Row]:
    return csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))


def _named(data: bytes, students: Trials) -> pd.DataFrame:
    table = pd.read_csv(io.BytesIO(data), usecols=[*NAMED, "response"], dtype=str, na_filter=False)
    named = table.loc[table.response != "", list(NAMED)].set_axis(students.frame.index)
    return named.astype({"block": int, "probe": int})


def _studied(files: Mapping[str, bytes]) -> dict[tuple[str, int], Studied]:
    shown = defaultdict(list)
    for row in _rows(files["examples"]):
        example = int(row["position"]), row["item"], int(row["label"])
        shown[row["participant"], int(row["block"])].append(example)
    studied = {}
    for row in _rows(files["blocks"]):
        if examples := sorted(shown[key := (row["participant"], int(row["block"]))]):
            _, items, labels = zip(*examples, strict=True)
            labelled = Labelled(items=list(items), labels=list(labels))
            names, kinds = (row["positive_name"], row["negative_name"]), row.get("kinds", "")
            studied[key] = Studied(labelled, *names, kinds=kinds.split())
    return studied


def _domains(rows: Iterator[Row]) -> dict[str, Domain]:
    """The items table has a row for each item and attribute, in the domain's own order."""
    found: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for row in rows:
        values = found[row["domain"]].setdefault(row["item"], {})
        if row["attribute"]:
            values[row["attribute"]] = float(row["value"])
    domains = {}
    for name, items in found.items():
        attributes = next(iter(items.values()))
        columns = {each: tuple(values[each] for values in items.values()) for each in attributes}
        pictures = all(map(PICTURE_NAME.fullmatch, items))
        domains[name] = Domain("picture" if pictures else "text", tuple(items), columns)
    return domains
