"""How well a class of 45 measures its own overfitting, with 15 probes and 3 studied ones a rule.

Every student here is simulated. Run it from the project's root:
python -m benchmarks.overfitting
It prints its table in docs/technical/precision.md, and fails if a figure misses its target.
"""

import argparse
import sys
from statistics import fmean

from benchmarks.class_precision import (
    CELL,
    LEAST_COVERAGE,
    MOST_MINUTES,
    OVER_BOTH,
    OVER_SIZES,
    table,
    tallies,
)
from benchmarks.precision import design
from humanlab_core.steps.sequence import minutes_needed

LEARNERS = ("forgetful", "noisy")
MARGINS = {
    "`overfitting`, over all rules": ("overfitting", OVER_BOTH, 0.065),
    "`overfitting`, one rule": ("overfitting", OVER_SIZES, 0.125),
    "`stability`, a cell": ("stability", CELL, 0.165),
    "`error_both`, a cell": ("error_both", CELL, 0.125),
}
LEAST_FOUND = 0.8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200, help="for each learner")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(f"Simulated: {options.studies:,} classes of 45 for each learner, seed {options.seed}.")
    spec, rows, met = design("class"), {}, {}
    found = [
        tallies(spec, learner, {"45": (45, 0)}, options.studies, options.seed)["45"]
        for learner in LEARNERS
    ]
    for name, (measure, scope, most) in MARGINS.items():
        margins = [fmean(tally.margins[measure, scope]) for tally in found]
        rows[name], met[name] = [f"±{margin:.3f}" for margin in margins], max(margins) <= most
    shares = {
        "coverage of `overfitting`, over all rules": (
            [tally.coverage("overfitting", OVER_BOTH) for tally in found],
            LEAST_COVERAGE,
        ),
        "coverage of `overfitting`, one rule": (
            [tally.coverage("overfitting", OVER_SIZES) for tally in found],
            LEAST_COVERAGE,
        ),
        "classes whose interval over all rules lies above 0": (
            [tally.above_zero["overfitting", OVER_BOTH] / options.studies for tally in found],
            LEAST_FOUND,
        ),
    }
    for name, (values, least) in shares.items():
        rows[name], met[name] = [f"{value:.1%}" for value in values], min(values) >= least
    name, minutes = "minutes for a student, by the planner", minutes_needed(spec)
    rows[name], met[name] = [f"{minutes:.1f}"] * len(LEARNERS), minutes <= MOST_MINUTES
    table("45 simulated students", (f"`{learner}`" for learner in LEARNERS), rows)
    if missed := [name for name, kept in met.items() if not kept]:
        sys.exit(f"Missed the target for {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
