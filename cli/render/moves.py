"""A move as it now stands: its card, its text, the lists and rules that bear on it, and its inputs."""

from movebook.cli.render.terminal import Line
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.grammar.printer import expression_text, printed, prose_text, type_text
from movebook.interpreter.model.book import Book
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.reach import Input, inputs, reach
from movebook.interpreter.model.types import describe


def house_rule_at(book: Book, span: Span) -> str | None:
    """The name of the house rules that a line comes from, if it is not the game's own."""
    file = book.files[span.file]
    return file.ruleset if file.builds_on else None


def definition_lines(book: Book, definition: d.Definition) -> list[Line]:
    """Rule text, with a note wherever its source changes."""
    lines = []
    sources: list[str] = []
    for depth, text, node in printed(definition):
        file = book.files[node.span.file]
        del sources[depth:]
        is_new = file.ruleset != sources[-1] if sources else file.builds_on
        sources.append(file.ruleset)
        lines.append(
            Line(text, "rule" if is_new else "" if depth else "title", 2 * depth, f"← {file.ruleset}" if is_new else "")
        )
    return lines


def bearing_on(program: Program, move: Unit) -> list[d.Definition]:
    """The shared lists that a move picks from, and whatever else it reaches that house rules have touched."""
    book = program.book
    units = reach(program, move, through_plays=False)
    reached = [book.definitions[unit.sort][unit.key] for unit in units if unit.sort in book.definitions]
    own = {node.name.key for node in n.walk(reached[0]) if isinstance(node, n.PickList)}
    shown = reached[:1]
    for holder in shown:
        sources = (node.source.key for node in n.walk(holder) if isinstance(node, n.Choose) and node.source)
        lists = (book.find(n.PickList, key) for key in sources if key not in own)
        shown += [shared for shared in dict.fromkeys(lists) if shared and shared not in shown]
    touched = [
        definition
        for definition in reached[1:]
        if any(house_rule_at(book, line.node.span) for line in printed(definition))
    ]
    return [*shown[1:], *dict.fromkeys(touched)]


def card_lines(book: Book, definition: d.Definition) -> list[Line]:
    """A definition as players read it. Marks are in square brackets, and rule text is in backticks."""
    # Imported here, because the shell loads this module before its first prompt.
    from movebook.interpreter.views.cards.definitions import card
    from movebook.interpreter.views.cards.index import Index
    from movebook.interpreter.views.cards.rows import as_lines

    made = card(Index(book), definition)
    if made is None:
        return []
    return [Line(made.title, "title"), *(Line(text, indent=2 + 2 * depth) for depth, text in as_lines(made.items))]


def move_lines(program: Program, move: Unit) -> list[Line]:
    book, definition = program.book, program.book.definitions["move"][move.key]
    card = card_lines(book, definition)
    lines = [*card, *([Line()] if card else []), *definition_lines(book, definition)]
    for definition in bearing_on(program, move):
        lines += [Line(), *definition_lines(book, definition)]
    units = reach(program, move)
    rules = [unit.name for unit in units if unit.sort == "rule" and not house_rule_at(book, unit.span)]
    if rules:
        lines += [Line(), Line("Rules of the game that it can set off", "title")]
        lines.append(Line(", ".join(dict.fromkeys(rules)), indent=2))
    return lines + _input_lines(program, inputs(units))


def _input_lines(program: Program, found: list[Input]) -> list[Line]:
    first: dict[str, Input] = {}
    for each in found:
        first.setdefault(each.key, each)
    asked = [each for each in first.values() if each.ask and not each.ask.unasked]
    sections = {
        "Asked for when needed, unless given as NAME=VALUE": asked,
        "Never asked for, but can be given": [each for each in first.values() if each not in asked],
    }
    written = {
        node.span: node
        for sort in program.book.definitions.values()
        for node in n.walk(tuple(sort.values()))
        if isinstance(node, n.Ask)
    }
    lines = []
    for heading, members in sections.items():
        if members:
            lines += [Line(), Line(heading, "title")]
        lines += [_input_line(program.book, each, written.get(each.ask.span) if each.ask else None) for each in members]
    return lines


def _input_line(book: Book, taken: Input, ask: n.Ask | None) -> Line:
    type = taken.shape.type
    if ask is None:
        let = book.find(n.Let, taken.key)
        value = "" if taken.ask else expression_text(let.value) if let and let.value else "worked out"
        return Line(f"{taken.name}: {describe(type)}{f', otherwise {value}' if value else ''}", indent=2)
    text = describe(type) if type.words else type_text(ask.type)
    if fallback := ask.usual or ask.unasked:
        text += f", {'usually' if ask.usual else 'otherwise'} {expression_text(fallback)}"
    who = f"{expression_text(ask.who)} answers. " if ask.who else ""
    return Line(f"{taken.name}: {text}", indent=2, note=(who + (prose_text(ask.prompt) if ask.prompt else "")).strip())
