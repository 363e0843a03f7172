"""One declaration, added to a copy of the core, must be all that a new setting needs."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.site import ROOT

DECLARATIONS = """
    pause: Annotated[int, Setting(
        Whole(0, 60), "Seconds to rest", "Between parts.", section="timing", exported=True
    )] = 5
    key: Annotated[str, Setting(
        Text(20), "Lab key", section="recruiter", editable=True, secret=True
    )] = ""
"""

USES = """
import pytest

from analysis.export.declarations import EXPORTED_SETTINGS
from humanlab_core.errors import InputError
from humanlab_core.readers.study_file import read_study_file
from tests.conftest import make_study, sign_in
from tests.support.builder import Builder, saved
from tests.support.students import Student


def test_uses(client, make_study, sign_in):
    with pytest.raises(InputError, match="`pause`: Use a whole number from 0 to 60, not 61."):
        read_study_file(b"slug='s'\\ntitle='S'\\npause=61", "s.toml")
    study = make_study()
    sign_in()
    form = Builder.at(client, study)
    assert "Seconds to rest" in form.html and "Between parts." in form.html
    assert form.values["pause"] == ["5"]
    assert form.send(pause="61").open_folds == ["timing"]
    form.send(pause="9", key="s3cret")

    planner = client.get("/planner/", {"study": "small", "expected_students": 1}).text
    assert 'name="pause" value="9"' in planner and "s3cret" not in planner
    assert "pause=9" in client.get("/planner/precision/", {"study": "small"}).text
    shared = client.get("/studies/small/study.toml").text
    assert "pause = 9" in shared and "s3cret" not in shared
    assert "pause" in EXPORTED_SETTINGS and "key" not in EXPORTED_SETTINGS

    Student(saved()).go_to("instructions")
    Builder.at(client, study).send(pause="1", key="changed")
    assert (saved().spec.pause, saved().spec.key) == (9, "changed")
    sign_in(study, "researcher")
    assert "Lab key" not in Builder.at(client, study).html
"""


@pytest.mark.slow
def test_a_new_setting_takes_one_declaration(tmp_path):
    shutil.copytree(ROOT / "humanlab_core", tmp_path / "humanlab_core")
    spec = tmp_path / "humanlab_core" / "design" / "spec.py"
    end = "    # fmt: on"
    spec.write_text(spec.read_text("utf-8").replace(end, DECLARATIONS + end), "utf-8")
    (tmp_path / "test_uses.py").write_text(USES)
    environment = {key: value for key, value in os.environ.items() if key != "DATABASE_URL"}
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--ds=tests.support.settings", "test_uses.py"],
        cwd=tmp_path,
        env=environment | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
