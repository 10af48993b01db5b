"""Lays out a sheet for one viewer: its sections, its abilities, and what to show of it at a glance."""

import re
from collections.abc import Iterable

from movebook.grammar import declarations as d
from movebook.grammar.names import fold, title_key
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.offers import Offer, Offers, Rights, id_of, key_in
from movebook.interpreter.hub.screens import controls
from movebook.interpreter.hub.screens.fields import Fields
from movebook.interpreter.hub.screens.parts import Parts
from movebook.interpreter.model.abilities import playbook_of
from movebook.interpreter.model.state import Effect
from movebook.interpreter.model.values import Ref
from movebook.interpreter.service.playbooks import abilities_of, working
from movebook.interpreter.service.sheets import Sheet, SheetReader
from movebook.interpreter.views.cards.model import card_id
from movebook.interpreter.views.wording import capitalised

_AT_A_GLANCE = 12
_LONGEST_CHIP = 24


def plural(word: str) -> str:
    """It stays as it is where English might do anything."""
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    is_unsure = re.search(
        "(?i)(s|ouse|oose|f|fe|man|o|child|person|oot|ooth|ox|eep|deer|fish|folk|die|um|[^a-z])$", word
    )
    return word if is_unsure else f"{word}es" if word.endswith(("x", "ch", "sh")) else f"{word}s"


class Layout:
    """`sheet` is the protocol's Sheet."""

    def __init__(self, game: Game, reader: SheetReader, ref: Ref, sheet: Sheet, rights: Rights, parts: Parts) -> None:
        self._game, self._program, self._world, self._root = game, game.program, reader.machine.world, ref
        self.offers, self._parts = Offers(rights), parts
        parts.keep_only(self._world.sheets)
        self._moves = game.moves_of(self._world[ref], self.offers.is_gm)
        self._fields = Fields(game, self._world, ref, self._moves, self.offers, parts)
        self.sheet = self._whole(sheet)

    def _whole(self, sheet: Sheet) -> Json:
        ref, kind = self._root, sheet.kind
        secrecy = self._fields.secrecy(ref, "", sheet.only if sheet.mark else None)
        clock, fields = self._fields.of(ref, sheet)
        if sheet.playbook:
            fields.pop(kind.playbook_field or "", None)
        # A section of nothing but stats comes first, so that a roll needs no scrolling.
        ordered = sorted(
            kind.sections, key=lambda each: not all(fold(name) in self._fields.starts for name in each.fields)
        )
        titled = [(title, [fields.pop(name) for name in names if name in fields]) for title, names in ordered]
        rest = list(fields.values())
        # Notes and the like come after what the rules have laid out.
        sections = [*titled, ("Other" if titled else "", rest), ("Uses", self._fields.uses(ref, sheet))]
        sections = [(title, its) for title, its in sections if its]
        is_an_extra = self._game.is_an_extra(self._world[ref])
        if is_an_extra:
            # Much of a player's sheet is beside the point for a monster, so what is written on it comes first.
            sections.sort(key=lambda each: self._fields.news.isdisjoint(field["id"] for field in each[1]))
        if self.offers.is_gm:
            self.offers["rename", ref.path[0]] = Offer("rename", ref)
        return {
            "id": ref.path[0],
            "name": sheet.name,
            "kind": capitalised(kind.label),
            "group": self._group(kind.label),
            "subtitle": sheet.playbook or (sheet.ready_made if sheet.ready_made != sheet.name else None) or "",
            "about": sheet.about,
            "mine": self.offers.can_edit,
            "isExtra": is_an_extra,
            "holder": "",
            "holderLabel": "",
            "secrecy": secrecy,
            "clock": clock,
            "sections": [{"title": title, "fields": its} for title, its in sections],
            "glance": self._glance(field for _, its in sections for field in its),
            **self._abilities(sheet),
            "lasting": [self._lasting(ref, effect) for effect in sheet.lasting],
            "moves": self._moves if self.offers.can_edit else [],
        }

    def _group(self, label: str) -> str:
        if self._game.is_an_extra(self._world[self._root]):
            return f"The {self._game.gm}’s {plural(label)}"
        return plural(capitalised(label))

    def _abilities(self, sheet: Sheet) -> Json:
        def lay_out() -> Json:
            keys = working(self._program, self._world[self._root])
            return {"abilities": list(map(self._ability, keys)), "addAbility": self._add_ability(sheet)}

        source = sheet.kind.name, sheet.playbook, sheet.abilities, self._moves
        return self._parts.get(self._root, "its abilities", source, self.offers, lay_out)

    def _ability(self, key: str) -> Json:
        ability, sheet = abilities_of(self._program)[key], self._world[self._root]
        playbook, written = playbook_of(self._program, sheet), self._game.book.find(d.Ability, key)
        offer = Offer("remove", self._root, self._program.kinds[sheet.kind].abilities_field or "", ability.full_title)
        return {
            "title": ability.title,
            "text": ability.about,
            "card": card_id(written) if written else None,
            "moves": [move for move in self._moves if self._game.units[move].ability == key and self.offers.can_edit],
            "remove": None if playbook and key in playbook.starting else self.offers.removal(offer, "", key),
        }

    def _add_ability(self, sheet: Sheet) -> Json | None:
        """Those of its own playbook come first. Only the GM can give another playbook's."""
        held, field = self._world[self._root], sheet.kind.abilities_field
        if not (field and self.offers.can_edit):
            return None
        playbook, has = playbook_of(self._program, held), working(self._program, held)
        own = playbook.offers if playbook else ()
        keys = dict.fromkeys([*own, *(key for key, each in self._program.abilities.items() if not each.playbook)])
        choices = [
            controls.choice(each.full_title, each.title, group=playbook.title if playbook and key in own else "Others")
            for key in keys
            if key not in has and (each := self._program.abilities[key]).kind == held.kind
        ]
        control = controls.choice_control(choices, other="Or the title of another" if self._program.playbooks else "")
        id = id_of(self._root, fold(field))
        self.offers["addItem", id] = Offer("add", self._root, field, None, control)
        return {"field": id, "control": control}

    def _lasting(self, ref: Ref, effect: Effect) -> Json:
        ends = f"Until the {self._game.book.shown(effect.until)} ends" if effect.until else ""
        about = f"{effect.uses} use{'s' * (effect.uses > 1)} left" if effect.uses else ends
        offer = Offer("remove", ref, "lasting rules", effect.title)
        return {
            "label": effect.title,
            "about": about,
            "remove": self.offers.removal(offer, "", "", title_key(effect.title)),
        }

    def _glance(self, fields: Iterable[Json]) -> list[str]:
        """Of what play changes: the tracks, and then whatever else is not as it started and is short."""
        is_an_extra, ranked = self._game.is_an_extra(self._world[self._root]), []
        for field in fields:
            key, look, is_news = key_in(field["id"]), field["look"], field["id"] in self._fields.news
            if key not in self._game.written or field["isForEditing"]:
                continue
            declared = self._world.kind_of(self._root).fields.get(key)
            if look in ("boxes", "clock") or (look == "figure" and "/" in field["text"]):
                ranked += [(0, field["id"])] if is_news or not is_an_extra else []
            elif look in ("items", "entries"):
                is_short = 0 < len(field["text"]) < 80 and all(map(_is_a_chip, field["entries"]))
                # What is bought from a catalogue is seldom what play turns on.
                is_kit = bool(declared and declared.entry_kind and self._program.kinds[declared.entry_kind].ready_mades)
                ranked += [(1, field["id"])] if is_short and not is_kit else []
            elif look == "stat" and declared and type(field["value"]) is type(declared.initial) is int:
                # One that has been worn down is news, and one that was filled in is not.
                ranked += [(2, field["id"])] if 0 <= field["value"] < declared.initial else []
            elif look in ("figure", "dots", "switch") and is_news and key not in self._fields.starts:
                ranked.append((2, field["id"]))
        return [id for _, id in sorted(ranked, key=lambda each: each[0])][:_AT_A_GLANCE]


def _is_a_chip(entry: Json) -> bool:
    return not entry["isPanel"] and len(entry["name"]) <= _LONGEST_CHIP
