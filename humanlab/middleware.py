from csp.constants import HEADER
from csp.utils import build_policy
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import Resolver404, resolve
from django.utils.cache import add_never_cache_headers

from humanlab.database import drop_dead_connection
from humanlab.outages import OUTAGES, outage_page
from questionnaire.presses.once import Handler, is_staff_press, run_once
from questionnaire.serving import is_heavy


class OutageMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        drop_dead_connection()
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        return outage_page(request, error) if isinstance(error, OUTAGES) else None


class StudentShortcutMiddleware:
    """Joining and answering use no session, user or CSRF token, so they skip all that follows."""

    ROUTES = ("step", "join", "is_revealed")

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.policy = build_policy()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            match = resolve(request.path_info)
        except Resolver404:
            return self.get_response(request)
        if match.url_name not in self.ROUTES:
            return self.get_response(request)
        request.resolver_match = match
        response: HttpResponseBase
        try:
            response = match.func(request, **match.kwargs)
        except OUTAGES as error:
            response = outage_page(request, error)
        response.setdefault(HEADER, self.policy)
        return response


class NoStoreMiddleware:
    """Unless a view says otherwise, no browser keeps its page for Back to show after a sign-out."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response


class OnePressMiddleware:
    """It comes last, so that only the view runs in the transaction."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            if not is_staff_press(request):
                return self.get_response(request)
            heavy = is_heavy(resolve(request.path_info).func, request.method)
            return run_once(request, self.get_response, heavy=heavy)
        except OUTAGES as error:
            return outage_page(request, error)
