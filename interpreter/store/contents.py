"""Reads a table's sheets, giving each value the type that the rules declare for it.

What cannot be understood is an error. What the rules merely do not allow, as when they have changed under the table, is
kept with a warning: an unknown key is passed over, and a value outside its range stops only a move that uses it.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from movebook.grammar.diagnostic import Diagnostic, MovebookError, errors_in, in_reading_order
from movebook.grammar.names import fold, listed, nearest, possessive, suggest, title_key
from movebook.interpreter.model import ready_mades
from movebook.interpreter.model.abilities import field_meant, fields_called
from movebook.interpreter.model.program import Field, Kind, Program, ReadyMade
from movebook.interpreter.model.state import LASTING_RULES, Effect, Sheet, State, indexed
from movebook.interpreter.model.types import Type, describe, sheet_of
from movebook.interpreter.model.values import Ref, Value, ref_named
from movebook.interpreter.run.answers import items_for, means_none, plain_value, whole_number
from movebook.interpreter.store.document import Document, field_key
from movebook.interpreter.store.families import NOTHING_KEPT, Families, Family, Kept, NeedsItsPlace
from movebook.interpreter.store.header import HEADER_KEYS
from movebook.interpreter.store.lists import run_on_line, typed_list
from movebook.interpreter.store.patch import inline
from movebook.interpreter.store.ranges import Ranges
from movebook.interpreter.store.tree import Edit, Member, Node, Plain, named_members

_MOST_FINDINGS = 100
_NUMBER_SIGN = re.compile(r" (#\d+)")
_NAME_AND_NUMBER = re.compile(r"(.*[^\s:=(])(?:\s*[:=(]\s*|\s+|(?=[-+−–]))([-+−–]?\d+)\)?")


@dataclass
class Contents:
    """`extras` holds each sheet's unknown keys. `bad_values` holds those that the rules do not allow, by position.

    `new_keys` would give renamed fields their present names. `loose_ties` would turn numbers for other sheets that are
    typed in some other way into plain YAML, by the keys on the way to their field.
    """

    state: State = ()
    extras: dict[Ref, dict[str, Plain]] = field(default_factory=dict)
    bad_values: dict[Ref, dict[int, Diagnostic]] = field(default_factory=dict)
    findings: list[Diagnostic] = field(default_factory=list)
    new_keys: list[Edit] = field(default_factory=list)
    loose_ties: dict[tuple[str, ...], Edit] = field(default_factory=dict)
    kept: Kept = field(default=NOTHING_KEPT, compare=False)

    @property
    def errors(self) -> list[Diagnostic]:
        return errors_in(self.findings)


def read_contents(document: Document, program: Program, earlier: Contents | None = None) -> Contents:
    """`earlier` is what the same program read in the document that this one was made from."""
    with suppress(NeedsItsPlace):
        return _Reader(document, program, earlier.kept if earlier else NOTHING_KEPT).read()
    return _Reader(document, program, NOTHING_KEPT).read()


def _parted(member: Member) -> tuple[Node, Node]:
    """A name and its number, which may have been typed as one text."""
    key, value = member.key or member.value, member.value
    if value.is_empty and not key.style and (found := _NAME_AND_NUMBER.fullmatch(key.text.strip())):
        return Node("scalar", key.start, key.end, text=found[1]), Node("scalar", key.start, key.end, text=found[2])
    return key, value


def _by_name(sheets: Iterable[Sheet]) -> dict[tuple[str, str], list[Ref]]:
    """By kind, and by name or whole path with dots."""
    found: dict[tuple[str, str], list[Ref]] = {}
    for sheet in sheets:
        for name in {sheet.ref.path[-1], ".".join(sheet.ref.path)}:
            found.setdefault((sheet.kind, name), []).append(sheet.ref)
    return found


class _Reader:
    def __init__(self, document: Document, program: Program, earlier: Kept) -> None:
        self.document = document
        self.program = program
        self.contents = Contents()
        self.families = Families(earlier)
        # The one that is being read. Its links and ranges cannot be checked until every sheet is.
        self.family = Family()
        # Those of that family; and once every one is read, those of the whole table.
        self.sheets: dict[Ref, Sheet] = {}
        self.named_at: dict[Ref, Node] = {}
        self.remarks = 0

    def read(self) -> Contents:
        kinds = {key: kind for key, kind in self.program.kinds.items() if not kind.for_each}
        for key, member in self._keyed(self.document.root).items():
            if key in HEADER_KEYS:
                continue
            if key in kinds:
                self._sheets(member.value, kinds[key], None, kinds[key].name)
            else:
                self._unknown(member, "kind of sheet", [kind.name for kind in kinds.values()])
        unlinked = self.families.to_link()
        self.sheets = self.families.sheets()
        for family in unlinked:
            self._link(family)
            self._match_ties(family)
            self.sheets.update(family.sheets)
        self.contents.state = indexed(self.sheets)
        self._check_ranges()
        findings = in_reading_order([*self.contents.findings, *self.document.encoding_warnings()])
        errors = errors_in(findings)
        if len(findings) < _MOST_FINDINGS:
            self.contents.kept = self.families.kept()
        self.contents.findings = findings if len(findings) <= _MOST_FINDINGS else (errors or findings)[:_MOST_FINDINGS]
        return self.contents

    def _error(self, code: str, message: str, node: Node, help: str = "") -> None:
        self.remarks += 1
        self.contents.findings.append(self.document.finding(code, message, node, help))

    def _warn(self, code: str, message: str, node: Node, help: str = "") -> None:
        self.remarks += 1
        if not self.document.allows(code, node):
            self.contents.findings.append(self.document.finding(code, message, node, help)._replace(severity="warning"))

    def _duplicate(self, name: str, node: Node, first: Node) -> None:
        line = self.document.finding("", "", first).line
        self._error("duplicate", f"`{name}` is already on line {line}.", node, "Keep one of the two, or rename one.")

    def _keyed(self, node: Node) -> dict[str, Member]:
        members: dict[str, Member] = {}
        for member in node.members:
            first = members.setdefault(field_key(member.name), member)
            if first is not member and member.key and first.key:
                self._duplicate(member.name, member.key, first.key)
        return members

    def _unknown(self, member: Member, what: str, known: list[str]) -> None:
        assert member.key
        if self._lacks_a_space(member.key):
            return
        near = nearest(member.name, known) if len(self.contents.findings) < _MOST_FINDINGS else None
        message = f"The rules have no {what} called `{member.name}`. It is kept, but not used."
        help = f"Did you mean `{near}`?" if near else "To hush this, put `# allow unknown-key` on the line above."
        self._warn("unknown-key", message, member.key, help)

    def _lacks_a_space(self, node: Node) -> bool:
        if match := not node.style and re.fullmatch(r"(\w+)\s*[:=]\s*(\S.*)", node.text):
            help = f"Write `{match[1]}: {match[2]}`."
            self._error("syntax", "A name needs a colon and a space after it.", node, help)
        return bool(match)

    def _items(self, node: Node, at_commas: bool = True) -> list[Node]:
        """The items of a list, however it is typed."""
        if node.form == "list":
            items = [member.value for member in node.members if not member.value.is_empty]
            unsure = next(filter(None, (run_on_line(self.document, item, bool(node.style)) for item in items)), None)
        else:
            items, unsure = typed_list(self.document, node, at_commas)
        if unsure:
            read = next((item for item in reversed(items) if item.start <= unsure.start), unsure)
            message = f'It is not clear where the items of this list end. One is read as "{read.text[:60]}".'
            self._warn("bad-value", message, unsure, "Give each item a line that starts with `- `, and line them up.")
        return items

    def _check_for_hash(self, node: Node) -> None:
        number = _NUMBER_SIGN.match(self.document.text, node.end)
        # Items parted by commas share one place, and only the last is cut short.
        if number and not node.style and self.document.text.endswith(node.text, 0, node.end):
            message = f"`#` starts a comment, so `{number[1]}` is not part of this."
            self._warn("bad-value", message, node, f'If it should be, write `"{node.text} {number[1]}"`.')

    def _sheets(self, node: Node, kind: Kind, owner: tuple[Ref, Field] | None, under: str) -> tuple[Ref, ...]:
        nothing = Node("scalar", node.start, node.start)
        found = [(each.key or each.value, each.value if each.key else nothing) for each in named_members(node)]
        if node.form == "scalar" and not node.is_empty and not means_none(node.text) and not self._lacks_a_space(node):
            found = [(name, nothing) for name in self._items(node)]
        for item in self._items(node) if node.form == "list" else ():
            if item.form == "list" or len(item.members) > 1:
                help = f"Under `{under}:`, write each name with a colon after it, and indent its fields below it."
                self._error("bad-value", f"This is not the name of {describe(sheet_of(kind.name))}.", item, help)
                return ()
        refs = []
        for key, body in found:
            remarks = self.remarks
            self._check_for_hash(key)
            name = key.text.strip()
            ref = owner[0].entry(owner[1].key, name) if owner else ref_named(name)
            if not name:
                self._error("bad-value", f"This {kind.name} needs a name.", key)
            elif ref in self.named_at:
                self._duplicate(name, key, self.named_at[ref])
            else:
                self.named_at[ref] = key
                refs.append(ref)
                if owner:
                    self._sheet(ref, name, kind, body)
                elif family := self.families.to_read(ref, kind.key, key):
                    self.family, self.sheets = family, family.written
                    self._sheet(ref, name, kind, body)
                    if self.remarks > remarks:
                        self.families.remark_on(ref)
        return tuple(refs)

    def _sheet(self, ref: Ref, name: str, kind: Kind, node: Node) -> None:
        values, effects = [each.initial for each in kind.fields.values()], tuple[Effect, ...]()
        # An owner comes before its entries.
        self.sheets[ref] = Sheet(ref, kind.key, name, ())
        if node.form != "map" and not node.is_empty and not self._lacks_a_space(node):
            example = next((f"{{{each.name}: ...}}" for each in kind.fields.values()), "{}")
            help = f"Write `{name}: {example}`, or indent the fields below the name."
            self._error("bad-value", f"{name} is {describe(sheet_of(kind.name))}, so it needs fields.", node, help)
        members = self._keyed(node) if node.form == "map" else {}
        if ready := self._original(ref, kind, members):
            values = list(ready.values)
        taken = set(members)
        shared = {key for key in members.keys() - kind.fields.keys() if fields_called(self.program, kind.key, key)}
        # Which field a shared name means depends on the sheet's abilities, so those are read first.
        for key, member in sorted(members.items(), key=lambda pair: pair[0] in shared):
            now = kind.renamed.get(key, key)
            if key in shared and now == key:
                now = field_meant(self.program, Sheet(ref, kind.key, name, tuple(values)), key)
            if now not in taken and now in kind.fields and member.key:
                taken.add(key := now)
                self.contents.new_keys.append(self._edit(member.key.start, member.key.end, kind.fields[key].name))
            if (known := kind.fields.get(key)) and self.program.kinds.get(known.entry_kind or "", kind).for_each:
                values[known.position] = self._ties(ref, known, member)
            elif known:
                if not (ready and self._is_left_out(member.value)):
                    values[known.position] = self._field(ref, known, member.value)
            elif key == field_key(LASTING_RULES):
                effects = self._effects(member.value)
            else:
                self.contents.extras.setdefault(ref, {})[member.name] = member.value.plain()
                if key in kind.derived and member.key:
                    message = f"`{member.name}` is worked out by the rules. This value is kept, but not used."
                    self._warn("unknown-key", message, member.key)
                elif key in shared and member.key:
                    names = listed(f"`{each}`" for each in fields_called(self.program, kind.key, key))
                    message = f"Several abilities have a field called `{member.name}`. This one is kept, but not used."
                    self._warn("unknown-key", message, member.key, f"Write {names}.")
                elif key in kind.renamed and member.key:
                    now = kind.fields[kind.renamed[key]].name
                    message = f"`{member.name}` is now called `{now}`, which {name} has too. This one is not used."
                    self._warn("unknown-key", message, member.key, "Keep one of the two.")
                else:
                    self._unknown(member, f"{kind.name} field", [each.name for each in kind.fields.values()])
        self.sheets[ref] = Sheet(ref, kind.key, name, tuple(values), effects)

    def _original(self, ref: Ref, kind: Kind, members: dict[str, Member]) -> ReadyMade | None:
        """The ready-made that gives the values which the file leaves out: the one that it names, or else its own."""
        if not kind.like_field:
            return None
        name, place, like = self.sheets[ref].name, self.named_at[ref], members.get(kind.like_field)
        like = None if like and self._is_left_out(like.value) else like
        ready = ready_mades.titled(kind, like.value.text) if like else ready_mades.named(kind, name)
        if ready and ready.creation and not (like and (len(members) > 1 or not ready.sets)):
            message = f"{name} was typed in, so it lacks what a ready-made {ready.title} gets at creation."
            self._warn("bad-value", message, place, "Make it with `add`, or put `# allow bad-value` above it.")
        is_blank = not (ready or like or members) and len(self.contents.findings) < _MOST_FINDINGS
        if is_blank and (near := ready_mades.nearly(kind, name)):
            message = f'There is no ready-made {kind.name} called "{name}", so this one is blank.'
            help = f'Did you mean "{near}"? If not, give it `{kind.like_field}: none`.'
            self._warn("unknown-name", message, place, help)
        return ready

    def _is_left_out(self, node: Node) -> bool:
        """`null` is a value that was saved."""
        return node.is_empty and not self.document.text[node.start : node.end].strip()

    def _edit(self, start: int, end: int, new: str) -> Edit:
        self.remarks += 1
        return Edit(start, self.document.text[start:end], new)

    def _ties(self, owner: Ref, field: Field, member: Member) -> tuple[Ref, ...]:
        """A number for each other sheet: `{Ash: 2}`, a list of such pairs, or just `Ash 2, Moth -1`."""
        kind, node = self.program.kinds[field.entry_kind or ""], member.value
        written = list(node.members) if node.form == "map" else []
        for item in self._items(node) if node.form == "list" or not means_none(node.text) else ():
            written += item.members if item.form == "map" else [Member(item, Node("scalar", item.end, item.end))]
        pairs = list(map(_parted, written))
        numbers: dict[Ref, Plain] = {}
        for key, value in pairs:
            name = key.text.strip()
            ref = owner.entry(field.key, name)
            if not name or (value.is_empty and whole_number(name) is not None):
                message = f"`{field.name}` has a number for each {kind.for_each}, so this needs a name."
                self._error("bad-value", message, key, f"Write it as in `{field.name}: {{NAME: 2}}`.")
            elif ref in self.named_at:
                self._duplicate(name, key, self.named_at[ref])
            else:
                self.named_at[ref] = key
                number = self._field(ref, kind.fields[field.key], value)
                self.sheets[ref] = Sheet(ref, kind.key, name, (number,))
                numbers[ref] = number if isinstance(number, int) else None
        if member.key and written and (node.form != "map" or pairs != written):
            text = inline({self.sheets[ref].name: number for ref, number in numbers.items()})
            edit = self._edit(self.document.after_key(member.key), node.end, f" {text}")
            self.contents.loose_ties[(*owner.path, field.key)] = edit
        return tuple(numbers)

    def _match_ties(self, family: Family) -> None:
        for ref, tie in family.sheets.items():
            if kind := self.program.kinds[tie.kind].for_each:
                if (other := self.sheets.get(ref_named(tie.name))) and other.kind == kind:
                    family.sheets[ref] = tie._replace(name=other.name)
                    continue
                self.families.remark_on(ref)
                is_read = len(self.contents.findings) < _MOST_FINDINGS
                names = [each.name for each in self.sheets.values() if each.kind == kind] if is_read else []
                message = f'There is no {kind} called "{tie.name}". This number is kept, but is for nobody.'
                self._warn("unknown-name", message, self.named_at[ref], suggest(tie.name, names, '"'))

    def _field(self, ref: Ref, field: Field, node: Node) -> Value:
        type = field.shape.type
        if node.is_empty:
            return field.initial
        if field.entry_kind:
            return self._sheets(node, self.program.kinds[field.entry_kind], (ref, field), field.name)
        if field.shape.low or field.shape.high:
            self.family.ranged.append((ref, field, node))
        if type.form == "list" and node.form != "map":
            at_commas = not type.element.name or items_for(node.text, type) != [node.text]
            items = [] if node.form == "scalar" and means_none(node.text) else self._items(node, at_commas)
            return tuple([self._single(ref, field, type.element, item) for item in items])
        is_literal = node.style and type.form in ("text", "sheet")
        if node.form == "scalar" and field.shape.optional and means_none(node.text) and not is_literal:
            return None
        if type.form == "sheet" and node.form == "scalar":
            self.family.links.append((ref, field, node))
            return None
        return self._single(ref, field, type, node)

    def _single(self, ref: Ref, field: Field, type: Type, node: Node) -> Value:
        if node.form != "scalar":
            found = "a list" if node.form == "list" else "names with colons"
            help = "If it is meant as text, put it in double quotes." if type.form == "text" else ""
            self._error("bad-value", f"`{field.name}` must be {describe(type)}, not {found}.", node, help)
            return field.initial
        if type.form == "text":
            self._check_for_hash(node)
        if not node.text.strip() and type.form not in ("text", "list") and type is field.shape.type:
            return field.initial
        try:
            return plain_value(field.name, node.text, type, None)
        except MovebookError as error:
            if not type.words or error.code == "limit":
                self._error("limit" if error.code == "limit" else "bad-value", error.diagnostics[0].message, node)
                return field.initial
            self._out_of_range(ref, field, node, error.diagnostics[0])
        number = whole_number(node.text) if type.form == "number" else None
        return node.text if number is None else number

    def _out_of_range(self, ref: Ref, field: Field, node: Node, why: Diagnostic) -> None:
        sheet = self.sheets[ref]
        message = f"{possessive(sheet.name)} {why.message}"
        if ref.owner and self.program.kinds[sheet.kind].for_each:
            message = f"With {sheet.name}, {possessive(self.sheets[ref.owner].name)} {why.message}"
        help = f"{why.help} A move that uses it cannot be played until it is changed, here or with `set`.".strip()
        self._warn("out-of-range", message, node, help)
        found = self.document.finding("out-of-range", message, node, help)
        self.contents.bad_values.setdefault(ref, {})[field.position] = found

    def _effects(self, node: Node) -> tuple[Effect, ...]:
        effects, titles = [], {unit.key: unit.name for unit in self.program.units if unit.lasting}
        # A title may have a comma in it.
        for item in [node] if node.form == "map" else self._items(node, title_key(node.text) not in titles):
            parts = {key: each.value for key, each in self._keyed(item).items() if not each.value.is_empty}
            title = item.text or (parts["title"].text if "title" in parts else "")
            uses = parts["uses"].plain() if "uses" in parts else None
            until = fold(parts["until"].text) if "until" in parts else None
            if not title or set(parts) - set(Effect._fields) or not (uses is None or (type(uses) is int and uses > 0)):
                help = "Write its title, or `{title: ..., uses: 2}`, or `{title: ..., until: PERIOD}`."
                self._error("bad-value", "This is not a lasting rule.", item, help)
                continue
            if title_key(title) not in titles:
                message = f'The rules have no lasting rule called "{title}". It is kept, but does nothing.'
                self._warn("unknown-key", message, item, suggest(title, titles.values(), '"'))
            effects.append(Effect(titles.get(title_key(title), title), uses, until))
        return tuple(effects)

    @cached_property
    def _everywhere(self) -> dict[tuple[str, str], list[Ref]]:
        return _by_name(self.sheets.values())

    def _link(self, family: Family) -> None:
        """A field names a sheet; or else an entry, which is looked for first in the field's own family."""
        own = _by_name(family.written.values() if family.links else ())
        for ref, link, node in family.links:
            kind, name, sheet = link.shape.type.name, fold(node.text.strip()), family.sheets[ref]
            top = self.sheets.get(Ref((name,)))
            found = [top.ref] if top and top.kind == kind else own.get((kind, name))
            if not found:
                found, family.leads_far = self._everywhere.get((kind, name), []), True
            if len(found) == 1:
                values = (*sheet.values[: link.position], found[0], *sheet.values[link.position + 1 :])
                family.sheets[ref] = sheet._replace(values=values)
                continue
            self.families.remark_on(ref)
            if found:
                help = f"Give its whole path, such as `{'.'.join(found[0].path)}`."
                self._error("ambiguous-name", f'More than one {kind} is called "{node.text}".', node, help)
            else:
                names = [other.name for other in self.sheets.values() if other.kind == kind]
                message = f'There is no {kind} called "{node.text}", so `{link.name}` counts as none.'
                self._warn("unknown-name", message, node, suggest(node.text, names, '"'))

    def _check_ranges(self) -> None:
        ranges = Ranges(self.program, self.contents.state)
        for ref, ranged, node, reads in self.families.ranges_to_check(ranges):
            if why := ranges.fault(ref, ranged, reads):
                self.families.remark_on(ref)
                self._out_of_range(ref, ranged, node, why)
