"""The dashboard's parts on category structures: the six types' order, and transfer sets."""

from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q

from analysis.queries import trial_columns
from humanlab_core.design.spec import Spec
from humanlab_core.phrases import counted, listed
from humanlab_core.stats.averages import Average, averages
from humanlab_core.stats.six_types import (
    PUBLISHED,
    TypeOrder,
    in_steps,
    order_of_types,
    published_order,
)
from humanlab_core.stimuli.domains import LabelColumn
from humanlab_core.trials.table import Trials
from questionnaire.models import Study
from questionnaire.steps.screens import picture_address
from questionnaire.studies.stored_materials import materials_of


class ItemRow(NamedTuple):
    """`shares` are of answers +1: to the item as a probe and, with recall, as an example."""

    address: str
    name: str
    label: str
    shares: list[Average | None]


class ItemTable(NamedTuple):
    title: str
    positive: str
    rows: list[ItemRow]


def structures_context(study: Study, trials: Trials) -> dict[str, Any]:
    return {"six_types": six_types(study.spec, trials), "item_tables": item_tables(study)}


def six_types(spec: Spec, trials: Trials) -> dict[str, Any] | None:
    """None until two types have answers."""
    if sum(bool(task.shj_type) for task in spec.used_tasks.values()) < 2:
        return None
    order = order_of_types(trials)
    if len(order.errors) < 2:
        return None
    answered = [numeral for numeral in PUBLISHED if numeral in order.errors]
    return {
        "ours": in_steps({each: order.errors[each].estimate for each in answered}),
        "published": published_order(answered),
        "verdict": verdict(order),
        "rows": [(each, order.errors[each], PUBLISHED[each].error) for each in answered],
    }


def verdict(order: TypeOrder) -> str:
    if not order.pairs:
        return "The published order holds these types about equally hard."
    agreeing, opposite = len(order.agreeing), len(order.opposite)
    sentence = (
        f"Of the {counted(len(order.pairs), 'pair')} of types that the published order separates, "
        f"the class clearly agrees on {agreeing or 'none'}"
    )
    if opposite:
        sentence += f", and clearly reverses {listed(f'{a} < {b}' for a, b in order.opposite)}"
    if agreeing + opposite < len(order.pairs):
        return f"{sentence}. The rest may be chance."
    return f"{sentence}."


def item_tables(study: Study) -> list[ItemTable]:
    """One for each task with a column of roles."""
    tasks = [name for name, task in study.spec.used_tasks.items() if task.role_column]
    return [item_table(study, task) for task in tasks]


def item_table(study: Study, task: str) -> ItemTable:
    """From the full side, which studied the whole sample. Each draw weighs one."""
    materials = materials_of(study)
    domain, rule = materials.domain_of(task), materials.rule_of(task)
    positive, negative = rule.values(domain) if isinstance(rule, LabelColumn) else ("+1", "−1")
    columns = trial_columns(study, items=True, among=Q(task=task, side="full"))

    def shares(kind: str) -> dict[int, Average]:
        rows = columns["included"] & (columns["kind"] == kind)
        places = np.array([domain.index[item] for item in columns["item"][rows]], int)
        return averages(columns["response"][rows] == 1, by=places, over=columns["draw"][rows])

    kinds = ["stability", "recall"] if study.spec.recall else ["stability"]
    by_kind = [shares(kind) for kind in kinds]
    names = {1: positive, -1: negative, 0: ""}
    rows = [
        ItemRow(picture_address(item), domain.name_of(item), names[label], found)
        for place, (item, label) in enumerate(
            zip(domain.items, materials.labels[task], strict=True)
        )
        if any(found := [of_kind.get(place) for of_kind in by_kind])
    ]
    return ItemTable(materials.tasks[task].title, positive, rows)
