"""Checks each `rule` and attaches it to what sets it off.

A rule that runs before or after something is checked once for each unit of that *host*, with the host's names in view.
Its body may reach new units, which may be hosts in turn, so rules are attached until no new unit appears. Whatever no
move or rule has reached is checked along the way, so that a fault in unused rules is still found.
"""

from collections.abc import Iterator, Sequence

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import is_phrase, is_private
from movebook.grammar.diagnostic import Span
from movebook.interpreter.model import code as c
from movebook.interpreter.model.types import ANY, NUMBER, describe, sheet_of, widened
from movebook.interpreter.resolve.allowances import allowance
from movebook.interpreter.resolve.fitting import condition, fit
from movebook.interpreter.resolve.names import field_names
from movebook.interpreter.resolve.scope import Binding, Resolver, RollView, Scope
from movebook.interpreter.resolve.statements import period


def check_rules(resolver: Resolver) -> None:
    around: dict[tuple[str, str], list[tuple[d.Rule, d.Around]]] = {}
    scope = resolver.bare_scope()
    for rule in resolver.book.all(d.Rule):
        trigger = rule.trigger
        moves, during = (
            _moves(scope, rule.moves, "in" in rule.may_lack),
            _moves(scope, rule.during, "during" in rule.may_lack),
        )
        if rule.kind and rule.kind.key in {"everyone", "everybody", "all"} - resolver.program.kinds.keys():
            scope.unknown("kind of sheet", rule.kind, (), f"Write `for every {resolver.program.first_kind}`.")
            continue
        if not resolver.is_kind(rule.kind) or moves is None or during is None:
            continue
        if (moves, during) != (rule.moves, rule.during):
            rule = rule._replace(moves=moves, during=during)
        for title in rule.ahead_of:
            if other := resolver.book.find(d.Rule, title.key):
                scope.refer(title.span, other.name.span)
        if isinstance(trigger, d.Whenever):
            _watch(resolver, rule, trigger)
        elif isinstance(trigger, d.AtEnd | d.AtStart):
            units = [scope.unit.id for scope in _check_bodies(resolver, rule, None)]
            timed = resolver.program.endings if isinstance(trigger, d.AtEnd) else resolver.program.beginnings
            timed.setdefault(period(scope, trigger.period), []).extend(units)
        else:
            for each in _triggers(scope, trigger):
                if sort := _sort_of_host(scope, rule, each):
                    single = rule if each is trigger else rule._replace(trigger=each)
                    around.setdefault((sort, each.name.key), []).append((single, each))
    attached: set[str] = set()
    done = 0

    def attach_to_new_units() -> None:
        nonlocal done
        while done < len(resolver.program.units):
            host = resolver.program.units[done]
            done += 1
            for rule, trigger in around.get((host.sort, host.key), ()):
                if host.kind == resolver.kind_of_rule(rule) and host.id in resolver.scopes:
                    attached.add(rule.name.key)
                    units = [scope.unit.id for scope in _check_bodies(resolver, rule, resolver.scopes[host.id])]
                    (host.before if trigger.timing == "before" else host.after).extend(units)

    attach_to_new_units()
    _check_unreached(resolver)
    attach_to_new_units()
    for (sort, key), rules in around.items():
        for rule, trigger in rules:
            if rule.name.key not in attached and sort != "derived":
                host = resolver.book.definitions[sort][key]
                _reach(resolver, host, trigger.name, resolver.kind_of_rule(rule), rule.span)
                attach_to_new_units()


def _moves(scope: Scope, titles: tuple[n.Name, ...], may_lack: bool) -> tuple[n.Name, ...] | None:
    """Those of these moves that the game has. It is None if one is wrongly missing, or if `any of` finds none."""
    if not titles:
        return ()
    present = tuple(
        each for each in _with_twins(scope, titles) if not may_lack or scope.resolver.book.find(d.Move, each.key)
    )
    found = [scope.find(d.Move, title) for title in present]
    return present if all(found) and present else None


def _with_twins(scope: Scope, titles: tuple[n.Name, ...]) -> Iterator[n.Name]:
    """A title that several playbooks use means each of their moves, unless it is given in full."""
    for title in titles:
        moves = scope.resolver.moves_titled.get(title.key, ())
        yield from [title._replace(key=move.name.key) for move in moves] or [title]


def _triggers(scope: Scope, trigger: d.Around | d.AroundAny) -> list[d.Around]:
    if isinstance(trigger, d.Around):
        if trigger.sort != "move":
            return [trigger]
        return [trigger._replace(name=name) for name in _with_twins(scope, (trigger.name,))]
    titles = {title.key: title for title in _moves(scope, trigger.moves, may_lack=True) or ()}
    return [d.Around(trigger.span, trigger.timing, "move", title) for title in titles.values()]


def _reach(resolver: Resolver, line: d.Definition, name: n.Name, kind: str, span: Span) -> None:
    """Checks a definition as if a sheet of this kind used it, with arguments of any type."""
    if isinstance(line, d.Procedure | d.RollDefinition):
        resolver.instance(line, kind, (ANY,) * len(line.parameters), span)
    elif isinstance(line, n.Let | n.Ask):
        resolver.value(name, kind)


def _check_unreached(resolver: Resolver) -> None:
    """Checks what nothing uses as if the first kind acted, or another kind if that fits better."""
    reached = {key for key, _ in resolver.program.values}
    for sort in ("value", "roll", "procedure"):
        for line in resolver.book.definitions[sort].values():
            if line.name.key in reached if sort == "value" else (type(line), line.name.key) in resolver.instances:
                continue
            # A house rule may take away what one of these needs, and its author cannot remove or mend it.
            file, key = resolver.book.files[line.span.file], line.name.key
            if file.is_shipped and not file.is_root and (is_phrase(key) or is_private(key)):
                continue
            found = len(resolver.diagnostics)
            attempts = []
            for kind in [key for key, each in resolver.program.kinds.items() if not each.for_each]:
                _reach(resolver, line, line.name, kind, line.span)
                attempts.append(resolver.diagnostics[found:])
                del resolver.diagnostics[found:]
                if not any(each.code == "unknown-name" for each in attempts[-1]):
                    break
            lines = {node.span.line for node in n.walk(line) if hasattr(node, "span")} if attempts[0] else set()
            # Faults in what it calls show only in the first attempt that reaches them.
            elsewhere = [each for each in attempts[0] if each.line not in lines and len(attempts) > 1]
            resolver.diagnostics += min(attempts, key=len) + [each for each in elsewhere if each.code != "unknown-name"]


def _sort_of_host(scope: Scope, rule: d.Rule, trigger: d.Around) -> str | None:
    """The sort of the units that the rule is around. It is None, with a finding, if it can be around none."""
    resolver, name = scope.resolver, trigger.name
    host, sort_found = resolver.book.definitions[trigger.sort].get(name.key), trigger.sort
    kind = resolver.program.kinds[resolver.kind_of_rule(rule)]
    if host is None and trigger.sort == "value":
        host, sort_found = resolver.derived_lines.get((kind.key, name.key)), "derived"
    if host is None and is_phrase(name.key):
        help, known = "Write it as it is declared, with a name in each slot.", resolver.book.wordings()
        if name.text.lower().split()[0] == "roll":
            rolls = sorted(resolver.book.all(d.RollDefinition), key=lambda roll: not roll.default)
            help, known = f"For a roll, write `{trigger.timing} roll {rolls[0].name.text if rolls else 'NAME'}`.", []
        scope.unknown("phrase", name, known, help)
        return None
    if host is None:
        help = ""
        if trigger.sort == "value" and name.key in kind.fields:
            help = f"It is a stored field. Add `let full_{name.text} = {name.text}` to the sheet, and change that."
        elif other := next((owner for owner, key in resolver.derived_lines if key == name.key), None):
            help = f"It belongs to another kind of sheet. Add `for {other}`."
        for sort in ("roll", "procedure", "move"):
            if name.key in resolver.book.definitions[sort]:
                help = f"Write `{trigger.timing} {sort}` before its name."
        if trigger.sort == "value" and (name.key in ("roll", "move") or name.key in resolver.every_band):
            rolls = sorted(resolver.book.all(d.RollDefinition), key=lambda roll: not roll.default)
            which = 'move "Title"' if name.key == "move" else f"roll {rolls[0].name.text if rolls else 'NAME'}"
            test = f" Then start its block with `if {name.text}:`." if name.key in resolver.every_band else ""
            message = f"A rule runs {trigger.timing} a roll, a move, a procedure or a value, given by its name."
            help = f"In place of `{trigger.timing} {name.text}`, write `{trigger.timing} {which}`.{test}"
            scope.report("unknown-name", message, name.span, help)
            return None
        what = "top-level `let` or `ask`" if trigger.sort == "value" else trigger.sort
        scope.unknown(what, name, resolver.book.names(trigger.sort), help)
        return None
    scope.refer(name.span, host.name.span)
    if trigger.sort == "value" and trigger.timing == "before":
        scope.report("type-mismatch", "A value has no `before`.", trigger.span, f"Write `after {name.text}`.")
    elif isinstance(host, d.Move) and resolver.kind_of(host) != resolver.kind_of_rule(rule):
        message = f'"{host.name.text}" is a move for another kind of sheet.'
        scope.report("type-mismatch", message, rule.span, "Leave out `for`.")
    else:
        return sort_found
    return None


def _watch(resolver: Resolver, rule: d.Rule, trigger: d.Whenever) -> None:
    scope, path = resolver.bare_scope(), trigger.field
    if isinstance(path, n.Member) and not isinstance(path.owner, n.Name):
        help = "Name the kind of sheet and its field, as in `whenever ship.supplies falls to 0`."
        scope.report("unknown-name", "`whenever` watches one field.", path.span, help)
        return
    owner = path.owner if isinstance(path, n.Member) else None
    if isinstance(owner, n.Name) and owner.key != "you" and not resolver.is_kind(owner):
        return
    name = path.name if isinstance(path, n.Member) else path
    assert isinstance(name, n.Name)
    kind = resolver.program.kinds[resolver.kind_of_rule(rule)]
    field = kind.fields.get(name.key)
    tie = resolver.program.kinds.get(field.entry_kind or "") if field else None
    other = tie.for_each if tie else None
    if (kind.key, name.key) in resolver.derived_lines:
        help = "Watch a field that it is worked out from."
        scope.report("type-mismatch", f"`{name.text}` is worked out, so nothing ever changes it.", name.span, help)
    elif field is None:
        others = [other.name for other in resolver.program.kinds.values() if name.key in other.fields]
        help = f"For another kind of sheet, write `whenever {others[0]}.{name.text}`." if others else ""
        scope.unknown(f"field of a {kind.name}", name, field_names(scope, kind.key), help)
    elif field.shape.type.form not in ("number", "any") and not other:
        message = f"`whenever` watches a number, but `{name.text}` is {describe(field.shape.type)}."
        scope.report("type-mismatch", message, name.span, "Test it with `if`, in a rule that runs `after` a move.")
    else:
        scope.refer(name.span, field.span)
        for inner in _check_bodies(resolver, rule, None, other):
            outer = Scope(resolver, inner.unit, inner.kind)
            inner.unit.threshold, inner.unit.falls = fit(outer, trigger.threshold, NUMBER), trigger.falls
            resolver.program.watchers.setdefault(field.key, []).append(inner.unit.id)


def _check_bodies(resolver: Resolver, rule: d.Rule, host: Scope | None, other: str | None = None) -> list[Scope]:
    """The rule's body, once for each move that it is `in`. `other` is the kind that a watched number is kept for."""
    moves = [resolver.scopes[resolver.program.moves[key]] for key in dict.fromkeys(title.key for title in rule.moves)]
    each_move: Sequence[Scope | None] = moves or [None]
    return [_check_body(resolver, rule, host, move, other) for move in each_move]


def _check_body(resolver: Resolver, rule: d.Rule, host: Scope | None, move: Scope | None, other: str | None) -> Scope:
    # Rules in abilities may share a title, and are then switched on and counted together.
    name = n.Name(rule.name.span, rule.name.text, rule.name.key.rstrip("#"))
    unit = resolver.new_unit("rule", name, rule.span, resolver.kind_of_rule(rule))
    unit.written_key = rule.name.key
    unit.lasting, unit.within = rule.lasting, move.unit.key if move else None
    unit.optional, unit.ahead_of = rule.optional, frozenset(title.key for title in rule.ahead_of)
    if rule.optional:
        resolver.program.toggles[unit.key] = unit.name
    unit.during = frozenset(title.key for title in rule.during) or None
    scope = Scope(resolver, unit, unit.kind, move=move)
    _tie_to_ability(scope, rule)
    trigger = rule.trigger
    if isinstance(trigger, d.Whenever):
        scope.declare(n.Name(trigger.span, "excess", "excess"), NUMBER)
        if other:
            scope.declare(n.Name(trigger.span, "other", "other"), sheet_of(other))
    elif isinstance(trigger, d.Around) and host:
        scope.timing = trigger.timing
        if host.unit.sort == "move":
            scope.move = host
        elif host.unit.sort == "roll":
            scope.host = host
        elif host.unit.sort == "procedure":
            parameters = {key: host.declared[key] for key in host.unit.parameters}
            if trigger.slots:
                pairs = zip(trigger.slots, parameters.values(), strict=False)
                parameters = {slot.key: each._replace(span=slot.span, name=slot.text) for slot, each in pairs}
            scope.host = Scope(resolver, host.unit, host.kind, parameters)
        elif host.unit.sort == "derived":
            so_far = Binding(trigger.name.span, host.unit.key, host.unit.name, widened(host.unit.result))
            scope.host = Scope(resolver, host.unit, host.kind, {host.unit.key: so_far})
    if scope.timing == "after" and scope.host and scope.host.unit.scoring:
        scope.roll = RollView(scope.host.unit.scoring.bands)
    elif scope.move and scope.move.first_roll and not (scope.timing == "before" and scope.move is host):
        scope.roll = scope.move.first_roll._replace(sites=())
    unit.body = _body(scope, rule)
    unit.allowance = rule.uses and allowance(scope, unit.name, rule.uses)
    does_more = rule.optional or not unit.effects.isdisjoint(("asks", "throws", "changes"))
    if scope.host and scope.host.unit.sort == "derived" and does_more:
        message = f"`{scope.host.unit.name}` is worked out on every read, so this rule can do nothing but change it."
        help = "It cannot ask, throw dice, change a field or be optional. Test fields with `if`."
        scope.report("type-mismatch", message, rule.span, help)
    return scope


def _tie_to_ability(scope: Scope, rule: d.Rule) -> None:
    """A lasting rule works for whoever is given it, so it needs no ability."""
    book, unit = scope.resolver.book, scope.unit
    holder = None if rule.lasting else book.holder(rule.owner)
    if holder is None:
        if rule.facing:
            help = "Move it into an `ability` of the sheet that is faced."
            scope.report("type-mismatch", "Only a rule in an ability can be for those who face it.", rule.span, help)
        return
    unit.ability, kind = rule.owner, book.kind_of(holder)
    if rule.facing and rule.for_every:
        help = "Leave out `every`, or `for those who face it`."
        scope.report("type-mismatch", "A rule cannot be for every sheet and only for some.", rule.span, help)
    if rule.facing or rule.for_every or kind != unit.kind:
        is_entry = scope.resolver.is_ready_made(holder) and kind in scope.resolver.holding_kinds
        unit.holder = "any" if rule.for_every else "faces" if rule.facing else "owns" if is_entry else "the"
        unit.holder_kind = kind
        scope.declare(n.Name(rule.span, "holder", "holder"), sheet_of(kind))


def _body(scope: Scope, rule: d.Rule) -> c.Block:
    if not rule.optional:
        guarded = n.If(rule.span, (n.Branch(rule.span, rule.condition, rule.body),))
        return scope.block((guarded,) if rule.condition else rule.body)
    mark = len(scope.effects)
    test = rule.condition and condition(scope, rule.condition)
    if rule.condition and "throws" in scope.effects[mark:]:
        help = "Throw them in the rule's block, with an `if` there."
        scope.report("type-mismatch", "Whether a rule is on offer cannot depend on dice.", rule.condition.span, help)
    with scope.local_names():
        price = scope.block(rule.price.body) if rule.price else ()
    return (c.Toggle(rule.span, test, price), *scope.block(rule.body))
