import re

import numpy as np
import pytest

from humanlab_core.design.materials import assemble_materials
from humanlab_core.design.rule_wording import ENGLISH, definition
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.design.tasks import TASKS, Task
from humanlab_core.stimuli.domains import Kinds

STUDY = {"slug": "s", "title": "S", "sizes": [5]}


def test_students_are_told_a_task_by_the_title_that_the_results_give_it():
    assert [ENGLISH.title(task) for task in TASKS.values()] == [t.title for t in TASKS.values()]


def test_no_two_rules_have_one_definition():
    tasks = [*TASKS.values(), Task("X", "X", "figures", Kinds(("01", "abc")))]
    assert len({definition(task) for task in tasks}) == len(tasks)


@pytest.mark.parametrize(
    ("ends", "words"),
    [
        ({"high": 99.5}, "99.5 or less"),
        ({"low": 7, "high": 7}, "7"),
        ({"low": -2, "high": 9}, "from −2 to 9"),
    ],
)
def test_the_ends_of_an_own_rule(ends, words):
    rule = {"name": "R", "domain": "numbers", "attribute": "value", **ends}
    spec = parse_spec(STUDY | {"rules": [rule], "tasks": ["R"]})
    assert ENGLISH.sides(assemble_materials(spec), "R")[0] == f"those whose value is {words}"
    assert definition(spec.used_tasks["R"]).endswith(f"those whose value is {words}")


def test_the_built_in_wordings_agree_with_the_labels():
    materials = assemble_materials(parse_spec(STUDY | {"tasks": ["SWS", "SSS"]}))
    least = int(re.search(r"\d+", ENGLISH.sides(materials, "SWS")[0])[0])
    words = materials.domain_of("SWS").items
    assert materials.labels["SWS"] == tuple(1 if len(word) >= least else -1 for word in words)
    spikiest = np.argmin(materials.domain_of("SSS").attributes["alpha"])
    assert materials.labels["SSS"][spikiest] == 1
    assert "spikier" in ENGLISH.sides(materials, "SSS")[0]
