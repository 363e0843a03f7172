"""A study's domains, and the true labels that its rules give them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from humanlab_core.design.random_labels import every_rotation
from humanlab_core.design.spec import Spec
from humanlab_core.design.structures import Pools, check_structure, pools_of, withheld_columns
from humanlab_core.design.tasks import Task
from humanlab_core.design.value_checks import SpecError
from humanlab_core.stimuli.domains import (
    Domain,
    Kinds,
    LabelColumn,
    Range,
    UpperHalf,
    rearrangements,
)
from humanlab_core.stimuli.figures import figure_domain
from humanlab_core.stimuli.numbers import number_domain
from humanlab_core.stimuli.shapes import shape_domain
from humanlab_core.stimuli.words import builtin_words, word_domain

# Each takes the study's language.
BUILTIN_DOMAINS: dict[str, Callable[[str], Domain]] = {
    "shapes": lambda language: shape_domain(),
    "words": lambda language: word_domain(builtin_words(language)),
    "numbers": lambda language: number_domain(),
    "figures": lambda language: figure_domain(),
}


@dataclass(frozen=True)
class Materials:
    tasks: Mapping[str, Task]
    domains: Mapping[str, Domain]

    @property
    def used_domains(self) -> dict[str, Domain]:
        """Without any upload that no task draws on."""
        return {task.domain: self.domains[task.domain] for task in self.tasks.values()}

    def domain_of(self, task: str) -> Domain:
        return self.domains[self.tasks[task].domain]

    def rule_of(self, task: str) -> Range | Kinds | LabelColumn | None:
        """The task's rule, with any ends as numbers, or None for random labels."""
        rule = self.tasks[task].rule
        return rule.as_range(self.domain_of(task)) if isinstance(rule, UpperHalf) else rule

    def rule_in_draw(
        self, task: str, kinds: Sequence[str] | None
    ) -> Range | Kinds | LabelColumn | None:
        """`kinds` are those of a draw's sample, if the study shuffles the figures' features."""
        return Kinds(tuple(kinds)) if kinds else self.rule_of(task)

    @cached_property
    def labels(self) -> dict[str, tuple[int, ...]]:
        """For each stability task, the true label of every item of its domain, or 0 for none."""
        return {
            name: task.rule.labels(self.domain_of(name))
            for name, task in self.tasks.items()
            if task.rule
        }

    @cached_property
    def pools(self) -> dict[str, Pools]:
        """For each task that has a column of roles."""
        return {
            name: pools_of(self.domain_of(name), task.role_column)
            for name, task in self.tasks.items()
            if task.role_column
        }

    @property
    def bounded_tasks(self) -> list[str]:
        """The bounds on error need examples and probes that are drawn from all the items."""
        return [task for task in self.labels if task not in self.pools]


def shuffled_rules(spec: Spec, task: str) -> list[Kinds]:
    """The rules among which each draw chooses. None unless the task's features are shuffled."""
    rule = spec.used_tasks[task].rule
    return rearrangements(rule) if spec.shuffle_features and isinstance(rule, Kinds) else []


@cache
def builtin_domain(name: str, language: str) -> Domain:
    return BUILTIN_DOMAINS[name](language)


def assemble_materials(spec: Spec, own: Mapping[str, Domain] | None = None) -> Materials:
    """The built-in domains, or a lab's `own` in their place. Raises `SpecError` on a misfit."""
    domains, own = {}, dict(own or {})
    if "pictures" in own:
        own["pictures"] = own["pictures"].withholding(withheld_columns(spec, own["pictures"]))
    for task in spec.used_tasks.values():
        if task.domain in own:
            domains[task.domain] = own[task.domain]
        elif task.domain in BUILTIN_DOMAINS:
            domains[task.domain] = builtin_domain(task.domain, spec.language)
        else:
            raise SpecError({"pictures": f"{task.name} needs your own pictures. Add a set."})
        check_fit(spec, task, domains[task.domain])
    return Materials(spec.used_tasks, domains)


def check_fit(spec: Spec, task: Task, domain: Domain) -> None:
    if isinstance(task.rule, Range | UpperHalf):
        check_range(task, task.rule, domain)
    check_structure(spec, task, domain)
    needed = max(spec.sizes) + (spec.probes if task.rule else 0)
    if spec.several_random_blocks and not task.rule:
        needed = max(
            sum(n for name, n in blocks if name == task.name) for blocks in every_rotation(spec)
        )
    if spec.sampling == "distinct" and needed > len(domain.items):
        parts = "the largest size and the questions" if task.rule else "a student’s sizes"
        problem = (
            f"Without repeats, {task.name} needs {needed} {task.domain}, and there are "
            f"{len(domain.items)}. Make {parts} add up to no more, or set `sampling` so that "
            "items may repeat (iid)."
        )
        raise SpecError({"sizes": problem})


def check_range(task: Task, rule: Range | UpperHalf, domain: Domain) -> None:
    values = domain.attributes.get(rule.attribute)
    if values is None:
        problem = f"{task.name}: the {task.domain} have no attribute `{rule.attribute}`."
        if rule.attribute in domain.columns:
            gap = domain.first_without_number(rule.attribute)
            cause = "holds labels or roles" + (f", or has no number for {gap}" if gap else "")
            problem += f" That column {cause}."
        if domain.attributes:
            problem += f" Use one of: {', '.join(domain.attributes)}."
        raise SpecError({"rules": problem})
    if len(set(rule.labels(domain))) == 1:
        problem = (
            f"{task.name} gives all {task.domain} the same label: `{rule.attribute}` runs "
            f"from {min(values):g} to {max(values):g}. The rule must split them."
        )
        raise SpecError({"rules" if task.difficulty is None else "tasks": problem})
