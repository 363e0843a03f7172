"""What is stored about a 20 s study clock, with and without a page's report."""

from datetime import timedelta

import pytest
from django.utils import timezone

from questionnaire.studies import editing, revealing
from tests.support.students import Student

pytestmark = pytest.mark.both_databases


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    return lambda seconds: time_machine.shift(timedelta(seconds=seconds))


@pytest.fixture
def student(make_study, clock):
    return Student(make_study(finish_early=False, study_seconds=20, rademacher=[])).go_to("ready")


def report(student, form=None, *, seen, hidden=0, **more):
    form = (form or student.form()) | {"study_seen_seconds": seen, "study_hidden_seconds": hidden}
    reply = student.client.post(student.address, form | more, headers={"X-Step-Attempt": "1"})
    return student.read(reply)


def stored(student):
    block = student.block
    return block.study_seen_seconds, block.study_lost_seconds, block.spoilt


def test_with_plain_forms_the_time_seen_is_unknown_and_the_block_counts(student, clock):
    student.go_to("study")
    clock(20)
    student.finish()
    assert stored(student) == (None, None, False)


@pytest.mark.parametrize(
    ("mark", "late", "spoilt"),
    [("?time-up=2", 600, False), ("", 2, False), ("", 4, True), ("?time-up=1", 4, True)],
)
def test_with_no_script_only_the_pages_own_timer_may_come_late(student, clock, mark, late, spoilt):
    student.go_to("study").address += mark
    clock(20 + late)
    assert student.reload().step == "filler"
    assert stored(student) == (None, None, spoilt)


@pytest.mark.parametrize(
    ("seen", "hidden", "expected"),
    [
        (20.004, 0, (20, 0, False)),
        (18, 0, (18, 2, False)),
        (15, 0, (15, 5, True)),
        (12, 8, (12, 0, False)),
        (8, 12, (8, 0, True)),
        ("nan", 0, (None, None, False)),
    ],
)
def test_the_report_decides(student, clock, seen, hidden, expected):
    report(student, seen=0)
    clock(20)
    report(student, seen=seen, hidden=hidden)
    assert stored(student) == expected


def test_the_tab_that_saw_most_decides_however_late_it_reports(student, clock):
    report(student, seen=0)
    time_up = student.form()
    clock(60)
    student.reload()
    assert stored(student) == (None, None, True)
    report(student, time_up, seen=20)
    report(student, seen=2)
    assert stored(student) == (20, 0, False)


def test_a_report_after_the_reveal_changes_no_answer_that_came_before_it(student, clock):
    time_up = student.go_to("study").form()
    clock(20)
    student.go_to("describe")
    revealing.reveal(student.block.participant.study, by="a test")
    report(student, time_up, seen=1)
    report(student, seen=2)
    assert not student.block.participant.blocks.get(position=0).spoilt


def test_a_report_does_not_get_a_student_past_the_clock(student):
    report(student, seen=0)
    assert report(student, seen=20, study_left_seconds=20).step == "study"


def test_leaving_early_loses_nothing_even_if_the_request_is_slow(make_study, clock):
    student = Student(make_study()).go_to("ready")
    report(student, seen=0)
    clock(70)
    report(student, seen=10, study_left_seconds=110)
    assert (student.block.study_seconds, *stored(student)) == (10, 10, 0, False)


def test_closing_in_mid_clock_spoils_a_block_with_no_script_too(student, clock):
    study = student.go_to("study").row.study
    clock(1)
    editing.set_state(study, "closed", by="test")
    student.reload()
    clock(30)
    editing.set_state(study, "open", by="test")
    assert student.reload().step == "filler"
    assert stored(student) == (None, 19, True)


def test_with_no_script_a_clock_set_back_ends_the_examples_and_times_are_unknown(student, clock):
    student.go_to("study")
    clock(20 - 3600)
    assert student.reload().step == "filler"
    clock(-3600)
    block = student.finish().block
    assert (block.study_seconds, block.filler_seconds, block.spoilt) == (None, None, False)


@pytest.mark.parametrize(("jump", "seconds"), [(-3600, 29), (1200, 29), (0, 30)])
def test_the_page_times_a_step_in_which_the_servers_clock_jumps(student, clock, jump, seconds):
    clock(30 + jump)
    report(student, seen=0, step_seconds=29)
    assert student.block.ready_seconds == seconds
