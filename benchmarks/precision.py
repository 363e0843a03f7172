"""The intervals' coverage, the rate of false findings, and how many students `precise` saves.

Every student here is simulated. Run it from the project's root: python -m benchmarks.precision
It prints the tables of docs/technical/precision.md, and fails if a figure misses its target.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean, median, stdev, variance

import numpy as np
import pandas as pd
from tqdm import tqdm

from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.spec import Spec
from humanlab_core.learners.builtin import Learner, erring
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.reporting.findings import findings
from humanlab_core.stats.estimation import CELL, Estimate, estimates, estimates_from
from humanlab_core.stats.intervals import Z
from humanlab_core.stats.measures import MEASURES
from humanlab_core.stats.units import units_of
from humanlab_core.steps.sequence import minutes_needed
from humanlab_core.trials.table import Trials

PRESETS = ("paper", "precise")
STUDENTS = 307
STUDENTS_A_TRUTH_BATCH = 5_600
STUDIES_A_TRUTH_BATCH = 10
SMALL_CELLS = (2, 3, 4, 6, 8, 11)
STUDENTS_A_POOL = 16_000
SMALL, COVERAGE, TRUTH, NULL = 99, 0, 1, 2  # Separate streams of random numbers.

Cells = dict[tuple[str, str, int], list[Estimate]]


def design(preset: str, recall: bool = False) -> Spec:
    return Spec.from_preset(slug="check", title="Check", preset=preset, seed=0, recall=recall)


def classes(
    spec: Spec, students: int, learner: str | Learner, count: int, seed: tuple[int, ...]
) -> Iterator[Trials]:
    materials = assemble_materials(spec)
    for number in tqdm(range(count), desc=spec.preset, leave=False, disable=None):
        yield simulate_trials(spec, students, learner, (*seed, number), materials)


def by_cell(studies: Iterator[Trials]) -> Cells:
    cells = defaultdict(list)
    for trials in studies:
        for cell in estimates(trials):
            cells[cell.measure, cell.task, cell.n].append(cell)
    return cells


def coverage(preset: str, cells: Cells, large: Cells) -> bool:
    met = True
    for measure in MEASURES:
        covered, margins, ideals = [], [], []
        for key in (key for key in cells if key[0] == measure):
            truth = fmean(cell.estimate for cell in large[key])
            bounds = [(c.low, c.high) for c in cells[key] if not (c.low is None or c.high is None)]
            covered.append(sum(low <= truth <= high for low, high in bounds) / len(cells[key]))
            margins.append(fmean((high - low) / 2 for low, high in bounds))
            ideals.append(Z * stdev(cell.estimate for cell in cells[key]))
        if covered:
            figures = f"{fmean(covered):.1%} | {min(covered):.1%} | ±{fmean(margins):.3f}"
            print(f"| `{preset}` | `{measure}` | {figures} | {sum(margins) / sum(ideals):.2f} |")
            met &= fmean(covered) >= 0.93 and min(covered) >= 0.90
    return met


def resampled_coverage(
    units: pd.DataFrame, size: int, cells: int, rng: np.random.Generator
) -> float:
    """How often cells of `size` of these units cover the mean of them all."""
    drawn = units.take(rng.integers(len(units), size=cells * size))
    given, truth = estimates_from(drawn.assign(n=np.arange(cells).repeat(size))), units.value.mean()
    return fmean(cell.low - 1e-9 <= truth <= cell.high + 1e-9 for cell in given)


def small_cells(cells: int, seed: int) -> bool:
    print("\n| students | units in a cell | mean coverage | worst cell |")
    print("|---|---|---|---|")
    rng, met = np.random.default_rng([seed, SMALL]), True
    for learner in "guesser", "noisy":
        pools = [
            units_of(simulate_trials(design(preset, True), STUDENTS_A_POOL, learner, (seed, SMALL)))
            for preset in PRESETS
        ]
        for size in SMALL_CELLS:
            covered = [
                resampled_coverage(units, size, cells, rng)
                for pool in pools
                for _, units in pool.groupby(CELL)
            ]
            print(f"| `{learner}` | {size} | {fmean(covered):.1%} | {min(covered):.1%} |")
            met &= fmean(covered) >= 0.95 and min(covered) >= 0.89
    return met


def false_findings(studies: int, seed: int) -> bool:
    print("\n| preset | students | studies with a false finding | most for one claim |")
    print("|---|---|---|---|")
    met = True
    learners: dict[str, str | Learner] = {"guess": "guesser", "err 20% of the time": erring(0.2)}
    for preset in PRESETS:
        for stream, (name, learner) in enumerate(learners.items(), NULL):
            found = [
                [
                    each.key
                    for each in findings(trials)
                    if each.verdict != "not enough data" and each.key != "rademacher_by_n"
                ]
                for trials in classes(design(preset), STUDENTS, learner, studies, (seed, stream))
            ]
            share = fmean(map(bool, found))
            most = max(Counter(key for keys in found for key in keys).values(), default=0)
            print(f"| `{preset}` | {name} | {share:.1%} | {most / studies:.1%} |")
            met &= share <= 0.06
    return met


def students_needed(paper: Cells, precise: Cells) -> bool:
    ratios = [
        variance(c.estimate for c in precise[key]) / variance(c.estimate for c in paper[key])
        for key in paper
        if key[0] == "stability"
    ]
    before, after = (minutes_needed(design(preset)) for preset in PRESETS)
    print(
        f"\nFor the same precision of stability, `precise` needs {median(ratios):.3f} of the "
        f"students that `paper` needs (median over cells; {min(ratios):.3f} to {max(ratios):.3f})."
        f"\nA student needs {after:.1f} minutes and not {before:.1f}: {after - before:.1f} more."
    )
    return median(ratios) <= 1 / 3


def arguments(description: str | None, flag: str, meaning: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--studies", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(flag, action="store_true", help=meaning)
    options = parser.parse_args()
    if options.studies < STUDIES_A_TRUTH_BATCH or options.seed < 0:
        parser.error(f"Give at least {STUDIES_A_TRUTH_BATCH} studies, and a seed of 0 or more.")
    return options


def main() -> None:
    options = arguments(__doc__, "--small-cells", "check small cells instead")
    studies, seed = options.studies, options.seed
    if options.small_cells:
        print(f"Simulated: {studies:,} cells for each measure, task and n, seed {seed}.")
        sys.exit(None if small_cells(studies, seed) else "Missed the target for small cells.")
    batches = studies // STUDIES_A_TRUTH_BATCH
    print(
        f"Simulated: {studies:,} studies of {STUDENTS} students for each row, seed {seed}. "
        f"Truth comes from {batches * STUDENTS_A_TRUTH_BATCH:,} other students.\n"
    )
    print("| preset | measure | mean coverage | worst cell | mean margin | width against ideal |")
    print("|---|---|---|---|---|---|")
    cells, met = {}, {}
    for preset in PRESETS:
        spec = design(preset, recall=True)
        cells[preset] = by_cell(classes(spec, STUDENTS, "noisy", studies, (seed, COVERAGE)))
        large = by_cell(classes(spec, STUDENTS_A_TRUTH_BATCH, "noisy", batches, (seed, TRUTH)))
        met[f"coverage in {preset}"] = coverage(preset, cells[preset], large)
    met["false findings"] = false_findings(studies, seed)
    met["students needed"] = students_needed(cells["paper"], cells["precise"])
    if missed := [name for name, kept in met.items() if not kept]:
        sys.exit(f"Missed the target for {', '.join(missed)}.")


if __name__ == "__main__":
    main()
