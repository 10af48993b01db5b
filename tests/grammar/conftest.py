import pytest

from movebook.grammar.parser import Parser


@pytest.fixture(scope="session")
def parser():
    return Parser()
