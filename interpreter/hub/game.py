"""What the screens need to know of one version of the rules. Each part is worked out when it is first wanted."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from movebook.grammar import declarations as d
from movebook.grammar.basics import find_all, walk
from movebook.grammar.diagnostic import Span
from movebook.grammar.names import fold
from movebook.grammar.printer import prose_text
from movebook.interpreter.hub.asking import about_others, plain_prompt
from movebook.interpreter.hub.dice_parts import Part, dice_parts
from movebook.interpreter.hub.messages import Json, in_plain_words
from movebook.interpreter.hub.rule_briefs import brief_of
from movebook.interpreter.hub.starts import Start, starts_of
from movebook.interpreter.model import code as c
from movebook.interpreter.model.abilities import held, playbook_of
from movebook.interpreter.model.events import RollBegun
from movebook.interpreter.model.program import Field, Kind, Playbook, Program, Unit
from movebook.interpreter.model.reach import is_question, needs_an_actor, reach, reached, toggles
from movebook.interpreter.model.ready_mades import original
from movebook.interpreter.model.state import Sheet
from movebook.interpreter.views.cards.hints import HIDE
from movebook.interpreter.views.cards.index import Index
from movebook.interpreter.views.cards.model import card_id
from movebook.interpreter.views.cards.playbooks import is_for_players, is_hidden
from movebook.interpreter.views.wording import capitalised, in_a_sentence

# The interpreter takes these for something other than a sheet.
_NOT_NAMES = ("everyone", "someone", "something hidden", "the table", "you", "none")
_MOST_NEWS = 3
# Results that say for themselves how they went, wherever they stand among the others.
_FAILING, _SUCCEEDING = {"fail", "failure"}, {"succeed", "success"}


class Game:
    def __init__(self, program: Program, earlier: "Game | None" = None) -> None:
        self.program, self.book = program, program.book
        self.version: int = earlier.version + 1 if earlier else 1
        # What the edit since the earlier version did, for the players and for the GM.
        self.news = [_news(earlier, self, is_gm) if earlier else "" for is_gm in (False, True)]
        self.gm = capitalised(self.book.spoken(next(iter(self.book.roles)))) if self.book.roles else "GM"
        self._starts: dict[str, list[Start]] = {}
        # Finding them takes as long as loading the rules, so the earlier version's serve until each is checked.
        self._unchecked: dict[str, list[Start]] = earlier._unchecked | earlier._starts if earlier else {}
        self.rolls = cache(self._rolls)
        self.may_roll_again = cache(self._may_roll_again)
        self._moves_with = lru_cache(maxsize=256)(self._moves_for)
        self.about_rule = cache(self._about_rule)
        self._needs_actor: dict[str, bool] = {}

    def label(self, name: str) -> str:
        return capitalised(self.book.shown(name))

    def called(self, who: str) -> str:
        """A role or a sheet, inside a sentence."""
        return in_a_sentence(self.book, who)

    def is_reserved(self, name: str) -> bool:
        """A sheet of this name would be taken for a role, and see its secrets."""
        roles = {name for role in self.book.roles for name in (role, fold(self.book.shown(role)))}
        return fold(name.strip()) in (*roles, fold(self.gm), *_NOT_NAMES)

    @cached_property
    def index(self) -> Index:
        return Index(self.book)

    @cached_property
    def _whole_index(self) -> Index:
        return Index(self.book, full=True)

    @cached_property
    def units(self) -> dict[str, Unit]:
        """The moves, in the book's order."""
        written = (move for moves in self.book.grouped_moves().values() for move in moves)
        return {move.name.key: self.program.move(move.name.key) for move in written}

    @cached_property
    def moves(self) -> dict[str, Json]:
        return {
            move.name.key: {
                "id": move.name.key,
                "title": move.name.text,
                "group": group,
                "trigger": f"When {prose_text(move.when)}" if move.when else "",
                "card": card_id(move),
                "isTable": move.is_table,
                "rolls": self.rolls(move.name.key),
                "mayRoll": "throws" in reached(self.program, self.program.move(move.name.key)),
                "house": ", ".join(filter(None, self.index.sources(move))),
            }
            for group, moves in self.book.grouped_moves().items()
            for move in moves
        }

    def is_for_players(self, definition: d.Definition) -> bool:
        """What the handout keeps for the GM, such as a monster's moves, is kept from their pages too."""
        holder = self.book.holder(definition.owner) if isinstance(definition, d.Move | d.Rule) else definition
        if not isinstance(holder, d.Holder):
            return True
        bundle = self.book.bundle(holder.playbook.key) if isinstance(holder, d.Ability) and holder.playbook else holder
        is_kept = isinstance(bundle, d.ReadyMade) and not is_for_players(self.program, bundle)
        return not (is_kept or is_hidden(self.index, holder))

    @cached_property
    def listed_moves(self) -> set[str]:
        return {move.name.key for move in self.book.all(d.Move) if self.is_for_players(move)}

    def is_an_extra(self, sheet: Sheet) -> bool:
        """A copy of a ready-made, or a sheet whose playbook is the GM's, is no character for a newcomer to take."""
        if sheet.kind != self.program.first_kind or sheet.ref.owner:
            return False
        playbook = playbook_of(self.program, sheet)
        is_a_copy = original(self.program.kinds[sheet.kind], sheet.values) is not None
        return is_a_copy or bool(playbook and playbook.title in self.gm_playbooks)

    @cached_property
    def gm_playbooks(self) -> set[str]:
        return {each.name.text for each in self.book.all(d.Playbook) if is_hidden(self.index, each)}

    def _rolls(self, move: str) -> bool:
        """Whether it throws dice itself or in a move that it plays, and not only if it sets off some rule."""
        program, units = self.program, [self.program.move(move)]
        if "throws" not in reached(program, units[0]):
            return False
        for unit in units:
            if find_all(unit.body, (c.Throw, c.Roll)):
                return True
            numbers = [*unit.links, *(program.moves[key] for key in unit.plays if key in program.moves)]
            onward = (program.units[number] for number in numbers)
            units += [each for each in onward if each not in units and each.sort != "rule"]
        return False

    def _may_roll_again(self, move: str) -> bool:
        """Whether it has more than one roll, or any line that changes a result."""
        nodes = [node for unit in reach(self.program, self.units[move]) for node in walk(unit.body)]
        targets = (node.target for node in nodes if isinstance(node, c.Change))
        revises = any(isinstance(each, c.Total | c.LatestRoll) for each in targets)
        return revises or sum(isinstance(node, c.Roll | c.Keep | c.Reroll | c.Bonus) for node in nodes) > 1

    def needs_actor(self, move: str) -> bool:
        if move not in self._needs_actor:
            self._needs_actor[move] = needs_an_actor(self.program, self.units[move], ())
        return self._needs_actor[move]

    @cached_property
    def gm_moves(self) -> list[str]:
        """Those that the GM plays as no sheet."""
        return [key for key, unit in self.units.items() if (unit.role or unit.is_table) and not self.needs_actor(key)]

    def moves_of(self, sheet: Sheet, is_gm: bool) -> list[str]:
        return self._moves_with(sheet.kind, held(self.program, sheet), is_gm)

    def _moves_for(self, kind: str, has: frozenset[str], is_gm: bool) -> list[str]:
        own = (unit for unit in self.units.values() if unit.kind == kind and (not unit.ability or unit.ability in has))
        return [unit.key for unit in own if not unit.role or (is_gm and self.needs_actor(unit.key))]

    def starts(self, move: str) -> list[Start]:
        if move in self._unchecked:
            return self._unchecked[move]
        if move not in self._starts:
            self._starts[move] = starts_of(self.program, self.units[move]) if self.rolls(move) else []
        return self._starts[move]

    @property
    def has_unchecked_starts(self) -> bool:
        return bool(self._unchecked)

    def check_starts(self) -> bool:
        """Works out one move's afresh, and says whether they have changed."""
        move, earlier = self._unchecked.popitem()
        return move in self.units and self.starts(move) != earlier

    @cached_property
    def _nodes(self) -> list[object]:
        wanted = (c.Ask, c.Choose, c.The, c.Refuse)
        units = (unit for unit in self.program.units if unit.sort != "example")
        return [node for unit in units for node in find_all(unit.body, wanted)]

    @cached_property
    def asks(self) -> dict[Span, c.Ask]:
        return {node.span: node for node in self._nodes if isinstance(node, c.Ask)}

    def has_usual(self, ask: Span) -> bool:
        return ask in self.asks and self.asks[ask].fallback is not None

    @cached_property
    def about_others(self) -> set[Span]:
        return about_others(self.program)

    def without_flags(self, text: str) -> str:
        """Prose may tell a terminal's user to "give `name=value`". On a page, that is a question's answer."""

        def reworded(found: re.Match[str]) -> str:
            prompts = (plain_prompt(ask) for ask in self.asks.values() if ask.key == fold(found[1]))
            return f"answer {self.book.shown(found[2])} to “{next(prompts, '') or self.label(found[1])}”"

        return re.sub(r"give `(\w+)=(\w+)`", reworded, text).replace("?”.", "?”") if "`" in text else text

    @cached_property
    def questions(self) -> set[str]:
        """The keys that are asked for, and that no top-level `let` has."""
        lets = {unit.key for unit in self.program.units if unit.sort == "value" and not is_question(unit)}
        return {ask.key for ask in self.asks.values()} - lets

    @cached_property
    def optional_rules(self) -> dict[str, Unit]:
        return toggles(self.program.units)

    def _about_rule(self, key: str) -> str:
        """Of an optional rule: its ability's text, or else what its own card says."""
        unit = self.optional_rules[key]
        if ability := self.program.abilities.get(unit.ability or ""):
            return ability.about
        rule = next((each for each in self.book.all(d.Rule) if each.span == unit.span), None)
        return brief_of(self.index, lambda: self._whole_index, rule) if rule else ""

    @cached_property
    def guards(self) -> set[str]:
        """The questions whose only use may be to refuse a move, such as whether its sheet is out of play."""
        conditions = (node.condition for node in self._nodes if isinstance(node, c.Refuse))
        return {self.program.units[each.unit].key for each in conditions if isinstance(each, c.Shared)}

    @cached_property
    def plain_lists(self) -> set[Span]:
        """The pick-lists in which no pick changes what else is on offer, so that all can be ticked at once."""
        lists = [node for node in self._nodes if isinstance(node, c.Choose)]
        fickle = {n.span for n in lists if n.retests or any(each.repeat or each.costs for each in n.options)}
        return {node.span for node in lists} - fickle

    @cached_property
    def shared_kinds(self) -> set[str]:
        """The kinds that rules call `the KIND`. Every player acts as such a sheet, until the GM says otherwise."""
        return {node.kind for node in self._nodes if isinstance(node, c.The)} - {self.program.first_kind}

    @cached_property
    def unprinted_fields(self) -> set[tuple[str, str]]:
        """Those with `# handout: hide`, by the keys of their kind and themselves."""
        lines = ((sheet, line) for sheet in self.book.all(d.Sheet) for line in sheet.lines)
        return {(sheet.name.key, line.name.key) for sheet, line in lines if self.index.hints.at(line, sheet) == HIDE}

    @cached_property
    def playbook_fields(self) -> dict[str, set[str]]:
        """The titles of the playbooks that declare each field, by its key."""
        found: dict[str, set[str]] = {}
        for playbook in self.book.all(d.Playbook):
            for line in playbook.lines:
                if isinstance(line, d.Field):
                    found.setdefault(line.name.key, set()).add(playbook.name.text)
        return found

    @cached_property
    def written(self) -> set[str]:
        """The keys of the fields that play changes, once a sheet is made."""
        makers: list[Kind | Playbook] = [*self.program.kinds.values(), *self.program.playbooks.values()]
        creation = {number for each in makers for number in each.creation}
        units = (unit for unit in self.program.units if unit.sort != "example" and unit.id not in creation)
        return {key for unit in units for key in unit.writes}

    def switches_in(self, kind: Kind, key: str) -> list[Field]:
        """The yes/no fields that the `only ... sees` line of this field reads, or with no key that of the sheet."""
        body = self.program.units[kind.secrets[key]].body if key in kind.secrets else ()
        read = {node.key for node in walk(body) if isinstance(node, c.Field)}
        return [field for field in kind.fields.values() if field.key in read and field.shape.type.form == "yes/no"]

    @cached_property
    def dice_parts(self) -> dict[Span, Part]:
        return dice_parts(self.program)

    @cached_property
    def _ladders(self) -> list[tuple[str, tuple[str, ...]]]:
        return list(dict.fromkeys((unit.key, unit.scoring.ladder) for unit in self.program.units if unit.scoring))

    def ladder(self, roll: str, bands: Iterable[str] = ()) -> tuple[str, ...]:
        """The results of the roll with this name, worst first; or failing that, of any that has these bands."""
        keys = set(map(fold, bands))
        fitting = [(name, ladder) for name, ladder in self._ladders if keys.intersection(ladder) or not keys]
        named = (ladder for name, ladder in fitting if name == fold(roll))
        return next(named, fitting[0][1] if keys and fitting else ())

    def outcome(self, name: str) -> str:
        """A band, a range of a roll that has none, or a table's row. What a row fills in is set in brackets."""
        name = re.sub(r"\{([^{}]*)\}", lambda slot: f"[{in_plain_words(slot[1].replace('_', ' '), None)}]", name)
        return (
            f"{name[:-1]} or less"
            if re.fullmatch(r"-?\d+-", name)
            else self.label(name).replace("-", "–" if name[:1].isdecimal() else "-")
        )

    def tone(self, roll: RollBegun | None, outcome: str) -> str:
        """Plain dice with nothing added may be rolled under a number, so high is not taken to be good for those."""
        if roll is None or roll.table:
            return "plain"
        if found := re.fullmatch(r"-?\d+(-|\+|--?\d+)", outcome):
            return {"-": "bad", "+": "good"}.get(found[1], "mixed") if roll.modifiers else "plain"
        ladder = self.ladder(roll.name, [outcome])
        if len(ladder) < 2:
            return "plain"
        place = ladder.index(fold(outcome))
        if _FAILING.intersection(ladder[place:]):
            return "bad"
        if _SUCCEEDING.intersection(ladder[: place + 1]):
            return "good" if ladder[place] in _SUCCEEDING else "best"
        above = len(ladder) - 1 - place
        tops = ("best", "good") if len(ladder) > 3 else ("good",)
        return "bad" if above == len(ladder) - 1 else tops[above] if above < len(tops) else "mixed"

    def goes_by_total(self, roll: RollBegun) -> bool:
        """Whether its move reads the number, and of the named results at most the rare best one."""
        return bool(roll.name) and roll.bands is not None and {self.tone(roll, each) for each in roll.bands} <= {"best"}


def _news(before: Game, after: Game, is_gm: bool) -> str:
    from movebook.interpreter.odds.rule_changes import changes_between

    titled = (d.Move, d.Rule, d.Ability, d.Playbook, d.ReadyMade)
    verbs = {"added": "New", "changed": "Changed", "removed": "Removed"}
    told: dict[str, None] = {}
    for each in changes_between(before.book, after.book):
        game, written = (after, each.after) if each.after else (before, each.before)
        if isinstance(written, titled) and each.name and (is_gm or game.is_for_players(written)):
            told[f"{verbs[each.how]} {each.called}: {each.name}"] = None
    rest = [f"And {len(told) - _MOST_NEWS} more"] if len(told) > _MOST_NEWS else []
    return ". ".join([*list(told)[:_MOST_NEWS], *rest]) or "The rules have changed"
