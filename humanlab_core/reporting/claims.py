"""The paper's six claims, and ours that error falls with n.

`stats.predictions` computes the effect that each names.
"""

import math
from dataclasses import dataclass

from humanlab_core.stats.predictions import Correlation, FactorEffect, Trend


@dataclass(frozen=True)
class Claim:
    """`sign` is that of the effect if the claim is true, and `limit` its largest possible size.

    `wording` starts the sentence that reports the effect.
    """

    key: str
    text: str
    comparison: FactorEffect | Trend | Correlation
    sign: int
    wording: str
    unit: str = "draw"
    limit: float = 1


CLAIMS = (
    Claim(
        "error_by_difficulty",
        "Error is lower for simple rules than for difficult ones.",
        FactorEffect("error", "difficulty", ("simple", "difficult"), within="domain"),
        +1,
        "Going from simple rules to difficult ones, error changes by",
    ),
    Claim(
        "error_by_domain",
        "Error is lower for shapes than for words.",
        FactorEffect("error", "domain", ("shapes", "words"), within="difficulty"),
        +1,
        "Going from shapes to words, error changes by",
    ),
    Claim(
        "stability_by_difficulty",
        "Stability is lower (steadier) for simple rules than for difficult ones.",
        FactorEffect("stability", "difficulty", ("simple", "difficult"), within="domain"),
        +1,
        "Going from simple rules to difficult ones, disagreement changes by",
    ),
    Claim(
        "stability_by_domain",
        "Stability is lower (steadier) for shapes than for words.",
        FactorEffect("stability", "domain", ("shapes", "words"), within="difficulty"),
        +1,
        "Going from shapes to words, disagreement changes by",
    ),
    Claim(
        "rademacher_by_n",
        "Rademacher complexity falls as the examples grow in number.",
        Trend("rademacher"),
        -1,
        "With twice the examples, Rademacher complexity changes by",
        unit="student",
        limit=math.inf,
    ),
    Claim(
        "error_by_n",
        "Error falls as the examples grow in number.",
        Trend("error"),
        -1,
        "With twice the examples, error changes by",
        limit=math.inf,
    ),
    Claim(
        "stability_with_error",
        "Where students disagree more, they also make more mistakes.",
        Correlation("stability", "error"),
        +1,
        "Across tasks and sizes, stability and error from different draws correlate at",
    ),
)
