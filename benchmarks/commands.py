"""Time each export, command and Python call beside its floor: python -m benchmarks.commands

It prints a Markdown table, and fails if a must is missed. The students are simulated, in a
throw-away SQLite database. Each figure is the CPU time of one run, in a new process. A command and
its floor both count Python's start and their imports; a download or a call, and its floor, count
neither. Memory is the whole process's peak. The floors are in `benchmarks/floors.py`. The slowest
jobs stop at 1,000 students, unless `--students` asks for more.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.large_study import MOST_COPIED, simulated_study
from tests.support.site import ROOT

SIZES = (45, 1_000, 10_000)
HALL = 1_000
GROWTH = 1.2  # ten times the students may cost twelve times the time and memory
A_MILLION_ROWS = (19_200,)  # students of the `precise` preset


class Code(NamedTuple):
    """Python to time, as for `timeit`. With no `setup`, the whole process is timed."""

    statement: str
    setup: str | None = None
    copy_of: str = ""  # a data folder, for code that changes the database. Copying is not timed.


class Floor(NamedTuple):
    title: str
    code: Code
    needs: str = ""  # one of `FILES`


class Job(NamedTuple):
    title: str
    code: Code
    floor: Floor
    sizes: tuple[int, ...] = SIZES  # unless others are asked for
    needs: str = ""  # besides what its floor needs
    most_times: float | None = None  # the floor, from `HALL` students up
    most_mebibytes: float | None = None


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def command(line: str) -> Code:
    arguments = ["humanlab", *shlex.split(line)]
    return Code(f"import sys; sys.argv = {arguments}; from humanlab.cli import main; main()")


def call(statement: str, setup: str = "") -> Code:
    return Code(statement, f"from humanlab import *; {setup}")


def floor(statement: str, setup: str | None = None) -> Code:
    imports = "from benchmarks.floors import *; "
    return Code(imports + statement) if setup is None else Code(statement, imports + setup)


def download(address: str, file: str, form: str = "") -> Code:
    """Through its view, once another page has loaded the site."""
    request = f"{'post' if form else 'get'}('/studies/{{slug}}/{address}', dict({form}))"
    return Code(
        f"save(client.{request}, '{file}')",
        "from benchmarks.downloads import save, signed_in; client = signed_in('{slug}')",
    )


def in_a_copy(data: str, code: Code) -> Code:
    return code._replace(copy_of=data)


ZIP = download("data/export/", "class.zip", "type='zip', descriptions='yes'")
XLSX = download("data/export/", "class.xlsx", "type='xlsx', descriptions='yes'")
EXPIRE = "UPDATE questionnaire_participant SET token = id, silent_since = '2000-01-01 00:00:00'"
# How to make each file that a job needs, unless an earlier job has left it.
FILES = {
    "class.zip": ZIP,
    "class.xlsx": XLSX,
    "backup.zip": command("backup backup.zip"),
    "floor.zip": floor("write_backup()"),
    "expired": Code(
        "import shutil, sqlite3; shutil.copytree('data', 'expired'); "
        "sqlite3.connect('expired/humanlab.sqlite3').executescript("
        f"{EXPIRE!r})"
    ),
    "trials.csv": call(
        "frame.drop(columns=['spoilt', 'late']).assign(simulated='true')"
        ".to_csv('trials.csv', index=False)",
        "frame = simulate_trials(study_design(preset='precise'), {students}, seed=1).frame",
    ),
}

ROWS = "rows = exported_rows()"
PANDAS = "import pandas"
WRITE_CSV = Floor("`csv` and `zipfile`", floor("write_zip(rows)", ROWS), "class.zip")
WRITE_XLSX = Floor("XlsxWriter", floor("write_xlsx(rows)", ROWS), "class.zip")
WRITE_DOCX = Floor("python-docx", floor("write_docx()", "import docx"))
START_PYTHON = Floor("start Python", Code("pass"))
START_DJANGO = Floor("start Django", floor("start_django()"))
START_PANDAS = Floor("import pandas", Code(PANDAS))
INSERT = Floor("insert the rows", floor("start_django(); insert_rows()"), "floor.zip")
DUMP = Floor("zip the stored rows", floor("start_django(); write_backup()"))
SELECT = Floor("read the answers", floor(f"start_django(); {PANDAS}; read_answers()"))
READ_TRIALS = Floor("`read_csv` the trials", floor("read_zip('trials')"), "class.zip")
READ_FOUR = Floor("`read_csv` four tables", floor("read_zip(*FOR_A_MODEL)"), "class.zip")
READ_ALL = Floor("`read_csv` every table", floor("read_zip()"), "class.zip")
READ_XLSX = Floor("`read_excel`", floor("read_xlsx()", PANDAS), "class.xlsx")
READ_TABLE = Floor("`read_csv`", Code(f"{PANDAS}; pandas.read_csv('trials.csv')"), "trials.csv")
DRAW = Floor("draw one point", floor("draw_chart()", "import vl_convert"), "class.zip")


def imported(least: Floor) -> Floor:
    """The same floor for a call, so without its start-up."""
    setup = f"from benchmarks.floors import *; {PANDAS}"
    return least._replace(code=least.code._replace(setup=setup))


ONCE = SIZES[:1]  # for what does not depend on the class
TO_A_HALL = SIZES[:2]  # for what is slow at 10,000, or like another job
LOADED = "data = load('class.zip')"
JOBS = [
    Job("download the zip", ZIP, WRITE_CSV, most_times=3),
    Job("download the XLSX", XLSX, WRITE_XLSX, TO_A_HALL, most_times=3),
    Job(
        "download the preregistration, which runs `plan`",
        download("data/preregistration/", "draft.docx"),
        WRITE_DOCX,
        ONCE,
    ),
    Job("`--version`", command("--version"), START_PYTHON, ONCE),
    Job(
        "`theory`",
        command("theory finite --hypotheses 1000 --examples 100 --epsilon 0.1 --delta 0.05"),
        START_PYTHON,
        ONCE,
    ),
    Job(
        "`createstudy`",
        in_a_copy("empty", command("createstudy another.toml --yes")),
        START_DJANGO,
        ONCE,
    ),
    Job(
        "`simulate`",
        in_a_copy("empty", command("simulate {slug} --students {students}")),
        INSERT,
        TO_A_HALL,
    ),
    Job("`reveal`", in_a_copy("data", command("reveal {slug}")), START_DJANGO),
    Job("`purge`", in_a_copy("expired", command("purge")), START_DJANGO, needs="expired"),
    Job("`results`", command("results {slug}"), SELECT),
    Job("`export`", command("export {slug} --descriptions --out again.zip"), DUMP, TO_A_HALL),
    Job("`backup`", command("backup backup.zip"), DUMP),
    Job(
        "`restore`",
        in_a_copy("empty", command("restore backup.zip --force")),
        INSERT,
        needs="backup.zip",
    ),
    Job("`analyse` a zip", command("analyse class.zip"), READ_TRIALS),
    Job(
        "`analyse` a million rows",
        command("analyse trials.csv --json"),
        READ_TABLE,
        A_MILLION_ROWS,
        most_times=4,
        most_mebibytes=600,
    ),
    Job("`replay` a zip", command("replay class.zip --learner nearest"), READ_FOUR),
    Job("`replay` a study", command("replay {slug} --learner nearest"), SELECT, TO_A_HALL),
    Job("`models`", command("models class.zip"), READ_FOUR),
    Job("`plan`", command("plan --preset paper --students {students}"), START_PANDAS),
    Job("`load()` a zip", call("load('class.zip')"), imported(READ_ALL)),
    Job("`load()` an XLSX", call("load('class.xlsx')"), READ_XLSX, TO_A_HALL),
    Job("`analyse()`", call("analyse(data)", LOADED), imported(READ_TRIALS)),
    Job(
        "`replay()`",
        call("replay(data, 'nearest').to_frame()", LOADED),
        imported(READ_FOUR),
        TO_A_HALL,
    ),
    Job("`compare_models()`", call("compare_models(data)", LOADED), imported(READ_FOUR), ONCE),
    Job(
        "`plot().save()`",
        call(
            "results.plot().save('plot.svg')", "import vl_convert; results = analyse('class.zip')"
        ),
        DRAW,
        TO_A_HALL,
    ),
    Job(
        "`simulate_trials()`",
        call("simulate_trials(design, {students})", "design = study_design(preset='paper')"),
        imported(READ_TRIALS),
    ),
]


def cost(code: Code, folder: Path, **names: object) -> Cost:
    """This process stays small, because a child's peak memory starts from its parent's."""
    timed = code.statement
    if code.setup is not None:
        timed = (
            f"{code.setup}\nimport time; start = time.process_time()\n{timed}\n"
            "open('seconds', 'w').write(str(time.process_time() - start))"
        )
    data = folder / ("copy" if code.copy_of else "data")
    if code.copy_of:
        shutil.rmtree(data, ignore_errors=True)
        shutil.copytree(folder / code.copy_of, data)
    with (folder / "errors").open("w") as errors:
        child = subprocess.Popen(
            [sys.executable, "-c", timed.format(**names)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT), "HUMANLAB_DATA_DIR": str(data)},
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"Failed: {code.statement}\n{(folder / 'errors').read_text()}")
    whole = usage.ru_utime + usage.ru_stime
    seconds = whole if code.setup is None else float((folder / "seconds").read_text())
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def measure(jobs: list[Job], design: str, students: int) -> Iterator[tuple[Job, Cost, Cost]]:
    """Each job's cost and its floor's, on a new class of this size."""
    stored = 1 if (students,) == A_MILLION_ROWS else students  # that table is in no database
    with simulated_study(design, min(stored, MOST_COPIED)) as (site, slug):
        run = partial(cost, folder=site.folder, slug=slug, students=students)
        run(Code(f"from benchmarks.large_study import grow; grow('{slug}', {stored})"))
        study_file = (site.folder / "study.toml").read_text()
        (site.folder / "another.toml").write_text(study_file.replace(slug, "another"))
        site.environment["HUMANLAB_DATA_DIR"] = str(site.folder / "empty")
        site.create_study(study_file)
        for job in jobs:
            print(f"{students:,} students: {job.title}", file=sys.stderr)
            for file in job.needs, job.floor.needs:
                if file and FILES[file] != job.code and not (site.folder / file).exists():
                    run(FILES[file])
            yield job, run(job.code), run(job.floor.code)


def missed(job: Job, students: int, found: dict[int, tuple[Cost, Cost]]) -> list[str]:
    own, least = found[students]
    musts = {}
    if job.most_times and students >= HALL:
        musts[f"{job.most_times} times the floor"] = own.seconds / least.seconds <= job.most_times
    if job.most_mebibytes:
        musts[f"{job.most_mebibytes} MiB"] = own.mebibytes <= job.most_mebibytes
    if fewer := max((size for size in found if size < students), default=0):
        allowed, smaller = GROWTH * students / fewer, found[fewer][0]
        musts["growth in time"] = own.seconds <= allowed * smaller.seconds
        musts["growth in memory"] = own.mebibytes <= allowed * smaller.mebibytes
    return [name for name, met in musts.items() if not met]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the jobs with one of these in their title")
    parser.add_argument("--students", type=int, nargs="+", help="in place of each job's own sizes")
    parser.add_argument("--design", default="paper", help="a preset, `feedback` or `largest`")
    options = parser.parse_args()
    os.environ["DATABASE_URL"] = ""  # the floors read SQLite, and `restore` replaces everything
    jobs = [job for job in JOBS if any(word in job.title for word in options.words or [""])]
    if not jobs:
        parser.error("No job has any of those words in its title.")
    if options.students:
        asked = tuple(options.students)
        jobs = [job if job.sizes == A_MILLION_ROWS else job._replace(sizes=asked) for job in jobs]
    found: dict[Job, dict[int, tuple[Cost, Cost]]] = {job: {} for job in jobs}
    for students in sorted({size for job in jobs for size in job.sizes}):
        due = [job for job in jobs if students in job.sizes]
        for job, own, least in measure(due, options.design, students):
            found[job][students] = own, least

    print("| job | students | CPU time | peak memory | floor | its time | ratio |")
    print("|---|---:|---:|---:|---|---:|---:|")
    all_met = True
    for job, by_size in found.items():
        for students, (own, least) in by_size.items():
            misses = missed(job, students, by_size)
            all_met &= not misses
            mark = f" **misses {' and '.join(misses)}**" if misses else ""
            print(
                f"| {job.title} | {students:,} | {own.seconds:.2f} s | {own.mebibytes:.0f} MiB "
                f"| {job.floor.title} | {least.seconds:.2f} s "
                f"| {own.seconds / least.seconds:.1f}{mark} |"
            )
    return int(not all_met)


if __name__ == "__main__":
    sys.exit(main())
