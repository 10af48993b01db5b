"""Builds declarations, house rules and examples."""

from typing import Any

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.builder.leaves import Build, as_name, as_title, name_or_title
from movebook.grammar.diagnostic import Span, fault


def _move(span: Span, title: n.Literal, kind: n.Name | None, lines: tuple[Any, ...]) -> d.Move:
    for line in lines[1:]:
        if type(line) is n.Prose:
            help = "Move it to just under the title. For a condition, write `if ...:`; for text, start with `>`."
            raise fault("syntax", "`when` can only be the first line of a move.", line.span, help)
    when = lines[0] if type(lines[0]) is n.Prose else None
    return d.Move(span, as_title(title), kind, when, lines[1:] if when else lines)


RULES: dict[str, Build] = {
    # Declarations
    "language": lambda span, version: d.Language(span, version.value),
    "header": lambda span, keyword, text: d.Header(span, keyword.key, text.value),
    "extends": lambda span, bases, by_default: d.Extends(span, bases, bool(by_default)),
    "vocabulary_line": lambda span, keyword, names: d.Vocabulary(span, keyword.key, names),
    "show": lambda span, name, text: d.Show(span, name, text.value),
    "bookkeeping": lambda span, *items: d.Bookkeeping(span, items),
    "titles": lambda span, *titles: tuple(map(as_title, titles)),
    "move": _move,
    "sheet": d.Sheet,
    "field": lambda span, name, type, initial, about: d.Field(span, name, type, initial, about.value if about else ""),
    "words": lambda span, name, lines: d.Words(span, name, tuple(word for line in lines for word in line)),
    "described_word": lambda span, word, about: word._replace(about=about.value if about else ""),
    "die": d.Die,
    "faces": lambda span, *faces: tuple(face.value for face in faces),
    "roll_definition": lambda span, default, name, parameters, lines: d.RollDefinition(
        span, name, bool(default), parameters or (), lines
    ),
    "total": lambda span, value: d.Total(span, "total", value),
    "judge": lambda span, value: d.Total(span, "judge by", value),
    "band": d.Band,
    "flag": lambda span, name, condition: d.Band(span, name, None, condition),
    "procedure": lambda span, name, parameters, body: d.Procedure(span, name, parameters or (), body),
    "rule": lambda span, lasting, title, trigger, moves, kind, body: d.Rule(
        span, as_title(title), bool(lasting), trigger, moves or (), kind, body
    ),
    "around": lambda span, timing, sort, name: d.Around(span, timing.key, sort.key, name_or_title(name)),
    "around_value": lambda span, timing, name: d.Around(span, timing.key, "value", name),
    "whenever": lambda span, field, crossing, limit: d.Whenever(span, field, crossing.key != "reaches", limit),
    "at_end": d.AtEnd,
    # House rules
    "setting": d.Setting,
    "replace": lambda span, new: d.Replace(span, new),
    "remove_definition": lambda span, sort, name: d.RemoveDefinition(span, sort.key, name_or_title(name)),
    "amend": lambda span, sort, name, changes: d.Amend(span, sort.key, name_or_title(name), changes),
    "add_before_roll": lambda span, body: d.AddBlock(span, "before roll", body),
    "add_at_start": lambda span, body: d.AddBlock(span, "at start", body),
    "remove_part": d.RemovePart,
    "remove_on": d.RemoveOn,
    "add_option": d.AddOption,
    "replace_option": d.ReplaceOption,
    "remove_option": lambda span, label: d.ReplaceOption(span, label, ()),
    "add_word": d.AddWord,
    "position": lambda span, timing, label: d.Position(span, timing.key, label),
    "label": lambda span, label: as_name(label),
    # Examples
    "example": lambda span, title, steps: d.Example(span, as_title(title), steps),
    "given": lambda span, *assignments: d.Given(span, assignments),
    "given_sheet": lambda span, kind, name, bindings: d.GivenSheet(span, kind, name.value, bindings or ()),
    "assignment": d.Assignment,
    "dice": d.Dice,
    "pick": lambda span, *labels: d.Pick(span, labels),
    "expect": d.Expect,
}
