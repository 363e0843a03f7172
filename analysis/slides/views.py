"""The slides for the projector, their notes, and the read-only copy for the course page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from analysis.slides.deck import deck_of
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study
from questionnaire.studies.revealing import shared_study


@study_view()
def slides(request: StaffRequest, study: Study) -> HttpResponse:
    return _shown(request, study, for_staff=True)


@study_view()
def notes(request: StaffRequest, study: Study) -> HttpResponse:
    return render(request, "slides/notes.html", {"study": study, "deck": deck_of(study)})


@require_safe
@never_cache
def shared(request: HttpRequest, token: str) -> HttpResponse:
    if study := shared_study(token):
        return _shown(request, study, for_staff=False)
    with translation.override(translation.get_language_from_request(request)):
        return render(request, "slides/ended.html", status=404)


def _shown(request: HttpRequest, study: Study, *, for_staff: bool) -> HttpResponse:
    """An open page asks with `since`, and gets nothing if it is current."""
    deck = deck_of(study)
    version = f"{deck.version}-{study.revealed:d}"
    if request.GET.get("since") == version:
        return HttpResponse(status=204)
    context = {"study": study, "deck": deck, "version": version, "for_staff": for_staff}
    with translation.override(study.spec.language):
        return render(request, "slides/deck.html", context)
