"""Withdrawing, and handing a shared computer to the next student. Only a POST acts."""

import secrets
from contextlib import suppress

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from questionnaire.accounts import audit
from questionnaire.models import Participant, Study
from questionnaire.seating import browser, tombstones, withdrawal
from questionnaire.seating.locks import lock_study
from questionnaire.steps.student_pages import page, see_other, student_view, unknown_link


@student_view
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    if student := Participant.objects.filter(token=token).first():
        if request.method != "POST":
            return see_other(student.path)
        with suppress(ObjectDoesNotExist):  # the study has just been deleted
            withdrawal.withdraw(student.study, [student.pk], by=audit.A_STUDENT)
    # The reply rests on what is stored, so a second press or a reload gets the same one.
    if study := tombstones.study_of(tombstones.of_erased_link(token)):
        return page("withdrawn", study.spec)
    return browser.follow_replaced_link(request, token)


@student_view
def hand_over(request: HttpRequest, token: str) -> HttpResponse:
    if student := Participant.objects.filter(token=token).first():
        if request.method != "POST":
            return see_other(student.path)
        # Starting afresh would cost the earlier student their link, and lead to a closed door.
        if "afresh" in request.POST and student.study.state != Study.State.OPEN:
            return see_other(student.study.join_path)
        with suppress(ObjectDoesNotExist):  # the study has just been deleted
            replace_link(student, token)
    if study := tombstones.study_of(tombstones.of_replaced_link(token)):
        return browser.forget(see_other(study.join_path), study)
    return unknown_link(request)


@transaction.atomic
def replace_link(student: Participant, token: str) -> None:
    """The old link stays in the browser's history, so it must lead nowhere.

    The student's personal code leads to the new one.
    """
    study = lock_study(student.study_id)
    if study.everyone.filter(token=token).update(token=secrets.token_urlsafe(18)):
        tombstones.leave(student, [tombstones.of_replaced_link(token)])
