"""A table on disk: reads it as it stands, saves a step, and takes one back."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span, fault
from movebook.interpreter.model.program import Program
from movebook.interpreter.store.changes import Change, Ledger, inverse, keys_of, path_key, subject, value_text
from movebook.interpreter.store.commit import commit
from movebook.interpreter.store.contents import Contents, read_contents
from movebook.interpreter.store.document import Document, Edit, named_members, reversed_edits
from movebook.interpreter.store.header import named_rules, read_table_bytes
from movebook.interpreter.store.journal import Journal, Record, Story, Tail
from movebook.interpreter.store.patch import disturbs, edits_for
from movebook.interpreter.store.places import Places


class Version(NamedTuple):
    """One text of the table, read by one program."""

    program: Program
    document: Document
    contents: Contents
    ledger: Ledger


class Reading(NamedTuple):
    version: Version
    tail: Tail
    warnings: list[Diagnostic]
    # The last step, if an editor has saved an older copy over it.
    reverted: Record | None


class TableFile:
    def __init__(self, places: Places) -> None:
        self.places = places
        self.journal = Journal(places)
        self._document: Document | None = None
        self._version: Version | None = None

    def document(self) -> Document:
        data = read_table_bytes(self.places)
        if self._document is None or self._document.data != data:
            self._document = Document(data, self.places.shown)
        return self._document

    def read(self, program: Program) -> Reading:
        """The journal is read first, so that without the lock it is never ahead of the table."""
        tail = self.journal.tail()
        version = self._version = self._understood(self.document(), program)
        warnings = [*version.contents.findings, *tail.warnings]
        reverted = self._reverted(version, tail)
        if reverted:
            message = f"The last step ({headline(reverted.story)}) is missing from this file."
            help = "An editor may have saved an older copy over it. `redo` puts the step back."
            warnings.append(Diagnostic("reverted", message, Span(self.places.shown, 1, 1, 1), help, "warning"))
        return Reading(version, tail, warnings, reverted)

    def _understood(self, document: Document, program: Program) -> Version:
        if self._version and self._version.document is document and self._version.program is program:
            return self._version
        named_rules(document)
        contents = read_contents(document, program)
        if contents.errors:
            raise MovebookError(*contents.errors)
        return Version(program, document, contents, Ledger(program, contents.state, contents.extras))

    def _reverted(self, version: Version, tail: Tail) -> Record | None:
        last = tail.last
        if not last or last.after == version.document.hash or last.type not in ("step", "redo") or not last.changes:
            return None
        is_ready_for = version.ledger.is_ready_for
        is_missing = all(map(is_ready_for, last.changes)) and not all(map(is_ready_for, inverse(last.changes)))
        return last if is_missing else None

    def save(self, reading: Reading, story: Story, changes: Sequence[Change]) -> Record:
        """Saves a new step. As with `undo` and `redo`, the caller holds the lock, and took the reading under it."""
        under = reading.tail.last.undo if reading.tail.last else None
        return self._commit(reading, "step", story, changes, *self._patched(reading.version, changes), under)

    def undo(self, reading: Reading, keep_edits: bool) -> Record:
        last = reading.tail.last
        if not last or last.undo is None:
            raise fault("nothing-to-undo", "There is nothing to undo.")
        step = self.journal.find(last.undo, reading.tail)
        return self._reverse(reading, "undo", step, keep_edits, step.under)

    def redo(self, reading: Reading, keep_edits: bool) -> Record:
        last = reading.tail.last
        if lost := reading.reverted:
            patched = self._patched(reading.version, lost.changes)
            return self._commit(reading, "redo", lost.story, lost.changes, *patched, lost.under, lost.redo)
        if not last or last.redo is None:
            raise fault("nothing-to-redo", "There is nothing to redo.")
        undoing = self.journal.find(last.redo, reading.tail)
        return self._reverse(reading, "redo", undoing, keep_edits, last.undo)

    def _reverse(self, reading: Reading, type: str, record: Record, keep_edits: bool, undo: int | None) -> Record:
        version, changes = reading.version, inverse(record.changes)
        edits: list[Edit] | None
        if record.edits is not None and record.after == version.document.hash:
            edits = reversed_edits(record.edits)
            after = self._edited(version, edits)
        else:
            ready, clashes = [], []
            for change, forward in zip(changes, record.changes, strict=True):
                if version.ledger.is_ready_for(change):
                    ready.append(change)
                elif keep_edits:
                    continue
                elif not version.ledger.is_ready_for(forward):
                    clashes.append(_clash(version, change, type, record.story))
            if clashes:
                help = f"Nothing has changed. `{type} --keep-edits` leaves what was edited, and does the rest."
                raise MovebookError(*clashes[:-1], clashes[-1]._replace(help=help))
            after, edits = self._patched(version, ready)
            if len(ready) < len(changes):
                changes, edits = (ready, edits) if keep_edits else (changes, None)
        last = reading.tail.last
        redo = record.under if type == "redo" else last.redo if last else None
        return self._commit(reading, type, record.story, changes, after, edits, undo, redo)

    def _edited(self, version: Version, edits: list[Edit]) -> Version:
        document = version.document
        if any(document.text[start : start + len(old)] != old for start, old, _ in edits):
            raise fault("damaged-journal", f"{self.journal.shown} does not match the table, so nothing has changed.")
        return self._understood(Document(document.edited(edits), document.file), version.program) if edits else version

    def _patched(self, version: Version, changes: Sequence[Change]) -> tuple[Version, list[Edit]]:
        """The table with these changes, read back to make sure that it has them all and no others."""
        if not changes:
            return version, []
        edits = edits_for(version.document, changes)
        try:
            after = self._edited(version, edits)
            sound = all(map(after.ledger.is_ready_for, inverse(changes)))
            if sound and not disturbs(version.document, after.document, list(changes)):
                return after, edits
        except MovebookError as error:
            if error.code == "limit":
                raise MovebookError(error.diagnostics[0]._replace(source="")) from None
        message = f"The change to {subject(changes[0].path)} cannot be written into the table as it is laid out."
        help = "Nothing has changed. Lay this part out as plain `name: value` lines, and try again."
        raise version.document.fault("cannot-save", message, edits[0].start if edits else 0, help)

    def _commit(
        self,
        reading: Reading,
        type: str,
        story: Story,
        changes: Sequence[Change],
        after: Version,
        edits: list[Edit] | None,
        undo: int | None,
        redo: int | None = None,
    ) -> Record:
        """`undo` and `redo` are the tops of the two stacks, before the new record goes on one of them."""
        tail, before = reading.tail, reading.version.document.hash
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        records = []
        if (last := tail.last) and last.after != before:
            records.append(Record(tail.next_id, "edit", time, last.after, before, last.undo, last.redo))
        id = tail.next_id + len(records)
        undo, redo, under = (undo, id, redo) if type == "undo" else (id, redo, undo)
        kept = None if edits is None else tuple(edits)
        records.append(Record(id, type, time, before, after.document.hash, undo, redo, under, story, (*changes,), kept))
        commit(self.places, tail, records, after.document.data)
        self._document, self._version = after.document, after
        return records[-1]


def headline(story: Story) -> str:
    return f"{story.actor}: {story.title}" if story.actor else story.title


def _clash(version: Version, change: Change, type: str, story: Story) -> Diagnostic:
    try:
        now = version.ledger.at(change.path)
        found = f"is now {value_text(now)}, not {value_text(change.old)}"
        if change.is_of_sheet:
            found = "is gone" if now is None else "has been edited" if change.old else "has been added or edited"
    except KeyError:
        found = "is gone"
    message = f'Cannot {type} "{headline(story)}": {subject(change.path)} {found}.'
    return version.document.finding("edited", message, _nearest(version.document, change.path))


def _nearest(document: Document, path: Sequence[str]) -> int:
    """Where the path is written, or as much of it as there is."""
    node, start = document.root, 0
    for depth, key in enumerate(keys_of(path)):
        member = next((each for each in named_members(node) if path_key(each.name, depth) == key), None)
        if member is None:
            break
        node, start = member.value, member.start
    return start
