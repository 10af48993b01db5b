"""The shell's loop: read a line, take up any edits to the table and its rules, and carry the line out."""

import os
from collections.abc import Callable
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from movebook import Diagnostic, MovebookError, Needs, Result, Table
from movebook.cli.exits import DONE, FINDINGS, NEEDS_AN_ANSWER
from movebook.cli.prompts import Aside, Conversation, Resume
from movebook.cli.render.findings import error_lines, findings_lines, own_fault, warning_lines
from movebook.cli.render.terminal import Line, show
from movebook.cli.shell import completion
from movebook.cli.shell.commands import RUN, Leave, is_command, is_whole_line, run_line
from movebook.cli.shell.discretion import without_secrets
from movebook.cli.shell.vocabulary import Vocabulary
from movebook.cli.shell.words import split
from movebook.grammar.diagnostic import fault
from movebook.interpreter.public.table import version_of

if TYPE_CHECKING:
    from movebook.cli.shell.keyboard import Keyboard
    from movebook.cli.shell.pipe import Pipe

# What can be done while a question waits, and whether it takes more words.
_ASIDES = {"sheet": True, "log": True, "note": True, "show": True, "moves": False, "help": False}


class _Cancelled(Exception):
    pass


class Session:
    def __init__(self, table: Table, real_dice: bool, seed: int | None) -> None:
        self.table = table
        self.real_dice = real_dice
        self.vocabulary = self._vocabulary()
        self._seeds = None if seed is None else Random(seed)
        self._reader: Keyboard | Pipe
        self._conversation: Conversation | None = None
        self._warned: set[tuple[str, str]] = set()
        self._rules_fault = ""

    def run(self, reader: "Keyboard | Pipe") -> int:
        """At a terminal, a slip is no failure. From a pipe, the exit code tells of it."""
        self._reader, code = reader, DONE
        prompt = f"{os.path.basename(self.table.path).partition('.')[0]}> "
        self._warn()
        while True:
            self._conversation = None
            try:
                line = reader.command(prompt, self._complete, self.without_secrets)
            except KeyboardInterrupt:
                if not reader.is_terminal:
                    raise
                show([Line("`quit` or Ctrl-D leaves.", "faint")])
                continue
            except EOFError:
                return code
            try:
                if not self._carry_out(line) and not reader.is_terminal:
                    code = FINDINGS
            except (EOFError, Leave):
                if self.waiting():
                    kept = " Play it again to go on with the same dice." if self._has_thrown() else ""
                    show([Line(f"That move was not finished, so it changed nothing.{kept}")], to_errors=True)
                return NEEDS_AN_ANSWER if self.waiting() and not reader.is_terminal else code

    def without_secrets(self, line: str) -> str:
        return without_secrets(self.vocabulary, line, is_command(self.vocabulary, line))

    def dice(self, typed: list[int] | None) -> dict[str, Any]:
        """The arguments that say where a step's dice come from."""
        if typed is not None or self.real_dice:
            return {"dice": typed or []}
        return {"seed": int(self._seeds.random() * 2**48)} if self._seeds else {}

    def converse(self, step: Result | Needs, resume: Resume, dice: list[int] | None = None) -> None:
        """Shows a step as it goes, and asks for whatever it needs."""
        self._warn()
        conversation = self._conversation = Conversation(self._answer, aside=self._aside)
        if isinstance(step, Needs) and step.kind != "dice" and 0 < len(step.dice) < len(dice or ()):
            conversation.tell(step.events)
            spare = " ".join(map(str, (dice or [])[len(step.dice) :]))
            show([Line(f"Not used yet: {spare}. If that was a die too many, `cancel`.", "warning")], to_errors=True)
        result = conversation.finish(step, resume)
        conversation.tell(result.events)
        show(map(Line, result.notes if result.events else ["That changes nothing."]), to_errors=True)

    def ask(self, step: Any, resume: Callable[..., Any]) -> Any:
        """Gets the answers for something that is not a step, and so has nothing to keep or to overrule."""
        conversation = self._conversation = Conversation(self._answer, aside=self._aside)
        return conversation.finish(step, resume)

    def _carry_out(self, line: str) -> bool:
        try:
            if words := split(line):
                if words[0].key not in ("quit", "exit", "help", "?"):
                    self._refresh()
                run_line(self, line, words)
                self.vocabulary = self._vocabulary()
            return True
        except MovebookError as error:
            # A slip in what was typed is not the fault of the line of the rules that it was for.
            slips = (each._replace(span=None) if each.code == "bad-answer" else each for each in error.diagnostics)
            show(findings_lines(slips), to_errors=True)
        except (KeyboardInterrupt, _Cancelled) as stop:
            self._abandon()
            if isinstance(stop, _Cancelled):
                return True
            if not self._reader.is_terminal:
                raise
        except (EOFError, Leave, OSError):
            raise
        except Exception as error:
            # Not even a fault of our own ends the evening.
            if os.environ.get("MOVEBOOK_DEBUG"):
                raise
            message = f"error: {own_fault(error)} Please report it."
            show([Line(message, "error")], to_errors=True)
        return False

    def waiting(self) -> Needs | None:
        return self._conversation.needs if self._conversation else None

    def _has_thrown(self) -> bool:
        needs = self.waiting()
        return bool(needs and needs.dice and needs.resume)

    def _abandon(self) -> None:
        needs = self.waiting()
        if needs is None:
            return show([Line("Stopped. `log 1` shows the last step that was saved.")], to_errors=True)
        try:
            if needs.id:
                self.table.abandon(needs.resume)
        except MovebookError as error:
            show(error_lines(error), to_errors=True)
        return show([Line("Abandoned. Nothing has changed.")], to_errors=True)

    def _vocabulary(self) -> Vocabulary:
        version = version_of(self.table)
        return Vocabulary(version.program, version.contents.state)

    def _refresh(self) -> None:
        """Broken rules are shown once, and the old ones stay. A broken table stops the line, until it is mended."""
        try:
            if self.table.reload() or self._rules_fault:
                show([Line("The rules have been reloaded.", "good")], to_errors=True)
            self._rules_fault = ""
        except MovebookError as error:
            self._vocabulary()
            if str(error) != self._rules_fault:
                keeping = Line("Playing on with the rules as they were, until this is mended.", "warning")
                show([*error_lines(error), keeping], to_errors=True)
            self._rules_fault = str(error)
        self.vocabulary = self._vocabulary()
        self._warn()

    def _warn(self) -> None:
        """Each warning is given once for as long as it lasts, wherever its line moves to."""
        found: dict[tuple[str, str], Diagnostic] = {(each.code, each.message): each for each in self.table.warnings}
        show(warning_lines(each for key, each in found.items() if key not in self._warned), to_errors=True)
        self._warned = set(found)

    def _complete(self, before: str) -> list[completion.Offer]:
        return completion.for_command(self._vocabulary(), before)

    def _answer(self, prompt: str, secret: bool) -> str:
        needs = self.waiting()
        assert needs
        return self._reader.answer(prompt, partial(completion.for_answer, needs, self.vocabulary), secret)

    def _aside(self, needs: Needs, reply: str) -> Aside | None:
        """A command typed in place of an answer. An answer in quotes is never one."""
        words = split(reply)
        if not words or reply.lower() in map(str.lower, needs.options):
            return None
        command = {"?": "help", "sheets": "sheet"}.get(words[0].key, words[0].key)
        is_text = needs.kind == "ask" and not needs.choices and "text" in needs.wanted
        if len(words) == 1 and command in ("cancel", "undo"):
            raise _Cancelled
        if len(words) == 1 and command in ("quit", "exit"):
            raise Leave
        if command == "overrule" and needs.resume:
            return partial(RUN["overrule"], self, reply, words[1:], needs)
        is_name = needs.wanted.startswith("the name") or "sheets" in needs.wanted
        if self.vocabulary.sheets.exactly(reply):
            return None
        if is_whole_line(self.vocabulary, words) or (
            is_name and command in RUN and not (words[1:] or command in _ASIDES)
        ):
            quoting = " To give that as the answer, put it in quotes." if is_text or is_name else ""
            if needs.kind != "dice" or command != "dice":
                return partial(_refuse, f"Finish this move first, or `cancel` it.{quoting}")
        if is_text and words[1:] and not (command == "sheet" and self.vocabulary.sheet_at(words[1:])):
            return None
        if command == "odds":
            return partial(_refuse, "Finish this move first, or `cancel` it.")
        if command in _ASIDES and (_ASIDES[command] or len(words) == 1):
            return partial(RUN[command], self, reply, words[1:])
        if not is_text and command in RUN and not is_name and not (needs.kind == command == "dice"):
            return partial(_refuse, "Finish this move first, or `cancel` it.")
        return None


def _refuse(message: str) -> None:
    raise fault("bad-answer", message)
