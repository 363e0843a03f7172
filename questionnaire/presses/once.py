"""Running a form once. Its token goes into a unique column, in the view's own transaction.

A view that has changed something redirects, and a second press is sent to the same address. Any
other reply, such as a list, a download or a refusal, is simply made again, so it is never stale.
"""

import json
import time
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta
from hashlib import sha256
from typing import cast

from django.contrib import messages
from django.contrib.messages.storage.base import BaseStorage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django_htmx.http import HttpResponseClientRedirect

from questionnaire.presses.models import Press
from questionnaire.seating.locks import short_transaction

Handler = Callable[[HttpRequest], HttpResponseBase]

LONGEST_RUN = timedelta(minutes=1)  # after this, a press that has not finished counts as dead
SECONDS_BETWEEN_LOOKS = 0.2


def is_staff_press(request: HttpRequest) -> bool:
    """Browsers send `Origin` with every form. A script, which means each request, does not."""
    return (
        request.method == "POST"
        and "Origin" in request.headers
        and request.user.is_authenticated
        and "csrfmiddlewaretoken" in request.POST
    )


def token_of(request: HttpRequest) -> str:
    """Django masks the CSRF token anew on each page, so a page's form differs from any other's."""
    files = [checksum(file) for name in request.FILES for file in request.FILES.getlist(name)]
    form = [request.user.pk, request.get_full_path(), list(request.POST.lists()), files]
    return salted_hmac("press", json.dumps(form), algorithm="sha256").hexdigest()


def checksum(file: "UploadedFile[bytes]") -> str:
    content = sha256()
    for chunk in file.chunks():
        content.update(chunk)
    file.seek(0)
    return content.hexdigest()


def run_once(request: HttpRequest, view: Handler, *, heavy: bool) -> HttpResponseBase:
    """A heavy view gets no transaction, whose locks would hold up students for as long as it ran.

    Its token is committed first, and a second press waits here for its outcome.
    """
    token, account = token_of(request), cast(int, request.user.pk)
    while True:
        with nullcontext() if heavy else short_transaction():
            press, is_first = Press.objects.get_or_create(pk=token, defaults={"account": account})
            if is_first:
                response = view(request)
                if response.status_code >= 500 and not heavy:
                    transaction.set_rollback(True)
                else:
                    record(press, led_to(request, response))
                return response
        if press.led_to:
            by_htmx = "HX-Request" in request.headers
            return (HttpResponseClientRedirect if by_htmx else HttpResponseRedirect)(press.led_to)
        time.sleep(SECONDS_BETWEEN_LOOKS)
        Press.objects.filter(led_to="", started_at__lt=timezone.now() - LONGEST_RUN).delete()


def led_to(request: HttpRequest, response: HttpResponseBase) -> str:
    """Empty unless the form took effect."""
    address = response.get("Location") or response.get("HX-Redirect") or ""
    return "" if not address or has_error_message(request) else address


def has_error_message(request: HttpRequest) -> bool:
    pending = cast(BaseStorage, messages.get_messages(request))
    levels = {message.level for message in pending}
    pending.used = False  # the next page is still to show them
    return messages.ERROR in levels


def record(press: Press, address: str) -> None:
    if not address:
        press.delete()
        return
    # She has moved on from earlier forms: Open, Close, Open is three presses.
    Press.objects.filter(account=press.account).exclude(led_to="").delete()
    press.led_to = address
    press.save()
