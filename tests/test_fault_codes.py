"""A fault's code is defined once, by its section of interpreter/views/codes.md. Every other use is held to that."""

import ast
from pathlib import Path

from movebook.interpreter.check.errors import ERRORS
from movebook.interpreter.check.warnings import ALWAYS, WITHOUT_ERRORS
from movebook.interpreter.views.pages import read_pages

ROOT = Path(__file__).parent.parent
FILES = [path for folder in ("grammar", "interpreter", "cli") for path in (ROOT / folder).rglob("*.py")]


def nodes():
    trees = (ast.parse(path.read_text("utf-8")) for path in FILES if "node_modules" not in path.parts)
    return [node for tree in trees for node in ast.walk(tree)]


def texts_in(node):
    """The literal texts that an expression may give, or that a collection holds."""
    match node:
        case ast.Constant(value=str() as text):
            return {text}
        case ast.IfExp():
            return texts_in(node.body) | texts_in(node.orelse)
        case ast.Tuple() | ast.Set() | ast.List():
            return set().union(*map(texts_in, node.elts))
    return set()


def takes_a_code(function):
    names = [parameter.arg for parameter in function.args.args if parameter.arg != "self"]
    return names[:2] == ["code", "message"]


def test_every_code_that_is_raised_or_tested_for_has_a_page():
    found = nodes()
    makers = {"Diagnostic", *(node.name for node in found if isinstance(node, ast.FunctionDef) and takes_a_code(node))}
    raised, tested = set(), set()
    for node in found:
        match node:
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[code, *_]) if name in makers:
                raised |= texts_in(code)
            case ast.Compare(left=ast.Attribute(attr="code"), comparators=[codes]):
                tested |= texts_in(codes)
    pages = set(read_pages())
    assert {"bad-answer", "refused"} <= raised & tested
    # A finding that is made only to learn its line has an empty code.
    raised.discard("")
    assert (raised | tested) - pages == set(), "Mend its spelling, or add a section to interpreter/views/codes.md."
    # A lint's code is given by the table that lists it.
    assert pages - raised - {*ERRORS, *ALWAYS, *WITHOUT_ERRORS} == set(), "Nothing raises this code."
