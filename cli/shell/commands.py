"""Carries out one line of the shell. Each command is given the whole line, and the words after its own."""

import re
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from movebook import MovebookError, Needs, Result
from movebook.cli.arguments import listed_fields, named_values
from movebook.cli.render import recap
from movebook.cli.render.listing import moves_lines
from movebook.cli.render.moves import move_lines
from movebook.cli.render.sheets import sheets_lines
from movebook.cli.render.terminal import Line, screen_width, show
from movebook.cli.shell.help import COMMANDS, help_lines, usage
from movebook.cli.shell.move_line import MoveLine, read_move, take_dice
from movebook.cli.shell.vocabulary import Vocabulary
from movebook.cli.shell.words import Word, phrase, split, typed, unquoted
from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold, listed, nearest, title_key
from movebook.interpreter.model import code as c
from movebook.interpreter.run.answers import whole_number

if TYPE_CHECKING:
    from movebook.cli.shell.session import Session

_OTHER_NAMES = {"?": "help", "exit": "quit", "sheets": "sheet", "list": "moves"}


class Leave(Exception):
    """The evening is over."""


def _command_in(vocabulary: Vocabulary, words: list[Word]) -> str | None:
    name = _OTHER_NAMES.get(words[0].key, words[0].key) if words else ""
    return name if name in COMMANDS and not vocabulary.starts_with_title(words) else None


def is_command(vocabulary: Vocabulary, line: str) -> bool:
    try:
        words = split(line)
    except MovebookError:
        return False
    _, used = vocabulary.sheet_at(words) or (None, len(words))
    return _command_in(vocabulary, words) is not None or any(word.is_pair for word in words[used : used + 1])


def is_whole_line(vocabulary: Vocabulary, words: list[Word]) -> bool:
    """Whether these words would do something at the shell's own prompt, so are unlikely to be a name or a remark."""
    command, rest = _command_in(vocabulary, words), words[1:]
    sheet, used = vocabulary.sheet_at(words) or (None, 0)
    if command in ("set", "rename", "retire"):
        return vocabulary.sheet_at(rest) is not None
    if command:
        following = {
            "add": vocabulary.program.kinds,
            "end": [*vocabulary.program.book.periods, "evening"],
            "dice": ["real", "rolled"],
            "undo": ["--keep-edits"],
            "redo": ["--keep-edits"],
        }
        is_dice = command in ("roll", "dice") and bool(re.match(r"\d|d\d", phrase(rest), re.IGNORECASE))
        return is_dice or any(word.key in following.get(command, ()) for word in rest[:1])
    if sheet and any(word.is_pair for word in words[used : used + 1]):
        return True
    try:
        line = read_move(vocabulary, words)
    except MovebookError:
        return False
    return line.actor is not None or line.dice is not None or any(word.is_pair for word in words)


def run_line(session: "Session", line: str, words: list[Word]) -> None:
    vocabulary = session.vocabulary
    sheet, used = vocabulary.sheet_at(words) or (None, 0)
    if command := _command_in(vocabulary, words):
        RUN[command](session, line, words[1:])
    elif sheet and used == len(words):
        show(sheets_lines(session.table, sheet))
    elif sheet and words[used].is_pair:
        _set(session, line, words)
    elif not line.lstrip().startswith("#"):
        move = _move_in(vocabulary, words)
        play = partial(session.table.run, move.move.name)
        step = play(move.inputs, picks=move.picks, auto=move.auto, actor=move.actor, **session.dice(move.dice))
        session.converse(step, play, move.dice)


def _move_in(vocabulary: Vocabulary, words: list[Word]) -> MoveLine:
    try:
        line = read_move(vocabulary, words)
    except MovebookError as error:
        if vocabulary.sheet_at(words) or not error.diagnostics[0].message.startswith("There is no move"):
            raise
        near = nearest(words[0].text, [*vocabulary.sheets.names, *COMMANDS, *(m.name for m in vocabulary.moves)])
        help = f"Did you mean `{near}`?" if near else "`help` lists the commands, and `moves` the moves."
        raise fault(
            "unknown-name", f'There is no sheet, move or command called "{words[0].text}".', help=help
        ) from None
    able = [sheet.name for sheet in vocabulary.state if sheet.kind == line.move.kind]
    if line.actor is None and len(able) > 1:
        help = f"Start the line with {listed(map(typed, able[:12]))}."
        raise fault("ambiguous-name", f'Who plays "{line.move.name}"?', help=help)
    if not able:
        kind = vocabulary.program.kinds[line.move.kind].name
        raise fault("unknown-name", f"This table has no {kind} yet.", help=f"`add {kind} NAME` makes one.")
    return line


def _misused(command: str) -> MovebookError:
    return fault("bad-answer", f"Write it as `{usage(command)}`.")


def _reason(line: str, words: list[Word]) -> tuple[list[Word], str | None]:
    """The words before `because`, and the rest of the line after it."""
    place = next((place for place, word in enumerate(words) if word.key == "because"), len(words))
    return words[:place], unquoted(line[words[place + 1].start :].strip()) if words[place + 1 :] else None


def _values(words: list[Word]) -> list[tuple[str, str]]:
    """FIELD=VALUE pairs. A value runs on to the next pair, so it needs no quotes."""
    texts: list[str] = []
    for word in words:
        if texts and not word.is_pair:
            texts[-1] += f" {word.text}"
        else:
            texts.append(word.text)
    return [("".join(name.rsplit(" ", 1)) if name[-2:] in (" +", " -") else name, v) for name, v in named_values(texts)]


def _sheet_in(session: "Session", words: list[Word]) -> tuple[str, list[Word]]:
    name, used = session.vocabulary.sheet_at(words) or (words[0].text, 1)
    return name, words[used:]


def _whole_name(session: "Session", words: list[Word]) -> str:
    name, rest = _sheet_in(session, words)
    return phrase(words) if rest else name


def _sheet(session: "Session", line: str, words: list[Word]) -> None:
    needs = session.waiting()
    show(sheets_lines(session.table, _whole_name(session, words) if words else None, needs.resume if needs else None))


def _set(session: "Session", line: str, words: list[Word]) -> None:
    words, because = _reason(line, words)
    if len(words) < 2:
        raise _misused("set")
    name, rest = _sheet_in(session, words)
    if not rest:
        raise _misused("set")
    change = partial(session.table.set, name, _values(rest), because=because)
    session.converse(change(**session.dice(None)), change)


def _add(session: "Session", line: str, words: list[Word]) -> None:
    first_value = next((place for place, word in enumerate(words) if word.is_pair), len(words))
    if first_value < 2:
        raise _misused("add")
    values = _values(words[first_value:])
    _refuse_a_stray_number(session.vocabulary, words[0].text, words[1:first_value], values)
    add = partial(session.table.add, words[0].text, phrase(words[1:first_value]), values)
    session.converse(add(), add)


def _refuse_a_stray_number(vocabulary: Vocabulary, kind: str, name: list[Word], values: list[tuple[str, str]]) -> None:
    """In `add clock Alarm 4`, the 4 may be a size. It is surely part of the name only where a series has begun."""
    declared, stem = vocabulary.program.kinds.get(fold(kind)), phrase(name[:-1])
    if not (declared and stem and name[-1].key.isdecimal()):
        return
    if any(title_key(each).rstrip("0123456789") == title_key(stem) for each in vocabulary.sheets.names):
        return
    numbers = [field for field in declared.fields.values() if field.shape.type.form == "number"]
    bounds = {field.shape.high.key for field in numbers if isinstance(field.shape.high, c.Field)}
    likely = numbers if len(numbers) == 1 else [field for field in numbers if field.key in bounds]
    if len(numbers) <= 2 and likely and likely[0].key not in (fold(field) for field, _ in values):
        field, number = likely[0].name, name[-1].text
        help = f'Write `add {kind} {stem} {field}={number}`, or `add {kind} "{stem} {number}"`.'
        raise fault("ambiguous-name", f"Is {number} its {field}, or part of its name?", help=help)


def _rename(session: "Session", line: str, words: list[Word]) -> None:
    name, rest = _sheet_in(session, words) if words else ("", [])
    if not rest:
        raise _misused("rename")
    show(recap.change_lines(session.table.rename(name, phrase(rest[1:] if rest[0].key == "to" and rest[1:] else rest))))


def _retire(session: "Session", line: str, words: list[Word]) -> None:
    words, because = _reason(line, words)
    if not words:
        raise _misused("retire")
    show(recap.change_lines(session.table.retire(_whole_name(session, words), because=because)))


def _roll(session: "Session", line: str, words: list[Word]) -> None:
    keys = [word.key for word in words]
    end = keys.index("for") if "for" in keys else len(words)
    # The faces come last, after a `dice` that is not the end of `4 fate dice`.
    start = max((place for place in range(end) if keys[place] == "dice"), default=end)
    faces, count = take_dice(words[start + 1 : end])
    is_typed = bool(count) and start + 1 + count == end
    if not words[:end]:
        raise _misused("roll")
    purpose = line[words[end + 1].start :].strip() if words[end + 1 :] else None
    roll = partial(session.table.roll, phrase(words[: start if is_typed else end]), purpose=purpose)
    session.converse(roll(**session.dice(faces if is_typed else None)), roll)


def _dice(session: "Session", line: str, words: list[Word]) -> None:
    if [word.key for word in words] not in ([], ["real"], ["rolled"]):
        raise fault(
            "bad-answer", "Write `dice real` or `dice rolled`.", help="A move's own dice go at the end of its line."
        )
    session.real_dice = words[0].key == "real" if words else session.real_dice
    show([Line("You throw the dice, and type them in." if session.real_dice else "Movebook rolls the dice.")])


def _overrule(session: "Session", line: str, words: list[Word], needs: Needs | None = None) -> Result | Needs | None:
    """With `needs`, the move is still being played, and it is for the caller to go on with it."""
    words, because = _reason(line, words)
    if not words:
        raise _misused("overrule")
    step = session.table.overrule(phrase(words), because=because, resume=needs.resume if needs else None)
    if needs:
        return step
    title = step.move if isinstance(step, Result) else step.events[0].fact[0]
    show([Line("The move is played again from its roll.", "faint")])
    session.converse(step, partial(session.table.run, str(title)))
    return None


def _flags(command: str, words: list[Word]) -> tuple[bool, bool]:
    """Whether `lost` and `keep-edits` were typed, with or without their dashes."""
    typed = phrase(words).lower().replace("-", " ").split()
    if not set(typed) <= {"lost", "keep", "edits"}:
        raise fault("bad-answer", f"`{command}` goes one step at a time, and takes only `--keep-edits` and `--lost`.")
    return "lost" in typed, "keep" in typed


def _undo(session: "Session", line: str, words: list[Word]) -> None:
    lost, keep_edits = _flags("undo", words)
    if lost:
        session.table.accept_loss()
        show([Line("Those steps stay out of the table and its log. `redo --lost` can still put them back.")])
    else:
        show(recap.undone_lines(session.table.undo(keep_edits=keep_edits)))


def _redo(session: "Session", line: str, words: list[Word]) -> None:
    table, (lost, keep_edits) = session.table, _flags("redo", words)
    for step in table.restore(keep_edits=keep_edits) if lost else [table.redo(keep_edits=keep_edits)]:
        show(recap.redone_lines(step))
    show([Line(found.message, "warning") for found in table.warnings if found.code == "edited"], to_errors=True)


def _note(session: "Session", line: str, words: list[Word]) -> None:
    session.table.note(unquoted(line[words[0].start :].strip()) if words else "")
    show([Line("Noted.", "faint")])


def _end(session: "Session", line: str, words: list[Word]) -> None:
    words = [word for word in words if word.key not in ("of", "the")]
    if not words:
        periods = dict.fromkeys([*session.vocabulary.program.book.periods, "evening"])
        raise fault("bad-answer", "The end of what?", help=f"Write {listed(f'`end {name}`' for name in periods)}.")
    end = partial(session.table.end, words[0].text)
    session.converse(end(_values(words[1:]), **session.dice(None)), end)


def _log(session: "Session", line: str, words: list[Word]) -> None:
    if phrase(words).lower().strip("-") == "lost":
        lost = session.table.lost()
        show(recap.recap_lines(lost) if lost else [Line("No step is missing from this table.")])
        return
    last, everything = whole_number(phrase(words)), phrase(words).lower().strip("-") == "all"
    if words and not everything and (last is None or last < 1):
        raise _misused("log")
    show(recap.recap_lines(recap.chosen_steps(session.table.log(), everything, last)[0], dated=everything))


def _moves(session: "Session", line: str, words: list[Word]) -> None:
    show(moves_lines(session.vocabulary.program.book))


def _show(session: "Session", line: str, words: list[Word]) -> None:
    vocabulary = session.vocabulary
    if not words:
        raise _misused("show")
    if vocabulary.sheets.exactly(phrase(words)):
        return _sheet(session, line, words)
    return show(move_lines(vocabulary.program, vocabulary.move_at(words)[0]))


def _odds(session: "Session", line: str, words: list[Word]) -> None:
    from movebook.cli.render.odds import odds_lines

    shown = [word.text[5:] for word in words if word.key.startswith("show=")]
    words = [word for word in words if not word.key.startswith("show=")]
    if not words:
        raise _misused("odds")
    move = _move_in(session.vocabulary, words)
    if move.dice is not None:
        raise fault("bad-answer", "Odds cover every way that the dice can fall.", help="Leave out `dice`.")
    given: list[tuple[str, Any]] = list(move.inputs)

    def weigh(inputs: list[tuple[str, Any]], resume: str = "") -> Any:
        fields = listed_fields(shown)
        found = session.table.odds(move.move.name, given + inputs, picks=move.picks, actor=move.actor, show=fields)
        given.extend(inputs)
        return found

    odds = session.ask(weigh([]), weigh)
    show([*odds_lines(odds, screen_width(sys.stdout)), *map(Line, odds.notes)])


def _help(session: "Session", line: str, words: list[Word]) -> None:
    if words and words[0].key not in COMMANDS:
        return _show(session, line, words)
    return show([Line(usage(words[0].key), note=COMMANDS[words[0].key][1])] if words else help_lines())


def _quit(session: "Session", line: str, words: list[Word]) -> None:
    raise Leave


RUN: dict[str, Callable[..., Result | Needs | None]] = {
    "sheet": _sheet,
    "set": _set,
    "add": _add,
    "rename": _rename,
    "retire": _retire,
    "roll": _roll,
    "dice": _dice,
    "overrule": _overrule,
    "undo": _undo,
    "redo": _redo,
    "note": _note,
    "end": _end,
    "log": _log,
    "moves": _moves,
    "show": _show,
    "odds": _odds,
    "help": _help,
    "quit": _quit,
}
