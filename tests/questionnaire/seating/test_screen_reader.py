"""A sitting by screen reader: what it holds, and what it must leave as it was."""

import html
import io
import re
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from analysis.export.exporting import export_study
from analysis.paperwork.payment import finishers
from analysis.queries import trials_of
from humanlab.backups.restoring import restore_backup
from humanlab.backups.writing import save_backup
from questionnaire.accounts import audit
from questionnaire.models import Block, Participant, Study
from questionnaire.room import monitor
from questionnaire.seating import retention
from questionnaire.studies import editing, revealing
from tests.support.sitting import sit
from tests.support.slides import slide_markup
from tests.support.students import Student

BY = audit.COMMAND_LINE
CHECK = {"text": "Notes?", "choices": ["Yes", "No"], "answer": "No", "explanation": "No notes."}


def listener(study, query=""):
    student = Student(study, query)
    link = re.search(r'id="other-sitting" href="([^"]+)"', student.page.html)[1]
    student.address = html.unescape(link)
    assert 'id="screen-reader"' in student.reload().html
    return student.go_to("instructions")


@pytest.mark.parametrize(
    ("keys", "tasks"),
    [
        ({"tasks": ["SSS", "SND"], "rademacher": ["RW", "RS"]}, ["SND"]),
        ({"tasks": ["SHJ1", "SSS"], "rademacher": ["RS"]}, ["SWS", "SNS", "RW"]),
        ({"tasks": [], "rademacher": ["RS"]}, ["RW"]),
        ({"tasks": ["SWS"], "preset": "pilot", "language": "it", "recall": True}, ["SWS"]),
        ({"tasks": ["SWD"], "preset": "class", "checks": [CHECK], "ask_age": True}, ["SWD", "RW"]),
        ({"conditions": [{"name": "a", "study_seconds": 5}, {"name": "b"}]}, ["RW"]),
    ],
)
def test_it_has_only_words_or_numbers_and_no_clock(make_study, keys, tasks):
    study = make_study(finish_early=False, **keys)
    student = listener(study)
    while student.page.step != "done":
        assert not re.search(r"<img|id=.clock|http-equiv|data-one-by-one", student.page.html)
        before = student.row.step
        student.post(student.form())
        assert student.row.step == before + 1
    blocks = student.row.blocks.order_by("position")
    assert [block.task for block in blocks][: len(tasks)] == tasks
    assert {(block.display, block.spoilt) for block in blocks} == {("text", False)}


def test_it_takes_no_seat_and_leaves_none_behind(make_study):
    study, twin = make_study(), make_study("twin")
    first = listener(study).finish()
    listener(study).go_to("classify")
    first.client.post(f"{first.address}/withdraw")
    seats = [[sit(each).seat for _ in range(3)] for each in (study, twin)]
    with_her, without = ([(seat.side, seat.draw.samples) for seat in each] for each in seats)
    assert with_her == without
    now = timezone.now()
    assert monitor.draw_counts(study, now) == monitor.draw_counts(twin, now)


def test_the_room_counts_it_and_the_reveal_waits_for_it(make_study, sign_in, client):
    study = make_study()
    listener(study).finish()
    listener(study).go_to("study")
    sign_in(study)
    assert 'id="by-screen-reader">2<' in client.get(reverse("room", args=[study.slug])).text
    heads = monitor.headcount(study, timezone.now())
    assert (heads.joined, heads.inside) == (0, 1)
    assert monitor.headcount(study, timezone.now() + timedelta(hours=1)).inside == 0


@pytest.mark.usefixtures("blank_figures")
def test_no_result_slide_or_export_changes(make_study, sign_in, client):
    study = make_study(tasks=["SWS"], probes=4)
    for seed in range(6):
        sit(study, seed)
    sign_in(study)
    pages = "dashboard attention descriptions version_space methods pick_descriptions"

    def all_that_is_shown():
        archive = io.BytesIO()
        export_study(study, archive, file_type="zip", by=BY, descriptions=True)
        members = ZipFile(archive)
        lines = {name: members.read(name).count(b"\n") for name in members.namelist()}
        texts = [client.get(reverse(name, args=[study.slug])).text for name in pages.split()]
        words = [re.sub(r"(?s)<svg.*?</svg>|<[^>]*>", "", text) for text in texts]
        return trials_of(study).frame.to_csv(), slide_markup(study), lines, words

    revealing.reveal(study, by=BY)
    before = all_that_is_shown()
    Study.objects.update(state="open", revealed=False)
    listener(study).finish()
    Study.objects.update(state="finishing", revealed=True)
    Block.objects.filter(participant__screen_reader=True).update(picked=True)
    assert all_that_is_shown() == before


def test_her_result_comes_with_the_others_and_names_no_partner(make_study):
    study = make_study(probes=4, rademacher=[])
    first, second = listener(study).finish(), listener(study).finish(right=False)
    assert "data-result" not in first.page.html
    revealing.reveal(study, by=BY)
    assert 'data-result="SWS" data-right="4" data-asked="4"' in first.reload().html
    assert 'data-result="SWS" data-right="0"' in second.reload().html
    assert "partner" not in first.page.html


def test_she_carries_on_by_code_and_is_paid(make_study):
    study = make_study(recruiter="prolific")
    student = listener(study, "?PROLIFIC_PID=abcdef123456").go_to("classify")
    elsewhere = Client().post("/", {"code": student.row.shown_code}, follow=True)
    assert 'data-step="classify"' in elsewhere.text
    assert Student(study, "?PROLIFIC_PID=abcdef123456").page.step == "classify"
    student.finish()
    assert finishers(study) == (["abcdef123456"], 0)


def test_erasure_retention_and_deletion_reach_it(make_study, sign_in, client):
    study = make_study()
    erased, kept = listener(study).finish().row, listener(study).finish().row
    sign_in(study, "admin")
    form = {"by": "code", "ids": erased.code, "confirmed": "yes"}
    client.post(reverse("erase", args=[study.slug]), form)
    assert Participant.objects.get() == kept
    assert retention.purge_links(study, now=timezone.now() + timedelta(days=91), by=BY) == 1
    editing.delete_study(study, by=BY)
    assert not Block.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_backup_holds_it_but_undoes_no_withdrawal(make_study, tmp_path):
    study = make_study()
    staying, leaving = listener(study).go_to("filler"), listener(study).finish()
    save_backup(tmp_path / "backup.zip")
    leaving.client.post(f"{leaving.address}/withdraw")
    assert restore_backup(tmp_path / "backup.zip").erased_again == 1
    assert staying.finish().row == Participant.objects.get()
    assert not Study.objects.get().participants.exists()


def test_feedback_stays_until_she_goes_on(make_study):
    student = listener(make_study(training="feedback")).go_to("train")
    asked = student.page
    feedback = student.post(asked.hidden | {"choice0": "A"})
    assert feedback.step == "feedback"
    for page in asked, feedback:
        assert not re.search(r"<img|http-equiv|data-brisk|data-without-script", page.html)
