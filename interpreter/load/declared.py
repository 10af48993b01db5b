"""The names that a ruleset's own files declare."""

from collections.abc import Iterator

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.interpreter.load.sources import Layer

# All that a bare name can stand for is of one sort. Labels, and the rest, have names of their own.
VALUES, LABELS, OTHERS = "values", "labels", "others"

# For each node that declares names: the fields that hold them, with the sort of each.
_DECLARES: dict[type, dict[str, str]] = {
    **{shape: {"name": VALUES} for shape in (n.Let, n.Ask, n.Word, n.ForEach, n.Each, n.Add, d.Field, d.Band)},
    # `the KIND` is answered by the name of the kind, as a question is.
    d.Sheet: {"name": VALUES},
    **{shape: {"name": OTHERS} for shape in (d.Words, d.Die, n.PickList)},
    **{shape: {"name": OTHERS, "parameters": VALUES} for shape in (d.Procedure, d.RollDefinition)},
    n.Choose: {"kept_as": VALUES},
    n.Option: {"label": LABELS},
    d.Vocabulary: {"names": VALUES},
}


def declared_in(layer: Layer) -> Iterator[tuple[str, n.Name]]:
    """Each name with its sort. What a `replace` stands in for was declared by someone else, and is left out."""
    replacing: object = None
    for node in n.walk(tuple(line for line in layer.lines if type(line) is not d.Example)):
        if type(node) is d.Replace:
            replacing = node.new
        for field, sort in _DECLARES.get(type(node), {}).items():
            if node is not replacing or field != "name":
                yield from ((sort, name) for name in n.walk(getattr(node, field)) if type(name) is n.Name)
