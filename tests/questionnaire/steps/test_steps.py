"""Steps and clocks, through the real pages as plain forms."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis.queries import trials_of
from humanlab_core.stats.estimation import estimates
from questionnaire.models import Block
from questionnaire.studies import editing
from tests.support.students import Student
from tests.support.trials import trial_rows

pytestmark = pytest.mark.both_databases

PAPER = {"tasks": ["SSS", "SWD", "SSD", "SWS"], "sizes": [25], "filler_questions": 10}


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    return lambda seconds: time_machine.shift(timedelta(seconds=seconds))


def post_by_script(student, form, attempt=1):
    headers = {"X-Step-Attempt": str(attempt)}
    return student.read(student.client.post(student.address, form, headers=headers))


def walk(student):
    while student.page.step != "done":
        yield student.page
        student.post(student.form())
    yield student.page


def test_two_students_who_disagree_give_the_measures(make_study):
    study = make_study()
    Student(study).finish(right=True)
    Student(study).finish(right=False)
    found = {(e.measure, e.task): e.estimate for e in estimates(trials_of(study))}
    assert found[("stability", "SSS")] == 1
    assert found[("error", "SSS")] == 1
    assert found[("error_both", "SSS")] == 0.5
    assert found[("rademacher", "RW")] == 1
    assert found[("rademacher", "RS")] == -1


def test_a_seats_id_that_is_given_again_after_a_restore_is_read_afresh(make_study):
    study = make_study()
    Student(study).go_to("ready")
    # As a restore of an earlier backup may leave it: the student gone, and the id another seat's.
    seat = study.participants.get().seat
    study.participants.all().delete()
    study.seats.filter(pk=seat.pk).update(vacant=True, side="full", place=1)
    Student(study).go_to("ready")
    assert (seat.side, Block.objects.get().side) == ("reduced", "full")


def test_the_paper_has_five_blocks_and_the_sides_differ_by_one_example(make_study):
    study = make_study(**PAPER)
    reduced, full = list(walk(Student(study))), list(walk(Student(study)))
    block = ["ready", "study", "filler", "classify", "describe"]
    assert [page.step for page in full] == ["consent", "instructions", *block * 5, "done"]
    for one, other in list(zip(reduced, full, strict=True))[:22]:
        assert one.questions == other.questions
        if one.step == "study":
            assert (len(one.examples), len(other.examples)) == (24, 25)
            assert set(one.examples) <= set(other.examples)
    assert sorted(full[-3].questions) == sorted(item for item, _ in full[-5].examples)


def test_a_reload_shows_the_same_page_on_every_step_and_none_is_cached(make_study, clock):
    student = Student(make_study(recall=True)).go_to("instructions")
    for page in walk(student):
        assert student.reload().html == page.html
        assert student.response["Cache-Control"] == "no-store"


def test_the_source_gives_nothing_away(make_study):
    for page in walk(Student(make_study(**PAPER, recall=True)).go_to("instructions")):
        if page.step != "done":
            visible = re.sub(
                r'(href|action|data-address)="[^"]*"|class="code".*?</b>', "", page.html
            )
            secrets = r"\b(S[SW][SD]|R[SW]|alpha|valence|rademacher|reduced|random|-1)\b"
            assert not re.search(secrets, visible, re.I)
        if page.step == "classify":
            assert all(names == sorted(names) for names in page.choices.values())


def test_the_server_holds_the_student_until_its_deadline(make_study, clock):
    student = Student(make_study(finish_early=False)).go_to("study")
    clock(100)
    assert student.post(student.form()).step == "study"
    assert 'data-milliseconds="20000"' in student.page.html
    clock(21)
    assert student.reload().step == "filler"
    assert not student.page.examples
    assert (student.block.study_seconds, student.block.spoilt) == (120, False)


def test_the_first_answer_stands(make_study):
    student = Student(make_study()).go_to("classify")
    right, wrong = student.form(), student.form(right=False)
    for form in [right, *[wrong] * 5]:
        assert student.post(form).step == "describe"
    block = student.block
    assert block.responses == block.questions["labels"]
    assert student.post(wrong | {"step": "26"}).step == "describe"


def test_everything_is_stored_with_its_time(make_study, clock):
    student = Student(make_study(rademacher=[])).go_to("instructions")
    for seconds, _page in enumerate(walk(student), start=1):
        clock(seconds)
    block = student.block
    assert student.row.instructions_seconds == 1
    times = [getattr(block, f"{step}_seconds") for step in ("ready", "study", "filler", "classify")]
    assert [*times, block.describe_seconds] == [2, 3, 4, 5, 6]
    assert block.sum_answers == [sum(terms) for terms in block.sums]
    assert (block.description, block.confidence) == ("the long ones", 4)


@pytest.mark.parametrize(
    ("step", "spoiler", "kept"),
    [
        ("filler", {"sum0": "forty", "sum1": "77"}, ['value="forty"', 'value="77"']),
        ("classify", {"choice0": "Z"}, [" checked"]),
        ("describe", {"confidence": "6", "description": "<b>spiky"}, ["&lt;b&gt;spiky"]),
        ("describe", {"description": "x" * 2001}, ["x" * 2001, " checked"]),
    ],
)
def test_an_invalid_answer_shows_the_step_again_as_typed(make_study, step, spoiler, kept):
    student = Student(make_study(probes=2)).go_to(step)
    page = student.post(student.form() | spoiler)
    assert page.step == step
    assert all(text in page.html for text in [*kept, 'role="alert"'])


def test_no_form_gives_a_server_error_or_changes_an_answer(make_study):
    study = make_study(recall=True, rademacher=[])
    names = ["sum0", "sum1", "choice0", "description", "confidence", "hidden_seconds", "ticket"]
    awkward = st.sampled_from(["\0", "²", "nan", "1e999", "9" * 5000, "-", "١٢", "3", "A"])

    def answers():
        blocks = Block.objects.values_list("pk", "responses", "recall_responses")
        return {(pk, k, str(part)) for pk, *parts in blocks for k, part in enumerate(parts) if part}

    @settings(
        max_examples=10, derandomize=True, deadline=None, suppress_health_check=[*HealthCheck]
    )
    @given(st.dictionaries(st.sampled_from(names), awkward | st.text(), min_size=1))
    def check(noise):
        student = Student(study)
        while student.page.step != "done":
            before = answers()
            student.post(student.form() | noise)
            assert student.response.status_code == 200
            assert before <= answers()
            student.post(student.form())

    check()
    assert {row.response for row in trial_rows(study)} <= {1, -1}


def test_recall_asks_the_studied_examples_after_the_probes(make_study):
    pages = {page.step: page for page in walk(Student(make_study(recall=True, rademacher=[])))}
    assert list(pages)[-4:] == ["classify", "recall", "describe", "done"]
    assert sorted(pages["recall"].questions) == sorted(item for item, _ in pages["study"].examples)


def test_in_the_pilot_one_student_sits_both_sides_with_the_same_names(make_study):
    study = make_study(preset="pilot", tasks=["SSS", "SWD"])
    blocks = Student(study).finish().row.blocks.order_by("position")
    assert [(b.task, b.side, len(b.examples["items"])) for b in blocks] == [
        *[("SSS", "reduced", 4), ("SSS", "full", 5), ("SWD", "reduced", 4), ("SWD", "full", 5)],
        *[("RW", "reduced", 5), ("RS", "full", 5)],
    ]
    assert ["".join(b.labels_by_name) for b in blocks] == ["AB", "AB", "CD", "CD", "EF", "GH"]
    assert blocks[0].positive_name == blocks[1].positive_name


def test_a_closed_study_takes_no_answer_and_carries_on_when_opened(make_study):
    study = make_study()
    student = Student(study).go_to("classify")
    form = student.form()
    editing.set_state(study, "closed", by="test")
    assert student.post(form).step == "closed"
    editing.set_state(study, "open", by="test")
    assert student.reload().step == "classify"


class TestSpoiltStudyTime:
    @pytest.fixture
    def student(self, make_study, clock):
        return Student(make_study(finish_early=False, rademacher=[])).go_to("ready")

    @pytest.mark.parametrize(("delay", "spoilt"), [(5, False), (40, True), (500, True)])
    def test_the_page_after_a_plain_start_comes_late(self, student, clock, delay, spoilt):
        student.client.post(student.address, student.form())
        clock(delay)
        student.reload()
        assert (student.block.spoilt, student.block.study_lost_seconds) == (spoilt, min(delay, 120))

    @pytest.mark.parametrize(("attempt", "spoilt"), [(1, False), (2, True)])
    def test_only_a_retried_start_means_a_lost_reply(self, student, clock, attempt, spoilt):
        start = student.form()
        post_by_script(student, start)
        clock(40)
        assert post_by_script(student, start, attempt).step == "study"
        assert student.block.spoilt is spoilt

    def test_word_of_a_lost_reply_may_come_after_the_clock(self, student, clock):
        start = student.form()
        post_by_script(student, start)
        clock(200)
        student.reload()
        post_by_script(student, start, attempt=2)
        student.finish()
        assert [row.included for row in trial_rows(student.row.study)] == [False]

    def test_a_reload_spoils_nothing_but_an_outage_does(self, student, clock):
        student.go_to("study")
        clock(50)
        student.reload()
        assert not student.block.spoilt
        away_since = int(timezone.now().timestamp())
        clock(30)
        student.client.get(student.address, {"away": away_since})
        assert Block.objects.get().spoilt
