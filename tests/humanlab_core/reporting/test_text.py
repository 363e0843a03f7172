import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import humanlab
from humanlab import Estimate, Results, analyse
from humanlab_core.design.spec import Spec
from humanlab_core.learners.simulation import simulate_trials
from humanlab_core.reporting.text import WIDTH, as_text

ROOT = Path(__file__).parents[3]


def test_cells_with_little_or_no_data_say_so():
    cells = [
        Estimate("stability", "SSS", 3, 0.25, 0.1, 0.5, 12),
        Estimate("stability", "SWD", 5, 0.3, None, None, 1),
    ]
    text = as_text(Results(cells, [], [], []))
    assert re.search(r"3 +0\.25 \[0\.10,0\.50\] 12 +no data", text)
    assert re.search(r"5 +no data +0\.30 \[too few\] 1", text)
    assert "`precise` preset" in text


def test_simulated_and_provisional_results_are_marked():
    spec = Spec.from_preset(slug="test", title="Test", preset="precise", recall=True)
    results = analyse(replace(simulate_trials(spec, 307), provisional=True))
    text = as_text(results)
    assert text.startswith("SIMULATED")
    assert "provisional" in text
    assert max(map(len, text.splitlines())) <= WIDTH
    plain = as_text(replace(results, provisional=False, simulated=False)).lower()
    assert "provisional" not in plain
    assert "simulated" not in plain


def test_no_answers():
    assert as_text(Results([], [], [], [])) == "There are no answers to measure."


def test_importing_the_package_loads_no_numerics():
    code = "import sys, analysis; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_the_manuals_table_is_read(tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "data.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    Path("trials.csv").write_text(blocks["csv"])
    first = humanlab.analyse("trials.csv").estimates[0]
    assert (first.measure, first.estimate, first.units) == ("stability", 0.5, 2)
