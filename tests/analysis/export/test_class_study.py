"""Several blocks with random labels, timed answers, and steps that a lab has added."""

from collections import Counter

import pytest
from django.utils import timezone

from humanlab import read_trials
from humanlab_core.steps import sequence
from questionnaire.models import Block, Participant, StepRecord
from tests.support.sitting import sit


@pytest.mark.parametrize("sums", [0, 2])
def test_each_block_of_a_class_study_has_its_own_size_and_each_answer_its_time(
    make_study, export, sums
):
    study = make_study(
        preset="class",
        sizes=[3, 6],
        tasks=["SWS"],
        probes=2,
        studied_probes=0,
        recall=True,
        filler_questions=sums,
    )
    student = sit(study)
    student.blocks.filter(position=0).update(
        response_seconds=[1.5, None], recall_response_seconds=[7, 8, 9, 10, 11]
    )
    zipped = export(study)
    trials, blocks = zipped.table("trials"), zipped.table("blocks")
    timed = {(row["kind"], row["probe"]): row["seconds"] for row in trials if row["block"] == "1"}
    assert [timed["stability", "1"], timed["stability", "2"], timed["recall", "2"]] == [
        "1.5",
        "",
        "8",
    ]
    memory = [row for row in trials if row["kind"] == "rademacher"]
    assert {row["seconds"] for row in memory} == {""}
    cells = {(task, n): int(n) for task in ("RW", "RS") for n in "36"}
    assert Counter((row["task"], row["n"]) for row in memory) == cells
    assert {(row["task"], row["n"]) for row in blocks[1:]} == set(cells)
    assert {(row["confidence"], row["describe_seconds"]) for row in blocks[1:]} == {("", "")}
    (person,) = zipped.table("participants")
    assert person["filler_accuracy"] == ("1.0" if sums else "")
    assert float(person["total_seconds"]) == 2 * student.step
    assert len(zipped.table("filler")) == 5 * sums
    assert len(read_trials(zipped.path)) == len(trials)


def test_answers_after_the_reveal_are_marked(make_study, export):
    study = make_study()
    sit(study, right_sums=False)
    Participant.objects.update(late=True, wrong_sums=0, finished_at=timezone.now())
    Block.objects.filter(position=1).update(late=True, description_late=True)
    zipped = export(study)
    marks = {(row["block"], row["late"], row["included"]) for row in zipped.table("trials")}
    assert marks == {("1", "false", "true"), ("2", "true", "false")}
    assert [row["description_late"] for row in zipped.table("blocks")] == ["false", "true"]
    (person,) = zipped.table("participants")
    assert (person["late"], person["attempt"], person["filler_accuracy"]) == ("true", "", "0.0")


@pytest.mark.both_databases
@pytest.mark.parametrize("descriptions", [False, True])
def test_values_with_no_column_are_exported_and_words_only_on_request(
    make_study, export, descriptions
):
    study = make_study(rademacher=[])
    student = sit(study)
    assert not any("steps" in path for path in export(study).files)
    place = sequence.steps(study.spec, "reduced").index(sequence.Step("filler", 0))
    values = {"age": 21, "marks": [1, None], "said": "=Anna, è", "lists": [["Bo"]], "none": None}
    StepRecord.objects.create(participant=student, step=place, kind="filler", values=values)
    rows = export(study, descriptions=descriptions).table("steps")
    assert {(row["step"], row["step_kind"], row["block"]) for row in rows} == {("4", "filler", "1")}
    assert {row["name"]: (row["content"], row["withheld"]) for row in rows} == {
        "age": ("21", "false"),
        "marks": ("[1, null]", "false"),
        "none": ("", "false"),
        "said": ("'=Anna, è", "false") if descriptions else ("", "true"),
        "lists": ('[["Bo"]]', "false") if descriptions else ("", "true"),
    }
