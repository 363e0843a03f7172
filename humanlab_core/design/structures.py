"""A lab's own category structure: its columns of labels and of roles, and what they must hold."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from humanlab_core.design.spec import Spec
from humanlab_core.design.tasks import Task
from humanlab_core.design.value_checks import SpecError, shown
from humanlab_core.phrases import counted, listed
from humanlab_core.stimuli.domains import Domain, LabelColumn

EXAMPLE, PROBE, BOTH, NEITHER = "example", "probe", "both", "neither"
ROLES = {
    **dict.fromkeys((EXAMPLE, "examples", "train", "training", "study"), EXAMPLE),
    **dict.fromkeys((PROBE, "probes", "test", "transfer"), PROBE),
    BOTH: BOTH,
    **dict.fromkeys((NEITHER, "none"), NEITHER),
}
VALUES_SHOWN = 4
_DIMENSION = re.compile(r"(d|dim|dimension|f|feature|x|attr|attribute)[ _.]?\d+", re.I)
_LABEL_OR_ID = re.compile(r"(id|index|row|unnamed|label|category|class|group)[\W\d_]*", re.I)


class Pools(NamedTuple):
    """The places in the domain of the items that may be examples, and that may be probes."""

    examples: tuple[int, ...]
    probes: tuple[int, ...]


def roles_in(domain: Domain, column: str) -> list[str]:
    return [ROLES[text.casefold()] for text in domain.texts(column)]


def pools_of(domain: Domain, column: str) -> Pools:
    roles = list(enumerate(roles_in(domain, column)))
    return Pools(
        examples=tuple(place for place, role in roles if role in (EXAMPLE, BOTH)),
        probes=tuple(place for place, role in roles if role in (PROBE, BOTH)),
    )


def named_columns(spec: Spec) -> list[str]:
    """Those of every own rule. One that nobody sits may still give another's labels away."""
    keys = "label_column", "role_column"
    return [rule[key] for rule in spec.rules for key in keys if rule.get(key)]


def withheld_columns(spec: Spec, domain: Domain) -> list[str]:
    """The columns of a picture table that learners must not see. Raises `SpecError`."""
    if not spec.attribute_columns:
        return named_columns(spec)
    for name in spec.attribute_columns:
        if not domain.heading(name) and name.casefold() != "none":
            problem = f"Your table has no column “{name}”. Use some of: {', '.join(domain.table)}."
            raise SpecError({"attribute_columns": problem})
        if domain.heading(name) and (gap := domain.first_without_number(name)):
            raise SpecError({"attribute_columns": f"“{name}” has no number for {gap}. Add it."})
    chosen = set(map(domain.heading, [*spec.attribute_columns, *_ranged_columns(spec)]))
    return [*named_columns(spec), *(name for name in domain.table if name not in chosen)]


def doubtful_attributes(spec: Spec, domain: Domain) -> list[str]:
    """Those that look like spare labels or ids, unless the study lists its attributes."""
    return [
        name
        for name, values in domain.attributes.items()
        if not (spec.attribute_columns or name in _ranged_columns(spec))
        and not _DIMENSION.fullmatch(name)
        and (len(set(values)) == 2 < len(values) or _LABEL_OR_ID.fullmatch(name))
    ]


def _ranged_columns(spec: Spec) -> list[str]:
    on_pictures = (rule for rule in spec.rules if rule.get("domain") == "pictures")
    return [rule["attribute"] for rule in on_pictures if rule.get("attribute")]


def check_structure(spec: Spec, task: Task, domain: Domain) -> None:
    """Raises `SpecError` with the first fault, and its column's name."""
    for fault in _faults(spec, task, domain):
        raise SpecError({"rules": f"{task.name}: {fault}"})


def _faults(spec: Spec, task: Task, domain: Domain) -> Iterator[str]:
    """Each check counts on those before it having passed."""
    labels = task.rule.column if isinstance(task.rule, LabelColumn) else ""
    for column in filter(None, (labels, task.role_column)):
        if not domain.heading(column):
            yield f"your table has no column “{column}”. Use one of: {', '.join(domain.table)}."
    if labels:
        yield from _label_faults(domain, labels)
    if task.role_column:
        yield from _role_faults(spec, task, domain)
    if labels:
        yield from _missing_labels(domain, labels, task.role_column)
    if task.rule and task.role_column:
        truth = task.rule.labels(domain)
        if len({truth[place] for place in pools_of(domain, task.role_column).examples}) < 2:
            yield (
                f"the examples that the column “{task.role_column}” allows are all in one group. "
                "Allow some from each."
            )


def _label_faults(domain: Domain, column: str) -> Iterator[str]:
    values = LabelColumn(column).values(domain)
    if len(values) != 2:
        some = [shown(value) for value in values[:VALUES_SHOWN]]
        if len(values) > VALUES_SHOWN:
            some.append("others")
        held = f"{counted(len(values), 'value')} ({listed(some)})" if values else "no value"
        yield (
            f"the column “{column}” holds {held}, and labels need exactly two. "
            "For a probe that has no true label, leave its cell empty."
        )


def _role_faults(spec: Spec, task: Task, domain: Domain) -> Iterator[str]:
    column = task.role_column
    for item, text in zip(domain.items, domain.texts(column), strict=True):
        if text.casefold() not in ROLES:
            role = f"the role {shown(text)}" if text else "no role"
            yield (
                f"the column “{column}” gives {domain.name_of(item)} {role}. "
                f"Use {listed((EXAMPLE, PROBE, BOTH, NEITHER), 'or')}."
            )
    examples, probes = pools_of(domain, column)
    if not examples or not probes:
        role = PROBE if examples else EXAMPLE
        yield f"the column “{column}” allows no {role}s. Give some pictures the role {role}."
    if spec.sampling != "distinct":
        return
    n, shortages = max(spec.sizes), []
    if n > len(examples):
        shortages.append(f"{counted(len(examples), 'example')}, and the largest sample needs {n}")
    taken = min(n, len({*examples} & {*probes}))
    if spec.probes > len(probes) - taken:
        less = f", of which a sample may take {taken} as examples" if taken else ""
        shortages.append(f"{counted(len(probes), 'probe')}{less}, and the study asks {spec.probes}")
    if shortages:
        yield (
            f"the column “{column}” allows {'; it allows '.join(shortages)}. No item may repeat, "
            "so allow more, or use smaller sizes and fewer questions."
        )


def _missing_labels(domain: Domain, column: str, role_column: str) -> Iterator[str]:
    truth = LabelColumn(column).labels(domain)
    examples = pools_of(domain, role_column).examples if role_column else range(len(truth))
    where = f"“{role_column}”" if role_column else "a column of roles"
    for place in examples:
        if not truth[place]:
            yield (
                f"the column “{column}” gives {domain.name_of(domain.items[place])} no label, and "
                f"an example needs one. Add it, or give that picture the role {PROBE} in {where}."
            )
