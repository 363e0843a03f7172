"""What each release stored must open in this one, with the same results.

A release's folder was written by that release, from its study.toml, with simulated students.
Never write one again. A result that the release got wrong goes in its corrections.json.
"""

import json
import shutil
import sqlite3
import urllib.request
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.releases.tables import differences, read_tables
from tests.support.commands import command
from tests.support.site import Site

pytestmark = pytest.mark.parametrize(
    "release",
    sorted(path.parent for path in Path(__file__).parent.glob("*/results.json")),
    ids=lambda folder: folder.name,
)


def assert_same_results(printed, release):
    found, stored = json.loads(printed.stdout), json.loads((release / "results.json").read_text())
    assert stored["simulated"]
    corrections = json.loads((release / "corrections.json").read_text())
    for part, key in ("estimates", ("measure", "task", "n")), ("findings", ("key",)):
        by_key = {tuple(map(row.get, key)): row for row in found[part]}
        assert stored[part]
        for row in stored[part]:
            # Later releases may add measures and keys, and reword sentences.
            values = {name: row[name] for name in row.keys() - {"claim", "sentence"}}
            values |= corrections.get(" ".join(str(row[name]) for name in key), {})
            now = by_key[tuple(map(row.get, key))]
            assert {name: now[name] for name in values} == pytest.approx(values, abs=1e-12)


@pytest.mark.slow
def test_its_database_gives_the_same_results_and_export_and_serves_on(release, tmp_path):
    (tmp_path / "data").mkdir()
    database = shutil.copy(release / "humanlab.sqlite3", tmp_path / "data")
    with closing(sqlite3.connect(database)) as stored:
        unfinished = "SELECT token FROM questionnaire_participant WHERE finished_at IS NULL"
        [token] = stored.execute(unfinished).fetchone()
        [items] = stored.execute(
            "SELECT json_group_array(value) FROM questionnaire_material, json_each(items) "
            "WHERE display = 'picture'"
        ).fetchone()
    site = Site(tmp_path)
    assert_same_results(site.run("results", "release", "--json"), release)
    site.run("export", "release", "--out", "now.zip")
    assert differences(release / "export.zip", tmp_path / "now.zip") == []
    with site.serving() as base:
        assert b'<form id="step"' in urllib.request.urlopen(f"{base}/s/{token}").read()
        for name in json.loads(items):
            assert urllib.request.urlopen(f"{base}/static/pictures/{name}").read(4) == b"RIFF"


@pytest.mark.both_databases
def test_its_backup_restores(release, transactional_db):
    command("restore", release / "backup.zip")
    assert_same_results(command("results", "release", "--json"), release)


def test_its_export_is_analysed(release):
    assert_same_results(command("analyse", release / "export.zip", "--json"), release)


def test_the_comparison_sees_a_student_moved_to_another_draw(release, tmp_path):
    first, *others = read_tables(release / "export.zip")["participants"]
    elsewhere = next(row["draw"] for row in others if row["draw"] != first["draw"])
    seated, moved = (f"{first['participant']},{draw}" for draw in (first["draw"], elsewhere))
    with ZipFile(release / "export.zip") as old, ZipFile(tmp_path / "new.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).decode().replace(seated, moved))
    assert differences(release / "export.zip", tmp_path / "new.zip")


def test_its_study_file_makes_a_study(release, db):
    assert "Opened release" in command("createstudy", release / "study.toml").stdout
