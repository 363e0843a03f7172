"""The printable pack for an ethics board, and the methods paragraph."""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analysis.export.declarations import ABOUT_STUDENTS, ABOUT_THE_STUDY
from analysis.paperwork.departures import departures
from analysis.paperwork.methods import methods_paragraph
from analysis.paperwork.pack_screens import chapters, shown_size
from humanlab_core.design.timeline import seats_of_a_draw, slots
from humanlab_core.errors import InputError
from humanlab_core.phrases import counted, listed
from humanlab_core.steps.sequence import stated_minutes
from humanlab_core.stimuli.domains import Domain
from humanlab_core.stimuli.figures import KINDS
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study
from questionnaire.seating.recruiters import RECRUITERS
from questionnaire.sharing import carriers
from questionnaire.steps.screens import picture_address
from questionnaire.studies.stored_materials import materials_of
from questionnaire.studies.texts import debrief_text


@study_view()
@require_safe
def ethics_pack(request: StaffRequest, study: Study) -> HttpResponse:
    spec, domains = study.spec, materials_of(study).used_domains
    days = counted(spec.retention_days, "day")
    longest_side, _ = seats_of_a_draw(spec)[-1]
    typed, carrier, problem = request.GET.get("share", settings.SHARE), "", None
    try:
        carrier = typed and carriers.read_carrier(typed)
    except InputError as error:
        problem = error
    context = {
        "carrier": carrier,
        "carrier_name": carriers.name_of(carrier),
        "own_tunnel": "" if carrier in carriers.NAMES else typed,
        "carrier_problem": problem,
        "consent": carriers.carried_consent(study, carrier),
        "study": study,
        "spec": spec,
        "first": spec.in_condition(spec.condition_names[0]),
        "one_by_one": "one_by_one" in {sat.question_display for sat in spec.by_condition.values()},
        "conditions": spec.conditions_in_words,
        "current": "data",
        "minutes": stated_minutes(spec),
        "random_parts": sum(slot.kind == "rademacher" for slot in slots(spec, longest_side)),
        "days": days,
        "recruiter": RECRUITERS.get(spec.recruiter),
        "domains": listed(f"{len(domains[name].items):,} {name}" for name in sorted(domains)),
        "words": sorted(domains["words"].items) if "words" in domains else [],
        "pictures": own_pictures(domains),
        "figures": one_figure_a_kind(domains),
        "has_transfer": any(0 in labels for labels in materials_of(study).labels.values()),
        "stored": {
            heading: [(row.what, row.kept.format(days=days), row.export) for row in rows]
            for heading, rows in (("Each student", ABOUT_STUDENTS), ("The study", ABOUT_THE_STUDY))
        },
        "debrief": debrief_text(spec),
        "sizes": listed(spec.sizes, "or"),
        "n": shown_size(spec),
        "chapters": chapters(study, carrier),
    }
    return render(request, "data/ethics_pack.html", context)


def own_pictures(domains: Mapping[str, Domain]) -> list[str]:
    items = domains["pictures"].items if "pictures" in domains else []
    return [picture_address(item) for item in items]


def one_figure_a_kind(domains: Mapping[str, Domain]) -> list[str]:
    items = domains["figures"].items[: len(KINDS)] if "figures" in domains else []
    return [picture_address(item) for item in items]


@study_view()
@require_safe
def methods(request: StaffRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "current": "data",
        "paragraph": methods_paragraph(study, for_an_admin=request.is_study_admin),
        "departures": departures(study.spec),
    }
    return render(request, "data/methods.html", context)
