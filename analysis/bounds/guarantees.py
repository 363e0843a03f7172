"""A study's Guarantees page: the bounds of learning theory, on its own data."""

from django import forms
from django.http import HttpResponse

from analysis.bounds.fields import QuantityField, class_field
from analysis.bounds.guarantee_figures import guarantees_of
from analysis.results.figure_pages import page_with_figures
from humanlab_core.theory.quantities import open_chance
from questionnaire.accounts.access import StaffRequest, study_view
from questionnaire.models import Study

DEFAULTS = {"rules": "", "delta": "0.05"}


class OptionsForm(forms.Form):
    rules = class_field()
    delta = QuantityField("Risk allowed, δ", "", lambda text: open_chance(text, "δ"))


@study_view()
def guarantees(request: StaffRequest, study: Study) -> HttpResponse:
    form = OptionsForm(DEFAULTS | request.GET.dict())
    form.is_valid()
    chosen = DEFAULTS | form.cleaned_data  # A refused value shows its message, and is not used.
    found = guarantees_of(study, chosen["rules"], chosen["delta"])
    context = {"study": study, "form": form, "found": found, **chosen}
    return page_with_figures(request, "theory/guarantees.html", context, found.figures)
