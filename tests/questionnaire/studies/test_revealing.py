import csv
import io
import threading
import time
from zipfile import ZipFile

import pytest
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from analysis.queries import QUOTABLE, attempts, blocks_of, trial_columns
from humanlab.backups.restoring import restore_backup
from humanlab.cli import run_command
from humanlab_core.errors import InputError
from questionnaire.models import ConsentText, Study
from questionnaire.seating import allocation
from questionnaire.steps import progress
from questionnaire.studies import editing, opening, revealing
from tests.support.sitting import move, seat, sit
from tests.support.students import Student

BY = "test"


def counted(study):
    columns = trial_columns(study)
    names = "participant", "kind", "task", "probe", "response", "attempt"
    return sorted(zip(*(columns[name][columns["included"]] for name in names), strict=True))


def marks(student):
    blocks = student.blocks.order_by("position")
    return list(blocks.values_list("late", "recall_late", "description_late"))


def test_the_button_says_who_is_answering_stops_joins_and_leads_to_the_slides(
    make_study, sign_in, client
):
    study = make_study()
    user = sign_in(study)
    sit(study), sit(study, until="filler"), sit(study, until="describe")
    assert "Reveal… (2 still answering)" in client.get(reverse("room", args=["small"])).text
    address = reverse("reveal", args=["small"])
    assert "2 students are still answering" in client.get(address).text
    assert not Study.objects.get().revealed
    assert client.post(address).url == reverse("slides", args=["small"])
    assert Student(study).page.step == "closed"
    entry = study.audit_entries.get(action="revealed")
    assert (entry.actor, entry.detail) == (str(user), "Students who had not finished: 2")


def test_the_link_can_be_ended_and_made_anew_while_phones_keep_their_results(
    make_study, sign_in, client
):
    study = make_study()
    student = Student(study).finish()
    sign_in(study)

    def press(change):
        page = client.post(
            reverse("change_reveal", args=["small"]), {"change": change}, follow=True
        )
        study.refresh_from_db()
        return page.text

    assert "reveal the study first" in press("make_link")
    revealing.reveal(study, by=BY)
    first = revealing.shared_path(study)
    assert first in press("nonsense")
    assert student.client.get(first).status_code == 200
    press("end_link")
    assert student.client.get(first).status_code == 404
    assert "data-result" in student.reload().html
    press("make_link")
    second = revealing.shared_path(study)
    assert [student.client.get(path).status_code for path in (first, second)] == [404, 200]
    press("undo")
    assert student.client.get(second).status_code == 404
    assert "data-result" not in student.reload().html


@pytest.mark.parametrize(
    ("overtaken_at", "first_block"),
    [
        ("classify", (True, True, True)),
        ("recall", (False, True, True)),
        ("describe", (False, False, True)),
    ],
)
def test_later_answers_are_stored_marked_and_left_out_even_after_an_undo(
    make_study, overtaken_at, first_block
):
    study = make_study(recall=True, probes=3)
    punctual, slow = sit(study), sit(study, until=overtaken_at)
    before = counted(study)
    revealing.reveal(study, by=BY)
    revealing.undo(study, by=BY)
    move(slow, "done")
    assert marks(punctual) == [(False, False, False)] * 2
    assert marks(slow) == [first_block, (True, False, True)]
    assert all(block.responses and block.description for block in slow.blocks.all())
    assert counted(study) == before
    assert set(blocks_of(study).filter(QUOTABLE)) == set(punctual.blocks.all())
    columns = trial_columns(study)
    assert (columns["late"] == ~columns["included"]).all()


def test_late_sums_exclude_no_earlier_answer_and_a_late_finish_takes_no_seat_s_rank(make_study):
    study = make_study(min_filler_accuracy=0.9)
    slow = sit(study, until="describe")
    before = counted(study)
    revealing.reveal(study, by=BY)
    move(slow, "done", right_sums=False)
    assert before
    assert counted(study) == before
    assert attempts(study) == {}


def test_the_export_marks_late_answers(make_study, tmp_path):
    study = make_study(probes=3, rademacher=[])
    sit(study)
    slow = sit(study, until="classify")
    revealing.reveal(study, by=BY)
    move(slow, "done")
    run_command("export", ["small", "--out", str(tmp_path / "out.zip")])
    archive = ZipFile(tmp_path / "out.zip")
    name = next(name for name in archive.namelist() if "trials" in name and name.endswith(".csv"))
    rows = csv.DictReader(io.StringIO(archive.read(name).decode("utf-8-sig")))
    flags = sorted((row["late"].lower(), row["included"].lower()) for row in rows)
    assert flags == [("false", "true")] * 3 + [("true", "false")] * 3
    assert all(study.share_token.encode() not in archive.read(each) for each in archive.namelist())


def test_an_answer_read_before_the_press_and_saved_after_it_is_late(make_study, monkeypatch):
    study = make_study()
    student = Student(study).go_to("classify")
    submit = progress.submit

    def pressed_meanwhile(*args, **kwargs):
        revealing.reveal(study, by=BY)
        return submit(*args, **kwargs)

    monkeypatch.setattr(progress, "submit", pressed_meanwhile)
    assert student.post(student.form()).step == "describe"
    assert student.block.responses
    assert student.block.late


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_an_answer_that_waits_for_the_press_s_lock_is_not_saved_as_in_time(make_study):
    study = make_study()
    student = sit(study, until="classify")
    position, outcome = progress.locate(student.token), []

    def answer():
        try:
            progress.submit(position, {"responses": [1]}, now=timezone.now())
        except progress.Overtaken:
            outcome.append("overtaken")
        finally:
            connection.close()

    def is_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0]

    thread = threading.Thread(target=answer)
    with transaction.atomic():
        revealing.reveal(study, by=BY)
        thread.start()
        while thread.is_alive() and not is_waiting():
            time.sleep(0.01)
    thread.join()
    assert outcome == ["overtaken"]
    assert student.blocks.get().responses is None


def test_opening_again_needs_an_undo_and_a_warning_and_newcomers_do_not_count(
    make_study, sign_in, client
):
    study = make_study()
    sign_in(study)
    revealing.reveal(study, by=BY)
    first_time = study.first_revealed_at

    def press_open(**form):
        address = reverse("study_state", args=["small"])
        return client.post(address, {"state": "open", **form}, follow=True).text

    assert "Hide them first" in press_open(seen=opening.warnings(study))
    with pytest.raises(allocation.NotJoinable):
        seat(study)
    revealing.undo(study, by=BY)
    assert "every new answer is left out" in press_open()
    assert Study.objects.get().state == "finishing"
    press_open(seen=opening.warnings(study))
    newcomer = Student(study).go_to("classify")
    assert "left out of the results" in newcomer.page.html
    assert "/result" not in newcomer.page.html
    assert "data-result" not in newcomer.finish().page.html
    assert counted(study) == []
    revealing.reveal(study, by=BY)
    assert study.first_revealed_at == first_time


@pytest.mark.parametrize("rehearsal", [False, True])
def test_a_copy_starts_unrevealed(make_study, rehearsal):
    study = make_study()
    revealing.reveal(study, by=BY)
    copy = editing.copy_study(study, by=BY, rehearsal=rehearsal)
    editing.set_state(copy, "open", by=BY)
    sit(copy)
    assert not (copy.revealed)
    assert not (copy.share_token)
    assert counted(copy)


@pytest.mark.django_db(transaction=True)
def test_a_backup_keeps_the_reveal_and_the_marks(make_study, tmp_path):
    study = make_study()
    slow = sit(study, until="describe")
    revealing.reveal(study, by=BY)
    before = counted(study)
    run_command("backup", [str(tmp_path / "backup.zip")])
    editing.delete_study(study, by=BY)
    restore_backup(tmp_path / "backup.zip")
    move(slow, "done")
    assert counted(revealing.shared_study(study.share_token)) == before


def test_the_command_prints_the_address_last_and_undoes(make_study, client, capsys, settings):
    settings.PUBLIC_URL = "http://testserver"
    study = make_study()
    sit(study), sit(study, until="filler")

    def run(*arguments):
        run_command("reveal", list(arguments))
        return capsys.readouterr().out.splitlines()

    assert "nothing has changed" in run("small", "--undo")[0]
    first, *_, address = run("small")
    assert "1 finished, 1 still answering" in first
    assert client.get(address).status_code == 200
    assert run("small")[-1] == address
    run("small", "--undo")
    assert client.get(address).status_code == 404
    actions = study.audit_entries.order_by("pk").values_list("action", flat=True)
    assert list(actions)[-3:] == ["state", "revealed", "reveal undone"]
    make_study("unopened", "draft")
    with pytest.raises(InputError, match="is a draft"):
        run("unopened")


def test_an_older_consent_text_is_warned_of_and_its_students_are_not_quoted(
    make_study, sign_in, client
):
    study = make_study(consent="Our own wording.")
    assert "shown to a class" in study.consent.text
    ConsentText.objects.update(text="As 1.0.0 stored it.", mentions_reveal=False)
    sit(study)
    sign_in(study)
    assert "does not mention the reveal" in client.get(reverse("room", args=["small"])).text
    study = editing.update_study(Study.objects.get(), study.spec, by=BY)
    told = sit(study)
    assert "1 student agreed to a" in client.get(reverse("reveal", args=["small"])).text
    assert set(blocks_of(study).filter(QUOTABLE)) == set(told.blocks.all())
