"""A study's slides in order, kept for as long as what they show is unchanged."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils import translation
from django.utils.translation import gettext as _

from analysis.results.changes import digest, remembered, version_of
from analysis.slides.bounds import bound_slides
from analysis.slides.class_results import ClassResults
from analysis.slides.coin_flips import coin_flip_slides
from analysis.slides.findings import finding_slides
from analysis.slides.learning import learning_slides
from analysis.slides.machines import machine_slides
from analysis.slides.overfitting import overfitting_slides
from analysis.slides.parts import whole
from analysis.slides.quotes import Quotes, picked_quotes, quote_slides
from analysis.slides.rules import rule_slides
from analysis.slides.six_types import six_type_slides
from analysis.slides.slide import Slide, body
from analysis.slides.stability import stability_slides
from humanlab_core.stats.disclosure import FEWEST_IN_A_CLASS
from questionnaire.models import Study


@dataclass(frozen=True)
class Deck:
    version: str  # of what the slides show
    slides: list[Slide]


def _version(study: Study) -> object:
    """A withdrawal or an exclusion shows at once, and a late answer costs nothing."""
    return version_of(study, only_what_counts=True), picked_quotes(study)


@remembered(_version)
def deck_of(study: Study) -> Deck:
    with translation.override(study.spec.language):
        slides = list(_in_order(ClassResults(study), picked_quotes(study)))
    return Deck(digest(slides), slides)


def _in_order(found: ClassResults, quotes: Quotes) -> Iterator[Slide]:
    yield _opening(found)
    for task in found.spec.tasks:
        yield from rule_slides(found, task)
        yield from quote_slides(found, task, quotes)
    yield from six_type_slides(found)
    yield from stability_slides(found)
    yield from coin_flip_slides(found)
    for task in dict.fromkeys(found.spec.rademacher):
        yield from quote_slides(found, task, quotes)
    yield from overfitting_slides(found)
    yield from learning_slides(found)
    yield from machine_slides(found)
    yield from bound_slides(found)
    if found.is_large_enough:
        yield from finding_slides(found)


def _opening(found: ClassResults) -> Slide:
    """It gives nothing away, since it may be opened in front of the hall before the reveal."""
    if found.is_large_enough:
        counts = {"students": whole(found.students), "answers": whole(found.answers)}
        told = _("%(students)s students, %(answers)s answers") % counts
    else:
        told = _(
            "With fewer than %(fewest)s students, the slides show the rules and no answers."
        ) % {"fewest": FEWEST_IN_A_CLASS}
    notes = [
        _("Move with the arrow keys, a clicker or a tap. Allow about half a minute a slide."),
        _("Answers given after the reveal, and those of excluded students, are left out."),
    ]
    topic = _("What this class did")
    return Slide("title", topic, found.study.title, body("text", text=told), notes=notes)
