"""A table's answers, counted by block and by probe. The measures need nothing finer."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

BLOCK = ["kind", "task", "n", "draw", "side", "participant", "included"]
PROBE = ["task", "n", "draw", "probe"]


def by_block(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each student's answers of one kind to one task.

    It has the `BLOCK` columns and any `study` and `condition`. `answers` counts its rows, `marked`
    those with a label, and `wrong` those that differ from their label.
    """
    keys = [*BLOCK, *(name for name in ("study", "condition") if name in frame)]
    label, response = frame.label.to_numpy(), frame.response.to_numpy()
    return totals(frame, keys, answers=True, marked=label != 0, wrong=label == -response)


def by_probe(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each probe of each draw, from the answers that count.

    `reduced` and `full` count each side's answers, and `reduced_yes` and `full_yes` those of +1.
    """
    probed = frame.included.to_numpy() & (frame.kind.array == "stability")
    full, yes = (frame.side.array == "full")[probed], (frame.response.to_numpy() == 1)[probed]
    rows = frame[PROBE][probed]
    return totals(
        rows, PROBE, reduced=~full, full=full, reduced_yes=~full & yes, full_yes=full & yes
    )


def totals(frame: pd.DataFrame, keys: list[str], **counts: NDArray[Any] | bool) -> pd.DataFrame:
    """As `frame[keys].assign(**counts).groupby(keys, sort=False, as_index=False).sum()`.

    That takes three times as long on a class's table, of which the planner analyses hundreds, and
    three times the memory on the largest study's. Keys are categorical or whole; True counts rows.
    """
    columns = {key: frame[key].array for key in keys}
    group = np.zeros(len(frame), np.int64)
    for column in columns.values():
        codes = column.codes if isinstance(column, pd.Categorical) else column.to_numpy()
        group *= int(codes.max(initial=0)) + 1
        group = pd.factorize(group + codes)[0]
    row = np.zeros(group.max(initial=-1) + 1, np.int64)
    row[group] = np.arange(len(group))
    sums = {name: _sum(group, values) for name, values in counts.items()}
    return pd.DataFrame({key: column[row] for key, column in columns.items()} | sums, copy=False)


def _sum(group: NDArray[np.int64], values: NDArray[Any] | bool) -> NDArray[Any]:
    if isinstance(values, bool):
        return np.bincount(group)
    return np.bincount(group, values).astype(np.result_type(values, np.int64))
