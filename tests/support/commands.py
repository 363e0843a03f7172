"""The `humanlab` program in the tests' own process, which spares a second or two of imports."""

import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from subprocess import CompletedProcess
from unittest.mock import patch

from humanlab.cli import main


def command(*arguments, check=True):
    """As `Site.run`, but on the tests' database and in the current folder."""
    line, status = ["humanlab", *map(str, arguments)], 0
    with (
        patch.multiple(sys, argv=line, path=[*sys.path]),
        redirect_stdout(StringIO()) as out,
        redirect_stderr(StringIO()) as err,
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    if isinstance(status, str):  # which Python would print
        print(status, file=err)
        status = 1
    assert not check or status == 0, err.getvalue()
    return CompletedProcess(line, status, out.getvalue(), err.getvalue())
