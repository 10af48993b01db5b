"""Finds moves and procedures that must go on running one another for ever.

Every unit that can lead to a cycle of calls starts in the set `endless`. One leaves the set if some path through it
calls nothing in the set, and its callers are then tried again. The cycles among those that remain are the findings.
"""

from collections import defaultdict
from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.outline import Place
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit

PAGE = Page(
    "cycle",
    "error",
    "Something depends on itself, with no way out.",
    """
    Moves that always play each other never finish, and neither does a procedure that always calls itself. Put the
    `play` or `do` under an `if`, an `on` or an option, so that there is a way out.

    The same goes for rulesets that extend each other, a value that is worked out from itself, a list that is chosen
    from inside its own options, and a die that is thrown again on every face.
    """,
    bad="""
    move "Attack":
      > You swing.
      play "Defend"

    move "Defend":
      play "Attack"
    """,
    good="""
    move "Attack":
      > You swing.
      play "Defend"

    move "Defend":
      roll 2d6
      on 7+: play "Attack"
      on 6-: > The fight is over.
    """,
)

_Calls = dict[int, list[tuple[int, c.Call | c.Play, Place]]]
_MOST_NAMED = 8


def check(survey: Survey) -> Iterator[Diagnostic]:
    calls: _Calls = {}
    callers: dict[int, set[int]] = defaultdict(set)
    for outline in survey.error_free:
        for node, place in outline.calls:
            target = node.unit if isinstance(node, c.Call) else survey.program.moves[node.move]
            calls.setdefault(outline.unit.id, []).append((target, node, place))
            callers[target].add(outline.unit.id)
    endless = _leading_to_cycles(calls, callers)
    pending = set(endless)
    while pending:
        unit = pending.pop()
        if _has_way_out(survey, survey.units[unit], [place for target, _, place in calls[unit] if target in endless]):
            endless.remove(unit)
            pending |= callers[unit] & endless
    seen: set[int] = set()
    for unit in sorted(endless):
        trail: dict[int, c.Call | c.Play] = {}
        while unit not in seen:
            seen.add(unit)
            trail[unit], unit = next((node, target) for target, node, _ in calls[unit] if target in endless)
        if unit in trail:
            cycle = list(trail)[list(trail).index(unit) :]
            yield _finding([survey.units[each] for each in cycle], trail[cycle[-1]])


def _leading_to_cycles(calls: _Calls, callers: dict[int, set[int]]) -> set[int]:
    onward = {unit: {target for target, _, _ in made} for unit, made in calls.items()}
    ends = [unit for unit in callers if unit not in onward]
    for end in ends:
        for caller in callers.get(end, ()):
            onward[caller].remove(end)
            if not onward[caller]:
                ends.append(caller)
    return {unit for unit, targets in onward.items() if targets}


def _has_way_out(survey: Survey, unit: Unit, endless_calls: list[Place]) -> bool:
    # Few rulesets have a cycle at all, so few pay for importing these.
    from movebook.interpreter.check.conditions import Conditions
    from movebook.interpreter.check.logic import can_hold, negated
    from movebook.interpreter.model.reach import reach

    conditions, outline = Conditions(survey, overestimate=True), survey.outline(unit.id)
    for end in [outline.end, *(place for _, place in outline.exits)]:
        avoided = [negated(conditions.reached(call)) for call in endless_calls if call.order < end.order]
        if can_hold(conditions.reached(end), *avoided) is not False:
            return True
    others = [survey.outline(other.id) for other in reach(survey.program, unit, through_plays=False)[1:]]
    return any(not isinstance(end, c.Leave) or end.how != "return" for other in others for end, _ in other.exits)


def _finding(cycle: list[Unit], closing: c.Call | c.Play) -> Diagnostic:
    def name(unit: Unit) -> str:
        return f'"{unit.name}"' if unit.sort == "move" else f"`{unit.name}`"

    steps = [f"{'plays' if unit.sort == 'move' else 'runs'} {name(unit)}" for unit in (*cycle[1:], cycle[0])]
    if len(steps) > _MOST_NAMED:
        steps[_MOST_NAMED - 1 :] = [f"leads back to {name(cycle[0])}"]
    story = ", which ".join(steps) if len(cycle) > 1 else f"{steps[0].split()[0]} itself"
    message = f"{name(cycle[0])} always {story}, so it would go on until it met a limit."
    return PAGE.finding(message, closing.span, "Put this line under an `if`, an `on` or an option.")
