"""Where a GitHub annotation says that its file is."""

import pytest

from support.command import movebook


@pytest.mark.parametrize("name", ["a.rules", "../games/a.rules", "{top}/games/a.rules"])
def test_a_file_is_named_from_the_top_of_the_repository(write, tmp_path, monkeypatch, name):
    write("mvoe", "games/a.rules")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir("games")
    ran = movebook(["lint", name.format(top=tmp_path), "--format", "github"])
    assert ran.out.startswith("::error file=games/a.rules,line=1,")
