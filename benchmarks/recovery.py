"""Does the comparison of models name the one that a class was simulated from?

python -m benchmarks.recovery [CLASSES]

Every class has 45 students in the `class` preset's rules, with examples and probes of its own.
Also times one whole comparison, random labels included, for several sizes of class.
"""

import sys
import time
from collections import Counter

from humanlab import study_design
from humanlab_core.models.comparison import compare
from humanlab_core.models.fitting import BUILT_IN
from tests.support.recordings import simulated_recording

STUDENTS, CLASSES = 45, 100
OWN_MODEL = {
    "threshold": "rule",
    "exemplar": "exemplar",
    "prototype": "prototype",
    "guesser": "guess",
}


def recovery(classes: int) -> None:
    spec = study_design(preset="class", rademacher=[])
    print("students", *BUILT_IN, "cannot tell", "single rules: own", "wrong", sep=" | ")
    for number, (learner, own) in enumerate(OWN_MODEL.items()):
        named, singly = Counter(), Counter()
        for seed in range(classes):
            found = compare(simulated_recording(spec, STUDENTS, learner, number * 1000 + seed))
            named[found.best(None)] += 1
            singly.update(best == own for best in map(found.best, spec.tasks) if best)
        shares = (f"{singly[right] / classes / len(spec.tasks):.1%}" for right in (True, False))
        print(learner, *(named[name] for name in (*BUILT_IN, None)), *shares, sep=" | ", flush=True)


def speed() -> None:
    for students in STUDENTS, 4 * STUDENTS, 16 * STUDENTS:
        recording = simulated_recording(study_design(preset="class"), students, "forgetful", 0)
        start = time.process_time()
        compare(recording)
        print(f"{students} students: {time.process_time() - start:.2f} s of CPU", flush=True)


if __name__ == "__main__":
    speed()
    recovery(int(sys.argv[1]) if sys.argv[1:] else CLASSES)
