"""A study's team, the site's colleagues, and the audit log of each."""

import secrets
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from humanlab_core.errors import InputError
from questionnaire.accounts import people
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.accounts.forms import InvitationForm, MemberForm
from questionnaire.models import AuditEntry, Role, Study

STANDINGS = {
    "colleague": {"active": True, "site_admin": False},
    "site_admin": {"active": True, "site_admin": True},
    "off": {"active": False, "site_admin": False},
}
NOT_YOURSELF = "You cannot change your own rights. Ask another admin."


@study_view(Role.ADMIN)
def team(request: StaffRequest, study: Study) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        username, role = form.cleaned_data["username"], form.cleaned_data["role"]
        user = User.objects.filter(username=username).first()
        if user == request.user:
            form.add_error("username", NOT_YOURSELF)
        elif "link" in request.POST:
            if not (user and people.may_invite_again(request.user, user)):
                messages.error(request, f"Only a site admin can make a link for {username} now.")
                return redirect("team", study.slug)
            return to_new_link(request, user)
        elif "remove" in request.POST:
            if user:
                people.set_role(study, user, None, by=request.user)
            messages.success(request, f"{username} is no longer in this study.")
            return redirect("team", study.slug)
        elif user:
            people.set_role(study, user, role, by=request.user)
            messages.success(request, f"{username} now has the role of {role}.")
            return redirect("team", study.slug)
        else:
            user = people.invite(username, by=request.user)
            people.set_role(study, user, role, by=request.user)
            return to_new_link(request, user)
    members = study.memberships.select_related("user").order_by("user__username")
    context = {
        "study": study,
        "form": form,
        "link": link_to_show(request),
        "members": members,
        "invited": [m.user for m in members if people.may_invite_again(request.user, m.user)],
        "site_admins": User.objects.filter(is_superuser=True).order_by("username"),
        "log": log_page(request, study.audit_entries.all()),
    }
    return render(request, "people/team.html", context)


@never_cache
@login_required
def colleagues(request: StaffRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("Only a site admin may manage colleagues.")
    action = request.POST.get("action")
    form = InvitationForm(request.POST if action == "invite" else None)
    if form.is_valid():
        try:
            user = people.invite(form.cleaned_data["username"], by=request.user)
            return to_new_link(request, user)
        except InputError as error:
            form.add_error("username", str(error))
    elif action == "link":
        return to_new_link(request, chosen_colleague(request))
    elif action in STANDINGS:
        if (user := chosen_colleague(request)) == request.user:
            messages.error(request, NOT_YOURSELF)
        else:
            people.set_standing(user, **STANDINGS[action], by=request.user)
        return redirect("colleagues")
    context = {
        "form": form,
        "link": link_to_show(request),
        "accounts": User.objects.order_by("-is_active", "username"),
        "log": log_page(request, AuditEntry.objects.all()),
    }
    return render(request, "people/colleagues.html", context)


def chosen_colleague(request: StaffRequest) -> User:
    return get_object_or_404(User, username=request.POST.get("username", "").replace("\0", ""))


def to_new_link(request: StaffRequest, user: User) -> HttpResponse:
    """The link waits in her session, so that a second press or a reload shows it too."""
    path, key = people.password_link(user, by=request.user), secrets.token_hex(4)
    request.session["one_time_link"] = {
        "key": key,
        "username": user.username,
        "address": request.build_absolute_uri(settings.PUBLIC_URL + path),
        "days": settings.PASSWORD_RESET_TIMEOUT // (24 * 3600),
    }
    request.session.save()  # in the transaction that a second press waits for
    return redirect(f"{request.path}?link={key}")


def link_to_show(request: StaffRequest) -> dict[str, Any] | None:
    link: dict[str, Any] = request.session.get("one_time_link", {})
    return link if link and link["key"] == request.GET.get("link") else None


def log_page(request: StaffRequest, entries: QuerySet[AuditEntry]) -> Any:
    return Paginator(entries.order_by("-pk"), 25).get_page(request.GET.get("page"))
