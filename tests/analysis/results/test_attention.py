import pytest

from analysis.results.answer_times import timed_blocks, times_by_task
from analysis.results.attention import SIGNS, Attention, attention_of, error_by
from questionnaire.studies.revealing import reveal
from tests.support.sitting import move, sit
from tests.support.students import Student

pytestmark = pytest.mark.both_databases


def test_each_student_has_what_they_did_and_nothing_for_what_is_unknown(make_study):
    study = make_study(min_filler_accuracy=0.5)
    sit(study, until="filler")
    halfway = sit(study, until="classify")
    halfway.blocks.update(hidden_seconds=12)
    Student(study).finish(right=False, right_sums=False)
    careless, careful = attention_of(study)
    assert (careless.accuracy, careless.error, careless.status) == (0, 1, "Excluded")
    assert careless.hidden_seconds is None
    assert careful[:5] == (1, 1, 12, None, "Not finished")  # two sums in two seconds


def test_clicking_through_after_the_reveal_flags_nobody(make_study):
    study = make_study(tasks=["SSS", "SWD"], question_display="one_by_one")
    student = sit(study, until="describe")
    reveal(study, by="test")
    move(student, "done", right_sums=False)
    student.blocks.filter(late=True).update(response_seconds=[0.2], hidden_seconds=99)
    [found] = attention_of(study, timed_blocks(study))
    assert (found.accuracy, found.seconds_a_sum, found.hidden_seconds) == (1, 1, None)
    assert found.flags == []


def test_a_border_belongs_to_the_band_above_and_a_draw_weighs_one():
    rows = [(0.9, 1, 1), (0.95, 1, 1), (0.99, 0, 2), (1, 0, 2), (0.2, None, 3)]
    students = [Attention(right, 5, None, error, "", draw) for right, error, draw in rows]
    accuracy, _, time_away, _ = (error_by(sign, students) for sign in SIGNS)
    assert {band: each.estimate for band, each in accuracy.items()} == {"90–99": 0.5, "100": 0}
    assert time_away == {}


def test_a_study_with_no_sums_lists_those_who_sorted_and_flags_their_taps(
    make_study, client, sign_in
):
    study = make_study(filler_questions=0, question_display="one_by_one", probes=3, rademacher=[])
    sit(study, until="classify")
    sign_in(study)
    for times in [9, 0.2, 0.3], [1, None, 2], None:
        sit(study).blocks.update(response_seconds=times)
    students = attention_of(study, timed_blocks(study))
    assert [(each.accuracy, each.seconds_an_answer, each.flags) for each in students] == [
        (None, 0.3, ["Taps too fast"]),
        (None, None, []),
        (None, 1.5, []),
    ]
    page = client.get("/studies/small/attention/").text
    assert "Exclude the 1 flagged" in page
    assert "Median seconds</th>" in page
    assert "sums" not in page.lower()


def test_times_by_task_are_of_the_answers_that_count(make_study):
    study = make_study(probes=3, recall=True, rademacher=[])
    sit(study).blocks.update(response_seconds=[1, 2, 60], recall_response_seconds=[7] * 4)
    sit(study).blocks.update(response_seconds=[3, None, 4])
    sit(study).blocks.update(response_seconds=[9, 9, 9], spoilt=True)
    probes, recall = times_by_task(study, timed_blocks(study))
    assert probes[1:] == (2, 5, 2, 3, 4)
    assert recall == (f"{probes.title}: recall", 1, 4, 7, 7, 7)
