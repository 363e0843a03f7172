import io
import re
import subprocess
import sys

import pytest
from django.core.management import call_command

from humanlab import __version__
from humanlab.cli import COMMANDS, main, run_command
from tests.support.commands import command
from tests.support.postgres import free_port
from tests.support.site import ROOT, Site

EXPORT = ROOT / "tests/releases/1.1.0/export.zip"


@pytest.fixture
def program(tmp_path):
    return Site(tmp_path)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example_and_is_in_the_manual(name, capsys):
    with pytest.raises(SystemExit):
        run_command(name, ["--help"])
    printed = " ".join(capsys.readouterr().out.split())
    assert re.search(rf"example: .*humanlab {name}", printed)
    assert f"| `{name}" in (ROOT / "docs/commands.md").read_text()


def test_the_version(program):
    assert program.run("--version").stdout == f"humanlab {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["serv"], "Did you mean `serve`?"),
        (["results", "nosuch"], "createstudy"),
        (["createstudy", "nosuch.toml"], "No such file"),
        (["export"], "--help"),
        (["restore", "."], "directory"),
    ],
)
def test_a_mistake_gets_a_line_or_two(db, arguments, cure):
    result = command(*arguments, check=False)
    assert (result.returncode != 0, result.stdout) == (True, "")
    assert cure in result.stderr
    assert len(result.stderr.splitlines()) <= 2


def test_a_wrong_settings_module_gets_a_line(program):
    result = program.run("purge", "--settings", "no.such", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "humanlab: There is no settings module `no.such`.\n"


def test_commands_with_no_database_leave_django_alone():
    names = [f"humanlab.commands.{n}" for n, each in COMMANDS.items() if not each.uses_database]
    script = f"import sys, {', '.join(names)}; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_admin_prints_a_link_for_a_lost_password(db):
    assert "/welcome/" in command("admin").stdout.splitlines()[-1]


@pytest.mark.parametrize(
    "line", ["purge", "backup b.zip", "export s --out s.zip", "results s", "simulate s"]
)
def test_commands_that_read_data_need_a_database(db, monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("humanlab.database.has_tables", lambda: False)
    result = command(*line.split(), check=False)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (1, "", [])
    assert "There is no database" in result.stderr


@pytest.mark.both_databases
@pytest.mark.slow
def test_a_refused_command_makes_no_database_and_migrate_does(site):
    assert "There is no database" in site.run("purge", check=False).stderr
    assert not list(site.folder.rglob("*.sqlite3"))
    assert "The database is up to date" in site.run("migrate", "--noinput").stdout
    assert "Nothing is past" in site.run("purge").stdout


def test_a_backup_needs_its_folder(db, tmp_path):
    assert "no folder" in command("backup", tmp_path / "no/such.zip", check=False).stderr


@pytest.mark.slow
def test_migrate_takes_djangos_arguments(program):
    assert "questionnaire.0001_initial" in program.run("migrate", "--plan").stdout
    assert program.run("migrate", "auth", "0001", "-v", "0").stdout == ""
    applied = re.findall(r"\[X\] (\w+)", program.run("showmigrations", "auth").stdout)
    assert applied == ["0001_initial"]
    assert program.run("migrate", "--check", check=False).returncode == 1
    program.run("migrate")
    program.run("migrate", "--check")


@pytest.mark.slow
def test_djangos_commands_and_common_options_work(program):
    (program.folder / "mine.py").write_text(
        "from humanlab.settings import *\nDATABASES['default']['NAME'] = DATA_DIR / 'mine.db'"
    )
    mine = "--settings=mine", "--pythonpath", program.folder
    program.run("admin", "ada", *mine, "-v", "0")
    program.environment["DJANGO_SUPERUSER_PASSWORD"] = "a long password"
    program.run("createsuperuser", "--noinput", "--username", "bo", "--email", "b@b.test", *mine)
    count = program.run("shell", "-v0", "-c", "print(User.objects.count())", *mine)
    assert count.stdout == "2\n"
    assert [file.name for file in program.folder.rglob("*.db")] == ["mine.db"]
    assert "--dry-run" in program.run("help", "makemigrations").stdout
    assert {"serve", "runserver"} <= set(program.run("help", "--commands").stdout.split())


@pytest.mark.slow
def test_runserver_serves_pages_and_their_styles(program):
    program.run("migrate")
    address = f"127.0.0.1:{free_port()}"
    program.log = program.folder / "log"
    line = program.command("runserver", address, "--noreload")
    with (
        program.log.open("w") as log,
        subprocess.Popen(line, env=program.environment, stdout=log, stderr=log) as server,
    ):
        try:
            program.wait_for(server, f"http://{address}/static/css/base.css")
            program.wait_for(server, f"http://{address}/sign-in/")
        finally:
            server.kill()


@pytest.mark.parametrize(
    "start", ["runpy.run_path('manage.py', run_name='__main__')", "import humanlab.wsgi"]
)
def test_an_old_sqlite_is_refused_at_the_start(program, start):
    old = "sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.34.1', (3, 34, 1)"
    line = [sys.executable, "-c", f"import runpy, sqlite3; {old}; {start}", "serve", "--port=0"]
    result = subprocess.run(
        line, env=program.environment, cwd=ROOT, capture_output=True, text=True, timeout=120
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert "SQLite 3.34.1, and humanlab needs 3.35" in result.stderr


def test_redirected_output_is_utf_8_on_windows_too(monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", output)
    monkeypatch.setattr(sys, "argv", ["humanlab", "analyse", str(EXPORT)])
    main()
    output.seek(0)
    assert "−" in output.buffer.read().decode()
