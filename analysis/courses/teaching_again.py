"""Teach it again: the next class's study, which knows the classes before it."""

import re
from uuid import uuid4

from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analysis.models import TaughtClass
from humanlab_core.phrases import listed
from questionnaire.accounts import people
from questionnaire.accounts.access import StaffRequest, studies_of, study_view
from questionnaire.models import Role, Study
from questionnaire.seating.locks import lock_study
from questionnaire.studies.editing import copy_study

NUMBERED_TITLE, NUMBERED_SLUG = re.compile(r" \(class \d+\)$"), re.compile(r"-class-\d+$")


@study_view(Role.ADMIN)
@require_POST
def teach_again(request: StaffRequest, study: Study) -> HttpResponse:
    made = next_class(study, by=request.user)
    said = ["This is the next class: the same design, new draws and no answers."]
    if others := made.memberships.exclude(user=request.user).order_by("user__username"):
        said.append(f"Its team is you and {listed(each.user.username for each in others)}.")
    if made.spec.rehearsal:
        said.append("It is a rehearsal too, so all its answers count as simulated.")
    messages.success(request, " ".join(said))
    return redirect("design", made.slug)


@transaction.atomic
def next_class(study: Study, *, by: User) -> Study:
    """A draft. The study's admins come along; its researchers, who change by the term, do not.

    `by` must be an admin, since whoever makes a study becomes its admin.
    """
    study = lock_study(study.pk)
    course = TaughtClass.objects.get_or_create(study=study, defaults={"course": uuid4()})[0].course
    number = TaughtClass.objects.filter(course=course).count() + 1
    made = copy_study(
        study,
        by=by,
        rehearsal=study.spec.rehearsal,
        slug=f"{NUMBERED_SLUG.sub('', study.slug)[:34]}-class-{number}",
        title=f"{NUMBERED_TITLE.sub('', study.title)[:180]} (class {number})",
    )
    TaughtClass.objects.create(study=made, course=course)
    for member in study.memberships.filter(role=Role.ADMIN).exclude(user=by):
        people.set_role(made, member.user, Role.ADMIN, by=by)
    return made


def earlier_classes(study: Study, user: User) -> QuerySet[Study]:
    """Those that the user may see and that somebody sat, oldest first."""
    course = TaughtClass.objects.filter(study=study).values("course")
    before = studies_of(user).filter(taught__course__in=course, pk__lt=study.pk)
    return before.filter(participants__isnull=False).distinct().order_by("created_at", "pk")
