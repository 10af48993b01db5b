"""Symbolic links, which Windows allows only to some users."""

from contextlib import suppress
from pathlib import Path

import pytest


def link(name, target):
    """Skips the test where a link cannot be made. Wine reports success without making one."""
    with suppress(OSError):
        Path(name).symlink_to(target)
    if not Path(name).is_symlink():
        pytest.skip("needs symbolic links")
