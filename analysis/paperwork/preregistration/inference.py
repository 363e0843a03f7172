"""The hypotheses, the measures and the tests, as the analysis declares them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from analysis.paperwork.preregistration.document import (
    Bullets,
    DocumentTable,
    Heading,
    Part,
    ToFill,
)
from humanlab_core.design.materials import Materials
from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import seats_of_a_draw
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.phrases import counted, listed
from humanlab_core.reporting import findings
from humanlab_core.reporting.claims import CLAIMS, Claim
from humanlab_core.reporting.contrasts import Contrast
from humanlab_core.reporting.results import Results, analyse
from humanlab_core.stats import contrasts, effects, ranking, six_types
from humanlab_core.stats.measures import MEASURES, for_reading
from humanlab_core.stats.predictions import Correlation, FactorEffect, Trend

ROUNDS = effects.FEWEST_DRAWS_IN_CELL + 1


@dataclass(frozen=True)
class Analysis:
    """What the analysis will do with this design. It is found by running it on a simulated class.

    `claims` and `differences` are keyed by the hypotheses' labels: H1, H2 and so on.
    """

    spec: Spec
    results: Results
    claims: dict[str, Claim]
    differences: dict[str, Contrast]

    @classmethod
    def of(cls, spec: Spec, materials: Materials) -> Self:
        # More than two students a side would give no further measure.
        small = replace(spec, students_per_side=min(spec.students_per_side, 2))
        draws = ROUNDS * len(spec.sizes) * len(spec.condition_names)
        students = draws * len(seats_of_a_draw(small))
        trials = simulate_trials(small, students, "guesser", 0, materials)
        results = analyse(trials, by="condition" if spec.conditions else None)
        tested = {finding.key for finding in results.findings if finding.effect is not None}
        claims = [claim for claim in CLAIMS if claim.key in tested]
        differences = [contrast for contrast in results.contrasts if contrast.verdict]
        return cls(
            spec,
            results,
            {f"H{k}": claim for k, claim in enumerate(claims, len(differences) + 1)},
            {f"H{k}": contrast for k, contrast in enumerate(differences, 1)},
        )

    @property
    def measures(self) -> list[str]:
        return for_reading(cell.measure for cell in self.results.estimates)

    def title(self, measure: str) -> str:
        """Of the measure that a claim's test really uses."""
        used = "error_both" if measure == "error" and self.spec.tests_both_sides else measure
        return f"“{MEASURES[used].title}”"


def hypotheses(analysis: Analysis) -> Iterator[Part]:
    yield Heading("Hypotheses")
    if analysis.differences:
        yield "On the conditions, with no direction assumed:"
        rows = [
            (
                label,
                f"The measure “{MEASURES[each.measure].title}” differs between the conditions "
                f"“{each.second}” and “{each.first}”.",
            )
            for label, each in analysis.differences.items()
        ]
        yield DocumentTable({"No.": 1, "Hypothesis": 11}, rows)
    if analysis.claims:
        yield (
            "The claims that this design can test. Any on error and n is humanlab’s; "
            "the rest are from Vahdat et al. (2015):"
        )
        rows = [(label, claim.text) for label, claim in analysis.claims.items()]
        yield DocumentTable({"No.": 1, "Hypothesis": 11}, rows)
    if analysis.claims or analysis.differences:
        yield ToFill("Say which of these are your main hypotheses, and why you expect them.")
    else:
        yield "This design tests none of the claims of Vahdat et al. (2015). It gives estimates."
        yield ToFill("State your research question.")


def measures(analysis: Analysis) -> Iterator[Part]:
    yield Heading("Measures")
    yield (
        "A cell is one task at one n. A measure is computed for each draw or participant in a "
        "cell, and the cell’s estimate is the plain mean of those values. A pooled estimate is the "
        "plain mean of cells. The paper’s Eq. 1 to 3 are Rademacher complexity, stability and "
        "error."
    )
    rows = [
        (MEASURES[name].title, MEASURES[name].meaning, f"{MEASURES[name].unit}s")
        for name in analysis.measures
    ]
    yield DocumentTable({"Measure": 3, "Meaning": 7, "Mean over": 2}, rows)
    yield (
        "Intervals are Wilson’s at 95%, on an effective sample size, or Clopper and Pearson’s "
        "where that size is below 9. Those of pooled estimates "
        "treat each draw, or for random labels each student, as one cluster."
    )


def tests(analysis: Analysis) -> Iterator[Part]:
    yield Heading("Analysis")
    yield from of_conditions(analysis)
    yield from of_claims(analysis)
    yield Heading("Further analyses", 2)
    yield Bullets(list(further(analysis)))
    yield ToFill("Add any analysis of your own, and say whether it is confirmatory.")


def of_conditions(analysis: Analysis) -> Iterator[Part]:
    if not analysis.differences:
        return
    first = next(iter(analysis.differences.values()))
    yield Heading(f"Conditions ({span(list(analysis.differences))})", 2)
    yield (
        f"The effect is a condition’s estimate minus that of “{first.first}”, pooled over all the "
        "cells that both have. Its interval combines the two conditions’ own (Zou and Donner, "
        f"2008). Its level is {exact_percent(first.confidence)}, which is Bonferroni’s "
        f"correction of {exact_percent(contrasts.CONFIDENCE)} for "
        f"{counted(len(analysis.differences), 'test')}. "
        "A hypothesis is supported if the interval leaves out 0. Otherwise there is “no clear "
        "difference”, which does not show that the conditions are alike. There is no interval "
        f"with fewer than {effects.FEWEST_UNITS} draws, or students, in the two together."
    )


def of_claims(analysis: Analysis) -> Iterator[Part]:
    if not analysis.claims:
        return
    yield Heading(f"The paper’s claims ({span(list(analysis.claims))})", 2)
    rows = [
        (label, effect_in_words(claim, analysis), "above 0" if claim.sign > 0 else "below 0")
        for label, claim in analysis.claims.items()
    ]
    yield DocumentTable({"No.": 1, "Effect": 9, "Predicted": 2}, rows)
    spec = analysis.spec
    unranked = [name for name in spec.tasks if not spec.used_tasks[name].difficulty]
    if unranked and any(
        isinstance(each.comparison, FactorEffect) for each in analysis.claims.values()
    ):
        yield (
            "The differences between kinds of rule leave out what is neither simple nor difficult: "
            f"{listed(unranked)}."
        )
    yield (
        ("These use the answers of all conditions together. " if spec.conditions else "")
        + "Each effect gets a two-sided t interval, with a standard error from a jackknife over "
        "draws (over students, for random labels) and Satterthwaite’s degrees of freedom. Its "
        f"level is {exact_percent(findings.CONFIDENCE)}, which is Bonferroni’s correction for all "
        f"{len(CLAIMS)} of the paper’s claims, however many the design can test. A claim is "
        "supported if the interval lies wholly on the predicted side of 0, and contradicted if it "
        "lies wholly on the other. Otherwise, or with fewer than "
        f"{effects.FEWEST_UNITS} draws or students, the verdict is “not enough data”."
    )


def effect_in_words(claim: Claim, analysis: Analysis) -> str:
    match claim.comparison:
        case FactorEffect(measure, _, (first, second), within):
            return (
                f"{analysis.title(measure)}: {second} minus {first}, by least squares, among cells "
                f"with the same n and {within}."
            )
        case Trend(measure):
            return f"{analysis.title(measure)}: its least-squares slope on log₂ n, within tasks."
        case Correlation(first, second):
            return (
                f"The correlation of {analysis.title(first)} and {analysis.title(second)} across "
                "cells, never pairing a draw with itself. It needs "
                f"{effects.FEWEST_CELLS} cells of {effects.FEWEST_DRAWS_IN_CELL} draws."
            )


def further(analysis: Analysis) -> Iterator[str]:
    spec = analysis.spec
    cells = analysis.results.estimates
    scored = {cell.task for cell in cells if cell.measure == ranking.MEASURE}  # with true labels
    if len(scored) > 1:
        yield (
            f"The rules are ranked by “{MEASURES[ranking.MEASURE].title}”. The hardest is tested "
            "against each other one at the same n, with Bonferroni’s correction of 5% for all "
            "pairs of rules."
        )
    types = [task.shj_type for task in spec.used_tasks.values() if task.shj_type]
    if pairs := six_types.ordered_pairs(types):
        yield (
            "Nosofsky et al. (1994) found that error rises from type I to II, to III–V, to VI. The "
            f"same test is made for each pair that this order separates ({len(pairs)} here), with "
            "Bonferroni’s correction of 5% for their number."
        )
    if spec.conditions:
        yield "Contrasts for single tasks and for other measures get a 95% interval and no verdict."
    if spec.ever_gives_feedback:
        yield (
            "Learning curves give the learning error in each round, and at each guess of the "
            "first, with 95% intervals. The export’s R script fits a mixed logistic model of right "
            "guesses on task, log₂ of the guess’s number and any condition. Neither decides a "
            "hypothesis."
        )
    models = {"the probes": ([*scored], True), "random labels": (spec.rademacher, False)}
    for answers, (tasks, has_sides) in models.items():
        varies = {
            "task": len(set(tasks)) > 1,
            "log₂ n": len(spec.sizes) > 1,
            "side": has_sides,
            "condition": bool(spec.conditions),
        }
        terms = [term for term, does in varies.items() if does]
        if tasks:
            yield (
                f"For {answers}, the export’s R script fits a mixed logistic model of correct "
                f"answers with lme4. Fixed effects: {listed(terms) or 'the intercept alone'}. "
                "Random intercepts: participant, draw and sample of examples, less any that the "
                "design cannot tell apart; and item within task, if on average an item is asked "
                "after 3 samples or more. It decides no hypothesis."
            )


def span(labels: list[str]) -> str:
    return labels[0] if len(labels) == 1 else f"{labels[0]} to {labels[-1]}"


def exact_percent(share: float) -> str:
    return f"{100 * share:.4g}%"
