"""Findings: what a study's own data says of each claim."""

from dataclasses import dataclass

import pandas as pd
from scipy.special import stdtrit

from humanlab_core.phrases import counted, signed
from humanlab_core.reporting.baselines import commoner_label_in_words
from humanlab_core.reporting.claims import CLAIMS, Claim
from humanlab_core.stats.effects import FEWEST_UNITS, Effect, Verdict
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials

# Bonferroni's correction: all the claims' intervals hold together 95% of the time.
CONFIDENCE = 1 - 0.05 / len(CLAIMS)
ERROR_ALONE = "Error alone can produce this, since people who err more also disagree more."


@dataclass(frozen=True)
class Finding:
    """The verdict is `not enough data` exactly when the interval is None or holds 0."""

    key: str
    claim: str
    effect: float | None
    low: float | None
    high: float | None
    verdict: Verdict
    units: int
    sentence: str


def findings(trials: Trials) -> list[Finding]:
    """One for each claim, always in the same order.

    The interval is effect ± t × standard error, with Student's t at the effect's degrees of
    freedom. Its level is 1 − 0.05/m for m claims (Bonferroni). Error is the full side's, as in
    the paper, unless the study chose `both_sides`.

    References
    ----------
    Dunn, O. J. (1961). Multiple comparisons among means. JASA 56, 52–64.

    Examples
    --------
    >>> from humanlab import simulate_trials, study_design
    >>> found = findings(simulate_trials(study_design(), students=300, learner="threshold"))
    >>> {finding.key: finding.verdict for finding in found}["rademacher_by_n"]
    'supported'
    """
    return findings_from(units_of(trials), trials)


def findings_from(units: pd.DataFrame, trials: Trials) -> list[Finding]:
    by_measure = dict.fromkeys(MEASURES, units.iloc[:0])
    by_measure |= {str(name): own for name, own in units.groupby("measure")}
    if trials.both_sides:
        by_measure["error"] = by_measure["error_both"]
    other_causes = {claim.key: ERROR_ALONE for claim in CLAIMS if claim.key.startswith("stability")}
    if sizes := by_measure["rademacher"].n.unique().tolist():
        other_causes["rademacher_by_n"] = commoner_label_in_words(sizes)
    return [
        _judge(
            claim, claim.comparison.effect(by_measure, trials.tasks), other_causes.get(claim.key)
        )
        for claim in CLAIMS
    ]


def _judge(claim: Claim, effect: Effect, other_cause: str | None) -> Finding:
    verdict: Verdict = "not enough data"
    low = high = None
    basis = counted(effect.clusters, claim.unit)
    if effect.size is None:
        sentence = "The answers so far allow no such comparison."
    elif effect.standard_error is None or effect.clusters < FEWEST_UNITS or effect.df < 1:
        sentence = f"{claim.wording} {signed(effect.size)}, but that rests on too little: {basis}."
    else:
        margin = float(stdtrit(effect.df, (1 + CONFIDENCE) / 2)) * effect.standard_error
        low, high = max(effect.size - margin, -claim.limit), min(effect.size + margin, claim.limit)
        if low > 0 or high < 0:
            verdict = "supported" if effect.size * claim.sign > 0 else "contradicted"
        sentence = (
            f"{claim.wording} {signed(effect.size)} "
            f"(between {signed(low)} and {signed(high)}, from {basis})."
        )
    if other_cause and effect.size is not None:
        sentence += f" {other_cause}"
    return Finding(
        claim.key, claim.text, effect.size, low, high, verdict, effect.clusters, sentence
    )
