"""A table on disk: reads it as it stands, makes changes to its text, and commits them with a record.

A `Version` is one text of the table with the sheets that it holds; changing one gives another, and saves nothing. A
`Reading` is the version on disk together with the end of the journal. Every call on a table starts from a new reading.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.model.change_text import ChangeText
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.values import Ref
from movebook.interpreter.store.commit import commit
from movebook.interpreter.store.contents import Contents, read_contents
from movebook.interpreter.store.diff import Change, Ledger, inverse, keys_of
from movebook.interpreter.store.document import Document
from movebook.interpreter.store.header import named_rules, read_table_bytes
from movebook.interpreter.store.journal import Journal, Record, Tail
from movebook.interpreter.store.lost_steps import REMINDERS, Loss, find_loss, recorded_loss, warning_for
from movebook.interpreter.store.patch import differ_elsewhere, edits_for
from movebook.interpreter.store.places import places_of
from movebook.interpreter.store.tree import Edit


class Version(NamedTuple):
    """One text of the table, read by one program."""

    program: Program
    document: Document
    contents: Contents
    ledger: Ledger

    @classmethod
    def of(cls, document: Document, program: Program, earlier: Contents | None = None) -> "Version":
        # This raises if the `format:` or `rules:` line is wrong.
        named_rules(document)
        contents = read_contents(document, program, earlier)
        if contents.errors:
            raise MovebookError(*contents.errors)
        return cls(program, document, contents, Ledger(program, contents.state, contents.extras))

    def edited(self, edits: Sequence[Edit]) -> "Version":
        return Version.of(self.document.edited(edits), self.program, self.contents) if edits else self

    def patched(self, changes: Sequence[Change]) -> tuple["Version", tuple[Edit, ...] | None]:
        """The table with these changes, read back to make sure that it has them all and no others.

        There are no edits to reverse if its text had to be brought up to date first.
        """
        if not changes:
            return self, ()
        changes = list(map(self.ledger.in_present_names, changes))
        holders = {keys_of(change.path)[1:-1] for change in changes}
        loose = (edit for field, edit in self.contents.loose_ties.items() if field in holders)
        if updates := sorted([*self.contents.new_keys, *loose]):
            return self.edited(updates).patched(changes)[0], None
        edits = tuple(edits_for(self.document, changes))
        try:
            after = self.edited(edits)
            has_them_all = all(map(after.ledger.is_ready_for, inverse(changes)))
            if has_them_all and not differ_elsewhere(self.document, after.document, changes):
                return after, edits
        except MovebookError as error:
            if error.code == "limit":
                raise MovebookError(error.diagnostics[0]._replace(source="")) from None
            if error.code == "ambiguous-name" and (full := self._with_paths()).document.text != self.document.text:
                return full.patched(changes)[0], None
        subject = ChangeText(self.program).subject(changes[0].path)
        message = f"The change to {subject} cannot be written into the table as it is laid out."
        help = "Nothing has changed. Lay this part out as plain `name: value` lines, and try again."
        raise self.document.fault("cannot-save", message, edits[0].start if edits else 0, help)

    def _with_paths(self) -> "Version":
        """A field may name an entry by its name alone, which stops being clear once another has that name."""
        ledger, pins = self.ledger, []
        for sheet in self.contents.state:
            for field, value in zip(self.program.kinds[sheet.kind].fields.values(), sheet.values, strict=True):
                if isinstance(value, Ref) and value.owner:
                    pins.append(Change((*ledger.path(sheet.ref), field.name), ledger.plain(value), ledger.plain(value)))
        return self.edited(tuple(edits_for(self.document, pins)))


class Reading(NamedTuple):
    file: "TableFile"
    version: Version
    tail: Tail
    warnings: list[Diagnostic]
    # The steps that an older copy was saved over, for as long as the warning about them lasts.
    loss: Loss | None
    # The lost steps that the file has again, until the journal is told so.
    back: tuple[Record, ...] = ()

    @property
    def last(self) -> Record:
        """The last record, or a blank one."""
        return self.tail.last or Record()

    def standing(self, *, after: int = 0, strict: bool = False, oldest_first: bool = False) -> Iterator[Record]:
        """The steps in the log, latest first. See `Journal.standing`."""
        lost = dict.fromkeys(self.loss.ids if self.loss else (), True) | {record.id: False for record in self.back}
        return self.file.journal.standing(
            self.tail, self.warnings, lost=lost, after=after, strict=strict, oldest_first=oldest_first
        )


class TableFile:
    """Keeps the latest document and version, so that an unchanged file is not parsed again."""

    def __init__(self, path: str) -> None:
        self.places = places_of(path)
        self.journal = Journal(self.places)
        self._document: Document | None = None
        self._version: Version | None = None
        # For the service layer: the questions of waiting moves, by token, as one version of the table gave them.
        self.questions: tuple[Version | None, dict[str, Any]] = (None, {})

    def document(self) -> Document:
        data = read_table_bytes(self.places)
        if self._document is None or self._document.data != data:
            self._document = Document(data, self.places.shown)
        return self._document

    def read(self, program: Program) -> Reading:
        tail, document = self.journal.tail(), self.document()
        # Without the lock, another Movebook may save between the two reads, which would look like an edit by hand.
        while tail.last and tail.last.after != document.hash and (again := self.journal.tail()).length != tail.length:
            tail, document = again, self.document()
        version = self._version
        if not (version and version.document is document and version.program is program):
            version = self._version = Version.of(document, program)
        loss = recorded_loss(self.journal, tail) if tail.last and tail.last.reminders else None
        back: tuple[Record, ...] = ()
        if tail.last and tail.last.after != document.hash:
            loss, back = find_loss(self.journal, tail, version.ledger, document.hash, loss)
        warnings = [*version.contents.findings, *tail.warnings]
        if loss:
            warnings.append(warning_for(program, loss, back, self.places))
        return Reading(self, version, tail, warnings, loss, back)

    def commit(self, reading: Reading, record: Record, after: Version, settled: Loss | None = None) -> Record:
        """Gives the record its id and its place on a stack, and saves it with the table as it is `after`.

        It comes with `undo` and `redo` set to the tops of the stacks before it is pushed. `settled` is a loss that it
        restores or accepts. If the table has been edited by hand, an `edit` record is saved ahead of it.
        """
        tail, last, before = reading.tail, reading.last, reading.version.document.hash
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        records = []
        if tail.last and last.after != before:
            edit = Record(tail.next_id, "edit", time, last.after, before, last.undo, last.redo)
            edit = edit._replace(loss=last.loss, reminders=last.reminders if reading.loss else 0)
            edit = edit._replace(restored=tuple(each.id for each in reading.back))
            if (loss := reading.loss) and loss.found_at == edit.id:
                edit = edit._replace(missing=loss.ids, under=loss.earlier, loss=edit.id, reminders=REMINDERS)
            records.append(last := edit)
        id = tail.next_id + len(records)
        record = record._replace(id=id, time=time, before=before, after=after.document.hash, loss=last.loss)
        if record.type == "undo":
            record = record._replace(redo=id, under=record.redo)
        elif record.type in ("step", "redo"):
            record = record._replace(undo=id, under=record.undo)
        if settled is None:
            record = record._replace(reminders=max(last.reminders - (record.type == "step"), 0))
        elif record.restored:
            record = record._replace(loss=settled.earlier)
        commit(self.places, tail, [*records, record], after.document.data)
        self._document, self._version = after.document, after
        return record
