import json

import pytest

from tests.support.commands import command

PILOT = """kind,task,n,draw,side,participant,probe,label,response,simulated
stability,SSS,3,1,reduced,ann,1,1,1,true
stability,SSS,3,1,full,ann,1,1,-1,true
"""


@pytest.fixture
def analyse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        (tmp_path / "trials.csv").write_text(text)
        return command("analyse", "trials.csv", *arguments, check=False)

    return run


def test_json_stands_alone_on_standard_output(analyse):
    done = analyse(PILOT, "--json")
    printed = json.loads(done.stdout)
    assert printed["estimates"][0] == {
        "measure": "stability",
        "task": "SSS",
        "n": 3,
        "estimate": 1,
        "low": pytest.approx(0.025),  # Clopper and Pearson’s, for one in one
        "high": 1,
        "units": 1,
    }
    assert (printed["simulated"], len(printed["findings"])) == (True, 7)
    assert "rows 2 and 3, column `participant`" in done.stderr


def test_a_bad_value_gets_one_line(analyse):
    done = analyse(PILOT.replace("-1", "B"))
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert "trials.csv, row 3, column `response`" in line


def test_the_figure_is_drawn_and_says_that_it_is_simulated(analyse, tmp_path):
    assert analyse(PILOT, "--figure", "out.svg").stdout.startswith("SIMULATED")
    assert "simulated" in (tmp_path / "out.svg").read_text(encoding="utf-8").lower()
