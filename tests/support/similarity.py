"""A class that answers by the exemplar or prototype model, written apart from the real code."""

import math
from functools import cache
from random import Random
from statistics import fmean

import numpy as np
import pandas as pd

from humanlab import Trials, study_design
from humanlab_core.design.materials import assemble_materials
from humanlab_core.models.recording import Studied, record

SENSITIVITY, ATTENTION, GUESSING = 8, [0.3, 0.7], 0.15
SPEC = study_design(preset="class", tasks=["SWS", "SWD"], rademacher=[])
MATERIALS = assemble_materials(SPEC)
WORDS = MATERIALS.domain_of("SWD")


@cache
def point(word):
    place = WORDS.index[word]
    return [(v[place] - min(v)) / (max(v) - min(v)) for v in WORDS.attributes.values()]


def chance(model, examples, question):
    """Of the answer +1."""
    summed = {}
    for group in 1, -1:
        labelled = zip(examples["items"], examples["labels"], strict=True)
        points = [point(word) for word, label in labelled if label == group]
        if model == "prototype" and points:
            points = [list(map(fmean, zip(*points, strict=True)))]
        summed[group] = sum(similarity(point(question), each) for each in points)
    return GUESSING / 2 + (1 - GUESSING) * summed[1] / (summed[1] + summed[-1])


def similarity(first, second):
    apart = (w * abs(a - b) for w, a, b in zip(ATTENTION, first, second, strict=True))
    return math.exp(-SENSITIVITY * sum(apart))


def simulated_class(model, draws, seed=0):
    """Its recording. The rule is "long or pleasant, but not both": no one cut sorts the words."""
    rng, rows, studied = Random(seed), [], {}
    truth = dict(zip(WORDS.items, np.prod([*MATERIALS.labels.values()], 0).tolist(), strict=True))
    for draw in range(draws):
        n = SPEC.sizes[draw % len(SPEC.sizes)]
        words = rng.sample(WORDS.items, SPEC.probes + n)
        for side, sample in ("reduced", words[: n - 1]), ("full", words[:n]):
            examples, student = (
                {"items": sample, "labels": [truth[w] for w in sample]},
                len(studied),
            )
            studied[student, 1] = Studied(examples, "A", "B")
            for probe, word in enumerate(words[n:]):
                response = 1 if rng.random() < chance(model, examples, word) else -1
                rows.append(("stability", "SWD", n, draw, side, student, probe))
                rows[-1] += (truth[word], response, word)
    names = "kind task n draw side participant probe label response item"
    columns = dict(zip(names.split(), map(np.array, zip(*rows, strict=True)), strict=True))
    named = {name: columns[name] for name in ("draw", "participant", "probe")}
    named |= {"item": columns.pop("item"), "block": np.ones(len(rows), int)}
    students = Trials.from_columns(**columns, simulated=True)
    return record(SPEC, students, pd.DataFrame(named), studied, {"SWD": WORDS}, {}.get)
