import pytest

from humanlab_core.design.spec_parsing import study_design
from questionnaire.studies.texts import consent_text


@pytest.mark.parametrize(
    ("language", "days", "said"),
    [("en", 1, " 1 day."), ("en", 2, " 2 days."), ("it", 1, " 1 giorno"), ("it", 2, " 2 giorni")],
)
def test_days_are_counted_in_good_grammar(language, days, said):
    assert said in consent_text(study_design(language=language, retention_days=days))


@pytest.mark.parametrize("recruiter", ["none", "prolific", "sona"])
def test_only_a_class_reads_of_grades(recruiter):
    assert ("grade" in consent_text(study_design(recruiter=recruiter))) == (recruiter == "none")
