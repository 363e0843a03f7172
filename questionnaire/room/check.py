"""Checking the room: a page for the lecturer's phone, which takes no seat."""

from datetime import datetime, timedelta

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from questionnaire.codes import tidy_code
from questionnaire.models import RoomCheck, Study
from questionnaire.room.entrance import Site, is_from_this_computer, site_for_phones
from questionnaire.steps.student_pages import page, student_view, unknown_link

ROW = 1
VALID_FOR = timedelta(hours=1)  # yesterday's check may have been in another room


@student_view
def check(request: HttpRequest, code: str) -> HttpResponse:
    study = Study.objects.filter(join_code=tidy_code(code)).first()
    if study is None:
        return unknown_link(request)
    is_the_server = is_from_this_computer(request)
    if not is_the_server:
        reached = {"address": site_for_phones(request).url, "at": timezone.now()}
        RoomCheck.objects.update_or_create(pk=ROW, defaults=reached)
    return page("reached", study.spec, is_the_server=is_the_server)


def reached_at(site: Site, now: datetime) -> datetime | None:
    """When a phone reached this very address, if one lately did."""
    checks = RoomCheck.objects.filter(address=site.url, at__gt=now - VALID_FOR)
    return checks.values_list("at", flat=True).first()
