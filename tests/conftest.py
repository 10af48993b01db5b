import os
import textwrap

import pytest


def pytest_addoption(parser):
    parser.addoption("--update-docs", action="store_true", help="Rewrite the command output shown in the docs.")


@pytest.fixture(scope="session", autouse=True)
def _environment(tmp_path_factory):
    """A cache of the tests' own, and internal errors as tracebacks."""
    os.environ["MOVEBOOK_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["MOVEBOOK_DEBUG"] = "1"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Works in a fresh folder. `write(text, name)` puts a file there, dedented, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write_file(text, name="a.rules"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write_file
