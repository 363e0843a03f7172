import os
import re
import subprocess
import sys

import pytest

import humanlab
from humanlab import theory
from tests.support.site import ROOT

SCRIPT = """
import sys
import analysis
from humanlab import Trials, analyse, plan, read_trials, simulate_trials, study_design, theory

design = study_design(sizes=[3], tasks=["SSS"], rademacher=[])
assert isinstance(simulate_trials(design, 8), Trials)
assert plan(design, 8).precision
assert analyse(read_trials(sys.argv[1])).estimates
assert theory.bits_needed(players=200, delta=0.05) == 12
assert analysis.MINE
assert "django" not in sys.modules
"""


@pytest.mark.parametrize("package", [humanlab, theory])
def test_every_public_name_loads(package):
    assert all(getattr(package, name) for name in package.__all__)


@pytest.mark.slow
def test_it_needs_no_django_and_works_beside_a_users_own_analysis_py(tmp_path):
    (tmp_path / "analysis.py").write_text("MINE = True")
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = {name: value for name, value in os.environ.items() if "DJANGO" not in name}
    done = subprocess.run(
        [sys.executable, "script.py", ROOT / "tests/releases/1.0.0/export.zip"],
        cwd=tmp_path,
        env=environment | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_the_manual_imports_only_public_names():
    public = {"humanlab": [*humanlab.__all__, "theory"], "humanlab.theory": theory.__all__}
    text = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/**/*.md"))
    imports = re.findall(r"^(?:>>> )?from (humanlab\S*) import (.+)", text, re.M)
    assert imports
    for module, names in imports:
        assert set(names.split(", ")) <= set(public.get(module, [])), module


def test_a_design_is_checked_as_a_study_file_is():
    assert humanlab.study_design(preset="Precise").probes == 10
    with pytest.raises(ValueError, match="`probes`: Use a whole number from 1"):
        humanlab.study_design(probes=0)
