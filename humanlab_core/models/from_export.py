"""A recording, from one or more exports of any release."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from humanlab_core.design.draws import Labelled
from humanlab_core.design.spec import KEYS, Spec
from humanlab_core.errors import InputError
from humanlab_core.models.recording import NAMED, Recording, Studied, record
from humanlab_core.phrases import listed
from humanlab_core.readers.data import Data, not_fitting
from humanlab_core.readers.exports import DAMAGE
from humanlab_core.readers.sources import Source, load_for_a_model, trials_of
from humanlab_core.stimuli.domains import Domain

# As `picture_name` makes them. No other name in an export may lead to a file.
PICTURE_NAME = re.compile(r"[0-9a-f]{12}\.webp")


def read_recording(source: Source, builtin_pictures: Path) -> Recording:
    """`builtin_pictures` is the folder of those that come with humanlab."""
    data = load_for_a_model(source)
    studies, students = data.by_study(), trials_of(data)

    @cache
    def picture(name: str) -> bytes | None:
        builtin = builtin_pictures / name
        if PICTURE_NAME.fullmatch(name) and builtin.is_file():
            return builtin.read_bytes()
        return data.pictures.get(name)

    try:
        specs = {
            name: _spec(study.designs[name].origin.settings) for name, study in studies.items()
        }
        tasks = {name: students.tasks[name] for name in students.task_names}
        items = _table(studies, "items")
        domains = {name: _domain(items, name) for name in {task.domain for task in tasks.values()}}
        trials = _table(studies, "trials")
        named = trials.loc[trials.response.notna(), list(NAMED)].set_axis(students.frame.index)
        found = record(
            next(iter(specs.values())),
            students,
            named.fillna({"draw": "", "seat": ""}).astype({"block": int, "probe": int}),
            _studied(_table(studies, "blocks"), _table(studies, "examples")),
            {name: domains[task.domain] for name, task in tasks.items()},
            picture,
        )
        # These fail on an item that the items table lacks, and on an unknown condition.
        for task in found.tasks:
            found.batch(task)
        for name, study in studies.items():
            for condition in set(study.trials.get("condition", pd.Series()).dropna()):
                specs[name].in_condition(condition)
    except InputError:
        raise
    except (*DAMAGE, AttributeError) as error:
        raise not_fitting(listed(studies), error) from error
    return found


def _spec(settings: Mapping[str, Any]) -> Spec:
    return Spec(**{key: settings[key] for key in KEYS if key in settings})


def _table(studies: Mapping[str, Data], name: str) -> pd.DataFrame:
    """The studies' tables end to end. Where there are several, each id starts with its study."""
    frames = []
    for study, data in studies.items():
        frame = data.tables[name]
        if len(studies) > 1:
            ids = frame.columns.intersection(["participant", "draw", "seat"])
            frame = frame.assign(**{each: f"{study}/" + frame[each] for each in ids})
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def _studied(blocks: pd.DataFrame, examples: pd.DataFrame) -> dict[tuple[str, int], Studied]:
    shown = defaultdict(list)
    examples = examples.sort_values("position")[["participant", "block", "item", "label"]]
    for participant, block, item, label in examples.to_numpy(object).tolist():
        shown[participant, block].append((item, label))
    studied = {}
    wanted = ["participant", "block", "positive_name", "negative_name", "kinds"]
    for row in blocks.filter(wanted).to_dict("records"):
        if pairs := shown[key := (row["participant"], row["block"])]:
            items, labels = map(list, zip(*pairs, strict=True))
            names = row["positive_name"], row["negative_name"]
            kinds = row["kinds"].split() if pd.notna(row.get("kinds")) else []
            studied[key] = Studied(Labelled(items=items, labels=labels), *names, kinds=kinds)
    return studied


def _domain(items: pd.DataFrame, name: str) -> Domain:
    """The items table has a row for each item and attribute, in the domain's own order."""
    rows = items.loc[items.domain == name, ["item", "attribute", "value"]].drop_duplicates()
    names, rows = tuple(rows["item"].unique()), rows.dropna(subset="attribute")
    attributes = rows.attribute.unique()
    if rows.duplicated(["item", "attribute"]).any() or len(rows) != len(names) * len(attributes):
        raise InputError(
            f"The {name} do not all have one value of each attribute, as when studies rate them "
            "differently. Give a model one study at a time."
        )
    values = rows.set_index(["attribute", "item"]).value.to_dict()
    columns = {each: tuple(values[each, item] for item in names) for each in attributes}
    return Domain("picture" if all(map(PICTURE_NAME.fullmatch, names)) else "text", names, columns)
