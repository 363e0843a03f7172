import io
import re
import sys
import tomllib
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from humanlab.commands import createstudy
from humanlab_core.design.spec import ADMINISTRATIVE_KEYS, KEYS
from humanlab_core.design.spec_parsing import study_design
from humanlab_core.errors import InputError
from questionnaire.models import Picture, Study
from questionnaire.studies import editing
from tests.support.builder import norms, picture_files

MANUAL = (Path(__file__).parents[3] / "docs" / "study-file.md").read_text("utf-8")
NAMES = "slug = 's'\ntitle = 'S'\n"


@pytest.fixture
def create(db, tmp_path, capsys):
    def run(toml, yes=False):
        (tmp_path / "study.toml").write_text(toml, "utf-8")
        createstudy.run(Namespace(file=tmp_path / "study.toml", yes=yes))
        return capsys.readouterr()

    return run


def test_the_manuals_example_opens_a_study(create):
    printed = create(re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1])
    study = Study.objects.get()
    assert printed.out.endswith(f"\nhttp://127.0.0.1:8000{study.join_path}\n")
    assert "set HUMANLAB_URL" in printed.out
    assert (study.state, study.spec.probes, study.spec.tasks[-1]) == ("open", 10, "LOW")


def test_the_manual_gives_every_key_and_its_default():
    rows = {row[0]: row[1:] for row in re.findall(r"(?m)^\| `(\w+)`( ✎)? \|(.*?)\|", MANUAL)}
    assert {key for key in KEYS if rows[key][0]} == set(ADMINISTRATIVE_KEYS)
    for key in set(KEYS) - {"slug", "title", "seed"}:
        stated = tomllib.loads(f"value = {rows[key][1].strip(' `')}")["value"]
        assert stated == getattr(study_design(), key), key


def test_the_last_line_is_the_plain_address_even_with_a_recruiter(create):
    first, *_, last = create(NAMES + "recruiter = 'sona'", yes=True).out.splitlines()
    assert last.endswith(Study.objects.get().join_path)
    assert first.endswith(f"{last}?survey_code=%SURVEY_CODE%")


def test_files_are_found_from_the_study_file(create, tmp_path):
    (tmp_path / "set").mkdir()
    for name, content in (picture_files() | {"../n.csv": norms()}).items():
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "set" / name).write_bytes(data)
    create(NAMES + "words = '.\\n.csv'\npictures = 'set'\nrademacher = ['RP']", yes=True)
    assert Picture.objects.count() == 4


@pytest.mark.parametrize(
    ("lines", "side", "is_asked"),
    [
        ("format_version = 1\npicture_scale = 'each'", 900, True),  # as 1.1.0 wrote it
        ("format_version = 1", 900, True),
        ("format_version = 1\npicture_scale = 'each'", 224, False),
        ("picture_scale = 'each'", 900, False),  # her own answer to the question
    ],
)
def test_a_downloads_uneven_pictures_are_asked_about(
    create, tmp_path, capsys, lines, side, is_asked
):
    (tmp_path / "set").mkdir()
    for name, content in picture_files().items():
        (tmp_path / "set" / name).write_bytes(content)
    Image.new("RGB", (side, side), "red").save(tmp_path / "set" / "p0.png")
    toml = f"{NAMES}pictures = 'set'\nrademacher = ['RP']\n{lines}"
    if is_asked:
        with pytest.raises(InputError, match="kept as a draft"):
            create(toml)
        assert "The pictures differ in size" in capsys.readouterr().err
    create(toml, yes=is_asked)
    assert (Study.objects.get().state, Study.objects.get().spec.picture_scale) == ("open", "each")


def test_a_missing_or_huge_file_is_refused_and_leaves_no_study(create, tmp_path):
    with pytest.raises(InputError, match=r"no file .*n\.csv"):
        create(NAMES + "words = 'n.csv'")
    with (tmp_path / "n.csv").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(InputError, match="over 50 MB"):
        create(NAMES + "words = 'n.csv'")
    assert not Study.objects.exists()


@pytest.mark.parametrize(("answer", "state"), [("y\n", "open"), ("\n", "draft")])
def test_a_person_sees_the_warnings_and_is_asked_first(create, monkeypatch, capsys, answer, state):
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    for stream in sys.stdin, sys.stderr:
        monkeypatch.setattr(stream, "isatty", lambda: True)
    with nullcontext() if state == "open" else pytest.raises(InputError, match="kept as a draft"):
        assert "no completion address" in create(NAMES + "recruiter = 'sona'").err
    assert Study.objects.get().state == state


@pytest.mark.parametrize(
    ("line", "reason"),
    [("words = 'n.csv'", "Nobody has read"), ("recruiter = 'sona'", "no completion address")],
)
def test_a_script_gets_a_draft_until_it_says_yes(create, tmp_path, capsys, line, reason):
    (tmp_path / "n.csv").write_text(norms())
    with pytest.raises(InputError, match="kept as a draft"):
        create(NAMES + line)
    assert reason in capsys.readouterr().err
    assert Study.objects.get().state == "draft"
    create(NAMES + line, yes=True)
    study = Study.objects.get()
    log = dict(study.audit_entries.values_list("action", "detail"))
    assert (study.state, "words confirmed" in log) == ("open", False)
    assert re.match(f"--yes: .*{reason}", log["opened anyway"])


def test_a_mended_file_opens_its_draft_but_replaces_nobodys_work(create, sign_in):
    with pytest.raises(InputError, match="kept as a draft"):
        create(NAMES + "recruiter = 'sona'")
    create(NAMES)
    assert (Study.objects.get().state, Study.objects.get().spec.recruiter) == ("open", "none")
    editing.create_study(study_design(slug="hers"), by=sign_in())
    for slug in "s", "hers":
        with pytest.raises(InputError, match="exists"):
            create(f"slug = '{slug}'\ntitle = 'Other'", yes=True)


def test_a_rehearsal_opens_at_once_and_its_words_stay_unread(create, tmp_path):
    (tmp_path / "n.csv").write_text(norms())
    create(NAMES + "rehearsal = true\nwords = 'n.csv'\nresult_at_end = true")
    study = Study.objects.get()
    assert (study.state, study.words_confirmed) == ("open", False)
    real = editing.update_study(study, replace(study.spec, rehearsal=False), by="test")
    assert real.state == "draft"


def test_a_small_class_and_a_missing_contact_are_said_but_hold_nothing_back(create):
    said = create(NAMES + "expected_students = 4").err
    assert Study.objects.get().state == "open"
    assert "cannot answer anything" in said
    assert "`contact`" in said
