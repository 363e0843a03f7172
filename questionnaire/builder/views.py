"""The builder, for a new study and on a study's Design tab."""

import json
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from humanlab_core.design.spec import SECRET_KEYS, Spec
from humanlab_core.design.spec_parsing import SpecError, parse_spec
from humanlab_core.errors import InputError
from humanlab_core.readers.study_file import study_file_values
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.builder import defaults, proposing, uploads
from questionnaire.builder.design_form import DESIGN_KEYS, DesignForm, as_query
from questionnaire.builder.estimate import estimate
from questionnaire.builder.folds import folds_of
from questionnaire.builder.form import StudyForm
from questionnaire.builder.proposing import ProposingForm
from questionnaire.builder.rules import attribute_ranges
from questionnaire.models import Study
from questionnaire.room.entrance import entrance
from questionnaire.seating.recruiters import RECRUITERS
from questionnaire.studies import editing, opening
from questionnaire.studies.study_actions import say_if_unopened, try_to_open

OTHER_KEYS_TO_ESTIMATE = ("shown_preset", "minutes", "proposed_for", "recruiter")
CHANGED_MEANWHILE = (
    "This study has changed since you opened the page. Reload to see how, or save again to "
    "replace it with what is here."
)


@never_cache
@login_required
def new_study(request: StaffRequest) -> HttpResponse:
    request.is_study_admin = True  # of the study that they are making
    return builder(request, None)


@study_view()
def design(request: StaffRequest, study: Study) -> HttpResponse:
    return builder(request, study)


def builder(request: StaffRequest, study: Study | None) -> HttpResponse:
    if request.method != "POST":
        form = form_class(request, study)(study, sees_secrets=request.is_study_admin)
        if "shown_preset" in request.GET and not form.frozen:
            form = filled(request, study, DesignForm(form.saved, request.GET).spec(), "the planner")
        return builder_page(request, form)
    form = form_class(request, study)(
        study, request.POST, request.FILES, sees_secrets=request.is_study_admin
    )
    if "study_file" in request.FILES and not form.frozen:
        return builder_page(request, filled_from_file(request, form))
    if isinstance(form, ProposingForm) and form.is_to_be_shown():
        return builder_page(request, form)
    if saved := save(request, form):
        if study:
            say_if_unopened(request, study, saved)
        if form["recruiter"].value() == "none" and saved.spec.recruiter in RECRUITERS:
            name = RECRUITERS[saved.spec.recruiter].name
            messages.info(request, f"The completion address is {name}’s, so that is the recruiter.")
        address = reverse(next_route(request, saved), args=[saved.slug])
        by_script = "HX-Request" in request.headers
        return (HttpResponseClientRedirect if by_script else HttpResponseRedirect)(address)
    return builder_page(request, form)


def form_class(request: StaffRequest, study: Study | None) -> type[StudyForm]:
    """A design that came from a file or the planner is hers, so its page asks for no minutes."""
    proposes = study is None and (request.method != "POST" or "minutes" in request.POST)
    return ProposingForm if proposes else StudyForm


def filled_from_file(request: StaffRequest, form: StudyForm) -> StudyForm:
    if "study_file" in form.errors:
        return form
    file = form.cleaned_data["study_file"][0]
    try:
        values = study_file_values(file.read(), file.name)
        spec = parse_spec(values)
    except InputError as error:
        form.add_error("study_file", str(error).splitlines())
        return form
    # A shared file leaves the secrets out, which is no reason for a study to lose its own.
    left_out = set(SECRET_KEYS) - {key.lower() for key in values}
    kept = {key: getattr(form.saved, key) for key in left_out}
    spec = replace(spec, slug=form.saved.slug or editing.free_slug(spec.slug), **kept)
    return filled(request, form.study, spec, file.name)


def filled(request: StaffRequest, study: Study | None, spec: Spec, source: str) -> StudyForm:
    form = StudyForm(study, sees_secrets=request.is_study_admin, loaded=spec)
    form.loaded_from = source
    return form


def save(request: StaffRequest, form: StudyForm) -> Study | None:
    spec, study = form.spec(), form.study
    if study and form.data.get("shown_revision", str(study.revision)) != str(study.revision):
        form.data["shown_revision"] = str(study.revision)
        form.add_error(None, CHANGED_MEANWHILE)
    if spec is None or form.errors:
        return None
    files = uploads.contents(spec, form.cleaned_data)
    try:
        if study:
            return editing.update_study(study, spec, files, by=request.user)
        return editing.create_study(spec, files, by=request.user)
    except SpecError as error:
        form.show(error)
        return None


def next_route(request: StaffRequest, study: Study) -> str:
    if "open" in request.POST:
        return try_to_open(request, study) or "room"
    messages.success(request, "Saved.")
    return "design" if study.words_confirmed else "words"


def builder_page(request: StaffRequest, form: StudyForm) -> HttpResponse:
    study = form.study
    is_typed = form.is_bound and not form.frozen
    typed = DesignForm(form.saved, form.data) if is_typed else None
    shown = typed.spec() if typed else form.shown
    folds, asked = folds_of(form), form.asked if isinstance(form, ProposingForm) else None
    context: dict[str, Any] = {
        "form": form,
        "study": study,
        "folds": folds,
        "folds_are_open": any(fold.is_open for fold in folds),
        "estimate_fields": form.section("estimate"),
        "estimate": estimate(shown, asked),
        "design_keys": " ".join([*DESIGN_KEYS, *OTHER_KEYS_TO_ESTIMATE]),
        "unfinished": typed and unfinished(typed),
        "design_query": as_query(shown).urlencode(),
        "unsaved_files": {key: form.unsaved_file(key) for key in uploads.READ_WITH},
        "ranges": attribute_ranges(study),
        "picture_limits": uploads.stated_picture_limits(),
    }
    if study is None:
        return render(request, "builder/new.html", context)
    context["has_words"] = study.materials.filter(name="words").exists()
    context["warnings"] = opening.warnings(study)
    context["recruiter"] = RECRUITERS.get(study.spec.recruiter)
    context["entrance"] = entrance(request, path=study.join_path, code=study.join_code)
    return render(request, "builder/design.html", context)


@never_cache
@login_required
def length(request: StaffRequest) -> HttpResponse:
    """A fragment for a form that is still being typed in. It brings the fields that follow."""
    typed, asked, followed = request.GET.copy(), None, {}
    if "minutes" in typed:
        asked = proposing.follow(typed)
        followed = {key: typed.getlist(key) for key in typed}
        followed = {key: now for key, now in followed.items() if now != request.GET.getlist(key)}
    # The recruiter is no part of the design, but the standard consent follows it.
    form = DesignForm(replace(defaults.BLANK, recruiter=typed.get("recruiter", "none")), typed)
    context = {
        "estimate": estimate(form.spec(), asked),
        "unfinished": unfinished(form),
        "followed": json.dumps(followed),
    }
    return render(request, "builder/_length.html", context)


def unfinished(form: DesignForm) -> str:
    """Why nothing can be foretold yet, where the preset's value would stand in for hers."""
    for key, label in proposing.LABELS.items():
        if key in form.data and (problem := proposing.problem_with(key, form.data[key])):
            return f"{label} {problem}"
    return "Some settings are unfinished, so there is no estimate yet." if form.faulty else ""
