"""Completion and mending, at every point of real rules as they are typed."""

from pathlib import Path
from random import Random

import pytest
from pygls.workspace import PositionCodec

from movebook.cli.lsp.completion import completions
from movebook.cli.lsp.mending import mended
from movebook.cli.lsp.outline import outline
from movebook.cli.lsp.workspace import Workspace
from movebook.interpreter.load.locations import shipped_house_rules
from movebook.interpreter.load.sources import parser

FILES = sorted(shipped_house_rules().values())


def cut_short(seed):
    """A shipped file with one line cut short, and the number of that line."""
    random = Random(seed)
    lines = Path(random.choice(FILES)).read_text("utf-8").split("\n")
    index = random.choice([i for i, line in enumerate(lines) if line.strip()[:1] not in ("", "#")])
    lines[index] = lines[index][: random.randrange(min(len(lines[index]), 60))]
    return lines, index + 1


@pytest.mark.parametrize("seeds", [range(start, start + 20) for start in (0, 20)])
def test_a_mended_text_parses_and_keeps_every_other_declaration(seeds):
    for seed in seeds:
        lines, _ = cut_short(seed)
        sound = {each.span.line for each in parser().parse("\n".join(lines), "").declarations}
        after = parser().parse("\n".join(mended(lines)), "")
        assert not after.diagnostics, seed
        assert sound <= {each.span.line for each in after.declarations}, seed


def test_what_is_offered_is_no_invention_of_the_mending(tmp_path):
    offered = 0
    for seed in range(10, 22):
        lines, line = cut_short(seed)
        workspace = Workspace(str(tmp_path), PositionCodec())
        workspace.put("untitled:1", "\n".join(lines), 1)
        document, column = workspace.documents["untitled:1"], len(lines[line - 1]) + 1
        items = completions(workspace, document, line, column)
        shown = repr([items, outline(document)])
        assert "unwritten_" not in shown and "atthecursor_" not in shown, seed
        offered += bool(items)
    assert offered > 2
