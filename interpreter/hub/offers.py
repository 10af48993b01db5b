"""The changes that a sheet's layout offers to one viewer. A page can ask for no others."""

import json
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from movebook.interpreter.hub.messages import Json
from movebook.interpreter.model.values import Ref

Rights = Literal["looks", "plays", "gm"]


class Offer(NamedTuple):
    """A change that a page may ask for: to the `field` of the sheet or entry `ref`.

    `value` is the one that is shown, or the thing to take out. A `count` is changed by adding, which rules hear.
    """

    how: Literal["set", "count", "uses", "add", "remove", "flip", "rename"]
    ref: Ref
    field: str = ""
    value: Any = None
    control: Json | None = None
    title: str = ""


@lru_cache(maxsize=4096)
def id_of(ref: Ref, *more: str) -> str:
    return json.dumps([*ref.path, *more], ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=4096)
def key_in(id: str) -> str:
    """Of the top-level field that has this id."""
    return str(json.loads(id)[1])


class Offers(dict[tuple[str, str], Offer]):
    """By the method that asks for each, and its id."""

    def __init__(self, rights: Rights) -> None:
        self.is_gm, self.can_edit = rights == "gm", rights != "looks"

    def make(self, method: str, id: str, offer: Offer) -> str | None:
        """Gives the id, or None to a viewer who only looks."""
        if not self.can_edit:
            return None
        self[method, id] = offer
        return id

    def removal(self, offer: Offer, *parts: str) -> str | None:
        return self.make("removeItem", id_of(offer.ref, *parts), offer)
