"""Time `humanlab replay` on 307 students: python -m benchmarks.replay [PRESET]

Uses a throw-away SQLite database, or adds rehearsal studies to the one at DATABASE_URL.
"""

import os
import sys
import time

from benchmarks.large_study import simulated_study
from humanlab_core.learners.builtin import LEARNERS

STUDENTS = 307


def speed(preset: str) -> None:
    with simulated_study(preset, STUDENTS) as (site, slug):
        site.run("export", slug, "--out", "export.zip")
        for learner in LEARNERS:
            for source, name in (slug, "study"), ("export.zip", "export"):
                start, before = time.perf_counter(), sum(os.times()[2:4])
                site.run("replay", source, "--learner", learner, "--json")
                seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - before
                print(f"{learner}, {name}: {seconds:.1f} s ({cpu:.1f} s of CPU)", flush=True)


if __name__ == "__main__":
    speed(sys.argv[1] if sys.argv[1:] else "class")
