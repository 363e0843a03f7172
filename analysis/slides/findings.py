"""What the class found, what it could not tell, and what the paper says of each."""

from collections.abc import Iterator, Sequence

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from analysis.slides.class_results import ClassResults
from analysis.slides.slide import Slide, body
from humanlab_core.reporting.findings import Finding


def finding_slides(found: ClassResults) -> Iterator[Slide]:
    """A claim that the design cannot test is on neither slide."""
    tested = [each for each in found.findings if each.effect is not None]
    settled = [each for each in tested if each.verdict != "not enough data"]
    unsettled = [each for each in tested if each not in settled]
    topic = _("This class and the paper")
    paper = _("The paper: Vahdat and others (2015), with 307 students.")
    if settled:
        captions = [" ".join(_other_causes(settled)), paper]
        notes = [
            _("This study is not an exact repeat of the paper’s."),
            _("Each of these passed a test that allows for asking several questions at once."),
            _("The paper read its findings from curves, with no tests. Its items were not ours."),
        ]
        yield Slide("found", topic, _("What this class found"), _table(settled), captions, notes)
    if unsettled:
        headline = _("What this class could not tell")
        captions = [_("This does not show that there is no difference."), paper]
        notes = [
            _("With these answers, each effect could go either way."),
            _("Ask how many students it would take. Four times as many halve an interval."),
        ]
        yield Slide("not-told", topic, headline, _table(unsettled), captions, notes)


def _other_causes(settled: Sequence[Finding]) -> list[str]:
    keys, causes = [each.key for each in settled], []
    if any(key.startswith("stability") for key in keys):
        causes.append(_("Mistakes alone can make people less steady."))
    if "rademacher_by_n" in keys:
        causes.append(_("Picking the bigger group, too, scores less in larger sets."))
    return causes or [_("This study is not an exact repeat of the paper’s.")]


def _table(findings: Sequence[Finding]) -> SafeString:
    answers = {"supported": _("Yes"), "contradicted": _("The opposite")}
    rows = [
        (
            _claims().get(finding.key, finding.claim),
            answers.get(finding.verdict, _("Cannot tell")),
            # The paper expected error to fall with n, and saw it go up and down.
            _("Not steadily") if finding.key == "error_by_n" else _("Yes"),
        )
        for finding in findings
    ]
    return body("findings", rows=rows)


def _claims() -> dict[str, str]:
    """`reporting.claims`, as questions for the hall."""
    return {
        "error_by_difficulty": _("Fewer mistakes on the easier rules?"),
        "error_by_domain": _("Fewer mistakes on shapes than on words?"),
        "stability_by_difficulty": _("Steadier on the easier rules?"),
        "stability_by_domain": _("Steadier on shapes than on words?"),
        "rademacher_by_n": _("Is noise harder to fit in larger sets?"),
        "error_by_n": _("Fewer mistakes with more examples?"),
        "stability_with_error": _("More mistakes where people disagree?"),
    }
