"""Each measure's value in each of its units, which are what an estimate averages.

A unit is one task of one draw or, with random labels, one task and size of one student.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from humanlab_core.arrays import Floats, Ints
from humanlab_core.stats.measures import MEASURES
from humanlab_core.trials.columns import LARGEST_COUNT
from humanlab_core.trials.table import Trials
from humanlab_core.trials.tallies import group_numbers, totals

Columns = dict[str, NDArray[Any]]

DRAW = ["task", "n", "draw"]
STUDENT = ["task", "n", "participant"]
MEASURE_NAMES = pd.CategoricalDtype(list(MEASURES))
# The errors that a draw's measures are made of: on which kind of question, and on which side.
ERRORS = {
    "full": ("stability", "full"),
    "reduced": ("stability", "reduced"),
    "training": ("recall", "full"),
    "studied_full": ("studied", "full"),
    "studied_reduced": ("studied", "reduced"),
}


def units_of(trials: Trials) -> pd.DataFrame:
    """A row for each measure's `value` in each draw's task, or in each student's.

    The other columns are `measure`, `task`, `n`, `cluster` and `step`. The cluster is the draw or
    the student: values with different clusters are independent. `step` is what one answer is
    worth, 1 / the number of questions. A table with studies gives `study` too.

    Suppose that a of the r students on the reduced side answer +1 to a probe, and b of the f on
    the full side. Then, averaged over the draw's probes:

        stability        = (a (f − b) + (r − a) b) / (r f)                      (Eq. 2)
        stability_floor  = a (r − a) / (r (r − 1)) + b (f − b) / (f (f − 1))
        stability_excess = stability − stability_floor

    With chances p and q of answering +1 on the two sides, the excess is unbiased for (p − q)².

        error          = the share of the full side's probe answers that are wrong  (Eq. 3)
        error_both     = the mean of that share and the reduced side's
        studied_error  = as error_both, on the studied examples that are asked among the probes
        overfitting    = error_both − studied_error
        training_error = the share of the full side's recall answers that are wrong
        gap            = error − training_error

    In training with feedback, on rules and on coin flips alike:

        learning_error = each student's share of wrong guesses, averaged over the draw's students

    For a student who answers f(x) to n examples with coin-flip labels σ:

        rademacher     = (1/n) Σ σ f(x) = 1 − 2 × mistakes / n                  (Eq. 1)
        rademacher_abs = |(2/n) Σ σ f(x)|

    References
    ----------
    Vahdat, M., Oneto, L., Ghio, A., Anguita, D., Funk, M. and Rauterberg, M. (2015). Human
    algorithmic stability and human Rademacher complexity. ESANN. The equations' numbers are its.
    The floor, the excess and overfitting are humanlab's own.

    Bartlett, P. L. and Mendelson, S. (2002). Rademacher and Gaussian complexities: risk bounds and
    structural results. JMLR 3, 463–482, for the convention of `rademacher_abs`.

    Examples
    --------
    Two students a side answer one probe, and one on the full side is wrong:

    >>> draw = units_of(Trials.from_columns(
    ...     kind=["stability"] * 4, task=["SSS"] * 4, n=[3] * 4, draw=[1] * 4, probe=[1] * 4,
    ...     side=["reduced", "reduced", "full", "full"], participant=["a", "b", "c", "d"],
    ...     label=[1, 1, 1, 1], response=[1, 1, 1, -1],
    ... ))
    >>> dict(zip(draw.measure, draw.value))
    {'stability': 0.5, 'stability_floor': 0.5, 'stability_excess': 0.0, 'error': 0.5,
     'error_both': 0.25}

    A student reproduces one of four random labels:

    >>> student = units_of(Trials.from_columns(
    ...     kind=["rademacher"] * 4, task=["RS"] * 4, n=[4] * 4, draw=[None] * 4, side=[None] * 4,
    ...     participant=["a"] * 4, probe=[1, 2, 3, 4], label=[1, 1, 1, -1], response=[-1] * 4,
    ... ))
    >>> dict(zip(student.measure, student.value))
    {'rademacher': -0.5, 'rademacher_abs': 1.0}
    """
    parts = [_of_students(trials.blocks)]
    if (trials.blocks.kind.array != "rademacher").any():
        parts.append(_of_draws(trials.blocks, trials.probes))
    if "round" in trials.frame:
        parts.append(_of_training(trials.blocks))
    units = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    # Rounding depends on the order in which floats are added. In this order, neither the ids nor
    # the order of the table's rows can change a last digit.
    order = np.lexsort([units[name] for name in ("step", "value", "n", "task", "measure")])
    columns: dict[str, Any] = {name: column[order] for name, column in units.items()}
    for name in columns.keys() & {"measure", "task", "study"}:
        names: Any = MEASURE_NAMES if name == "measure" else trials.blocks[name].dtype
        columns[name] = pd.Categorical.from_codes(columns[name], dtype=names)
    return pd.DataFrame(columns, copy=False)


def paired_students(blocks: pd.DataFrame) -> int:
    """How many students answered a task that the other side of their draw has answered too."""
    probed = blocks[blocks.included & (blocks.kind == "stability")]
    return probed.participant[probed.groupby(DRAW).side.transform("nunique") == 2].nunique()


def _of_draws(blocks: pd.DataFrame, probes: pd.DataFrame) -> Columns:
    counts = {}
    for name, (kind, side) in ERRORS.items():
        chosen = (
            blocks.included.to_numpy() & (blocks.kind.array == kind) & (blocks.side.array == side)
        )
        counts[f"{name}_wrong"] = blocks.wrong.to_numpy() * chosen
        counts[f"{name}_marked"] = blocks.marked.to_numpy() * chosen
    draws = totals(blocks, [*_study(blocks), *DRAW], **counts)
    draw_of_probe = pd.Index(_draw_task(draws)).get_indexer(pd.Index(_draw_task(probes)))
    sums = {name: draws[name].to_numpy() for name in counts}
    sums |= _disagreement(probes, draw_of_probe, len(draws))

    def share(part: str, whole: str) -> Floats:
        return _share(sums[part], sums[whole])

    error = {name: share(f"{name}_wrong", f"{name}_marked") for name in ERRORS}
    on_probes = (error["full"] + error["reduced"]) / 2
    on_studied = (error["studied_full"] + error["studied_reduced"]) / 2
    values = {
        "stability": share("across", "with_across"),
        "stability_floor": share("within", "with_within"),
        "stability_excess": share("excess", "with_within"),
        "error": error["full"],
        "error_both": on_probes,
        "studied_error": on_studied,
        "overfitting": on_probes - on_studied,
        "training_error": error["training"],
        "gap": error["full"] - error["training"],
    }
    # A draw may have recall answers and no probe.
    return _as_units(draws, _draw(draws), np.maximum(sums["questions"], 1), values)


def _study(rows: pd.DataFrame) -> list[str]:
    return ["study"] if "study" in rows else []


def _draw(rows: pd.DataFrame) -> Ints:
    """One number for each draw. Another n may reuse a draw's id."""
    draw: Ints = rows.draw.to_numpy(np.int64) * (LARGEST_COUNT + 1) + rows.n.to_numpy()
    return draw


def _draw_task(rows: pd.DataFrame) -> Ints:
    task = rows.task.cat
    return _draw(rows) * len(task.categories) + task.codes.to_numpy()


def _disagreement(probes: pd.DataFrame, draw: Ints, draws: int) -> Columns:
    """The share of pairs who disagree `across` the sides and `within` one, summed by `draw`."""
    r, f, a, b = (
        probes[name].to_numpy(np.int64) for name in ("reduced", "full", "reduced_yes", "full_yes")
    )
    across = _share(a * (f - b) + (r - a) * b, r * f)
    within = _share(a * (r - a), r * (r - 1)) + _share(b * (f - b), f * (f - 1))
    del r, f, a, b
    order = np.lexsort((within, across))  # for the last digit, as in `units_of`
    draw, across, within = draw[order], across[order], within[order]

    def total(part: NDArray[Any]) -> NDArray[Any]:
        return np.bincount(draw, np.nan_to_num(part), draws)

    return {
        "questions": total(np.ones(len(draw))),
        "with_across": total(~np.isnan(across)),
        "with_within": total(~np.isnan(within)),
        "across": total(across),
        "within": total(within),
        "excess": total(across - within),
    }


def _of_students(blocks: pd.DataFrame) -> Columns:
    # A student who sits both sides may meet the same task twice, with a new sample.
    counted = blocks.included.to_numpy() & (blocks.kind.array == "rademacher")
    counts = {name: blocks[name].to_numpy() * counted for name in ("marked", "wrong")}
    student = [*_study(blocks), *STUDENT]
    samples = totals(blocks, [*student, "draw", "side"], **counts)
    marked = samples.marked.to_numpy()
    score = _share(marked - 2 * samples.wrong.to_numpy(), marked)
    order = np.argsort(score)[: np.count_nonzero(marked)]  # those with no score sort last
    score, marked = score[order], marked[order]
    students = totals(
        samples.take(order), student, samples=True, marked=marked, plain=score, absolute=abs(score)
    )
    values = {
        "rademacher": students.plain.to_numpy() / students.samples.to_numpy(),
        "rademacher_abs": 2 * students.absolute.to_numpy() / students.samples.to_numpy(),
    }
    return _as_units(students, students.participant.to_numpy(), students.marked.to_numpy(), values)


def _of_training(blocks: pd.DataFrame) -> Columns:
    trained = blocks[blocks.included & (blocks.kind == "training")]
    draw = [*_study(blocks), *DRAW]
    counts = {name: trained[name].to_numpy() for name in ("marked", "wrong")}
    students = totals(trained, [*draw, "participant"], **counts)
    students["cluster"] = _linked_draws(students)
    marked = students.marked.to_numpy()
    share = students.wrong.to_numpy() / marked
    order = np.argsort(share)  # for the last digit, as in `units_of`
    sums = {"share": share[order], "marked": marked[order]}
    draws = totals(students.take(order), [*draw, "cluster"], students=True, **sums)
    share, marked = (draws[name].to_numpy() / draws.students.to_numpy() for name in sums)
    return _as_units(draws, draws.cluster.to_numpy(), marked, {"learning_error": share})


def _linked_draws(students: pd.DataFrame) -> Ints:
    """Each row's cluster. One draw's id at two sizes is one cluster if a student sat both.

    A block of coin flips has a size of its own, whatever that of its student's draw.
    """
    rows = len(students)
    links = [group_numbers(students, ["draw", key]) for key in ("n", "participant")]
    graph = coo_array((np.ones(rows), (links[0], rows + links[1])), shape=(2 * rows, 2 * rows))
    return np.asarray(connected_components(graph, directed=False)[1][links[0]], np.int64)


def _as_units(
    cells: pd.DataFrame, cluster: Ints, questions: Floats, values: Mapping[str, Floats]
) -> Columns:
    """From a column for each measure to a row for each value that is known. Names are codes."""
    wide = np.array(list(values.values()))
    measure, row = np.nonzero(~np.isnan(wide))
    return {
        "measure": np.array([list(MEASURES).index(name) for name in values])[measure],
        **{name: cells[name].cat.codes.to_numpy()[row] for name in (*_study(cells), "task")},
        "n": cells.n.to_numpy(np.int64)[row],
        "cluster": cluster[row],
        "step": 1 / questions[row],
        "value": wide[measure, row],
    }


def _share(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    """NaN where there is nothing to take a share of."""
    share: Floats = np.divide(part, whole, out=np.full(len(whole), np.nan), where=whole > 0)
    return share
