"""Warnings about lists: too few options, and options or labels that can never be picked."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter

from movebook.grammar.names import suggest
from movebook.grammar.nodes import PickList
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import Claim, all_of, can_hold, negated, ranges_tested, rules_out
from movebook.interpreter.check.numbers import range_of
from movebook.interpreter.check.outline import Outline, Place, find_in, whole_number
from movebook.interpreter.check.survey import Finding, Slot, Survey, Verdicts
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit
from movebook.interpreter.model.reach import options, reach

# ------------------------------------------------------------ impossible-choice


def impossible_choice(survey: Survey) -> Iterator[Finding]:
    """Finds lists that ask for more picks than they can have on offer."""
    conditions, overestimating = Conditions.of(survey, overestimate=False), Conditions.of(survey, overestimate=True)
    changed = [key for sort, key in survey.book.changes if sort == "list"]
    for choice, place in survey.lists:
        must_pick = choice.manner != "spend" and choice.quota != "up to" and choice.options
        lists = [("list", key) for key in changed if _is_in(survey, key, choice)] if must_pick else []
        is_shown = survey.is_own(choice.span) or survey.amendments(place.unit, *lists)
        if must_pick and is_shown and (found := _shortfall(conditions, overestimating, choice, place)):
            yield survey.at_amendment(found, place.unit, *lists)


def _is_in(survey: Survey, key: str, choice: c.Choose) -> bool:
    shared = survey.book.find(PickList, key)
    return shared is not None and any(option.span == choice.options[0].span for option in shared.options)


def _shortfall(conditions: Conditions, overestimating: Conditions, choice: c.Choose, place: Place) -> Finding | None:
    most = _offered_by(conditions.survey, choice, place)
    sure = sum(option.condition is None for option in choice.options)
    if (asked := whole_number(choice.amount)) is not None and asked <= min(sure, most):
        return None
    way, counts = conditions.reached(place), _counts(conditions, choice.amount, place)
    # The roll's totals are tried range by range. An option with any other condition counts as on offer if it can be.
    tests = [
        (conditions if _reads_only_the_roll(test) else overestimating).holds(test, place) if test else True
        for test in (option.condition for option in choice.options)
    ]
    cuts = list(ranges_tested(place.roll, way, *tests, *(claim for claim, _ in counts)))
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
    return not find_in(condition, c.Field, c.Local, c.Shared, c.Picked)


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
    writes = survey.writes(Slot(place.unit.id, choice.among.slot)) if choice.among else ()
    offers = [write for write, _ in writes if isinstance(write, c.Choose)]
    counts = [0 if offer.quota == "or more" else whole_number(offer.amount) or 0 for offer in offers]
    return max(counts) if counts and all(counts) else len(choice.options)


def _band_of(conditions: Conditions, piece: ns.Numbers, place: Place) -> str:
    if piece == ns.EVERYTHING:
        return ""
    bands = [band for band in conditions.bands(place).values() if ns.is_plain(band)]
    fitting = [band for band in bands if ns.overlap(range_of(band), conditions.scores(place)) == piece]
    return f" on `{fitting[0].name}`" if fitting else f" on a total of {ns.spelled(piece)}"


# ------------------------------------------------------------ option-never-offered


def option_never_offered(survey: Survey) -> Iterator[Finding]:
    """Finds options whose condition can never hold, or whose price can never be paid."""
    conditions = Conditions.of(survey, overestimate=True)
    return survey.true_of_every_use(
        lambda outline: (
            (option.span, _never_offered(conditions, option, place))
            for choice, place in outline.lists
            for option in choice.options
            if option.condition or option.costs
            if survey.is_own(option.span) or (option.condition and survey.is_own(option.condition.span))
        ),
        attrgetter("lists"),
    )


def _never_offered(conditions: Conditions, option: c.Option, place: Place) -> Finding | None:
    if option.condition:
        way, test = conditions.reached(place), conditions.holds(option.condition, place)
        if rules_out(way, test):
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


def label_never_offered(survey: Survey) -> Iterator[Finding]:
    """Finds `picked(label)` where that option cannot have been picked."""
    program = survey.program
    reached_by = cache(lambda move: reach(program, program.units[move], through_plays=False))
    labels_of = cache(lambda move: {option.key: option.label for option in options(reached_by(move))})

    @cache
    def moves_reaching() -> dict[int, list[int]]:
        found = defaultdict(list)
        for move in program.moves.values():
            for unit in reached_by(move):
                found[unit.id].append(move)
        return found

    def not_offered(outline: Outline) -> Verdicts:
        unit = outline.unit
        own = {option.key for option in options([unit])}
        for test in (test for test, _ in outline.labels if survey.is_own(test.span)):
            moves = [unit.id] if unit.sort == "move" else moves_reaching().get(unit.id, [])
            if moves and (test.label in own or any(test.label in labels_of(move) for move in moves)):
                yield test.span, None
            elif moves:
                title = program.units[moves[0]].name
                where = f'"{title}" has no' if len(moves) == 1 else "No move that comes here has an"
                known = [label for label in labels_of(moves[0]).values() if not label.isdecimal()]
                help = f"`picked` counts only the picks made in the same move. {suggest(test.label, known)}".strip()
                yield test.span, Finding(f"{where} option `{test.label}`, so it is never picked.", test.span, help)

    for outline in survey.concerned:
        if outline.labels and outline.unit.sort == "move":
            yield from _too_early(outline, reached_by)
    yield from survey.true_of_every_use(not_offered, attrgetter("labels"))


def _too_early(outline: Outline, reached_by: Callable[[int], list[Unit]]) -> Iterator[Finding]:
    first: dict[str, tuple[c.Choose, Place]] = {}
    for choice, place in reversed(outline.lists):
        first.update({option.key: (choice, place) for option in choice.options})
    for test, place in outline.labels:
        if test.label not in first or place.order > first[test.label][1].order or place.repeats:
            continue
        is_in_list = any(isinstance(guard.test, c.Option) for guard in place.guards())
        if not is_in_list and all(option.key != test.label for option in options(reached_by(outline.unit.id)[1:])):
            message = f"`{test.label}` is not offered until further down, so here it is never picked."
            there = [("It is offered here.", first[test.label][0].span)]
            yield Finding(message, test.span, "Move this test below the list.", there)


# ------------------------------------------------------------ repeat-as-label


def repeat_as_label(survey: Survey) -> Iterator[Finding]:
    """Finds `[repeat]` by itself, where it is the option's label and not a mark."""
    if any(test.label == "repeat" for outline in survey.error_free for test, _ in outline.labels):
        return
    for option in (option for choice, _ in survey.lists if choice.manner == "spend" for option in choice.options):
        if option.key == "repeat" and not option.repeat:
            message = "Here `repeat` is the option's label, so it can be picked only once."
            yield Finding(message, option.span, "Put a label first: `[NAME, repeat]`.")


# ------------------------------------------------------------ once-as-label


def once_as_label(survey: Survey) -> Iterator[Finding]:
    """Finds `[once]` or `[twice]` as an option's first mark, where it is the label and sets no limit."""
    tested = {test.label for outline in survey.error_free for test, _ in outline.labels}
    for choice, _ in survey.lists:
        found = [option for option in choice.options if option.key in ("once", "twice")]
        # "Strike once" and "Strike twice" may well be labelled so.
        for option in found if len({option.key for option in found}) == 1 else ():
            if not option.allowance and option.key not in tested:
                message = f"Here `{option.key}` is the option's label, so it sets no limit."
                yield Finding(message, option.span, f"Put a label first: `[NAME, {option.key}]`.")
