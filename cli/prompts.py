"""Carries a move to its end at a terminal, by asking for whatever it needs and resuming it."""

import sys
from collections.abc import Callable
from typing import Any

from movebook import MovebookError, Needs, Result
from movebook.cli.arguments import dice_faces, listed_words
from movebook.cli.exits import DONE, NEEDS_AN_ANSWER
from movebook.cli.render.menus import is_numbered, menu_lines, paused_lines, usual_hint
from movebook.cli.render.terminal import Line, as_text, harmless, screen_width, show, show_json
from movebook.cli.render.transcript import transcript_lines
from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.model.events import Event

# Reads one line after a prompt, without echo if it is a secret.
Read = Callable[[str, bool], str]
# Plays the move on, given `resume` and one of `inputs`, `picks`, `dice` or `seed`.
Resume = Callable[..., Result | Needs]


def read_from_terminal(prompt: str, secret: bool) -> str:
    if secret:
        from getpass import getpass

        return getpass(prompt, sys.stderr)
    print(prompt, end="", file=sys.stderr, flush=True)
    return input()


class Conversation:
    """Shows each line of the transcript once, as soon as it has happened."""

    def __init__(self, read: Read = read_from_terminal, explain: bool = False, to_errors: bool = False) -> None:
        self._read = read
        self._explain = explain
        self._to_errors = to_errors
        self._shown = 0
        # The latest question.
        self.needs: Needs | None = None
        # Picks typed on one line, which the list takes one at a time.
        self._waiting: list[str] = []

    def tell(self, events: tuple[Event, ...]) -> None:
        lines = transcript_lines(events, self._explain)
        show(lines[self._shown :], self._to_errors)
        self._shown = len(lines)

    def finish(self, step: Result | Needs, resume: Resume) -> Result:
        while isinstance(step, Needs):
            self.needs = step
            self.tell(step.events)
            step = self._answer(step, resume)
        return step

    def _answer(self, needs: Needs, resume: Resume) -> Result | Needs:
        if needs.kind == "pick" and needs.taken and self._waiting:
            pick = self._waiting.pop(0)
            if pick in needs.options or (pick == "none" and not needs.fewest):
                return resume(resume=needs.resume, picks=[pick])
        self._waiting = []
        menu = menu_lines(needs)
        show(menu, to_errors=True)
        hint = harmless(usual_hint(needs))
        while True:
            reply = self._read(f"[{hint}] > " if hint else "> ", needs.secret).strip()
            menu.append(Line())
            try:
                step = resume(resume=needs.resume, **self._understood(needs, reply))
            except MovebookError as error:
                if error.code not in ("bad-answer", "unknown-name"):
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
        return {"inputs": [(needs.name, _by_number(needs, reply) if reply else needs.usual)]}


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
    if sys.stdin and sys.stdin.isatty():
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
        rows = as_text(lines, width).count("\n")
        print(f"\x1b[{rows}A\x1b[J", end="", file=sys.stderr, flush=True)


def _dice(needs: Needs, reply: str) -> dict[str, Any]:
    if not reply:
        from secrets import randbits

        return {"seed": randbits(48)}
    faces = dice_faces([reply])
    if len(faces) > needs.fewest:
        raise fault("bad-answer", f"That is {len(faces)} dice, and only {needs.wanted} is needed.")
    return {"dice": faces}


def _picks(needs: Needs, reply: str) -> list[str]:
    """The labels typed, then `none`, since a line that names its picks names all of them."""
    if not reply:
        return [str(needs.usual or "none")]
    labels = {key: choice.label for choice in needs.choices for key in (str(choice.number), fold(choice.label))}
    picks: list[str] = []
    for word in listed_words([reply]):
        if fold(word) not in labels and (fold(word) != "none" or len(picks) < needs.fewest):
            raise fault("bad-answer", f'"{word}" is not on offer.', help=suggest(word, needs.options))
        picks.append(labels.get(fold(word), "none"))
    if not picks or (needs.most is not None and len(picks) - picks.count("none") > needs.most):
        raise fault("bad-answer", needs.prompt)
    return [*picks, "none"]


def _by_number(needs: Needs, reply: str) -> str | list[str]:
    labels = {str(choice.number): choice.label for choice in needs.choices} if is_numbered(needs) else {}
    if needs.most == 1 or not labels:
        return labels.get(reply, reply)
    words = listed_words([reply])
    return [labels[word] for word in words] if all(word in labels for word in words) else reply
