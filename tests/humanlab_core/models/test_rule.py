from itertools import combinations, pairwise, product
from math import exp, inf

import numpy as np
import pytest

from humanlab import study_design
from humanlab_core.models.fitting import built_in_models
from tests.support.recordings import simulated_recording
from tests.support.similarity import point

ATTRIBUTES, VAGUE, RANGE, LEADER, STRICTNESS = [0.4, -0.3], 0.5, -1.0, 0.7, 1.5


def every_rule(examples):
    """(attribute, lower gap, upper gap or None, the inside's label, mistakes, width)"""
    for attribute in range(2):
        values = [point(word)[attribute] for word in examples["items"]]
        ordered = sorted(set(values))
        gaps = list(pairwise(ordered))
        borders = [((-inf, -inf), None), *product(gaps, [None]), *combinations(gaps, 2)]
        for (lower, upper), label in product(borders, (1, -1)):
            said = [label if lower[0] < x <= (upper or [inf])[0] else -label for x in values]
            mistakes = sum(a != b for a, b in zip(said, examples["labels"], strict=True))
            width = np.prod([gap[1] - gap[0] for gap in (lower, upper) if gap and gap[0] > -inf])
            yield attribute, lower, upper, label, mistakes, round(width, 9)


def above(x, gap, vague):
    if gap is None or gap[0] == -inf:
        return float(gap is not None)
    across = round((x - gap[0]) / (gap[1] - gap[0]), 9)
    return min(max(across, 0), 1) if vague else np.heaviside(across - 0.5, 0.5)


def evidence(examples, word):
    rules, plus, total = list(every_rule(examples)), 0, 0
    for (attribute, lower, upper, label, mistakes, width), vague in product(rules, (0, 1)):
        leads = (mistakes, -width) == min((r[4], -r[5]) for r in rules if bool(r[2]) == bool(upper))
        terms = ATTRIBUTES[attribute] + VAGUE * vague + RANGE * bool(upper) + LEADER * leads
        weight, x = width * exp(terms - STRICTNESS * mistakes), point(word)[attribute]
        inside = above(x, lower, vague) - above(x, upper, vague)
        plus, total = plus + weight * (inside if label == 1 else 1 - inside), total + weight
    return plus / total


def test_the_evidence_is_that_of_listing_every_rule():
    spec = study_design(preset="precise", tasks=["SWD"], rademacher=[], sizes=[2, 4, 7], probes=3)
    recording = simulated_recording(spec, 12, "guesser")
    parameters = np.array([*ATTRIBUTES, VAGUE, RANGE, LEADER, STRICTNESS])
    found, _ = built_in_models(recording, "SWD")["rule"].evidence(parameters)
    expected = [
        evidence(b.studied.examples, word) for b in recording.blocks for word in b.questions
    ]
    assert found == pytest.approx(expected, abs=1e-6)
