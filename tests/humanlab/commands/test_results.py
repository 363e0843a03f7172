import csv
import json
from argparse import Namespace

import pytest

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
