import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

MANAGE = Path(__file__).parents[3] / "manage.py"


@pytest.fixture
def plan(tmp_path):
    def run(*arguments):
        no_database = {"DATABASE_URL": f"postgresql:///none?host={tmp_path}"}
        command = [sys.executable, MANAGE, "plan", *arguments]
        return subprocess.run(
            command, capture_output=True, text=True, cwd=tmp_path, env=os.environ | no_database
        )

    return run


def test_json_holds_widths_power_minutes_and_assumptions(plan):
    result = json.loads(plan("--preset", "precise", "--students", "307", "--json").stdout)
    assert (result["preset"], result["students"], result["simulated"]) == ("precise", 307, True)
    assert result["precision"][0]["units"] == 11
    assert len(result["power"]) == 7
    assert 20 < result["minutes"] < result["longest_minutes"]
    assert "forgetful" in result["assumptions"][0]


def test_a_study_file_gives_the_design_and_the_class(plan, tmp_path):
    (tmp_path / "s.toml").write_text('slug="s"\ntitle="S"\ntasks=[]\nexpected_students=40')
    printed = plan("s.toml", "--width", "0.2", "--learner", "guesser").stdout
    assert "A simulated class of 40" in printed
    assert "For rademacher intervals 0.2 wide (±0.1)" in printed
    assert "cannot test the claim" in printed


def test_a_study_file_brings_its_own_words(plan, tmp_path):
    words = [f"{'a' * (k % 7 + 2)}{letter}" for k, letter in enumerate("bcdefghijklmnopqrstu" * 2)]
    rows = "".join(f"{word},{k}\n" for k, word in enumerate(words))
    (tmp_path / "words.csv").write_text(f"word,valence\n{rows}")
    study = 'slug="s"\ntitle="S"\nwords="words.csv"\ntasks=["SWD"]\nrademacher=[]\nsizes=[100]'
    (tmp_path / "s.toml").write_text(study)
    result = json.loads(plan("s.toml", "--learner", "memoriser", "--json").stdout)
    # Of 40 words, a sample of 100 holds nearly all, so a memoriser seldom errs.
    assert result["precision"][0]["width"] < 0.1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--students", "0"], "from 2 to"),
        (["none.toml"], "none.toml"),
        (["--preset", "x"], "paper"),
    ],
)
def test_a_mistake_gets_a_short_message(plan, arguments, cause):
    refused = plan(*arguments)
    assert refused.returncode
    assert cause in refused.stderr
    assert len(refused.stderr.splitlines()) <= 2
