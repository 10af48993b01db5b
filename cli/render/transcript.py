"""Events as they read at the table: the dice, each modifier with its source, the band, the text and each change."""

from collections.abc import Iterable, Sequence

from movebook.cli.render.terminal import Line
from movebook.grammar.diagnostic import Span
from movebook.interpreter.model import events as e
from movebook.interpreter.model.values import Raw
from movebook.interpreter.run.reading import raw_text


def transcript_lines(events: Iterable[e.Event], explain: bool = False) -> list[Line]:
    """More events only ever add lines at the end, so a paused move can be shown as far as it has got."""
    teller = _Teller(explain)
    facts = list(events)
    for place, event in enumerate(facts):
        teller.tell(event, [later.fact for later in facts[place + 1 : place + 2]])
    return teller.lines


def addressed(who: str) -> str:
    """A name at the start of a sentence. One of two small letters, such as a role's, is taken for initials."""
    return who.upper() if len(who) <= 2 and who.islower() else who[:1].upper() + who[1:]


def _faces(thrown: e.Thrown) -> str:
    return f"{thrown.dice}{' again' if thrown.again else ''}: {' '.join(map(str, thrown.faces))}"


def _result(total: int, outcome: str | None, flags: Sequence[str] = ()) -> str:
    return ", ".join([f"total {total}", *([outcome] if outcome and outcome != str(total) else []), *flags])


def _difference(name: str, old: Raw, new: Raw) -> str:
    if isinstance(old, list) and isinstance(new, list):
        if new[: len(old)] == old:
            return f"{name} gains {raw_text(new[len(old) :])}"
        if len(new) == len(old) - 1 and (lost := [item for item in old if item not in new]):
            return f"{name} loses {raw_text(lost)}"
    return f"{name} {raw_text(old) or 'empty'} → {raw_text(new) or 'empty'}"


class _Teller:
    def __init__(self, explain: bool) -> None:
        self.explain = explain
        self.lines: list[Line] = []
        # Who acts in each open move, outermost first.
        self.actors: list[str] = []
        self.dice = ""
        self.new_entry: tuple[Span, list[str]] | None = None

    def tell(self, event: e.Event, following: list[e.Fact]) -> None:
        fact = event.fact
        del self.actors[event.depth + (not isinstance(fact, e.MoveBegun)) :]
        if isinstance(fact, e.Thrown) and following and self._ends_roll(following[0]):
            self.dice = _faces(fact)
            return
        if isinstance(fact, e.RollBegun) and self.dice:
            self.dice = ", ".join(filter(None, [self.dice, self._terms(fact)]))
            return
        if self._fills_new_entry(event):
            return
        text, style = self._describe(fact, event)
        if text:
            indent = 2 * (len(self.actors) or (event.depth > 0))
            if event.rule:
                text, style = f"{event.rule}: {text}", "rule" if style in ("", "change") else style
            place = f"({event.span.file}:{event.span.line})" if self.explain and event.span.file else ""
            self.lines.append(Line(text, style, indent, place))
            if self.explain and isinstance(fact, e.RollBegun):
                self.lines += [Line(f"{n} {v:+}".strip(), "faint", indent + 2, f"({at})") for n, v, at in fact.terms]
        if isinstance(fact, e.MoveBegun):
            self.actors.append(fact.actor)

    def _ends_roll(self, fact: e.Fact) -> bool:
        """Whether dice just before this belong on the line of a roll's result. Plain dice come before their terms."""
        is_plain = isinstance(fact, e.RollBegun) and not fact.name and self._is_actor(fact.who)
        return isinstance(fact, e.Rolled) or (is_plain and not self.explain)

    def _terms(self, roll: e.RollBegun) -> str:
        return ", ".join(f"{name} {value:+}".strip() for name, value, _ in roll.terms if value or self.explain)

    def _fills_new_entry(self, event: e.Event) -> bool:
        """What an entry starts with goes on the line that adds it."""
        fact = event.fact
        if isinstance(fact, e.Changed) and (event.span, fact.path[:-1]) == self.new_entry:
            line = self.lines[-1]
            self.lines[-1] = line._replace(text=f"{line.text}, {fact.path[-1]}: {raw_text(fact.new)}")
            return True
        self.new_entry = (event.span, fact.path) if isinstance(fact, e.Created) and len(fact.path) > 1 else None
        return False

    def _is_actor(self, name: str) -> bool:
        return self.actors[-1:] == [name]

    def _owned(self, path: list[str]) -> str:
        """A field or an entry, by the names that lead to it. The acting sheet's own goes unsaid."""
        owner = "" if self._is_actor(path[0]) else "your " if path[0] == "you" else f"{path[0]}'s "
        return owner + " ".join([*path[2:-1:2][-1:], path[-1]])

    def _does(self, who: str, verb: str) -> str:
        return f"You {verb}" if who == "you" else f"{addressed(who)} {verb}s"

    def _describe(self, fact: e.Fact, event: e.Event) -> tuple[str, str]:
        match fact:
            case e.MoveBegun():
                return fact.title if fact.actor == "you" else f"{fact.title} ({fact.actor})", "title"
            case e.Answered():
                unremarkable = fact.how in ("default", "passed") or (fact.how == "usual" and not fact.value)
                return "" if unremarkable and not self.explain else f"{fact.name}: {raw_text(fact.value)}", "faint"
            case e.WorkedOut():
                return "" if fact.constant and not self.explain else f"{fact.name}: {raw_text(fact.value)}", "faint"
            case e.RollBegun():
                terms = self._terms(fact)
                verb = "Roll" if self._is_actor(fact.who) else self._does(fact.who, "roll")
                return f"{verb} with {terms}" if terms else "" if verb == "Roll" else verb, ""
            case e.Thrown():
                return _faces(fact), "roll"
            case e.Rolled():
                dice, self.dice = self.dice and f"{self.dice} → ", ""
                return f"{dice}{'now ' if fact.revised else ''}{_result(fact.total, fact.outcome, fact.flags)}", "roll"
            case e.Rerolled():
                return fact.text, "rule"
            case e.Kept():
                return f"The roll that counts: {_result(fact.total, fact.outcome)}", "roll"
            case e.Said():
                return fact.text, ""
            case e.Picked():
                times = f" {fact.times} times" if fact.times > 1 else ""
                return "" if fact.shown else f"{self._does(fact.who, 'pick')}{times}: {fact.text or fact.label}", ""
            case e.Offered():
                return f"{self._does(fact.who, 'offer')}: {fact.text or fact.label}", ""
            case e.SecretKept():
                return f"{self._does(fact.who, 'choose')} the {fact.name} in secret.", ""
            case e.Revealed():
                return f"{self._does(fact.who, 'reveal')}: {fact.text or fact.label}", ""
            case e.Ended():
                return f"The {fact.period} ends.", "title"
        return self._describe_change(fact), "change"

    def _describe_change(self, fact: e.Fact) -> str:
        match fact:
            case e.Changed():
                return _difference(self._owned(fact.path), fact.old, fact.new)
            case e.Adjusted():
                if isinstance(fact.new, list) or fact.old is None:
                    return f"{fact.name} becomes {raw_text(fact.new)}"
                return _difference(fact.name, fact.old, fact.new)
            case e.Created(path=[name]):
                return f"New {fact.kind} created: {name}"
            case e.Created():
                return f"{self._owned(fact.path[:-1])} gains {fact.path[-1]}"
            case e.Removed(path=[name]):
                return f"{name} is gone"
            case e.Removed():
                return f"{self._owned(fact.path[:-1])} loses {fact.path[-1]}"
            case e.Gave():
                uses = f" for {fact.uses} use{'' if fact.uses == 1 else 's'}" if fact.uses else ""
                until = f" until the {fact.until} ends" if fact.until else ""
                return f"{self._does(fact.sheet, 'gain')} {fact.title}{uses}{until}"
            case e.Lifted():
                whose = self._owned([fact.sheet, fact.title])
                return f"{whose} has {fact.left} left" if fact.left else f"{whose} is over"
            case e.Cancelled():
                return f"{fact.name} is cancelled"
        return ""
