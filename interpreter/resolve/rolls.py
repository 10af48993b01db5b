"""Checks roll definitions, `roll` statements and the `on` blocks that read them."""

from bisect import bisect_left
from collections.abc import Iterator

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import title_key
from movebook.grammar.printer import expression_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Scoring
from movebook.interpreter.model.roll_rules import has_dice
from movebook.interpreter.model.types import ANY_ROLL, ANY_SHEET, NUMBER, Type, widened
from movebook.interpreter.resolve.calls import BUILT_IN, takes
from movebook.interpreter.resolve.fitting import condition, converted, fit
from movebook.interpreter.resolve.index import declared_band
from movebook.interpreter.resolve.names import is_in_view
from movebook.interpreter.resolve.scope import (
    EXPRESSIONS,
    STATEMENTS,
    UNITS,
    RollView,
    Scope,
    Typed,
    checks,
    either_roll,
    failed,
)

_FAR = float("inf")
# A `roll` line and what is known of its roll, or None if it has a fault.
_Checked = tuple[c.Roll, RollView] | None


@checks(UNITS, d.RollDefinition)
def _definition(scope: Scope, roll: d.RollDefinition) -> None:
    """Its statements run in order, with `total` among them; then its bands judge, and then its flags."""
    totals = [line for line in roll.lines if isinstance(line, d.Total)]
    for line in totals:
        if line is not next(other for other in totals if other.keyword == line.keyword):
            help = f"To change it in a house rule, write `replace {line.keyword}`."
            scope.report("duplicate", f"This roll already has a `{line.keyword}` line.", line.span, help)
    if not any(line.keyword == "total" for line in totals):
        scope.report("type-mismatch", "This roll has no total.", roll.span, "Add a line such as `total 2d6`.")
    body: list[c.Statement] = []
    for each in roll.lines:
        scope.keeps_dice = isinstance(each, d.Total) or (isinstance(each, n.Let) and each.value is not None)
        if isinstance(each, d.Total) and each.keyword == "total" and "total" not in scope.locals:
            body.append(c.Let(each.span, "total", "total", fit(scope, each.value, NUMBER)))
            scope.declare(n.Name(each.span, "total", "total"), NUMBER)
        elif not isinstance(each, d.Total | d.Band | d.Bonuses | d.BandsOf | n.On):
            body += scope.block([each])
            scope.open_blocks[-1].update(scope.locals)
    scope.keeps_dice = True
    judge = next((fit(scope, line.value, NUMBER) for line in totals if line.keyword != "total"), None)
    bands = _bands(scope, [line for line in roll.lines if isinstance(line, d.Band)])
    scope.keeps_dice = False
    own = [line for line in roll.lines if isinstance(line, n.On)]
    ons = tuple(on_block(scope, line, scope.roll, first=False) for line in own)
    scope.unit.body = tuple(body)
    follows, dice = tuple(_follows(scope.unit.body)), tuple(_dice_slots(scope, (*body, judge)))
    scope.unit.scoring = Scoring(judge, bands, _ladder(bands), follows, ons, dice)
    scope.unit.bonus_slot = _bonus_slot(scope, roll)


def _bonus_slot(scope: Scope, roll: d.RollDefinition) -> str | None:
    numbers = [each for each in roll.parameters if scope.declared[each.key].type.form in ("number", "any")]
    lines = [line for line in roll.lines if isinstance(line, d.Bonuses)]
    if not lines:
        return numbers[0].key if numbers and numbers[0] is roll.parameters[0] else "total"
    if len(lines) > 1:
        scope.report("duplicate", "This roll already says where bonuses go.", lines[1].span)
    target = lines[0].target
    if target and target.key != "total":
        if parameter := next((each for each in numbers if each.key == target.key), None):
            scope.refer(target.span, parameter.span)
        else:
            known = [*(each.text for each in numbers), "total"]
            scope.unknown("number among this roll's parameters", target, known)
    return target and target.key


def _dice_slots(scope: Scope, lines: tuple[c.Statement | c.Expression | None, ...]) -> Iterator[str]:
    """Where a roll keeps its dice: each `let` that throws some, and any that are thrown with no name."""
    for line in lines:
        thrown = [node for node in n.walk(line) if isinstance(node, c.Once) and has_dice(node)]
        binding = isinstance(line, c.Let) and scope.declared.get(line.slot)
        if thrown and binding and binding.type.form == "dice":
            yield binding.slot
        else:
            yield from (node.slot for node in thrown)


def _bands(scope: Scope, lines: list[d.Band]) -> dict[str, Band]:
    bands: dict[str, Band] = {}
    scope.roll = None
    for line in sorted(lines, key=lambda line: line.range is None):
        if line.range is None:
            scope.roll = RollView({key: band for key, band in bands.items() if not band.flag})
        if line.name.key in bands:
            help = "To change it, write `replace band`."
            scope.report("duplicate", f"This roll already has a band `{line.name.text}`.", line.name.span, help)
        bands[line.name.key] = declared_band(line, line.condition and condition(scope, line.condition))
    for line in (line for line in lines if line.beside):
        assert line.beside
        if not scope.has_band(line.beside.label, {k: b for k, b in bands.items() if not (b.flag or b.wins)}):
            bands[line.name.key] = bands[line.name.key]._replace(beside=None)
    scope.roll = RollView(bands)
    return bands


def _ladder(bands: dict[str, Band]) -> tuple[str, ...]:
    """The bands that `raise outcome` and `lower outcome` step through, worst first."""

    def ends(band: Band) -> tuple[float, float]:
        return -_FAR if band.low is None else band.low, _FAR if band.high is None else band.high

    plain = sorted(ends(band) for band in bands.values() if not (band.condition or band.wins))

    def is_hidden(band: Band) -> bool:
        """Whether narrower plain bands cover all of it."""
        low, high = ends(band)
        reached = low
        for place in range(bisect_left(plain, (low, -_FAR)), len(plain)):
            start, end = plain[place]
            if start > reached:
                break
            if end <= high and (start, end) != (low, high):
                if end == high:
                    return True
                reached = max(reached, end + 1)
        return False

    ranged = (band for band in bands.values() if not (band.flag or band.wins))
    steps = [band for band in ranged if band.condition or not is_hidden(band)]
    steps.sort(key=lambda band: (*ends(band), band.condition is not None))
    for band in (band for band in bands.values() if band.beside):
        # The band that it is beside may be made up of narrower ones, and then it goes past them all.
        low, high = ends(bands[str(band.beside)])
        within = [ends(bands[step.beside] if step.beside else step) for step in steps]
        places = [place for place, (start, end) in enumerate(within) if low <= start and end <= high]
        steps.insert(places[-1] + 1 if band.step > 0 else places[0], band)
    return tuple(band.key for band in steps)


def _follows(body: c.Block) -> Iterator[tuple[c.Let, frozenset[str]]]:
    """Each `let` that can be worked out again when a rule changes the roll, with the names that it reads."""
    changed = {
        node.target.slot
        for node in n.walk(body)
        if isinstance(node, c.Change | c.Reroll) and isinstance(node.target, c.Local)
    }
    for line in body:
        if isinstance(line, c.Let) and line.value and line.slot not in changed:
            yield line, frozenset(node.slot for node in n.walk(line.value) if isinstance(node, c.Local))


def _terms(node: n.Expression, sign: int = 1) -> list[tuple[int, n.Expression]]:
    if type(node) is n.Binary and node.operator in ("+", "-"):
        return _terms(node.left, sign) + _terms(node.right, sign if node.operator == "+" else -sign)
    if type(node) is n.Unary and node.operator != "not":
        return _terms(node.operand, sign if node.operator == "+" else -sign)
    return [(sign, node)]


def _sum(scope: Scope, node: n.Expression, roller: n.Expression | None) -> c.Terms:
    terms = [c.Term(sign, _label(term, roller), fit(scope, term, NUMBER)) for sign, term in _terms(node)]
    return c.Terms(node.span, tuple(terms))


def _label(term: n.Expression, roller: n.Expression | None) -> str:
    if isinstance(term, n.Of) and roller and expression_text(term.owner) == expression_text(roller):
        # The line already says who rolls.
        term = term.part
    return "" if isinstance(term, n.Literal) else expression_text(term.inner if isinstance(term, n.Bracketed) else term)


def _argument(scope: Scope, node: n.Expression, roller: n.Expression | None) -> Typed:
    if _terms(node)[0][1] is not node:
        return Typed(_sum(scope, node, roller), NUMBER)
    value = scope.expression(node)
    if value.type.form == "number" or value.type.stands_for_numbers:
        term = c.Term(1, _label(node, roller), converted(value, NUMBER) or value.code)
        return Typed(c.Terms(node.span, (term,)), NUMBER)
    return value


def roll_line(scope: Scope, node: n.Roll) -> _Checked:
    book, what = scope.resolver.book, node.what
    if isinstance(what, n.Binary) and what.operator in ("or", "is", "<", "<=", ">", ">="):
        scope.report("type-mismatch", "A roll gives a number, not a yes or no.", node.span, _how_to_roll_a_test(what))
        return None
    if what is None or node.is_default:
        return _default_roll(scope, node)
    if isinstance(what, n.Call) and (roll := book.find(d.RollDefinition, what.name.key)):
        return _named_roll(
            scope, node, roll, what.name, [_argument(scope, each, node.actor) for each in what.arguments]
        )
    if isinstance(what, n.Name) and not is_in_view(scope, what) and (roll := book.find(d.RollDefinition, what.key)):
        return _named_roll(scope, node, roll, what, [])
    if isinstance(what, n.Literal) and (table := book.find(d.Move, title_key(str(what.value)))) and table.is_table:
        scope.report("type-mismatch", "This is a table.", node.span, f"Write `roll on {expression_text(what)}`.")
        return None
    if isinstance(what, n.Call) and what.name.key not in (*BUILT_IN, "d") and not book.find(d.Procedure, what.name.key):
        scope.unknown("roll", what.name, [*book.names("roll"), *book.names("procedure")])
        return None
    return _plain_dice(scope, node, what)


def _default_roll(scope: Scope, node: n.Roll) -> _Checked:
    book = scope.resolver.book
    roll = next((each for each in book.all(d.RollDefinition) if each.default), None)
    bonus = Typed(_sum(scope, node.what, node.actor) if node.what else c.Const(node.span, 0), NUMBER)
    if roll:
        arguments = [bonus] if node.what or len(roll.parameters) == 1 else []
        return _named_roll(scope, node, roll, n.Name(node.span, roll.name.text, roll.name.key), arguments)
    if "default" not in book.unread:
        help = "Name the dice, as in `roll 2d6 + 1`, or start the file with `extends` and a game."
        scope.report("unknown-name", "These rules have no default roll.", node.span, help)
    return None


def _plain_dice(scope: Scope, node: n.Roll, what: n.Expression) -> _Checked:
    mark, found = len(scope.effects), len(scope.resolver.diagnostics)
    total = _sum(scope, what, node.actor)
    if len(scope.resolver.diagnostics) > found or scope.resolver.book.unread:
        return None
    if "throws" not in scope.effects[mark:]:
        scope.report("type-mismatch", "This roll throws no dice.", node.span, _how_to_throw(scope, what))
        return None
    for band in node.without:
        scope.unknown("band of plain dice", band, ())
    actor = node.actor and fit(scope, node.actor, ANY_SHEET)
    if not scope.unit.is_table:
        scope.does("changes")
    code = c.Roll(node.span, None, (total,), actor, frozenset(), [])
    return code, RollView({}, (code.readers,), line=code)


def _how_to_throw(scope: Scope, what: n.Expression) -> str:
    text = expression_text(what)
    if thrown := scope.thrown_in(what):
        return (
            f"`{thrown[0].text}` comes from dice that were thrown above, so compare `{text}` in an `if`. "
            f"Or, for `on` blocks, declare `roll NAME:` at the left edge, move the `let` lines under it, "
            f"end it with `total {text}`, and here write `roll NAME`."
        )
    return f"Write `roll + {text}` for the default roll, or name the dice: `roll 2d6 + {text}`."


def _how_to_roll_a_test(test: n.Binary) -> str:
    """For `roll +cool or +hard` and `roll d20 < skill`, which give a yes or no where a total is needed."""
    left, right = (expression_text(side).removeprefix("+") for side in (test.left, test.right))
    if test.operator == "or":
        return f"For the better of two, write `max({left}, {right})`. For a choice, `ask` for it on a line above."
    return f"Write `roll {expression_text(test.left)}`, and under it `if total {test.operator} {right}:`."


def _named_roll(scope: Scope, node: n.Roll, roll: d.RollDefinition, name: n.Name, arguments: list[Typed]) -> _Checked:
    scope.refer(name.span, roll.name.span)
    if not takes(scope, roll, name, len(arguments)):
        return None
    actor, kind = None, scope.kind
    if node.actor:
        sheet = scope.expression(node.actor)
        actor, kind = fit(scope, node.actor, ANY_SHEET), sheet.type.name if sheet.type.form == "sheet" else ""
    types = tuple([widened(argument.type) for argument in arguments])
    unit = scope.resolver.instance(roll, kind or scope.resolver.program.first_kind, types, node.span)
    scope.unit.links.add(unit.id)
    scope.does("throws", "changes", "you")
    if (bands := scope.resolver.bands.get(roll.name.key)) is None:
        lines = (line for line in roll.lines if isinstance(line, d.Band))
        bands = scope.resolver.bands[roll.name.key] = {line.name.key: declared_band(line) for line in lines}
    for band in node.without:
        scope.has_band(band, bands)
    without = frozenset([name.key for name in node.without])
    code = c.Roll(node.span, unit.id, tuple([argument.code for argument in arguments]), actor, without, [])
    return code, RollView(bands, (code.readers,), line=code)


@checks(STATEMENTS, n.Roll)
def _roll_statement(scope: Scope, node: n.Roll) -> c.Statement | c.Block | None:
    what, book = node.what, scope.resolver.book
    is_again = isinstance(what, n.Name) and what.key == "again" and not is_in_view(scope, what)
    if is_again and not (node.actor or node.without or book.find(d.RollDefinition, "again")):
        return _roll_again(scope, node)
    code, scope.roll = roll_line(scope, node) or (None, scope.resolver.any_roll)
    scope.first_roll = scope.first_roll or scope.roll
    return code and c.Do(node.span, code)


def _roll_again(scope: Scope, node: n.Roll) -> c.Statement | c.Block | None:
    scope.does("throws", "changes")
    span, host = node.span, scope.host
    if (
        scope.roll
        and scope.roll.line
        and not (scope.move and scope.move.first_roll and scope.roll.line is scope.move.first_roll.line)
    ):
        line = scope.roll.line
        return c.Keep(span, line, replaces=True) if isinstance(line, c.Roll) else line
    if host and host.unit.scoring and scope.timing == "after":
        slots = host.unit.scoring.dice
        return tuple(
            c.Reroll(span, c.Local(span, slot, "dice", "host"), "where", c.Const(span, True)) for slot in slots
        )
    help = "Write the `roll` line out again, and `keep` below it."
    message = "`roll again` needs one `roll` line above it in the same move, or a rule that runs `after roll`."
    scope.report("unknown-name", message, span, help)
    return None


@checks(EXPRESSIONS, n.Roll)
def _roll_value(scope: Scope, node: n.Roll, expected: Type | None) -> Typed:
    code, view = roll_line(scope, node) or (None, scope.resolver.any_roll)
    scope.kept_roll = either_roll(scope.kept_roll, view._replace(line=None))
    return Typed(code, ANY_ROLL) if code else failed(node.span)


@checks(STATEMENTS, n.Keep)
def _keep(scope: Scope, node: n.Keep) -> c.Keep | None:
    scope.does("changes")
    if node.value:
        value = fit(scope, node.value, ANY_ROLL)
        scope.roll = scope.kept_roll or scope.resolver.any_roll
    elif scope.roll:
        value = c.LatestRoll(node.span)
    else:
        scope.report("unknown-name", "There is no roll here to keep.", node.span, "Put `keep` after a `roll`.")
        return None
    scope.first_roll = either_roll(scope.first_roll, scope.roll)
    return c.Keep(node.span, value)


@checks(STATEMENTS, n.On)
def _on(scope: Scope, node: n.On) -> c.On:
    return on_block(scope, node, scope.first_roll if node.added else scope.roll, node.added)


def on_block(scope: Scope, node: n.On, roll: RollView | None, first: bool) -> c.On:
    if roll is None:
        help = "Put a `roll` line above it. A roll made inside another block is forgotten when that block ends."
        if scope.unit.plays:
            help = 'To read the roll of a played move, write `let result = play "..."`, then `keep result`.'
        if scope.unit.is_table:
            help = "In a table, leave out `on`, and write each row as in `1-3: Its text`."
        if not scope.resolver.book.unread:
            scope.report("unknown-name", "There is no roll here for this `on` block to read.", node.span, help)
        roll = scope.resolver.any_roll
    selectors = tuple([_selector(scope, each, roll) for each in node.selectors])
    reader = c.Reader(node.span, selectors, node.only, node.added)
    for site in roll.sites:
        site.append(reader)
    outer, scope.roll = scope.roll, roll
    body = scope.block(node.body)
    scope.roll = outer
    return c.On(node.span, reader, body, first)


def _is_percentile(roll: c.Roll | c.Block | None) -> bool:
    """Whether it is a d100 and nothing more, so that `00` can only mean 100."""
    match roll:
        case c.Roll(unit=None, arguments=(c.Terms(terms=(c.Term(value=c.Convert(value=c.Throw(die=die))),)),)):
            return die.faces == range(1, 101)
    return False


def _selector(scope: Scope, node: n.Name | n.Range, roll: RollView) -> c.Selector:
    if isinstance(node, n.Range):
        if node.low == node.high == 0 and node.span.end - node.span.column == 2 and _is_percentile(roll.line):
            return c.Selector(node.span, None, 100, 100)
        return c.Selector(node.span, None, node.low, node.high)
    help = "" if roll.bands else "Plain dice have no named bands. Write a range, such as `7-9` or `10+`."
    if not roll.bands and any(each.default for each in scope.resolver.book.all(d.RollDefinition)):
        help += " Or leave the dice out, as in `roll + 1`, to use the game's own roll and its bands."
    scope.has_band(node, roll.bands, help)
    return c.Selector(node.span, node.key)
