"""What the server does unasked, and what it leaves in SQLite's files."""

import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import timedelta
from urllib.request import urlopen

import pytest
from django.db import OperationalError
from django.utils import timezone

from benchmarks.drills.classroom import Size, in_class
from benchmarks.drills.rig import rig
from humanlab.server import housekeeping
from questionnaire.models import Participant
from tests.support.drills import eventually, run_drill
from tests.support.sitting import sit

STUDENTS = "SELECT id, token FROM questionnaire_participant ORDER BY id"


@pytest.mark.django_db(transaction=True)
def test_a_running_server_purges_again_and_again_even_after_a_failure(make_study, monkeypatch):
    study, stop = make_study(retention_days=10), threading.Event()
    failures = [OperationalError("away"), KeyError("a bug")]

    def purge():
        if failures:
            raise failures.pop()
        housekeeping.purge()

    sit(study)
    Participant.objects.update(silent_since=timezone.now() - timedelta(days=11))
    monkeypatch.setattr(housekeeping, "SECONDS_BETWEEN", {purge: 0.05})
    before = set(threading.enumerate())
    housekeeping.start(stop)
    [thread] = set(threading.enumerate()) - before
    try:
        assert eventually(lambda: Participant.objects.get().token is None)
    finally:
        stop.set()
        thread.join()


@pytest.mark.slow
def test_the_life_of_sqlites_files():
    async def sit_a_class():
        async with in_class(lab, Size(students=2, pause=0)):
            pass

    def change(statement):
        with closing(lab.connect()) as database, database:
            database.execute(statement)

    def on_disk():
        return b"".join(file.read_bytes() for file in (lab.folder / "data").glob("*.sqlite3*"))

    with rig("sqlite") as lab:
        run_drill(sit_a_class())
        server, (leaver, *others) = lab.servers[0], lab.rows(STUDENTS)
        for statement in (
            f"block SET description = 'my secret' WHERE participant_id = {leaver['id']}",
            f"participant SET recruiter_id = 'secret id' WHERE id = {leaver['id']}",
        ):
            change(f"UPDATE questionnaire_{statement}")
        assert b"my secret" in on_disk()
        address = f"http://127.0.0.1:{server.address.port}/s/{leaver['token']}/withdraw"
        urlopen(address, b"").close()
        assert lab.rows(STUDENTS) == others
        assert not any(text in on_disk() for text in (b"my secret", b"secret id"))

        # A clean stop leaves everything in the main file, even with another program connected.
        with closing(lab.connect()) as other_program:
            other_program.execute(STUDENTS).fetchall()
            change("UPDATE questionnaire_participant SET silent_since = '2001-01-01 00:00:00'")
            server.process.terminate()
            assert server.process.wait() == 0
            alone = shutil.copy(lab.folder / "data" / "humanlab.sqlite3", lab.folder / "alone")
        with closing(sqlite3.connect(alone)) as copy:
            old = "SELECT count(*) FROM questionnaire_participant WHERE silent_since LIKE '2001-%'"
            assert copy.execute(old).fetchone() == (len(others),)

        # The next start purges them.
        server.start()
        run_drill(server.ready())
        assert {row["token"] for row in lab.rows(STUDENTS)} == {None}
        assert not any(row["token"].encode() in on_disk() for row in others)
