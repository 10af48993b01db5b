"""Findings for lines that do not parse.

recovery.py finds each such line, and advice.py decides what to say of it. To teach Movebook a new mistake, first try
an entry in patterns.toml.
"""

import pkgutil
import tomllib
from typing import Any


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((pkgutil.get_data(__name__, name) or b"").decode())
