"""How sharp the `class` preset is, whether its intervals cover, and how often a finding is false.

Every student here is simulated. Run it from the project's root:
python -m benchmarks.class_precision
It prints the tables of docs/technical/precision.md, and fails if a figure misses its target.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from benchmarks.precision import (
    COVERAGE,
    NULL,
    STUDENTS_A_TRUTH_BATCH,
    TRUTH,
    arguments,
    by_cell,
    classes,
    design,
)
from humanlab_core.design.random_labels import every_rotation
from humanlab_core.design.spec import Spec
from humanlab_core.learners.batch import Batch, Integers
from humanlab_core.reporting.findings import findings_from
from humanlab_core.stats.estimation import Estimate, estimates_from
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.pooling import Pooled, pooled_from
from humanlab_core.stats.ranking import rank_tasks_from
from humanlab_core.stats.units import units_of
from humanlab_core.steps.sequence import minutes_needed
from humanlab_core.trials.table import Trials

# For each class: how many join, and how many of them drop out.
CLASSES = {"45": (45, 0), "24": (24, 0), "100": (100, 0), "45, 9 drop out": (45, 9)}
FEW_DRAWS = {"8": (8, 0), "12": (12, 0), "18, 6 drop out": (18, 6)}
CELL, OVER_SIZES, OVER_TASKS, OVER_BOTH = SCOPES = "cell", "over sizes", "over tasks", "over both"
MARGINS = {
    ("stability", CELL): 0.165,
    ("stability", OVER_SIZES): 0.095,
    ("error_both", CELL): 0.125,
    ("rademacher", CELL): 0.16,
}
MOST_MINUTES, LEAST_COVERAGE, MOST_FALSE = 22, 0.93, 0.06
STUDIES_A_TRUTH_BATCH = 100
DROPOUTS = 50  # a stream of random numbers

Truth = dict[tuple[str, str, int], float]
Sizes = dict[str, tuple[int, int]]


def uneven(batch: Batch, rng: np.random.Generator) -> Integers:
    """Each student errs at a rate of their own, from 8% to 50%, whatever the task or n."""
    assert batch.traits is not None
    rate = np.where(batch.traits["attentive"], 4 * batch.traits["spread"], 0.5)
    return np.where(rng.random(batch.truth.shape) < rate[:, None], -batch.truth, batch.truth)


def part_of(
    trials: Trials, spec: Spec, students: int, dropouts: int, rng: np.random.Generator
) -> Trials:
    """The first `students` to arrive, who are a class of that size.

    Each dropout leaves during a block chosen at random, and nobody takes their seat.
    """
    kept = trials.frame.participant < students
    if dropouts:
        position = _positions(trials, spec, rng)
        finished = np.full(trials.frame.participant.max() + 1, position.max() + 1)
        leavers = rng.choice(students, dropouts, replace=False)
        finished[leavers] = rng.integers(position.max() + 1, size=dropouts)
        kept &= position < finished[trials.frame.participant]
    return trials.assign(included=kept)


def _positions(trials: Trials, spec: Spec, rng: np.random.Generator) -> Integers:
    """Where each answer's block came in its student's questionnaire."""
    names, rules, rotations = trials.task_names, len(spec.tasks), every_rotation(spec)
    of_draw = np.zeros((trials.frame.draw.max() + 1, len(names)), int)
    orders = rng.permuted(np.tile(np.arange(rules), (len(of_draw), 1)), axis=1)
    of_draw[:, [names.index(task) for task in spec.tasks]] = orders
    of_seat = np.zeros((len(rotations), len(names), max(spec.sizes) + 1), int)
    for seat, blocks in enumerate(rotations):
        for place, (task, n) in enumerate(blocks):
            of_seat[seat, names.index(task), n] = rules + place
    frame, task_of = trials.frame, trials.frame.task.cat.codes
    random = of_seat[frame.participant % len(rotations), task_of, frame.n]
    return np.where(frame.kind == "rademacher", random, of_draw[frame.draw, task_of])


@dataclass
class Tally:
    """What many studies of one class gave. Keys are (measure, scope), or a finding's."""

    margins: dict[tuple[str, str], list[float]] = field(default_factory=lambda: defaultdict(list))
    covered: Counter[tuple[str, str]] = field(default_factory=Counter)
    above_zero: Counter[tuple[str, str]] = field(default_factory=Counter)
    supported: Counter[str] = field(default_factory=Counter)

    def add(self, scope: str, of: Estimate | Pooled, truth: float) -> None:
        if of.low is not None and of.high is not None:
            self.margins[of.measure, scope].append((of.high - of.low) / 2)
            self.covered[of.measure, scope] += of.low - 1e-9 <= truth <= of.high + 1e-9
            self.above_zero[of.measure, scope] += of.low > 0

    def coverage(self, measure: str, scope: str) -> float:
        """Among the intervals that were given."""
        return self.covered[measure, scope] / len(self.margins[measure, scope])


def true_values(spec: Spec, learner: str, studies: int, seed: int) -> Truth:
    batches = max(1, studies // STUDIES_A_TRUTH_BATCH)
    large = by_cell(classes(spec, STUDENTS_A_TRUTH_BATCH, learner, batches, (seed, TRUTH)))
    return {key: fmean(cell.estimate for cell in cells) for key, cells in large.items()}


def each_class(
    spec: Spec, sizes: Sizes, whole: Iterable[Trials], seed: int
) -> Iterator[tuple[str, Trials]]:
    rng = np.random.default_rng([seed, DROPOUTS])
    for trials in whole:
        for name, (students, dropouts) in sizes.items():
            yield name, part_of(trials, spec, students, dropouts, rng)


def tallies(spec: Spec, learner: str, sizes: Sizes, studies: int, seed: int) -> dict[str, Tally]:
    truth = true_values(spec, learner, studies, seed)
    whole = classes(spec, max(sizes.values())[0], learner, studies, (seed, COVERAGE))
    found = {name: Tally() for name in sizes}
    for name, trials in each_class(spec, sizes, whole, seed):
        tally, units = found[name], units_of(trials)
        for cell in estimates_from(units):
            tally.add(CELL, cell, truth[cell.measure, cell.task, cell.n])
        for pool in pooled_from(units, trials.blocks):
            scope = OVER_SIZES if pool.task else OVER_TASKS if pool.n else OVER_BOTH
            tally.add(scope, pool, fmean(truth[pool.measure, c.task, c.n] for c in pool.cells))
        if learner == "forgetful":  # for whom every claim is true
            verdicts = findings_from(units, trials)
            tally.supported.update(each.key for each in verdicts if each.verdict == "supported")
            tally.supported["contradicted"] += any(f.verdict == "contradicted" for f in verdicts)
    return found


def false_findings(spec: Spec, studies: int, seed: int) -> dict[str, list[float]]:
    """The share of studies with any verdict, and with a rule called easier, where none differs."""
    whole = classes(spec, max(CLASSES.values())[0], uneven, studies, (seed, NULL))
    found, ranked = Counter[str](), Counter[str]()
    for name, trials in each_class(spec, CLASSES, whole, seed):
        units = units_of(trials)
        found[name] += any(f.verdict != "not enough data" for f in findings_from(units, trials))
        ranked[name] += bool(rank_tasks_from(units, trials.blocks).easier)
    return {
        "studies with a false finding": [found[name] / studies for name in CLASSES],
        "studies that call one rule easier": [ranked[name] / studies for name in CLASSES],
    }


def table(heading: str, columns: Iterable[str], rows: dict[str, Sequence[str]]) -> None:
    names = [heading, *columns]
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def coverage(heading: str, found: dict[str, Tally]) -> bool:
    """Each entry is a cell's coverage, then that over sizes, over tasks and over both."""
    given = {measure for tally in found.values() for measure, _ in tally.margins}
    shares = {
        f"`{measure}`": [[t.coverage(measure, scope) for scope in SCOPES] for t in found.values()]
        for measure in MEASURES
        if measure in given
    }
    rows = {
        name: [" · ".join(f"{100 * share:.1f}" for share in four) for four in row]
        for name, row in shares.items()
    }
    table(heading, found, rows)
    return bool(np.min(list(shares.values())) >= LEAST_COVERAGE)


def the_class_preset(studies: int, seed: int) -> dict[str, bool]:
    spec = design("class")
    minutes = minutes_needed(spec)
    print(f"A student needs {minutes:.1f} minutes.")
    met = {"minutes": minutes <= MOST_MINUTES}

    noisy = tallies(spec, "noisy", CLASSES, studies, seed)
    margins = {key: [fmean(tally.margins[key]) for tally in noisy.values()] for key in MARGINS}
    rows = {f"`{m}`, {scope}": [f"±{x:.3f}" for x in row] for (m, scope), row in margins.items()}
    table("margin", CLASSES, rows)
    met["margins"] = all(margins[key][0] <= most for key, most in MARGINS.items())
    met["coverage for noisy"] = coverage("`noisy`", noisy)

    forgetful = tallies(spec, "forgetful", CLASSES, studies, seed)
    met["coverage for forgetful"] = coverage("`forgetful`", forgetful)
    keys = sorted({key for tally in forgetful.values() for key in tally.supported})
    rows = {f"`{k}`": [f"{t.supported[k] / studies:.1%}" for t in forgetful.values()] for k in keys}
    table("supported", CLASSES, rows)

    false = false_findings(spec, studies, seed)
    table("", CLASSES, {name: [f"{x:.1%}" for x in row] for name, row in false.items()})
    return met | {name: max(row) <= MOST_FALSE for name, row in false.items()}


def hard_cases(studies: int, seed: int) -> dict[str, bool]:
    """Very small classes, and the other presets, with recall so that every measure appears."""
    few = tallies(design("class"), "forgetful", FEW_DRAWS, studies, seed)
    met = {"few draws": coverage("`class`, `forgetful`", few)}
    for preset in "paper", "precise":
        sizes = {"45": (45, 0), "100": (100, 0)}
        found = tallies(design(preset, recall=True), "noisy", sizes, studies, seed)
        met[f"coverage in {preset}"] = coverage(f"`{preset}`, `noisy`", found)
    return met


def main() -> None:
    options = arguments(__doc__, "--hard-cases", "check tiny classes and other presets instead")
    print(f"Simulated: {options.studies:,} studies for each class, seed {options.seed}.")
    met = (hard_cases if options.hard_cases else the_class_preset)(options.studies, options.seed)
    if missed := [name for name, kept in met.items() if not kept]:
        sys.exit(f"Missed the target for {', '.join(missed)}.")


if __name__ == "__main__":
    main()
