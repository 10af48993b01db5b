"""What happened in a step, to be read aloud.

The events are a full trace. Told exactly, each is a line in the rules' own names. Told for the table, a roll becomes
one line, a run of changes becomes its net effect, and bookkeeping is left out, as is an answer that the lines after it
make plain anyway.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple, assert_never

from movebook.grammar.names import fold, listed, possessive, title_key
from movebook.interpreter.model import events as e
from movebook.interpreter.model.change_text import ChangeText, does
from movebook.interpreter.model.program import Program
from movebook.interpreter.views.rolls import RollLine, dropping, faces_text, result_text, roll_lines
from movebook.interpreter.views.screen_text import ScreenText
from movebook.interpreter.views.wording import Line, capitalised, in_a_sentence, marked, player_of, signed

Sort = Literal["title", "answer", "roll", "prose", "pick", "change"]
# On a `screen`, each answer has a line of its own. A `summary` is for a screen that lists the changes after the rest.
Form = Literal["aloud", "screen", "summary"]
_STYLES: dict[Sort, str] = {
    "title": "title",
    "answer": "faint",
    "roll": "roll",
    "prose": "",
    "pick": "",
    "change": "change",
}


class Beat(NamedTuple):
    """One thing to say, with the event that it is chiefly about. `level` counts the moves that are open."""

    sort: Sort
    text: str
    event: e.Event
    level: int


def transcript(program: Program, events: Iterable[e.Event], paused: bool = False) -> list[Line]:
    lines: list[Line] = []
    rule = None
    for sort, text, event, level in beats(program, list(events), paused):
        # A rule is named once, and the rest of what it does hangs under that.
        goes_on, rule = event.rule is not None and event.rule == rule, event.rule
        style = "rule" if rule and sort in ("prose", "pick", "change") else _STYLES[sort]
        text = under(rule, text) if rule and not goes_on else text
        lines.append(Line(marked(program.book, event.only, text), style, 2 * (level + goes_on)))
    return lines


def under(rule: str, text: str) -> str:
    """A rule that is named after its field says so once: "Luck 7 → 6"."""
    rest = text[len(rule) :]
    is_repeated = fold(text[: len(rule)]) == fold(rule) and re.fullmatch(r" \S+ → \S+", rest)
    return rule + rest if is_repeated else f"{rule}: {text}"


def trace(program: Program, events: Iterable[e.Event]) -> list[Line]:
    """Every event, with the file and line behind it."""
    words, lines = ChangeText(program, exact=True), []
    for event, level, actor in _with_actors(events):
        words.actor = actor
        sort, text = _sentence(words, event.fact)
        place = f"({event.span.file}:{event.span.line})" if event.span.file else ""
        text = marked(program.book, event.only, f"{event.rule}: {text}" if event.rule else text)
        lines.append(Line(text, _STYLES[sort], 2 * level, place))
        if isinstance(event.fact, e.RollBegun):
            lines += [Line(f"{n} {v:+}".strip(), "faint", 2 * level + 2, f"({at})") for n, v, at in event.fact.terms]
    return lines


def beats(program: Program, events: Sequence[e.Event], paused: bool = False, form: Form = "aloud") -> list[Beat]:
    """While a move is `paused`, its latest answers are held back, since what follows may make them plain."""
    words, rolls = (ChangeText if form == "aloud" else ScreenText)(program), roll_lines(program, events)
    found: list[Beat] = []
    for event, level, actor, values in _netted(words, events, rolls, form == "summary"):
        fact, words.actor = event.fact, actor
        if roll := rolls.get(id(event)):
            text = roll.text if roll.who in (None, words.actor) else f"{does(roll.who, 'roll')} {roll.text}"
            text = text if event.rule else capitalised(text)
            found.append(Beat("roll", text, event, level))
        elif isinstance(fact, e.Created):
            found.append(Beat("change", words.created(_root(fact), fact.path, values), event, level))
        else:
            found.append(Beat(*_sentence(words, fact), event, level))
    found = _without_plain_answers(words, _with_uses_apart(words, found), events, paused)
    found = _without_inner_workings(words, _with_answers_joined(found) if form == "aloud" else found)
    said = " ".join(f"{beat.event.rule} {beat.text}" for beat in found)
    for title, event in () if paused else toggles_used(program, events, said).items():
        found.append(Beat("prose", f"“{title}” was used.", event._replace(rule=None), 1))
    return found


def toggles_used(program: Program, events: Iterable[e.Event], said: str) -> dict[str, e.Event]:
    """The optional rules that did something and are not named in what has been `said`, each with an event of its."""
    titles = {title for title in program.toggles.values() if fold(title) not in fold(said)}
    return {event.rule: event for event in events if event.rule in titles and event.rule}


def _with_uses_apart(words: ChangeText, found: list[Beat]) -> list[Beat]:
    """That a rule is used up names it already, and is told after what it did."""

    def is_a_use(beat: Beat) -> bool:
        return isinstance(fact := beat.event.fact, e.Changed) and words.counts_uses(fact.root, fact.path)

    kept: list[Beat] = []
    for rule, group in groupby(found, lambda beat: beat.event.rule):
        for beat in sorted(group, key=is_a_use) if rule else group:
            if is_a_use(beat):
                event = beat.event._replace(rule=None if rule and rule in beat.text else rule)
                beat = beat._replace(event=event, text=capitalised(beat.text))
            kept.append(beat)
    return kept


def _without_inner_workings(words: ChangeText, found: list[Beat]) -> list[Beat]:
    """A change to something that players have no name for is told only if its rule would otherwise go unheard."""
    kept: list[Beat] = []
    for rule, group in groupby(found, lambda beat: beat.event.rule):
        run = list(group)
        kept += [beat for beat in run if not (rule and _is_nameless(words, beat.event.fact))] or run[:1]
    return kept


def _is_nameless(words: ChangeText, fact: e.Fact) -> bool:
    """Whether it is about a procedure or a name inside a rule, which no `show` line has given words to."""
    program = words.program
    is_inner = isinstance(fact, e.Adjusted) and fact.inner
    is_inner |= isinstance(fact, e.Cancelled) and title_key(fact.name) not in program.moves
    return is_inner and not words.exact and fold(getattr(fact, "name", "")) not in program.book.shown_names


def _with_actors(events: Iterable[e.Event]) -> Iterable[tuple[e.Event, int, str | None]]:
    """Each event, with how many moves are open and who acts in the innermost."""
    # By depth. A move that creation or a period's rule plays has none around it.
    actors: dict[int, str] = {}
    for event in events:
        level = event.depth + (not isinstance(event.fact, e.MoveBegun))
        if actors and max(actors) >= level:
            actors = {depth: actor for depth, actor in actors.items() if depth < level}
        yield event, level if actors else event.depth, actors[max(actors)] if actors else None
        if isinstance(event.fact, e.MoveBegun):
            actors[event.depth] = event.fact.actor


_Told = tuple[e.Event, int, str | None, dict[str, Any]]


def _netted(
    words: ChangeText, events: Sequence[e.Event], rolls: dict[int, RollLine | None], is_summary: bool
) -> list[_Told]:
    """The events worth telling. In a run of changes each field comes once, and a new sheet has its values with it."""
    told: list[_Told] = []
    run: dict[tuple[str, ...], int] = {}
    own_result = None
    for event, level, actor in _with_actors(events):
        fact = event.fact
        if names_an_ability(words.program, fact):
            # The pick goes unsaid, but at a prompt the changes before it have already been read.
            run = {}
        if not rolls.get(id(event)) and (id(event) in rolls or _goes_unsaid(words, fact)):
            continue
        if isinstance(fact, e.Rolled):
            line, follows_a_roll = rolls[id(event)], bool(told) and isinstance(told[-1][0].fact, e.Rolled)
            is_alone = line and line.who in (None, actor) and (fact.revised or not follows_a_roll)
            own_result = (fact.total, fact.outcome) if is_alone else None
        elif isinstance(fact, e.Kept) and fact == own_result:
            continue
        is_change = isinstance(fact, e.Changed | e.Created)
        if not (is_change and told and (told[-1][0].rule, told[-1][1]) == (event.rule, level)):
            run = {}
        if (
            isinstance(fact, e.Changed)
            and (place := run.get(tuple(fact.path[:-1]))) is not None
            and told[place][0].only == event.only
        ):
            told[place][3][fact.path[-1]] = fact.new
        elif isinstance(fact, e.Changed) and (place := run.get(tuple(fact.path))) is not None:
            first = told[place][0].fact
            assert isinstance(first, e.Changed)
            told[place] = (event._replace(fact=fact._replace(old=first.old)), level, actor, {})
        else:
            if isinstance(fact, e.Changed | e.Created):
                run[tuple(fact.path)] = len(told)
            told.append((event, level, actor, {}))
    told = _without_what_came_back(_summed_up(told)) if is_summary else told
    told = [each for each in told if not (isinstance(fact := each[0].fact, e.Changed) and fact.old == fact.new)]
    paths = [_path_changed(event.fact) for event, *_ in told]
    unsaid = unsaid_changes(words, list(filter(None, paths)))
    return _without_blank_starts([each for each, path in zip(told, paths, strict=True) if path not in unsaid])


def _without_blank_starts(told: list[_Told]) -> list[_Told]:
    """While a sheet is being made, what a number was before it was first set is no news."""
    if not (told and isinstance(made := told[0][0].fact, e.Created) and len(made.path) == 1):
        return told
    settled, kept = set(told[0][3]), []
    for event, level, actor, values in told:
        if isinstance(fact := event.fact, e.Changed) and fact.path[:-1] == made.path and type(fact.old) is int:
            event = event if fact.path[-1] in settled else event._replace(fact=fact._replace(old=None))
            settled.add(fact.path[-1])
        kept.append((event, level, actor, values))
    return kept


def _summed_up(told: list[_Told]) -> list[_Told]:
    """Changes that are listed apart from their moves are all told as the first move's actor would hear them, and a
    number that goes on moving the same way is told once, as is a word that changes again.
    """
    found: list[_Told] = []
    latest: dict[tuple[str, ...], int] = {}
    first_actor = next((event.fact.actor for event, *_ in told[:1] if isinstance(event.fact, e.MoveBegun)), None)
    for event, level, actor, values in told:
        if isinstance(fact := event.fact, e.Changed):
            place = latest.get(tuple(fact.path))
            if place is not None and (joined := _going_on(found[place][0], event)):
                found[place] = joined, *found[place][1:]
                continue
            latest[tuple(fact.path)] = len(found)
        is_listed = isinstance(fact, e.Changed | e.Created | e.Removed | e.Lifted)
        found.append((event, level, first_actor if is_listed else actor, values))
    return found


def _without_what_came_back(told: list[_Told]) -> list[_Told]:
    """An entry that is removed and then made again, as when a list is written afresh, is told only as made."""
    made = {
        (tuple(event.fact.path), event.only): place
        for place, (event, *_) in enumerate(told)
        if isinstance(event.fact, e.Created) and len(event.fact.path) > 1
    }
    return [
        each
        for place, each in enumerate(told)
        if not (isinstance(fact := each[0].fact, e.Removed) and made.get((tuple(fact.path), each[0].only), 0) > place)
    ]


def _going_on(earlier: e.Event, later: e.Event) -> e.Event | None:
    """Two changes to one field as one, if they have the same cause, and for a number the same direction."""
    first, second = earlier.fact, later.fact
    assert isinstance(first, e.Changed) and isinstance(second, e.Changed)
    start, middle, end = first.old, first.new, second.new
    if (earlier.rule, earlier.only, middle) != (later.rule, later.only, second.old):
        return None
    is_onward = type(start) is type(middle) is type(end) is int and (middle - start) * (end - middle) > 0
    return earlier._replace(fact=first._replace(new=end)) if is_onward or isinstance(middle, str) else None


def _path_changed(fact: e.Fact) -> tuple[str, ...]:
    return (fact.root, *fact.path) if isinstance(fact, e.Changed | e.Created | e.Removed) else ()


def unsaid_changes(words: ChangeText, paths: Sequence[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Which of a step's changes are left out as bookkeeping. Each path starts with the kind of its sheet."""
    hidden = {path for path in paths if words.is_bookkeeping(fold(path[0]), path[1:])}
    # A path to a field is of odd length, and any other leads to a sheet or an entry.
    spoken_of = {path[:-1] if len(path) % 2 else path for path in paths if path not in hidden}
    return {path for path in hidden if path[:-1] in spoken_of or not _is_told_alone(words, path[0], path[1:])}


def _is_told_alone(words: ChangeText, root: str, path: Sequence[str]) -> bool:
    """An entry's bookkeeping field that has a shown name is told if nothing else about that entry is."""
    is_named = len(path) > 2 and fold(path[-1]) in words.program.book.shown_names
    return is_named and not words.is_bookkeeping(fold(root), path[:-1])


def _goes_unsaid(words: ChangeText, fact: e.Fact) -> bool:
    match fact:
        case e.Answered():
            is_blank = fact.value in (None, "", []) or fact.value is False
            return is_blank or fact.how in ("default", "passed") or words.is_bookkeeping_name(fact.name)
        case e.Changed() if _is_told_alone(words, fact.root, fact.path):
            return False
        case e.Changed() | e.Created() | e.Removed():
            return words.is_bookkeeping(fact.root, fact.path)
        case e.Adjusted():
            return words.is_bookkeeping_name(fact.name)
        case e.Gave():
            return words.is_bookkeeping_name(fact.title)
        case e.Lifted():
            return (fact.used and not fact.left) or words.is_bookkeeping_name(fact.title)
        case e.Picked():
            # An ability is told when it is gained.
            return fact.shown or (
                f"{fact.text}:".startswith(f"{fact.label}:") and names_an_ability(words.program, fact)
            )
    return isinstance(fact, e.WorkedOut | e.RollBegun)


def names_an_ability(program: Program, fact: e.Fact) -> bool:
    keys = program.titled.get(title_key(fact.label), ()) if isinstance(fact, e.Picked) else ()
    titles = (title for key in keys for title in (program.abilities[key].title, program.abilities[key].full_title))
    return isinstance(fact, e.Picked) and fact.label in titles


def _without_plain_answers(words: ChangeText, found: list[Beat], events: Sequence[e.Event], paused: bool) -> list[Beat]:
    """An answer is dropped if it is said again by the next roll."""
    begun = [event.fact for event in events if isinstance(event.fact, e.RollBegun)]
    told = {fact.serial: fact.told for fact in begun}
    kept: list[Beat] = []
    said, named, is_settled = set[str](), set[str](), not paused
    for beat in reversed(found):
        fact = beat.event.fact
        if isinstance(fact, e.Rolled) and not fact.revised:
            said, named, is_settled = set(), set(told.get(fact.serial, ())), True
        # Whoever is made to play a move has seen no form, and needs to know what led to it.
        is_settled |= isinstance(fact, e.MoveBegun) and isinstance(words, ScreenText)
        if not isinstance(fact, e.Answered):
            said |= {
                word
                for word in _words_in(f"{beat.event.rule or ''} {beat.text}")
                if beat.sort == "change" or not word.isdecimal()
            }
            kept.append(beat)
            continue
        is_plain = _words_in(words.name(fact.name) if fact.value is True else words.value(fact.value)) <= said
        # A number that nobody chose must be seen to have been taken.
        is_assigned = kept and kept[-1].sort == "change" and kept[-1].event.span == beat.event.span
        must_be_seen = fact.how == "usual" and type(fact.value) is int and not is_assigned
        if not is_settled or fact.name in named or (is_plain and not must_be_seen):
            continue
        kept.append(beat)
    return kept[::-1]


def _with_answers_joined(found: list[Beat]) -> list[Beat]:
    """Those that come together share a line."""
    kept: list[Beat] = []
    for (sort, *_), group in groupby(found, lambda beat: (beat.sort, beat.level, beat.event.only)):
        run = list(group)
        kept += [run[0]._replace(text=capitalised("; ".join(beat.text for beat in run)))] if sort == "answer" else run
    return kept


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))


def _root(fact: e.Created) -> str:
    return fact.root or (fold(fact.kind) if len(fact.path) == 1 else "")


def _sentence(words: ChangeText, fact: e.Fact) -> tuple[Sort, str]:
    def by(who: str, verb: str) -> str:
        return does(capitalised(in_a_sentence(words.program.book, who)) if who != "you" else who, verb)

    match fact:
        case e.MoveBegun():
            player = player_of(words.program, fact.title, fact.actor)
            return "title", fact.title if player in (None, "you") else f"{fact.title} ({player})"
        case e.Ended():
            return "title", f"The {words.name(fact.period)} ends."
        case e.Started():
            return "title", f"The {words.name(fact.period)} starts."
        case e.Unused(amount=None):
            return "prose", f"“{fact.source}” did not apply, so it was not used."
        case e.Unused():
            amount = signed(fact.amount or 0)
            what = f"bonus of {amount}" if fact.source == "bonus" else f"{amount} from {fact.source}"
            return "prose", f"The {what} was not used, since no roll took it."
        case e.Answered() | e.WorkedOut():
            is_flag = fact.value is True and not words.exact
            return "answer", words.name(fact.name) + ("" if is_flag else f": {words.value(fact.value)}")
        case e.RollBegun():
            terms = ", ".join(f"{name} {value:+}".strip() for name, value, _ in fact.terms)
            return "prose", ("Roll" if fact.who == words.actor else by(fact.who, "roll")) + (terms and f" with {terms}")
        case e.Thrown():
            return "roll", faces_text(fact)
        case e.Dropped():
            return "roll", dropping(fact.faces)
        case e.Rolled():
            return (
                "roll",
                "now " * fact.revised + f"total {result_text(words.name, fact.total, fact.outcome, fact.flags)}",
            )
        case e.Rerolled():
            old, new = (" ".join(map(str, faces)) for faces in (fact.old, fact.new))
            return "roll", f"Rerolled {old} → {new}{f', because {fact.because}' if fact.because else ''}"
        case e.Kept():
            total = None if fact.outcome and not words.exact else fact.total
            return "roll", f"What counts: {result_text(words.name, total, fact.outcome)}"
        case e.Said():
            return "prose", fact.text
        case e.Picked():
            times = {1: "", 2: " twice"}.get(fact.times, f" {fact.times} times")
            return "pick", f"{by(fact.who, 'pick')}{times}: {fact.text or words.name(fact.label)}"
        case e.Offered():
            return "pick", f"{by(fact.who, 'offer')}: {fact.text or words.name(fact.label)}"
        case e.NothingOffered():
            why = f"Not enough {listed(map(words.name, fact.lacking))}" if fact.lacking else "No uses are left"
            return "prose", f"{why}, so there is nothing to pick."
        case e.SecretKept():
            return "pick", f"{by(fact.who, 'choose')} the {words.name(fact.name)} in secret."
        case e.Revealed():
            return "pick", f"{by(fact.who, 'reveal')}: {fact.text or words.name(fact.label)}"
        case e.Changed():
            return "change", words.field(fact.root, fact.path, fact.old, fact.new)
        case e.Adjusted():
            is_named = not _is_nameless(words, fact)
            if isinstance(fact.new, list) or fact.old is None:
                return "change", f"{words.name(fact.name) + ' becomes' if is_named else 'now'} {words.value(fact.new)}"
            if isinstance(fact.new, bool) and not is_named:
                return "change", "it applies"
            return "change", words.difference(words.name(fact.name) if is_named else "", fact.old, fact.new)
        case e.Created():
            return "change", words.created(_root(fact), fact.path, {})
        case e.Removed():
            return "change", words.removed(fact.root, fact.path)
        case e.Gave():
            return "change", f"{by(fact.sheet, 'gain')} {words.lasting(fact.title, fact.uses, fact.until)}"
        case e.Lifted():
            whose = "" if fact.sheet == words.actor else f"{capitalised(possessive(fact.sheet))} "
            return "change", whose + words.lasting(fact.title) + (f" has {fact.left} left" if fact.left else " is over")
        case e.Cancelled():
            if _is_nameless(words, fact):
                return "change", "it applies"
            return "change", f"{words.name(fact.name)} {'is cancelled' if words.exact else 'does not happen.'}"
        case _:
            assert_never(fact)
