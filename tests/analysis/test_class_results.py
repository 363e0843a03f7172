"""A `class` study as it is really stored: seats, dropouts and blocks at sizes of their own."""

from collections import defaultdict
from statistics import fmean

import pytest

from analysis.queries import included_blocks, trials_of
from humanlab_core.design.spec import PRESETS
from humanlab_core.reporting.results import analyse
from tests.support.sitting import untidy_class


def test_each_random_block_counts_at_its_own_size_and_each_student_once(make_study):
    study = make_study(preset="class", **PRESETS["class"] | {"tasks": ["SSS"]})
    untidy_class(study, 9)
    scores, students = defaultdict(list), set()
    for block in included_blocks(study).filter(kind="rademacher", responses__isnull=False):
        pairs = zip(block.questions["labels"], block.responses, strict=True)
        scores[block.task, len(block.examples["items"])].append(fmean(a * b for a, b in pairs))
        students.add(block.participant_id)
    means = {cell: fmean(each) for cell, each in scores.items()}

    results = analyse(trials_of(study))
    found = {(c.task, c.n): c.estimate for c in results.estimates if c.measure == "rademacher"}
    assert found == pytest.approx(means)
    *_, over_both = (pool for pool in results.pooled if pool.measure == "rademacher")
    assert over_both.estimate == pytest.approx(fmean(means.values()))
    assert (over_both.units, len(over_both.cells)) == (len(students), 6)
    assert not any("more than one draw" in warning for warning in results.warnings)
