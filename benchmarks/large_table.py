"""`humanlab analyse` on a million simulated rows, against a process that only reads them.

Run it from the project's root: python -m benchmarks.large_table
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from humanlab import simulate_trials, study_design

STUDENTS, RUNS = 19_200, 3
MOST_TIMES_READING, MOST_MEBIBYTES = 4, 600
MANAGE = Path(__file__).parents[1] / "manage.py"


def write_table(path: Path) -> int:
    frame = simulate_trials(study_design(preset="precise"), STUDENTS, seed=1).frame
    frame.drop(columns=["spoilt", "late"]).assign(simulated="true").to_csv(path, index=False)
    return len(frame)


def cost(*arguments: str) -> tuple[float, float]:
    """The seconds of CPU and the peak MiB of Python with these arguments."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawn(
        sys.executable, [sys.executable, *arguments], os.environ, file_actions=quiet
    )
    _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit(f"Failed: {' '.join(arguments)}")
    mebibyte = 2**20 if sys.platform == "darwin" else 2**10
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / mebibyte


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "trials.csv"
        # In another process, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as writer:
            rows = writer.submit(write_table, path).result()
        runs = [
            (
                *cost("-c", f"import pandas; pandas.read_csv({str(path)!r})"),
                *cost(str(MANAGE), "analyse", str(path), "--json"),
            )
            for _ in range(RUNS)
        ]
    reading, reading_peak, analysing, peak = map(median, zip(*runs, strict=True))
    print(f"{rows:,} simulated rows, as medians of {RUNS} runs:")
    print(f"pandas.read_csv:  {reading:.2f} s of CPU, {reading_peak:.0f} MiB at most")
    print(f"humanlab analyse: {analysing:.2f} s of CPU, {peak:.0f} MiB at most")
    print(f"`analyse` takes {analysing / reading:.1f} times as long.")
    if analysing > MOST_TIMES_READING * reading or peak > MOST_MEBIBYTES:
        sys.exit(f"Missed the target of {MOST_TIMES_READING} times and {MOST_MEBIBYTES} MiB.")


if __name__ == "__main__":
    main()
