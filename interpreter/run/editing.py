"""Changes to a table's sheets that no move makes: setting fields, and adding and retiring sheets."""

from collections.abc import Iterable

from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold, suggest, title_key
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Field
from movebook.interpreter.model.types import NUMBER, TEXT, describe, sheet_of
from movebook.interpreter.model.values import Raw, Ref, is_list, ref_named, same
from movebook.interpreter.run.answers import bad_answer, items_in, plain_value
from movebook.interpreter.run.machine import Frame, Machine
from movebook.interpreter.run.naming import bring_in, meant_name
from movebook.interpreter.run.reading import as_number, checked, checked_list, checked_text, raw_text
from movebook.interpreter.run.settings import OUTSIDE, Setting, apply_settings
from movebook.interpreter.run.sheets import add_entry, entries_in, remove_sheet, stored_field, write
from movebook.interpreter.run.transaction import outside_any_move
from movebook.interpreter.run.world import World, blank_sheet


def find_sheet(world: World, name: str) -> Ref:
    """A sheet by its name, or an entry by its whole path with dots."""
    key = fold(name.strip())
    ref = next(
        (ref for ref in (ref_named(key), *world.sheets) if ".".join(ref.path) == key and ref in world.sheets), None
    )
    if ref is None:
        known = [".".join(world.path(ref)) for ref in world.sheets if "." in key or ref.owner is None]
        raise fault("unknown-name", f'There is no sheet called "{name}" at this table.', help=suggest(name, known, '"'))
    return ref


def usable_name(world: World, name: str, beside: Ref | None = None) -> str:
    """A name that is free for a new sheet, or for the sheet or entry `beside` to take."""
    name = checked_text(name.strip(), None)
    if not name or fold(name) in ("none", "you"):
        raise fault("bad-answer", f'A sheet cannot be called "{name}".' if name else "A sheet needs a name.")
    ref = Ref((*(beside.path[:-1] if beside else ()), fold(name)))
    if ref in world.sheets and ref != beside:
        raise fault("duplicate", f"There is already {describe(sheet_of(world[ref].kind))} called {world[ref].name}.")
    return name


def add_sheet(machine: Machine, kind: str, name: str) -> Ref:
    world = machine.world
    if fold(kind) not in world.kinds:
        help = suggest(kind, [each.name for each in world.kinds.values()])
        raise fault("unknown-name", f"These rules have no kind of sheet called `{kind}`.", help=help)
    declared, name = world.kinds[fold(kind)], usable_name(world, name)
    others = [world[ref].name for ref in world.of_kind(declared.key) if ref.owner is None]
    if near := meant_name(machine, name, others, declared.name, "you", OUTSIDE, may_be_short=False):
        raise fault("duplicate", f"{near} is at the table already, so nothing was added.")
    ref = ref_named(name)
    world.unborn[ref] = blank_sheet(declared, ref, name)
    bring_in(machine, ref, OUTSIDE)
    return ref


def change_fields(machine: Machine, ref: Ref, changes: Iterable[tuple[str, Raw]]) -> None:
    """A name that ends in + or - adds or takes away, as a statement would, and so can set off `whenever` rules."""
    machine.world.named[ref.root] = None
    # Plain settings go together, since their ranges are checked last.
    settings: list[Setting] = []
    with outside_any_move(machine, ref) as frame:
        for name, raw in changes:
            name = name.strip()
            sign = {"+": 1, "-": -1}.get(name[-1:], 0)
            path = [part.strip() for part in (name[:-1] if sign else name).split(".")]
            if sign:
                apply_settings(machine, ref, settings)
                settings = []
            if (
                sign
                and fold(path[0]) in ("lasting", "lasting rules")
                and "lasting" not in machine.world.kind_of(ref).fields
            ):
                _change_lasting(machine, raw, sign, frame)
                continue
            holder, field = _field_at(machine, ref, path)
            if sign:
                _shift(machine, holder, field, raw, sign, frame)
            else:
                settings.append(Setting((*holder.path[len(ref.path) :], field.key), raw))
        apply_settings(machine, ref, settings)


def _field_at(machine: Machine, ref: Ref, path: list[str]) -> tuple[Ref, Field]:
    """Entries on the way are made if need be."""
    field = stored_field(machine, ref, fold(path[0]).replace(" ", "_").replace("-", "_"), None)
    if len(path) == 1:
        return ref, field
    if len(path) == 2 or not field.entry_kind:
        help = f"Write `{field.name}.NAME.FIELD=VALUE`, or `{field.name}+=NAME`." if field.entry_kind else ""
        raise fault("unknown-name", f"`{'.'.join(path)}` does not lead to a field.", help=help)
    # An entry's own name may have dots in it.
    held = machine.world.sheets
    end = next((end for end in range(len(path) - 1, 2, -1) if ref.entry(field.key, ".".join(path[1:end])) in held), 2)
    return _field_at(machine, _entry(machine, ref, field, ".".join(path[1:end])), path[end:])


def _entry_names(machine: Machine, ref: Ref, field: Field) -> list[str]:
    return [machine.world[entry].name for entry in entries_in(machine, ref, field) if isinstance(entry, Ref)]


def _entry(machine: Machine, ref: Ref, field: Field, name: str) -> Ref:
    world = machine.world
    if ref.entry(field.key, name.strip()) not in world.sheets:
        kind = world.kinds[field.entry_kind or ""].name
        name = meant_name(machine, name, _entry_names(machine, ref, field), kind, world[ref.root].name, OUTSIDE) or name
    return add_entry(machine, ref, field, name, OUTSIDE)


def _shift(machine: Machine, ref: Ref, field: Field, raw: Raw, sign: int, frame: Frame) -> None:
    type, old = field.shape.type, machine.world[ref].values[field.position]
    if field.entry_kind:
        for name in map(raw_text, items_in(raw)):
            if sign > 0:
                _entry(machine, ref, field, name)
            elif (entry := ref.entry(field.key, name)) in machine.world.sheets:
                remove_sheet(machine, entry, OUTSIDE)
            else:
                raise _not_among(field.name, name, _entry_names(machine, ref, field))
    elif is_list(old):
        items = list(old)
        for item in (plain_value(field.name, each, type.element, None) for each in items_in(raw)):
            place = next((place for place, held in enumerate(items) if same(held, item)), None)
            if sign < 0 and place is None:
                raise _not_among(field.name, str(item), list(map(str, items)))
            if sign < 0 and place is not None:
                del items[place]
            elif place is None or not type.element.words:
                items.append(item)
        write(machine, ref, field, checked_list(tuple(items), None), frame, OUTSIDE)
    elif type.form == "number":
        amount = as_number(machine, plain_value(field.name, raw, NUMBER, None), OUTSIDE)
        start = 0 if old is None else as_number(machine, old, OUTSIDE)
        write(machine, ref, field, checked(start + sign * amount, OUTSIDE), frame, OUTSIDE)
    else:
        message = f"`{field.name}` is {describe(type)}, so nothing can be added to it or taken from it."
        raise fault("type-mismatch", message, help=f"Write `{field.name}=VALUE`.")


def _not_among(field: str, name: str, names: list[str]) -> Exception:
    return fault("unknown-name", f'There is no "{name}" in `{field}`.', help=suggest(name, names, '"'))


def _change_lasting(machine: Machine, raw: Raw, sign: int, frame: Frame) -> None:
    wanted = str(plain_value("lasting", raw, TEXT, None))
    titles = [unit.name for unit in machine.units if unit.lasting]
    if sign < 0:
        titles = [effect.title for effect in machine.world[frame.you].effects]
    title = next((title for title in titles if title_key(title) == title_key(wanted)), None)
    if title is None and sign < 0:
        raise _not_among("lasting", wanted, titles)
    if title is None:
        raise bad_answer("lasting", wanted, "the title of a lasting rule", None, suggest(wanted, titles, '"'))
    you = c.You(OUTSIDE)
    statement = c.Give(OUTSIDE, title, you, None, None) if sign > 0 else c.Lift(OUTSIDE, title, you)
    machine.execute((statement,), frame)


def end_period(machine: Machine, period: str) -> None:
    with outside_any_move(machine, ref_named("you")) as frame:
        machine.execute((c.End(OUTSIDE, period),), frame)
