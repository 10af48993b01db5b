"""Keeps a table's sheets from one reading to the next, and says what must be worked out again after a step.

A family is a sheet with its entries. It is kept while no edit touches its lines, unless there is something to remark
on in it: a finding needs its present place in the text.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from movebook.interpreter.model.program import Field
from movebook.interpreter.model.state import Sheet
from movebook.interpreter.model.values import Ref
from movebook.interpreter.store.ranges import Ranges, Reads
from movebook.interpreter.store.tree import Node


@dataclass(slots=True)
class Family:
    """`written` has its sheets as they were read, and `sheets` has them once their `links` and ties are followed.

    It `leads_far` if a link names an entry of another family. `reads` is what its `ranged` fields depend on.
    """

    written: dict[Ref, Sheet] = field(default_factory=dict)
    links: list[tuple[Ref, Field, Node]] = field(default_factory=list)
    ranged: list[tuple[Ref, Field, Node]] = field(default_factory=list)
    sheets: dict[Ref, Sheet] = field(default_factory=dict)
    leads_far: bool = False
    reads: Reads | None = None


class Kept(NamedTuple):
    """The families by the nodes of their names; and the kind and name of every top-level sheet, kept or not."""

    families: dict[Node, Family]
    names: list[tuple[str, str]]


NOTHING_KEPT = Kept({}, [])


class NeedsItsPlace(Exception):
    """There is a finding about a sheet that was not read again, so where it is written now is not known."""


class Families:
    """Those of one reading. Whatever it takes over from the `earlier` one, it copies before changing."""

    def __init__(self, earlier: Kept) -> None:
        self._earlier = earlier
        self._names: list[tuple[str, str]] = []
        self._families: dict[Node, Family] = {}
        self._read_afresh: dict[Ref, Node] = {}
        self._remarked_on: set[Node] = set()

    def to_read(self, ref: Ref, kind: str, name: Node) -> Family | None:
        """Takes in a top-level sheet. Unless it was kept, this gives an empty family to fill."""
        key = name.original
        self._names.append((kind, name.text))
        if kept := self._earlier.families.get(key):
            self._families[key] = kept
            return None
        self._read_afresh[ref] = key
        self._families[key] = Family()
        return self._families[key]

    def remark_on(self, ref: Ref) -> None:
        if ref.root not in self._read_afresh:
            raise NeedsItsPlace
        self._remarked_on.add(self._read_afresh[ref.root])

    def to_link(self) -> list[Family]:
        """Once all are read: those whose links may lead elsewhere than they did, with their `sheets` as written."""
        has_same_names, found = self._names == self._earlier.names, []
        for key, family in self._families.items():
            if family.leads_far or not (family.sheets and has_same_names):
                self._families[key] = replace(family, sheets=family.written.copy(), leads_far=False)
                found.append(self._families[key])
        return found

    def sheets(self) -> dict[Ref, Sheet]:
        found: dict[Ref, Sheet] = {}
        for family in self._families.values():
            found.update(family.sheets)
        return found

    def ranges_to_check(self, ranges: Ranges) -> Iterator[tuple[Ref, Field, Node, Reads]]:
        """Each field whose range may have moved, with where to note what that range depends on."""
        for key, family in self._families.items():
            if family.ranged and not (family.reads and ranges.still_holds(family.reads)):
                self._families[key] = replace(family, reads=(reads := Reads({}, {})))
                yield from ((*each, reads) for each in family.ranged)

    def kept(self) -> Kept:
        return Kept({key: each for key, each in self._families.items() if key not in self._remarked_on}, self._names)
