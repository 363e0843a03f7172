"""Contrasts between two conditions in a class of 90: false differences, coverage, bias and power.

Every student here is simulated. Run it from the project's root: python -m benchmarks.contrasts
It prints the tables of docs/technical/precision.md, and fails if a figure misses its target.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import sqrt
from statistics import fmean, stdev

import numpy as np
from scipy.optimize import brentq

from benchmarks.precision import classes
from humanlab import study_design
from humanlab_core.design.spec import Spec
from humanlab_core.planner.differences import POWER, detectable_differences
from humanlab_core.reporting.contrasts import Contrast, Sample, contrasts_from
from humanlab_core.stats.contrasts import TESTED
from humanlab_core.stats.pooling import pooled_from
from humanlab_core.stats.units import units_of
from humanlab_core.trials.table import Trials

STUDENTS = 90
CONDITIONS = [{"name": "first", "study_seconds": 45}, {"name": "second", "study_seconds": 30}]
MOST_FALSE, LEAST_COVERAGE, POWER_WITHIN, STANDARD_ERRORS_OF_BIAS = 0.06, 0.93, 0.05, 3.5
TRUTH_BATCHES, STUDENTS_A_BATCH = 4, 6_000
STUDIES, TRUTH, PLANTING = range(1, 4)  # separate streams of random numbers

Effects = dict[str | None, float]  # by task


def shifted(trials: Trials, measure: str, size: float, rng: np.random.Generator) -> Trials:
    """The same effect in every block or pair."""
    rows = trials.frame
    if measure == "stability":
        good = (
            rows.groupby(["kind", "draw", "task", "n", "probe"]).response.transform("nunique") == 1
        )
        may_change = (rows.kind == "stability") & (rows.side == "full")
    else:
        good = rows.response == rows.label
        may_change = rows.kind == ("rademacher" if measure == "rademacher" else "stability")
    share_good = good.groupby([rows.participant, rows.task, rows.n]).transform("mean")
    share = size / 2 if measure == "rademacher" else size
    spoilt = rng.random(len(trials)) * share_good < share
    return trials.assign(response=rows.response.mask(may_change & good & spoilt, -rows.response))


def replaced(
    trials: Trials, measure: str, share: float, rng: np.random.Generator, *, whole: bool, by: str
) -> Trials:
    """A share of the answers, or of `whole` students, is replaced `by` guesses or the truth."""
    unit = trials.frame.participant if whole else np.arange(len(trials))
    changed = (rng.random(unit.max() + 1) < share)[unit]
    new = rng.choice([-1, 1], len(trials)) if by == "guesses" else trials.frame.label
    return trials.assign(response=np.where(changed, new, trials.frame.response))


Plant = Callable[[Trials, str, float, np.random.Generator], Trials]
OTHER_PLANTS: dict[str, Plant] = {
    "everyone guesses some answers": partial(replaced, whole=False, by="guesses"),
    "everyone knows some answers": partial(replaced, whole=False, by="truth"),
    "some students only guess": partial(replaced, whole=True, by="guesses"),
    "some students know everything": partial(replaced, whole=True, by="truth"),
}


def true_effects(large: Sequence[Trials], plant: Plant, measure: str, amount: float) -> Effects:
    """What the plant does to very large classes, which are measured before and after it."""
    rng, found = np.random.default_rng([PLANTING, TRUTH]), defaultdict(list)
    for trials in large:
        before, after = (
            pooled_from(units_of(each).query(f"measure == {measure!r}"), each.blocks)
            for each in (trials, plant(trials, measure, amount, rng))
        )
        for old, new in zip(before, after, strict=True):
            if old.n is None:
                found[old.task].append(new.estimate - old.estimate)
    return {task: fmean(effects) for task, effects in found.items()}


def amount_for(large: Sequence[Trials], plant: Plant, measure: str, size: float) -> float:
    """How much to plant for a true difference of `size`."""

    def excess(amount: float) -> float:
        return abs(true_effects(large[:1], plant, measure, amount)[None]) - size

    return float(brentq(excess, 0, 1, xtol=0.001))


def conditions_of(spec: Spec, learner: str, studies: int) -> Iterator[tuple[Sample, Trials]]:
    for trials in classes(spec, STUDENTS, learner, studies, (STUDIES,)):
        first, second = (
            trials.take(trials.frame.condition == name) for name in spec.condition_names
        )
        yield Sample("first", first), second


def covers(contrast: Contrast, truth: float) -> bool:
    return (
        contrast.low is not None
        and contrast.high is not None
        and contrast.low <= truth <= contrast.high
    )


def no_difference(preset: str, learner: str, studies: int) -> bool:
    spec = study_design(preset=preset, conditions=CONDITIONS)
    false, covered = [], defaultdict(list)
    for first, second in conditions_of(spec, learner, studies):
        contrasts = contrasts_from([first, Sample("second", second)])
        false.append(any(each.verdict == "supported" for each in contrasts))
        for each in contrasts:
            covered[bool(each.verdict), each.measure, each.task].append(covers(each, 0))
    tested, others = (
        min(fmean(hits) for key, hits in covered.items() if key[0] == has_verdict)
        for has_verdict in (True, False)
    )
    print(
        f"| `{preset}`, `{learner}` | {fmean(false):.1%} | {tested:.1%} | {others:.1%} |",
        flush=True,
    )
    return fmean(false) <= MOST_FALSE and min(tested, others) >= LEAST_COVERAGE


def planted(
    spec: Spec, large: Sequence[Trials], plants: Mapping[str, Plant], studies: int
) -> Iterator[tuple[bool, float]]:
    """Plants the planner's smallest difference. Yields whether estimates hold, and the power."""
    sizes = {
        each.measure: each.difference or 0
        for each in detectable_differences(spec, STUDENTS, learner="noisy")
    }
    amounts = {
        (measure, name): amount_for(large, plant, measure, sizes[measure])
        for name, plant in plants.items()
        for measure in TESTED
    }
    rng, found = np.random.default_rng(PLANTING), defaultdict(list)
    for first, second in conditions_of(spec, "noisy", studies):
        for (measure, name), amount in amounts.items():
            altered = plants[name](second, measure, amount, rng)
            changed = Sample("second", altered)
            contrasts = contrasts_from([first, changed])
            found[measure, name] += [each for each in contrasts if each.measure == measure]
    for (measure, name), contrasts in found.items():
        effects = true_effects(large, plants[name], measure, amounts[measure, name])
        coverage = min(
            fmean(covers(each, effect) for each in contrasts if each.task == task)
            for task, effect in effects.items()
        )
        tested = [each for each in contrasts if each.verdict]
        errors = [each.effect - effects[None] for each in tested]
        bias, unsure = fmean(errors), stdev(errors) / sqrt(studies)
        power = fmean(each.verdict == "supported" for each in tested)
        print(
            f"| {name} | `{measure}` | {effects[None]:+.3f} | {bias:+.4f} ± {unsure:.4f} "
            f"| {coverage:.1%} | {power:.1%} |",
            flush=True,
        )
        yield abs(bias) <= STANDARD_ERRORS_OF_BIAS * unsure and coverage >= LEAST_COVERAGE, power


def alike(studies: int) -> bool:
    print("| no true difference | studies that report one | coverage, tested | coverage, others |")
    cases = [("class", "noisy"), ("class", "forgetful"), ("paper", "noisy")]
    met = [no_difference(preset, learner, studies) for preset, learner in cases]
    return all(met)


def different(studies: int) -> bool:
    print("| planted | in | true difference | bias | lowest coverage | power |")
    spec = study_design(preset="class", conditions=CONDITIONS)
    large = list(classes(spec, STUDENTS_A_BATCH, "noisy", TRUTH_BATCHES, (TRUTH,)))
    found = list(planted(spec, large, {"the same for all": shifted}, studies))
    found += planted(spec, large, OTHER_PLANTS, studies // 4)
    return all(holds and power >= POWER - POWER_WITHIN for holds, power in found)


def main() -> int:
    tables = {"alike": alike, "different": different}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2_000)
    parser.add_argument("--only", choices=tables, help="print one of the two tables")
    options = parser.parse_args()
    met = [table(options.studies) for name, table in tables.items() if options.only in (None, name)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
