"""A lecturer's hour, over HTTP and the command line, to try an installation from end to end."""

import asyncio
import json
import re
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

from benchmarks.connection import Connection
from benchmarks.drills.audit import faults_in
from benchmarks.scenarios import Hall
from benchmarks.staff import Lecturer

STUDY = """
slug = "lesson"
title = "Una lezione, with simulated students"
language = "it"
rehearsal = true
seed = 7
preset = "class"
finish_early = true
"""
STAFF_PAGES = ("", "room/", "projector/", "design/", "findings/", "machines/", "slides/")


class Lesson:
    def __init__(self, lab, address):
        self.lab, self.address = lab, address
        self.hall = Hall([address], lab.site.create_study(STUDY), assets=True)

    async def sit(self, students):
        """All start together, and load every picture."""

        async def one():
            with self.hall.student() as student:
                await student.arrive()
                assert "Acconsento" in student.html
                while student.step != "done":
                    await student.answer()
                return student.address

        async with asyncio.timeout(600):
            self.own_pages = await asyncio.gather(*(one() for _ in range(students)))
        assert not self.hall.tally.failures, (self.hall.tally.failures, self.lab.logs())

    async def reveal(self):
        self.lab.site.run("reveal", "lesson")
        with closing(Connection(self.address, {})) as phone:
            assert b"data-result" in (await phone.request(self.own_pages[0], patience=120)).body

    async def look_and_export(self):
        lecturer = Lecturer(self.address, self.lab.staff_session())
        pages = [await lecturer.fetch(f"/studies/lesson/{page}") for page in STAFF_PAGES]
        assert b"<svg" in pages[0].body
        html = "".join(page.body.decode() for page in pages)
        for asset in set(re.findall(r'(?:src|href)="(/static/[^"]+)"', html)):
            await lecturer.fetch(asset)

        export = await lecturer.submit("/studies/lesson/data/", "/studies/lesson/data/export/")
        assert json.loads(ZipFile(BytesIO(export.body)).read("manifest.json"))
        (self.lab.folder / "lesson.zip").write_bytes(export.body)
        self.lab.site.run("analyse", "lesson.zip", "--figure", "lesson.png")
        assert (self.lab.folder / "lesson.png").read_bytes().startswith(b"\x89PNG")
        self.lab.site.run("backup", "backup.zip")

    async def teach(self, students=6):
        await self.sit(students)
        await self.reveal()
        await self.look_and_export()

    def check_records(self):
        assert not faults_in(self.lab, self.hall.tally.answers)
        assert "Traceback" not in self.lab.logs()
