"""Time the feedback for a hall in training, on a database and a server of its own.

Each simulated student is in a block of 1,000 guesses, the largest that a design may have.
"""

import asyncio
from argparse import ArgumentParser

import uvloop

from benchmarks import scenarios
from benchmarks.drills.rig import Rig, rig
from benchmarks.hall import LONGEST_SECONDS, report
from benchmarks.scenarios import Figures, Hall
from benchmarks.staff import Lecturer
from humanlab.server.listening import allow_many_connections

STUDY = """
slug = "feedback"
title = "Simulated load"
rehearsal = true
seed = 7
training = "feedback"
rounds = 20
sizes = [50]
tasks = ["SSS"]
rademacher = []
"""


async def measure(lab: Rig, students: int, seconds: float) -> Figures:
    """Pictures included, with the Room reloaded every 3 s."""
    async with asyncio.timeout(LONGEST_SECONDS), asyncio.TaskGroup() as group:
        server = await lab.add_server().ready()
        hall = Hall([server.address], str(lab.site.create_study(STUDY)), assets=True)
        lecturer = Lecturer(server.address, lab.staff_session())
        watching = group.create_task(lecturer.watch("/studies/feedback/room/", every=3))
        figures = await scenarios.guessing(hall, students, seconds)
        watching.cancel()
    return figures | lab.rows("SELECT count(*) AS guesses_stored FROM questionnaire_guess")[0]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.feedback", description=__doc__)
    parser.add_argument(
        "database", nargs="?", choices=["postgresql", "sqlite"], default="postgresql"
    )
    parser.add_argument("--students", type=int, default=300, help="default: 300")
    parser.add_argument("--seconds", type=float, default=60, help="of guessing (default: 60)")
    args = parser.parse_args()
    allow_many_connections()
    with rig(args.database) as lab:
        figures = uvloop.run(measure(lab, args.students, args.seconds))
    report(f"{args.students:,} students who each guess every 3 s", figures)


if __name__ == "__main__":
    main()
