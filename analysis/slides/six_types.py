"""How the class did on the six types of Shepard, Hovland and Jenkins, and the published order."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.slides import parts
from analysis.slides.class_results import ClassResults
from analysis.slides.slide import Slide, body
from humanlab_core.stats.six_types import PUBLISHED, published_order


def six_type_slides(found: ClassResults) -> Iterator[Slide]:
    errors = {
        task.shj_type: error
        for name, task in found.spec.used_tasks.items()
        if task.shj_type and (error := found.of_class("error_both", name))
    }
    if len(errors) < 2:
        return
    bars = [
        parts.bar_of(_("Type %(numeral)s") % {"numeral": numeral}, errors[numeral], parts.right)
        for numeral in PUBLISHED
        if numeral in errors
    ]
    captions = [
        _("The published order, easiest first: %(order)s.") % {"order": published_order(errors)},
        _("Shepard, Hovland and Jenkins (1961); Nosofsky and others (1994)."),
    ]
    notes = [
        _("Their participants learned from feedback, so only the order can be compared."),
        _("Where intervals overlap widely, a difference may be chance."),
    ]
    if not found.spec.shuffle_features:
        notes.append(_("A type may owe its place to how striking its features are."))
    headline = _("New items right, for each type of rule")
    yield Slide("six-types", _("Figures"), headline, body("bars", bars=bars), captions, notes)
