import re

import numpy as np
import pytest
from django.core.cache import caches

from analysis.machines.replays import forget_machine
from analysis.results.changes import remembered, remembered_by_arguments, version_of
from analysis.simulated import STAND_IN, simulate
from humanlab.backups.restoring import restore_backup
from humanlab.backups.writing import save_backup
from questionnaire.accounts.audit import COMMAND_LINE
from questionnaire.models import Block
from questionnaire.seating import exclusion
from questionnaire.seating.withdrawal import withdraw
from questionnaire.studies import editing, revealing
from tests.support.sitting import move, sit

# One page for each thing that a kept result may wait on: answers, sums and coding.
SOME_PAGES = ("", "attention/", "descriptions/")
OTHER_PAGES = (
    *("?machine=nearest", "findings/", "machines/latest/"),
    *("guarantees/", "conditions/", "slides/notes/"),
)


def read(client, pages):
    texts = (client.get(f"/studies/small/{page}").text for page in pages)
    return [re.sub(r'csrfmiddlewaretoken" value="\w+"', "", text) for text in texts]


@pytest.mark.parametrize(
    "pages",
    [SOME_PAGES, pytest.param(SOME_PAGES + OTHER_PAGES, marks=pytest.mark.slow)],
    ids=["some", "all"],
)
def test_no_page_is_stale_after_any_change(make_study, sign_in, client, monkeypatch, pages):
    # The drawing stands in as its specification, which holds every number and takes no time.
    monkeypatch.setattr(
        "analysis.results.figure_pages.render",
        lambda chart, *_, **__: f' width="1"{chart}'.encode(),
    )
    conditions = [{"name": "long"}, {"name": "short", "study_seconds": 20}]
    keys = {"conditions": conditions} if "conditions/" in pages else {}
    sign_in(study := make_study(rehearsal=True, recall=True, **keys))
    simulate(study, 10, STAND_IN)
    first, second = study.participants.order_by("pk").values_list("pk", flat=True)[:2]
    slow = sit(study, until="filler")
    described = Block.objects.filter(kind="stability")

    def save_machine():
        machine = study.machines.create(name="mine", learner="mine", settings={})
        machine.blocks.create(block=described.filter(responses__isnull=False)[0], responses=[1])

    changes = {
        "sums": lambda: move(slow, "classify"),
        "an answer": lambda: move(slow, "recall"),
        "a recall": lambda: move(slow, "describe"),
        "a withdrawal": lambda: withdraw(study, [first], by=COMMAND_LINE),
        "an exclusion": lambda: exclusion.exclude(
            study, [second], exclusion.Reason.TEST, by=COMMAND_LINE
        ),
        "its undoing": lambda: exclusion.restore(study, [second], by=COMMAND_LINE),
        "a coding": lambda: described.update(code="true_rule", description="Big", picked=True),
        "a saved machine": save_machine,
        "its removal": lambda: forget_machine(study.slug, "mine"),
        "the reveal": lambda: revealing.reveal(study, by=COMMAND_LINE),
        "late answers": lambda: move(slow, "done"),
        "closing": lambda: editing.set_state(study, "closed", by=COMMAND_LINE),
    }
    before = read(client, pages)
    for name, change in changes.items():
        change()
        shown = read(client, pages)
        caches["results"].clear()
        caches["parts"].clear()
        assert shown == read(client, pages) != before, name
        before = shown


@pytest.mark.both_databases
def test_one_result_is_kept_until_the_study_or_an_argument_changes(make_study):
    study, calls = make_study(), []

    @remembered()
    def students(study, extra):
        calls.append(extra)
        return study.participants.count() + extra

    assert [students(study, extra) for extra in (0, 0, 5, 5)] == [0, 0, 5, 5]
    student = sit(study, until="filler")
    assert [students(study, 5), students(study, 5)] == [6, 6]
    assert calls == [0, 5, 5]

    revealing.reveal(study, by=COMMAND_LINE)
    counting = version_of(study, only_what_counts=True)
    student.refresh_from_db()
    move(student, "done")
    assert version_of(study, only_what_counts=True) == counting


@pytest.mark.django_db(transaction=True)
def test_answers_given_again_after_a_restore_are_a_new_version(make_study, tmp_path):
    study = make_study()
    student = sit(study, until="classify")
    save_backup(tmp_path / "backup.zip")
    seen = []
    for seconds in 4.2, 5.1:
        seen.append(version_of(study))
        student.blocks.update(responses=[1], classify_seconds=seconds)
        seen.append(version_of(study))
        restore_backup(tmp_path / "backup.zip")
    assert seen[0] == seen[2]
    assert len(set(seen)) == 3


def test_a_part_is_kept_by_every_value_of_its_arrays():
    calls = []

    @remembered_by_arguments
    def total(values):
        calls.append(values)
        return values.sum()

    ones = np.ones(10_000)
    changed = np.where(np.arange(10_000) == 5_000, 2.0, ones)  # which prints the same
    assert [total(ones), total(ones.copy()), total(changed)] == [10_000, 10_000, 10_001]
    assert len(calls) == 2
