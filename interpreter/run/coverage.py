"""What a ruleset's examples leave untried. Only its own lines count, not those of what it extends."""

from collections.abc import Iterator, Sequence

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.printer import prose_text, selector_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import MoveBegun, Rolled
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.run.examples import Verdict


def unreached(program: Program, verdicts: Sequence[Verdict]) -> list[Diagnostic]:
    book = program.book
    visited = {span for verdict in verdicts for span in verdict.visited}
    gaps = [
        (node.span, _name(node))
        for definitions in book.definitions.values()
        for node in n.walk(tuple(definitions.values()))
        if isinstance(node, d.Move | d.Rule | n.On | n.Option) and node.span not in visited
    ]
    outcomes = _outcomes(verdicts)
    for move in map(program.units.__getitem__, program.moves.values()):
        if move.span in visited:
            gaps += _bands_missed(program, move, outcomes.get(move.name, set()))
    own = sorted(gap for gap in set(gaps) if book.files[gap[0].file].is_root)
    return [Diagnostic("unreached", f"No example reaches {what}.", span, severity="warning") for span, what in own]


def _name(node: d.Move | d.Rule | n.On | n.Option) -> str:
    if isinstance(node, n.On):
        return f"`on {', '.join(map(selector_text, node.selectors))}`"
    if isinstance(node, n.Option):
        return f"the option `{node.label.text}`" if node.label else f'the option "{prose_text(node.text)}"'
    return f'the {"move" if isinstance(node, d.Move) else "rule"} "{node.name.text}"'


def _outcomes(verdicts: Sequence[Verdict]) -> dict[str, set[str | None]]:
    """The outcomes that were rolled in each move, by its title."""
    found: dict[str, set[str | None]] = {}
    for events in (events for verdict in verdicts for events in verdict.plays):
        titles: dict[int, str] = {}
        for event in events:
            if isinstance(event.fact, MoveBegun):
                titles[event.depth] = event.fact.title
            elif isinstance(event.fact, Rolled):
                found.setdefault(titles.get(event.depth, ""), set()).add(event.fact.outcome)
    return found


def _bands_missed(program: Program, move: Unit, seen: set[str | None]) -> Iterator[tuple[Span, str]]:
    """Outcomes of the move's named rolls, those in its procedures too, whether or not it has a block for them."""
    units = [move]
    for unit in units:
        called = (program.units[number] for number in sorted(unit.links))
        units += [other for other in called if other.sort == "procedure" and all(other is not each for each in units)]
    for roll in (node for unit in units for node in n.walk(unit.body) if isinstance(node, c.Roll)):
        scoring = None if roll.unit is None else program.units[roll.unit].scoring
        for band in (scoring.bands[key] for key in scoring.ladder if key not in roll.without) if scoring else ():
            if band.name not in seen:
                yield move.span, f'`{band.name}` in "{move.name}"'
