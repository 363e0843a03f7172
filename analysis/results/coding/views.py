"""The page that shows one description."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from analysis.results.coding.order import Entry, next_uncoded, reading_order
from analysis.results.coding.saving import (
    Clashes,
    Submission,
    current_text,
    fingerprint,
    save_coding,
)
from analysis.results.coding.true_rule import true_rule
from humanlab_core.steps.describe import MAX_DESCRIPTION_LENGTH
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Block, Study
from questionnaire.steps.screens import example_groups

NEED_A_RULE = (Block.Code.TRUE_RULE, Block.Code.PART)


class ReviewForm(forms.Form):
    # "[name]" may be longer than what it blanks out.
    text = forms.CharField(required=False, max_length=2 * MAX_DESCRIPTION_LENGTH)

    def __init__(self, block: Block, request: StaffRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.codes = [
            (key, code, block.kind == "stability" or code not in NEED_A_RULE)
            for key, code in enumerate(Block.Code, start=1)
        ]
        choices = [(code.value, code.label) for _, code, possible in self.codes if possible]
        self.fields["code"] = forms.ChoiceField(required=False, choices=choices)

    def submission(self) -> Submission:
        return Submission(
            text=self.cleaned_data["text"] if "text" in self.data else None,
            code=self.cleaned_data["code"],
            shown_text=self.data.get("shown_text", ""),
            shown_code=self.data.get("shown_code", ""),
        )


@study_view()
def start_review(request: StaffRequest, study: Study) -> HttpResponse:
    entries = reading_order(study)
    return _go_to(study, next_uncoded(entries) or next(iter(entries), None))


@study_view()
def review(request: StaffRequest, study: Study, key: str) -> HttpResponse:
    entries = reading_order(study)
    place = next((place for place, entry in enumerate(entries) if entry.key == key), None)
    block = None if place is None else Block.objects.filter(pk=entries[place].block).first()
    if place is None or block is None:
        return _gone(request, study)
    form, clashes = ReviewForm(block, request), Clashes()
    if form.is_valid():
        clashes = save_coding(block.pk, form.submission())
        if not any(clashes):
            return _move_on(request, study, entries, place)
        if (block := Block.objects.filter(pk=block.pk).first()) is None:
            return _gone(request, study)
    text = current_text(block)
    values = {"text": text, "shown_text": fingerprint(text), "shown_code": block.code}
    if form.errors:  # The typed text is kept, and so is the version that it was typed over.
        values = {name: form.data.get(name, value) for name, value in values.items()}
    context = {
        "study": study,
        "current": "descriptions",
        "form": form,
        **values,
        "clashes": clashes,
        "described": block,
        "task": study.spec.used_tasks[block.task],
        "groups": example_groups(block),
        "rule": true_rule(study, block),
        "number": place + 1,
        "total": len(entries),
        "coded": sum(entry.coded for entry in entries),
    }
    status = 400 if form.errors else 409 if any(clashes) else 200
    return render(request, "results/review.html", context, status=status)


def _move_on(request: StaffRequest, study: Study, entries: list[Entry], place: int) -> HttpResponse:
    link = request.POST.get("next", "")
    if link.startswith("/") and url_has_allowed_host_and_scheme(link, allowed_hosts=None):
        messages.success(request, "Your change to the description is saved.")
        return redirect(link)
    if not request.POST.get("code"):
        step = -1 if request.POST.get("go") == "back" else 1
        return _go_to(study, entries[(place + step) % len(entries)])
    entry = next_uncoded(entries, after=place)
    reading_again = request.POST.get("shown_code")
    if entry is None and reading_again:
        entry = next(iter(entries[place + 1 :]), None)
    return _go_to(study, entry)


def _go_to(study: Study, entry: Entry | None) -> HttpResponse:
    if entry is None:
        return redirect("descriptions", study.slug)
    return redirect("review", study.slug, entry.key)


def _gone(request: StaffRequest, study: Study) -> HttpResponse:
    messages.info(request, "That description is gone: its writer may have withdrawn.")
    return redirect("descriptions", study.slug)
