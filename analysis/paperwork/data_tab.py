"""The "Data and paperwork" tab: what is stored, erasing and forgetting."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from analysis.export.pictures import picture_names
from analysis.paperwork.closing_answers import rarity_warning
from analysis.paperwork.consents import consents_given
from humanlab_core.errors import InputError
from humanlab_core.phrases import counted
from questionnaire.accounts import audit
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Role, Study
from questionnaire.seating import retention, withdrawal
from questionnaire.seating.erasure import match, read_codes, read_ids
from questionnaire.seating.recruiters import RECRUITERS, Recruiter


class IdsForm(forms.Form):
    """A list of the recruiter's ids or, with no recruiter, of personal codes."""

    ids = forms.CharField(
        strip=False,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false", "autocomplete": "off"}),
        help_text="One to a line, or with commas between them.",
    )

    def __init__(self, recruiter: Recruiter | None, data: Any = None) -> None:
        self.recruiter, self.noun = recruiter, "id" if recruiter else "code"
        super().__init__(data, auto_id=f"{self.noun}_%s")
        self.fields["ids"].label = f"{recruiter.name} ids" if recruiter else "Personal codes"

    def clean_ids(self) -> list[str]:
        text = self.cleaned_data["ids"]
        try:
            return read_ids(text, self.recruiter) if self.recruiter else read_codes(text)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


@study_view()
@require_safe
def data(request: StaffRequest, study: Study) -> HttpResponse:
    recruiter = RECRUITERS.get(study.spec.recruiter)
    context = {
        "study": study,
        "students": study.everyone.count(),
        "pictures": len(picture_names(study)),
        "rarity_warning": study.spec.closing_questions and rarity_warning(study),
        "linked": retention.linked(study).count(),
        "agreed_days": retention.agreed_days(study),
        "overdue": retention.past_retention(study, timezone.now()).count(),
        "agreements": consents_given(study),
        "recruiter": recruiter,
        "forms": [IdsForm(recruiter), IdsForm(None)] if recruiter else [IdsForm(None)],
    }
    return render(request, "data/data.html", context)


@study_view(Role.ADMIN)
def erase(request: StaffRequest, study: Study) -> HttpResponse:
    """First shows who would be erased. Ids travel in no address, cookie or log."""
    if request.method != "POST":
        return redirect("data", study.slug)
    recruiter = None if request.POST.get("by") == "code" else RECRUITERS.get(study.spec.recruiter)
    form = IdsForm(recruiter, request.POST)
    context: dict[str, Any] = {"study": study, "current": "data", "form": form}
    if not form.is_valid():
        return render(request, "data/erase.html", context, status=400)
    ids = form.cleaned_data["ids"]
    found, erased_before, missing = match(study, ids, by_code=recruiter is None)
    context |= {"ids": ids, "found": list(found), "before": erased_before, "missing": missing}
    vouched = not (recruiter and recruiter.id_is_guessable) or "verified" in request.POST
    if "confirmed" in request.POST and vouched and (found or erased_before):
        test_run = "test_run" in request.POST
        withdrawal.withdraw(study, list(found.values()), by=request.user, test_run=test_run)
        # Only matches are sent for confirmation, so any erased before were a first press's.
        context["erased"] = len(found) + len(erased_before)
    else:
        # Looking ids up tells an admin who took part, so the log shows that too.
        audit.record(study, "id look-up", f"Ids: {len(ids)}; found: {len(found)}", by=request.user)
    return render(request, "data/erase.html", context)


@study_view(Role.ADMIN)
@require_POST
def purge(request: StaffRequest, study: Study) -> HttpResponse:
    count = retention.purge_links(study, now=timezone.now(), by=request.user)
    messages.success(request, f"Removed the links and ids of {counted(count, 'student')}.")
    return redirect("data", study.slug)
