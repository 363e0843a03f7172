"""Each measure's value in each of its units: a draw's task, or a student's."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from humanlab_core.arrays import Flags, Floats, Ints
from humanlab_core.trials.columns import Columns
from humanlab_core.trials.grouping import Groups
from humanlab_core.trials.large_tables import in_parts, outline
from humanlab_core.trials.table import FULL, RADEMACHER, RECALL, REDUCED, STABILITY, Trials


@dataclass(frozen=True, eq=False)
class Units:
    """`cluster` is the draw or the student: values with different clusters are independent.

    `questions` counts the probes, or the examples, that were asked.
    """

    task: Ints
    n: Ints
    cluster: Ints
    questions: Ints
    value: Floats

    @property
    def step(self) -> Floats:
        """What one answer is worth. A draw may have recall answers and no probe."""
        return 1 / np.maximum(self.questions, 1)

    def where(self, keep: Flags) -> Self:
        return type(self)(*(column[keep] for column in vars(self).values()))


def units_of(trials: Trials) -> dict[str, Units]:
    """Each measure's value in each draw's task, or in each student's.

    Suppose that a of the r students on the reduced side answer +1 to a probe, and b of the f on
    the full side. Then, averaged over the draw's probes:

        stability        = (a (f − b) + (r − a) b) / (r f)                      (Eq. 2)
        stability_floor  = a (r − a) / (r (r − 1)) + b (f − b) / (f (f − 1))
        stability_excess = stability − stability_floor

    With chances p and q of answering +1 on the two sides, the excess is unbiased for (p − q)².

        error          = the share of the full side's probe answers that are wrong  (Eq. 3)
        error_both     = the mean of that share and the reduced side's
        training_error = the share of the full side's recall answers that are wrong
        gap            = error − training_error

    For a student who answers f(x) to n examples with coin-flip labels σ:

        rademacher     = (1/n) Σ σ f(x) = 1 − 2 × mistakes / n                  (Eq. 1)
        rademacher_abs = |(2/n) Σ σ f(x)|

    References
    ----------
    Vahdat, M., Oneto, L., Ghio, A., Anguita, D., Funk, M. and Rauterberg, M. (2015). Human
    algorithmic stability and human Rademacher complexity. ESANN. The equations' numbers are its.
    The floor and the excess are humanlab's own.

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
    >>> {name: units.value.item() for name, units in draw.items() if len(units.value)}
    {'stability': 0.5, 'stability_floor': 0.5, 'stability_excess': 0.0, 'error': 0.5,
     'error_both': 0.25}

    A student reproduces one of four random labels:

    >>> student = units_of(Trials.from_columns(
    ...     kind=["rademacher"] * 4, task=["RS"] * 4, n=[4] * 4, draw=[None] * 4, side=[None] * 4,
    ...     participant=["a"] * 4, probe=[1, 2, 3, 4], label=[1, 1, 1, -1], response=[-1] * 4,
    ... ))
    >>> student["rademacher"].value.item(), student["rademacher_abs"].value.item()
    (-0.5, 1.0)
    """
    return _draw_units(trials) | _student_units(trials)


def paired_students(trials: Trials) -> int:
    """How many students answered a task that the other side of their draw has answered too."""
    trials = outline(trials)
    rows = trials.included & (trials.kind == STABILITY)
    blocks = Groups(trials.n[rows], trials.draw[rows], trials.task[rows])
    both_sides = blocks.mixed(trials.side[rows] == FULL)
    return len(Groups(trials.participant[rows][both_sides[blocks.of_row]]))


def _draw_units(trials: Trials) -> dict[str, Units]:
    parts = in_parts(trials, trials.included & (trials.kind != RADEMACHER))
    found = _joined(map(_of_draws, parts), order=("n", "draw", "task"))
    task, n, draw, questions = (found.pop(key) for key in ("task", "n", "draw", "questions"))
    keys = task, n, Groups(n, draw).of_row, questions
    return {name: Units(*keys, value).where(~np.isnan(value)) for name, value in found.items()}


def _of_draws(trials: Trials) -> Columns:
    """A row for each task of each draw."""
    kind, side, label, response = trials.kind, trials.side, trials.label, trials.response
    blocks = Groups(trials.n, trials.draw, trials.task)

    def error(of_kind: int, on_side: int) -> Floats:
        marked = (kind == of_kind) & (side == on_side) & (label != 0)
        return _share(blocks.count(marked & (label != response)), blocks.count(marked))

    full, training = error(STABILITY, FULL), error(RECALL, FULL)
    probes = Groups(blocks.of_row, trials.probe)
    block_of_probe = Groups(probes.shared(blocks.of_row))
    sides = [(kind == STABILITY) & (side == each) for each in (REDUCED, FULL)]
    between, within = _disagreement(probes, sides, response == 1)
    return {
        **{key: blocks.shared(getattr(trials, key)) for key in ("task", "n", "draw")},
        "questions": block_of_probe.count(probes.count(kind == STABILITY) > 0),
        "stability": _known_mean(block_of_probe, between),
        "stability_floor": _known_mean(block_of_probe, within),
        "stability_excess": _known_mean(block_of_probe, between - within),
        "error": full,
        "error_both": (full + error(STABILITY, REDUCED)) / 2,
        "training_error": training,
        "gap": full - training,
    }


def _disagreement(probes: Groups, sides: list[Flags], said_yes: Flags) -> tuple[Floats, Floats]:
    """For each probe, the share of pairs who disagree: across the sides, and within a side."""
    reduced, full = (probes.count(side) for side in sides)
    reduced_yes, full_yes = (probes.count(side & said_yes) for side in sides)
    reduced_no, full_no = reduced - reduced_yes, full - full_yes
    between = _share(reduced_yes * full_no + reduced_no * full_yes, reduced * full)
    half_reduced = _share(reduced_yes * reduced_no, reduced * (reduced - 1))
    half_full = _share(full_yes * full_no, full * (full - 1))
    return between, half_reduced + half_full


def _student_units(trials: Trials) -> dict[str, Units]:
    rows = trials.included & (trials.kind == RADEMACHER) & (trials.label != 0)
    keys = "task", "n", "participant"
    found = _joined(map(_of_students, in_parts(trials, rows)), order=keys)
    task, n, student, questions = (found.pop(key) for key in (*keys, "questions"))
    return {name: Units(task, n, student, questions, value) for name, value in found.items()}


def _of_students(trials: Trials) -> Columns:
    """A row for each student's task at each n."""
    students = Groups(trials.task, trials.n, trials.participant)
    # A student who sits both sides may meet the same task twice, with a new sample.
    samples = Groups(students.of_row, trials.draw, trials.side)
    mistakes = samples.count(trials.label != trials.response)
    score = (samples.sizes - 2 * mistakes) / samples.sizes
    student_of_sample = Groups(samples.shared(students.of_row))
    return {
        **{key: students.shared(getattr(trials, key)) for key in ("task", "n", "participant")},
        "questions": students.sizes,
        "rademacher": student_of_sample.mean(score),
        "rademacher_abs": student_of_sample.mean(2 * np.abs(score)),
    }


def _joined(parts: Iterable[Columns], order: tuple[str, ...]) -> Columns:
    """End to end, then sorted by the keys in `order`, which come out as 64-bit integers."""
    tables = list(parts)
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    columns |= {key: columns[key].astype(np.int64) for key in order}
    rows = np.lexsort([columns[key] for key in reversed(order)])
    return {name: column[rows] for name, column in columns.items()}


def _share(part: Floats | Ints, whole: Ints) -> Floats:
    """NaN where there is nothing to take a share of."""
    share: Floats = np.divide(part, whole, out=np.full(len(whole), np.nan), where=whole > 0)
    return share


def _known_mean(groups: Groups, values: Floats) -> Floats:
    known = ~np.isnan(values)
    return _share(groups.sum(np.where(known, values, 0)), groups.count(known))
