"""Where a study's answers come from, and how the designs of several studies differ."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from humanlab_core.design.spec import SETTINGS, Spec
from humanlab_core.design.tasks import TASKS
from humanlab_core.phrases import listed

# The other domains are built in, and the same in every study.
VARYING_DOMAINS = ("words", "pictures")
# Settings that nobody meets while answering, or that the tasks and items already tell of.
NOT_COMPARED: tuple[str, ...] = ("slug", "rehearsal", "word_column", "rating_column", "rules")
NOT_COMPARED += ("sheet", "encoding", "picture_scale", "attribute_columns")
SHORT_LABELS = {"task_order": "Order of tasks"}
UNORDERED = ("sizes", "rademacher")
LONGEST_VALUE = 120
NAMES_SHOWN = 5
AS_THE_STUDY = ["the study’s own"]  # a list, so that it is worded without quotation marks


class Placing(NamedTuple):
    """An item in a task that has a column of labels or of roles. Its label is 0 if it has none."""

    label: int
    role: str


Structures = Mapping[str, Mapping[str, Placing]]  # by task, then by item


@dataclass(frozen=True)
class Origin:
    """Each part is empty where it is unknown, as most are for a plain table.

    `identifier` is the same in a study and all of its exports, and differs between studies.
    `settings` are the exported keys of its study file. `items` are each domain's, by name.
    """

    file: str = ""
    identifier: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    items: Mapping[str, frozenset[str]] = field(default_factory=dict)
    structures: Structures = field(default_factory=dict)

    @property
    def has_design(self) -> bool:
        return "preset" in self.settings


def structures_from(rows: Iterable[Sequence[Any]]) -> Structures:
    """From the rows of an export's labels table."""
    found: dict[str, dict[str, Placing]] = defaultdict(dict)
    for task, item, _file_name, label, _category, role, *_ in rows:
        found[str(task)][str(item)] = Placing(int(label or 0), str(role))
    return dict(found)


def unlike_items(origins: Mapping[str, Origin], part: str) -> Iterator[tuple[str, str, str]]:
    """A task and two studies, wherever they give one of its items another `label` or `role`."""
    first: dict[tuple[str, str], tuple[str, object]] = {}
    for name, origin in origins.items():
        for task, placings in origin.structures.items():
            values = {item: getattr(placing, part) for item, placing in placings.items()}
            met = ((first.setdefault((task, item), (name, v)), v) for item, v in values.items())
            if others := [study for (study, theirs), ours in met if theirs != ours]:
                yield task, others[0], name


def design_differences(origins: Mapping[str, Origin]) -> list[str]:
    """A sentence for each way in which the studies differ. `origins` is by the studies' names.

    >>> design_differences({
    ...     "spring": Origin(settings={"preset": "paper", "study_seconds": 120}),
    ...     "autumn": Origin(settings={"preset": "paper", "study_seconds": 45}),
    ... })
    ['Seconds to study: 120 in spring; 45 in autumn.']
    """
    known = {name: origin for name, origin in origins.items() if origin.has_design}
    roles = (
        f"The pictures’ roles in {task} differ between {first} and {second}."
        for task, first, second in unlike_items(known, "role")
    )
    return [*_in_settings(known), *_in_items(known), *roles]


def _in_settings(origins: Mapping[str, Origin]) -> Iterator[str]:
    # An export from before a key existed ran with that key's default.
    default = Spec(slug="", title="")
    for key, setting in SETTINGS.items():
        if not setting.exported or setting.editable or key in NOT_COMPARED:
            continue
        values = {name: of.settings.get(key, getattr(default, key)) for name, of in origins.items()}
        if key == "shuffle_features":
            values = {name: values[name] for name, of in origins.items() if _has_six_types(of)}
        if key == "conditions":
            yield from _in_conditions(values)
        else:
            yield from _if_differing(SHORT_LABELS.get(key, setting.label), key, values)


def _has_six_types(origin: Origin) -> bool:
    tasks = origin.settings.get("tasks")
    six_types = [name for name, task in TASKS.items() if task.shj_type]
    return isinstance(tasks, list) and any(name in tasks for name in six_types)


def _in_conditions(of_study: Mapping[str, Any]) -> Iterator[str]:
    """Which conditions each study has, and then how those of one name differ."""
    named: dict[str, dict[str, Any]] = defaultdict(dict)
    for study, conditions in of_study.items():
        for each in conditions if isinstance(conditions, list) else []:
            if isinstance(each, dict):
                named[str(each.get("name"))][study] = each
    names = {study: sorted(name for name in named if study in named[name]) for study in of_study}
    yield from _if_differing("Conditions", "conditions", names)
    for name, versions in named.items():
        for key, setting in SETTINGS.items():
            values = {study: each.get(key) for study, each in versions.items()}
            values = {k: AS_THE_STUDY if v in (None, "") else v for k, v in values.items()}
            yield from _if_differing(f"{setting.label}, in “{_short(name)}”", key, values)


def _if_differing(label: str, key: str, of_study: Mapping[str, Any]) -> Iterator[str]:
    studies_with = defaultdict(list)
    for name, value in of_study.items():
        studies_with[_worded(key, value)].append(name)
    if len(studies_with) > 1:
        values = (f"{_short(value)} in {_some(names)}" for value, names in studies_with.items())
        yield f"{label}: {'; '.join(values)}."


def _in_items(origins: Mapping[str, Origin]) -> Iterator[str]:
    for domain in VARYING_DOMAINS:
        sets = [(name, of.items[domain]) for name, of in origins.items() if domain in of.items]
        for name, items in sets[1:]:
            first, first_items = sets[0]
            if items != first_items:
                yield (
                    f"The {domain} differ: {first} has {len(first_items):,} and {name} has "
                    f"{len(items):,}, with {len(items & first_items) or 'none'} in common."
                )


def _worded(key: str, value: object) -> str:
    """The same text for a value from a study, from JSON and from a workbook's cell."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, dict):
        return f"({', '.join(f'{k} = {_worded(k, v)}' for k, v in sorted(value.items()))})"
    if isinstance(value, list):
        parts = [_worded("", each) for each in value]
        if key in UNORDERED:
            parts.sort(key=lambda part: (len(part), part))
        return listed(parts) or "none"
    choices = getattr(SETTINGS[key].check, "choices", None) if key in SETTINGS else None
    if isinstance(value, str) and value:
        named = isinstance(choices, Mapping) and key != "preset"
        return f"“{choices.get(value, value) if named and choices else value}”" if key else value
    return "none" if value in (None, "") else str(value)


def _short(text: str) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 1]}…"


def _some(names: list[str]) -> str:
    if len(names) <= NAMES_SHOWN + 1:
        return listed(names)
    return listed([*names[:NAMES_SHOWN], f"{len(names) - NAMES_SHOWN} others"])
