"""The class against machine learners that were given the same samples."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, floor

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from analysis.slides import parts
from analysis.slides.class_results import ClassResults
from analysis.slides.percentages import percent
from analysis.slides.slide import Slide, body
from humanlab_core.stats.disclosure import Score
from questionnaire.studies.rule_wording import TRANSLATED

RIVALS = ("threshold", "interval", "nearest")
RULES_A_SLIDE = 7

# By column's heading, the error on each rule.
Columns = Mapping[str, Sequence[Score | None]]


def machine_slides(found: ClassResults) -> Iterator[Slide]:
    errors = [error for task in found.spec.tasks if (error := found.of_class("error_both", task))]
    saved = [name for name, answered in found.saved.items() if answered]
    slides = ceil(len(errors) / RULES_A_SLIDE)
    for part in range(slides):
        rows = errors[part * len(errors) // slides : (part + 1) * len(errors) // slides]
        key = f"machines-part{part + 1}" if part else "machines"
        yield _builtin_slide(found, key, rows)
        for place, start in enumerate(range(0, len(saved), len(RIVALS)), start=2):
            yield _saved_slide(found, f"{key}-{place}", rows, saved[start : start + len(RIVALS)])


def _builtin_slide(found: ClassResults, key: str, errors: Sequence[Score]) -> Slide:
    columns = {
        parts.learner_name(learner): [found.of_machine(learner, error) for error in errors]
        for learner in RIVALS
    }
    captions = [
        _("New items right, after the very same examples."),
        _("The machines forget nothing, and are given exact measurements of each item."),
    ]
    notes = [
        _(
            "One cut splits a scale in two. One range picks a stretch of it. Both fit the "
            "examples as well as they can. The third copies the label of the most similar "
            "example."
        ),
        _(
            "Ask where a machine fails, and why: it can only find the kind of rule that it "
            "looks for."
        ),
        _("A gap of a few points may be chance."),
    ]
    topic, headline = _("People and machines"), _("The class against three machines")
    return Slide(key, topic, headline, _table(found, errors, columns), captions, notes)


def _saved_slide(
    found: ClassResults, key: str, errors: Sequence[Score], names: Sequence[str]
) -> Slide:
    columns = {
        _("Machine: %(name)s") % {"name": name}: [found.of_saved(name, error) for error in errors]
        for name in names
    }
    captions = [_("New items right, after the very same examples.")]
    # Rounded down, so that nearly all is never shown as 100%.
    shares = "; ".join(
        f"{name} {percent(floor(100 * found.saved[name]) / 100)}"
        for name in names
        if found.saved[name] < 1
    )
    if shares:
        answered = _("Unanswered questions are left out. Share answered: %(shares)s.")
        captions.append(answered % {"shares": shares})
    notes = [_("A gap of a few points may be chance.")]
    topic, headline = _("People and machines"), _("The class against other machines")
    return Slide(key, topic, headline, _table(found, errors, columns), captions, notes)


def _table(found: ClassResults, errors: Sequence[Score], machines: Columns) -> SafeString:
    """A row for each rule, and a column for the class and for each machine."""
    names = [TRANSLATED.title(found.spec.used_tasks[str(error.task)]) for error in errors]
    shares = [
        [parts.right(error.estimate) if error else None for error in row]
        for row in zip(errors, *machines.values(), strict=True)
    ]
    rows = list(zip(names, shares, strict=True))
    return body("machines", machines=list(machines), rows=rows)
