"""Whether two studies hold the same students, going by their answers alone.

Ids and names cannot tell: each export has new ids, and two labs may choose one slug. Nor can the
questions: two studies with one seed ask the same ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_pandas_object

from humanlab_core.arrays import Ints
from humanlab_core.trials.columns import OF_GUESSES
from humanlab_core.trials.table import Trials

BLOCK = ["study", "participant", "draw", "side", "kind", "task", "n"]
SUMMED = ["asked", "answered", "length", "mistakes"]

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

    hashes: NDArray[np.uint64]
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
    if len(trials.study_names) > 1:
        runs = list(_every_kind_of_run(_hashed_blocks(trials.frame)))
        for first, second in combinations(range(len(trials.study_names)), 2):
            if any(of_study[first].come_again_in(of_study[second]) for of_study in runs):
                yield first, second


def _hashed_blocks(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each block, with a hash of what it `asked` and one of how it was `answered`.

    A sum of hashes stands for a set of things, in whatever order they come.
    """
    order = [*(name for name in OF_GUESSES if name in frame), "probe"]
    rows = frame[[*BLOCK, *order, "label", "response"]].sort_values(order, kind="stable")
    block = rows.groupby(BLOCK, sort=False).ngroup()
    place = 3 * block.groupby(block, sort=False).cumcount()
    of_rows = {
        "asked": _hash(place + rows.label.where(rows.label != 0, rows.response)),
        "answered": _hash(place + rows.response),
        "length": np.ones(len(rows), bool),
        "mistakes": rows.label == -rows.response,
    }
    sums = pd.DataFrame(of_rows, copy=False).groupby(block, sort=False).sum()
    blocks = rows.loc[~block.duplicated(), BLOCK].set_axis(sums.index).join(sums)
    blocks["asked"] = _hash(blocks[["asked", "task"]])
    blocks["answered"] = _hash(blocks[["asked", "answered", "kind", "n", "side"]])
    return blocks


def _hash(values: pd.Series | pd.DataFrame) -> pd.Series:
    return hash_pandas_object(values, index=False)


def _every_kind_of_run(blocks: pd.DataFrame) -> Iterator[list[Runs]]:
    """Each study's runs, for each kind of run."""

    def summed_by(*keys: str) -> pd.DataFrame:
        return blocks.groupby(["study", *keys], as_index=False)[SUMMED].sum()

    students = _telling(summed_by("participant"), "participant")
    yield _by_study(students, SHARE_OF_RUNS)
    yield _by_study(students[students.mistakes >= FEWEST_MISTAKES], SHARE_OF_ERRING)
    # Where each student gives few answers, a draw or the whole study gives enough.
    yield _by_study(_telling(summed_by("draw"), "draw"), SHARE_OF_RUNS, FEWEST_REPEATED_IN_DRAWS)
    yield _by_study(_telling(summed_by(), "study"), 1)
    # In an export taken in mid-lesson, only the first blocks are whole.
    single = _telling(blocks, "draw")
    yield _by_study(single[single.kind != "rademacher"], SHARE_OF_RUNS)


def _telling(runs: pd.DataFrame, source: str) -> pd.DataFrame:
    """The runs that tell which `source`, such as a draw or a student, they came from."""

    def sources_with_the_same(*columns: str) -> pd.Series:
        return runs[source].groupby([runs[key] for key in ("study", *columns)]).transform("nunique")

    # Labels that are mostly the same were not drawn by chance: the table was made to a pattern.
    by_chance = sources_with_the_same("asked") <= (sources_with_the_same() // 3).clip(lower=1)
    unique = sources_with_the_same("answered") == 1
    return runs[unique & by_chance & (runs.length >= FEWEST_ANSWERS)]


def _by_study(runs: pd.DataFrame, share: float, fewest: int = FEWEST_REPEATED) -> list[Runs]:
    return [
        Runs(own.answered.to_numpy(), own.length.to_numpy(), share, fewest)
        for study in runs.study.cat.categories
        for own in [runs[runs.study == study]]
    ]
