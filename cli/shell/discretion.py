"""Cuts a typed line short of anything that may be a secret, before it is remembered or left on the screen."""

import re

from movebook.cli.shell.move_line import opening
from movebook.cli.shell.vocabulary import MoveWords, Vocabulary
from movebook.cli.shell.words import split
from movebook.grammar.diagnostic import MovebookError
from movebook.grammar.names import fold, nearest


def without_secrets(vocabulary: Vocabulary, line: str, is_command: bool) -> str:
    """Of a move that has a secret, only who acts and the move are kept. So it is with a slip for such a move."""
    if not vocabulary.secret_words:
        return line
    try:
        words = split(line)
    except MovebookError:
        return ""
    if words and words[0].key == "odds":
        words = words[1:]
    elif is_command or not words:
        return line
    try:
        _, move, used = opening(vocabulary, words)
        cut = used if MoveWords(vocabulary, move).has_secrets else len(words)
    except MovebookError:
        secretive = [move for move in vocabulary.moves if MoveWords(vocabulary, move).has_secrets]
        titles = [word for move in secretive for word in re.findall(r"\w+", move.name)]
        cut = len(words)
        for place, word in enumerate(words):
            parts = re.findall(r"\w+", fold(word.text))
            if vocabulary.secret_words.intersection(parts) or (parts and nearest(parts[0], titles)):
                cut = min(cut, place if vocabulary.secret_words.intersection(parts) else place + 1)
    return line[: words[cut].start].rstrip() if cut < len(words) else line
