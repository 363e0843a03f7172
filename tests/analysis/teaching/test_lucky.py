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
