"""Several programs at one table. On Windows, each that has the file open keeps the others from replacing it."""

import subprocess
import sys
from pathlib import Path

from support.tables import open_table

WRITER = """
from movebook import Table
table = Table.open("t.yaml")
for _ in range(25):
    table.set("Ada", {"scars+": 1})
"""


def test_a_reader_beside_two_writers_sees_only_whole_steps(write):
    table, seen = open_table(), []
    writers = [subprocess.Popen([sys.executable, "-c", WRITER]) for _ in range(2)]
    try:
        while any(writer.poll() is None for writer in writers):
            seen.append(table.sheets()["Ada"]["scars"])
            assert table.warnings == []
    finally:
        codes = [writer.wait() for writer in writers]
    assert (codes, table.sheets()["Ada"]["scars"], len(list(table.log()))) == ([0, 0], 50, 50)
    assert seen == sorted(seen) and not list(Path().glob("*.tmp"))
