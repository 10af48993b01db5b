"""Reads lines at a terminal, with editing, history and completion."""

import sys
from collections import deque
from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import DummyHistory, History
from prompt_toolkit.output import create_output

from movebook import MovebookError
from movebook.cli.render.terminal import Line, erase_rows, printable, screen_width, show
from movebook.cli.shell.completion import Offer

Complete = Callable[[str], list[Offer]]


class _Completer(Completer):
    def __init__(self, complete: Complete) -> None:
        self._complete = complete

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        try:
            offers = self._complete(document.text_before_cursor)
        except MovebookError:
            return
        for text, length, about in offers:
            yield Completion(printable(text), -length, display_meta=printable(about))


class Keyboard:
    is_terminal = True

    def __init__(self, history: History) -> None:
        output = create_output(always_prefer_tty=True)
        self._commands = PromptSession[str](history=history, complete_while_typing=False, output=output)
        self._answers = PromptSession[str](history=DummyHistory(), complete_while_typing=False, output=output)
        # Several lines pasted at once are taken one at a time.
        self._pasted: deque[str] = deque()

    def command(self, prompt: str, complete: Complete, discreetly: Callable[[str], str]) -> str:
        line = self._read(self._commands, prompt, complete, False)
        if (shown := discreetly(line)) != line and (width := screen_width(sys.stdout)) and not self._pasted:
            erase_rows((len(prompt) + len(line)) // width + 1, sys.stdout)
            show([Line(f"{prompt}{shown} …")])
        return line

    def answer(self, prompt: str, complete: Complete, secret: bool) -> str:
        return self._read(self._answers, prompt, (lambda _: []) if secret else complete, secret)

    def _read(self, session: PromptSession[str], prompt: str, complete: Complete, secret: bool) -> str:
        if not self._pasted:
            text = session.prompt(printable(prompt), completer=_Completer(complete), is_password=secret)
            self._pasted += text.splitlines() or [""]
        return self._pasted.popleft()
