"""Tasks and their rules in words: the same for slides, phones, coders and the methods paragraph."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from humanlab_core.design.figure_wording import kinds_in_words
from humanlab_core.design.materials import Materials
from humanlab_core.design.tasks import Task
from humanlab_core.phrases import listed
from humanlab_core.stimuli.domains import Kinds, LabelColumn, Range, UpperHalf
from humanlab_core.stimuli.figures import KINDS


@dataclass(frozen=True)
class Wording:
    """In English, unless given a way to translate a message and to localise a number's digits."""

    translate: Callable[[str], str] = str
    localise: Callable[[str], str] = str

    def title(self, task: Task) -> str:
        """The task's own title, which is translated if the task is built in."""
        _ = self.translate
        if not task.is_builtin:
            return task.title
        if task.shj_type:
            return _("Figures, type %(numeral)s") % {"numeral": task.shj_type}
        items = {
            "shapes": _("Shapes"),
            "words": _("Words"),
            "numbers": _("Numbers"),
            "pictures": _("Pictures"),
            "figures": _("Figures"),
        }.get(task.domain)
        title = {
            None: _("%(items)s, random labels"),
            "simple": _("%(items)s, simple"),
            "difficult": _("%(items)s, difficult"),
        }[task.difficulty]
        return title % {"items": items} if items else task.title

    def sides(
        self, materials: Materials, task: str, kinds: Sequence[str] | None = None
    ) -> tuple[str, str] | None:
        """What the items labelled +1 are, and those labelled −1. None for random labels.

        `kinds` are those of one draw, if the study shuffles the figures' features.
        """
        _ = self.translate
        rule = materials.rule_in_draw(task, kinds)
        if rule is None:
            return None
        if isinstance(rule, Kinds):
            return kinds_in_words(rule.kinds, _), kinds_in_words(set(KINDS) - set(rule.kinds), _)
        if isinstance(rule, LabelColumn):
            positive, negative = rule.values(materials.domain_of(task))
            if len(positive) == len(negative) == 1:  # It would be taken for a group's own letter.
                return _("one category that the researchers chose"), _("their other category")
            category = _("the researchers’ category “%(label)s”")
            return category % {"label": positive}, category % {"label": negative}
        length = {"length": self.number(rule.low)}
        in_plain_words = {
            "SSS": (_("the spikier shapes"), _("the smoother shapes")),
            "SSD": (_("the shapes in between"), _("the very spiky and the very smooth shapes")),
            "SWS": (_("words of %(length)s letters or more") % length, _("shorter words")),
            "SWD": (
                _("words with a more pleasant meaning"),
                _("words with a less pleasant meaning"),
            ),
            "SND": (
                _("numbers whose digits add up to an odd number"),
                _("numbers whose digits add up to an even number"),
            ),
        }
        if task in in_plain_words:
            return in_plain_words[task]
        return self.in_range(rule, materials.tasks[task].domain), _("all the others")

    def in_range(self, rule: Range, domain: str) -> str:
        _ = self.translate
        if math.isinf(rule.low):
            bounds = _("%(high)s or less")
        elif math.isinf(rule.high):
            bounds = _("%(low)s or more")
        else:
            bounds = "%(low)s" if rule.low == rule.high else _("from %(low)s to %(high)s")
        return _("those whose %(attribute)s is %(bounds)s") % {
            "attribute": self.attribute(domain, rule.attribute),
            "bounds": bounds % {"low": self.number(rule.low), "high": self.number(rule.high)},
        }

    def attribute(self, domain: str, name: str) -> str:
        """A researcher's own column keeps the name that they gave it."""
        _ = self.translate
        return {
            ("shapes", "alpha"): _("smoothness (on a scale from −8 to 8)"),
            ("words", "length"): _("number of letters"),
            ("words", "valence"): _("rating for pleasantness"),
            ("numbers", "value"): _("value"),
            ("numbers", "digit_sum_parity"): _("sum of digits (0 for even, 1 for odd)"),
            ("figures", "square"): _("shape (0 for a triangle, 1 for a square)"),
            ("figures", "large"): _("size (0 for small, 1 for large)"),
            ("figures", "filled"): _("inside (0 for hollow, 1 for filled)"),
        }.get((domain, name), name.replace("_", " "))

    def number(self, value: float) -> str:
        return self.localise(f"{value:.10g}").replace("-", "−")


ENGLISH = Wording()


def definition(task: Task) -> str:
    """Exactly which items are labelled +1, in English and without the study's materials.

    >>> from humanlab_core.design.tasks import TASKS
    >>> definition(TASKS["SNS"])
    'among the numbers, those whose value is 161 or more'
    """
    match task.rule:
        case Range() as rule:
            return f"among the {task.domain}, {ENGLISH.in_range(rule, task.domain)}"
        case UpperHalf(attribute):
            measure = ENGLISH.attribute(task.domain, attribute)
            return f"the upper half of the {task.domain} by {measure}"
        case LabelColumn(column):
            return f"{task.domain} by their label in the column “{column}”"
        case Kinds(kinds) if set(kinds) < set(KINDS):
            return kinds_in_words(kinds)
        case Kinds(kinds):  # An edited export may name any.
            return f"{task.domain} of the kinds {listed(kinds)}"
    return f"{task.domain} with random labels"
