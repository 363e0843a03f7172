"""A table's answers, counted by block and by probe. The measures need nothing finer."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

BLOCK = ["kind", "task", "n", "draw", "side", "participant", "included"]
PROBE = ["task", "n", "draw", "probe"]
ROWS_AT_ONCE = 500_000  # counting takes 20 bytes a row, as much as the table itself


def by_block(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each student's answers of one kind to one task.

    It has the `BLOCK` columns and any `study` and `condition`. `answers` counts its rows, `marked`
    those with a label, and `wrong` those that differ from their label.
    """
    keys = [*BLOCK, *(name for name in ("study", "condition") if name in frame)]
    if len(frame) > ROWS_AT_ONCE:
        starts = range(0, len(frame), ROWS_AT_ONCE)
        parts = pd.concat(by_block(frame.iloc[at : at + ROWS_AT_ONCE]) for at in starts)
        counts = {name: parts[name].to_numpy() for name in ("answers", "marked", "wrong")}
        return totals(parts, keys, **counts)
    label, response = frame.label.to_numpy(), frame.response.to_numpy()
    return totals(frame, keys, answers=True, marked=label != 0, wrong=label == -response)


def by_probe(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each probe of each draw, from the answers that count.

    `reduced` and `full` count each side's answers, and `reduced_yes` and `full_yes` those of +1.
    They have the narrowest type that holds them, so widen them before any arithmetic.
    """
    probed = frame.included.to_numpy() & (frame.kind.array == "stability")
    full, yes = (frame.side.array == "full")[probed], (frame.response.to_numpy() == 1)[probed]
    rows = frame[PROBE][probed]
    counts = {"reduced": ~full, "full": full, "reduced_yes": ~full & yes, "full_yes": full & yes}
    probes = totals(rows, PROBE, **counts)
    return probes.astype({name: narrowest(probes[name]) for name in counts})


def narrowest(counts: pd.Series) -> np.dtype[Any]:
    return np.min_scalar_type(counts.to_numpy().max(initial=0))


def totals(frame: pd.DataFrame, keys: list[str], **counts: NDArray[Any] | bool) -> pd.DataFrame:
    """As `frame[keys].assign(**counts).groupby(keys, sort=False, as_index=False).sum()`.

    That is several times slower on a class's table, and holds a copy of each key and count in 64
    bits. Keys are categorical or whole numbers from 0 up. A count of True counts the rows.
    """
    group = group_numbers(frame, keys)
    groups = int(group.max(initial=-1)) + 1
    row = np.zeros(groups, np.int32)  # any one of each group's
    row[group] = np.arange(len(group), dtype=np.int32)

    def total(values: NDArray[Any] | bool) -> NDArray[Any]:
        if isinstance(values, bool):
            return np.bincount(group)
        if values.dtype == bool:
            return np.bincount(group[values], minlength=groups)
        return np.bincount(group, values).astype(values.dtype)

    sums = {name: total(values) for name, values in counts.items()}
    return pd.DataFrame({key: frame[key].array[row] for key in keys} | sums, copy=False)


def group_numbers(frame: pd.DataFrame, keys: list[str]) -> NDArray[np.int64]:
    """Each row's group, numbered in order of appearance. The keys are a long number's digits."""
    group = np.zeros(len(frame), np.int64)
    for key in keys:
        column = frame[key].array
        codes = column.codes if isinstance(column, pd.Categorical) else column.to_numpy()
        base = int(codes.max(initial=0)) + 1
        if (int(group.max(initial=0)) + 1) * base >= 2**63:  # a further digit would not fit
            group = pd.factorize(group)[0]
        group *= base
        group += codes
    return pd.factorize(group, size_hint=1000)[0]  # or it sets aside room for a group a row
