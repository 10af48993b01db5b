"""What Tab offers, given the line so far."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from movebook import MovebookError, Needs
from movebook.cli.shell.help import COMMANDS
from movebook.cli.shell.move_line import KEYWORDS, opening
from movebook.cli.shell.vocabulary import MoveWords, Vocabulary
from movebook.cli.shell.words import Word, split, typed
from movebook.grammar.names import fold, title_words
from movebook.interpreter.model.program import Unit
from movebook.interpreter.model.types import describe
from movebook.interpreter.model.values import Ref, is_list, ref_named
from movebook.interpreter.run.world import World

# Text to offer, with a few words about it.
Candidates = Iterable[tuple[str, str]]


class Offer(NamedTuple):
    """`text` takes the place of the last `length` characters."""

    text: str
    length: int
    about: str


def _fitting(stem: str, candidates: Candidates) -> list[Offer]:
    """Those that start with the stem; failing any, those with a later word that does."""
    wanted, found = fold(stem).lstrip('"'), dict(candidates)
    starting = [text for text in found if fold(text).lstrip('"').startswith(wanted)]
    inner = (text for text in found if re.search(rf"[\s_-]{re.escape(wanted)}", fold(text)))
    return [Offer(text, len(stem), found[text]) for text in starting or inner]


def for_answer(needs: Needs, vocabulary: Vocabulary, before: str) -> list[Offer]:
    stem = re.split(r"[,\s]" if needs.kind == "pick" else ",", before)[-1].lstrip()
    names = vocabulary.sheets.names if needs.wanted.startswith("the name of") or "sheets" in needs.wanted else []
    return _fitting(stem, [(each.label, each.text) for each in needs.choices] or [(name, "") for name in names])


def for_command(vocabulary: Vocabulary, before: str) -> list[Offer]:
    words = split(before)
    is_open = before.count('"') % 2 or before.rstrip().endswith(",") or not before[-1:].isspace()
    stem = before[words.pop().start :] if words and is_open else ""
    command = words[0].key if words and not vocabulary.starts_with_title(words) else ""
    if not words:
        commands = [(name, about) for name, (_, about) in COMMANDS.items()]
        return _fitting(stem, [*_sheets(vocabulary), *commands, *(_moves(vocabulary.moves) if stem else ())])
    if command == "set":
        return _for_set(vocabulary, words[1:], stem)
    if command == "odds" or command not in COMMANDS:
        return _for_move(vocabulary, words[1:] if command == "odds" else words, stem)
    return _fitting(stem, _after(vocabulary, command)) if len(words) == 1 else []


def _sheets(vocabulary: Vocabulary) -> Candidates:
    return [(typed(sheet.name), sheet.kind) for sheet in vocabulary.state if sheet.ref.owner is None]


def _moves(moves: Iterable[Unit]) -> Candidates:
    return [("-".join(title_words(move.name)), "move") for move in moves]


def _after(vocabulary: Vocabulary, command: str) -> Candidates:
    program = vocabulary.program
    if command in ("sheet", "rename", "retire"):
        return _sheets(vocabulary)
    if command == "show":
        return _moves(vocabulary.moves)
    words = {
        "add": [kind.name for kind in program.kinds.values()],
        "end": [*program.book.periods, "evening"],
        "overrule": [band for unit in program.units if unit.scoring for band in unit.scoring.ladder],
        "dice": ["real", "rolled"],
    }
    return [(word, "") for word in words.get(command, ())]


def _for_move(vocabulary: Vocabulary, words: list[Word], stem: str) -> list[Offer]:
    actor, used = vocabulary.sheet_at(words) or ("", 0)
    if not words:
        return _fitting(stem, [*_sheets(vocabulary), *_moves(vocabulary.moves)])
    if used == len(words):
        kind = next(sheet.kind for sheet in vocabulary.state if sheet.ref == ref_named(actor))
        moves = [move for move in vocabulary.moves if vocabulary.program.first_kind == kind or move.kind == kind]
        return _fitting(stem, _moves(moves)) or _for_set(vocabulary, words, stem)
    try:
        known = MoveWords(vocabulary, opening(vocabulary, words)[1])
    except MovebookError:
        return []
    name, equals, value = stem.partition("=")
    if equals:
        values = known.values[taker].names if (taker := known.inputs.exactly(name)) else []
        return _fitting(value.rpartition(",")[2].lstrip(), [(typed(each), "") for each in values])
    return _fitting(stem, _bare_words(known))


def _bare_words(known: MoveWords) -> Iterator[tuple[str, str]]:
    asked = list(filter(known.is_asked, known.takers))
    for name in asked:
        if not (known.is_of(name, "yes/no") or known.is_picked_from(name)):
            yield from ((typed(value), name) for value in known.values[name].names)
    for name, (taker, *_) in known.takers.items():
        is_flag = name in asked and known.is_of(name, "yes/no")
        yield name if is_flag else f"{name}=", "one of those" if taker.shape.type.words else describe(taker.shape.type)
    yield from ((label, "option") for label in known.labels.names)
    yield from KEYWORDS.items()


def _for_set(vocabulary: Vocabulary, words: list[Word], stem: str) -> list[Offer]:
    found = vocabulary.sheet_at(words)
    if found is None:
        return [] if words else _fitting(stem, _sheets(vocabulary))
    world, ref = World(vocabulary.program, vocabulary.state), ref_named(found[0])
    name, equals, value = stem.partition("=")
    *path, last = name.rstrip("+-").replace('"', "").split(".") if equals else name.split(".")
    while len(path) > 1 and (entry := ref.entry(fold(path[0]), path[1].strip('"'))) in world.sheets:
        ref, path = entry, path[2:]
    fields = world.kind_of(ref).fields
    if not path and not equals:
        return _fitting(last, [(each.name, each.about) for each in fields.values()])
    field = fields.get(fold(last if equals else path[0]))
    if field is None:
        return []
    held, type = world[ref].values[field.position], field.shape.type
    names = [world[each].name if isinstance(each, Ref) else str(each) for each in held] if is_list(held) else []
    names += [word.text for word in (*type.words, *type.element.words)] + ["yes", "no"] * (type.form == "yes/no")
    names += [sheet.name for sheet in vocabulary.state if type.form == "sheet" and sheet.kind == type.name]
    return _fitting(value.rpartition(",")[2] if equals else last, [(typed(each), "") for each in names])
