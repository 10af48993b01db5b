"""The edits that turn what a page has into what it should have."""

from collections.abc import Iterator

Path = tuple[str | int, ...]


def edits_between(old: object, new: object, path: Path = ()) -> Iterator[tuple[Path, object]]:
    """Each is a value, with the keys and places on the way to it. A list that grows or shrinks is given whole."""
    # To Python, though not to a page, True is 1.
    if old is new or (type(old) is type(new) and old == new):
        return
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys() and old.get("id") == new.get("id"):
        for key, part in new.items():
            yield from edits_between(old[key], part, (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, part in enumerate(new):
            yield from edits_between(old[place], part, (*path, place))
    else:
        yield path, new
