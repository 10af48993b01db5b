"""Warnings about what is written and never used, or never run."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, pairwise
from operator import attrgetter

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import is_phrase, is_private
from movebook.grammar.diagnostic import Span
from movebook.grammar.names import title_words
from movebook.interpreter.check.outline import Outline, Place, Write, whole_number
from movebook.interpreter.check.survey import GIVES_A_BONUS, Finding, Survey, Verdicts
from movebook.interpreter.check.warnings.phrases import idle_shadows
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit
from movebook.interpreter.model.reach import inputs
from movebook.interpreter.model.types import sheet_of

# ------------------------------------------------------------ unused

_NAMES_ITSELF = r"ruleset\b"


def unused(survey: Survey) -> Iterator[Finding]:
    """Finds questions, lists, procedures and phrases that nothing uses."""
    book, used = survey.book, survey.referred_to
    idle, _ = _idle_lists(survey, survey.own_lines)
    named = cache(lambda: _idle_lists(survey, (*survey.own_lines, *survey.base_lines))[1])
    is_library = _is_for_others(survey)
    for each in idle:
        if not (is_library and book.find(n.PickList, each.name.key) is each) or is_private(each.name.key):
            name = each.name.text
            yield _unused_finding(each.name, f"Nothing chooses from the list `{name}`.", f"Add `choose 1 from {name}`")
    # The phrases of a named ruleset are its vocabulary, even if it builds on another.
    is_named = bool(survey.files_with(_NAMES_ITSELF))
    shadowing = {phrase.name.span for phrase, _ in idle_shadows(survey)}
    for line in (*book.all(d.Procedure), *book.definitions["value"].values()):
        if not survey.is_own(line.name.span):
            continue
        name, key = line.name.text, line.name.key
        is_public = is_library or isinstance(line, n.Let) or (is_phrase(key) and is_named)
        if line.name.span in used or (is_public and not is_private(key)) or key in named():
            continue
        if is_phrase(key):
            if line.name.span not in shadowing and ("procedure", key) not in book.changes:
                yield _unused_finding(line.name, f"Nothing uses the phrase `{name}`.", "Write it as a line of a move")
        elif isinstance(line, n.Let):
            yield _unused_finding(line.name, f"Nothing reads the private value `{name}`.", "Use it in this ruleset")
        elif isinstance(line, d.Procedure):
            yield _unused_finding(line.name, f"Nothing runs the procedure `{name}`.", f"Run it with `do {name}`")
        else:
            yield _unused_finding(line.name, f"No move uses `{name}`, so it is never asked.", "Use it in a move")
    yield from _questions(survey, named)


def _idle_lists(survey: Survey, lines: Iterable[object]) -> tuple[list[n.PickList], set[str]]:
    """The lists that nothing uses, and the names in them. No checked code holds those names."""
    idle = [each for each in lines if type(each) is n.PickList and each.name.span not in survey.referred_to]
    return idle, {name.key for each in idle for name in n.walk(each.options) if isinstance(name, n.Name)}


def _unused_finding(name: n.Name, message: str, use: str) -> Finding:
    return Finding(message, name.span, f"{use}, or remove it.")


def _is_for_others(survey: Survey) -> bool:
    """Whether other files are meant to build on it: it is a named game, or it has no moves or rules of its own."""
    book = survey.book
    if any(not book.files[name].builds_on for name in survey.files_with(_NAMES_ITSELF)):
        return True
    changes = (spans for (sort, _), spans in book.changes.items() if sort in ("move", "roll"))
    spans = (line.span for sort in ("move", "rule") for line in book.definitions[sort].values())
    return not any(map(survey.is_own, chain(spans, *changes)))


def _questions(survey: Survey, named: Callable[[], set[str]]) -> Iterator[Finding]:
    book, asks, needed = survey.book, {}, set()
    for each in inputs([each.unit for each in survey.concerned if each.unit.asks and each.unit.sort != "value"]):
        if (ask := each.ask) and survey.is_own(ask.span):
            asks[ask.span] = ask
            is_shown = "text" in (ask.shape.type.form, ask.shape.type.element.form)
            is_read = survey.is_read(each.unit, ask.slot) or ask.key in named()
            if not ask.slot or each.secret or ask.adds_to or is_shown or is_read:
                needed.add(ask.span)
    # A sheet that a move names is one that it faces, which is all that some abilities need.
    facing = (unit for unit in survey.units if unit.holder == "faces")
    faced = {sheet_of(book.kind_of(holder)) for unit in facing if (holder := book.holder(unit.ability))}
    needed.update(span for span, ask in asks.items() if ask.shape.type.single in faced)
    for span, ask in asks.items():
        if span not in needed:
            message = f"`{ask.name}` is asked for, but nothing uses the answer."
            help = f"Use it in a roll, a condition or some text, as `{{{ask.name}}}`, or remove the question."
            yield Finding(message, span, help)


# ------------------------------------------------------------ unused-gain

_SMALL_WORDS = frozenset(["a", "an", "the", "your", "some", "one"])


def unused_gain(survey: Survey) -> Iterator[Finding]:
    """Finds numbers that a move hands out and that nothing ever reads or spends."""
    # A list that nothing uses yet may be where the number is spent.
    _, named = _idle_lists(survey, survey.book.all(n.PickList))
    yield from survey.true_of_every_use(partial(_counters, survey, named), attrgetter("writes"))
    yield from _currencies(survey, named)


def _is_gain(write: Write, place: Place) -> bool:
    if isinstance(write, c.Change) and write.how == "add":
        return True
    value = write.value if isinstance(write, c.Let | c.Change) else None
    is_reward = any(isinstance(guard.test, c.Reader | c.Option) for guard in place.guards())
    return is_reward and whole_number(value) is not None


def _counters(survey: Survey, named: set[str], outline: Outline) -> Verdicts:
    # A roll's names are there for rules to read.
    for slot, writes in outline.writes.items() if outline.unit.sort != "roll" else ():
        first = writes[0][0]
        if isinstance(first, c.Let):
            is_used = slot in named or survey.is_read(outline.unit, slot)
            if is_used or not (gain := next((write for write, place in writes if _is_gain(write, place)), None)):
                yield first.span, None
                continue
            message = f"`{first.name}` is gained here and never used, so it is lost when the move ends."
            help = f"Spend it, show it with `{{{first.name}}}`, or make it a field on the sheet in place of a `let`."
            yield first.span, Finding(message, gain.span, help)


def _currencies(survey: Survey, named: set[str]) -> Iterator[Finding]:
    """Fields that are only ever added to, though a move's title says to spend them."""
    spenders: dict[str, d.Move] = {}
    for move in survey.book.all(d.Move):
        if move.name.key.startswith("spend"):
            words = [word for word in title_words(move.name.text) if word not in _SMALL_WORDS and not word.isdecimal()]
            if words[0] == "spend" and len(words) == 2:
                spenders.setdefault(words[1].removesuffix("s"), move)
    if not spenders:
        return
    read = named.union(survey.analysis.read_by_word, survey.program.watchers)
    read.update(*(outline.fields_read for outline in survey.error_free))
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
            yield Finding(message, spender.span, f"Add a line `spend 1 from {key}`.", [("It is gained here.", span)])


# ------------------------------------------------------------ never-runs

_MOST_MOVES = 100
_ENDS = frozenset([n.Stop, n.Return, n.Cancel, n.Refuse])


def never_runs(survey: Survey) -> Iterator[Finding]:
    """Finds lines that come after the end of their block, and rules that wait for what their moves never do."""
    for node in survey.own_lines if not _ENDS.isdisjoint(map(type, survey.own_lines)) else ():
        for end, following in pairwise(lines) if len(lines := n.children(node)) > 1 else ():
            is_end = type(end) in _ENDS and not getattr(end, "condition", None)
            if is_end and not isinstance(following, n.PickList | d.Band | d.Total):
                word = survey.text(end.span).split()[0].rstrip(":")
                help = f"Put the `{word}` under an `if` or an `on`, indented, or move this line above it."
                yield Finding(f"This never runs: it comes after `{word}`.", following.span, help)
    yield from _idle_rules(survey)


def _idle_rules(survey: Survey) -> Iterator[Finding]:
    units: dict[tuple[str, str], list[Unit]] = defaultdict(list)
    for unit in survey.units:
        units[unit.sort, unit.key].append(unit)

    @cache
    def moves_using(sort: str, key: str) -> set[str] | None:
        """None if a rule or a value uses it, since those may run in any move."""
        pending = list(units[sort, key])
        seen = {unit.id for unit in pending}
        for unit in pending:
            if unit.sort not in ("move", "procedure", "roll"):
                return None
            for _, place in survey.callers.get(unit.id, ()):
                if place.unit.id not in seen:
                    seen.add(place.unit.id)
                    pending.append(place.unit)
        return {unit.key for unit in pending if unit.sort == "move"}

    players: dict[str, set[int]] = defaultdict(set)
    for unit in survey.units:
        for key in unit.plays:
            players[key].add(unit.id)

    @cache
    def moves_leading_to(sort: str, key: str) -> set[str] | None:
        """Those that use it, or that play one of these. None if that may be any move, or a great many."""
        if (using := moves_using(sort, key)) is None:
            return None
        found, pending = set(using), list(using)
        for move in pending:
            for player in (survey.units[each] for each in players[move]):
                if (outer := moves_using(player.sort, player.key)) is None or len(found) > _MOST_MOVES:
                    return None
                pending += outer - found
                found |= outer
        return found

    is_library = cache(partial(_is_for_others, survey))
    for rule in (rule for rule in survey.book.all(d.Rule) if survey.is_own(rule.span)):
        if not (isinstance(trigger := rule.trigger, d.Around) and trigger.sort in ("roll", "procedure")):
            continue
        host = (trigger.sort, trigger.name.key)
        if rule.optional and not (rule.moves or rule.during or is_library()) and moves_using(*host) == set():
            message = f'"{rule.name.text}" is never on offer: no move uses `{trigger.name.text}`.'
            yield Finding(message, trigger.name.span, "Name one that a move does use, or use this one in a move.")
        # `any of` is for moves that differ from game to game.
        for clause, titles, find in (("in", rule.moves, moves_using), ("during", rule.during, moves_leading_to)):
            for title in titles if clause not in rule.may_lack else ():
                keys = _moves_meant(survey, title)
                if (moves := find(*host)) is not None and moves.isdisjoint(keys):
                    is_played = not keys.isdisjoint(moves_leading_to(*host) or ())
                    message = f'This never runs in "{title.text}", which does not use `{trigger.name.text}`.'
                    yield Finding(message, title.span, _idle_advice(survey, trigger, title, is_played))


def _moves_meant(survey: Survey, title: n.Name) -> set[str]:
    """Several playbooks may each have a move of this title."""
    moves = survey.book.moves_titled(title.key) if survey.book.has_playbooks else []
    return {move.name.key for move in moves} or {title.key}


def _idle_advice(survey: Survey, trigger: d.Around, title: n.Name, is_played: bool) -> str:
    if is_played:
        return f'A move that it plays does. To reach into that one, write `during "{title.text}"`.'
    rolls = survey.outline(survey.program.moves[min(_moves_meant(survey, title))]).rolls
    if trigger.sort == "roll" and any(roll.unit is None for roll, _ in rolls):
        return "No rule sees plain dice. For the game's own roll, leave the dice out: `roll + 1`."
    what = "phrase" if is_phrase(trigger.name.key) else trigger.sort
    return f"Name the move that does, or have this one use the {what}."


# ------------------------------------------------------------ unused-bonus

_MOST_RULES = 50


def unused_bonus(survey: Survey) -> Iterator[Finding]:
    """Finds a change to the roll at hand, where the move ends before any roll can take it."""
    last_roll = cache(lambda unit: _last_roll(survey, survey.outline(unit)))
    judge = partial(_bonuses, survey, last_roll)
    return survey.true_of_every_use(judge, lambda outline: GIVES_A_BONUS in outline.unit.effects)


def _bonuses(survey: Survey, last_roll: Callable[[int], int], outline: Outline) -> Verdicts:
    unit = outline.unit
    move = survey.hosts.get(unit.id, unit)
    if move.sort != "move" or move.is_table or len(move.before) + len(move.after) > _MOST_RULES:
        return
    if not (lines := survey.bonuses_in(unit)):
        return
    # No order is relied on among the rules that run before the move, or among those that run after it.
    later = [*move.after, *((move.id, *move.before) if unit.id in move.before else ())]
    is_open = any(last_roll(other) for other in later if other != unit.id)
    is_open |= any(choice.manner == "secretly" for choice, _ in outline.lists)
    last = last_roll(unit.id)
    for line, place in lines:
        if is_open or place.order < last or (last and place.repeats):
            yield line.span, None
            continue
        help = (
            'For a roll in a later move, declare `lasting rule "Title" before roll NAME:` with this line under it, '
            'and here write `give "Title" for 1 use`.'
        )
        if last or last_roll(move.id):
            first = "Move it above the `roll` line." if unit is move else "Have the rule run `before` the move."
            help = f"{first} {help}"
        message = f'No roll in "{move.name}" comes after this to take it, and it is lost when the move ends.'
        yield line.span, Finding(message, line.span, help)


def _last_roll(survey: Survey, outline: Outline) -> int:
    """The order of the last line that may lead to a roll which takes a bonus; 0 if there is none."""

    def may_roll(node: c.Roll | c.Call | c.Play) -> bool:
        if isinstance(node, c.Play) or node.unit is None:
            return True
        unit = survey.units[node.unit]
        if isinstance(node, c.Roll):
            return unit.bonus_slot is not None or bool(unit.after or unit.plays)
        return not unit.is_table and bool("throws" in unit.effects or unit.plays or unit.before or unit.after)

    lines: list[tuple[c.Roll | c.Call | c.Play, Place]] = [*outline.rolls, *outline.calls]
    return max((place.order for node, place in lines if may_roll(node)), default=0)
