"""The rule model: cuts and ranges on one attribute, weighted by their mistakes on the examples.

A rule labels one side of a cut +1, or the inside or the outside of a range. Its borders lie
between neighbouring examples, and are sharp (midway) or vague (anywhere in the gap). Its weight is

    the widths of its gaps × exp(its terms − β × its mistakes).

It has a term for its attribute, and one each for being vague, for being a range, and for being
the leader: the cut, or the range, with the fewest mistakes and then the widest gaps. The evidence
for +1 is the share of all the weight that gives an item that label.

References
----------
Goodman, N. D., Tenenbaum, J. B., Feldman, J. and Griffiths, T. L. (2008). A rational analysis of
rule-based concept learning. Cognitive Science 32, 108–154, for weighting rules by their mistakes.
"""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import numpy as np
from scipy.special import expit, softmax

from humanlab_core.arrays import Flags, Floats, Ints
from humanlab_core.learners.batch import Batch, Integers, scaled_attributes
from humanlab_core.learners.similarity import Gradient

LEVELS = 12  # A rule with this many more mistakes than the block's best has no weight.
TERM_LIMITS, STRICTNESS_LIMITS = (-8.0, 8.0), (0.1, 10.0)


@dataclass(frozen=True)
class Rules:
    """Rules with the same terms and mistakes are one group, so a fit never visits single rules."""

    plus: Floats  # questions × groups: the widths of the rules that say +1
    total: Floats  # blocks × groups: the widths of all the rules
    block: Integers  # of each question
    terms: Floats  # groups × parameters: one for each attribute, then vague, range, leader, β

    @classmethod
    def of(cls, batch: Batch, student: Integers, question: Integers, parts: Ints) -> Self:
        """For the questions at these places. `parts` orders each block's attributes."""
        attributes = scaled_attributes(batch.domain)
        # Padding repeats the first example. No border falls between equal values.
        examples = np.where(batch.labels == 0, batch.examples[:, :1], batch.examples)
        seen = [
            (attributes[part[:, None], examples], attributes[part[:, None], batch.questions])
            for part in parts.T
        ]
        found = [_Ranges.of(values, batch.labels) for values, _ in seen]
        leading = np.min([each.lowest_costs for each in found], axis=0)
        votes = [each.votes(asked, leading) for each, (_, asked) in zip(found, seen, strict=True)]
        plus, total = (np.concatenate(each, axis=2) for each in zip(*votes, strict=True))
        groups = product(np.eye(len(attributes)), (0, 1), (0, 1), (0, 1), range(LEVELS))
        terms = [[*attribute, *marks, -more] for attribute, *marks, more in groups]
        used = total.any(axis=(0, 1))
        plus = plus.compress(used, axis=2)[student, question]
        return cls(plus, total[:, 0, used], student, np.array(terms)[used])

    @property
    def starts(self) -> list[Floats]:
        return [np.append(np.zeros(self.terms.shape[1] - 1), 2.0)]

    @property
    def limits(self) -> list[tuple[float, float]]:
        return [TERM_LIMITS] * (self.terms.shape[1] - 1) + [STRICTNESS_LIMITS]

    def where(self, questions: Flags) -> Self:
        return replace(self, plus=self.plus[questions], block=self.block[questions])

    def evidence(self, parameters: Floats) -> tuple[Floats, Gradient]:
        weights = np.exp(self.terms @ parameters)
        total = (self.total @ weights)[self.block]
        share = self.plus @ weights / total

        def gradient(by: Floats) -> Floats:
            by = by / total
            of_blocks = np.bincount(self.block, by * share, len(self.total))
            return (by @ self.plus - of_blocks @ self.total) * weights @ self.terms

        return share, gradient

    def described(self, parameters: Floats) -> dict[str, Any]:
        *attributes, vague, ranges, leader, strictness = parameters.tolist()
        return {
            "attention": softmax(attributes).tolist(),
            "ranges": float(expit(ranges)),
            "vagueness": float(expit(vague)),
            "margin": float(expit(leader)),
            "strictness": strictness,
        }


@dataclass(frozen=True)
class _Ranges:
    """Every rule on one attribute, in each block. Gaps 0 and n lie beyond all the items."""

    values: Floats  # blocks × examples, rising
    starts: Ints  # each range's lower gap
    ends: Ints
    widths: Floats  # blocks × ranges
    # Mistakes + (1 − width)/2, so that the width only breaks ties. It is 2 × blocks × ranges: with
    # the inside called +1, and with it called −1.
    costs: Floats

    @classmethod
    def of(cls, values: Floats, labels: Integers) -> Self:
        order, n = values.argsort(axis=1), values.shape[1]
        values, labels = np.take_along_axis(values, order, 1), np.take_along_axis(labels, order, 1)
        starts, ends = np.triu_indices(n + 1, k=1)
        once = (starts > 0) | (ends == n)  # all below a cut is the opposite of all above it
        starts, ends = starts[once], ends[once]
        gaps = np.pad(np.diff(values), ((0, 0), (1, 1)), constant_values=1)
        below = np.pad(labels.cumsum(axis=1, dtype=int), ((0, 0), (1, 0)))
        net_inside = below[:, ends] - below[:, starts]
        positive, negative = ((labels == sign).sum(axis=1, keepdims=True) for sign in (1, -1))
        mistakes = np.array([positive - net_inside, negative + net_inside])
        widths = gaps[:, starts] * gaps[:, ends]
        costs = np.where(widths > 0, mistakes + (1 - widths) / 2, np.inf).round(9)
        return cls(values, starts, ends, widths, costs)

    @property
    def is_range(self) -> Flags:
        """The others are cuts: they run on past every item."""
        return np.asarray(self.ends < self.values.shape[1])

    @property
    def lowest_costs(self) -> Floats:
        """Among the cuts and among the ranges, as 2 × blocks."""
        kinds = ~self.is_range, self.is_range
        return np.array([self.costs.min((0, 2), where=kind, initial=np.inf) for kind in kinds])

    def votes(self, asked: Floats, leading: Floats) -> tuple[Floats, Floats]:
        """`plus` and `total`, as blocks × questions × groups. `leading` are the leaders' costs."""
        blocks, n = self.values.shape
        more = self.costs - np.floor(leading.min(axis=0))[:, None]
        flipped, block, k = kept = np.nonzero(more < LEVELS)
        is_range, shape = self.is_range[k].astype(int), (2, 2, LEVELS)
        leads = self.costs[kept] == leading[is_range, block]
        group = np.ravel_multi_index((is_range, leads, more[kept].astype(int)), shape)
        width, sign = self.widths[block, k], 1 - 2 * flipped
        # An item is inside if it is above the lower border and not the upper. All are above gap 0.
        gains, total = (np.zeros((blocks, rows, np.prod(shape))) for rows in (n + 1, 1))
        np.add.at(gains, (block, self.starts[k], group), sign * width)
        np.add.at(gains, (block, self.ends[k], group), -sign * width)
        np.add.at(gains[:, 0], (block, group), flipped * width)
        np.add.at(total[:, 0], (block, group), width)

        gaps = np.diff(self.values)[:, None]
        across = (asked[:, :, None] - self.values[:, None, :-1]) / np.where(gaps > 0, gaps, 1)
        sharp, vague = np.heaviside(across.round(9) - 0.5, 0.5), across.clip(0, 1)
        plus = [gains[:, :1] + above @ gains[:, 1:-1] for above in (sharp, vague)]
        return np.concatenate(plus, axis=2), np.tile(total, 2)
