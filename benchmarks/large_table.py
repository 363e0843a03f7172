"""Time `humanlab analyse` on a million simulated rows: python -m benchmarks.large_table"""

import csv
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from humanlab_core.design.spec import Spec
from humanlab_core.design.timeline import SIDES
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.trials.table import KINDS

STUDENTS = 19_200
MANAGE = Path(__file__).parents[1] / "manage.py"


def write_table(path: Path) -> int:
    spec = Spec.from_preset(slug="large", title="Large", preset="precise")
    trials = simulate_trials(spec, STUDENTS, seed=1)
    names = {"kind": KINDS, "task": trials.task_names, "side": SIDES}
    plain = [
        "n",
        "draw",
        "participant",
        "probe",
        "label",
        "response",
        "included",
        "seat",
        "attempt",
    ]
    columns = {key: [names[key][code] for code in getattr(trials, key)] for key in names}
    columns |= {key: getattr(trials, key).tolist() for key in plain}
    columns["simulated"] = ["true"] * len(trials)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))
    return len(trials)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "trials.csv"
        # In another process, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as writer:
            rows = writer.submit(write_table, path).result()
        command = [sys.executable, str(MANAGE), "analyse", str(path), "--json"]
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        start = time.perf_counter()
        child = os.posix_spawn(sys.executable, command, os.environ, file_actions=quiet)
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit("`analyse` failed.")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{rows:,} simulated rows: {seconds:.1f} s ({cpu:.1f} s of CPU), {peak:.0f} MiB at most")


if __name__ == "__main__":
    main()
