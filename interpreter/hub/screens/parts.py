"""Keeps the parts of one sheet's layout, each with what it offers, so that a change lays out only those it touches."""

from collections.abc import Callable, Container
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from movebook.interpreter.hub.offers import Offer, Offers
from movebook.interpreter.model.values import Ref

_Shown = TypeVar("_Shown")


class _Part(NamedTuple):
    source: object
    shown: Any
    offers: list[tuple[tuple[str, str], Offer]]


class Parts:
    """They hold for viewers with the same rights, among sheets of the same names."""

    def __init__(self) -> None:
        self._parts: dict[tuple[Ref, str], _Part] = {}

    def keep_only(self, sheets: Container[Ref]) -> None:
        for gone in [key for key in self._parts if key[0] not in sheets]:
            del self._parts[gone]

    def get(self, ref: Ref, name: str, source: object, offers: Offers, lay_out: Callable[[], _Shown]) -> _Shown:
        """`source` is all else that `lay_out` goes by. Whatever that adds to `offers` is added again each time."""
        part = self._parts.get((ref, name))
        if part and part.source == source:
            offers.update(part.offers)
        else:
            before, shown = len(offers), lay_out()
            added = list(islice(reversed(offers.items()), len(offers) - before))
            part = self._parts[ref, name] = _Part(source, shown, added)
        found: _Shown = part.shown
        return found
