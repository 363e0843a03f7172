from collections import Counter

import pytest

from analysis.export import students
from analysis.export.codebook import COLUMNS
from analysis.queries import trials_of
from humanlab_core.readers.trials import read_trials
from humanlab_core.reporting.results import analyse
from questionnaire.models import Block, Participant
from questionnaire.seating import exclusion
from tests.support.sitting import sit, untidy_class
from tests.support.trials import trial_rows

pytestmark = pytest.mark.both_databases

DESIGNS = {
    "paper": {},
    "precise": {"preset": "precise", "probes": 3, "recall": True, "rehearsal": True},
    "pilot": {"preset": "pilot", "recall": True},
}


@pytest.mark.filterwarnings("ignore:.*on both sides of a draw")
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_export_alone_gives_the_studys_results(make_study, export, design, monkeypatch):
    monkeypatch.setattr(students, "STUDENTS_AT_ONCE", 5)
    study = make_study(tasks=["SSS", "SWD"], sizes=[3, 5], min_filler_accuracy=0.5, **design)
    untidy_class(study, 16)
    stored = trials_of(study)
    assert stored.frame.spoilt.any()
    assert (~stored.frame.included & ~stored.frame.spoilt).any()
    assert set(stored.frame.attempt) == ({0, 1} if study.spec.preset == "pilot" else {0, 1, 2})

    zipped = export(study)
    results, of_first = analyse(stored), analyse(stored.first_finishers())
    for exported in read_trials(zipped.path), read_trials(export(study, "xlsx").path):
        assert analyse(exported) == results
        assert exported.study_names == stored.study_names == ("small",)
        assert analyse(exported.first_finishers()) == of_first

    shared = ("kind", "task", "n", "side", "probe", "label", "response", "included", "spoilt")
    assert Counter(
        (*(row[name].lower() for name in shared), int(row["attempt"] or 0))
        for row in zipped.table("trials")
    ) == Counter(
        (*(str(getattr(row, name)).lower() for name in shared), row.attempt)
        for row in trial_rows(study)
    )


def test_the_items_and_tasks_tables_give_every_label_again(make_study, export):
    study = make_study(tasks=["SSD", "SWS", "SWD"], rademacher=[], recall=True)
    sit(study)
    zipped = export(study)
    rules = {row["task"]: row for row in zipped.table("tasks")}
    values = {(row["item"], row["attribute"]): float(row["value"]) for row in zipped.table("items")}
    rows = zipped.table("trials") + zipped.table("examples")
    assert len(rows) == 3 * (1 + 4 + 4)
    for row in rows:
        rule = rules[row["task"]]
        value = values[row["item"], rule["attribute"]]
        inside = float(rule["low"] or "-inf") <= value <= float(rule["high"] or "inf")
        assert row["label"] == ("1" if inside else "-1")


@pytest.mark.parametrize(
    ("manner", "shown"),
    [
        ({"until": "ready"}, 0),
        ({"until": "study"}, 4),
        ({"until": "study", "spoilt": True}, 0),
        ({"until": "describe", "spoilt": True}, 0),
    ],
)
def test_only_examples_that_were_shown_are_listed(make_study, export, manner, shown):
    study = make_study()
    sit(study, **manner)
    zipped = export(study)
    assert len(zipped.table("examples")) == shown
    assert [row["examples_shown"] for row in zipped.table("blocks")] == [str(shown > 0).lower()]


def test_attention_is_measured_and_what_was_not_reached_stays_empty(make_study, export):
    study = make_study(min_filler_accuracy=0.5)
    careless = sit(study, right_sums=False)
    Block.objects.filter(participant=careless).update(hidden_seconds=1.25)
    sit(study, until="ready")
    zipped = export(study)
    dropout, excluded = sorted(zipped.table("participants"), key=lambda row: row["finished"])
    names = ["included", "sums_answered", "filler_accuracy", "seconds_per_sum", "hidden_seconds"]
    assert [excluded[name] for name in names] == ["false", "4", "0.0", "1.0", "2.5"]
    assert [dropout[name] for name in names] == ["true", "0", "", "", ""]
    assert (excluded["total_seconds"], excluded["seat"]) == ("22.0", dropout["seat"])
    assert len(zipped.table("filler")) == 4
    for row in zipped.table("filler"):
        sign = {"add": 1, "subtract": -1}[row["operation"]]
        assert int(row["answer"]) == int(row["left"]) + sign * int(row["right"]) + 1
        assert row["correct"] == "false"


def test_the_export_says_why_a_student_is_left_out(make_study, export):
    study = make_study(min_filler_accuracy=0.5)
    sit(study, right_sums=False)
    sit(study)
    by_hand = sit(study)
    exclusion.exclude(study, [by_hand.pk], Participant.ExclusionReason.TEST, by="test")
    zipped = export(study)
    reasons = {row["participant"]: row["exclusion_reason"] for row in zipped.table("participants")}
    assert sorted(reasons.values()) == ["", "sums", "test"]
    for table in "participants", "blocks", "trials":
        found = {(reasons[row["participant"]], row["included"]) for row in zipped.table(table)}
        assert found == {("", "true"), ("sums", "false"), ("test", "false")}
    meaning = COLUMNS["exclusion_reason"].meaning
    assert all(reason in meaning for reason in Participant.ExclusionReason.values)


@pytest.mark.parametrize("file_type", ["zip", "xlsx"])
def test_the_export_defines_the_studys_own_rules(make_study, export, file_type):
    rule = {"name": "OWN", "domain": "numbers", "attribute": "value", "low": 0, "high": 99.5}
    study = make_study(tasks=["OWN", "SWD"], rademacher=[], rules=[rule])
    sit(study)
    tasks = read_trials(export(study, file_type).path).tasks
    assert tasks["OWN"] == trials_of(study).tasks["OWN"] == study.spec.used_tasks["OWN"]
    assert (tasks["SWD"].domain, tasks["SWD"].difficulty) == ("words", "difficult")


def test_study_time_is_exported_only_where_it_was_measured(make_study, export):
    study = make_study(rademacher=[])
    measured, unmeasured, studying = sit(study), sit(study), sit(study, until="study")
    measured.blocks.update(study_seen_seconds=0.75, study_lost_seconds=0.25)
    unmeasured.blocks.update(study_seen_seconds=None, study_lost_seconds=None, filler_seconds=None)
    studying.blocks.update(study_seen_seconds=0, study_lost_seconds=0)
    zipped = export(study)
    names = "study_seen_seconds", "study_lost_seconds", "examples_shown"
    rows = sorted([row[name] for name in names] for row in zipped.table("blocks"))
    assert rows == [["", "", "true"], ["", "", "true"], ["0.75", "0.25", "true"]]
    assert sorted(row["seconds_per_sum"] for row in zipped.table("participants")) == ["", "", "1.0"]
