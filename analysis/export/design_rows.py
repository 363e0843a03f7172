"""What an export says of the study itself: its tasks, its items and its settings."""

import hashlib
import hmac
import math
from collections.abc import Iterator
from typing import Any

from analysis.export.codebook import Row
from analysis.export.declarations import EXPORTED_SETTINGS, exportable
from humanlab_core.design.structures import BOTH, roles_in
from humanlab_core.stimuli.domains import Kinds, LabelColumn, Range
from questionnaire.models import Study
from questionnaire.studies.stored_materials import materials_of


def tasks(study: Study) -> Iterator[Row]:
    for name, task in study.spec.used_tasks.items():
        rule = materials_of(study).rule_of(name)
        span: Row = None, None, None
        if isinstance(rule, Range):
            ends = (end if math.isfinite(end) else None for end in (rule.low, rule.high))
            span = rule.attribute, *ends
        yield (
            *(name, task.kind, task.domain, *span),
            " ".join(rule.kinds) if isinstance(rule, Kinds) else None,
            rule.column if isinstance(rule, LabelColumn) else None,
            *(task.role_column or None, task.title, task.difficulty),
        )


def labels(study: Study) -> Iterator[Row]:
    materials = materials_of(study)
    for name, task in materials.tasks.items():
        if not (isinstance(task.rule, LabelColumn) or task.role_column):
            continue
        domain = materials.domain_of(name)
        values = task.rule.values(domain) if isinstance(task.rule, LabelColumn) else []
        categories = dict(zip((1, -1), values, strict=False))
        roles = (
            roles_in(domain, task.role_column) if task.role_column else [BOTH] * len(domain.items)
        )
        for item, label, role in zip(domain.items, materials.labels[name], roles, strict=True):
            yield name, item, domain.name_of(item), label or None, categories.get(label), role


def items(study: Study) -> Iterator[Row]:
    for domain in study.materials.order_by("name").values(*exportable("Material")):
        for place, item in enumerate(domain["items"]):
            cells = [(attribute, values[place]) for attribute, values in domain["attributes"]]
            for attribute, value in cells or [(None, None)]:
                yield domain["name"], item, domain["file_names"].get(item), attribute, value


def identifier(study: Study) -> str:
    """Tells studies apart, even namesakes on two servers, and survives a backup and a restore.

    Its key is made of what no export holds, so trying out dates cannot find the study's own.
    """
    key = f"{study.join_code}/{study.spec.seed}"
    return hmac.new(key.encode(), str(study.created_at.timestamp()).encode(), "sha256").hexdigest()


def short_identifier(study: Study) -> str:
    """What the exports of release 1.1.0 call the study."""
    text = f"{study.pk}/{int(study.created_at.timestamp())}"
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def settings(study: Study) -> dict[str, Any]:
    return {key: getattr(study.spec, key) for key in EXPORTED_SETTINGS}
