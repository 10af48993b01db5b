"""Warnings about lists: too few options, and options or labels that can never be picked."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from movebook.grammar.names import suggest
from movebook.grammar.nodes import PickList, walk
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.bounds import range_of
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import Claim, all_of, can_hold, negated, tests_in
from movebook.interpreter.check.outline import Outline, Place
from movebook.interpreter.check.survey import Finding, Survey, true_of_every_use
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit
from movebook.interpreter.model.reach import options, reach

# ------------------------------------------------------------ impossible-choice


def impossible_choice(survey: Survey) -> Iterator[Finding]:
    """Finds lists that ask for more picks than they can have on offer."""
    conditions, widest = Conditions(survey, overestimate=False), Conditions(survey, overestimate=True)
    changed = [key for sort, key in survey.book.changes if sort == "list"]
    for outline in survey.error_free:
        for choice, place in outline.lists:
            must_pick = choice.manner != "spend" and choice.quota != "up to" and choice.options
            if must_pick and (found := _shortfall(conditions, widest, choice, place)):
                lists = [("list", key) for key in changed if _is_in(survey, key, choice)]
                yield survey.at_amendment(found, (outline.unit.sort, outline.unit.key), *lists)


def _is_in(survey: Survey, key: str, choice: c.Choose) -> bool:
    shared = survey.book.find(PickList, key)
    return shared is not None and any(option.span == choice.options[0].span for option in shared.options)


def _shortfall(conditions: Conditions, widest: Conditions, choice: c.Choose, place: Place) -> Finding | None:
    most = _offered_by(conditions.survey, choice, place)
    sure = sum(option.condition is None for option in choice.options)
    if isinstance(choice.amount, c.Const) and _number(choice.amount) <= min(sure, most):
        return None
    way, counts = conditions.reached(place), _counts(conditions, choice.amount, place)
    # The roll's totals are tried range by range. An option with any other condition counts as on offer if it can be.
    tests = [
        (conditions if _reads_only_the_roll(test) else widest).holds(test, place) if test else True
        for test in (option.condition for option in choice.options)
    ]
    claims = [way, *tests, *(claim for claim, _ in counts)]
    cuts = [test.numbers for claim in claims for test in tests_in(claim) if test.subject is place.roll]
    pieces = list(ns.cut(conditions.scores(place), cuts)) if cuts else [ns.EVERYTHING]
    for piece in pieces:
        for when, wanted in counts:
            case = all_of(way, when, conditions.scored(piece, place) if cuts else True)
            offered = [o for o, test in zip(choice.options, tests, strict=True) if can_hold(case, test) is not False]
            amount = min(len(offered), most)
            if amount < wanted and not any(option.repeat for option in offered) and can_hold(case):
                where = _band_of(conditions, piece, place) if len(offered) < len(choice.options) else ""
                there = {0: "no option is", 1: "only 1 option is"}.get(amount, f"only {amount} options are")
                message = f"This asks for {wanted} pick{'s' * (wanted > 1)}, but {there} on offer{where}."
                help = "Add an option, ask for fewer, or write `up to` before the number."
                if any(option.key == "repeat" for option in offered):
                    help = "The first word in an option's brackets is its label. To repeat it: `[NAME, repeat]`."
                return Finding(message, choice.span, help)
    return None


def _reads_only_the_roll(condition: c.Expression) -> bool:
    return not any(isinstance(node, c.Field | c.Local | c.Shared | c.Picked) for node in walk(condition))


def _number(node: c.Expression) -> int:
    return node.value if isinstance(node, c.Const) and isinstance(node.value, int) else 0


def _counts(conditions: Conditions, amount: c.Expression, place: Place) -> list[tuple[Claim, int]]:
    """The fewest picks that may be asked for, under each condition."""
    if not isinstance(amount, c.Conditional):
        values = conditions.bounds.of(amount, place)
        return [(True, int(max(values[0][0], 0)) if values else 0)]
    test = conditions.holds(amount.condition, place)
    ways = ((test, amount.then), (negated(test), amount.otherwise))
    return [(all_of(way, claim), count) for way, node in ways for claim, count in _counts(conditions, node, place)]


def _offered_by(survey: Survey, choice: c.Choose, place: Place) -> int:
    """The most options that an earlier `offers` can have left."""
    writes = survey.outline(place.unit.id).writes.get(choice.among.slot, ()) if choice.among else ()
    offers = [write for write, _ in writes if isinstance(write, c.Choose)]
    counts = [_number(offer.amount) if offer.quota != "or more" else 0 for offer in offers]
    return max(counts) if counts and all(counts) else len(choice.options)


def _band_of(conditions: Conditions, piece: ns.Numbers, place: Place) -> str:
    if piece == ns.EVERYTHING:
        return ""
    bands = [band for band in conditions.bands(place).values() if not band.condition]
    fitting = [band for band in bands if ns.overlap(range_of(band), conditions.scores(place)) == piece]
    return f" on `{fitting[0].name}`" if fitting else f" on a total of {ns.spelled(piece)}"


# ------------------------------------------------------------ option-never-offered


def option_never_offered(survey: Survey) -> Iterator[Finding]:
    """Finds options whose condition can never hold, or whose price can never be paid."""
    conditions = Conditions(survey, overestimate=True)
    return true_of_every_use(
        (option.span, _never_offered(conditions, option, place))
        for outline in survey.error_free
        for choice, place in outline.lists
        for option in choice.options
        if option.condition or option.costs
    )


def _never_offered(conditions: Conditions, option: c.Option, place: Place) -> Finding | None:
    if option.condition:
        way, test = conditions.reached(place), conditions.holds(option.condition, place)
        if can_hold(way, test) is False and can_hold(way):
            where = "where this list is used" if can_hold(test) else "whatever happens"
            message = f"This option is never on offer: its condition is false {where}."
            return Finding(message, option.condition.span, "Change it, or remove the option.")
    for currency, amount in option.costs:
        prices, purse = conditions.bounds.of(amount, place), conditions.bounds.of(currency, place)
        if prices and purse and prices[0][0] > (most := max(purse[-1][1], 0)):
            message = f"This option is never on offer: it costs {prices[0][0]}, and there is at most {most} to spend."
            return Finding(message, option.span, "Lower the cost, or allow for more.")
    return None


# ------------------------------------------------------------ label-never-offered


class _Offers:
    def __init__(self, survey: Survey) -> None:
        self.program = survey.program
        self.reach = cache(lambda move: reach(self.program, self.program.units[move], through_plays=False))
        self.moves_reaching = cache(self._moves_reaching)
        self.labels = cache(lambda move: {option.key: option.label for option in options(self.reach(move))})

    def _moves_reaching(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for move in self.program.moves.values():
            for unit in self.reach(move):
                found[unit.id].append(move)
        return found

    def moves_of(self, unit: Unit) -> list[int]:
        return [unit.id] if unit.sort == "move" else self.moves_reaching().get(unit.id, [])


def label_never_offered(survey: Survey) -> Iterator[Finding]:
    """Finds `picked(label)` where that option cannot have been picked."""
    offers = _Offers(survey)
    for outline in survey.error_free:
        if outline.labels and outline.unit.sort == "move":
            yield from _too_early(offers, outline)
    yield from true_of_every_use(
        (test.span, None if test.label in own else _elsewhere(offers, test, outline.unit))
        for outline in survey.error_free
        if outline.labels
        for own in [{option.key for option in options([outline.unit])}]
        for test, _ in outline.labels
        if outline.unit.sort == "move" or offers.moves_of(outline.unit)
    )


def _elsewhere(offers: _Offers, test: c.Picked, unit: Unit) -> Finding | None:
    moves = offers.moves_of(unit)
    if any(test.label in offers.labels(move) for move in moves):
        return None
    where = f'"{offers.program.units[moves[0]].name}" has no' if len(moves) == 1 else "No move that comes here has an"
    known = [label for label in offers.labels(moves[0]).values() if not label.isdecimal()]
    help = f"`picked` counts only the picks made in the same move. {suggest(test.label, known)}".strip()
    return Finding(f"{where} option `{test.label}`, so it is never picked.", test.span, help)


def _too_early(offers: _Offers, outline: Outline) -> Iterator[Finding]:
    first: dict[str, tuple[c.Choose, Place]] = {}
    for choice, place in reversed(outline.lists):
        first.update({option.key: (choice, place) for option in choice.options})
    for test, place in outline.labels:
        if test.label not in first or place.order > first[test.label][1].order or place.repeats:
            continue
        is_in_list = any(isinstance(guard.test, c.Option) for guard in place.guards())
        if not is_in_list and all(option.key != test.label for option in options(offers.reach(outline.unit.id)[1:])):
            message = f"`{test.label}` is not offered until further down, so here it is never picked."
            there = [("It is offered here.", first[test.label][0].span)]
            yield Finding(message, test.span, "Move this test below the list.", there)


# ------------------------------------------------------------ repeat-as-label


def repeat_as_label(survey: Survey) -> Iterator[Finding]:
    """Finds `[repeat]` by itself, where it is the option's label and not a mark."""
    if any(test.label == "repeat" for outline in survey.error_free for test, _ in outline.labels):
        return
    for choice in (choice for outline in survey.error_free for choice, _ in outline.lists if choice.manner == "spend"):
        for option in choice.options:
            if option.key == "repeat" and not option.repeat:
                message = "Here `repeat` is the option's label, so it can be picked only once."
                yield Finding(message, option.span, "Put a label first: `[NAME, repeat]`.")
