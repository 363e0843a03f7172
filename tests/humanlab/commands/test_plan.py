import json

import pytest

from tests.support.commands import command


@pytest.fixture
def plan(tmp_path, monkeypatch, quick_plans):
    """Gives what was printed. Without the `db` fixture, any use of the database fails."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: command("plan", *arguments).stdout


def test_json_holds_widths_power_minutes_and_assumptions(plan):
    result = json.loads(plan("--preset", "precise", "--students", "307", "--json"))
    assert (result["preset"], result["students"], result["simulated"]) == ("precise", 307, True)
    assert result["precision"][0]["units"] == 11
    assert len(result["power"]) == 7
    assert 20 < result["minutes"] < result["longest_minutes"]
    assert "forgetful" in result["assumptions"][0]


def test_the_absolute_complexity_is_only_in_the_json(plan):
    assert "rademacher_abs" in plan("--json")
    assert "rademacher_abs" not in plan()


def test_a_study_file_gives_the_design_and_the_class(plan, tmp_path):
    (tmp_path / "s.toml").write_text('slug="s"\ntitle="S"\ntasks=[]\nexpected_students=40')
    printed = plan("s.toml", "--width", "0.2", "--learner", "guesser")
    assert "A simulated class of 40" in printed
    assert "For rademacher intervals 0.2 wide (±0.1)" in printed
    assert "cannot test the claim" in printed


def test_a_study_file_brings_its_own_words(plan, tmp_path):
    words = [f"{'a' * (k % 7 + 2)}{letter}" for k, letter in enumerate("bcdefghijklmnopqrstu" * 2)]
    rows = "".join(f"{word},{k}\n" for k, word in enumerate(words))
    (tmp_path / "words.csv").write_text(f"word,valence\n{rows}")
    study = 'slug="s"\ntitle="S"\nwords="words.csv"\ntasks=["SWD"]\nrademacher=[]\nsizes=[100]'
    (tmp_path / "s.toml").write_text(study)
    result = json.loads(plan("s.toml", "--learner", "memoriser", "--json"))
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
def test_a_mistake_gets_a_short_message(arguments, cause):
    refused = command("plan", *arguments, check=False)
    said = refused.stderr
    assert refused.returncode
    assert cause in said
    assert len(said.splitlines()) <= 2


def test_the_command_and_the_site_give_one_plan(plan, client, sign_in):
    sign_in()
    on_the_site = client.get("/planner/", {"preset": "class"}).context["plan"]
    printed = plan("--preset", "class", "--students", "45", "--json")
    assert json.loads(printed) == on_the_site.as_dict()
