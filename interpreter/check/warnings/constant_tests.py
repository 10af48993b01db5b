"""Warnings about conditions that always come out the same way."""

from collections.abc import Iterator
from functools import partial

from movebook.grammar.diagnostic import Span
from movebook.grammar.names import fold, suggest
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.conditions import Conditions, expression_key
from movebook.interpreter.check.logic import Claim, can_hold, negated, rules_out
from movebook.interpreter.check.outline import Outline, Place, Test, find_in, whole_number
from movebook.interpreter.check.survey import Finding, Slot, Survey, Verdicts
from movebook.interpreter.model import code as c
from movebook.interpreter.model.types import YES_NO

# ------------------------------------------------------------ constant-test

# Whether a comparison holds, why it cannot do otherwise, and what to write instead.
_Constant = tuple[bool, str, str]
# Each `else if` is one more guard on those below it, so following them all would be quadratic.
_MOST_GUARDS = 12
_COMPARISONS = (*ns.COMPARISONS, "is none")
_EMPTY = {"text": '""', "number": "0", "yes/no": "no"}


def constant_test(survey: Survey) -> Iterator[Finding]:
    """Finds tests that come out the same way whatever happens in play."""
    judge = partial(_constant_in, Conditions.of(survey, overestimate=True))
    return survey.true_of_every_use(judge, lambda outline: outline.operations or outline.tests)


def _constant_in(conditions: Conditions, outline: Outline) -> Verdicts:
    survey = conditions.survey
    # `is not` is a `not` around an `is`, and the two share a span.
    negations = {node.span for node, _ in outline.operations if node.name == "not"}
    found: dict[Span, Finding | None] = {}
    for node, place in outline.operations:
        if node.name in _COMPARISONS and survey.is_own(node.span):
            found[node.span] = None
            if verdict := _comparison(conditions, node, place, "is not" if node.span in negations else "is"):
                holds, reason, help = verdict
                how_often = "always" if holds != (node.span in negations) else "never"
                found[node.span] = Finding(f"This {how_often} holds: {reason}.", node.span, help)
    lines = {span.line for span, finding in found.items() if finding}
    for test, place in outline.tests:
        span = test.condition.span
        if not survey.is_own(span) or isinstance(test.condition, c.Const):
            continue
        way, claim = conditions.reached(place, _MOST_GUARDS), conditions.holds(test.condition, place)
        if isinstance(test.owner, c.Option) and can_hold(way, claim) is False:
            # option-never-offered reports this one.
            found.update({node.span: None for node in find_in(test.condition, c.Operation)})
        elif span.line not in lines:
            found[span] = _as_a_whole(conditions, test, place, way, claim) or _ignores_item(survey, test, place)
    yield from found.items()


def _comparison(conditions: Conditions, node: c.Operation, place: Place, verb: str) -> _Constant | None:
    survey = conditions.survey
    if node.name == "is none":
        return _with_none(survey, node.operands[0], place, verb)
    left, right = node.operands
    if type(left) is type(right) and expression_key(left) == expression_key(right):
        help = "Change one side. A field by itself is the acting sheet's; another sheet's is written `foe.FIELD`."
        if any(part.slot == "it" for part in find_in(left, c.Local)):
            help = (
                "Inside two `where`s, `it` is always the inner item. For two alike, write `doubles(LIST)`; "
                "`matching(LIST)` is how many are alike. Otherwise name the outer item, with `for each x in LIST`."
            )
        return node.name in ("is", "<=", ">="), "both sides are the same thing", help
    if isinstance(left, c.Const):
        left, right = right, left
    if isinstance(left, c.LatestRoll) and isinstance(right, c.Const) and isinstance(right.value, str):
        return _with_outcome(conditions, right.value, place)
    first, second = [conditions.bounds.rough(side, place).sum for side in node.operands]
    # A name with just one value is a switch that its author may turn.
    if ns.size(first) == 1 == ns.size(second) or (holds := ns.compared(first, node.name, second)) is None:
        return None
    sides = [each for each in zip(node.operands, (first, second), strict=True) if not isinstance(each[0], c.Const)]
    reason = " and ".join(f"`{survey.text(side.span)}` can only be {ns.spelled(numbers)}" for side, numbers in sides)
    return holds, reason, "Check the number and the comparison, or widen the range."


def _with_none(survey: Survey, node: c.Expression, place: Place, verb: str) -> _Constant | None:
    if isinstance(node, c.Operation) and node.name in ("count", "+", "-", "*", "/"):
        text = survey.text(node.span)
        return False, f"`{text}` is a number, and cannot be `none`", f"Write `{text} {verb} 0`."
    declared = survey.declarations(node, place)
    if not declared or any(each.shape.optional or each.shape.type.form in ("list", "dice", "any") for each in declared):
        return None
    for ask in (each for each in declared if isinstance(each, c.Ask)):
        if ask.among or not isinstance(ask.fallback, c.Const | c.You | None):
            return None
    if isinstance(node, c.Local | c.Shared):
        slot = survey.slot_of(node, place.unit) if isinstance(node, c.Local) else Slot(node.unit, "")
        # `set` may give a question's name the value `none`.
        if slot in survey.changed_from_outside or len(survey.writes(slot)) > len(declared):
            return None
    name, type = survey.text(node.span), declared[0].shape.type
    allow = "ask it with `usually none`" if isinstance(declared[0], c.Ask) else "declare the field with `= none`"
    help = f"If it should be able to, {allow}."
    if type.form in _EMPTY and not type.words:
        help = f"Write `{name} {verb} {_EMPTY[type.form]}`, or {allow}."
    return False, f"`{name}` cannot be `none`", help


def _with_outcome(conditions: Conditions, text: str, place: Place) -> _Constant | None:
    bands = conditions.bands(place)
    band = bands.get(fold(text))
    is_known = bands and (place.roll.certain or not place.roll.rolls)
    if not is_known or (band and not band.flag and conditions.may_be_outcome(band, place)):
        return None
    if band:
        return False, f'the outcome is never "{text}"', f"A band or a flag is a test by itself: `{band.name}`."
    return False, f'this roll has no band "{text}"', suggest(text, [each.name for each in bands.values()], '"')


def _as_a_whole(conditions: Conditions, test: Test, place: Place, way: Claim, claim: Claim) -> Finding | None:
    """A condition whose parts can each go either way, but not all together."""
    condition, is_possible = test.condition, can_hold(claim)
    names = {node.name for node in find_in(condition, c.Operation)}
    if "and" in names and is_possible is False:
        message = "This never holds: its parts cannot all be true at once."
        return Finding(message, condition.span, "If either is enough, write `or` in place of `and`.")
    if "or" in names and can_hold(negated(claim)) is False:
        message = "This always holds: whatever happens, one of its parts is true."
        return Finding(message, condition.span, "If it should be neither, write `and` in place of `or`.")
    if not is_possible:
        return None
    for earlier in test.earlier:
        # Nothing changes between the tests of one `if`, so they are read as parts of a single condition.
        if can_hold(claim, negated(conditions.holds(earlier, place, condition))) is False:
            message = "This never holds: whenever it would, a test above it has been taken instead."
            help = "Put the narrower test first, or, if both blocks should run, start this line with a plain `if`."
            if test.owner.span in conditions.survey.rows:
                help = "The first column that fits is read, so put the narrower test first."
            return Finding(message, condition.span, help, [("This one is taken.", earlier.span)])
    if way is not True and rules_out(way, claim):
        message = "This never holds: the lines around it have ruled that out."
        return Finding(message, condition.span, "If it should stand by itself, move it left, out of their block.")
    return None


def _ignores_item(survey: Survey, test: Test, place: Place) -> Finding | None:
    if not isinstance(test.owner, c.Where):
        return None
    items, parts = test.owner.items, find_in(test.condition, c.Local, c.Field)
    if any(isinstance(part, c.Local) and part.slot == "it" for part in parts):
        return None
    kinds = [each.shape.type.element.name for each in survey.declarations(items, place)]
    kind = survey.program.kinds.get(items.kind if isinstance(items, c.Every) else next(iter(kinds), ""))
    for part in parts:
        if isinstance(part, c.Field) and isinstance(part.owner, c.You) and kind and part.key in kind.fields:
            wanted = f"it.{survey.text(part.span).rpartition('.')[2]}"
        elif isinstance(part, c.Local) and expression_key(part) == expression_key(items):
            wanted = "it"
        else:
            continue
        message = "This does not look at the item, so `where` keeps all of them or none."
        return Finding(message, test.condition.span, f"Write `{wanted}` in place of `{survey.text(part.span)}`.")
    return None


# ------------------------------------------------------------ untested-answer


def untested_answer(survey: Survey) -> Iterator[Finding]:
    """Finds `if yes:` and `if no:` after a question, where the answer's name was meant."""
    for outline in survey.concerned:
        if not (outline.tests and any(isinstance(test.condition, c.Const) for test, _ in outline.tests)):
            continue
        writes = (write for each in outline.writes.values() for write in each if isinstance(write[0], c.Ask))
        asks: list[c.Ask] = []
        for node, _ in sorted([*writes, *outline.tests], key=lambda each: each[1].order):
            if isinstance(node, c.Ask):
                asks.append(node)
            elif asks and isinstance(node, Test) and isinstance(node.owner, c.Branch | c.Refuse):
                test = node.condition
                # A `refuse` with no `if` is given a condition that nobody wrote.
                if isinstance(test, c.Const) and isinstance(test.value, bool) and test.span != node.owner.span:
                    yield _answer_finding(test, asks)


def _answer_finding(test: c.Const, asks: list[c.Ask]) -> Finding:
    ask = next((ask for ask in reversed(asks) if ask.shape.type == YES_NO), asks[-1])
    wanted = f"`if {ask.name}:`" if test.value else f"`if not {ask.name}:`"
    is_yes_no = ask.shape.type == YES_NO
    help = f"Write {wanted} instead." if is_yes_no else f"Ask it as `{ask.name}: yes/no`, and write {wanted}."
    word, how_often = ("yes", "always") if test.value else ("no", "never")
    return Finding(f"`if {word}` {how_often} holds, whatever the answer was.", test.span, help)


# ------------------------------------------------------------ unreachable-threshold


def unreachable_threshold(survey: Survey) -> Iterator[Finding]:
    """Finds `whenever` rules that wait for a number that their field can never hold."""
    for key, watchers in survey.program.watchers.items():
        for rule in (survey.units[number] for number in watchers):
            field = survey.program.kinds[rule.kind].fields[key]
            end, mark = field.shape.low if rule.falls else field.shape.high, rule.threshold
            last, wanted = whole_number(end), whole_number(mark)
            if not end or not mark or last is None or wanted is None:
                continue
            if wanted < last if rule.falls else wanted > last:
                message = f'"{rule.name}" never runs: `{field.name}` stops at {last}, short of {wanted}.'
                finding = Finding(message, mark.span, "Change the number, or the range.")
                yield survey.at_amendment(finding, ("sheet", rule.kind)) if survey.is_own(end.span) else finding
