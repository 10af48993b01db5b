"""Finds options whose condition can never hold, or whose price can never be paid."""

from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import can_hold
from movebook.interpreter.check.outline import Place
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey, true_of_every_use
from movebook.interpreter.model import code as c

PAGE = Page(
    "option-never-offered",
    "warning",
    "An option can never be on offer.",
    """
    Its condition is false wherever its list is used, or it costs more than its currency can ever hold. No player
    will ever see it.
    """,
    bad="""
    sheet character:
      favour: number 0..3

    move "Call In Favours":
      spend favour:
        - A bed for the night.
        - [cost 5] A ship.
    """,
    good="""
    sheet character:
      favour: number 0..5

    move "Call In Favours":
      spend favour:
        - A bed for the night.
        - [cost 5] A ship.
    """,
)


def check(survey: Survey) -> Iterator[Diagnostic]:
    conditions = Conditions(survey, overestimate=True)
    return true_of_every_use(
        (option.span, _finding_for(conditions, option, place))
        for outline in survey.error_free
        for choice, place in outline.lists
        for option in choice.options
        if option.condition or option.costs
    )


def _finding_for(conditions: Conditions, option: c.Option, place: Place) -> Diagnostic | None:
    if option.condition:
        way, test = conditions.reached(place), conditions.holds(option.condition, place)
        if can_hold(way, test) is False and can_hold(way):
            where = "where this list is used" if can_hold(test) else "whatever happens"
            message = f"This option is never on offer: its condition is false {where}."
            return PAGE.finding(message, option.condition.span, "Change it, or remove the option.")
    for currency, amount in option.costs:
        prices, purse = conditions.bounds.of(amount, place), conditions.bounds.of(currency, place)
        if prices and purse and prices[0][0] > (most := max(purse[-1][1], 0)):
            message = f"This option is never on offer: it costs {prices[0][0]}, and there is at most {most} to spend."
            return PAGE.finding(message, option.span, "Lower the cost, or allow for more.")
    return None
