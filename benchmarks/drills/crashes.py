"""Processes that die in mid-class."""

import asyncio
import html
import os
import re
import signal
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlencode

import psutil

from benchmarks.drills.classroom import Size, in_class
from benchmarks.drills.rig import Rig, Server, rig, until
from benchmarks.scenarios import Figures
from benchmarks.staff import Lecturer
from benchmarks.student import Student, Tally

OUTAGE_SECONDS = 4  # more than a study clock of 30 s may lose
MARKS = """
    SELECT p.token, b.spoilt FROM questionnaire_block b
    JOIN questionnaire_participant p ON p.id = b.participant_id WHERE b.position = 0
"""


async def kill_workers(size: Size) -> Figures:
    """kill -9 of the processes for heavy pages, then of each worker in turn."""
    with rig() as lab:
        async with in_class(lab, size) as room:
            server = lab.servers[0]
            for process in server.pool_processes():
                with suppress(psutil.NoSuchProcess):  # a pool that loses one ends its others
                    process.kill()
            await room.carries_on(1)
            room.check_undisturbed()
            for worker in server.workers():
                worker.kill()
                await room.carries_on(1)
            await Lecturer(server.address, "").fetch("/sign-in/")
            assert len(server.workers()) == 2
    return room.figures()


async def kill_server(size: Size) -> Figures:
    """kill -9 of every process of the server, and a restart."""
    with rig() as lab:
        async with in_class(lab, size) as room:
            lab.servers[0].kill()
            await until(room.tally.failures.total, "the class to notice")
            lab.servers[0].start()
    return room.figures()


async def kill_in_mid_round(size: Size) -> Figures:
    """The same, while the class trains with feedback."""
    with rig() as lab:
        async with in_class(lab, size, keys='training = "feedback"') as room:
            await room.carries_on()
            lab.servers[0].kill()
            assert lab.rows("SELECT id FROM questionnaire_participant WHERE turn > 0")
            await until(room.tally.failures.total, "the class to notice")
            lab.servers[0].start()
        acknowledged = sum(answer.kind == "train" for answer in room.tally.answers)
        assert len(lab.rows("SELECT id FROM questionnaire_guess")) == acknowledged
    return room.figures()


async def kill_database(size: Size) -> Figures:
    """kill -9 of PostgreSQL, while three more students are at their examples."""
    with rig() as lab, ExitStack() as stack:
        async with in_class(lab, size) as room:
            three = [stack.enter_context(room.hall.student()) for _ in range(3)]
            room.arrived += len(three)
            reading, reloading, cut_off = three
            await asyncio.gather(go_to(reading, "study"), go_to(reloading, "study"))
            await go_to(cut_off, "ready")
            start = urlencode(cut_off.fill_in()).encode()
            await cut_off.insist(start)  # the clock starts, but this reply never arrives

            lab.kill_database()
            retry_address = await reload_in_outage(reloading)
            await asyncio.gather(room.is_refused(), asyncio.sleep(OUTAGE_SECONDS))
            await lab.start_database()

            await reloading.connections[0].request(retry_address)
            await reloading.arrive()
            again = "X-Step-Attempt: 2\r\n"
            await cut_off.show(await cut_off.connections[0].request(cut_off.address, start, again))
            await asyncio.gather(*(go_to(student, "done") for student in three))
        spoilt = {f"/s/{row['token']}": row["spoilt"] for row in lab.rows(MARKS)}
        assert [spoilt[student.address] for student in three] == [False, True, True]
        assert "Connection refused" in lab.logs()
    return room.figures()


async def go_to(student: Student, step: str) -> None:
    if not student.step:
        await student.arrive()
    while student.step != step:
        await student.answer()


async def reload_in_outage(student: Student) -> str:
    """Gives the address at which the outage page tries again."""
    page = await student.connections[0].request(student.address)
    assert page.status == 503
    return html.unescape(re.findall(r'id="retry"[^>]* href="([^"]+)"', page.body.decode())[0])


async def two_servers(size: Size) -> Figures:
    """Both start at once on an empty database. Requests go to either, and one is stopped."""
    with rig() as lab:
        first, second = await asyncio.gather(lab.add_server().ready(), lab.add_server().ready())
        assert len(lab.rows("SELECT id FROM auth_user")) == 1
        async with in_class(lab, size) as room:
            room.check_undisturbed()
            first.process.terminate()
            assert await asyncio.to_thread(first.process.wait) == 0
        assert second.process.poll() is None
    return room.figures()


async def frozen_server(size: Size) -> Figures:
    """A second server freezes while it holds the lock on the seats. Newcomers still get in."""
    with rig() as lab:
        sound, frozen = await asyncio.gather(lab.add_server().ready(), lab.add_server().ready())
        async with in_class(lab, size, [sound.address]) as room:
            doomed = Student([frozen.address], room.hall.join_path, Tally(), seed=0)
            await doomed.arrive()
            with closing(lab.connect()) as gate:  # keeps its join waiting until it is frozen
                gate.cursor().execute("SELECT 1 FROM questionnaire_study FOR NO KEY UPDATE")
                joining = asyncio.create_task(doomed.answer())
                await until(lambda: is_waiting(lab, frozen), "its join to reach the lock")
                os.killpg(frozen.process.pid, signal.SIGSTOP)
            joining.cancel()
            with room.hall.student() as newcomer:
                room.arrived += 1
                await go_to(newcomer, "done")
        assert "idle-in-transaction timeout" in lab.database_log()
    return room.figures()


def is_waiting(lab: Rig, server: Server) -> bool:
    ports = {link.laddr.port for worker in server.workers() for link in worker.net_connections()}
    waiting = lab.rows("SELECT client_port FROM pg_stat_activity WHERE wait_event_type = 'Lock'")
    return any(row["client_port"] in ports for row in waiting)
