"""Finds `{name}` in quoted text, where nothing is filled in."""

import re
from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.names import fold
from movebook.grammar.nodes import walk
from movebook.interpreter.check.outline import Outline
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c

PAGE = Page(
    "unfilled-braces",
    "warning",
    "A name in braces is not filled in, because it is in quoted text.",
    """
    Braces are filled in only in prose and in the prompt of an `ask`. Other text in quotes is kept just as it is
    written. Join texts with `+`. This is reported where the braces hold a name that is in view.
    """,
    bad="""
    move "Swear":
      ask foe: text
      let oath = "Revenge on {foe}"
      > You swear: {oath}.
    """,
    good="""
    move "Swear":
      ask foe: text
      let oath = "Revenge on " + foe
      > You swear: {oath}.
    """,
)

_QUOTED_BRACE = re.compile(r'["“”][^"“”{\n]*\{')
_FILLING = re.compile(r"(?<!\{)\{ *(([^\W\d]\w*)(?:\.\w+)*) *\}")


def check(survey: Survey) -> Iterator[Diagnostic]:
    if not any(file.is_root and _QUOTED_BRACE.search(file.text) for file in survey.book.files.values()):
        return
    for outline in survey.error_free:
        for node in walk(outline.unit.body):
            if isinstance(node, c.Const) and isinstance(text := node.value, str):
                fillings = (match for match in _FILLING.finditer(text) if _in_view(survey, outline, fold(match[2])))
                if match := next(fillings, None):
                    message = f"`{match[0]}` is not filled in here: quoted text is kept as it is written."
                    help = (
                        f'Join texts with `+`, as in `"Some words " + {match[1]}`. For a sheet, join its `.name`. '
                        "A number can be filled in only in prose, after `>`."
                    )
                    yield PAGE.finding(message, node.span, help)


def _in_view(survey: Survey, outline: Outline, key: str) -> bool:
    unit = outline.unit
    kind = survey.program.kinds[unit.kind]
    names = (outline.writes, unit.parameters, kind.fields, kind.derived, survey.book.definitions["value"])
    if key in ("you", "name") or any(key in each for each in names):
        return True
    around = [survey.hosts.get(unit.id), survey.units[survey.program.moves[unit.within]] if unit.within else None]
    return any(key in other.parameters or key in survey.outline(other.id).writes for other in around if other)
