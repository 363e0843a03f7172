"""Who may see a study. A site admin runs the server, and so is an admin of every study."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from questionnaire.models import Role, Study
from questionnaire.studies.editing import close_if_due

View = Callable[..., HttpResponseBase]


class StaffRequest(HttpRequest):
    user: User
    is_study_admin: bool


def studies_of(user: User) -> QuerySet[Study]:
    everything = Study.objects.order_by("-created_at")
    return everything if user.is_superuser else everything.filter(memberships__user=user)


def study_view(role: Role = Role.RESEARCHER) -> Callable[[View], View]:
    """Hands the view the study in place of its slug. To outsiders the study does not exist."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: StaffRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            user = request.user
            study = get_object_or_404(studies_of(user), slug=slug)
            request.is_study_admin = (
                user.is_superuser or study.memberships.filter(user=user, role=Role.ADMIN).exists()
            )
            if role == Role.ADMIN and not request.is_study_admin:
                raise PermissionDenied("Only an admin of this study may do that.")
            close_if_due(study)
            return view(request, study, **kwargs)

        return never_cache(login_required(guarded))

    return decorate
