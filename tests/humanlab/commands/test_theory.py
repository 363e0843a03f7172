import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

from humanlab.cli import run_command
from humanlab.commands.theory_topics import TOPICS
from humanlab_core.errors import InputError

ROOT = Path(__file__).parents[3]


@pytest.fixture
def theory(capsys):
    def run(line):
        run_command("theory", line.split())
        printed = capsys.readouterr().out
        return json.loads(printed, parse_constant=pytest.fail) if "--json" in line else printed

    return run


def test_psychic_and_finite_print_the_lecture_values(theory):
    assert theory("psychic --players 200 --bits 6 --delta 0.05 --json") == {
        "chance": pytest.approx(0.957134, abs=5e-7),
        "bits_needed": 12,
    }
    assert theory("finite --hypotheses 1e3 --examples 100 --epsilon 1/10 --delta 5% --json") == {
        "examples_needed": 100,
        "error_bound": pytest.approx(0.099035, abs=5e-7),
        "gap_bound": pytest.approx(0.230181, abs=5e-7),
        "vacuous": [],
    }


def test_a_vacuous_bound_is_marked(theory):
    line = "finite --hypotheses 2^1000 --examples 500 --delta 1e-20"
    assert theory(line + " --json")["vacuous"] == ["error_bound"]
    assert ["says nothing" in row for row in theory(line).splitlines()] == [False, True, False]


@pytest.mark.parametrize("topic", TOPICS)
def test_the_example_in_the_help_runs(theory, topic):
    line = f"{topic} {inspect.getdoc(TOPICS[topic]).splitlines()[-1]}"
    assert theory(line + " --json").keys() - {"vacuous"}
    assert ":  " in theory(line)


def test_no_bound_is_given_for_a_rule_outside_the_class(theory):
    found = theory("version-space --task ssd --rules thresholds --examples 25 --json")
    assert (found["hypotheses"], found["rule_in_class"]) == (642, False)
    assert (found["rules_left"][-1], found["error_bound"]) == (0, None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("psychic --players 9 --bits 6 --delta 0", "delta must be a number above 0 and below 1"),
        ("psychic --players 9 --bits 6 --delta nan", "above 0 and below 1, not nan"),
        ("psychic --players 9 --bits 6 --delta 0,05", "no comma"),
        ("psychic --players 9 --bits 6 --delta 1e-2000", "at least 1e-1000"),
        ("psychic --players 9 --bits 6 --delta=-1e-3", "above 0 and below 1, not -1e-3"),
        ("union --chances 0.1 -0.05", "from 0 to 1, not -0.05"),
        ("psychic --players 9 --bits 0", "bits must be a whole number from 1"),
        ("psychic --players 2.5 --bits 6", "players must be a whole number from 1"),
        ("psychic --players 9 --bits 6 --error-rate 1.5", "from 0 to 1, not 1.5"),
        ("finite --hypotheses inf --examples 5", "from 1 to 10\\^1000000"),
        ("finite --hypotheses 9^9^9 --examples 5", "from 1 to 10\\^1000000"),
        ("finite --hypotheses 9 --examples -1", "examples must be a whole number from 1"),
        ("finite --hypotheses 9 --examples 5 --epsilon 1/0", "epsilon must be a number above 0"),
        ("binomial --tosses 10 --heads 11", "from 0 to 10, not 11"),
        ("binomial --tosses 1e9 --heads 1", "from 1 to 1,000,000"),
        ("error --predictions 1 --labels 1 1", "1 predictions and 2 labels"),
        ("error --predictions 1 --labels 1 --chances 0.5", "adding up to 1"),
        ("version-space --task RS --examples 5", "SSS, SSD"),
    ],
)
def test_a_value_out_of_range_gets_the_range(theory, line, message):
    with pytest.raises(InputError, match=message):
        theory(line)


def test_the_command_imports_nothing_heavy():
    line = "-X importtime manage.py theory psychic --players 2 --bits 2"
    done = subprocess.run([sys.executable, *line.split()], cwd=ROOT, capture_output=True, text=True)
    assert "0.4375" in done.stdout
    assert not {"numpy", "scipy", "django"} & set(done.stderr.split())
