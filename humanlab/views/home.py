"""The front page, where any code can be typed: a study's, a game's or a student's own."""

from django.http import HttpRequest, HttpResponse
from django.utils import translation

from analysis.models import Game
from questionnaire.codes import tidy_code
from questionnaire.models import Participant, Study
from questionnaire.seating import browser
from questionnaire.sharing.tunnel import came_through_tunnel
from questionnaire.steps.student_pages import page, see_other, student_view


@student_view
def home(request: HttpRequest) -> HttpResponse:
    typed = request.POST.get("code", "")
    if request.method == "POST" and (response := follow_code(request, tidy_code(typed))):
        return response
    if request.method != "POST" and "code" not in request.GET and request.user.is_authenticated:
        return see_other("/studies/")
    with translation.override(translation.get_language_from_request(request)):
        return page(
            "code",
            None,
            typed=typed,
            not_found=request.method == "POST",
            shared=came_through_tunnel(request),
        )


def follow_code(request: HttpRequest, code: str) -> HttpResponse | None:
    if study := Study.objects.filter(join_code=code).first():
        return see_other(study.join_path)
    if game := Game.objects.filter(join_code=code).first():
        return see_other(game.join_path)
    if student := Participant.objects.select_related("study").filter(code=code).first():
        return browser.remember(request, see_other(student.path), student)
    return None
