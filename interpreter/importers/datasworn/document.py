"""A JSON document whose every value knows its path, so that a wrong shape is named and never crashes."""

import json
from typing import Any, NamedTuple, TypeVar

from movebook.grammar import limits, source
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span, fault, past_limit
from movebook.interpreter.model.depth import parse_json

_Kind = TypeVar("_Kind")
_KINDS = {str: "text", int: "a whole number", dict: "an object", list: "a list"}


class Value(NamedTuple):
    """A missing value and `null` are alike: both read as empty, unless they are `required`."""

    file: str
    path: str
    data: Any

    def key(self, name: str) -> "Value":
        return Value(self.file, f"{self.path}.{name}".lstrip("."), self._as(dict).get(name))

    def required(self) -> "Value":
        if self.data is None or self.data == "":
            raise self.wrong("is missing")
        return self

    def text(self) -> str:
        return self._as(str)

    def number(self) -> int:
        # JSON Schema counts 5.0 as an integer.
        number = int(self.data) if isinstance(self.data, float) and self.data.is_integer() else self._as(int)
        if abs(number) > limits.NUMBER_SIZE:
            raise self.wrong("is too large a number")
        return number

    def members(self) -> dict[str, "Value"]:
        return {name: self.key(name) for name in self._as(dict)}

    def items(self) -> list["Value"]:
        return [Value(self.file, f"{self.path}[{number}]", item) for number, item in enumerate(self._as(list))]

    def wrong(self, cause: str) -> MovebookError:
        message = f"{self.file} is not sound Datasworn: `{self.path}` {cause}."
        return fault("bad-import", message, help="Check the file against the Datasworn schema.")

    def _as(self, kind: type[_Kind]) -> _Kind:
        if self.data is None:
            return kind()
        if type(self.data) is not kind:
            raise self.wrong(f"should be {_KINDS[kind]}")
        return self.data


def read_json(data: bytes, file: str) -> Value:
    text = source.read(data, file)[0]
    try:
        return Value(file, "", parse_json(text, strict=False))
    except json.JSONDecodeError as error:
        span = Span(file, error.lineno, error.colno, error.colno + 1)
        cause = error.msg.removesuffix(" at").removesuffix(" starting") if text.strip() else "it is empty"
        help = "Use a package's built .json file, whole. Its YAML sources cannot be imported."
        raise MovebookError(Diagnostic("bad-import", f"This is not JSON: {cause.lower()}.", span, help)) from None
    except RecursionError:
        raise past_limit("levels of nesting", limits.NESTING, Span(file, 1, 1, 1)) from None
    except ValueError:
        raise fault("bad-import", f"{file} holds a number too large to read.") from None
