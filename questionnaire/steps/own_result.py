"""When a student may see their result, and how a waiting phone learns of it.

Working the result out is analysis, which this app may not import. So `humanlab/urls.py` hands the
two views that show it a function, `results_of`.
"""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from questionnaire.codes import tidy_code
from questionnaire.models import Participant
from questionnaire.seating import browser
from questionnaire.sql.rows import first_row
from questionnaire.steps import progress
from questionnaire.steps.student_pages import page, see_other, student_view
from questionnaire.studies.texts import debrief_text

ResultsOf = Callable[[Participant], dict[str, Any]]

REVEALED = "SELECT revealed FROM questionnaire_study WHERE join_code = %s"


def on_the_last_page(participant: Participant, results_of: ResultsOf) -> dict[str, Any]:
    study = participant.study
    if study.revealed or study.spec.result_at_end:
        return results(participant, results_of)
    return {"reveal_address": f"{study.join_path}/revealed"}


def while_answering(participant: Participant) -> dict[str, Any]:
    study = participant.study
    return {"late": participant.late and study.takes_answers, "result_link": study.revealed}


def results(participant: Participant, results_of: ResultsOf) -> dict[str, Any]:
    study = participant.study
    with translation.override(study.spec.language):
        own = results_of(participant)
    debrief = debrief_text(participant.design, study.revealed)
    return own | {"revealed": study.revealed, "debrief": debrief}


@student_view
def result_so_far(request: HttpRequest, token: str, results_of: ResultsOf) -> HttpResponse:
    """For a student whom the reveal overtook. Looking changes nothing, so they may still finish."""
    try:
        position = progress.locate(token)
    except ObjectDoesNotExist:
        return browser.follow_replaced_link(request, token)
    participant, study = position.participant, position.participant.study
    if position.on_last_page or not study.revealed:
        return see_other(participant.path)
    return page(
        "result",
        participant.design,
        address=participant.path,
        code=participant.shown_code,
        may_carry_on=study.takes_answers,
        **results(participant, results_of),
    )


@student_view
def is_revealed(request: HttpRequest, code: str) -> HttpResponse:
    """Every waiting phone asks for this, so it is one small query and no template."""
    row = first_row(REVEALED, tidy_code(code))
    answer = "yes" if row and row[0] else "no"
    return HttpResponse(answer, content_type="text/plain", status=200 if row else 404)
