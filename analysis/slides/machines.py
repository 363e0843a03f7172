"""Which model explains the class: the Machines page's comparison, rule by rule."""

from collections.abc import Iterator, Sequence
from math import ceil, exp

from django.utils.translation import gettext as _

from analysis.machines.comparing import current_comparison, first_draws
from analysis.results.shown import counted_blocks
from analysis.slides.class_results import ClassResults
from analysis.slides.parts import whole
from analysis.slides.slide import Slide, body
from humanlab_core.models.comparison import ModelComparison
from humanlab_core.models.fitting import BUILT_IN
from questionnaire.studies.rule_wording import TRANSLATED

RULES_A_SLIDE, SAVED_A_SLIDE = 7, 3


def machine_slides(found: ClassResults) -> Iterator[Slide]:
    rules = [
        task
        for task in found.spec.tasks
        if found.of_class("error_both", task) or found.of_class("stability", task)
    ]
    if not rules:
        return
    comparison = current_comparison(found.study, found.spec.tasks)[1]
    caption = _caption(found)
    compared = {row.model for row in comparison.rows if row.task in rules}
    saved = sorted(compared.difference(BUILT_IN))
    # Saved machines stand beside the built-in model that leads.
    leader = next(name for name in comparison.of_task(None) if name in BUILT_IN[1:])
    further = [
        [leader, *saved[at : at + SAVED_A_SLIDE]] for at in range(0, len(saved), SAVED_A_SLIDE)
    ]
    slides = ceil(len(rules) / RULES_A_SLIDE)
    for part in range(slides):
        rows = rules[part * len(rules) // slides : (part + 1) * len(rules) // slides]
        key = f"machines-part{part + 1}" if part else "machines"
        yield _slide(found, comparison, key, rows, BUILT_IN[1:], caption)
        for place, models in enumerate(further, start=2):
            yield _slide(found, comparison, f"{key}-{place}", rows, models, caption)


def _caption(found: ClassResults) -> str:
    caption = _(
        "The chance that each model gave to the class’s own answers. A coin gives 50 in 100."
    )
    draws = first_draws(found.study)
    if draws.used == draws.out_of:
        return caption
    some = counted_blocks(found.study).filter(draws.blocks).values("participant").distinct()
    counts = {"some": whole(some.count()), "students": whole(found.students)}
    return caption + " " + _("This uses %(some)s of the %(students)s students.") % counts


def _slide(
    found: ClassResults,
    comparison: ModelComparison,
    key: str,
    rules: Sequence[str],
    models: Sequence[str],
    caption: str,
) -> Slide:
    """A row for each rule. exp(−log loss) keeps the models' order, and reads as a percentage."""
    rows = []
    for task in rules:
        scores = map(comparison.of_task(task).get, models)
        cells = [(exp(-row.log_loss), row.best) if row else (None, False) for row in scores]
        rows.append((TRANSLATED.title(found.spec.used_tasks[task]), cells))
    if best := comparison.best(None):
        headline = _("The best account of the class: %(model)s") % {"model": _name(best)}
    else:
        headline = _("This class cannot tell which model is best")
    captions = [caption]
    if any(comparison.best(task) in models for task in rules):
        captions.append(_("★ marks a clear winner on that task."))
    notes = [
        _(
            "A rule is a cut or a range on one scale. A prototype is each group’s average. "
            "Exemplars are the examples themselves, remembered one by one."
        ),
        _("The machines forget nothing, and are given exact measurements of each item."),
    ]
    table = body("machines", machines=list(map(_name, models)), rows=rows)
    return Slide(key, _("People and machines"), headline, table, captions, notes)


def _name(model: str) -> str:
    names = {
        "guess": _("Guessing"),
        "majority": _("Always the bigger group"),
        "rule": _("A rule"),
        "prototype": _("A prototype"),
        "exemplar": _("Exemplars"),
    }
    return names.get(model) or _("Machine: %(name)s") % {"name": model}
