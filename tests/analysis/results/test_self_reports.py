import pytest

from analysis.results.self_reports import accuracy_by_confidence, code_counts, rule_found
from questionnaire.studies.revealing import reveal
from tests.support.sitting import sit
from tests.support.students import Student

pytestmark = pytest.mark.both_databases


def test_the_rule_is_found_among_coded_descriptions_that_count(make_study):
    study = make_study(rademacher=[], min_filler_accuracy=0.5)
    for code in "true_rule", "part", "true_rule", "":
        sit(study).blocks.update(code=code)
    sit(study, right_sums=False).blocks.update(code="none")
    sit(study, spoilt=True).blocks.update(code="none")
    found = rule_found(study)["SSS"][5]
    assert (found.estimate, found.units) == (0.75, 2)  # a half in one draw, and all in the other
    assert code_counts(study) == {("SSS", "true_rule"): 2, ("SSS", "part"): 1}


def test_accuracy_goes_with_the_confidence_of_its_own_block(make_study):
    study = make_study(rademacher=["RW"])
    Student(study).finish()
    Student(study).finish(right=False).row.blocks.filter(task="SSS").update(confidence=1)
    sit(study, until="describe")
    found = {
        (task, level): average.estimate
        for task, levels in accuracy_by_confidence(study).items()
        for level, average in levels.items()
    }
    assert found == {("SSS", 1): 0, ("SSS", 4): 1, ("RW", 4): 0.5}


def test_the_page_shows_only_what_the_design_asks_for(make_study, sign_in, client):
    sign_in()
    sit(make_study(describe_random_labels=False))
    page = client.get("/studies/small/descriptions/").text
    assert ("With a rule" in page, "With random labels" in page) == (True, False)

    sit(make_study("coins", tasks=[], describe_random_labels=False))
    page = client.get("/studies/coins/descriptions/").text
    assert ("asks for no descriptions" in page, "next-step" in page) == (True, False)


def test_after_the_reveal_it_asks_for_no_more_students(make_study, sign_in, client):
    sign_in(study := make_study())
    sit(study, until="describe")
    reveal(study, by="test")
    assert "no further answer can count" in client.get("/studies/small/descriptions/").text
