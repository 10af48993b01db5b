"""Walks the lines of a block, and gives each its wording."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest

from movebook.cli.handout import bookkeeping, branches, choices, questions
from movebook.cli.handout.calls import given, passed
from movebook.cli.handout.conditions import condition
from movebook.cli.handout.effects import cleared, effect
from movebook.cli.handout.index import Change, Index, Line, entry_id, outline
from movebook.cli.handout.items import Item, length, texts, under, with_cases_apart, with_questions_joined
from movebook.cli.handout.scope import CALLS_DEEP, THAT_NUMBER, Meaning, Scope, is_none, type_name
from movebook.cli.handout.text import (
    bare,
    capitalised,
    house,
    is_plural,
    local,
    sentence,
    targets,
    the,
    without_article,
)
from movebook.cli.handout.values import meaning_of, named, prose, value, word
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import listed

# A procedure or a `let` that takes no more characters than this is told where it is used, and not named.
_SHORT_PROCEDURE = 110
_SHORT_VALUE = 60
# However short, what would take this many characters over all its uses is named.
_REFRAIN = 300
_PASSES = 4
_SINGULAR = {"start as": "starts as", "are": "is"}


class Teller:
    """Words blocks, and remembers how long each procedure is to tell."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._procedures: dict[str, list[Item] | None] = {}
        self._depth = 0

    def whole(self, scope: Scope, tell: Callable[[Scope], list[Item]]) -> list[Item]:
        """Tells a definition again until each of its own names that the wording uses is explained."""
        for _ in range(_PASSES):
            items = tell(replace(scope, names=dict(scope.names)))
            needed = scope.needed | frozenset(targets(texts(items), "local"))
            if needed == scope.needed:
                break
            scope = replace(scope, needed=needed)
        return items

    def scope_of(self, definition: d.Definition) -> Scope:
        kind = definition.kind.key if isinstance(definition, d.Move | d.Rule) and definition.kind else ""
        scope = Scope(self.index, kind or next(iter(self.index.fields), ""), list(n.walk(definition)))
        scope.house_rule = self.index.house_rule(definition.span)
        return scope

    def procedure(self, procedure: d.Procedure) -> list[Item] | None:
        """As told on its own. None for one that calls itself, or lies too deep to judge."""
        key = procedure.name.key
        if key not in self._procedures and self._depth < CALLS_DEEP * 2:
            self._procedures[key] = None
            self._depth += 1
            scope = replace(
                self.scope_of(procedure), names=self.parameters(procedure), in_procedure=True, calling=(key,)
            )
            self._procedures[key] = self.whole(
                scope, lambda fresh: self.block(fresh, self.lines(fresh, procedure).inner)
            )
            self._depth -= 1
        return self._procedures.get(key)

    def lines(self, scope: Scope, definition: d.Definition) -> Line:
        if isinstance(definition, d.Move | d.Procedure | n.Let) and not self.index.full:
            return outline(definition._replace(body=bookkeeping.on_a_full_sheet(scope, definition.body)))
        return outline(definition)

    def parameters(self, procedure: d.Procedure) -> dict[str, Meaning]:
        """A parameter that is ever given `you` or `outcome` is spoken of as that."""
        names = {}
        for place, parameter in enumerate(procedure.parameters):
            arguments = (
                argument for call in self.index.calls[procedure.name.key] for argument in call[place : place + 1]
            )
            passed = {argument.key for argument in arguments if isinstance(argument, n.Name)}
            text = "the result" if "outcome" in passed else f"the {self.index.spelled(parameter.text)}"
            is_you = ("you" in passed and parameter.key not in self.index.fields) or parameter.key == "who"
            names[parameter.key] = Meaning("you" if is_you else text)
        return names

    def block(self, scope: Scope, lines: list[Line]) -> list[Item]:
        says = [prose(scope, text) for line in lines if isinstance(line.node, n.Say) for text in line.node.lines]
        scope = replace(scope, said=(*scope.said, " ".join(says)) if says else scope.said)
        items: list[Item] = []
        has_returned = False
        for group in _grouped(lines if self.index.full else _without_renewals(lines)):
            source = self.index.house_rule(group[0].node.span)
            inner = scope if source == scope.house_rule else replace(scope, house_rule=source, said=())
            hint = self.index.hint(group[0].node) if len(group) == 1 else None
            told = self._tell(inner, group)
            if has_returned and told and isinstance(group[0].node, n.Return):
                told = [told[0]._replace(text=f"otherwise, {told[0].text}")]
            has_returned = bool(told) and all(
                line.inner and isinstance(line.inner[-1].node, n.Return) for line in group
            )
            if hint is not None:
                told = [_hinted(scope, group[0].node, hint)] if hint else []
            for item in map(_as_house_rule, told) if source and source != scope.house_rule else told:
                if item not in items[-1:] or item.kind == "clause":
                    items.append(item)
        return with_cases_apart(with_questions_joined(items))

    def _tell(self, scope: Scope, lines: list[Line]) -> list[Item]:
        node = lines[0].node
        match node:
            case n.Prose():
                return []
            case n.Say():
                if not scope.shows_all and bookkeeping.is_readout(scope, node):
                    return []
                text = capitalised(" ".join(prose(scope, line) for line in node.lines))
                return [Item("option", text[2:]) if text.startswith("• ") else Item("sentence", text)] if text else []
            case n.Ask():
                return self._ask(scope, node)
            case n.Let():
                return self._let(scope, lines[0])
            case n.Branch():
                return branches.branches(self, scope, lines)
            case n.On():
                return branches.band(self, scope, lines[0])
            case n.ForEach() | n.Repeat():
                return branches.loop(self, scope, lines[0])
            case n.Choose():
                return choices.choose(self, scope, lines[0])
            case n.Option():
                return choices.option(self, scope, lines[0])
            case n.PickList():
                return choices.own_list(self, scope, lines[0])
            case n.Do():
                return self._do(scope, node)
            case n.Refuse():
                return self._refuse(scope, lines[0])
            case n.Clear():
                return [Item("clause", f"clear {listed((cleared(scope, line.node) for line in lines), 'and')}")]
        return self._effect(scope, node)

    def _effect(self, scope: Scope, node: n.Statement) -> list[Item]:
        target = getattr(node, "target", None)
        meaning = scope.names.get(target.key) if isinstance(target, n.Name) else None
        if isinstance(node, n.Add) and node.name:
            scope.names[node.name.key] = Meaning(word(scope, node.value))
        if not scope.shows_all:
            is_unused = meaning and meaning.is_own and isinstance(target, n.Name) and target.key not in scope.needed
            is_reset = meaning and isinstance(node, n.Set) and is_none(node.value)
            if is_unused or is_reset or bookkeeping.keeps_records(scope, node):
                return []
        text = effect(scope, node)
        return [Item("clause", text)] if text else []

    def _ask(self, scope: Scope, node: n.Ask) -> list[Item]:
        key, name = node.name.key, self.index.spelled(node.name.text)
        is_plain = type_name(node) == "yes/no" or (type_name(node) == "number" and not node.prompt and not node.who)
        items = questions.question(scope, node)
        text = local(key, name if is_plain else the(name))
        if type_name(node) == "from" and key.endswith(("ed", "ing")):
            text = f"the {name} one{'s' * getattr(node.type, 'many', False)}"
        if isinstance(node.unasked, n.Name) and node.unasked.key in (*self.index.book.roles, "you"):
            text += f" (normally {value(scope, node.unasked)})"
        if items and node.prompt and questions.is_used_at_once(scope, node):
            text = THAT_NUMBER
        scope.names[key] = Meaning(text, ask=node)
        return items

    def _let(self, scope: Scope, line: Line) -> list[Item]:
        """A short value is told where it is used, unless it or what it reads is changed on the way."""
        node, key = line.node, line.node.name.key
        name = the(self.index.spelled(node.name.text))
        later = [each for each in scope.nodes if isinstance(each, Change | n.Do) and each.span > node.span]
        changed = self._changed_by(later) | (self.index.set_by_rules & {key})
        text = value(scope, node.value) if node.value else ""
        parts = list(n.walk(node.value))
        acts = any(isinstance(each, n.Roll | n.Play) for each in parts)
        throws = any(isinstance(each, n.Throw) for each in parts)
        calls = isinstance(node.value, n.Call) and self.index.book.find(d.Procedure, node.value.name.key)
        is_test = text.startswith("whether ")
        is_steady = key not in changed and not any(isinstance(each, n.Name) and each.key in changed for each in parts)
        is_short = 0 < len(bare(text)) <= _SHORT_VALUE * (2 if is_test else 1)
        if is_short and is_steady and not (acts or throws or calls):
            scope.names[key] = meaning_of(scope, node.value, text)
            return []
        returned = bookkeeping.sole_return(scope, node.body)
        text, body = (value(scope, returned), []) if returned else (text, self.block(scope, line.inner))
        scope.names[key] = Meaning(local(key, without_article(name) if is_test else name), is_own=True)
        if acts or throws:
            called = f", and call that {name}" if name != "the result" else ""
            return [Item("clause", f"{'' if acts else 'roll '}{text}{called}")]
        if not scope.index.full and (key not in scope.needed or (calls and self.only_looks_up(calls))):
            return []
        if body:
            return [under("case", sentence(f"for {name}:"), body)]
        if key in changed and not scope.index.full and isinstance(node.value, n.Literal) and not node.value.value:
            return []
        verb = "start as" if key in changed else "are"
        return [Item("sentence", sentence(f"{name} {verb if is_plural(name) else _SINGULAR[verb]} {text}"))]

    def _changed_by(self, nodes: Sequence[object]) -> set[str]:
        """The names that these lines change, themselves or through the procedures that they call."""
        called = (self.index.book.find(d.Procedure, node.name.key) for node in nodes if isinstance(node, n.Do))
        fields = [node for each in called if each for node in self.index.reached(each)]

        def names(lines: Sequence[object]) -> set[str]:
            targets = (bookkeeping.target_name(line.target) for line in lines if isinstance(line, Change))
            return {target.key for target in targets if target}

        return names(nodes) | (names(fields) & self.index.any_field.keys())

    def only_looks_up(self, procedure: d.Procedure) -> bool:
        """Whether it only finds or makes the entry that the player means."""
        reached = self.index.reached(procedure)
        asks = [node for node in reached if isinstance(node, n.Ask)]
        is_of_things = any(type_name(ask) in ("from", "text", "many") for ask in asks)
        return bookkeeping.only_asks(procedure.body) or (
            is_of_things and any(isinstance(node, n.Return) and node.value for node in n.walk(procedure))
        )

    def _do(self, scope: Scope, node: n.Do) -> list[Item]:
        procedure = self.index.book.find(d.Procedure, node.name.key)
        if procedure is None:
            return []
        key, is_watched = procedure.name.key, entry_id(procedure) in self.index.rules
        hint = self.index.hint(procedure)
        alone = self.procedure(procedure) if hint is None else [Item("sentence", hint)] * bool(hint)
        is_short = alone is not None and length(alone) <= _SHORT_PROCEDURE and not any(item.children for item in alone)
        if not scope.shows_all and bookkeeping.is_call_said(scope, node, procedure, is_short):
            return []
        is_watched = is_watched and any(
            self.index.house_rule(rule.span) for rule in self.index.rules[entry_id(procedure)]
        )
        uses = len(self.index.calls[key])
        is_refrain = not procedure.parameters and uses * length(alone or ()) > _REFRAIN
        is_told_here = alone is not None and ((is_short and not is_refrain) or uses == 1) and not is_watched
        # An argument told in place would be read anew at each use, so it must not be one that could differ.
        changed = self._changed_by([node])
        is_unsteady = any(
            isinstance(each, n.Throw) or (isinstance(each, n.Name) and each.key in changed and scope.own_field(each))
            for each in n.walk(node.arguments)
        )
        is_told_here = is_told_here and not (is_unsteady and len(procedure.body) > 1)
        if not is_told_here or key in scope.calling or len(scope.calling) >= CALLS_DEEP:
            return [Item("clause", named(scope, procedure) + given(scope, procedure, node.arguments))]
        if not alone or hint:
            return alone or []
        names = passed(scope, procedure, node.arguments)
        nodes = [*n.walk(procedure), *(each for each in scope.nodes if isinstance(each, n.Option | n.Roll))]
        inner = replace(scope, names=names, nodes=nodes, in_procedure=True, calling=(*scope.calling, key))
        return self.block(inner, self.lines(inner, procedure).inner)

    def _refuse(self, scope: Scope, line: Line) -> list[Item]:
        test = line.node.condition
        if test is None:
            return [Item("clause", "you cannot do this")]
        is_guard = bookkeeping.is_presence(scope, test) or any(
            isinstance(each, n.Member | n.Where) or (isinstance(each, n.Name) and each.key == "you")
            for each in n.walk(test)
        )
        return (
            []
            if is_guard and not scope.shows_all
            else [Item("clause", f"you cannot do this if {condition(scope, test)}")]
        )


def _hinted(scope: Scope, node: object, hint: str) -> Item:
    if isinstance(node, n.On):
        return Item("band", f"{branches.band_lead(scope, node)} {hint}")
    return Item("option" if isinstance(node, n.Option) else "sentence", hint)


def _without_renewals(lines: list[Line]) -> list[Line]:
    """A lasting rule is cleared just before it is given only so that it is not held twice."""

    def renews(line: Line, below: Line | None) -> bool:
        match line.node, below and below.node:
            case n.Clear(target=n.Literal(value=title)), n.Give(title=given_title):
                return title == given_title.text
        return False

    return [line for line, below in zip_longest(lines, lines[1:]) if not renews(line, below)]


def _grouped(lines: list[Line]) -> list[list[Line]]:
    """Each line by itself, but an `if` with its `else` lines, and a run of `clear` lines from one file together."""
    groups: list[list[Line]] = []
    for line in lines:
        last = groups[-1][-1].node if groups else None
        clears = isinstance(line.node, n.Clear) and isinstance(last, n.Clear) and last.span.file == line.node.span.file
        if clears or (isinstance(line.node, n.Branch) and line.text.startswith("else")):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _as_house_rule(item: Item) -> Item:
    if item.kind == "clause":
        return Item("sentence", house(sentence(item.text)), item.children)
    return item._replace(text=house(item.text))
