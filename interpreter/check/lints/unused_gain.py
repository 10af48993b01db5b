"""Finds numbers that a move hands out and that nothing ever reads or spends."""

from collections.abc import Iterator

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.names import title_words
from movebook.interpreter.check.outline import Outline, Place, Write
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey, true_of_every_use
from movebook.interpreter.model import code as c

PAGE = Page(
    "unused-gain",
    "warning",
    "A number is gained and never used.",
    """
    A move's own `let` is gone when the move ends. If it is counted up, or given out by an `on` block or an option,
    and nothing shows, tests or spends it, the player gets nothing. To keep it for later, make it a field on the sheet.

    A field that is only ever added to is fine, since players read their sheets. It is reported only if a move's title
    says to spend it, as in "Spend a Favour", and still nothing does.
    """,
    bad="""
    move "Defend":
      let hold = 0
      roll 2d6
      on 7+: add 2 to hold
      on 6-: > You are overrun.
    """,
    good="""
    move "Defend":
      let hold = 0
      roll 2d6
      on 7+: add 2 to hold
      on 6-: > You are overrun.
      spend hold:
        - Block a blow.
        - Strike back.
    """,
)

_SMALL_WORDS = frozenset(["a", "an", "the", "your", "some", "one"])


def check(survey: Survey) -> Iterator[Diagnostic]:
    lists = survey.book.all(n.PickList)
    # A list that nothing uses yet may be where the number is spent.
    used = set(survey.analysis.references.values())
    named = {name.key for each in lists if each.name.span not in used for name in n.walk(each) if type(name) is n.Name}
    yield from true_of_every_use(
        verdict for outline in survey.error_free for verdict in _counters(survey, outline, named)
    )
    yield from _currencies(survey, named)


def _is_gain(write: Write, place: Place) -> bool:
    if isinstance(write, c.Change) and write.how == "add":
        return True
    value = write.value if isinstance(write, c.Let | c.Change) else None
    is_reward = any(isinstance(guard.test, c.Reader | c.Option) for guard in place.guards())
    return is_reward and isinstance(value, c.Const) and type(value.value) is int


def _counters(survey: Survey, outline: Outline, named: set[str]) -> Iterator[tuple[Span, Diagnostic | None]]:
    # A roll's names are there for rules to read.
    for slot, writes in outline.writes.items() if outline.unit.sort != "roll" else ():
        first = writes[0][0]
        if isinstance(first, c.Let):
            is_used = slot in named or (outline.unit.id, slot) in survey.slots_read
            if is_used or not (gain := next((write for write, place in writes if _is_gain(write, place)), None)):
                yield first.span, None
                continue
            message = f"`{first.name}` is gained here and never used, so it is lost when the move ends."
            help = f"Spend it, show it with `{{{first.name}}}`, or make it a field on the sheet in place of a `let`."
            yield first.span, PAGE.finding(message, gain.span, help)


def _currencies(survey: Survey, named: set[str]) -> Iterator[Diagnostic]:
    spenders: dict[str, d.Move] = {}
    for move in survey.book.all(d.Move):
        if move.name.key.startswith("spend"):
            words = [word for word in title_words(move.name.text) if word not in _SMALL_WORDS and not word.isdecimal()]
            if words[0] == "spend" and len(words) == 2:
                spenders.setdefault(words[1].removesuffix("s"), move)
    if not spenders:
        return
    read = named.union(
        survey.analysis.read_by_word, survey.program.watchers, *(o.fields_read for o in survey.error_free)
    )
    gains: dict[str, Span] = {}
    for node, _ in (change for outline in survey.error_free for change in outline.changes):
        if isinstance(node, c.Change) and isinstance(node.target, c.Field) and isinstance(node.target.key, str):
            if node.how == "add" and not (isinstance(node.value, c.Const) and str(node.value.value).startswith("-")):
                gains.setdefault(node.target.key, node.span)
            else:
                read.add(node.target.key)
    for key, span in gains.items():
        if key not in read and (spender := spenders.get(key.removesuffix("s"))):
            message = f'`{key}` is gained, but nothing ever spends it, not even "{spender.name.text}".'
            yield PAGE.finding(message, spender.span, f"Add a line `spend 1 from {key}`.", ("It is gained here.", span))
