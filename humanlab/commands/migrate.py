"""Django's `migrate`, taking its turn with servers that are starting."""

from typing import Any

from django.core.management.base import CommandParser
from django.core.management.commands import migrate

from humanlab.database import explained_errors, one_at_a_time

EXAMPLE = "DATABASE_URL=postgresql://lab@localhost/humanlab humanlab migrate"
OTHER_AIMS = ("app_label", "plan", "check_unapplied", "prune")


class Command(migrate.Command):
    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        epilog = f"example: {EXAMPLE}"
        return super().create_parser(prog_name, subcommand, epilog=epilog, **kwargs)

    def execute(self, *args: Any, **options: Any) -> None:
        # Not in `handle`: Django's checks come before it, and they open the database too.
        with explained_errors(), one_at_a_time():
            super().execute(*args, **options)
        if options["verbosity"] and not any(options[name] for name in OTHER_AIMS):
            self.stdout.write("The database is up to date.")
