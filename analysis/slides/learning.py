"""How the class's guesses changed in training with feedback, beside two machines'."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.machines.learning_curves import curves_of
from analysis.results.drawn_curves import Dot, Line, draw
from analysis.slides.class_results import ClassResults
from analysis.slides.slide import Slide
from humanlab_core.stats.disclosure import FEWEST_IN_A_SCORE
from humanlab_core.stats.learning import StagePoint


def learning_slides(found: ClassResults) -> Iterator[Slide]:
    if not (found.spec.ever_gives_feedback and found.is_large_enough):
        return
    if (curves := curves_of(found.study)) is None:
        return
    shown = [point for point in curves.students if point.students >= FEWEST_IN_A_SCORE]
    if len(shown) < 2:
        return
    stages = {point.stage for point in shown}
    dots = {
        name: [Dot(point.stage, 1 - point.estimate) for point in curve if point.stage in stages]
        for name, curve in curves.machines.items()
    }
    lines = [
        Line(_("The class"), "circle", list(map(_dot, shown))),
        Line(_("Machine: one cut"), "square", dots["threshold"]),
        Line(_("Machine: nearest example"), "diamond", dots["nearest"]),
    ]
    sure = all(dot.interval for dot in lines[0].dots)
    caption = _("The machines met the same examples in the same order.") + " "
    caption += (
        _("Thin lines: intervals (95%).")
        if sure
        else _("There are too few answers to say how sure it is.")
    )
    notes = [
        _("In round 1, each guess is a test on a new item. After that, memory is enough."),
        _("Where intervals overlap widely, a difference may be chance."),
    ]
    if found.spec.ever_blocks_examples:
        notes.insert(1, _("Where one group came after the other, repeating the last was enough."))
    topic = _("Over all the rules") if found.spec.tasks else _("Random labels")
    yield Slide("learning", topic, _("Learning from feedback"), draw(lines), [caption], notes)


def _dot(point: StagePoint) -> Dot:
    if point.low is None or point.high is None:
        return Dot(point.stage, 1 - point.estimate)
    return Dot(point.stage, 1 - point.estimate, (1 - point.high, 1 - point.low))
