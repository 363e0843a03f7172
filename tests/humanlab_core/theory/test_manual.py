import doctest
import re
from pathlib import Path

import pytest

from humanlab.cli import run_command
from humanlab_core.design.materials import builtin_domain
from humanlab_core.theory.hypotheses import intervals, thresholds

MANUAL = Path(__file__).parents[3] / "docs" / "theory.md"
TEXT = MANUAL.read_text(encoding="utf-8")


def test_the_python_examples_run():
    result = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("line", re.findall(r"^humanlab theory (.*)", TEXT, re.M))
def test_the_commands_run(line, capsys):
    run_command("theory", line.split())
    assert re.search(r": +\d", capsys.readouterr().out)


@pytest.mark.parametrize("name", ["shapes", "words", "numbers"])
def test_the_sizes_of_the_classes_are_current(name):
    domain = builtin_domain(name, "en")
    assert f"{name} | {len(thresholds(domain)):,} | {len(intervals(domain)):,} |" in TEXT
