import csv
import json
from argparse import Namespace

import pytest

from analysis.simulated import simulate
from humanlab import analyse, read_trials
from humanlab.commands import results
from humanlab_core.errors import InputError
from questionnaire.accounts import audit
from questionnaire.studies import editing
from tests.support.students import Student
from tests.support.trials import TrialRow, trial_rows


@pytest.fixture
def printed(capsys):
    def run(slug="small", as_json=True):
        results.run(Namespace(slugs=[slug], json=as_json, by=None, first=None, figure=None))
        text = capsys.readouterr().out
        return json.loads(text) if as_json else text

    return run


def test_results_are_provisional_until_closed_and_match_the_table(make_study, printed, tmp_path):
    study = make_study(recall=True)
    Student(study).finish()
    Student(study).finish(right=False)
    while_open = printed()
    assert while_open["provisional"]
    values = {cell["measure"]: cell["estimate"] for cell in while_open["estimates"]}
    assert (values["stability"], values["error_both"], values["gap"]) == (1, 0.5, 0)

    editing.set_state(study, "closed", by=audit.COMMAND_LINE)
    with (tmp_path / "trials.csv").open("w", newline="") as file:
        csv.writer(file).writerows([TrialRow._fields, *trial_rows(study)])
    assert printed() == analyse(read_trials(tmp_path / "trials.csv")).as_dict()


def test_an_empty_rehearsal_says_what_it_is(make_study, printed):
    make_study(rehearsal=True)
    assert printed()["estimates"] == []
    assert printed(as_json=False).startswith("SIMULATED")


def test_an_unknown_study_is_named(make_study, printed):
    make_study()
    with pytest.raises(InputError, match="no study `smal`"):
        printed("smal")


def test_an_experiments_contrast_is_printed_unasked(make_study, printed):
    conditions = [{"name": "few"}, {"name": "many", "filler_questions": 3}]
    study = make_study(conditions=conditions, sizes=[3], rehearsal=True)
    simulate(study, 24, "oracle")
    assert "NO CLEAR DIFFERENCE: Error, both sides: many minus few" in printed(as_json=False)
    assert "contrasts" not in printed()


def test_conditions_that_cannot_be_compared_yet_leave_the_pooled_results(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(
        "kind,task,n,draw,side,participant,probe,label,response,condition\n"
        "rademacher,RS,3,,,ann,1,1,1,few\n"
        "rademacher,RS,5,,,bob,1,1,-1,many\n"
    )
    options = Namespace(json=False, by=None, first=None, figure=None)
    results.report(read_trials(tmp_path / "t.csv"), options)
    text = capsys.readouterr().out
    assert "(rademacher)" in text
    assert "The conditions cannot be compared. few and many" in text


def test_claims_outside_the_design_do_not_ask_for_more_data(make_study, printed):
    study = make_study(tasks=["SSS"], rademacher=[], sizes=[3], rehearsal=True)
    simulate(study, 4, "oracle")
    text = printed(as_json=False)
    assert "7 of the 7 claims cannot be tested" in text
    assert "NOT ENOUGH DATA" not in text
