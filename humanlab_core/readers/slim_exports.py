"""An export or a trials table, cut down to what pooling reads, so that a server keeps no more."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from humanlab_core.design.origins import Structures
from humanlab_core.readers.exports import design_in_workbook, load
from humanlab_core.readers.table_numbers import read_numbers
from humanlab_core.readers.tables import read_table
from humanlab_core.readers.trials import is_header, known_cells


def slim_export(path: Path, max_bytes: int) -> bytes:
    """A zip from which `read_trials` gives the same results. It must have accepted `path`.

    Descriptions, the other tables and unknown columns are dropped. Participants are numbered,
    since a plain table may name them.
    """
    source = load(path, max_bytes)
    table = read_table(source.data, source.name, is_header=is_header)
    cells = known_cells(table)
    # What settled the meaning of 1.000 may be in a column that is dropped.
    cells["n"] = read_numbers(table, "n", cells.n, whole=True).astype(int)
    cells["participant"] = cells.participant.factorize()[0] + 1
    design, out = source.design or design_in_workbook(source), io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        with archive.open("data/trials_data.csv", "w") as member:
            cells.to_csv(member, index=False, lineterminator="\r\n")
        if design.study:
            origin = design.origin
            items = [(domain, item) for domain, own in origin.items.items() for item in own]
            _add_table(archive, "tasks", design.tasks_table)
            _add_table(archive, "items", [("domain", "item"), *items])
            if origin.structures:
                _add_table(archive, "labels", _labels(origin.structures))
            archive.writestr("settings.json", json.dumps(origin.settings, default=str))
            archive.writestr(
                "dataset_description.json", json.dumps({"identifier": origin.identifier})
            )
    return out.getvalue()


def _labels(structures: Structures) -> Iterator[Sequence[Any]]:
    yield "task", "item", "file_name", "label", "category", "role"
    for task, placings in structures.items():
        yield from ((task, item, "", label, "", role) for item, (label, role) in placings.items())


def _add_table(archive: ZipFile, name: str, rows: Iterable[Sequence[Any]]) -> None:
    with (
        archive.open(f"data/{name}_data.csv", "w") as member,
        io.TextIOWrapper(member, "utf-8", newline="") as text,
    ):
        csv.writer(text).writerows(rows)
