"""Carries a move to its end at a terminal, by asking for whatever it needs and resuming it."""

import re
import sys
from collections.abc import Callable
from typing import Any

from movebook import MovebookError, Needs, Result
from movebook.cli.arguments import dice_faces, listed_words
from movebook.cli.exits import DONE, NEEDS_AN_ANSWER
from movebook.cli.render.findings import error_lines
from movebook.cli.render.menus import is_numbered, menu_lines, paused_lines, usual_hint
from movebook.cli.render.terminal import (
    Line,
    as_text,
    erase_rows,
    is_terminal,
    printable,
    screen_width,
    show,
    show_json,
)
from movebook.cli.render.transcript import transcript_lines
from movebook.cli.shell.words import Names, unquoted
from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.model.events import Event

# Reads one line after a prompt, without echo if it is a secret.
Read = Callable[[str, bool], str]
# Plays the move on, given `resume` and one of `inputs`, `picks`, `dice` or `seed`.
Resume = Callable[..., Result | Needs]
# Something typed in place of an answer. If it moves the move on, it gives how far that has got.
Aside = Callable[[], Result | Needs | None]


def read_from_terminal(prompt: str, secret: bool) -> str:
    if secret:
        from getpass import getpass

        return getpass(prompt, sys.stderr)
    print(prompt, end="", file=sys.stderr, flush=True)
    return input()


class Conversation:
    """Shows each line of the transcript once, as soon as it has happened."""

    def __init__(
        self,
        read: Read = read_from_terminal,
        explain: bool = False,
        to_errors: bool = False,
        aside: Callable[[Needs, str], Aside | None] | None = None,
    ) -> None:
        self._read = read
        self._aside = aside
        self._explain = explain
        self._to_errors = to_errors
        self._shown: list[Line] = []
        # The latest question.
        self.needs: Needs | None = None
        # Picks typed on one line, which the list takes one at a time.
        self._waiting: list[str] = []

    def tell(self, events: tuple[Event, ...]) -> None:
        lines = transcript_lines(events, self._explain)
        # An overruled roll winds the move back, so its story may part from what was shown.
        pairs = enumerate(zip(lines, self._shown, strict=False))
        show(lines[next((place for place, (new, old) in pairs if new != old), len(self._shown)) :], self._to_errors)
        self._shown = lines

    def finish(self, step: Result | Needs, resume: Resume) -> Result:
        while isinstance(step, Needs):
            self.needs = step
            self.tell(step.events)
            step = self._answer(step, resume)
        self.needs = None
        return step

    def _answer(self, needs: Needs, resume: Resume) -> Result | Needs:
        if needs.kind == "pick" and needs.taken:
            # A line that names picks names all of them, so the list is closed after those if it can be.
            pick = self._waiting.pop(0) if self._waiting else "none"
            if pick in needs.options or (pick == "none" and not needs.fewest):
                return resume(resume=needs.resume, picks=[pick])
        self._waiting = []
        menu = menu_lines(needs)
        show(menu, to_errors=True)
        hint = printable(usual_hint(needs))
        while True:
            reply = self._read(f"[{hint}] > " if hint else "> ", needs.secret).strip()
            menu.append(Line())
            if aside := self._aside and self._aside(needs, reply):
                if needs.secret:
                    _erase(menu)
                return _after(aside) or needs
            try:
                step = resume(resume=needs.resume, **self._understood(needs, reply))
            except MovebookError as error:
                if not _is_about_the_answer(error, needs):
                    raise
                found = error.diagnostics[0]
                menu.append(Line("That does not fit." if needs.secret else f"{found.message} {found.help}", "warning"))
                show(menu[-1:], to_errors=True)
            else:
                if needs.secret:
                    _erase(menu)
                return step

    def _understood(self, needs: Needs, reply: str) -> dict[str, Any]:
        if needs.kind == "dice":
            return _dice(needs, reply)
        if needs.kind == "pick":
            first, *self._waiting = _picks(needs, reply)
            return {"picks": [first]}
        if not reply and not needs.has_usual and needs.fewest:
            raise fault("bad-answer", f"This needs {needs.wanted}.")
        return {"inputs": [(needs.name, _spelled_out(needs, reply) if reply else needs.usual)]}


def _after(aside: Aside) -> Result | Needs | None:
    """A slip in an aside is shown, and the question waits on."""
    try:
        return aside()
    except MovebookError as error:
        show(error_lines(error), to_errors=True)
        return None


def _is_about_the_answer(error: MovebookError, needs: Needs) -> bool:
    """A fault in something that was given ahead comes back whatever the answer, so asking again is no use."""
    named = re.match(r"`(\w+)` must be", error.diagnostics[0].message)
    return error.code in ("bad-answer", "unknown-name", "limit") and (not named or named[1] == needs.name)


def conclude(
    step: Result | Needs,
    resume: Resume,
    format: str = "text",
    explain: bool = False,
    abandon: Callable[[str], None] | None = None,
    answer_flag: str = "",
) -> int:
    """The end of a command that plays something: asks for the rest if there is a terminal, and prints the result."""
    conversation = Conversation(explain=explain, to_errors=format == "json")
    if is_terminal(sys.stdin):
        try:
            step = conversation.finish(step, resume)
        except KeyboardInterrupt:
            if abandon and conversation.needs:
                abandon(conversation.needs.resume)
            raise
    if format == "json":
        show_json(step.to_json())
    else:
        conversation.tell(step.events)
        show(paused_lines(step, answer_flag) if isinstance(step, Needs) else map(Line, step.notes), to_errors=True)
    return NEEDS_AN_ANSWER if isinstance(step, Needs) else DONE


def _erase(lines: list[Line]) -> None:
    """Which question came next would give away a secret pick, so it does not stay on the screen."""
    if width := screen_width(sys.stderr):
        erase_rows(as_text(lines, width).count("\n"), sys.stderr)


def _dice(needs: Needs, reply: str) -> dict[str, Any]:
    if not reply:
        from secrets import randbits

        return {"seed": randbits(48)}
    faces = dice_faces([reply.removeprefix("dice")])
    if len(faces) > needs.fewest:
        raise fault("bad-answer", f"That is {len(faces)} dice, and only {needs.wanted} is needed.")
    return {"dice": faces}


def _picks(needs: Needs, reply: str) -> list[str]:
    if not reply:
        return [str(needs.usual or "none")]
    labels = {key: choice.label for choice in needs.choices for key in (str(choice.number), fold(choice.label))}
    names = Names(needs.options)
    picks: list[str] = []
    by_text = {choice.text: choice.label for choice in needs.choices}
    for typed in [reply] if names.exactly(reply) else listed_words([reply]):
        if fold(typed) == "and" and "and" not in labels:
            continue
        word = typed
        if fold(typed) not in (*labels, "none") and not typed.isdecimal():
            word = names.shortly(typed) or by_text.get(Names(by_text).shortly(typed) or "", typed)
        if fold(word) not in labels and (fold(word) != "none" or len(picks) < needs.fewest):
            raise fault("bad-answer", f'"{word}" is not on offer.', help=suggest(word, needs.options))
        picks.append(labels.get(fold(word), "none"))
    if not picks or (needs.most is not None and len(picks) - picks.count("none") > needs.most):
        raise fault("bad-answer", needs.prompt)
    return picks


def _spelled_out(needs: Needs, reply: str) -> str | list[str]:
    """An answer may go by its number on the menu, or by any word that only one on the menu has."""
    reply = unquoted(reply)
    numbered = {str(choice.number): choice.label for choice in needs.choices} if is_numbered(needs) else {}
    names = Names(needs.options)

    def label(text: str) -> str:
        is_none = fold(text.strip()) == "none"
        return numbered.get(text.strip()) or (not is_none and names.shortly(text)) or text.strip()

    if needs.most == 1 or not needs.choices or label(reply) in needs.options:
        return label(reply)
    words = listed_words([reply])
    items = words if all(word in numbered for word in words) else filter(str.strip, reply.split(","))
    return "none" if fold(reply) == "none" else [label(unquoted(item.strip())) for item in items]
