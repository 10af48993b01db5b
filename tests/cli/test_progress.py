"""The progress bar that sampling draws."""

import io
import sys

import pytest

from movebook.cli.terminal import progress

WIPE = "\x1b[1A\x1b[J"


@pytest.fixture
def drawn(monkeypatch):
    """What reaches standard error when each (seconds, done) is reported, out of 10."""

    def run(*reports, is_screen=True):
        stream, clock = io.StringIO(), [0]
        stream.isatty = lambda: is_screen
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.setattr(progress, "monotonic", lambda: clock[0])
        with progress.progress_bar() as update:
            for clock[0], done in reports if update else ():
                update(done, 10)
        return stream.getvalue()

    return run


@pytest.mark.skipif(sys.platform == "win32", reason="only a real console counts as a screen there")
def test_it_appears_after_a_wait_and_is_wiped(drawn):
    text = drawn((0, 1), (1, 3), (2, 7))
    assert "Sampling" in text and "10%" not in text and "30%" in text and "70%" in text
    assert text.count("\n") == 1 and text.endswith(f"\n{WIPE}")


def test_nothing_is_drawn_for_quick_work_finished_work_or_a_file(drawn):
    assert drawn((0.1, 3), (0.2, 10)) == drawn((5, 10)) == drawn((1, 3), is_screen=False) == ""
