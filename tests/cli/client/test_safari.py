"""What Chromium takes and an iPhone does not, where esbuild's target cannot help."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
SOURCE = ROOT / "cli" / "web" / "src"
STYLES = [*SOURCE.rglob("*.css"), ROOT / "interpreter" / "views" / "handout" / "page.css"]


@pytest.mark.parametrize(
    ("files", "pattern"),
    [
        # WebKit drops the whole declaration, and so the underline.
        (STYLES, r"text-decoration: *[\w-]+ +[^;}\s]"),
        # Before Safari 16.4, a lookbehind throws.
        (list(SOURCE.rglob("*.ts*")), r"\(\?<[=!]"),
    ],
    ids=["text-decoration with several values", "lookbehind"],
)
def test_the_source_does_without(files, pattern):
    assert len(files) > 10
    assert [file.name for file in files if re.search(pattern, file.read_text(encoding="utf-8"))] == []
