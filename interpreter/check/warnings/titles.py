"""The warning about a title that nothing has, where that is no error."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import fold, nearest, suggest, title_key
from movebook.interpreter.check.outline import find_in
from movebook.interpreter.check.survey import Finding, Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model import ready_mades
from movebook.interpreter.model.program import Expect, Kind, Unit

# Finding the nearest title reads them all, so it is done only this often.
MOST_SUGGESTIONS = 50
_MOST_ENTRIES = 500
_MATCHES = ("is", "in")


def unknown_title(survey: Survey) -> Iterator[Finding]:
    shared = survey.files_with(r"extends\b.*\bby\s+default\b")
    yield from _in_tests(survey, shared)
    yield from _in_headings(survey, shared)
    yield from _in_entries(survey)


def _in_entries(survey: Survey) -> Iterator[Finding]:
    """Any name makes an entry, so one is reported only if it is nearly a ready-made's title."""
    kinds, tries, seen = survey.program.kinds.values(), count(), set()
    if not any(kind.ready_mades for kind in kinds):
        return
    for unit in map(survey.units.__getitem__, sorted(survey.analysis.adders)):
        for node in find_in(unit.body, c.AddEntry, c.SheetNamed):
            held, given = _kinds_copied(survey, node), node.value if isinstance(node, c.AddEntry) else node.name
            for name in _texts_for(survey, given, unit) if held else ():
                text = str(name.value)
                if name.span in seen or any(ready_mades.named(kind, text) for kind in held):
                    continue
                seen.add(name.span)
                if (
                    survey.is_own(name.span)
                    and next(tries) < _MOST_ENTRIES
                    and (near := ready_mades.nearly(held[0], text))
                ):
                    message = f'There is no ready-made {held[0].name} called "{text}", so this makes a blank one.'
                    yield Finding(message, name.span, f'Did you mean "{near}"?')


def _kinds_copied(survey: Survey, node: c.AddEntry | c.SheetNamed) -> list[Kind]:
    """The kinds whose ready-mades the name in this line may be meant for."""
    kinds = survey.program.kinds
    if isinstance(node, c.SheetNamed):
        return [kinds[node.kind]] if node.new and kinds[node.kind].ready_mades else []
    fields = (field for kind in kinds.values() if (field := kind.fields.get(str(node.target.key))))
    held = [kinds[field.entry_kind] for field in fields if field.entry_kind]
    return [kind for kind in held if kind.ready_mades and kind.like_field not in dict(node.bindings)]


def _texts_for(survey: Survey, node: c.Expression, unit: Unit) -> list[c.Const]:
    """The quoted texts that this may be: itself, or what the linted files hand to the parameter that it names."""
    found = [_followed(survey, node, unit)]
    if isinstance(node, c.Local) and node.slot in unit.parameters:
        callers = tuple(each.body for each in survey.units if unit.id in each.links and survey.concerns(each))
        calls = (each for each in find_in(callers, c.Call) if each.unit == unit.id)
        found = [call.arguments[unit.parameters.index(node.slot)] for call in calls]
    return [each for each in found if isinstance(each, c.Const) and type(each.value) is str]


def _in_headings(survey: Survey, shared: set[str]) -> Iterator[Finding]:
    """After `any of` a title may be absent, so it is reported only if it looks like a slip, or if all of them are."""
    book, tries = survey.book, count()
    if not (lists := [each for rule in book.all(d.Rule) if survey.is_own(rule.span) for each in _after_any_of(rule)]):
        return
    names = book.names("move")
    known = {*book.definitions["move"], *(title_key(book.full_title(move)) for move in book.all(d.Move) if move.owner)}
    for titles in lists:
        keys, slips = {title.key for title in titles}, []
        for title in (title for title in titles if title.key not in known and next(tries) < MOST_SUGGESTIONS):
            if (meant := nearest(title.text, names, 0.8)) and title_key(meant) not in keys:
                message = f'There is no move called "{title.text}", so it is passed over.'
                slips.append(Finding(message, title.span, f'Did you mean "{meant}"?'))
        yield from slips
        if not slips and not any(key in known for key in keys) and titles[0].span.file not in shared:
            help = suggest(titles[0].text, names if next(tries) < MOST_SUGGESTIONS else (), '"')
            message = "This game has none of these moves, so this rule never runs."
            yield Finding(message, titles[0].span, help or "Write each title just as it is declared.")


def _after_any_of(rule: d.Rule) -> list[tuple[n.Name, ...]]:
    lists = [rule.moves if clause == "in" else rule.during for clause in rule.may_lack]
    return [*lists, rule.trigger.moves] if isinstance(rule.trigger, d.AroundAny) else lists


def _in_tests(survey: Survey, shared: set[str]) -> Iterator[Finding]:
    """Quoted text that is compared with `this move` or with `lasting`, and is no title that they can hold."""
    book, tries = survey.book, count()
    if not (compared := list(compared_texts(survey, partial(_sort_of_title, survey)))):
        return
    titles = {
        "move": {fold(name): name for name in book.names("move")},
        "lasting rule": {fold(rule.name.text): rule.name.text for rule in book.all(d.Rule) if rule.lasting},
    }
    for sort, node in compared:
        text, known = str(node.value), titles[sort]
        if not text or fold(text) in known or not survey.is_own(node.span):
            continue
        names = known.values() if next(tries) < MOST_SUGGESTIONS else ()
        if node.span.file in shared and not nearest(text, names, 0.8):
            continue
        help = suggest(text, names, '"') or "Write it just as it is declared."
        if sort != "move" and book.find(d.Rule, title_key(text)) and not nearest(text, names, 0.8):
            help = "That rule is always in force. To give it to one sheet at a time, declare it as a `lasting rule`."
        yield Finding(f'There is no {sort} called "{text}", so this never matches.', node.span, help)


def compared_texts(survey: Survey, sort_of: Callable[[c.Expression], str]) -> Iterator[tuple[str, c.Const]]:
    """Each quoted text that is compared with something that `sort_of` has a word for, after that word."""
    tests = [(node, each.unit) for each in survey.error_free for node, _ in each.operations if node.name in _MATCHES]
    for example in survey.program.examples:
        nodes = find_in(tuple(step.condition for step in example.steps if isinstance(step, Expect)), c.Operation)
        tests += [(node, survey.units[example.unit]) for node in nodes]
    seen = set()
    for node, unit in tests:
        if node.name in _MATCHES:
            sides = [_followed(survey, side, unit) for side in node.operands]
            for side, other in (sides, sides[::-1]):
                if (sort := sort_of(side)) and other.span not in seen:
                    seen.add(other.span)
                    items = other.operands if isinstance(other, c.Operation) and other.name == "list" else (other,)
                    texts = (_followed(survey, item, unit) for item in items)
                    yield from ((sort, each) for each in texts if isinstance(each, c.Const) and type(each.value) is str)


def _followed(survey: Survey, node: c.Expression, unit: Unit) -> c.Expression:
    """What a `let` is given, if it is given just one thing; any other expression as it is."""
    if isinstance(node, c.Shared) and len(body := survey.units[node.unit].body) == 1:
        return (body[0].value if isinstance(body[0], c.Leave) else None) or node
    if isinstance(node, c.Local) and isinstance(let := survey.only_write(survey.slot_of(node, unit)), c.Let):
        return let.value or node
    return node


def _sort_of_title(survey: Survey, node: c.Expression) -> str:
    if isinstance(node, c.Field | c.Gather) and node.key == "lasting":
        is_authors = any("lasting" in (*kind.fields, *kind.derived) for kind in survey.program.kinds.values())
        return "" if is_authors else "lasting rule"
    return "move" if isinstance(node, c.Operation) and node.name == "this move" else ""
