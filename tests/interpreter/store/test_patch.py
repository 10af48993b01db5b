"""Saving changes only what the step changed."""

from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from movebook import MovebookError, Table
from movebook.interpreter.store import table_file
from movebook.interpreter.store.tree import Edit
from support.tables import SHEETS, lay_table, open_table

pytestmark = pytest.mark.usefixtures("write")
quickly = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("Ada: {Nerve: +2,  strain: 1}  # hi", {"nerve": 3}, "Ada: {Nerve: +3,  strain: 1}  # hi"),
        ("Ada: {strain: '1', armed: False}", {"strain": 2, "armed": "y"}, "Ada: {strain: '2', armed: True}"),
        ("Ada: { nerve: 2, }", {"strain": 2}, "Ada: { nerve: 2, strain: 2, }"),
        ("Ada: {strain, nerve: }", {"strain": 2, "nerve": 0}, "Ada: {strain: 2, nerve: 0 }"),
        ("Ada:   # hi", {"strain": 2}, "Ada:   # hi\n    strain: 2"),
        ("Ada: {}  # hi", {"strain": 2}, "Ada:  # hi\n    strain: 2"),
        ("Ada:\n    strain:   # hi", {"strain": 2}, "Ada:\n    strain: 2   # hi"),
        (
            "Ada:\n    nerve: 2\n      # why\n  # Bo",
            {"scars": 1},
            "Ada:\n    nerve: 2\n      # why\n    scars: 1\n  # Bo",
        ),
        ("Ada:\n    motto: |\n      a\n\n  Bo:", {"scars": 1}, "Ada:\n    motto: |\n      a\n    scars: 1\n\n  Bo:"),
        ("Ada:\n    motto: >\n      a\n      b\n  Bo:", {"motto": "c"}, "Ada:\n    motto: c\n  Bo:"),
        ("Ada: {gear: [a, 'b', c]}", {"gear-": "a", "gear+": "d"}, "Ada: {gear: ['b', c, d]}"),
        ("Ada: {gear: [a, b, c]}", {"gear-": "b,c"}, "Ada: {gear: [a]}"),
        ("Ada:\n    gear:\n    - a # x\n    - b # y", {"gear": "b,c"}, "Ada:\n    gear:\n    - b # y\n    - c"),
        ("Ada:\n    gear: # x\n      - a", {"gear": ""}, "Ada:\n    gear: [] # x"),
        ("Ada:\n    gear: a, b", {"gear+": "c"}, "Ada:\n    gear: [a, b, c]"),
        (
            "Ada:\n    gear:\n      -a\n      -b # x",
            {"gear+": "c"},
            "Ada:\n    gear:\n      - a\n      - b\n      - c # x",
        ),
        ("Ada:\n    gear:\n      a\n      b", {"gear": ""}, "Ada:\n    gear: []"),
        ("Ada:\n    wounds:\n      a\n      b", {"wounds-": "a"}, "Ada:\n    wounds:\n      b: {}"),
        ("Ada:\n    wounds:\n      -a:", {"wounds.a.depth": 2}, "Ada:\n    wounds:\n      -a: {depth: 2}"),
        ("Ada:\n    wounds: none", {"wounds+": "a"}, "Ada:\n    wounds:\n      a: {}"),
        ("Ada: {wounds: [a]}", {"wounds+": ["b, c"]}, 'Ada: {wounds: [a, "b, c"]}'),
        ("Ada:\n    wounds:\n    - a, b\n    - c", {"wounds-": ["a, b"]}, "Ada:\n    wounds:\n    - c"),
        ("Ada: {wounds: [a, b]}", {"wounds.b.depth": 2}, "Ada: {wounds: [a, b: {depth: 2}]}"),
        ("Ada: {wounds: [a: {depth: 2}, b]}", {"wounds-": "a", "wounds+": "c"}, "Ada: {wounds: [b, c]}"),
        ("Ada:\n    wounds:\n      - a", {"wounds.a.depth": 2}, "Ada:\n    wounds:\n      - a: {depth: 2}"),
        ("Ada:\n    wounds:\n    - a:", {"wounds.a.depth": 2}, "Ada:\n    wounds:\n    - a: {depth: 2}"),
        ("Ada:\n    wounds: a, b", {"wounds-": "a"}, "Ada:\n    wounds:\n      b: {}"),
        (
            "Ada:\n    wounds:\n      a:\n        depth: 2 # x\n    scars: 1",
            {"wounds-": "a"},
            "Ada:\n    wounds: {}\n    scars: 1",
        ),
        ("Ada:\n    lasting rules: [Heartened]\n    scars: 1", {"lasting-": "heartened"}, "Ada:\n    scars: 1"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", ""])
def test_an_edit_keeps_to_the_style_around_it(before, values, after, ending):
    table = open_table(f"guard:\n  {before}{ending}")
    table.set("ada", values)
    assert Path("t.yaml").read_text() == f"rules: keep.rules\nguard:\n  {after}{ending}"
    table.undo()
    assert Path("t.yaml").read_text() == f"rules: keep.rules\nguard:\n  {before}{ending}"


TEXT = "rules: keep.rules\nguard:\n  Zoë:  # café\n    strain: 1\n"
SAVED = "rules: keep.rules\nguard:\n  Zoë:  # café\n    strain: 2\n    wounds:\n      arm: {}\n"
WAYS = {
    "crlf with a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "utf-8 with a stray byte": lambda text: text.encode().replace("é".encode(), b"\xe9"),
    "tabs": lambda text: text.replace("  ", "\t").encode(),
    "four spaces": lambda text: text.replace("  ", "    ").encode(),
    "markers": lambda text: f"%YAML 1.2\n---\n{text}...\n".encode(),
}


@pytest.mark.parametrize("save", WAYS.values(), ids=WAYS)
def test_a_table_is_saved_the_way_that_it_was(save):
    table = Table.open(path := lay_table(save(TEXT)))
    table.set("ZOË", {"strain": 2, "wounds+": "arm"})
    assert path.read_bytes() == save(SAVED)
    table.undo()
    assert path.read_bytes() == save(TEXT)


def test_a_name_that_windows_1252_lacks_turns_the_file_to_utf_8():
    table = Table.open(path := lay_table(TEXT.encode("cp1252")))
    table.add("guard", "蓮")
    assert path.read_bytes() == f"{TEXT}  蓮: {{}}\n".encode("utf-8-sig")
    table.undo()
    assert list(table.sheets()) == ["Zoë"]


def test_a_table_keeps_an_old_encoding_only_while_it_reads_back():
    text = "rules: keep.rules\nguard:\n  Michał: {}\n  Małgorzata: {}\n"
    table = Table.open(path := lay_table(text.encode("cp1250")))
    table.set("Michał", {"motto": "śmiało"})
    assert path.read_bytes() == text.replace(" {}", "\n    motto: śmiało", 1).encode("cp1250")
    table.undo()
    table.retire("Małgorzata")
    assert path.read_bytes() == text.replace("  Małgorzata: {}\n", "").encode("utf-8-sig")


AWKWARD = [
    "yes",
    "123",
    "a: b",
    "#x",
    "null",
    "~",
    "- a",
    "[x]",
    "{x}",
    "*a",
    "&a",
    "1e3",
    "a #b",
    "a,b",
    "'",
    '"',
    "\\",
]
AWKWARD += ["@x", "%x", "<<", "a\tb", "a\nb", "\x1b[2J", "“x”", "a\u2028b", "\U0001f3b2", "x:", "? x", "2024-01-01"]


@pytest.mark.parametrize("layout", ["guard:\n  Ada:\n", "guard: {Ada: {wounds: [x]}}\n"])
def test_awkward_names_stay_text_for_any_reader(layout):
    table = open_table(layout)
    for name in AWKWARD:
        table.add("guard", name, [("motto", name), ("wounds+", [name]), ("gear", [name])], inputs={"meant": "new"})
        table.set("Ada", {"partner": name})
        assert table.sheets()["Ada"]["partner"] == name
    read_by_another = YAML(typ="safe").load(Path("t.yaml"))["guard"]
    for name in AWKWARD:
        assert read_by_another[name] == {"motto": name, "gear": [name], "wounds": {name: {}}}
        assert table.sheets()[name]["motto"] == name


def test_a_patch_that_goes_wrong_is_never_saved(monkeypatch):
    table = open_table()
    before, real = Path("t.yaml").read_text(), table_file.edits_for
    stray = Edit(before.index("6}"), "6", "7")
    for edits in (lambda *_: [], lambda *given: [*real(*given), stray]):
        monkeypatch.setattr(table_file, "edits_for", edits)
        with pytest.raises(MovebookError, match="cannot be written"):
            table.set("Ada", {"strain": 3})
    assert Path("t.yaml").read_text() == before


LAYOUTS = [
    SHEETS,
    "guard: {Ada: {gear: [a, b], wounds: [arm, leg: {depth: 2}]}, Bo: }",
    "guard:\n- Ada:\n    gear:\n    - a\n    wounds:\n    - arm\n    - leg:\n        depth: 2\n- Bo\n",
    "GUARD:\n\tAda:\n\t\twounds: arm, leg\n\t\tnotes: {likes: [tea]}\n\n\tBo:\ngate:\n",
    "guard:\n  -Ada:\n    gear:\n      -a\n      -b\n    wounds:\n      arm\n      leg\n  -Bo:\n",
]
names = st.sampled_from(["Ada", "Bo", "Cy", "no"])
faces = st.lists(st.integers(1, 6), min_size=2, max_size=2)
steps = st.one_of(
    st.builds(
        lambda who, dice, pick, where: lambda table: table.run(
            "hold", {"gate": "East", "where_hurt": where}, actor=who, dice=dice, picks=pick, auto=True
        ),
        names, faces, st.sampled_from([["hurt"], ["tired", "hurt"]]), st.sampled_from(["arm", "leg", "a: b", "a, b"]),
    ),
    st.builds(
        lambda who, move, seed: lambda table: table.run(move, actor=who, seed=seed, auto=True),
        names, st.sampled_from(["rest", "reopen", "scavenge"]), st.integers(0, 9),
    ),
    st.builds(lambda who, foe: lambda table: table.run("trade", {"foe": foe}, actor=who, auto=True), names, names),
    st.builds(lambda old, new: lambda table: table.rename(old, new), names, names),
    st.builds(lambda who: lambda table: table.retire(who), names),
    st.just(lambda table: table.end("watch")),
)  # fmt: skip


@settings(quickly, max_examples=40)
@given(st.sampled_from(LAYOUTS), st.lists(steps, min_size=3, max_size=8), st.booleans())
def test_any_run_of_steps_all_undone_restores_the_table(layout, run, is_edited):
    Path("t.journal.jsonl").unlink(missing_ok=True)
    table, path = open_table(layout), Path("t.yaml")
    original, states = path.read_text(), [table.sheets()]
    for step in run:
        try:
            result = step(table)
        except MovebookError as error:
            assert error.code in ("unknown-name", "duplicate"), error
        else:
            states.append(table.sheets())
            assert all(states[-1][name] == sheet for name, sheet in getattr(result, "sheets", {}).items())

    def touch():
        """After an edit, undo cannot go by the text, and must go field by field."""
        path.write_bytes(b"# edited\n" * is_edited + path.read_bytes())

    for state in states[-2::-1]:
        touch()
        table.undo()
        assert table.sheets() == state
    assert is_edited or path.read_text() == original
    assert ("tea" in original) == ("tea" in path.read_text())
    for state in states[1:]:
        touch()
        table.redo()
        assert table.sheets() == state


def test_an_entry_that_is_put_back_goes_last():
    table = open_table("guard:\n  Ada:\n    wounds: {arm: {depth: 2}, leg: {}}\n")
    table.run("reopen", auto=True)
    assert "wounds: {leg: {}, arm: {}}" in Path("t.yaml").read_text()


def test_a_new_kind_of_sheet_goes_at_the_end():
    open_table("guard:\n    Ada:\n# the end\n").run("hold", {"gate": "East"}, dice=[1, 1])
    assert Path("t.yaml").read_text() == dedent("""\
        rules: keep.rules
        guard:
            Ada:
        gate:
            East:
                damage: 2
        # the end
    """)


@pytest.mark.parametrize("items", ["- rope  # mine\n      -\n", "-\n      - rope  # mine\n"])
def test_a_list_with_a_blank_bullet_keeps_its_lines_and_comments(items):
    table = open_table(f"guard:\n  Ada:\n    gear:\n      {items}")
    before = Path("t.yaml").read_text()
    table.set("Ada", {"gear+": "torch"})
    assert Path("t.yaml").read_text() == f"{before}      - torch\n"
    table.set("Ada", {"gear": []})
    assert table.sheets()["Ada"]["gear"] == []


def test_a_link_by_name_alone_keeps_its_entry_when_another_gets_that_name(write):
    kinds = "sheet hero:\n  gear: many item\n  wants: item\nsheet item:\n  weight: number\n"
    write(f'{kinds}move "Loot": add "Bag" to gear\n', "g.rules")
    sheets = "hero:\n  Ada:\n    gear:\n      Bag: {weight: 2}\n  Bo:\n    wants: Bag  # hers\n  Cy: {}\n"
    path = write(f"format: 1\nrules: g.rules\n{sheets}", "t.yaml")
    table = Table.open(path)
    table.run("Loot", actor="Cy")
    assert "wants: Ada.gear.Bag  # hers" in Path(path).read_text()
    assert list(table.sheets()["Cy"]["gear"]) == ["Bag"]
    table.undo()
    assert table.sheets()["Cy"]["gear"] == {}
