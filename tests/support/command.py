"""Runs the `movebook` command in this process."""

import io
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from json import loads
from typing import NamedTuple
from unittest.mock import patch

from movebook.cli.main import execute


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return loads(self.out)

    @property
    def text(self):
        return self.out + self.err


def movebook(line, stdin=""):
    """`line` is a command line without the word `movebook`, or a list of arguments."""
    out, err = io.StringIO(), io.StringIO()
    arguments = shlex.split(line) if isinstance(line, str) else [str(word) for word in line]
    with redirect_stdout(out), redirect_stderr(err), patch.object(sys, "stdin", io.StringIO(stdin)):
        code = execute(arguments)
    return Ran(code, out.getvalue(), err.getvalue())
