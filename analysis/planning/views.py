"""Before a class: the planner, the builder's quick precision, and the rehearsal.

The simulation is imported on first use, to keep scipy off the server's start-up.
"""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from analysis.planning.form import PlannerForm
from humanlab_core.design.materials import Materials, assemble_materials
from humanlab_core.design.spec import PRESETS, Spec
from humanlab_core.design.spec_parsing import SpecError
from humanlab_core.errors import InputError
from humanlab_core.learners.forgetful import DEFAULT_LEARNER
from questionnaire.accounts.access import StaffRequest, studies_of, study_view
from questionnaire.builder import defaults
from questionnaire.builder.design_form import DesignForm, as_query
from questionnaire.builder.estimate import parts_of
from questionnaire.builder.folds import folds_of
from questionnaire.builder.rules import attribute_ranges
from questionnaire.models import Study
from questionnaire.studies import opening
from questionnaire.studies.study_actions import copied

if TYPE_CHECKING:
    from humanlab_core.planner.plans import Plan
    from humanlab_core.planner.precision import Precision

UNFINISHED_TASKS = "There is no estimate of precision until the tasks and rules are complete."
UNSAVED_PICTURES = "With your own pictures, the precision is worked out once the study is saved."


@login_required
def planner(request: StaffRequest) -> HttpResponse:
    """The form is posted only for a frozen study, where using the design makes a copy."""
    study, typed = planned_study(request), request.POST or request.GET
    form = PlannerForm(starting_design(request, study), typed)
    spec = form.spec()
    if "use" in typed and not form.faulty:
        if study is None:
            return redirect(reverse("new_study", query=as_query(spec)))
        if request.POST:
            study = copied(request, study)
        if not study.frozen:
            return redirect(reverse("design", args=[study.slug], query=as_query(spec)))
    context: dict[str, Any] = {"form": form, "spec": spec, "planned": study}
    if not form.faulty:
        learner, width = form.cleaned_data["learner"] or DEFAULT_LEARNER, form.cleaned_data["width"]
        design, revision = json.dumps(spec.as_dict()), study.revision if study else None
        try:
            context |= plan_context(spec, remembered_plan(design, study, revision, learner, width))
        except InputError as error:
            context["problem"] = error
    context |= {
        "estimate_fields": form.section("estimate"),
        "folds": folds_of(form),
        "ranges": attribute_ranges(study),
    }
    return render(request, "planner/planner.html", context)


def planned_study(request: StaffRequest) -> Study | None:
    slug = request.GET.get("study")
    return get_object_or_404(studies_of(request.user), slug=slug) if slug else None


def starting_design(request: StaffRequest, study: Study | None) -> Spec:
    """What holds where the address is silent."""
    if study:
        return study.spec
    preset = request.GET.get("preset", "")
    return defaults.blank(preset if preset in PRESETS else defaults.FIRST_PRESET)


def materials_for(spec: Spec, study: Study | None) -> Materials:
    """Those that the study would have, if it were saved with this design."""
    uploaded = study.materials.filter(uploaded=True).defer("norms") if study else []
    try:
        return assemble_materials(spec, {row.name: row.domain for row in uploaded})
    except SpecError as error:
        problem = " ".join(error.problems.values()).replace("`", "")
        raise InputError(UNSAVED_PICTURES if "pictures" in error.problems else problem) from None


@lru_cache(maxsize=64)
def remembered_plan(
    design: str, study: Study | None, revision: UUID | None, learner: str, width: float | None
) -> "Plan":
    """`revision` keeps a plan from outliving the study's materials."""
    from humanlab_core.planner.plans import plan

    spec = Spec(**json.loads(design))
    materials = materials_for(spec, study)
    return plan(spec, spec.expected_students, width=width, learner=learner, materials=materials)


def plan_context(spec: Spec, plan: "Plan") -> dict[str, Any]:
    from humanlab_core.planner.questions import what_it_can_tell
    from humanlab_core.stats.measures import MEASURES, for_reading

    pooled = {of.measure: of for of in plan.pooled}
    shown = for_reading([*(of.measure for of in plan.precision), *plan.no_margin])
    return headline(spec, plan.precision) | {
        "plan": plan,
        "parts": parts_of(spec),
        "can_tell": what_it_can_tell(spec, plan.students)
        if plan.learner == DEFAULT_LEARNER
        else "",
        "widths": [
            (MEASURES[of.measure], of, pooled.get(of.measure))
            for of in plan.precision
            if of.measure in shown
        ],
        "differences": [(MEASURES[of.measure], of.difference) for of in plan.differences],
        "no_margin": [
            (MEASURES[name], pooled.get(name)) for name in plan.no_margin if name in shown
        ],
    }


def headline(spec: Spec, margins: "list[Precision]") -> dict[str, Any]:
    """The design's main measure, and its precision if it can be promised."""
    from humanlab_core.planner.plans import main_measure, students_for_intervals
    from humanlab_core.stats.measures import MEASURES

    name = main_measure(spec)
    return {
        "measure": MEASURES[name],
        "precision": next((of for of in margins if of.measure == name), None),
        "enough_students": students_for_intervals(spec),
    }


@login_required
@require_safe
def precision(request: StaffRequest) -> HttpResponse:
    """A fragment for a form that is still being typed in, so bad values fall to the preset's."""
    from humanlab_core.planner.differences import detectable_differences
    from humanlab_core.planner.plans import quick_precision
    from humanlab_core.reporting.group_summary import WORDING

    study = planned_study(request)
    form = DesignForm(starting_design(request, study), request.GET)
    spec = form.spec()
    if form.rows["rules"].faulty or form.has_error("tasks") or form.has_error("rademacher"):
        return render(request, "planner/_precision.html", {"problem": UNFINISHED_TASKS})
    context: dict[str, Any] = {"spec": spec, "planned": study, "query": as_query(spec).urlencode()}
    try:
        students, materials = spec.expected_students, materials_for(spec, study)
        context |= headline(spec, quick_precision(spec, students, materials))
        if spec.conditions:
            found = detectable_differences(
                spec, students, len(spec.conditions), materials=materials
            )
            context["detectable"] = [
                (each.difference, WORDING[each.measure].topic)
                for each in sorted(found, key=lambda each: each.measure != "error_both")
                if each.difference is not None
            ]
    except InputError as error:
        context["problem"] = error
    return render(request, "planner/_precision.html", context)


@study_view()
@require_POST
def rehearse(request: StaffRequest, study: Study) -> HttpResponse:
    from analysis import simulated

    copy = simulated.rehearse(study, request.user)
    students, expected = copy.participants.count(), study.spec.expected_students
    message = f"This is a separate copy, sat by {students:,} simulated students."
    if students < expected:
        message += f" Your class of {expected:,} will give narrower intervals."
    messages.success(request, message)
    for warning in opening.warnings(copy):
        messages.warning(request, warning)
    return redirect("dashboard", copy.slug)
