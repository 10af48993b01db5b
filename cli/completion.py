"""Shell completion: what may come next on a command line. Imported only when a shell asks.

A parameter is completed by its name, so a new command that takes `rules`, `move` or `table` needs nothing more.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial

import click
from click.shell_completion import CompletionItem, shell_complete

from movebook.cli import shells
from movebook.cli.exits import DONE
from movebook.grammar.names import fold, title_words
from movebook.grammar.printer import prose_text
from movebook.interpreter.load import locations
from movebook.interpreter.load.program import load_program
from movebook.interpreter.model import reach
from movebook.interpreter.model.program import Kind, Program, Unit
from movebook.interpreter.model.types import Type, describe
from movebook.interpreter.store.places import is_table, places_of

# Each word that could stand there, with a note about it.
_Words = Iterator[tuple[str, str]]
_Completer = Callable[["_Typed", str], _Words]


def complete(group: click.Group, variable: str) -> int:
    """Answers the request in this environment variable. Whatever is wrong, the shell just gets nothing."""
    shells.register()
    with suppress(Exception):
        return shell_complete(_Completing(group), {}, "movebook", variable, os.environ[variable])
    return DONE


class _Completing(click.Group):
    def __init__(self, group: click.Group) -> None:
        super().__init__(group.name, params=group.params, context_settings=group.context_settings)
        self._group = group

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._group.list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command = self._group.get_command(ctx, cmd_name)
        for parameter in command.params if command else ():
            completer = _COMPLETERS.get(f"{cmd_name} {parameter.name}", _COMPLETERS.get(parameter.name or ""))
            if completer := completer or (_any_file if isinstance(parameter.type, click.Path) else None):
                parameter.shell_complete = partial(_items, completer)  # type: ignore[method-assign]
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[str, click.Command, list[str]]:
        name, *rest = args
        command = self.get_command(ctx, name) or ctx.fail("There is no such command.")
        # Click reads no arguments from a line that ends in a flag without its value.
        return name, command, rest[:-1] if rest and rest[-1].startswith("-") else rest


def _items(completer: _Completer, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
    notes: dict[str, str] = {}
    for word, note in completer(_Typed(ctx), incomplete):
        if fold(word).startswith(fold(incomplete)) and word.isprintable():
            notes.setdefault(word, note)
    return [CompletionItem(word, help=note) for word, note in notes.items()]


class _Typed:
    """What the command line has named so far. Nothing here writes to a table."""

    def __init__(self, ctx: click.Context) -> None:
        self._given = {name: value for name, value in ctx.params.items() if isinstance(value, str | tuple)}
        named = (self.word(name) for name in ("after", "rules", "table", "before"))
        self._source = os.path.expanduser(next(filter(None, named), ""))

    def word(self, parameter: str) -> str:
        value = self._given.get(parameter, "")
        return value if isinstance(value, str) else "".join(value[-1:])

    @cached_property
    def program(self) -> Program:
        if not is_table(self._source):
            return load_program(self._source)
        from movebook.interpreter.public.table_rules import program_of_table

        return program_of_table(self._source)

    @cached_property
    def sheets(self) -> dict[str, Kind]:
        """Those at the table, if one was named."""
        if not is_table(self._source):
            return {}
        from movebook.interpreter.store.contents import read_contents
        from movebook.interpreter.store.table_file import TableFile

        state = read_contents(TableFile(places_of(self._source)).document(), self.program).state
        return {sheet.name: self.program.kinds[sheet.kind] for sheet in state if sheet.ref.owner is None}

    @cached_property
    def move(self) -> Unit | None:
        return reach.find_move(self.program, self.word("move")) if self.word("move") else None

    @property
    def units(self) -> list[Unit]:
        """What the move or the end of the period can reach; with neither, all of the rules."""
        program = self.program
        if period := self.word("period"):
            rules = program.endings.get(fold(period), ())
            return [unit for rule in rules for unit in reach.reach(program, program.units[rule])]
        return reach.reach(program, self.move) if self.move else program.units

    @property
    def kind(self) -> Kind:
        """The kind of sheet whose fields are meant."""
        by_key = {fold(name): kind for name, kind in self.sheets.items()}
        kind = self.program.kinds.get(fold(self.word("kind"))) or by_key.get(fold(self.word("name")))
        return kind or self.program.kinds[self.move.kind if self.move else self.program.first_kind]


def _paths(typed: str, is_wanted: Callable[[str], bool], whole_folders: bool = False) -> _Words:
    folder = typed[: typed.rfind("/") + 1]
    with suppress(OSError):
        for entry in sorted(os.scandir(os.path.expanduser(folder) or "."), key=lambda entry: entry.name):
            if entry.name.startswith(".") and not typed.startswith(f"{folder}."):
                continue
            if entry.is_dir():
                is_ruleset = whole_folders and os.path.isfile(os.path.join(entry, locations.FIRST_FILE))
                yield folder + entry.name + ("" if is_ruleset else "/"), ""
            elif is_wanted(entry.path):
                yield folder + entry.name, ""


def _any_file(given: _Typed, typed: str) -> _Words:
    return _paths(typed, os.path.isfile)


def _rule_files(given: _Typed, typed: str) -> _Words:
    return _paths(typed, locations.is_rule_file)


def _tables(given: _Typed, typed: str) -> _Words:
    return _paths(typed, is_table)


def _bases(given: _Typed, typed: str) -> _Words:
    for name, path in locations.shipped_rulesets().items():
        yield name, locations.summary_of(path)
    yield from _paths(typed, locations.is_rule_file, whole_folders=True)


def _rulesets(given: _Typed, typed: str) -> _Words:
    yield from _bases(given, typed)
    yield from ((path, note) for path, note in _tables(given, typed) if not path.endswith("/"))


def _moves(given: _Typed, typed: str) -> _Words:
    for move in (move for moves in given.program.book.grouped_moves().values() for move in moves):
        yield "-".join(title_words(move.name.text)) or move.name.text, prose_text(move.when) if move.when else ""


def _values(given: _Typed, type: Type, typed: str) -> _Words:
    if type.form == "list":
        yield from _listed(typed, _values(given, type.element, ""))
    elif type.form == "sheet":
        yield from ((name, kind.name) for name, kind in given.sheets.items() if type.name in ("", kind.key))
    else:
        yield from [("yes", ""), ("no", "")] if type.form == "yes/no" else ((w.text, w.about) for w in type.words)


def _listed(typed: str, words: _Words) -> _Words:
    """Each word after those that are typed already, with commas between."""
    ahead = typed[: typed.rfind(",") + 1]
    return ((ahead + word, note) for word, note in words)


def _pairs(given: _Typed, typed: str, names: list[tuple[str, Type, str]]) -> _Words:
    wanted, equals, value = typed.partition("=")
    for name, type, note in names:
        if not equals:
            yield f"{name}=", note or describe(type)
        elif fold(name) == fold(wanted):
            yield from ((f"{wanted}={word}", about) for word, about in _values(given, type, value))


def _inputs(given: _Typed, typed: str) -> _Words:
    return _pairs(given, typed, [(each.name, each.shape.type, "") for each in reach.inputs(given.units)])


def _fields(given: _Typed, typed: str) -> _Words:
    return _pairs(given, typed, [(each.name, each.shape.type, each.about) for each in given.kind.fields.values()])


def _field_names(given: _Typed, typed: str) -> _Words:
    return ((field.name, field.about) for field in given.kind.fields.values())


def _labels(given: _Typed, typed: str) -> _Words:
    def text(parts: tuple[object, ...]) -> str:
        return "".join(part if isinstance(part, str) else "…" for part in parts)

    return _listed(typed, ((option.label, text(option.text.parts)) for option in reach.options(given.units)))


def _sheets(given: _Typed, typed: str) -> _Words:
    move = given.move
    return ((name, kind.name) for name, kind in given.sheets.items() if not move or kind.key == move.kind)


def _kinds(given: _Typed, typed: str) -> _Words:
    return ((kind.name, "") for kind in given.program.kinds.values())


def _periods(given: _Typed, typed: str) -> _Words:
    return ((period.text, "") for period in given.program.book.periods.values())


def _codes(given: _Typed, typed: str) -> _Words:
    from movebook.interpreter.check.codes import all_pages

    return ((code, page.summary) for code, page in all_pages().items())


# By the parameter's name, or by its command's and its own. None offers nothing.
_COMPLETERS: dict[str, _Completer | None] = {
    **dict.fromkeys(["rules", "before", "after"], _rulesets),
    **dict.fromkeys(["bases", "extends"], _bases),
    **dict.fromkeys(["settings", "values"], _fields),
    **dict.fromkeys(["actor", "name"], _sheets),
    "file": _any_file,
    "output": _any_file,
    "fmt paths": _rule_files,
    "table": _tables,
    "move": _moves,
    "inputs": _inputs,
    "picks": _labels,
    "shown": _field_names,
    "kind": _kinds,
    "period": _periods,
    "explain code": _codes,
    "add name": None,
}
