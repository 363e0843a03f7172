"""The open page on which anyone can try the finite-class bound. It touches no database."""

from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analysis.bounds.fields import QuantityField
from humanlab_core import theory
from humanlab_core.figures.explore import survival_chart
from humanlab_core.theory.quantities import count, open_chance, read, refusal
from humanlab_core.theory.survival import excess_over_bound

LECTURE_VALUES = {"hypotheses": "1000", "examples": "100", "epsilon": "0.1", "delta": "0.05"}
MOST_EXAMPLES = 10**9
LEAST_EPSILON = Decimal("0.0001")


def allowed_error(text: str) -> Decimal:
    epsilon = read(text)
    if epsilon.is_nan() or not LEAST_EPSILON <= epsilon < 1:
        raise refusal("ε", f"at least {LEAST_EPSILON} and below 1", text)
    return epsilon


class BoundForm(forms.Form):
    hypotheses = QuantityField("Rules, |H|", "1000, 1e9 or 2^100", lambda t: count(t, "|H|"))
    examples = QuantityField("Examples, m", "1 or more", lambda t: count(t, "m", 1, MOST_EXAMPLES))
    epsilon = QuantityField("Error allowed, ε", "Between 0 and 1", allowed_error)
    delta = QuantityField("Risk allowed, δ", "Between 0 and 1", lambda t: open_chance(t, "δ"))


@require_safe
def explore(request: HttpRequest) -> HttpResponse:
    form = BoundForm(LECTURE_VALUES | request.GET.dict(), label_suffix="")
    context = outcome(**form.cleaned_data) if form.is_valid() else {}
    return render(request, "theory/explore.html", {"form": form, **context})


def outcome(
    hypotheses: Decimal, examples: Decimal, epsilon: Decimal, delta: Decimal
) -> dict[str, Any]:
    failure = theory.failure_bound(hypotheses, examples, epsilon)
    error = theory.error_bound(hypotheses, examples, delta)
    gap = theory.gap_bound(hypotheses, examples, delta)
    chart = survival_chart(hypotheses, int(examples), epsilon, delta)
    return {
        "chart": chart,
        "excess": chart.simulated
        and excess_over_bound(chart.simulated, hypotheses, examples, epsilon),
        "exact": chance_in_words(theory.psychic_chance(hypotheses, examples, epsilon)),
        "failure": bound_in_words(failure),
        "error": bound_in_words(error),
        "gap": bound_in_words(gap),
        "needed": f"{theory.examples_needed(hypotheses, epsilon, delta):,}",
    }


def chance_in_words(chance: float) -> str:
    """Never rounded to impossible or certain."""
    if chance > 0.999:
        return "over 0.999"
    return f"{chance:.3g}" if chance > 1e-300 else "under 1e-300"


def bound_in_words(bound: float) -> str:
    if theory.is_vacuous(bound):
        return "≥ 1, says nothing"
    # A bound stays true only if it is rounded up, even where a float has made it 0.
    rounded = Context(prec=3, rounding=ROUND_CEILING).create_decimal(str(max(bound, 1e-300)))
    return f"at most {rounded:g}"
