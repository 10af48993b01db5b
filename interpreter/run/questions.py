"""Gets the answer to an `ask`: passed by another move, supplied ahead, taken by default, or asked for."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial

from movebook.grammar.diagnostic import MovebookError, Span, fault
from movebook.grammar.names import fold, listed, suggest
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import SOMETHING_HIDDEN, Answered
from movebook.interpreter.model.ready_mades import as_titled, original
from movebook.interpreter.model.types import Type, describe, sheet_of
from movebook.interpreter.model.values import Raw, Ref, Value, checked_text, is_list, raw_text, same
from movebook.interpreter.run.answers import bad_answer, check_range, clamped, items_in, means_none, plain_value
from movebook.interpreter.run.machine import Frame, Machine, runs
from movebook.interpreter.run.naming import (
    bring_in,
    candidates_for_the,
    is_short_for,
    meant_name,
    sheet_named,
    stand_in,
    unborn_entry,
)
from movebook.interpreter.run.reading import as_dice, as_list, as_raw, as_text, narrate, number, sheet
from movebook.interpreter.run.supplier import ABSENT, Absent, Question
from movebook.interpreter.run.terms import leads_of, traced_into
from movebook.interpreter.run.visibility import Sight, known_to_speaker, speaking

_NOT_NOTED = nullcontext()


def is_preset(slot: str, frame: Frame) -> bool:
    """Whether a rule has already filled the slot, so that its own line is skipped this once."""
    if slot not in frame.preset:
        return False
    if not (frame.unit and frame.unit.sort == "roll"):
        frame.preset -= {slot}
    return True


@runs(c.Ask)
def _ask(machine: Machine, node: c.Ask, frame: Frame) -> None:
    if not is_preset(node.slot, frame):
        value = answer(machine, node, frame)
        frame.names[node.slot] = value


def who_decides(machine: Machine, who: c.Expression | None, frame: Frame) -> str:
    value = machine.evaluate(who, frame) if who else None
    if value is None:
        move = frame.move
        is_roles = move.unit and frame.you == move.frame.you and not (frame.unit and frame.unit.sort == "rule")
        value = (move.unit and is_roles and move.unit.role) or frame.you
    return as_text(machine, value.root if isinstance(value, Ref) else value)


def bounds(machine: Machine, shape: c.Shape, frame: Frame) -> tuple[int | None, int | None]:
    low, high = shape.low, shape.high
    return number(machine, low, frame) if low else None, number(machine, high, frame) if high else None


def answer(machine: Machine, node: c.Ask, frame: Frame) -> Value:
    among = as_list(machine, machine.evaluate(node.among, frame), node.span) if node.among else None
    value = given_ahead(machine, node, frame, among)
    if value is not ABSENT:
        return value
    many = node.shape.type.form == "list"
    if node.unasked and node.fallback:
        value = _or_new(machine, node, frame, _fallback(machine, node, frame), among)
        return _noted(machine, node, frame, among, value, "default")
    if (
        among is not None
        and not node.is_open
        and (not among or (len(among) == 1 and not many and not node.shape.optional))
    ):
        only = () if many else among[0] if among else None
        return _noted(machine, node, frame, among, only, "usual" if among else "default")
    if isinstance(node.fallback, c.Operation) and node.fallback.name == "first free":
        # In an `assign`, what was given ahead for a later field is not on offer for this one.
        among = free = as_list(machine, machine.evaluate(node.fallback._replace(name="free"), frame), node.span)
        if machine.supplier.decided(f"one left for {node.key}", lambda: len(free) == 1):
            return _noted(machine, node, frame, free, free[0], "usual")
    # A sheet that the usual answer names is made only if that answer is taken.
    name = node.fallback.name if isinstance(node.fallback, c.SheetNamed) else None
    usual = machine.evaluate(name, frame) if name else _fallback(machine, node, frame) if node.fallback else ABSENT
    raw = machine.supplier.ask(_question(machine, node, frame, among, usual))
    if raw is ABSENT or (raw == SOMETHING_HIDDEN and usual is not ABSENT and machine.program.has_secrets):
        assert usual is not ABSENT
        if name and usual is not None:
            usual = sheet_named(machine, as_text(machine, usual), node.shape.type.name, frame.you, node.span)
        return _noted(machine, node, frame, among, _or_new(machine, node, frame, usual, among), "usual")
    frame.names.pop(leads_of(node.slot), None)
    return _noted(machine, node, frame, among, _accepted(machine, node, frame, raw, among), "asked")


def given_ahead(machine: Machine, node: c.Ask, frame: Frame, among: tuple[Value, ...] | None = None) -> Value | Absent:
    move = frame.move
    if waiting := move.passed.get(node.key):
        value, move.passed[node.key] = waiting[0], waiting[1:]
        if among is not None and not _is_sheet_or_none(value):
            value = _accepted(machine, node, frame, as_raw(machine, value), among)
        if value is not None or node.shape.optional:
            return _noted(machine, node, frame, among, _in_range(machine, node, frame, value), "passed")
    raw = machine.supplier.supplied(node.key)
    if raw is ABSENT:
        return ABSENT
    return _noted(machine, node, frame, among, _accepted(machine, node, frame, raw, among), "supplied")


def _is_sheet_or_none(value: Value) -> bool:
    return all(item is None or isinstance(item, Ref) for item in (value if is_list(value) else (value,)))


def _noting(machine: Machine, node: c.Ask, frame: Frame, part: str) -> AbstractContextManager[None]:
    """Notes the fields that a part of a question is worked out from. Sheets and entries go by their own sight."""
    if not (machine.program.has_secrets and machine.narrates) or node.shape.type.single.form == "sheet":
        return _NOT_NOTED
    return machine.noting_reads(frame, machine.mentions.setdefault((node.span, part), []))


def _fallback(machine: Machine, node: c.Ask, frame: Frame) -> Value:
    assert node.fallback
    with _noting(machine, node, frame, "usual"):
        if machine.traces:
            value = traced_into(machine, node.slot, node.fallback, frame, frame)
        else:
            value = machine.evaluate(node.fallback, frame)
    return () if value is None and node.shape.type.form == "list" else _in_range(machine, node, frame, value)


def _or_new(machine: Machine, node: c.Ask, frame: Frame, value: Value, among: tuple[Value, ...] | None) -> Value:
    """The rules' own answer to a question that takes a new name may be such a name."""
    return _accepted(machine, node, frame, value, among) if node.adds_to and isinstance(value, str) else value


def _in_range(machine: Machine, node: c.Ask, frame: Frame, value: Value) -> Value:
    """The rules' own numbers are held within a question's range, as they are within a field's."""
    if type(value) is not int:
        return value
    if node.shape.type.words:
        return plain_value(node.name, value, node.shape.type, node.span)
    return clamped(value, *bounds(machine, node.shape, frame))


def _noted(
    machine: Machine, node: c.Ask, frame: Frame, among: tuple[Value, ...] | None, value: Value, how: str
) -> Value:
    if machine.narrates:
        # Working out `who` could itself ask a question, so only a constant or a name is looked at.
        who = who_decides(machine, node.who if isinstance(node.who, c.Const | c.Local) else None, frame)
        if how != "default" and frame.unit and frame.unit.sort == "value":
            frame.move.given.add((frame.unit.key, frame.you))
        raw, usual = as_raw(machine, value), value if how in ("usual", "default") else ABSENT
        if among and machine.program.has_secrets and all(isinstance(each, Ref) for each in among):
            chosen = value if is_list(value) else (value,)
            picked = machine.mentions.setdefault((node.span, "picked"), [])
            picked += [(each, "") for each in chosen if isinstance(each, Ref)]
        elif machine.program.has_secrets and isinstance(node.fallback, c.Const) and usual == node.fallback.value:
            # It is written in the rules, so it tells nothing of whatever else has that name.
            machine.mentions.setdefault((node.span, "as written"), [])
        machine.emit(Answered(node.name, raw, who, how), node.span)
        machine.supplier.answered(partial(_question, machine, node, frame, among, usual), raw, how)
    if isinstance(value, Ref) and machine.audience is None and value not in machine.world.unborn:
        bring_in(machine, value, node.span)
    return value


def _question(
    machine: Machine, node: c.Ask, frame: Frame, among: tuple[Value, ...] | None, usual: Value | Absent
) -> Question:
    type = node.shape.type
    item = type.single
    choices = tuple((word.text, word.about) for word in item.words)
    who = who_decides(machine, node.who, frame) if node.who or not machine.audience else machine.audience
    if machine.program.has_secrets and machine.narrates:
        sight = Sight(machine)
        if among and not machine.supplier.offers_hidden:
            among = tuple(each for each in among if sight.shows(who, each))
        if usual is not ABSENT and is_list(usual):
            usual = tuple(each for each in usual if sight.shows(who, each))
        elif usual is not ABSENT and not sight.shows(who, usual):
            usual = SOMETHING_HIDDEN
    if among is not None:
        choices = tuple(zip(_labels(machine, among), _notes(machine, among, who), strict=True))
    with _noting(machine, node, frame, "range"):
        low, high = bounds(machine, node.shape, frame)
    return Question(
        node.span,
        node.name,
        node.key,
        who,
        narrate(machine, node.prompt, frame) if node.prompt else "",
        type,
        low,
        high,
        choices,
        node.shape.optional,
        usual if usual is ABSENT else as_raw(machine, usual),
        machine.audience is not None,
        among,
        node.is_open,
        isinstance(node.fallback, c.Const),
    )


def _labels(machine: Machine, among: tuple[Value, ...]) -> list[str]:
    """Names for the things on offer. Entries that share a name are told apart by their owners."""
    names = [as_text(machine, item) for item in among]
    keys = [fold(name) for name in names]
    shared = {key for key in set(keys) if keys.count(key) > 1} if len(set(keys)) < len(keys) else set()
    return [
        ".".join(machine.world.path(item)[::2][-2:]) if key in shared and isinstance(item, Ref) else name
        for item, name, key in zip(among, names, keys, strict=True)
    ]


def _notes(machine: Machine, among: tuple[Value, ...], who: str) -> list[str]:
    """What a menu says beside each thing on offer: its drawn numbers, where it is kept, and its ready-made's text."""
    notes = []
    for item, home in zip(among, _homes(machine, among), strict=True):
        parts = (_numbers_of(machine, item), home, _text_of(machine, item, who)) if isinstance(item, Ref) else ()
        notes.append(". ".join(filter(None, parts)))
    return notes


def _numbers_of(machine: Machine, ref: Ref) -> str:
    """An entry's numbers that its kind draws, or that its ready-made sets. One that can be hidden is left out."""
    kind, book = machine.world.kind_of(ref), machine.program.book
    if not (machine.narrates and (kind.drawn or kind.like_field) and (ref.owner or ref.is_ready_made)):
        return ""
    values = machine.world[ref].values[:]
    given = ready.sets if (ready := original(kind, values)) else ()
    keys = {*kind.drawn, *(key for key in given if f"{kind.key}.{key}" not in book.bookkeeping)} - kind.secrets.keys()
    numbers = ((book.shown(each.name), values[each.position]) for each in kind.fields.values() if each.key in keys)
    return ", ".join(f"{name} {value}" for name, value in numbers if type(value) is int and value)


def _text_of(machine: Machine, ref: Ref, who: str) -> str:
    kind = machine.world.kind_of(ref)
    ready = original(kind, machine.world[ref].values[:]) if machine.narrates else None
    is_seen = ready and (not kind.secrets or Sight(machine).sees(who, ref, str(kind.like_field)))
    return ready.about.replace("\n", " ") if ready and is_seen else ""


def _homes(machine: Machine, among: tuple[Value, ...]) -> list[str]:
    """Where each entry on offer is kept, unless they are all kept together."""
    paths = [machine.world.path(item) if isinstance(item, Ref) else [] for item in among]
    homes = [f"{path[-3]}: {path[-2]}" if len(path) > 2 else "" for path in paths]
    return homes if len(set(homes)) > 1 else [""] * len(among)


def _accepted(machine: Machine, node: c.Ask, frame: Frame, raw: Raw, among: tuple[Value, ...] | None) -> Value:
    if not machine.program.has_secrets:
        return _read(machine, node, frame, raw, among)
    speaker = machine.supplier.giver(node.key, raw)
    if speaker is None:
        decider = node.who if isinstance(node.who, c.Const | c.Local) else None
        speaker = machine.audience or who_decides(machine, decider, frame)
    with speaking(machine, speaker):
        return _read(machine, node, frame, raw, among)


def _read(machine: Machine, node: c.Ask, frame: Frame, raw: Raw, among: tuple[Value, ...] | None) -> Value:
    try:
        if among is not None and node.is_open and not (node.shape.optional and means_none(raw)):
            return _old_or_new(machine, node, frame, raw, among)
        if among is not None:
            return _picked_from(machine, node, raw, _nameable(machine, node, raw, among), frame.you)
        value = fitted(machine, node.name, raw, node.shape, frame.you, node.span)
        with _noting(machine, node, frame, "range"):
            check_range(node.name, value, *bounds(machine, node.shape, frame), node.span)
    except MovebookError as error:
        if machine.audience is None or error.code != "bad-answer":
            raise
        raise bad_secret_answer(node) from None
    return as_dice(machine, value, node.span) if node.shape.type.form == "dice" and value is not None else value


def bad_secret_answer(node: c.Ask) -> MovebookError:
    wanted = "one of those on offer" if node.among else describe(node.shape.type)
    ranged = " within its range" if node.shape.low or node.shape.high else ""
    return fault("bad-answer", f"The secret answer for `{node.name}` must be {wanted}{ranged}.", node.span)


def fitted(machine: Machine, name: str, raw: Raw, shape: c.Shape, you: Ref, span: Span) -> Value:
    """An answer of any type, sheets included."""
    type: Type = shape.type
    if type.form == "list" and type.element.form == "sheet":
        refs = (sheet_named(machine, raw_text(item), type.element.name, you, span) for item in items_in(raw))
        return tuple(dict.fromkeys(refs))
    if type.form != "sheet":
        return plain_value(name, raw, type, span, shape.optional)
    if means_none(raw) and shape.optional:
        return None
    if means_none(raw) or isinstance(raw, list):
        raise bad_answer(name, raw, f"the name of {describe(type)}", span)
    return sheet_named(machine, raw_text(raw), type.name, you, span)


def _nameable(machine: Machine, node: c.Ask, raw: Raw, among: tuple[Value, ...]) -> tuple[Value, ...]:
    """A viewer cannot name what is hidden from them. Whoever keeps the table's file can, but only by its whole name,
    so that no advice gives it away to the one who is being asked.
    """
    if not machine.program.has_secrets or machine.speaker is None:
        return among
    is_keeper = machine.supplier.giver(node.key, raw) is None
    sight, names = Sight(machine), [raw_text(each).strip() for each in (raw, *items_in(raw)) if is_keeper]
    return tuple(
        item
        for item, label in zip(among, _labels(machine, among), strict=True)
        if sight.shows(machine.speaker, item) or any(same(as_text(machine, item), n) or same(label, n) for n in names)
    )


def _picked_from(machine: Machine, node: c.Ask, raw: Raw, among: tuple[Value, ...], you: Ref) -> Value:
    labels = _labels(machine, among)

    def find(wanted: Raw) -> int | None:
        text = raw_text(wanted).strip()
        by_label = (place for place, label in enumerate(labels) if same(label, text))
        by_name = (place for place, item in enumerate(among) if same(as_text(machine, item), text))
        return next(by_label, next(by_name, None))

    def find_shortened(wanted: Raw) -> int:
        text = raw_text(wanted).strip()
        named = ((place, item) for place, item in enumerate(among) if isinstance(item, str | Ref))
        places = [place for place, item in named if is_short_for(text, as_text(machine, item))]
        if len(places) == 1 and not _has_exactly(machine, text, among[places[0]], you):
            return places[0]
        fitting = [labels[place] for place in places] or labels
        help = suggest(text, labels, '"') if labels else "There is nothing to pick from."
        offered = listed(f'"{label}"' for label in fitting) if 0 < len(fitting) <= 8 else "one of those on offer"
        is_listed = len(places) > 1 or (help.startswith("Try") and len(labels) <= 8)
        raise bad_answer(node.name, wanted, offered, node.span, "" if is_listed else help)

    many = node.shape.type.form == "list"
    whole = None if isinstance(raw, list) else find(raw)
    if whole is None and not many and means_none(raw) and (node.shape.optional or not among):
        return None
    items = items_in(raw) if many and whole is None else [raw]
    places = [find_shortened(item) if (place := find(item)) is None else place for item in items]
    return tuple(among[place] for place in dict.fromkeys(places)) if many else among[places[0]]


def _old_or_new(machine: Machine, node: c.Ask, frame: Frame, raw: Raw, among: tuple[Value, ...]) -> Value:
    """One of those on offer, or else a new one. If it is nearly one of them, whoever answered is asked which."""
    if means_none(raw) or isinstance(raw, list):
        raise bad_answer(node.name, raw, "one of those on offer, or a new name", node.span)
    name, names = checked_text(raw_text(raw).strip(), node.span), [as_text(machine, item) for item in among]
    if not any(same(name, each) for each in names):
        who = machine.audience or who_decides(machine, node.who, frame)
        name = meant_name(machine, name, names, machine.program.book.shown(node.name), who, node.span) or name
    if old := [item for item, each in zip(among, names, strict=True) if same(name, each)]:
        return old[0]
    if node.adds_to is None:
        return name
    owner = sheet(machine, node.adds_to.owner, frame)
    field = machine.world.kind_of(owner).fields[str(node.adds_to.key)]
    entry = unborn_entry(machine, owner, field, as_titled(machine.world.kinds[field.entry_kind or ""], name))
    if entry in machine.world.sheets:
        help = f'There is a "{machine.world[entry].name}" already, but it is not on offer here.'
        raise bad_answer(node.name, raw, "one of those on offer, or a new name", node.span, help)
    if machine.audience is None:
        bring_in(machine, entry, node.span)
    return entry


def _has_exactly(machine: Machine, name: str, like: Value, you: Ref) -> bool:
    """Whether the sheet has an entry of this very name. If so that was meant, though it is not on offer."""
    kind = machine.world[like].kind if isinstance(like, Ref) else ""
    return any(
        same(ref, name) and ref.root == you.root for ref in known_to_speaker(machine, machine.world.of_kind(kind))
    )


@runs(c.The)
def _the(machine: Machine, node: c.The, frame: Frame) -> Value:
    key = (f"the {node.kind}", frame.you)
    if key not in frame.move.values:
        name = machine.program.kinds[node.kind].name
        ask = c.Ask(node.span, "", name, node.kind, c.Shape(sheet_of(node.kind)))
        refs = candidates_for_the(machine, node.kind, frame.you)
        if len(refs) > 1:
            value = answer(machine, ask._replace(among=c.Const(node.span, tuple(refs))), frame)
        else:
            value = refs[0] if refs else stand_in(machine, node.kind)
            if not refs and (given := given_ahead(machine, ask, frame)) is not ABSENT:
                value = given
        frame.move.values[key] = value
    return frame.move.values[key]
