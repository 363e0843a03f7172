from tests.support.students import Student

PAGE = "/studies/small/guarantees/version-space/"


def test_each_student_is_marked_against_the_rules_left(make_study, sign_in, client):
    study = make_study(tasks=["SWS"], sizes=[25], probes=10)
    Student(study).finish()
    Student(study).finish(right=False)
    sign_in(study)
    page = client.get(PAGE, headers={"HX-Request": "true"})
    right, wrong = page.context["students"]
    assert (right["studied"], right["right"], wrong["studied"], wrong["right"]) == (24, 10, 25, 0)
    assert 0 == wrong["agreeing"] < right["agreeing"] <= right["left"]
    assert all(word in page.text for word in study.draws.get().samples[0]["examples"]["items"])
    assert "<html" not in page.text


def test_a_draw_or_task_that_the_study_lacks_is_explained(make_study, sign_in, client):
    study = make_study()
    Student(study).finish()
    sign_in(study)
    for asked in ({"draw": "2"}, {"task": "SSD"}, {"rules": "circles"}):
        assert "not one of the available choices" in client.get(PAGE, asked).text
