"""Applies the lines of an `amend` block to the definition that it names.

Each change finds the lines that it aims at, by label, name or range, and `rewrite` gives a new tree with those lines
replaced. A line that is not a change, such as a statement or a field, goes at the end. A change that aims at nothing
raises MovebookError.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import Any, TypeVar

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import range_text
from movebook.grammar.builder.tables import in_columns
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span, fault
from movebook.grammar.names import suggest
from movebook.grammar.printer import selector_text
from movebook.interpreter.model.book import Book

_Node = TypeVar("_Node")
Lines = tuple[Any, ...]
_PARTS: dict[type, str] = {
    n.Let: "`let` called",
    n.Ask: "question",
    n.PickList: "list",
    d.Band: "band",
    d.Field: "field",
}


def lists_aimed_at(move: d.Move, change: d.Change, book: Book) -> list[n.PickList]:
    """The top-level lists that a change to options is meant for. It is empty if the move has the option itself."""
    if not isinstance(change, d.AddOption | d.ReplaceOption):
        return []
    own = _lists_in(move.body)
    sources = {choice.source.key for choice in _all(with_phrases(move.body, book), n.Choose) if choice.source}
    sources -= {holder.name.key for holder in own if isinstance(holder, n.PickList)}
    shared = [each for each in book.all(n.PickList) if each.name.key in sources]
    if isinstance(change, d.AddOption) and change.list_name:
        return [each for each in shared if each.name.key == change.list_name.key]
    label = change.label if isinstance(change, d.ReplaceOption) else change.position and change.position.label
    if not label or label.key.isdecimal():
        return shared if len(shared) == 1 and not own else []
    return [] if _labelled(own, label) else [each for each in shared if _labelled([each], label)]


def with_phrases(lines: Lines, book: Book) -> Lines:
    """These lines, and those of every phrase that they come to use."""
    bodies, seen = [lines], set[str]()
    for body in bodies:
        for key in (use.name.key for use in _all(body, n.Phrase) if use.name.key not in seen):
            seen.add(key)
            bodies += [phrase.body] if (phrase := book.find(d.Procedure, key)) else []
    return tuple(bodies)


def parts_changed(change: object) -> list[tuple[str, bool]]:
    """Names for the parts that a change aims at, each with whether it overwrites that part."""
    match change:
        case d.Replace(new=n.On(selectors=selectors)) | d.RemoveOn(selectors=selectors):
            return [(f"on {selector_text(selector).lower()}", True) for selector in selectors]
        case d.Replace(new=d.Total(keyword=keyword)):
            return [(keyword, True)]
        case d.Replace(new=n.Roll() | n.Prose() as new):
            return [(type(new).__name__, True)]
        case d.Replace(new=n.Let() | n.Ask() | n.PickList() | d.Band() | d.Field() as named):
            return [(named.name.key, True)]
        case d.RemovePart():
            return [(change.name.key, True)]
        case d.RemoveOffer(title=title) | d.Replace(new=d.Ability(name=title)):
            return [(f"ability {title.key}", True)]
        case d.Replace(new=d.Creation() | d.Turning() as block):
            return [(str(block[1:-1]), True)]
        case n.Rows(lines=rows) if rows[0].ranges:
            return [(f"row {selector_text(each)}", True) for row in rows for each in row.ranges]
        case n.Binding():
            return [(f"with {change.name.key}", True)]
        case d.ReplaceOption():
            return [(f"option {change.label.key}", True)]
        case d.AddOption(position=d.Position(label=label)):
            return [(f"option {label.key}", False)]
        case d.AddWord(target=n.Name(key=key)):
            return [(key, False)]
    return [("more", False)]


def _all(lines: Lines, shape: type[_Node]) -> list[_Node]:
    return [node for node in n.walk(lines) if isinstance(node, shape)]


def _lists_in(lines: Lines) -> list[n.PickList | n.Choose]:
    """Whatever has options written under it."""
    return [node for node in n.walk(lines) if isinstance(node, n.PickList | n.Choose) and node.options]


def _labelled(holders: Iterable[n.PickList | n.Choose], label: n.Name) -> list[n.Option]:
    return [option for each in holders for option in each.options if option.label and option.label.key == label.key]


def _missing(what: str, name: n.Name, known: list[str], help: str = "") -> MovebookError:
    message, help = f"There is no {what} `{name.text}` here.", help or suggest(name.text, known)
    return MovebookError(Diagnostic("unknown-name", message, name.span, help, known=tuple(known)))


class Amender:
    """Makes the changes of one `amend` block.

    An added option goes ahead of those with `later_labels`, so that it has the number that it had before they came.
    """

    def __init__(self, book: Book, later_labels: set[str]) -> None:
        self.book = book
        self.later_labels = later_labels
        # Once an amendment makes a roll of its own, its later `on` blocks read that one.
        self.has_rolled = False

    def apply(self, old: d.Definition, change: d.Change) -> d.Definition:
        match old:
            case d.Move():
                if isinstance(change, d.Replace) and isinstance(change.new, n.Prose):
                    return old._replace(when=change.new)
                if old.is_table or isinstance(change, n.Rows):
                    return _with_rows(old, change)
                return old._replace(body=self._lines(old.body, change))
            case d.Sheet() if isinstance(change, d.SheetNote):
                return old._replace(notes=(*old.notes, change))
            case d.RollDefinition() | d.Sheet():
                return old._replace(lines=self._lines(old.lines, change))
            case n.PickList():
                changed: n.PickList = self._lines((old,), change)[0]
                return changed
            case d.Words():
                return old._replace(words=_with_word_change(old.words, change))
            case n.Ask():
                return _with_words(old, change, self.book)
        return old

    def _lines(self, lines: Lines, change: object) -> Lines:
        # Typed as `object`, since mypy takes a minute to narrow so wide a union of recursive tuples.
        match change:
            case d.AddBlock(place="at start"):
                return (*change.body, *lines)
            case d.AddBlock():
                return _at_first_roll(lines, change.span, lambda roll: _before(roll, change.body))
            case d.Replace(new=n.Roll() as roll):
                return _at_first_roll(lines, change.span, lambda old: (_in_place_of(old, roll),))
            case d.Replace(new=n.On() as on):
                return self._replace_on(lines, on.selectors, (on,))
            case d.RemoveOn():
                return self._replace_on(lines, change.selectors, ())
            case d.Replace(new=d.Total() as total):
                kept = [total if type(line) is d.Total and line.keyword == total.keyword else line for line in lines]
                return tuple(kept if total in kept else [*kept, total])
            case d.Replace(new=n.Let() | n.Ask() | n.PickList() | d.Band() | d.Field() as new):
                return _replace_named(lines, new.name, type(new), (new,))
            case d.RemovePart():
                is_roll = any(type(line) is d.Total for line in lines)
                return _replace_named(lines, change.name, d.Band if is_roll else d.Field, ())
            case d.AddOption():
                return self._add_option(lines, change)
            case d.ReplaceOption():
                return self._at_option(lines, change.label, lambda _: change.options)
            case d.AddWord(target=n.Name() as target):
                return self._add_word(lines, target, change)
            case d.Bonuses():
                return (*(line for line in lines if type(line) is not d.Bonuses), change)
            case n.On():
                return (*lines, change._replace(added=not self.has_rolled))
        self.has_rolled |= isinstance(change, n.Roll)
        return (*lines, change)

    def _replace_on(self, lines: Lines, wanted: tuple[n.Name | n.Range, ...], new: Lines) -> Lines:
        bands = self._bands(lines)

        def meaning(selectors: tuple[n.Name | n.Range, ...]) -> set[str]:
            ranges = [bands.get(each.key, each) if isinstance(each, n.Name) else each for each in selectors]
            return {each.key if isinstance(each, n.Name) else range_text(each.low, each.high) for each in ranges}

        blocks = [line for line in lines if type(line) is n.On] + _all(lines, n.On)
        matches = [block for block in blocks if meaning(block.selectors) == meaning(wanted)]
        if not matches:
            known = [", ".join(map(selector_text, block.selectors)) for block in dict.fromkeys(blocks)]
            spelled = ", ".join(map(selector_text, wanted))
            help = f"{suggest(spelled, known)} To add a block, leave out `replace`.".strip()
            message = f"There is no `on {spelled}` block here."
            raise MovebookError(Diagnostic("unknown-name", message, wanted[0].span, help, known=tuple(known)))
        first = matches[0]
        twins = [block for block in matches if block in lines and block.added == first.added]
        new = tuple(block._replace(added=first.added) for block in new)
        return n.rewrite(lines, lambda line: new if line is first else () if line in twins else None)

    def _bands(self, lines: Lines) -> dict[str, n.Range]:
        """The range of each band with no `if`. Where rolls share a band's name, the roll that these lines make wins."""
        rolls = list(self.book.all(d.RollDefinition))
        called = {call.name.key for call in _all(lines, n.Call)}
        rolls.sort(key=lambda roll: (roll.name.key in called, roll.default))
        bands = _all((*(roll.lines for roll in rolls), lines), d.Band)
        return {band.name.key: band.range for band in bands if band.range and not (band.condition or band.wins)}

    def _add_option(self, lines: Lines, change: d.AddOption) -> Lines:
        holders = _lists_in(lines)
        if name := change.list_name:
            named = [holder for holder in holders if isinstance(holder, n.PickList)]
            holders = [holder for holder in named if holder.name.key == name.key]
            if not holders:
                shared = self.book.find(n.PickList, name.key)
                raise _missing("list", name, [holder.name.text for holder in named], _shared_help(shared))
        if position := change.position:

            def beside(old: n.Option) -> Lines:
                return (old, *change.options) if position.timing == "after" else (*change.options, old)

            if not name:
                return self._at_option(lines, position.label, beside)
            changed = self._at_option((holders[0],), position.label, beside)
        else:
            outermost = [holder for holder in holders if not any(holder in n.walk(other.options) for other in holders)]
            if len(outermost) != 1:
                help = _shared_help(next(self._lists_used(lines), None)) if not holders else ""
                message = f"There {'are several lists' if holders else 'is no list'} here to add to."
                code = "ambiguous-name" if holders else "unknown-name"
                raise fault(code, message, change.span, help or "Say where it goes: `add option after LABEL:`.")
            holders = outermost
            options = (*holders[0].options, *change.options)
            ordered = sorted(options, key=lambda each: bool(each.label and each.label.key in self.later_labels))
            changed = (holders[0]._replace(options=tuple(ordered)),)
        return n.rewrite(lines, lambda line: changed if line is holders[0] else None)

    def _at_option(self, lines: Lines, label: n.Name, change: Callable[[n.Option], Lines]) -> Lines:
        holders = _lists_in(lines)
        if label.key.isdecimal():
            matches = list(holders[0].options[int(label.key) - 1 : int(label.key)]) if holders else []
        else:
            matches = _labelled(holders, label)
        if not matches:
            shared = next((each for each in self.book.all(n.PickList) if _labelled([each], label)), None)
            options = [option for each in (*holders, *self._lists_used(lines)) for option in each.options]
            raise _missing("option", label, [each.label.text for each in options if each.label], _shared_help(shared))
        return n.rewrite(lines, lambda line: change(line) if line in matches else None)

    def _lists_used(self, lines: Lines) -> Iterator[n.PickList]:
        """The top-level lists that these lines choose from."""
        sources = (choice.source for choice in _all(with_phrases(lines, self.book), n.Choose) if choice.source)
        return filter(None, (self.book.find(n.PickList, source.key) for source in sources))

    def _add_word(self, lines: Lines, target: n.Name, change: d.AddWord) -> Lines:
        holders = [node for node in n.walk(lines) if isinstance(node, n.Ask | d.Field)]
        matches = [holder for holder in holders if holder.name.key == target.key]
        if not matches:
            raise _missing("field or question", target, [holder.name.text for holder in holders])
        return n.rewrite(lines, lambda line: (_with_words(line, change, self.book),) if line in matches else None)


def _with_rows(table: d.Move, new: d.Change) -> d.Move:
    """An equal row goes at the end. One with a range takes those totals from the rows that had them."""
    *opening, rows = table.body or (None,)
    if not (isinstance(rows, n.Rows) and isinstance(new, n.Rows)):
        what, other = ("table", "move") if table.is_table else ("move", "table")
        message = f'"{table.name.text}" is a {what}, and not a {other}.'
        raise fault("type-mismatch", message, new.span, f"Write `amend {what}` or `replace {what}`.")
    taken = sorted(_ends(each) for row in new.lines for each in row.ranges)
    kept = [in_columns(row, len(rows.columns)) for row in new.lines]
    for old in reversed(rows.lines):
        ranges = tuple(rest for each in old.ranges for rest in _without(each, taken))
        kept[:0] = [old._replace(ranges=ranges)] if ranges or not old.ranges else []
    kept.sort(key=lambda row: _ends(row.ranges[0])[0] if row.ranges else 0)
    return table._replace(body=(*table.body[: len(opening)], rows._replace(lines=tuple(kept))))


def _ends(totals: n.Range) -> tuple[float, float]:
    return -inf if totals.low is None else totals.low, inf if totals.high is None else totals.high


def _without(totals: n.Range, taken: list[tuple[float, float]]) -> Iterator[n.Range]:
    """What is left of a range. Those that are `taken` are in order."""
    low, high = _ends(totals)
    first = bisect_left(taken, low, key=lambda each: each[1])
    last = bisect_left(taken, high + 1, key=lambda each: each[0])
    for start, end in (*taken[first:last], (high + 1, inf)):
        if low < start and low < inf:
            yield n.Range(totals.span, *(None if abs(each) == inf else int(each) for each in (low, start - 1)))
        low = max(low, end + 1)


def _shared_help(shared: n.PickList | None) -> str:
    return f"The list `{shared.name.text}` stands by itself: write `amend list {shared.name.text}:`." if shared else ""


def _at_first_roll(lines: Lines, span: Span, change: Callable[[Any], Lines]) -> Lines:
    first = next((node for node in n.walk(lines) if isinstance(node, n.Roll | n.EveryoneRolls)), None)
    if first is None:
        help = "If it rolls in a procedure or another move, write a `rule` that runs `before roll` `in` this move."
        raise fault("unknown-name", "This move has no `roll` line of its own.", span, help)

    def holds_it(line: Any) -> bool:
        return line is first or (isinstance(line, n.Let) and first in n.walk(line.value))

    return n.rewrite(lines, lambda line: change(line) if holds_it(line) else None)


def _before(roll: Any, added: Lines) -> Lines:
    """Where everyone rolls in turn, the lines run before each one's roll."""
    if not (isinstance(roll, n.EveryoneRolls) and roll.body):
        return (*added, roll)
    count = roll.lines_before
    return (roll._replace(body=(*roll.body[:count], *added, *roll.body[count:]), amended=count + len(added)),)


def _in_place_of(old: Any, new: n.Roll) -> Any:
    """Where everyone rolled, everyone still does."""
    if isinstance(old, n.EveryoneRolls) and new.what:
        return old._replace(what=new.what, amended=old.lines_before)
    return new


def _replace_named(lines: Lines, name: n.Name, shape: type, new: Lines) -> Lines:
    # A stored value may become a worked-out one, and a question a `let`.
    shapes = (n.Let, n.Ask, d.Field) if shape in (n.Let, n.Ask, d.Field) else (shape,)
    lines = n.rewrite(lines, lambda line: _with_its_let(line, name)) if n.Let in shapes else lines
    named: list[Any] = [node for node in n.walk(lines) if isinstance(node, shapes)]
    matches = [node for node in named if node.name.key == name.key]
    if not matches:
        raise _missing(_PARTS[shape], name, [node.name.text for node in named])
    return n.rewrite(lines, lambda line: new if line in matches else None)


def _with_its_let(line: Any, name: n.Name) -> Lines | None:
    """Writes out the `let` that a block of `everyone ... rolls` implies for this name, so that it can be replaced."""
    if not (isinstance(line, n.EveryoneRolls) and line.body):
        return None
    if line.name and line.name.key == name.key:
        own = n.Let(line.span, line.name, n.Roll(line.span, line.what, n.Name(line.span, "roller", "roller")))
        return (_before(line, (own,))[0]._replace(what=line.name, name=None),)
    if name.key != "best" or line.has_own_best:
        return None
    return n.Let(line.span, name, n.Literal(line.span, None)), line._replace(has_own_best=True)


_Typed = TypeVar("_Typed", n.Ask, d.Field)


def _with_words(holder: _Typed, change: d.Change, book: Book) -> _Typed:
    inner = holder.type.item if isinstance(holder.type, n.Many) else holder.type
    shared = book.words_named_by(inner)
    if shared or not isinstance(inner, n.OneOf):
        help = f"Its words stand by themselves: write `amend words {shared.name.text}:`." if shared else ""
        raise fault("type-mismatch", f"`{holder.name.text}` has no `one of` to change.", change.span, help)
    inner = inner._replace(words=_with_word_change(inner.words, change))
    return holder._replace(type=holder.type._replace(item=inner) if isinstance(holder.type, n.Many) else inner)


def _with_word_change(words: tuple[n.Word, ...], change: d.Change) -> tuple[n.Word, ...]:
    def place_of(name: n.Name) -> int:
        keys = [word.name.key for word in words]
        if name.key not in keys:
            raise _missing("word", name, [word.name.text for word in words])
        return keys.index(name.key)

    if isinstance(change, d.RemovePart):
        place = place_of(change.name)
        if len(words) == 1:
            raise fault("type-mismatch", "This would leave no words at all.", change.span, "Add the new ones first.")
        return (*words[:place], *words[place + 1 :])
    assert isinstance(change, d.AddWord)
    position = change.position
    place = place_of(position.label) + (position.timing == "after") if position else len(words)
    return (*words[:place], change.word, *words[place:])
