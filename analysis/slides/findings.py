"""What the class found, what it could not tell, and what the paper says of each."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from analysis.slides.class_results import ClassResults
from analysis.slides.slide import BODY, CLASS, Box, Slide
from humanlab_core.figures.style import GRID, INK, MUTED
from humanlab_core.reporting.findings import Finding


def finding_slides(found: ClassResults) -> Iterator[Slide]:
    """A claim that the design cannot test is on neither slide."""
    tested = [each for each in found.results.findings if each.effect is not None]
    settled = [each for each in tested if each.verdict != "not enough data"]
    unsettled = [each for each in tested if each not in settled]
    paper = _("The paper: Vahdat and others (2015), with 307 students.")
    if settled:
        slide = _table("found", _("What this class found"), settled)
        slide.caption(_("This study is not an exact repeat of the paper’s."), paper)
        slide.notes = [
            _("Each of these passed a test that allows for asking several questions at once."),
            _("The paper read its findings from curves, with no tests. Its items were not ours."),
        ]
        yield slide
    if unsettled:
        slide = _table("not-told", _("What this class could not tell"), unsettled)
        slide.caption(_("This does not show that there is no difference."), paper)
        slide.notes = [
            _("With these answers, each effect could go either way."),
            _("Ask how many students it would take. Four times as many halve an interval."),
        ]
        yield slide


def _table(key: str, headline: str, findings: Sequence[Finding]) -> Slide:
    slide = Slide(key, _("This class and the paper"), headline)
    head, table = BODY.below(64)
    lanes, height = (14, 5, 5), min(table.height, 140 * len(findings))
    for box, name in zip(head.columns(*lanes, gap=30)[1:], _columns(), strict=True):
        slide.label(name, box, 38, colour=MUTED)
    rows = Box(table.x, table.y, table.width, height).rows(*[1] * len(findings))
    for finding, row in zip(findings, rows, strict=True):
        claim = _claims().get(finding.key, finding.claim)
        ours = {"supported": _("Yes"), "contradicted": _("The opposite")}.get(
            finding.verdict, _("Cannot tell")
        )
        # The paper expected error to fall with n, and saw it go up and down.
        theirs = _("Not steadily") if finding.key == "error_by_n" else _("Yes")
        first, second, third = row.columns(*lanes, gap=30)
        slide.line([(row.x, row.y), (row.right, row.y)], GRID, 3)
        slide.label(claim, first, 46)
        slide.label(ours, second, 46, colour=CLASS, bold=True)
        slide.label(theirs, third, 46, colour=INK)
        slide.say(f"{claim} {_columns()[0]}: {ours}. {_columns()[1]}: {theirs}.")
    return slide


def _columns() -> tuple[str, str]:
    return _("This class"), _("The paper")


def _claims() -> dict[str, str]:
    """`measures.claims`, as questions for the hall."""
    return {
        "error_by_difficulty": _("Fewer mistakes on the easier rules?"),
        "error_by_domain": _("Fewer mistakes on shapes than on words?"),
        "stability_by_difficulty": _("Steadier on the easier rules?"),
        "stability_by_domain": _("Steadier on shapes than on words?"),
        "rademacher_by_n": _("Is noise harder to fit in larger sets?"),
        "error_by_n": _("Fewer mistakes with more examples?"),
        "stability_with_error": _("More mistakes where people disagree?"),
    }
