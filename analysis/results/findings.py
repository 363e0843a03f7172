"""What the study's own data says of the paper's claims."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from analysis.queries import trials_of
from analysis.results.changes import remembered
from humanlab_core.design.spec import PILOT_WARNING
from humanlab_core.reporting.findings import CONFIDENCE
from humanlab_core.reporting.results import Results, analyse
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study

TONES = {"supported": "good", "contradicted": "bad"}


@study_view()
def findings(request: StaffRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        **findings_context(_results(study)),
        "pilot_warning": study.spec.one_student_a_draw and PILOT_WARNING,
    }
    return render(request, "results/findings.html", context)


@remembered()
def _results(study: Study) -> Results:
    return analyse(trials_of(study))


def findings_context(results: Results) -> dict[str, Any]:
    """What results/_findings.html reads. A claim with nothing to compare is only counted."""
    tested = [each for each in results.findings if each.effect is not None]
    return {
        "results": results,
        "findings": [(each, TONES.get(each.verdict, "")) for each in tested],
        "untested": len(results.findings) - len(tested),
        "confidence": f"{CONFIDENCE:.1%}",
    }
