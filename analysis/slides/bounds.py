"""Why fitting noise means needing more examples, and the lecture's bound on the class's numbers."""

from collections.abc import Iterator
from contextlib import suppress

from django.utils.translation import gettext as _

from analysis.slides import parts
from analysis.slides.class_results import ClassResults
from analysis.slides.percentages import percent
from analysis.slides.slide import Slide, body
from humanlab_core.errors import InputError
from humanlab_core.reporting.scores import share_right
from humanlab_core.stats.baselines import commoner_label
from humanlab_core.stats.disclosure import Score
from humanlab_core.theory.bounds import error_bound, examples_needed
from humanlab_core.theory.consistent import choose_problem, problems
from humanlab_core.theory.hypotheses import intervals, thresholds
from questionnaire.studies.rule_wording import TRANSLATED

EPSILON, DELTA = 0.1, 0.05
MOST_SIZES = 3


def bound_slides(found: ClassResults) -> Iterator[Slide]:
    fits = [
        (n, task, cell)
        for task in found.spec.rademacher
        for n, cell in found.by_size("rademacher", task).items()
    ]
    if fits:
        yield _price_of_noise(found, *max(fits, key=lambda fit: fit[0])[1:])
    for task in found.materials.bounded_tasks:
        if slide := _promise(found, task):
            yield slide
            break


def _price_of_noise(found: ClassResults, task: str, fitted: Score) -> Slide:
    domain = found.materials.domain_of(task)
    rule_counts = {"threshold": len(thresholds(domain))}
    with suppress(InputError):  # too many ranges to list
        rule_counts["interval"] = len(intervals(domain))
    rule_counts["memoriser"] = 2 ** len(domain.items)
    fits = found.of_machines(list(rule_counts), fitted)
    bars = [
        parts.Bar(
            parts.learner_name(learner),
            share_right(fits[learner]),
            "machine",
            aside=parts.whole(examples_needed(count, EPSILON, DELTA)),
        )
        for learner, count in rule_counts.items()
    ]
    # Its two rules are to answer one label always, and to answer the other.
    level, enough = commoner_label(fitted.n or 1), parts.whole(examples_needed(2, EPSILON, DELTA))
    bars.insert(
        0, parts.Bar(_("Always the bigger group"), share_right(level), "machine", aside=enough)
    )
    bars.append(parts.Bar(_("The class"), share_right(fitted.estimate), aside="?"))
    headings = {
        "labels": _("Machines"),
        "bars": _("Coin flips fitted, in sets of %(n)s") % {"n": fitted.n},
        "asides": _("Examples to promise error ≤ 10%"),
    }
    captions = [
        _("A learner that can fit anything proves nothing by fitting."),
        _("With |H| possible rules, ln(|H|/δ)/ε examples suffice. For people, |H| is unknown."),
    ]
    counts = {"cuts": parts.whole(rule_counts["threshold"]), "items": len(domain.items)}
    notes = [
        _(
            "Here ε = 10%% and δ = 5%%. There are %(cuts)s cuts, and 2 to the power of "
            "%(items)s ways to label all the items."
        )
        % counts,
        _(
            "The bound needs the true rule to be among the learner’s. It says what is "
            "enough, and fewer examples often do."
        ),
        _("The class’s bar is what people did, which may be less than they could do."),
    ]
    topic = TRANSLATED.title(found.spec.used_tasks[task])
    headline = _("Fitting noise has a price: more examples")
    chart = body("bars", bars=bars, headings=headings)
    return Slide("price", topic, headline, chart, captions, notes)


def _promise(found: ClassResults, task: str) -> Slide | None:
    overall, errors = found.of_class("error_both", task), found.by_size("error_both", task)
    if overall is None:
        return None
    problem = choose_problem(
        problems(found.materials.domain_of(task), found.materials.labels[task])
    )
    if not problem.realisable:
        return None
    bars = []
    for n in parts.spread(sorted(errors or found.spec.sizes), MOST_SIZES):
        bound = error_bound(len(problem.rules), n, DELTA)
        name, text = _("Bound at n = %(n)s") % {"n": n}, _("no promise") if bound >= 1 else ""
        bars.append(parts.Bar(name, bound, "theory", text=text))
        if errors:
            bars.append(parts.Bar(_("The class’s error"), errors[n].estimate))
    if not errors:
        bars.append(parts.Bar(_("The class’s error"), overall.estimate))
    headline = _("With %(n)s examples, the bound is %(bound)s error")
    if bound >= 0.5:
        headline = _("With %(n)s examples, the bound is no better than guessing")
    topic = TRANSLATED.title(found.spec.used_tasks[task])
    headline %= {"n": n, "bound": percent(bound)}
    captions = [
        _("Error ≤ ln(|H|/δ)/n, with |H| = %(rules)s rules and δ = 5%%.")
        % {"rules": parts.whole(len(problem.rules))},
        _("It binds a machine whose rule is one of these and fits every example, not people."),
    ]
    notes = [
        _("A bound that fills its bar is true, and says nothing. It falls as 1/n."),
        _(
            "It must cover the worst rule that fits, in 95 samples out of 100, so it is "
            "often far above what happens."
        ),
        _("Half of the class’s answers came after one example fewer than n."),
    ]
    return Slide("bound", topic, headline, body("bars", bars=bars), captions, notes)
