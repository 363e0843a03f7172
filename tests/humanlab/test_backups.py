import io
import json
import random
import re
import shlex
import subprocess
import threading
from argparse import Namespace
from urllib.request import urlopen
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection

from humanlab.backups import backed_up_models, writing
from humanlab.backups.restoring import restore_backup
from humanlab.commands import restore
from humanlab_core.errors import InputError
from questionnaire.accounts import audit
from questionnaire.models import Block, Material, Participant, Picture
from questionnaire.seating.withdrawal import withdraw
from tests.support.site import ROOT, Site
from tests.support.students import Student

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]


def everything():
    return [
        [bytes(value) if isinstance(value, memoryview) else value for value in row]
        for model in backed_up_models(apps)
        for row in model.objects.order_by("pk").values_list()
    ]


@pytest.fixture
def backup(make_study, sign_in, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "ROWS_AT_A_TIME", 2)
    study = make_study(title="Perché “così”")
    sign_in(study)
    Student(study).finish()
    Student(study).go_to("filler")
    Picture.objects.create(name="ab.webp", content=bytes(range(256)))
    Material.objects.update(norms=b"word,valence\n\xe8,1")
    path = tmp_path / "backup.zip"
    with path.open("wb") as file:
        writing.write_backup(file)
    return path


def edit_manifest(path, change):
    with ZipFile(io.BytesIO(path.read_bytes())) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "manifest.json":
                manifest = json.loads(content)
                change(manifest)
                content = json.dumps(manifest)
            new.writestr(name, content)


def test_a_restore_brings_back_every_value_and_students_carry_on(backup, make_study):
    before, halfway = everything(), Participant.objects.get(finished_at=None)
    Participant.objects.all().delete()
    make_study("later")
    restore_backup(backup)
    assert everything() == before
    student = Student(halfway.study)
    student.address = halfway.path
    assert student.reload().step == "filler"
    student.finish()
    assert Student(halfway.study).finish().row.seat.draw.number == 2


def test_a_damaged_file_is_refused_and_changes_nothing(backup):
    before, good, chance = everything(), backup.read_bytes(), random.Random(1)
    refused = 0
    for place in chance.sample(range(len(good)), 10):
        for damaged in (
            good[:place],
            good[:place] + bytes([good[place] ^ 0x55]) + good[place + 1 :],
        ):
            backup.write_bytes(damaged)
            try:
                restore_backup(backup)  # a flip in a zip's unused fields does no harm
            except InputError:
                refused += 1
            assert everything() == before
    assert refused > 13


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(format_version=2), "newer humanlab"),
        (lambda m: m["migrations"].update(questionnaire="0099_later"), "newer humanlab"),
        (lambda m: m["tables"].pop("tables/questionnaire.block.jsonl"), "damaged"),
        (lambda m: m["tables"]["tables/auth.user.jsonl"].update(sha256=""), "checksum"),
    ],
)
def test_a_wrong_manifest_is_refused(backup, change, message):
    before = everything()
    edit_manifest(backup, change)
    with pytest.raises(InputError, match=message):
        restore_backup(backup)
    assert everything() == before


def test_a_backup_in_an_older_schema_is_migrated_forwards(backup):
    before = everything()
    edit_manifest(backup, lambda m: m["migrations"].update(auth="0011_update_proxy_permissions"))
    restore_backup(backup)
    assert everything() == before
    User.objects.create(username="long", first_name="x" * 150)  # too long for that schema


def test_a_backup_during_a_class_is_of_one_moment(make_study, tmp_path, monkeypatch):
    study, write_table = make_study(), writing.write_table

    def a_student_finishes():
        Student(study).finish()
        connection.close()

    def write_table_in_a_live_class(archive, model):
        if model is Participant:
            student = threading.Thread(target=a_student_finishes)
            student.start()
            student.join()
        return write_table(archive, model)

    Student(study).finish()
    monkeypatch.setattr(writing, "write_table", write_table_in_a_live_class)
    with (tmp_path / "live.zip").open("wb") as file:
        writing.write_backup(file)
    assert Block.objects.count() == 4
    restore_backup(tmp_path / "live.zip")
    assert (Participant.objects.count(), Block.objects.count()) == (1, 2)


@pytest.mark.slow
@pytest.mark.postgresql
def test_a_study_moves_from_sqlite_to_postgresql_with_the_same_results(site, tmp_path):
    (tmp_path / "laptop").mkdir()
    laptop = Site(tmp_path / "laptop")
    laptop.create_study('slug = "s"\ntitle = "S"\nrehearsal = true')
    laptop.run("simulate", "s", "--students", 30, "--learner", "noisy", "--dropout", 0.2)
    laptop.run("backup", tmp_path / "move.zip")
    site.run("restore", "move.zip")
    results = json.loads(site.run("results", "s", "--json").stdout)
    assert results["estimates"]
    assert results == json.loads(laptop.run("results", "s", "--json").stdout)
    assert "--force" in site.run("restore", "move.zip", check=False).stderr
    site.run("restore", "move.zip", "--force")


@pytest.mark.slow
def test_restore_refuses_while_a_server_runs_and_keeps_what_it_replaces(site):
    site.create_study('slug = "old"\ntitle = "Old"')
    site.run("backup", "old.zip")
    join = site.create_study('slug = "new"\ntitle = "New"')
    with site.serving("--workers", 1) as base:
        refused = site.run("restore", "old.zip", "--force", check=False)
        assert (refused.returncode, "A server is running" in refused.stderr) == (1, True)
        urlopen(base + join).close()
    printed = site.run("restore", "old.zip", "--force").stdout
    [copy] = (site.folder / "data").glob("*.zip")
    assert (str(copy) in printed, copy.stat().st_mode & 0o777) == (True, 0o600)
    assert slugs_in(copy) == {"old", "new"}
    assert site.run("results", "new", check=False).returncode == 1


def slugs_in(backup):
    with ZipFile(backup) as archive:
        name = "tables/questionnaire.study.jsonl"
        place = json.loads(archive.read("manifest.json"))["tables"][name]["columns"].index("slug")
        return {json.loads(line)[place] for line in archive.read(name).splitlines()}


@pytest.mark.parametrize("schema", [{}, {"auth": "0011_update_proxy_permissions"}])
def test_a_student_who_withdrew_since_is_erased_again(backup, schema):
    edit_manifest(backup, lambda m: m["migrations"].update(schema))
    gone, stays = Participant.objects.order_by("pk")
    Participant.objects.filter(pk=gone.pk).update(token="replaced since the backup")
    withdraw(gone.study, [gone.pk], by=audit.A_STUDENT)
    for _ in range(2):
        restored = restore_backup(backup)
        assert list(Participant.objects.all()) == [stays]
        assert not Block.objects.filter(participant=gone.pk).exists()
        assert restored.erased_again == 1
    assert Student(stays.study).go_to("ready").row.seat_id == gone.seat_id


def test_a_restore_says_when_the_backup_was_taken(capsys):
    old = ROOT / "tests/releases/1.0.0/backup.zip"
    restore.run(Namespace(file=old, force=False, keep=None))
    year, month, day = ZipFile(old).getinfo("manifest.json").date_time[:3]
    assert f"a backup of {year}-{month:02}-{day:02}" in capsys.readouterr().out


@pytest.mark.slow
def test_the_manuals_compose_recipes_lose_nothing_when_run_twice(tmp_path):
    """Each runs as written, less the part that enters the container."""
    site, manual = Site(tmp_path), (ROOT / "docs/technical/deploying.md").read_text()
    back_up, put_back = re.findall(r"docker compose [^`\n]* -T app humanlab ([^`\n]+)", manual)

    def run(recipe):
        line = f"{shlex.join(site.command())} {recipe}"
        subprocess.run(line, shell=True, cwd=tmp_path, env=site.environment, check=True)

    site.create_study('slug = "old"\ntitle = "Old"')
    run(back_up)
    [first] = tmp_path.glob("*.zip")
    site.create_study('slug = "new"\ntitle = "New"')
    for _ in range(2):
        run(put_back.replace("backup-TIME.zip", first.name))
    assert site.run("results", "new", check=False).returncode == 1
    assert {"old", "new"} in [slugs_in(copy) for copy in tmp_path.rglob("replaced*.zip")]
    site.create_study('slug = "newer"\ntitle = "Newer"')
    run(back_up)
    assert slugs_in(first) == {"old"}


def test_a_student_in_mid_round_carries_on_after_a_restore(make_study, tmp_path):
    student = Student(make_study(training="feedback")).go_to("train")
    feedback = student.post(student.page.hidden | {"choice0": "A"}).html
    before = everything()
    writing.save_backup(path := tmp_path / "backup.zip")
    Participant.objects.all().delete()
    restore_backup(path)
    assert everything() == before
    assert student.reload().html == feedback
