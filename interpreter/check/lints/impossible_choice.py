"""Finds lists that ask for more picks than they can have on offer."""

from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.nodes import PickList, walk
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.bounds import range_of
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import Claim, all_of, can_hold, negated, tests_in
from movebook.interpreter.check.outline import Place
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c

PAGE = Page(
    "impossible-choice",
    "warning",
    "A list asks for more picks than it has options on offer.",
    """
    The player would be handed every option, and still have fewer than the move promised. An option with an `if` is
    counted only in the bands where its condition can hold. A list with a `repeat` option never runs short, and
    neither does `choose up to`.
    """,
    bad="""
    move "Search":
      roll 2d6
      on 7+:
        choose 2:
          - You find a letter.
          - [if total >= 10] You find a way in.
      on 6-: > You find nothing.
    """,
    good="""
    move "Search":
      roll 2d6
      on 7+:
        choose 2:
          - You find a letter.
          - You find some money.
          - [if total >= 10] You find a way in.
      on 6-: > You find nothing.
    """,
)


def check(survey: Survey) -> Iterator[Diagnostic]:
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


def _shortfall(conditions: Conditions, widest: Conditions, choice: c.Choose, place: Place) -> Diagnostic | None:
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
                return PAGE.finding(message, choice.span, help)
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
