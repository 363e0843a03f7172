"""Whether two studies hold the same students, going by their answers alone.

Ids and names cannot tell: each export has new ids, and two labs may choose one slug. Nor can the
questions: two studies with one seed ask the same ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from humanlab_core.arrays import Flags, Ints
from humanlab_core.trials.grouping import Groups, dense
from humanlab_core.trials.table import RADEMACHER, Trials

Hashes = NDArray[np.uint64]

FEWEST_ANSWERS = 8  # a shorter run of answers is often repeated by chance
FEWEST_REPEATED = 20  # answers in all
FEWEST_REPEATED_IN_DRAWS = 64  # more, since a draw’s students share their labels
# Two good students who are asked the same questions often agree, so most runs must come again.
SHARE_OF_RUNS = 0.8
# They hardly ever make the very same mistakes, so this holds even after many withdrawals.
FEWEST_MISTAKES, SHARE_OF_ERRING = 4, 0.3


@dataclass(frozen=True)
class Runs:
    """A study's runs of answers, such as a student's or a draw's: their hashes and lengths."""

    hashes: Hashes
    lengths: Ints
    share_needed: float
    answers_needed: int

    def come_again_in(self, other: "Runs") -> bool:
        fewer, more = sorted((self, other), key=lambda runs: len(runs.hashes))
        again = np.isin(fewer.hashes, more.hashes)
        enough = fewer.lengths[again].sum() >= self.answers_needed
        return bool(enough and again.mean() >= self.share_needed)


def repeated_studies(trials: Trials) -> Iterator[tuple[int, int]]:
    """The pairs of positions in `study_names` of which one repeats the other, or a part of it."""
    if trials.study is not None and len(trials.study_names) > 1:
        runs = list(_runs(trials, trials.study))
        for first, second in combinations(range(len(trials.study_names)), 2):
            if any(of_study[first].come_again_in(of_study[second]) for of_study in runs):
                yield first, second


def _runs(trials: Trials, study: Ints) -> Iterator[list[Runs]]:
    """Each study's runs, for each kind of run."""
    keys = trials.participant, trials.draw, trials.side, trials.kind, trials.task, trials.n
    blocks = Groups(*keys)
    student, draw, side, kind, task, n, of_study = map(blocks.shared, (*keys, study))
    order = np.argsort(Groups(blocks.of_row, trials.probe).of_row, kind="stable")
    place = np.arange(len(trials)) - np.repeat(blocks.sizes.cumsum() - blocks.sizes, blocks.sizes)

    def in_order(values: Ints) -> Hashes:
        return _sums(blocks.of_row[order], _hashed(3 * place + values[order]))

    names = np.array([crc32(name.encode(errors="replace")) for name in trials.task_names], np.int64)
    asked = _hashed(in_order(np.where(trials.label, trials.label, trials.response)), names[task])
    answered = _hashed(asked, in_order(trials.response), kind, n, side)

    def runs(
        unit: Ints, among: Flags | bool, share: float, within: Ints, fewest: int = FEWEST_REPEATED
    ) -> list[Runs]:
        """A run may come twice `within` one draw or student, and still tell who gave it."""
        units = Groups(unit)
        labels, whole, lengths = (_sums(units.of_row, of) for of in (asked, answered, blocks.sizes))
        owner, home = units.shared(of_study), units.shared(within)

        def homes(*alike: Ints | Hashes) -> Ints:
            """For each run, in how many draws or students of its study the like is found."""
            same = Groups(owner, *alike).of_row
            return np.bincount(Groups(same, home).shared(same))[same]

        # Labels that are mostly the same were not drawn by chance: the table was made to a pattern.
        distinct = (homes(whole) == 1) & (homes(labels) <= np.maximum(homes() // 3, 1))
        telling = among & distinct & (lengths >= FEWEST_ANSWERS)
        return [
            Runs(whole[own], lengths[own], share, fewest)
            for position in range(len(trials.study_names))
            for own in [telling & (owner == position)]
        ]

    mistakes = _sums(dense(student), blocks.count(trials.label == -trials.response))
    yield runs(student, True, SHARE_OF_RUNS, student)
    yield runs(student, mistakes >= FEWEST_MISTAKES, SHARE_OF_ERRING, student)
    # Where each student gives few answers, a draw or the whole study gives enough.
    yield runs(draw, True, SHARE_OF_RUNS, draw, FEWEST_REPEATED_IN_DRAWS)
    yield runs(of_study, True, 1, of_study)
    # In an export taken in mid-lesson, only the first blocks are whole.
    yield runs(np.arange(len(blocks)), kind != RADEMACHER, SHARE_OF_RUNS, draw)


def _sums(group: Ints, values: NDArray[Any]) -> NDArray[Any]:
    sums = np.zeros(group.max(initial=-1) + 1, values.dtype)
    np.add.at(sums, group, values)
    return sums


def _hashed(*columns: Ints | Hashes) -> Hashes:
    """SplitMix64's mixing, so that a sum of hashes stands for a set in any order."""
    state = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        state += column.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
            state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state
