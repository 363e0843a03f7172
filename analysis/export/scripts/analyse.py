"""The study's estimates, intervals and findings, from humanlab's Python API.

Install humanlab, unpack the zip, and in its folder run:  python analysis/analyse.py
"""

import io
import sys
from pathlib import Path

from humanlab import analyse, read_trials


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows' own code page has no minus sign
    data = Path(__file__).resolve().parent.parent / "data"
    trials = read_trials(next(data.glob("*-trials_data.csv")))
    try:
        results = analyse(trials, by="condition" if any(trials.condition_names) else None)
    except ValueError as error:  # too few answers so far
        print(f"The conditions cannot be compared. {error}")
        results = analyse(trials)

    if results.simulated:
        print("SIMULATED DATA: these answers are not from real students.")

    print("measure task n estimate [95% interval] units")
    for cell in results.estimates:
        interval = "too few" if cell.low is None else f"{cell.low:.3f}, {cell.high:.3f}"
        print(cell.measure, cell.task, cell.n, f"{cell.estimate:.3f} [{interval}]", cell.units)

    for point in results.curves:
        if point.trial is None:
            print(f"Round {point.round} of {point.task}, n = {point.n}: {point.estimate:.1%} wrong")

    for finding in results.findings:
        print(f"\n{finding.verdict.upper()}: {finding.claim}\n{finding.sentence}")

    for contrast in results.contrasts:
        if contrast.verdict:
            differ = contrast.verdict == "supported"
            verdict = "THE CONDITIONS DIFFER" if differ else "NO CLEAR DIFFERENCE"
            print(f"\n{verdict}. {contrast.sentence}")

    for warning in results.warnings:
        print(f"\nWarning: {warning}")


if __name__ == "__main__":
    main()
