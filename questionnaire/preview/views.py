"""Walking through the questionnaire as either side. The address holds all there is to know."""

from dataclasses import replace
from itertools import groupby
from statistics import median_low
from typing import Any

from django import forms
from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.csrf import csrf_exempt

from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec_parsing import CHECKS, SpecError
from humanlab_core.design.timeline import SIDES
from humanlab_core.errors import InputError
from humanlab_core.steps.kind import Form
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.builder import inputs
from questionnaire.models import Study
from questionnaire.preview.screens import preview_screens
from questionnaire.seating import recruiters
from questionnaire.sharing.carriers import consent_paragraph
from questionnaire.steps.screens import Screen, render_screen, render_student_page
from questionnaire.studies.stored_materials import materials_of


class PreviewForm(forms.Form):
    side = forms.ChoiceField(choices=[(side, side.title()) for side in SIDES])
    n = inputs.Whole("Sample size, n")
    screen_reader = forms.BooleanField(required=False)  # chosen on the consent page, as students do

    def __init__(self, request: StaffRequest, study: Study) -> None:
        self.study = study
        names = study.spec.condition_names
        usual = {"side": "full", "n": median_low(study.spec.sizes), "condition": names[0]}
        super().__init__(usual | request.GET.dict())
        if study.spec.conditions:
            self.fields["condition"] = forms.ChoiceField(choices=[(name, name) for name in names])

    def clean_n(self) -> Any:
        try:
            sizes = CHECKS["sizes"]([self.cleaned_data["n"] or 0])
            spec = replace(self.study.spec, sizes=sizes)
            assemble_materials(spec, materials_of(self.study).domains)
        except SpecError:
            raise forms.ValidationError("There are too few items for this. Use fewer.") from None
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return sizes[0]

    def screens(self) -> list[Screen]:
        return preview_screens(self.study, **self.cleaned_data)

    def address(self, route: str, *args: int, **changes: bool) -> str:
        query = {key: value for key, value in (self.cleaned_data | changes).items() if value}
        return f"{reverse(route, args=[self.study.slug, *args])}?{urlencode(query)}"


@study_view()
def overview(request: StaffRequest, study: Study) -> HttpResponse:
    form = PreviewForm(request, study)
    context = {"study": study, "current": "design", "form": form}
    if form.is_valid():
        if "start" in request.GET:
            return redirect(form.address("preview_step", 0))
        context["parts"] = parts(form)
    return render(request, "builder/preview.html", context)


def parts(form: PreviewForm) -> list[tuple[str, list[tuple[str, str]]]]:
    """A title for each part, with the name and address of each of its pages."""
    spec, screens = form.study.spec, form.screens()
    found = []
    for _, group in groupby(screens, key=lambda screen: screen.step.block):
        pages = list(group)
        links = [
            (screen.step.title.lower(), form.address("preview_step", screen.index + 1))
            for screen in pages
        ]
        if block := pages[0].block:
            found.append((f"{block.position + 1}. {spec.known_tasks[block.task].title}", links))
        elif found:
            found.append(("End", links))
        else:
            found.append(("Start", [("consent", form.address("preview_step", 0)), *links]))
    return found


def within_the_step(screen: Screen, typed: Form) -> Screen | None:
    """What follows the form, unless it is the next step.

    A preview may skip any page, but a wrong answer is explained.
    """
    kind = screen.step.plugin
    turns = {str(turn): turn for turn in range(kind.turns(screen.scene))}
    screen = replace(screen, turn=turns.get(typed.get("turn", ""), 0))
    reading = kind.read(screen.scene, typed)
    if reading.was_wrong:
        return replace(screen, reading=reading)
    if screen.turn + 1 < len(turns):
        return replace(screen, turn=screen.turn + 1, guess=reading.answer.get("response"))
    return None


@csrf_exempt  # as the students' forms are; a POST here changes nothing
@study_view()
def step(request: StaffRequest, study: Study, page: int) -> HttpResponse:
    """Page 0 is consent."""
    form = PreviewForm(request, study)
    if not form.is_valid():
        raise Http404
    screens, way_out = form.screens(), form.address("preview", screen_reader=False)
    if page > len(screens):
        return redirect(way_out)
    next_page = form.address("preview_step", page + 1)
    context: dict[str, Any] = {"preview": {"exit": way_out, "next": next_page}}
    if "decline" in request.POST:
        spec = replace(study.spec, decline_url=study.spec.decline_url and way_out)
        return HttpResponse(render_student_page("declined", spec, context))
    if request.method == "POST":
        if page == 0 or not (follows := within_the_step(screens[page - 1], request.POST.dict())):
            return redirect(next_page)
        screens[page - 1] = follows
    if page == 0:
        spoken = form.cleaned_data["screen_reader"]
        context["screen_reader"] = spoken
        context["other_sitting"] = form.address("preview_step", 0, screen_reader=not spoken)
        context["consent"] = study.consent
        context["about_carrier"] = consent_paragraph(settings.SHARE, study.spec.language)
        return HttpResponse(render_student_page("consent", study.spec, context))
    # Stand-ins, since the real link and code would grant credit.
    context["code"] = "XXXX-XXXX-XXXX"
    context["completion_link"] = study.spec.completion_url and way_out
    context["completion_code"] = recruiters.completion_code(study.spec) and "XXXXXXXX"
    return HttpResponse(render_screen(screens[page - 1], context))
