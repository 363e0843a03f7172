"""Time `humanlab replay` on 307 students: python -m benchmarks.replay [PRESET]

With `recovery` for PRESET, count how often the comparison of the exemplar and prototype models
picks the one that a class of 45 was simulated from.
Uses a throw-away SQLite database, or adds rehearsal studies to the one at DATABASE_URL.
"""

import os
import sys
import time
from collections import Counter
from statistics import quantiles

from benchmarks.large_study import simulated_study
from humanlab_core.learners.builtin import LEARNERS
from humanlab_core.learners.similarity import MEMORIES

STUDENTS, CLASS, CLASSES = 307, 45, 20


def speed(preset: str) -> None:
    with simulated_study(preset, STUDENTS) as (site, slug):
        site.run("export", slug, "--out", "export.zip")
        for learner in LEARNERS:
            for source, name in (slug, "study"), ("export.zip", "export"):
                start, before = time.perf_counter(), sum(os.times()[2:4])
                site.run("replay", source, "--learner", learner, "--json")
                seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - before
                print(f"{learner}, {name}: {seconds:.1f} s ({cpu:.1f} s of CPU)", flush=True)


def recovery() -> None:
    """One class's examples and probes, answered afresh by each simulated class."""
    from dataclasses import replace

    from humanlab.replaying import recording_of, replay_recording
    from humanlab_core.models.builtin import answer_by_builtin

    with simulated_study("class", CLASS) as (_, slug):
        recording = recording_of(slug)
    for model in MEMORIES:
        picks, fits = Counter(), []
        for seed in range(CLASSES):
            responses = answer_by_builtin(recording, LEARNERS[model], seed).responses
            simulated = replace(recording, students=recording.students.assign(response=responses))
            found = replay_recording(simulated, model).details
            picks.update((each["task"] or "all", each["better"]) for each in found["comparison"])
            fits += [fit for fit in found["fits"] if fit["model"] == model]
        print(f"{CLASSES} classes of {CLASS} simulated {model} students:")
        for task in [*recording.tasks, "all"]:
            print(f"  {task}:", *(f"{name} {picks[task, name]}" for name in MEMORIES))
        for name in "sensitivity", "guessing":
            print(f"  {name}, quartiles:", *(f"{q:.2f}" for q in quantiles(f[name] for f in fits)))


if __name__ == "__main__":
    preset = sys.argv[1] if sys.argv[1:] else "class"
    recovery() if preset == "recovery" else speed(preset)
