"""Checks each `rule` and attaches it to what sets it off.

A rule that runs before or after something is checked once for each unit of that *host*, with the host's names in view.
Its body may reach new units, which may be hosts in turn, so rules are attached until no new unit appears. Whatever no
move or rule has reached is checked along the way, so that a fault in unused rules is still found.
"""

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.interpreter.model.types import ANY, NUMBER, describe
from movebook.interpreter.resolve.fitting import fit
from movebook.interpreter.resolve.names import field_names
from movebook.interpreter.resolve.scope import Resolver, RollView, Scope
from movebook.interpreter.resolve.statements import period


def check_rules(resolver: Resolver) -> None:
    around: dict[tuple[str, str], list[tuple[d.Rule, d.Around]]] = {}
    for rule in resolver.book.all(d.Rule):
        trigger = rule.trigger
        scope = resolver.bare_scope()
        moves = [scope.find(d.Move, title) for title in rule.moves]
        if not resolver.is_kind(rule.kind) or not all(moves):
            continue
        if isinstance(trigger, d.Whenever):
            _watch(resolver, rule, trigger)
        elif isinstance(trigger, d.AtEnd):
            units = [scope.unit.id for scope in _check_bodies(resolver, rule, None)]
            resolver.program.endings.setdefault(period(scope, trigger.period), []).extend(units)
        elif _has_host(scope, rule, trigger):
            around.setdefault((trigger.sort, trigger.name.key), []).append((rule, trigger))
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
            if rule.name.key not in attached:
                host = resolver.book.definitions[sort][key]
                _reach(resolver, host, trigger.name, resolver.kind_of_rule(rule), rule.span)
                attach_to_new_units()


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
            found = len(resolver.diagnostics)
            attempts = []
            for kind in resolver.program.kinds:
                _reach(resolver, line, line.name, kind, line.span)
                attempts.append(resolver.diagnostics[found:])
                del resolver.diagnostics[found:]
                if not any(each.code == "unknown-name" for each in attempts[-1]):
                    break
            lines = {node.span.line for node in n.walk(line) if hasattr(node, "span")} if attempts[0] else set()
            # Faults in what it calls show only in the first attempt that reaches them.
            elsewhere = [each for each in attempts[0] if each.line not in lines and len(attempts) > 1]
            resolver.diagnostics += min(attempts, key=len) + [each for each in elsewhere if each.code != "unknown-name"]


def _has_host(scope: Scope, rule: d.Rule, trigger: d.Around) -> bool:
    resolver, name = scope.resolver, trigger.name
    host = resolver.book.definitions[trigger.sort].get(name.key)
    if host is None:
        help = ""
        for sort in ("roll", "procedure", "move"):
            if name.key in resolver.book.definitions[sort]:
                help = f"Write `{trigger.timing} {sort}` before its name."
        if trigger.sort == "value" and (name.key in ("roll", "move") or name.key in resolver.every_band):
            rolls = sorted(resolver.book.all(d.RollDefinition), key=lambda roll: not roll.default)
            which = 'move "Title"' if name.key == "move" else f"roll {rolls[0].name.text if rolls else 'NAME'}"
            test = f" Then start its block with `if {name.text}:`." if name.key in resolver.every_band else ""
            message = f"A rule runs {trigger.timing} a roll, a move, a procedure or a value, given by its name."
            scope.report("unknown-name", message, name.span, f"Write `{trigger.timing} {which}`.{test}")
            return False
        what = "top-level `let` or `ask`" if trigger.sort == "value" else trigger.sort
        scope.unknown(what, name, resolver.book.names(trigger.sort), help)
        return False
    scope.refer(name.span, host.name.span)
    if trigger.sort == "value" and trigger.timing == "before":
        scope.report("type-mismatch", "A value has no `before`.", trigger.span, f"Write `after {name.text}`.")
    elif isinstance(host, d.Move) and resolver.kind_of(host) != resolver.kind_of_rule(rule):
        message = f'"{host.name.text}" is a move for another kind of sheet.'
        scope.report("type-mismatch", message, rule.span, "Leave out `for`.")
    else:
        return True
    return False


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
    if (kind.key, name.key) in resolver.derived_lines:
        help = "Watch a field that it is worked out from."
        scope.report("type-mismatch", f"`{name.text}` is worked out, so nothing ever changes it.", name.span, help)
    elif field is None:
        others = [other.name for other in resolver.program.kinds.values() if name.key in other.fields]
        help = f"For another kind of sheet, write `whenever {others[0]}.{name.text}`." if others else ""
        scope.unknown(f"field of a {kind.name}", name, field_names(scope, kind.key), help)
    elif field.shape.type.form not in ("number", "any"):
        message = f"`whenever` watches a number, but `{name.text}` is {describe(field.shape.type)}."
        scope.report("type-mismatch", message, name.span, "Test it with `if`, in a rule that runs `after` a move.")
    else:
        scope.refer(name.span, field.span)
        for inner in _check_bodies(resolver, rule, None):
            outer = Scope(resolver, inner.unit, inner.kind)
            inner.unit.threshold, inner.unit.falls = fit(outer, trigger.threshold, NUMBER), trigger.falls
            resolver.program.watchers.setdefault(field.key, []).append(inner.unit.id)


def _check_bodies(resolver: Resolver, rule: d.Rule, host: Scope | None) -> list[Scope]:
    """The rule's body, once for each move that it is `in`."""
    moves = [resolver.scopes[resolver.program.moves[key]] for key in dict.fromkeys(title.key for title in rule.moves)]
    return [_check_body(resolver, rule, host, move) for move in moves] or [_check_body(resolver, rule, host, None)]


def _check_body(resolver: Resolver, rule: d.Rule, host: Scope | None, move: Scope | None) -> Scope:
    unit = resolver.new_unit("rule", rule.name, rule.span, resolver.kind_of_rule(rule))
    unit.lasting, unit.within = rule.lasting, move.unit.key if move else None
    scope = Scope(resolver, unit, unit.kind, move=move)
    trigger = rule.trigger
    if isinstance(trigger, d.Whenever):
        scope.declare(n.Name(trigger.span, "excess", "excess"), NUMBER)
    elif isinstance(trigger, d.Around) and host:
        scope.timing = trigger.timing
        if host.unit.sort == "move":
            scope.move = host
        elif host.unit.sort == "roll":
            scope.host = host
        elif host.unit.sort == "procedure":
            parameters = {key: host.declared[key] for key in host.unit.parameters}
            scope.host = Scope(resolver, host.unit, host.kind, parameters)
    if scope.timing == "after" and scope.host and scope.host.unit.scoring:
        scope.roll = RollView(scope.host.unit.scoring.bands)
    elif scope.move and scope.move.first_roll and not (scope.timing == "before" and scope.move is host):
        scope.roll = scope.move.first_roll._replace(sites=())
    unit.body = scope.block(rule.body)
    return scope
