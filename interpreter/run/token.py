"""A paused move as one word, to hand back later.

It may hold secrets, so it is scrambled. That keeps them from a glance at a chat log; it is not access control.
"""

import base64
import hashlib
import json
import zlib
from dataclasses import asdict

from movebook.grammar import limits
from movebook.grammar.diagnostic import fault
from movebook.interpreter.run.overrule import Setting
from movebook.interpreter.run.request import Request
from movebook.interpreter.run.script import Answers

_PREFIX = "mb1"
_CHECK_BYTES = 6


def _scrambled(data: bytes, check: bytes) -> bytes:
    stream = hashlib.shake_128(check).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))


def _check(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_CHECK_BYTES]


def to_token(request: Request) -> str:
    settings = [[setting.path, setting.value] for setting in request.settings]
    fields = [request.move, request.actor, settings, *asdict(request.answers).values()]
    data = zlib.compress(json.dumps(fields, separators=(",", ":")).encode(), wbits=-15)
    return _PREFIX + base64.urlsafe_b64encode(_check(data) + _scrambled(data, _check(data))).decode().rstrip("=")


def from_token(token: str) -> Request:
    try:
        token = token.strip()
        sealed = base64.urlsafe_b64decode(token.removeprefix(_PREFIX) + "==")
        check, data = sealed[:_CHECK_BYTES], _scrambled(sealed[_CHECK_BYTES:], sealed[:_CHECK_BYTES])
        if token.startswith(_PREFIX) and _check(data) == check:
            move, actor, settings, *answers = json.loads(
                zlib.decompressobj(wbits=-15).decompress(data, limits.FILE_BYTES)
            )
            return Request(move, Answers(*answers), actor, tuple(Setting(tuple(path), raw) for path, raw in settings))
    except (ValueError, TypeError, zlib.error):
        pass
    raise fault("bad-answer", "This is not a whole resume token.", help="Copy all of it from the move that paused.")
