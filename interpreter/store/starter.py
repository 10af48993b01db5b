"""Starts a table: a blank one with a commented example, or a copy of a shipped game's example table."""

import os
import re
from contextlib import ExitStack
from functools import partial
from itertools import count

from movebook.grammar.diagnostic import fault
from movebook.grammar.names import listed
from movebook.grammar.source import with_plain_line_ends
from movebook.interpreter import files
from movebook.interpreter.load.locations import read_bytes, shipped_games
from movebook.interpreter.model.program import Field, Kind, Program
from movebook.interpreter.model.types import describe, sheet_of
from movebook.interpreter.run.answers import range_words
from movebook.interpreter.store.diff import Ledger
from movebook.interpreter.store.header import FORMAT
from movebook.interpreter.store.places import Places, places_of
from movebook.interpreter.store.spelling import inline

_EXAMPLE = "example.yaml"
_OPENING = """\
# A Movebook table. Edit it by hand between moves: your comments and layout are kept.
# Anything left out of a sheet has its default, so a name alone is enough to start playing.
"""


def create_table(path: str, text: str) -> str | None:
    """What a deleted table of the same name left behind is renamed, not inherited.

    If that included a journal, the result is the name of the table that it now belongs to.
    """
    stem, ending = os.path.splitext(path)
    names = (f"{stem}-old{f'-{number}' if number > 1 else ''}{ending}" for number in count(1))
    old = next(name for name in names if not any(map(os.path.lexists, [name, *_kept_with(places_of(name))])))
    with ExitStack() as undo:
        for file, renamed in zip(_kept_with(places_of(path)), _kept_with(places_of(old)), strict=True):
            if os.path.lexists(file):
                files.retry_while_busy(file, partial(os.rename, file, renamed))
                undo.callback(os.rename, renamed, file)
        files.create(path, text.encode())
        undo.pop_all()
    return old if os.path.lexists(places_of(old).journal) else None


def _kept_with(places: Places) -> list[str]:
    return [places.journal, places.hidden("moves"), places.hidden("history")]


def table_starter(program: Program, rules_as_written: str | list[str]) -> str:
    owned = program.entry_kinds
    kinds = [kind for kind in program.kinds.values() if kind.key == program.first_kind or kind.key not in owned]
    lines = [f"{_OPENING}format: {FORMAT}", _rules_line(rules_as_written)]
    for kind in kinds:
        lines += ["", f"{kind.name}:", f"  # To add {describe(sheet_of(kind.name))}, copy this and remove each `# `."]
        rows = [(f"My {kind.name}:", ""), *_rows(program, kind, "  ", {kind.key})]
        width = min(max(len(text) for text, _ in rows), 32)
        lines += [f"  # {text.ljust(width)}  # {note}" if note else f"  # {text}" for text, note in rows]
    return "\n".join(lines) + "\n"


def example_table(program: Program, rules_as_written: str | list[str]) -> str:
    """The example of the shipped game that these rules are, or build on."""
    examples = {name: os.path.join(folder, _EXAMPLE) for name, folder in shipped_games().items()}
    examples = {name: path for name, path in examples.items() if os.path.isfile(path)}
    folders = {os.path.dirname(file.path) for file in program.book.files.values()}
    for path in examples.values():
        if os.path.dirname(path) in folders:
            text = with_plain_line_ends(read_bytes(path).decode())
            return re.sub(r"(?m)^rules: .*", lambda _: _rules_line(rules_as_written), text, count=1)
    raise fault(
        "missing-file", "These rules have no example table.", help=f"There is one for {listed(examples, 'and')}."
    )


def _rules_line(rules: str | list[str]) -> str:
    return f"rules: {inline(rules if isinstance(rules, str) else [*rules] if rules[1:] else rules[0])}"


def _rows(program: Program, kind: Kind, indent: str, above: set[str]) -> list[tuple[str, str]]:
    rows = []
    for field in kind.fields.values():
        if field.entry_kind and field.entry_kind not in above:
            entry = program.kinds[field.entry_kind]
            rows += [(f"{indent}{field.name}:", field.about), (f"{indent}  some {entry.name}:", "")]
            rows += _rows(program, entry, f"{indent}    ", above | {entry.key})
        else:
            value = Ledger(program, (), {}).plain(field.initial)
            rows.append((f"{indent}{field.name}: {'none' if value is None else inline(value)}", _note(field)))
    return rows


def _note(field: Field) -> str:
    type = field.shape.type
    wanted = f"the name of {describe(type)}" if type.form == "sheet" else describe(type)
    if type.form == "number" and not type.words:
        wanted = range_words(*field.shape.fixed_range).removeprefix("a number from ")
    elif type.element.words:
        wanted = f"any of {', '.join(word.text for word in type.element.words)}"
    return f"{wanted}. {field.about}" if field.about else wanted
