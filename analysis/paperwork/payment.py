"""Whom to pay on Prolific, or credit on SONA or in a course."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from questionnaire.accounts import audit
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Role, Study
from questionnaire.seating.credit import numbers_to_credit
from questionnaire.seating.recruiters import RECRUITERS, completion_link


def finishers(study: Study) -> tuple[list[str], int]:
    """The ids of those who finished, and how many more finished whose ids have been removed.

    Excluded students are listed like the rest: a list that changed with an exclusion would tie an
    id to its answers. The order comes from the ids alone, so it says nothing of arrival.
    """
    finished = study.everyone.exclude(finished_at=None)
    ids = filter(None, finished.values_list("recruiter_id", flat=True))
    return sorted(ids, key=lambda each: (len(each), each)), finished.filter(token=None).count()


def credit_list(request: StaffRequest, study: Study) -> HttpResponse:
    """A number holds no comma, quote or line break, so each is a row of CSV as it stands."""
    numbers = numbers_to_credit(study)
    audit.record(study, "id list", f"Student numbers listed: {len(numbers)}", by=request.user)
    rows = "".join(f"{row}\r\n" for row in ["student_number", *numbers])
    headers = {"Content-Disposition": f'attachment; filename="{study.slug}-credit.csv"'}
    return HttpResponse(rows, "text/csv; charset=utf-8", headers=headers)


@study_view(Role.ADMIN)
def payment(request: StaffRequest, study: Study) -> HttpResponse:
    """Only by POST, so that no link or prefetch shows the ids or writes to the log."""
    if request.method == "POST" and study.spec.recruiter == "course":
        return credit_list(request, study)
    recruiter = RECRUITERS.get(study.spec.recruiter)
    if request.method != "POST" or recruiter is None:
        return redirect("data", study.slug)
    ids, removed = finishers(study)
    audit.record(study, "id list", f"{recruiter.name} ids listed: {len(ids)}", by=request.user)
    # SONA takes a survey code through its credit address, one at a time.
    links = study.spec.recruiter == "sona" and study.spec.completion_url
    context = {
        "study": study,
        "current": "data",
        "recruiter": recruiter,
        "ids": ids,
        "lines": "\n".join(ids),
        "removed": removed,
        "unfinished": study.everyone.filter(finished_at=None).count(),
        "credit_links": [(each, completion_link(study.spec, each)) for each in ids if links],
    }
    return render(request, "data/payment.html", context)
