"""The warning about a rule that sets a value once the rules that read it have run."""

from collections import defaultdict
from collections.abc import Iterator

from movebook.grammar.basics import quoted
from movebook.interpreter.check.outline import find_in
from movebook.interpreter.check.survey import Finding, Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit


def set_too_late(survey: Survey) -> Iterator[Finding]:
    """A top-level value lasts only for the move, so a change to it is lost if every reader is an earlier rule."""
    changes = {
        outline.unit.id: found
        for outline in survey.outlines
        if outline.unit.sort == "rule" and survey.is_own(outline.unit.span)
        if (found := [line.target for line, _ in outline.changes if isinstance(line.target, c.Shared)])
    }
    if not changes:
        return
    readers, told = _readers(survey), set()
    for rules in (each for host in survey.units for each in (host.before, host.after) if len(each) > 1):
        earlier: dict[str, Unit] = {}
        for rule in map(survey.units.__getitem__, rules):
            for target in changes.get(rule.id, ()):
                value = survey.units[target.unit]
                others = readers[value.key] - {("rule", rule.key)}
                if others and target.span not in told and all(s == "rule" and key in earlier for s, key in others):
                    told.add(target.span)
                    first = next(each for key, each in earlier.items() if ("rule", key) in others)
                    message = f"This comes too late for {quoted(first.name)}, which has already read `{value.name}`."
                    help = f"Write `ahead of {quoted(first.name)}` after this rule's trigger."
                    yield Finding(message, target.span, help, [("It is read by this rule.", first.span)])
            earlier[rule.key] = rule


def _readers(survey: Survey) -> dict[str, set[tuple[str, str]]]:
    """For each top-level value, the sort and key of everything that reads it."""
    found: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for outline in survey.outlines:
        unit, written = outline.unit, {line.target.span for line, _ in outline.changes}
        scoring = unit.scoring and (unit.scoring.judge, unit.scoring.ons, *unit.scoring.bands.values())
        for node in find_in((unit.body, unit.threshold, scoring), c.Shared):
            if node.span not in written:
                found[survey.units[node.unit].key].add((unit.sort, unit.key))
    return found
