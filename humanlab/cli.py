"""The `humanlab` program. A command's module is imported only when it runs, to start fast."""

import argparse
import atexit
import gc
import io
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import NamedTuple, NoReturn

from humanlab import __version__
from humanlab_core.errors import InputError


class Command(NamedTuple):
    summary: str
    uses_database: bool = True
    makes_database: bool = False  # the others refuse to run without one


COMMANDS = {
    "serve": Command("prepare the database and serve the site", makes_database=True),
    "migrate": Command("prepare or upgrade the database", makes_database=True),
    "createstudy": Command("make and open a study from a TOML file", makes_database=True),
    "simulate": Command("send simulated students through a rehearsal study"),
    "reveal": Command("show a study's students the rules and their results"),
    "results": Command("print a study's measures and findings"),
    "export": Command("write a study's anonymised data set"),
    "analyse": Command("compute the measures from a trials table or an export", False),
    # These two open the database themselves, and only for a study's slug.
    "replay": Command("put a model in the students' seats, on a study or an export", False),
    "models": Command("say which model explains a class best", False),
    "plan": Command("say what precision and power a class will give", False),
    "words": Command("show the words that a study would take from a file of norms", False),
    "theory": Command("compute the bounds of learning theory", False),
    "admin": Command(
        "print a one-time link that sets a site admin's password", makes_database=True
    ),
    "purge": Command("remove recruiter ids and links past their retention time"),
    "backup": Command("write everything to one file"),
    "restore": Command("load a backup", makes_database=True),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


def main() -> None:
    # Looking for garbage would take a tenth of an export's time, and 0.1 s at every exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    for stream in sys.stdout, sys.stderr:
        # Windows would write a file or a pipe in a code page that lacks −, δ and much else.
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    name, *arguments = sys.argv[1:] or ["--help"]
    common, arguments = take_django_options(arguments)
    try:
        if name == "--version":
            print(f"humanlab {__version__}")
        elif name in ("-h", "--help", "help"):
            show_help(arguments)
        elif name in COMMANDS:
            # Django's own command reads its options for itself.
            run_command(name, sys.argv[2:] if name == "migrate" else arguments, common.verbosity)
        else:
            run_django_command(name)
    except BrokenPipeError:
        os._exit(1)  # the reader, such as `head`, has had enough; flushing would fail again
    except (InputError, OSError) as error:
        if common.traceback:
            raise
        if isinstance(error, OSError):
            sys.exit(f"humanlab: {error.filename or name}: {error.strerror or error}.")
        sys.exit(f"humanlab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def take_django_options(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """The options that every Django command takes. Gives them, and the other arguments."""
    parser = Parser(prog="humanlab", add_help=False, allow_abbrev=False)
    parser.add_argument("--settings")
    parser.add_argument("--pythonpath")
    parser.add_argument("-v", "--verbosity", type=int, choices=range(4), default=1)
    parser.add_argument("--traceback", action="store_true")
    options, others = parser.parse_known_args(arguments)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "humanlab.settings")
    if options.settings:
        os.environ["DJANGO_SETTINGS_MODULE"] = options.settings
    if options.pythonpath:
        sys.path.insert(0, options.pythonpath)
    return options, others


def show_help(arguments: list[str]) -> None:
    topic = arguments[0] if arguments else "--help"
    if topic in COMMANDS:
        run_command(topic, [*arguments[1:], "--help"])
    elif topic == "--commands":
        print("\n".join(sorted({*COMMANDS, *django_commands()})))
    elif topic.startswith("-"):
        print(overview())
    else:
        run_django_command(topic)


def overview() -> str:
    rows = "\n".join(f"  {name:<12} {command.summary}" for name, command in COMMANDS.items())
    return (
        f"usage: humanlab COMMAND [options]\n\n{rows}\n\n"
        "`humanlab help COMMAND` gives the options. Django's own commands work too, and\n"
        "`humanlab help --commands` lists them all.\n\n"
        "example:\n  humanlab serve --demo"
    )


def run_command(name: str, arguments: list[str], verbosity: int = 1) -> None:
    command = COMMANDS[name]
    if command.uses_database:
        set_up_django()
    module = import_module(f"humanlab.commands.{name}")
    if name == "migrate":
        module.Command().run_from_argv(["humanlab", name, *arguments])
        return
    parser = Parser(
        prog=f"humanlab {name}",
        description=module.__doc__,
        epilog=f"example:\n  {module.EXAMPLE}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    module.add_arguments(parser)
    options = parser.parse_args(arguments)
    if not command.uses_database:
        module.run(options)
        return

    from humanlab.database import explained_errors, migrate, require_database

    with explained_errors():
        if not command.makes_database:
            require_database()
        migrate(verbosity=max(verbosity - 1, 0))
        module.run(options)


def set_up_django() -> None:
    import django

    try:
        django.setup()
    except ModuleNotFoundError as error:
        settings = os.environ["DJANGO_SETTINGS_MODULE"]
        if f"{settings}.".startswith(f"{error.name}."):
            raise InputError(f"There is no settings module `{settings}`.") from error
        raise


def django_commands() -> list[str]:
    from django.core.management import get_commands

    set_up_django()
    return list(get_commands())


def run_django_command(name: str) -> None:
    from django.core.management import execute_from_command_line

    known = [*COMMANDS, *django_commands(), "version"]
    if name not in known:
        nearest = get_close_matches(name, known, n=1)
        cure = f"Did you mean `{nearest[0]}`?" if nearest else "See `humanlab --help`."
        raise InputError(f"There is no command `{name}`. {cure}")
    execute_from_command_line(sys.argv)
