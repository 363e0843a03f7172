import pytest
from django.test import Client

from questionnaire.models import Participant
from tests.support.students import Student

PID = "5f3c9a1b2d4e6f7081920abc"
COMPLETE = "https://prolific.example/submissions/complete?cc=C0DE42"
CREDIT = (
    "https://sona.example/webstudy_credit.aspx?experiment_id=9&credit_token=aXXXXb&survey_code=XXXX"
)


@pytest.fixture
def prolific(make_study):
    return make_study(
        recruiter="prolific", completion_url=COMPLETE, decline_url="https://prolific.example/no"
    )


@pytest.fixture
def sona(make_study):
    return make_study(recruiter="sona", completion_url=CREDIT)


def test_a_prolific_id_has_one_seat_in_any_browser(prolific):
    query = f"?PROLIFIC_PID={PID}&STUDY_ID=1&SESSION_ID=2"
    first, opened_earlier = Student(prolific, query), Student(prolific, query)
    first.go_to("filler")
    assert Student(prolific, query).address == first.address
    assert opened_earlier.post(opened_earlier.form()).step == "filler"
    assert Participant.objects.get().recruiter_id == PID


def test_the_completion_code_comes_only_with_the_last_commit(prolific):
    student = Student(prolific, f"?PROLIFIC_PID={PID}")
    while student.page.step != "done":
        assert "C0DE42" not in student.page.html
        student.post(student.form())
    assert student.row.finished_at
    assert f'href="{COMPLETE}"' in student.page.html
    assert ">C0DE42<" in student.page.html
    # Whoever follows the link reads no further.
    assert student.page.html.index("keep this to yourself") < student.page.html.index(COMPLETE)


@pytest.mark.parametrize(
    ("query", "words"),
    [("?PROLIFIC_PID={{%25PROLIFIC_PID%25}}", "placeholder"), ("", "does not carry your id")],
)
def test_a_link_without_an_id_is_explained(prolific, query, words):
    assert words in Student(prolific, query).page.html


def test_declining_stores_nothing_and_leads_back(prolific):
    student = Student(prolific, f"?PROLIFIC_PID={PID}")
    assert "https://prolific.example/no" in student.post({"decline": "yes"}).html
    assert not Participant.objects.exists()
    assert not student.client.cookies


def test_a_sona_id_alone_shows_nothing(sona):
    early_form = Student(sona, "?survey_code=4711")
    student = Student(sona, "?survey_code=4711").go_to("filler")
    for page in (Student(sona, "?survey_code=4711").page, early_form.post(early_form.form())):
        assert page.step == "code"
        assert student.row.token not in page.html
    assert not early_form.client.cookies
    assert Client().post("/", {"code": student.row.shown_code}).url == student.address
    assert Participant.objects.count() == 1


def test_sona_credit_carries_the_students_id_on_the_last_page_alone(sona):
    student = Student(sona, "?survey_code=4711")
    while student.page.step != "done":
        assert "credit_token" not in student.page.html
        student.post(student.form())
    assert "credit_token=aXXXXb&amp;survey_code=4711" in student.page.html


def test_two_ids_in_one_browser_are_two_students(sona):
    student = Student(sona, "?survey_code=11").finish()
    student.address = f"{sona.join_path}?survey_code=22"
    assert student.reload().step == "consent"


@pytest.mark.parametrize("role", ["admin", "researcher"])
def test_a_test_run_through_the_real_link_leaves_no_trace(sona, sign_in, client, role):
    sign_in(sona, role)
    entries = sona.audit_entries.count()
    html = client.get(f"{sona.join_path}?survey_code=4711", follow=True).text
    assert "The link works" in html
    assert ("credit_token=aXXXXb&amp;survey_code=4711" in html) is (role == "admin")
    assert "turned away" in client.get(sona.join_path, follow=True).text
    assert (sona.frozen, sona.audit_entries.count()) == (False, entries)


def test_a_researcher_of_another_study_is_a_student_here(sona, make_study, sign_in, client):
    sign_in(make_study("other"))
    assert 'data-step="consent"' in client.get(f"{sona.join_path}?survey_code=4711").text
