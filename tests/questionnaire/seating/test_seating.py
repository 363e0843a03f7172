from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import IntegrityError, connection
from django.test import Client
from django.utils import timezone

from analysis.queries import attempts
from questionnaire.models import Draw, Participant, Seat
from questionnaire.seating import allocation
from questionnaire.studies import editing
from tests.support.students import Student
from tests.support.trials import trial_rows

pytestmark = pytest.mark.both_databases


def seat_of(student):
    seat = student.row.seat
    return seat.draw.number, seat.side, seat.place


def join(study, count):
    return [Student(study).go_to("instructions") for _ in range(count)]


def at_once(action, arguments):
    def alone(argument):
        try:
            return action(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        return list(pool.map(alone, arguments))


def test_newcomers_fill_a_draw_before_the_next_opens(make_study):
    seats = [seat_of(student) for student in join(make_study(students_per_side=2), 5)]
    first = [(1, "reduced", 0), (1, "full", 0), (1, "reduced", 1), (1, "full", 1)]
    assert seats == [*first, (2, "reduced", 0)]


@pytest.mark.django_db(transaction=True)
def test_simultaneous_joins_never_share_a_seat(make_study):
    study = make_study(sizes=[3, 5, 7])
    tokens = [f"t{k // 2}" for k in range(120)]  # everyone taps twice
    at_once(lambda token: allocation.join(study, token=token, now=timezone.now()), tokens)
    assert (
        Participant.objects.count() == Participant.objects.values("seat").distinct().count() == 60
    )
    assert Counter(Draw.objects.values_list("n", flat=True)) == {3: 10, 5: 10, 7: 10}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("step", ["instructions", "study", "classify", "describe"])
def test_simultaneous_posts_advance_once(make_study, step):
    student = Student(make_study()).go_to(step)
    form, before = student.form(), student.row.step
    replies = at_once(lambda _: Client().post(student.address, form), range(12))
    assert {reply.status_code for reply in replies} == {303}
    assert student.row.step == before + 1


def test_a_constraint_backs_the_lock(make_study):
    first, second = join(make_study(), 2)
    with pytest.raises(IntegrityError):
        Participant.objects.filter(pk=second.row.pk).update(seat=first.row.seat)


def test_get_and_head_change_nothing(make_study):
    study = make_study()
    for method in (Client().get, Client().head):
        assert method(study.join_path).status_code == 200
    assert not Participant.objects.exists()
    assert not study.frozen
    student = Student(study).go_to("ready")
    for method in (Client().get, Client().head):
        method(student.address)
        method(f"{student.address}/withdraw")
    assert student.reload().step == "ready"


def test_a_double_tap_or_a_second_scan_is_the_same_student(make_study):
    study = make_study()
    student = Student(study)
    consent, other_tab = student.form(), Student(study).form()
    student.go_to("filler")
    assert Client().post(study.join_path, consent).url == student.address
    assert f'href="{student.address}">That was me' in student.client.get(study.join_path).text
    assert student.client.post(study.join_path, other_tab).url == student.address
    assert Participant.objects.count() == 1


def test_dropouts_seats_go_first_and_a_late_finisher_is_kept(make_study, time_machine):
    study = make_study()
    students = [student.go_to("ready") for student in join(study, 10)]
    dropouts = [students.pop(place) for place in (8, 5, 0)]
    for student in students:
        student.finish()
    time_machine.move_to(timezone.now() + timedelta(minutes=14))
    assert seat_of(join(study, 1)[0].finish()) == (6, "reduced", 0)
    time_machine.shift(timedelta(minutes=2))
    newcomers = join(study, 3)
    assert [*map(seat_of, newcomers)] == [*map(seat_of, dropouts[::-1])]

    late, replacement = dropouts[-1].finish(), newcomers[0].finish()
    assert [attempts(study)[student.row.pk] for student in (late, replacement)] == [1, 2]
    assert late.row.pk in {row.participant for row in trial_rows(study) if row.included}


def test_a_seat_that_a_late_student_finished_is_not_offered_again(make_study):
    study = make_study(students_per_side=1)
    late, _partner = join(study, 2)
    allocation.release_seat(late.go_to("ready").row.seat)
    [replacement] = join(study, 1)
    late.finish()
    allocation.release_seat(replacement.row.seat)
    assert not Seat.objects.filter(vacant=True).exists()


def test_one_who_returns_in_time_takes_the_seat_back(make_study):
    study = make_study()
    [student] = join(study, 1)
    allocation.release_seat(student.row.seat)
    student.go_to("ready")
    assert seat_of(join(study, 1)[0]) == (1, "full", 0)


def test_a_running_study_clock_is_not_silence(make_study, time_machine):
    study = make_study(study_seconds=600, abandon_minutes=1)
    Student(study).go_to("study")
    time_machine.move_to(timezone.now() + timedelta(minutes=10))
    assert seat_of(join(study, 1)[0]) == (1, "full", 0)


def test_pilot_seats_are_never_offered_again(make_study):
    study = make_study(preset="pilot")
    allocation.release_seat(join(study, 1)[0].row.seat)
    assert seat_of(join(study, 1)[0]) == (2, "both", 0)


@pytest.mark.parametrize(("minimum", "excluded"), [(0.5, False), (0.51, True)])
def test_missing_the_minimum_marks_the_student_and_frees_the_seat(make_study, minimum, excluded):
    study = make_study(min_filler_accuracy=minimum)
    student = Student(study).go_to("describe").finish(right_sums=False)  # 2 of 4 right
    assert {row.included for row in trial_rows(study)} == {not excluded}
    assert (seat_of(join(study, 1)[0]) == seat_of(student)) is excluded


@pytest.mark.parametrize(
    ("state", "words"),
    [("draft", "not open yet"), ("finishing", "newcomers"), ("closed", "closed")],
)
def test_a_study_that_is_not_open_says_so(make_study, state, words):
    page = Student(make_study(state=state)).page
    assert (page.step, words in page.html) == ("closed", True)


def test_those_inside_finish_after_joins_stop(make_study):
    study = make_study()
    [inside], outside = join(study, 1), Student(study)
    editing.set_state(study, "finishing", by="test")
    assert outside.post(outside.form()).step == "closed"
    assert inside.finish().row.finished_at


def test_consent_to_an_outdated_text_is_asked_again(make_study):
    study = make_study(consent="First wording.")
    [early], late = join(study, 1), Student(study)
    editing.update_study(study, replace(study.spec, consent="Second wording."), by="test")
    assert "Second wording." in late.post(late.form()).html
    assert late.go_to("instructions").row.consent.text.startswith("Second wording.")
    assert early.row.consent.text.startswith("First wording.")


def test_mistyped_codes_block_nobody(make_study, client):
    study = make_study()
    [student] = join(study, 1)
    for k in range(50):
        assert b"do not know that code" in client.post("/", {"code": f"WRONG{k}"}).content
    as_typed = student.row.shown_code.lower().replace("0", "o").replace("-", " ")
    assert client.post("/", {"code": as_typed}).url == student.address
    assert client.post("/", {"code": study.join_code.lower()}).url == study.join_path
    assert Client().get(study.join_path.lower() + "/").status_code == 200


@pytest.mark.parametrize("path", ["/j/NOSUCH", "/j/%00", "/j/", "/s/nosuch"])
def test_a_mistyped_link_gets_a_friendly_page(db, client, path):
    reply = client.get(path)
    assert (reply.status_code, b"Scan the QR code again" in reply.content) == (404, True)


@pytest.mark.parametrize("path", ["/j/NOSUCH", "/s/nosuch", "/s/nosuch/withdraw"])
def test_a_mistyped_link_is_explained_in_the_browsers_language(db, client, path):
    assert '<html lang="it">' in client.get(path, headers={"Accept-Language": "it"}).text


def test_scanning_again_after_resuming_by_code_takes_no_second_seat(make_study, client):
    study = make_study()
    student = Student(study).go_to("filler")
    client.post("/", {"code": student.row.shown_code})
    assert f'href="{student.address}">That was me' in client.get(study.join_path).text
