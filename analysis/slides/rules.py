"""For each task with a rule: its examples, and then the rule with how the class did."""

from collections.abc import Iterator
from random import Random

from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from analysis.slides import parts
from analysis.slides.class_results import ClassResults
from analysis.slides.percentages import percent
from analysis.slides.slide import Slide, body
from humanlab_core.design.draws import Labelled
from humanlab_core.design.figure_wording import type_in_words
from humanlab_core.design.materials import shuffled_rules
from humanlab_core.stats.disclosure import Score
from humanlab_core.stimuli.domains import Kinds, Range, kinds_of
from questionnaire.studies.rule_wording import TRANSLATED

# To stay within ten minutes, a study with more rules than these gives each fewer slides.
MOST_WITH_EXAMPLES = 6
IN_A_GROUP, SAMPLES_TRIED = 6, 60


def rule_slides(found: ClassResults, task: str) -> Iterator[Slide]:
    topic, count = TRANSLATED.title(found.spec.used_tasks[task]), len(found.spec.tasks)
    error = found.of_class("error_both", task)
    if count <= MOST_WITH_EXAMPLES:
        yield _examples(found, task, topic)
    yield _rule(found, task, topic, error)


def _examples(found: ClassResults, task: str, topic: str) -> Slide:
    if not found.spec.used_tasks[task].is_builtin:  # A researcher's title may give the rule away.
        topic = _("Rule %(number)s") % {"number": found.spec.tasks.index(task) + 1}
    everything = _groups(found, task)
    if found.spec.used_tasks[task].shj_type:  # The rule shows only if every kind does.
        studied, everything = None, [items[:IN_A_GROUP] for items in everything]
    else:
        studied = _studied(found, task)
    groups = studied or [Random(task).sample(of, min(len(of), IN_A_GROUP)) for of in everything]
    names = _("One group"), _("The other group")
    shown = _panels(found, task, list(map(parts.Group, names, groups)))
    if studied:
        caption = _("From one of the sets that this class studied.")
    else:
        caption = _("Examples like those in the study.")
    notes = [_("Ask the hall for the rule, and take two guesses."), _rule_in_a_line(found, task)]
    return Slide(f"{task}-examples", topic, _("What was the rule?"), shown, [caption], notes)


def _panels(found: ClassResults, task: str, groups: list[parts.Group]) -> SafeString:
    return body(
        "groups",
        groups=groups,
        display=found.materials.domain_of(task).display,
        names=[group.name for group in groups],
        items=[item for group in groups for item in group.items],
    )


def _studied(found: ClassResults, task: str) -> list[list[str]] | None:
    """The two groups of the sample that shows both best."""
    if not found.is_large_enough:
        return None
    blocks = found.blocks.filter(task=task).order_by("pk")
    samples = blocks.values_list("examples", flat=True)[:SAMPLES_TRIED]

    def groups(sample: Labelled) -> list[list[str]]:
        label_of = dict(zip(sample["items"], sample["labels"], strict=True))
        return [[i for i in label_of if label_of[i] == label][:IN_A_GROUP] for label in (1, -1)]

    best = max(map(groups, samples), key=lambda both: (min(map(len, both)), both), default=None)
    return best if best and all(best) else None


def _groups(found: ClassResults, task: str) -> list[list[str]]:
    """All the items labelled +1, and all those labelled −1."""
    pairs = list(
        zip(found.materials.domain_of(task).items, found.materials.labels[task], strict=True)
    )
    return [[item for item, label in pairs if label == wanted] for wanted in (1, -1)]


def _sides(found: ClassResults, task: str) -> tuple[str, str]:
    sides = TRANSLATED.sides(found.materials, task)
    assert sides
    return sides


def _rule_in_a_line(found: ClassResults, task: str) -> str:
    one, other = _sides(found, task)
    return _("One group: %(one)s. The other: %(other)s.") % {"one": one, "other": other}


def _rule(found: ClassResults, task: str, topic: str, error: Score | None) -> Slide:
    domain, rule = found.materials.domain_of(task), found.materials.rule_of(task)
    if isinstance(rule, Range):
        headline = _("The rule: %(group)s") % {"group": _sides(found, task)[0]}
        shown = _along_the_range(found, task, rule)
    elif isinstance(rule, Kinds):
        headline = type_in_words(found.spec.used_tasks[task].shj_type or "", _)
        kind_of = dict(zip(domain.items, kinds_of(domain), strict=True))
        one_a_kind = [{kind_of[item]: item for item in items} for items in _groups(found, task)]
        shown = _named(found, task, [list(items.values()) for items in one_a_kind])
    else:
        headline = _("The two categories")
        shown = _named(found, task, [parts.spread(of, IN_A_GROUP) for of in _groups(found, task)])
    captions = [f"{_headline(error)}."] if error else []
    if shuffled_rules(found.spec, task):
        captions.append(_("Each pair had a rule of this type, on features chosen by chance."))
    notes = [
        _("Ask who had found it, and who had another rule that also fitted their examples."),
        _("The groups’ letters differed between students, so do not name them."),
    ]
    return Slide(f"{task}-rule", topic, headline, _panels(found, task, shown), captions, notes)


def _named(found: ClassResults, task: str, groups: list[list[str]]) -> list[parts.Group]:
    return list(map(parts.Group, map(capfirst, _sides(found, task)), groups))


def _along_the_range(found: ClassResults, task: str, rule: Range) -> list[parts.Group]:
    """Items from end to end of the rule's attribute, parted where the label changes."""
    domain, (inside, outside) = found.materials.domain_of(task), _sides(found, task)
    ordered = sorted(zip(domain.attributes[rule.attribute], domain.items, strict=True))
    stretches = [
        (outside, [item for value, item in ordered if value < rule.low]),
        (inside, [item for value, item in ordered if rule.low <= value <= rule.high]),
        (outside, [item for value, item in ordered if value > rule.high]),
    ]
    shown = [
        parts.Group(capfirst(name), parts.spread(items, IN_A_GROUP))
        for name, items in stretches
        if items
    ]
    if len(shown) == 3:
        names = _("The other group"), _("One group"), _("The other group")
        shown = [
            parts.Group(name, parts.spread(items, 4))
            for name, (_side, items) in zip(names, stretches, strict=True)
        ]
    elif stretches[0][1]:  # Each group keeps the side that it had on the slide before.
        shown = [parts.Group(name, items[::-1]) for name, items in reversed(shown)]
    return shown


def _headline(error: Score) -> str:
    share = percent(parts.right(error.estimate))
    return _("The class got %(share)s of new items right") % {"share": share}
