from analysis.simulated import simulate
from tests.analysis.test_category_structures import five_four_study
from tests.support.students import Student


def test_the_best_student_stands_beside_the_best_guesser(make_study, sign_in, client):
    study = make_study(probes=3)
    sign_in(study)
    Student(study).finish()
    Student(study).finish(right=False)
    html = client.get("/studies/small/").content.decode()
    for shown in (
        "3 of 3",
        "Best of 2 guessers",
        "2.0 of 3",
        "at least one of 2 guessers does as well</dt><dd>23.4%",
        "could well",
    ):
        assert shown in html


def test_a_score_that_many_reached_is_not_put_down_to_guessing(make_study, sign_in, client):
    study = make_study(probes=4, rademacher=[], rehearsal=True)
    simulate(study, 10, "oracle")
    sign_in(study)
    html = client.get("/studies/small/").text
    assert "10 students reached it, where guessing gives 0.6" in html
    assert "so many would rarely" in html
    assert "could well" not in html


def test_probes_with_no_right_answer_are_not_taken_for_no_answers(db, sign_in, client):
    study = five_four_study()
    simulate(study, 4, "nearest")
    sign_in(study)
    html = client.get(f"/studies/{study.slug}/").text
    assert "Nobody has answered" not in html
    assert "no score to set beside guessing" in html
