"""Lays out the fields of a sheet and of its entries: how each looks, and what can be done to it."""

from collections import defaultdict
from typing import Literal

from movebook.grammar.names import fold
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.offers import Offer, Offers, id_of
from movebook.interpreter.hub.screens import controls
from movebook.interpreter.hub.screens.parts import Parts
from movebook.interpreter.model.change_text import main_number
from movebook.interpreter.model.events import Viewers
from movebook.interpreter.model.program import Field, Kind
from movebook.interpreter.model.state import World, indexed
from movebook.interpreter.model.values import Ref
from movebook.interpreter.run.sight_lines import shape_of
from movebook.interpreter.run.transaction import read_only_machine
from movebook.interpreter.run.visibility import Sight
from movebook.interpreter.service.sheets import Sheet, Uses, Value
from movebook.interpreter.views.screen_text import LONG_TRACKS, is_a_die
from movebook.interpreter.views.wording import capitalised

_LONGEST_TRACK = 24
# A number from 0 to no more than this is taken for a track, if the rules do not say how to draw it.
_MOST_BOXES = 10


class Fields:
    """For the sheet `root`, which can play these `moves`. Each change that a field allows goes into `offers`."""

    def __init__(self, game: Game, world: World, root: Ref, moves: list[str], offers: Offers, parts: Parts) -> None:
        self._game, self._program, self._world, self._root, self._offers = game, game.program, world, root, offers
        self._parts, self._role = parts, (moves, game.is_an_extra(world[root]))
        # The ids of the fields that are not as they start.
        self.news: set[str] = set()
        # The moves that a tap on a field opens, by its key.
        self.starts: dict[str, list[Json]] = defaultdict(list)
        self._signed: set[str] = set()
        self._flips: set[tuple[Ref, str]] = set()
        for move in moves:
            for key, answers, is_added in game.starts(move):
                self._signed |= {key} if is_added else set()
                self.starts[key].append({"move": move, "actor": root.path[0], "answers": answers})

    def of(self, ref: Ref, sheet: Sheet) -> tuple[Json | None, dict[str, Json]]:
        """Its one number, if that is what it is for; and the rest by name."""
        kind = self._world.kind_of(ref)
        values = [each for each in sheet.values if self._is_worth_showing(ref, kind, each, sheet.playbook)]
        sizes = {each.field.size for each in values}
        news = (each for each in values if each.value != each.field.start and each.field.name not in sizes)
        self.news |= {id_of(ref, fold(each.field.name)) for each in news if not each.field.bookkeeping}
        secrecies = {each.field.name: self.secrecy(ref, fold(each.field.name), self._only(each)) for each in values}
        main = self._main_number(ref)
        limits = {each.field.size for each in values if self._shows_its_limit(each, main)}
        fields: dict[str, Json] = {
            each.field.name: self._field_as_before(ref, each, secrecies[each.field.name], each.field.name in limits)
            for each in values
            if each.field.name not in (sheet.kind.abilities_field, sheet.kind.like_field)
            and (ref, fold(each.field.name)) not in self._flips
        }
        # A lone box with no label would say nothing.
        if not (main and main.name in fields and (fields[main.name]["size"] or 0) > (ref.owner is not None)):
            return None, fields
        # A clock shows its own size, which is of interest only to whoever can change it.
        for each in values if not self._offers.can_edit else ():
            fields.pop(each.field.size or "", None)
        return fields.pop(main.name), fields

    def _shows_its_limit(self, each: Value, main: Field | None) -> bool:
        """Whether it reads as "12/25"."""
        field = each.field
        if not field.size or field.drawn or fold(field.name) in self.starts or (main and main.name == field.name):
            return False
        return type(each.value) is int and bool(field.type.high) and (field.type.low or 0) >= 0

    def _field_as_before(self, ref: Ref, each: Value, secrecy: Json | None, is_a_limit: bool) -> Json:
        def lay_out() -> Json:
            found = self._field(ref, each)
            is_repeat = is_a_limit and not (ref.owner or secrecy or found["starts"])
            is_unused = not each.value and (each.field.worked_out or each.value == each.field.start)
            return found | {
                "secrecy": secrecy,
                "isForEditing": is_repeat or each.is_left_off,
                "isUnused": bool(ref.owner and found["look"] == "figure" and is_unused),
            }

        # An entry is kept whole, so neither its fields nor the one that holds it need be.
        if ref.owner or each.entries:
            return lay_out()
        source = each, vars(each), secrecy, is_a_limit, self._role
        return self._parts.get(ref, each.field.name, source, self._offers, lay_out)

    def _entry_as_before(self, ref: Ref, sheet: Sheet, holder: str, is_workings: bool) -> Json:
        """One that reads as it did is the very same object. Being equal would say nothing of its marks."""
        source = id(sheet), sheet
        return self._parts.get(ref, "", source, self._offers, lambda: self._entry(ref, sheet, holder, is_workings))

    def _is_worth_showing(self, ref: Ref, kind: Kind, each: Value, playbook: str | None) -> bool:
        """Workings are left off while there is nothing in them. The GM can still set those that the handout hides."""
        field, key = each.field, fold(each.field.name)
        is_off_the_handout = (kind.key, key) in self._game.unprinted_fields
        # One that does not apply can still be filled in while its sheet is being edited.
        if each.is_left_off and (ref.owner or field.worked_out or not self._offers.can_edit):
            return False
        if field.counts_uses or (field.worked_out and (field.bookkeeping or is_off_the_handout)):
            return False
        if is_off_the_handout and not self._offers.is_gm and field.type.form == "yes/no":
            return False
        is_blank = each.value == field.start or each.value == []
        owners = self._game.playbook_fields.get(key)
        if is_blank and owners and playbook and playbook not in owners:
            return False
        return not (is_blank and (field.bookkeeping or (is_off_the_handout and not self._offers.is_gm)))

    def _main_number(self, ref: Ref) -> Field | None:
        kind = self._world.kind_of(ref)
        if ref.owner is None:
            return None if kind.key == self._program.first_kind else main_number(self._program, kind)
        drawn = [field for field in kind.fields.values() if field.key in kind.drawn]
        return drawn[0] if len(drawn) == 1 else main_number(self._program, kind)

    @staticmethod
    def _only(each: Value) -> Viewers:
        return (each.only or ()) if each.mark else None

    def _field(self, ref: Ref, each: Value) -> Json:
        field, key = each.field, fold(each.field.name)
        found = _blank_field(id_of(ref, key), capitalised(field.label), field.about)
        can_edit = self._offers.can_edit and not field.worked_out
        if field.for_each:
            return found | {"look": "group", "text": each.text, "fields": self._ties(ref, each)}
        declared = self._world.kind_of(ref).fields.get(key)
        if declared and declared.entry_kind:
            pairs = zip(self._world.entries_in(ref, declared), each.entries, strict=True)
            entries = [self._entry_as_before(*pair, field.name, field.bookkeeping) for pair in pairs]
            adds = self._new_entry(self._program.kinds[declared.entry_kind]) if self._offers.can_edit else None
            self._offers.make("addItem", found["id"], Offer("add", ref, field.name, None, adds))
            return found | {"look": "entries", "text": each.text, "entries": entries, "adds": adds}
        if isinstance(each.value, list) or field.type.many:
            return found | self._items(ref, each, can_edit)
        control = controls.control_for(field.type, self._own_choices(each))
        if control["type"] == "number" and key in self._signed and ref == self._root and not field.drawn:
            control["signed"] = True
        value = controls.as_value(control, each.value, controls.numbered(declared.shape if declared else None))
        found |= {"value": value, "text": controls.value_text(control, value) if value is not None else ""}
        sources = ", ".join(source.text for source in each.sources)
        found["working"] = f"It comes from {sources}." if sources else "The rules work it out." * field.worked_out
        is_number = control["type"] == "number"
        if can_edit:
            how: Literal["count", "set"] = "count" if is_number and type(value) is int else "set"
            self._offers["set", found["id"]] = Offer(how, ref, field.name, value, control, found["label"])
            found["control"] = control
        starts = self.starts.get(key, []) if ref == self._root else []
        found["starts"] = starts if self._offers.can_edit else []
        if not is_number:
            return found | {"look": "switch" if control["type"] == "switch" else "stat" if starts else "text"}
        look = field.drawn or ("clock" if field.size and declared == self._main_number(ref) else None)
        is_tied = key in self._world.kind_of(ref).tied
        if (
            not (look or starts or is_tied or field.worked_out)
            and field.type.low == 0
            and (field.type.high or 0) <= _MOST_BOXES
        ):
            look = "boxes"
        return found | _drawn(each, look, "stat" if starts else "figure", is_tied)

    def _own_choices(self, each: Value) -> list[Json] | None:
        type = each.field.type
        if is_a_die(each.field.label, [choice.value for choice in type.choices]):
            return [controls.choice(choice.value, f"d{choice.value}", choice.about) for choice in type.choices]
        if type.form != "sheet":
            return None
        sheets = (sheet for sheet in self._world.state() if not self._program.kinds[sheet.kind].for_each)
        fitting = (s for s in sheets if (fold(type.kind) == s.kind if type.kind else s.ref.owner is None))
        return [controls.choice(sheet.name, sheet.name) for sheet in fitting]

    def _new_entry(self, kind: Kind) -> Json:
        ready = controls.ready_mades(kind) if self._offers.is_gm or not kind.secrets else []
        return controls.choice_control(ready, other="Or another name") if ready else controls.TEXT

    def _items(self, ref: Ref, each: Value, can_edit: bool) -> Json:
        field, key = each.field, fold(each.field.name)
        held = each.value if isinstance(each.value, list) else []
        abouts = {choice.value: choice.about for choice in field.type.choices}
        items = [
            {
                "label": self._game.book.spoken(item),
                "about": abouts.get(str(item), ""),
                "remove": self._offers.removal(Offer("remove", ref, field.name, item), key, str(item))
                if can_edit
                else None,
            }
            for item in held
        ]
        left = tuple(choice for choice in field.type.choices if choice.value not in held)
        adds = None
        if can_edit and (left or not field.type.choices):
            adds = controls.control_for(field.type._replace(many=False, optional=False, choices=left))
            self._offers["addItem", id_of(ref, key)] = Offer("add", ref, field.name, None, adds)
        return {"look": "items", "text": each.text if held else "", "items": items, "adds": adds}

    def _ties(self, ref: Ref, each: Value) -> list[Json]:
        """A number for every other sheet of that kind, whether or not one is written down yet.

        The GM's monsters and the like are left out, unless they have one that is not as it starts.
        """
        field, control = each.field, controls.number_control(each.field.type.low, each.field.type.high)
        numbers = {fold(name): number for name, number in each.numbers.items()}
        others = (other for other in self._world.of_kind(fold(field.for_each or "")) if other != ref)
        found = []
        for other in others:
            name, number = self._world[other].name, numbers.get(other.path[-1], field.start)
            if number == field.start and any(self._game.is_an_extra(self._world[each]) for each in (ref, other)):
                continue
            tie = _blank_field(id_of(ref, fold(field.name), other.path[-1]), name, "")
            tie |= {"value": number, "text": controls.value_text(control, number)}  # type: ignore[arg-type]
            offer = Offer("set", ref, f"{field.name}.{name}", number, control, capitalised(field.label))
            tie["control"] = self._offers.make("set", tie["id"], offer) and control
            found.append(tie | _drawn(each._replace(value=number), field.drawn, "figure", False))
        return found

    def uses(self, ref: Ref, sheet: Sheet) -> list[Json]:
        def field(uses: Uses) -> Json:
            control, spent = controls.number_control(0, uses.times), uses.times - uses.left
            found = _blank_field(id_of(ref, "", uses.title), capitalised(uses.label), capitalised(uses.text))
            name = self._world.kind_of(ref).uses_field or ""
            offered = self._offers.make("set", found["id"], Offer("uses", ref, name, spent, control, uses.title))
            found |= {"look": "boxes", "value": spent, "size": uses.times, "text": uses.text}
            return found | {"control": offered and control}

        return list(map(field, sheet.uses))

    def _entry(self, ref: Ref, sheet: Sheet, holder: str, is_workings: bool) -> Json:
        """One that `is_workings` shows only its name until it is opened."""
        assert ref.owner
        kind = self._world.kind_of(ref)
        secrecy = self.secrecy(ref, "", sheet.only if sheet.mark else None)
        clock, fields = self.of(ref, sheet)
        if is_workings and clock:
            fields, clock = {"": clock, **fields}, None
        self._offers.make("rename", id_of(ref), Offer("rename", ref))
        is_panel = any(field["look"] == "entries" for field in fields.values())
        grades = {id_of(ref, fold(each.field.name)) for each in sheet.values if _is_graded(kind, each)}
        stored = (fields.get(each.field.name) for each in sheet.values if not each.field.worked_out)
        # The word that grades a track, such as a rank, says what it is even if it is the usual one.
        said = [
            _in_brief(field)
            for field in filter(None, () if is_panel or is_workings else stored)
            if field["id"] in self.news or (clock and field["id"] in grades)
        ]
        return {
            "id": id_of(ref),
            "name": sheet.name,
            "brief": ", ".join(filter(None, [*said, *map(str, sheet.lasting)])),
            "about": sheet.about,
            "clock": clock,
            "fields": [*fields.values(), *self.uses(ref, sheet)],
            "isPanel": is_panel,
            "secrecy": secrecy,
            "remove": self._offers.removal(Offer("remove", ref.owner, holder, sheet.name), *ref.path[-2:]),
        }

    def secrecy(self, ref: Ref, key: str, only: Viewers) -> Json | None:
        toggle = self._toggle(ref, key) if self._offers.is_gm and key in self._world.kind_of(ref).secrets else None
        if only is None and toggle is None:
            return None
        return {"hidden": only is not None, "label": controls.only_text(self._game, only), "toggle": toggle}

    def _toggle(self, ref: Ref, key: str) -> str | None:
        """A `while` condition that is one yes/no field of the same sheet can be turned to reveal it, or to hide it."""
        for field in self._game.switches_in(self._world.kind_of(ref), key):
            if self._reveals(ref, key, field):
                now = bool(self._world[ref].values[field.position])
                # The id has the present value, so that a second tap cannot undo the first.
                id = id_of(ref, key, str(now))
                self._offers["reveal", id] = Offer("flip", ref, field.name, not now)
                self._flips.add((ref, field.key))
                return id
        return None

    def _reveals(self, ref: Ref, key: str, field: Field) -> bool:
        kind = self._world.kind_of(ref)
        if shape_of(kind, self._program.units[kind.secrets[key]]).switch == field.position:
            return True
        machine, seen = read_only_machine(self._program, indexed(self._world.sheets)), []
        for value in (True, False):
            machine.world.store(ref, field.position, value)
            seen.append(Sight(machine).by_own_line(ref, key))
        return seen.count(None) == 1


def _is_graded(kind: Kind, each: Value) -> bool:
    """Whether it is one of some words that stand for numbers."""
    declared = kind.fields.get(fold(each.field.name))
    return bool(declared and each.value and controls.numbered(declared.shape))


def _blank_field(id: str, label: str, about: str) -> Json:
    return {
        "id": id, "label": label, "about": about, "look": "text", "value": None, "text": "", "size": None,
        "control": None, "adds": None, "working": "", "starts": [], "secrecy": None, "isForEditing": False,
        "isUnused": False, "items": [], "entries": [], "fields": [],
    }  # fmt: skip


def _drawn(each: Value, look: str | None, plain: str, has_named_bound: bool) -> Json:
    """A number is drawn as the rules say, where it fits its track."""
    field, value = each.field, each.value
    low, high = field.type.low or 0, field.type.high
    if type(value) is not int or not high:
        return {"look": plain}
    fits = high <= _LONGEST_TRACK or (look == "boxes" and high in LONG_TRACKS)
    if look and fits and 0 <= low <= value <= high:
        return {"look": look, "size": high, "text": str(value) if look == "dots" else f"{value}/{high}"}
    is_out_of = (look or has_named_bound) and low >= 0 and plain == "figure"
    return {"look": plain, "text": f"{value}/{high}"} if is_out_of else {"look": plain}


def _in_brief(field: Json) -> str:
    label = field["label"][:1].lower() + field["label"][1:] if field["label"][1:].islower() else field["label"]
    match field["look"]:
        case "switch":
            return label if field["value"] else f"not {label}"
        case "entries" | "group":
            return ""
        case "text" if str(field["value"]).islower() and field["text"][1:].islower():
            return str(field["text"]).lower()
        case "text" | "items" if not field["text"].isdecimal():
            return str(field["text"])
    return f"{label} {field['text']}"
