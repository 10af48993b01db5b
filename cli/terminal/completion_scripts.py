"""How bash, zsh and fish ask for completions.

Click's own scripts break a word at `=` and `,`, put a space after `NAME=`, and cannot offer names and files together.
These send the line as typed, and get back a word to a line with its note after a tab.
"""

import os
import re

from click.shell_completion import CompletionItem, ShellComplete, add_completion_class, split_arg_string

from movebook.cli.terminal.output import printable

_LONGEST_NOTE = 70
_SPECIAL = {"": r"""[\s\\'"`$&|;<>()\[\]{}*?!#^]""", '"': r'[\\"`$]'}


class _Shell(ShellComplete):
    """`COMP_LINE` is the command up to the cursor, and `COMP_WORD` the end of it that the shell will replace."""

    def get_completion_args(self) -> tuple[list[str], str]:
        line = os.environ["COMP_LINE"]
        *words, typed = _words(line)
        self._kept = line.removesuffix(os.environ.get("COMP_WORD", ""))
        # Click takes the name off `--flag=value`.
        self._flag = typed[: typed.find("=") + 1] if typed.startswith("-") else ""
        return words[1:], typed

    def format_completion(self, item: CompletionItem) -> str:
        word = f"{self._flag}{item.value}"[len(_words(self._kept)[-1]) :]
        note = printable(item.help or "")
        return f"{self._quoted(word)}\t{note if len(note) <= _LONGEST_NOTE else note[: _LONGEST_NOTE - 1] + '…'}"

    def _quoted(self, word: str) -> str:
        quote = self._kept[-1] if self._kept.endswith(("'", '"')) else ""
        return word.replace("'", r"'\''") if quote == "'" else re.sub(_SPECIAL[quote], r"\\\g<0>", word)


def _words(line: str) -> list[str]:
    """The last is the one being typed, which may be empty."""
    *words, last = split_arg_string(f"{line}_")
    return [*words, last[:-1]]


class _Bash(_Shell):
    name = "bash"
    source_template = """\
%(complete_func)s() {
    local word note
    COMPREPLY=()
    while IFS=$'\\t' read -r word note; do
        [[ $word ]] && COMPREPLY+=("$word")
    done < <(env COMP_LINE="${COMP_LINE:0:COMP_POINT}" COMP_WORD="$2" \\
        %(complete_var)s=bash_complete "${1/#\\~/$HOME}" 2>/dev/null)
    [[ ${COMPREPLY[0]-} == *[=/] ]] && compopt -o nospace 2>/dev/null
    return 0
}
complete -F %(complete_func)s %(prog_name)s
"""


class _Zsh(_Shell):
    name = "zsh"
    source_template = """\
%(complete_func)s() {
    local line word note
    local -a shown suffix
    for line in ${(f)"$(env COMP_LINE="${words[1,CURRENT-1]} $QIPREFIX$PREFIX" COMP_WORD="$PREFIX" \\
        %(complete_var)s=zsh_complete ${~words[1]} 2>/dev/null)"}; do
        word=${line%%%%$'\\t'*} note=${line#*$'\\t'} suffix=()
        shown=("${(Q)word}${note:+  -- $note}")
        [[ $word == *[=/] ]] && suffix=(-S '')
        compadd -U -Q -V movebook ${note:+-l} -d shown "${suffix[@]}" -- "$word"
    done
}
compdef %(complete_func)s %(prog_name)s
"""


class _Fish(_Shell):
    name = "fish"
    source_template = """\
function %(complete_func)s
    set -l line (commandline -cp | string collect)
    set -l word (commandline -ct | string collect)
    env COMP_LINE="$line" COMP_WORD="$word" %(complete_var)s=fish_complete %(prog_name)s 2>/dev/null
end
complete --no-files --keep-order --command %(prog_name)s --arguments "(%(complete_func)s)"
"""

    def _quoted(self, word: str) -> str:
        return word


def register() -> None:
    for shell in (_Bash, _Zsh, _Fish):
        add_completion_class(shell)
