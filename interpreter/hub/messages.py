"""Reads a request, checks it against its method's signature, and words what went wrong."""

import inspect
import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, NewType, TypeAlias, TypeVar, get_args, get_origin

from movebook.grammar import limits
from movebook.grammar.diagnostic import Advice, MovebookError
from movebook.interpreter.model.book import Book
from movebook.interpreter.model.depth import parse_json

Json: TypeAlias = dict[str, Any]
Value: TypeAlias = bool | int | str | list[str] | list[int] | None
Answers: TypeAlias = dict[str, Value]
# A parameter that only the size of a message limits.
LongText = NewType("LongText", str)
Code = Literal["bad-token", "bad-message", "not-allowed", "too-fast", "stale", "refused", "failed"]
# `anyone` has sent a token. `seated` is a player or the GM. All but `anyone` and `host` need an open table.
Caller = Literal["anyone", "joiner", "seated", "gm", "host"]

_Handler = TypeVar("_Handler", bound=Callable[..., Any])
_LONGEST_ID = 64
# The faults that a player can cause and mend. Any other is in the rules or the files.
_PLAYERS_FAULTS = ("refused", "bad-answer", "unknown-name", "ambiguous-name", "duplicate", "stale")


class Refusal(Exception):
    """A request that is not carried out, in words for whoever sent it."""

    def __init__(self, reason: Code, message: str, help: str = "") -> None:
        super().__init__(message)
        self.problem = {"code": reason, "message": message, "help": help}


class Method(NamedTuple):
    """One that `changes` anything is done once, however often it is sent."""

    handler: Callable[..., Any]
    caller: Caller
    changes: bool
    parameters: dict[str, inspect.Parameter]


METHODS: dict[str, Method] = {}


def method(caller: Caller, changes: bool = True, among: dict[str, Method] = METHODS) -> Callable[[_Handler], _Handler]:
    """The function's name and its keyword-only parameters are those of the protocol, in snake case."""

    def register(handler: _Handler) -> _Handler:
        parameters = inspect.signature(handler).parameters.values()
        named = {_camel(each.name): each for each in parameters if each.kind is each.KEYWORD_ONLY}
        among[_camel(handler.__name__)] = Method(handler, caller, changes, named)
        return handler

    return register


def _camel(name: str) -> str:
    return re.sub(r"_(.?)", lambda found: found[1].upper(), name)


def read_request(text: str) -> Json:
    """It has an `id`. The rest is for `call_for`."""
    if len(text.encode(errors="replace")) > limits.MESSAGE_BYTES:
        raise Refusal("bad-message", f"A message can have at most {limits.MESSAGE_BYTES:,} bytes.")
    try:
        request = parse_json(text)
    except (ValueError, RecursionError):
        raise Refusal("bad-message", "This message is not JSON.") from None
    if not (isinstance(request, dict) and _fits(request.get("id"), str) and 0 < len(request["id"]) <= _LONGEST_ID):
        raise Refusal("bad-message", f"A message needs an id, which is text of at most {_LONGEST_ID} characters.")
    return request


def call_for(request: Json, among: dict[str, Method] = METHODS) -> tuple[Method, Json]:
    """The method, and the keywords to call it with."""
    name, params = request.get("method"), request.get("params", {})
    if not (isinstance(name, str) and name in among):
        raise Refusal("bad-message", "There is no such method.", "If Movebook has been updated, reload this page.")
    wanted = among[name].parameters
    if not isinstance(params, dict) or params.keys() - wanted.keys():
        raise Refusal("bad-message", f"The params of {name} are an object with {', '.join(wanted) or 'nothing'} in it.")
    for key, parameter in wanted.items():
        is_optional = parameter.default is not parameter.empty
        if not (_fits(params[key], parameter.annotation) if key in params else is_optional):
            raise Refusal("bad-message", f"The {key} of {name} is missing, too large, or of the wrong type.")
    return among[name], {wanted[key].name: value for key, value in params.items()}


def _fits(value: Any, shape: Any) -> bool:
    parts = get_args(shape)
    if shape is LongText:
        return type(value) is str
    if get_origin(shape) is list:
        return type(value) is list and all(_fits(item, parts[0]) for item in value)
    if get_origin(shape) is dict:
        return type(value) is dict and all(_fits(key, str) and _fits(item, parts[1]) for key, item in value.items())
    if parts:
        return any(_fits(value, part) for part in parts)
    if type(value) is str and (len(value) > limits.TEXT_LENGTH or re.search("[\0\ud800-\udfff]", value)):
        return False
    return type(value) is shape and not (shape is int and abs(value) > limits.NUMBER_SIZE)


def is_in_the_rules(error: MovebookError) -> bool:
    return error.code not in _PLAYERS_FAULTS


def refusal_for(error: MovebookError, book: Book | None, is_gm: bool) -> Refusal:
    """A fault of the interpreter, without its names in backticks or its advice for a command line."""
    if is_in_the_rules(error) and not is_gm:
        return Refusal("failed", "That could not be done, and nothing has changed.", "The reason is on the GM's page.")
    found = error.diagnostics[0]
    is_for_a_terminal = isinstance(found.help, Advice) or (found.help.count("`") and "Did you mean" not in found.help)
    code: Code = "stale" if error.code in ("stale", "edited") else "failed" if is_in_the_rules(error) else "refused"
    help = "" if is_for_a_terminal else in_plain_words(found.help, book)
    return Refusal(code, in_plain_words(found.message, book), help)


def in_plain_words(text: str, book: Book | None) -> str:
    text = re.sub(r"`([^`]*)`", lambda name: f"“{book.shown(name[1]) if book else name[1]}”", text)
    # A page's log does not number its steps.
    text = re.sub(r'\bstep \d+, "', 'a later step, "', text)
    return re.sub(r'"([^"]*)"', r"“\1”", text)
