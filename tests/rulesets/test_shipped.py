"""Every shipped game and house rule is clean, passes its examples, and has an example for all that it declares."""

from pathlib import Path

import pytest

from movebook.cli.terminal.output import as_text
from movebook.interpreter.load.locations import rule_files, shipped_games, shipped_house_rules, summary_of
from movebook.interpreter.load.program import load_program
from movebook.interpreter.run.examples import run_example
from movebook.interpreter.views.transcript import transcript
from support.command import movebook

SHIPPED = shipped_games() | shipped_house_rules()


@pytest.mark.parametrize("name", SHIPPED)
def test_clean_and_covered(name):
    assert movebook(["lint", name]).text == ""
    tested = movebook(["test", name, "--coverage"])
    assert tested.code == 0, tested.text
    assert "no examples" not in tested.out
    assert summary_of(SHIPPED[name])
    assert not any("# allow" in Path(file).read_text("utf-8") for file in rule_files(SHIPPED[name]))


@pytest.mark.parametrize("game", ["blades-in-the-dark", "city-of-mist"])
def test_transcripts(game, snapshot):
    """With coverage complete, the examples play every move on every band."""
    program = load_program(game)
    topics = {}
    for example in program.examples:
        plays = [
            as_text(transcript(program, events)) or "(refused)\n" for events in run_example(program, example).plays
        ]
        topics.setdefault(Path(example.span.file).stem, []).append(f"# {example.title}\n{''.join(plays)}")
    for topic, transcripts in topics.items():
        assert "\n".join(transcripts) == snapshot(name=topic)
