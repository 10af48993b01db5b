"""Tables as people type them, tables that are wrong, and rules that change under a table."""

from pathlib import Path
from textwrap import indent

import pytest
from ruamel.yaml import YAML

from movebook import MovebookError, Table, lint
from movebook.grammar import limits
from support.command import movebook
from support.tables import edit, lay_table, open_table

pytestmark = pytest.mark.usefixtures("write")


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("NERVE: +2", "nerve", 2),
        ('nerve: "2"', "nerve", 2),
        ("nerve: “2”", "nerve", 2),
        ("nerve: −1", "nerve", -1),
        ("nerve: 02", "nerve", 2),
        ("nerve: 2.0", "nerve", 2),
        ("nerve:\t3", "nerve", 3),
        ("nerve:\u00a03", "nerve", 3),
        ("nerve:", "nerve", 1),
        ('nerve: ""', "nerve", 1),
        ("nerve: ~", "nerve", 1),
        ("Armed: Yes", "armed", True),
        ("armed: TRUE", "armed", True),
        ("stance: Rattled", "stance", "rattled"),
        ("motto: no", "motto", "no"),
        ("motto: 010", "motto", "010"),
        ("motto: 2024-13-45", "motto", "2024-13-45"),
        ("gear: rope, lamp", "gear", ["rope", "lamp"]),
        ('gear: ["rope, long", 12]', "gear", ["rope, long", "12"]),
        ("gear: none", "gear", []),
        ("partner: ADA", "partner", "Ada"),
        ("partner: none", "partner", None),
        ("wounds: [arm]", "wounds", {"arm": {"depth": 1, "bound": False}}),
        ("wounds: arm", "wounds", {"arm": {"depth": 1, "bound": False}}),
        ("wounds: [arm: {depth: 2}]", "wounds", {"arm": {"depth": 2, "bound": False}}),
        ("Lasting_Rules: heartened", "lasting rules", [{"title": "Heartened", "uses": None, "until": None}]),
    ],
)
def test_values_as_people_type_them(line, field, value):
    table = open_table(f"Guard:\n  Ada:\n    {line}\n")
    assert (table.sheets()["Ada"][field], table.warnings) == (value, [])


TYPED_LISTS = [
    *(f"\n  {mark}rope\n  {mark}old lamp" for mark in ["• ", "•", "•\t", "– ", "— ", "-", "● ", "\uf0b7 ", "+ ", ""]),
    "\n  1. rope\n\n  2) old lamp",
    "\n  -rope\n  - old lamp",
    "\n  • rope\n  old lamp",
    "\n  • rope\n  • old\n    lamp",
    "\n  • “rope”\n  • old lamp  # lit",
    "\n  rope,\n  old lamp",
    " rope,\n  old lamp",
    " • rope • old lamp",
    " rope、old lamp",
    " |\n  * rope\n  * old lamp",
    "  # in the pack\n  • rope\n  • old lamp",
]


def with_field(field, typed):
    return open_table(f"guard:\n  Ada:\n{indent(f'{field}:{typed}', '    ')}\n    scars: 1\n")


@pytest.mark.parametrize("typed", TYPED_LISTS)
@pytest.mark.parametrize("field", ["gear", "wounds"])
def test_a_list_as_people_type_it_is_read_saved_and_restored(field, typed):
    table = with_field(field, typed)
    before = Path("t.yaml").read_bytes()
    assert (list(table.sheets()["Ada"][field]), table.warnings) == (["rope", "old lamp"], [])
    for change, left in [
        ({f"{field}+": ["a, b: c"]}, ["rope", "old lamp", "a, b: c"]),
        ({f"{field}-": "rope"}, ["old lamp"]),
        ({f"{field}-": ["rope", "old lamp"]}, []),
    ]:
        table.set("Ada", change)
        saved = YAML(typ="safe").load(Path("t.yaml"))["guard"]["Ada"]
        assert (list(saved[field]), saved["scars"]) == (left, 1)
        assert ("#" in typed) == ("#" in Path("t.yaml").read_text("utf-8"))
        table.undo()
        assert Path("t.yaml").read_bytes() == before


@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        ("gear", "\n  • rope, long", ["rope, long"]),
        ("gear", "\n  -1 forward\n  +1 sword", ["-1 forward", "+1 sword"]),
        ("gear", " rope\n      lamp", ["rope", "lamp"]),
        ("gear", " 1. Floor key", ["1. Floor key"]),
        ("gear", "\n  - a long\n    rope", ["a long rope"]),
        ("motto", "\n  • stand\n  • fast", "• stand • fast"),
        ("wounds", "\n  • arm: {depth: 2}", {"arm": {"depth": 2, "bound": False}}),
        ("wounds", "\n  -arm:\n    depth: 2", {"arm": {"depth": 2, "bound": False}}),
        ("lasting rules", "\n  • Heartened", [{"title": "Heartened", "uses": None, "until": None}]),
    ],
)
def test_what_is_a_bullet_and_what_is_text(field, typed, value):
    table = with_field(field, typed)
    assert (table.sheets()["Ada"][field], table.warnings) == (value, [])


@pytest.mark.parametrize(
    ("typed", "line", "read_as"),
    [
        (" rope, old\n  lamp", 5, "old lamp"),
        ("\n  rope, old\n  lamp", 6, "lamp"),
        ("\n  rope\n    lamp", 6, "rope lamp"),
        ("\n  - rope\n    - lamp", 6, "rope - lamp"),
        (" [rope\n  lamp]", 5, "rope lamp"),
        (" rope; lamp", 4, "rope; lamp"),
    ],
)
def test_a_list_that_can_be_read_in_two_ways_is_warned_of(typed, line, read_as):
    table = with_field("gear", typed)
    (warning,) = table.warnings
    assert warning.line == line and f'"{read_as}"' in warning.message
    assert read_as in table.sheets()["Ada"]["gear"]


@pytest.mark.parametrize("field", ["motto", "gear", "wounds"])
def test_a_number_sign_that_cuts_a_text_short_is_warned_of(field):
    assert [found.help for found in with_field(field, " key #2").warnings] == ['If it should be, write `"key #2"`.']
    assert "key #2" in with_field(field, " rope, key #2").warnings[0].help
    assert with_field(field, " key  # 2 of them").warnings == []


def test_sheets_and_rules_may_be_typed_as_such_lists(write):
    write('extends "keep.rules"\namend sheet guard:\n  luck: number = 2', "lucky.rules")
    table = Table.open(lay_table("rules:\n  • keep.rules\n  • lucky.rules\nguard:\n  Ada\n  Bo\n".encode()))
    table.set("Bo", {"luck": 3})
    assert {name: sheet["luck"] for name, sheet in table.sheets().items()} == {"Ada": 2, "Bo": 3}


BOMB = "a: &a [x, x]\n" + "".join(f"{'b' * n}: &{'b' * n} [*a, *a, *a]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("sheets", "line", "says"),
    [
        ("guard:\n  Ada:\n    strain: lots", 4, "`strain` must be a whole number"),
        ("guard:\n  Ada:\n    strain: 1.5", 4, "whole number"),
        ("guard:\n  Ada:\n    strain: [1]", 4, "not a list"),
        ("guard:\n  Ada:\n    scars: " + "9" * 5000, 4, "limit"),
        ("guard:\n  Ada:\n    armed: maybe", 4, "yes or no"),
        ("guard:\n  Ada:\n    strain:3", 4, "`strain: 3`"),
        ("guard:\n  Ada: {strain:3}", 3, "`strain: 3`"),
        ("guard:\n  Ada:\n    strain = 3", 4, "`strain: 3`"),
        ("guard:\n  Ada:\n    strain:3\n    nerve: 2", 4, "a colon and a space"),
        ("guard:\n  Ada:\n    nerve: 2\n    strain 3\n    scars: 1", 5, "a colon and a space"),
        ("guard:\n  Ada:\n    nerve: 2\n      strain: 3", 5, "indented under"),
        ("guard:\n  Ada:\n    nerve: 2\n   strain: 3", 5, "does not line up"),
        ("guard:\n  Ada:\n\tnerve: 2", 4, "tabs and spaces"),
        ("guard:\n  Ada:\n    motto: note: this", 4, "second colon"),
        ('guard:\n  Ada:\n    motto: "open\n', 4, "never closed"),
        ("guard:\n  Ada:\n    gear: [a, b\n    nerve: 2\n  Bo: {}", 4, "not closed"),
        ("guard:\n  Ada:\n    motto: a\x07b", 4, "U+0007"),
        ("guard:\n  Ada:\n    motto: *bold*", 4, "double quotes"),
        ("guard:\n  Ada:\n    motto: !!python/object:os.system x", 4, "cannot start with `!`"),
        ("guard:\n  Ada:\n    strain: 1\n    Strain: 2", 5, "already on line 4"),
        ("guard:\n  Ada: {}\n  ADA: {}", 4, "already on line 3"),
        ("guard:\n  Ada: {}\ngate:\n  Ada: {}", 5, "already on line 3"),
        ("guard:\n  Ada: {}\nguard:\n  Bo: {}", 4, "already on line 2"),
        ("guard:\n  - name: Ada\n    nerve: 2", 3, "indent its fields"),
        ("guard:\n  Ada:\n    wounds: {arm: 2}", 4, "arm: {depth: ...}"),
        ("guard:\n  Ada:\n    lasting rules: [{uses: 1}]", 4, "not a lasting rule"),
        ("guard:\n  Ada:\n    gear:\n    • a\n    • b", 5, "Write `- a`"),
        ("guard:\n  Ada:\n    gear:\n      * a\n      * b", 5, "Write `- a`"),
        ("guard:\n  Ada:\n    gear:\n      - a\n      -b", 6, "Write `- b`"),
        ("guard:\n  Ada:\n    gear:\n      • a # new\n      • b", 6, "Write `- b`"),
        ("guard:\n  Ada:\n    wounds:\n      • a\n      • b: {depth: 2}", 6, "a plain dash"),
        ("guard:\n  Ada:\n    gear: - a", 4, "beside its name"),
        ("guard:\n  Ada:\n<<<<<<< HEAD\n    nerve: 1\n=======\n    nerve: 2\n>>>>>>> theirs", 4, "conflict marker"),
        ("guard: {}\n---\ngate: {}", 4, "second YAML document"),
        ("format: 2", 2, "Upgrade"),
        ("format: one", 2, "whole number"),
        (BOMB, 2, "special meaning"),
        ("notes: " + "[" * 50_000, 2, "levels of nesting"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_fault_names_its_line_and_changes_nothing(sheets, line, says):
    path = lay_table(sheets)
    before = path.read_bytes()
    ran = movebook("run t.yaml rest --as Ada")
    assert (ran.code, ran.out) == (2, "")
    assert f"t.yaml:{line}:" in ran.err and says in ran.err
    assert [(found.line, found.severity) for found in lint("t.yaml")] == [(line, "error")]
    assert path.read_bytes() == before and not Path("t.journal.jsonl").exists()


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "no `rules:` line"),
        (b"- a\n- b\n", "no `rules:` line"),
        (b"```yaml\nrules: keep.rules\n```\n", "Markdown fence"),
        (b"rules:\n", "must name some rules"),
        (b"rules: kep.rules\n", 'Did you mean "keep.rules"'),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not plain text"),
    ],
)
def test_a_file_that_is_no_table(data, says):
    lay_table(data)
    ran = movebook("sheet t.yaml")
    assert ran.code == 2 and "t.yaml:1:" in ran.err and says in ran.err


def test_a_table_that_is_not_there():
    lay_table()
    assert 'Did you mean "t.yaml"' in movebook("sheet tt.yaml").err
    assert "--extends keep.rules" in movebook("play keep.rules").err
    assert movebook("lint tt.yaml").code == 2


def test_the_limits_from_both_sides():
    room = limits.TABLE_NESTING - 1
    assert open_table("notes: " + "[" * room + "]" * room).sheets() == {}
    with pytest.raises(MovebookError, match="levels of nesting"):
        open_table("notes: " + "[" * (room + 1) + "]" * (room + 1))
    head = b"rules: keep.rules\n#"
    assert Table.open(lay_table(head.ljust(limits.TABLE_BYTES, b"x"))).sheets() == {}
    with pytest.raises(MovebookError, match="bytes in a table"):
        Table.open(lay_table(head.ljust(limits.TABLE_BYTES + 1, b"x")))


def test_unknown_keys_are_warned_of_unless_allowed():
    table = open_table("guards: {}\nguard:\n  Ada:\n    strian: 2\n    steady: 9\n    # allow unknown-key\n    age: 40")
    assert [(found.line, found.help) for found in table.warnings] == [
        (2, "Did you mean `guard`?"),
        (5, "Did you mean `strain`?"),
        (6, ""),
    ]
    assert table.sheets()["Ada"]["steady"] == 1


def test_a_flood_of_warnings_is_cut_short_but_for_lint():
    lay_table("".join(f"key{number}: 1\n" for number in range(9)))
    assert (len(movebook("log t.yaml").err.splitlines()), len(lint("t.yaml"))) == (5, 9)


def test_a_field_that_the_rules_add_or_remove():
    path = lay_table("guard:\n  Ada: {motto: Stand fast, strain: 1}")
    edit("keep.rules", "  motto: text\n", "  luck: number = 3\n")
    table = Table.open(path)
    assert "motto" in table.warnings[0].message
    assert table.run("rest").sheets["Ada"]["luck"] == 3
    assert "{motto: Stand fast, strain: 0}" in path.read_text()


@pytest.mark.parametrize(("old", "new", "field"), [("-1..3", "-1..1", "nerve"), ("calm, rattled,", "calm,", "stance")])
def test_a_narrowed_field_stops_only_the_moves_that_use_it(old, new, field):
    path = lay_table("guard:\n  Ada:\n    nerve: 3\n    stance: rattled\n    strain: 2")
    edit("keep.rules", old, new)
    edit("keep.rules", "  roll + nerve\n  on miss", "  if stance is broken: stop\n  roll + nerve\n  on miss")
    table = Table.open(path)
    assert [found.code for found in table.warnings] == ["out-of-range"]
    assert table.run("rest").sheets["Ada"]["strain"] == 0
    assert "nerve: 3\n    stance: rattled" in path.read_text()
    with pytest.raises(MovebookError, match=f"t.yaml:[45]:.*Ada's `{field}` must be"):
        table.run("hold the door", dice=[1, 1])
    with pytest.raises(MovebookError, match=f"Ada's `{field}` must be"):
        table.odds("hold the door")
    assert table.run("hold the door", dice=[1, 1], sheet={"nerve": 1, "stance": "calm"}).outcome == "miss"
    assert Table.open(path).warnings == []


def test_a_field_that_refers_to_nothing_is_kept():
    table = open_table("guard:\n  Ada: {partner: Boo, strain: 1}\n  Bo: {}")
    assert table.warnings[0].help == 'Did you mean "Bo"?'
    assert table.run("rest", actor="Ada").sheets["Ada"]["partner"] is None
    assert "partner: Boo" in Path("t.yaml").read_text()


def test_rules_are_found_from_the_table_and_may_be_several(write):
    write('extends "keep.rules"\namend sheet guard:\n  luck: number = 2', "lucky.rules")
    lay_table()
    write("rules: [../keep.rules, ../lucky.rules]\nguard: [Ada]", "far/t.yaml")
    assert Table.open("far/t.yaml").sheets()["Ada"]["luck"] == 2
    assert "Hold the Door" in movebook("list far/t.yaml").out
    assert movebook("lint far/t.yaml").code == 0
