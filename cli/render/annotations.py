"""A finding as a GitHub workflow command, which puts it beside its line in a pull request."""

import os
from pathlib import Path

from movebook import Diagnostic

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(found: Diagnostic) -> str:
    properties: dict[str, object] = {}
    if span := found.span:
        properties = {"file": _from_the_repository(span.file), "line": span.line, "col": span.column}
        properties["endColumn"] = max(span.end - 1, span.column)
    properties["title"] = found.code
    head = ",".join(f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    message = "\n".join(filter(None, [found.message, found.help, *map(str, found.related)]))
    return f"::{found.severity} {head}::{message.translate(_IN_MESSAGE)}"


def _from_the_repository(file: str) -> str:
    """GitHub takes a path to start at the top of the repository, whichever folder the step was run in."""
    top, path = os.environ.get("GITHUB_WORKSPACE"), Path(file).resolve()
    if top and path.exists() and path.is_relative_to(Path(top).resolve()):
        return path.relative_to(Path(top).resolve()).as_posix()
    return Path(file).as_posix()
