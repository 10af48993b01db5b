"""The one way to get a program that is fit to run. While its files are unchanged, it comes from the cache."""

import os

from movebook.grammar.diagnostic import MovebookError
from movebook.interpreter.load.locations import Footprint, is_current, locate
from movebook.interpreter.model.program import Program
from movebook.interpreter.store import cache


def load_program(rules: str, folder: str = "") -> Program:
    """`rules` is a shipped name, or a path from `folder`. Errors are raised; warnings do not stop it."""
    path = locate(rules, folder)
    # Spans spell a file as it was named, so the name is part of the key.
    key = ("program", path, os.path.abspath(path))
    kept: tuple[Footprint, Program] | None = cache.recall(key)
    if kept and is_current(kept[0]):
        return kept[1]

    from movebook.interpreter.check.lint import findings
    from movebook.interpreter.load.analysis import analyse

    analysis = analyse(rules, folder)
    if errors := [found for found in findings(analysis, errors_only=True) if found.severity == "error"]:
        raise MovebookError(*errors)
    cache.keep(key, (analysis.footprint, analysis.program))
    return analysis.program
