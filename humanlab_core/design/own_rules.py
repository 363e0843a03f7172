"""A study's own rules: the [[rules]] tables of a study file."""

from dataclasses import dataclass
from typing import Annotated, Any

from humanlab_core.design.setting import Setting
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.design.value_checks import Name, Number, OneOf, Text, TomlTable
from humanlab_core.errors import InputError
from humanlab_core.stimuli.domains import LabelColumn, Range

MAX_RULES = 10
DOMAINS = list(dict.fromkeys(task.domain for task in TASKS.values()))
TASK_NAME = Name(r"[A-Z][A-Z0-9_]{0,15}", str.upper, "Name a task with up to 16 letters or digits")


@dataclass(frozen=True, kw_only=True)
class OwnRule:
    name: Annotated[str, Setting(TASK_NAME, "Name")]
    title: Annotated[str, Setting(Text(60), "Description")] = ""
    domain: Annotated[str, Setting(OneOf(DOMAINS), "Items")]
    attribute: Annotated[str, Setting(Text(100), "Attribute")] = ""
    low: Annotated[float | None, Setting(Number(-1e15, 1e15), "From")] = None
    high: Annotated[float | None, Setting(Number(-1e15, 1e15), "To")] = None
    label_column: Annotated[str, Setting(Text(100), "Column of labels")] = ""
    role_column: Annotated[str, Setting(Text(100), "Column of roles")] = ""

    def __post_init__(self) -> None:
        # The figures' tasks came after 1.0.0, so a lab's rule may already have such a name.
        if self.name in TASKS and TASKS[self.name].domain != "figures":
            raise InputError(f"{self.name} is a built-in task. Give your rule another name.")
        if (self.label_column or self.role_column) and self.domain != "pictures":
            raise InputError(
                f"Only your own pictures have columns of labels or roles, and {self.name} is on "
                f"{self.domain}. Choose pictures."
            )
        has_ends = self.low is not None or self.high is not None
        if self.label_column and (self.attribute or has_ends):
            raise InputError(f"Give {self.name} a `label_column` or a range, not both.")
        if not self.label_column and not self.attribute:
            raise InputError(f"Give {self.name} an `attribute` and its range, or a `label_column`.")
        if self.attribute and not has_ends:
            raise InputError(f"Give {self.name} a `low` end, a `high` end or both.")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise InputError(f"In {self.name}, `low` is above `high`. Swap them.")


RULE = TomlTable(OwnRule, "Write each rule as a [[rules]] table.")


def own_task(rule: dict[str, Any]) -> Task:
    bounds = {end: rule[end] for end in ("low", "high") if end in rule}
    title = rule.get("title") or rule["name"]
    column, roles = rule.get("label_column"), rule.get("role_column", "")
    labelling = LabelColumn(column) if column else Range(rule["attribute"], **bounds)
    return Task(rule["name"], title, rule["domain"], labelling, role_column=roles)
