"""Signing in and out, and setting a password."""

from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib.auth import authenticate, login, views
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse_lazy
from django.views import csrf

from questionnaire.accounts.people import link_tokens, tidy_username

LONGEST_USERNAME = 150  # as Django's own column


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match.",
    }

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        if len(typed) > LONGEST_USERNAME:  # before it reaches the database
            raise ValidationError("No username is that long.")
        return tidy_username(typed)


class ChangePassword(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "registration/account.html"
    success_url = reverse_lazy("studies")
    success_message = "Your password is changed."


class Welcome(views.PasswordResetConfirmView):
    """Where a one-time link leads."""

    template_name = "registration/welcome.html"
    success_url = reverse_lazy("studies")
    token_generator = link_tokens
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """A second press finds the link used up, but it holds the password that the first set."""
        response = super().dispatch(request, *args, **kwargs)
        if not self.validlink and self.user and (password := request.POST.get("new_password1")):
            user = authenticate(request, username=self.user.get_username(), password=password)
            if user:
                login(request, user)
                return redirect(self.success_url)
        return response

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(username=form.user.username)
        return super().form_valid(form)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in renews the CSRF token, so a second press of its button holds the old one."""
    route = request.resolver_match and request.resolver_match.url_name
    if route in ("login", "welcome") and request.user.is_authenticated:
        return redirect("studies")
    return csrf.csrf_failure(request, reason)
