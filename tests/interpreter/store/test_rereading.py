"""After a step, only what it edited is parsed and read again. That must give what reading the whole file does."""

from pathlib import Path
from random import Random

import pytest

from movebook import MovebookError, Table
from movebook.interpreter.run.transaction import read_only_machine, sheet_data
from movebook.interpreter.store.document import Document
from movebook.interpreter.store.table_file import Version

RULES = """
sheet hero:
  strain: number 0..limit
  motto: text
  friend: hero
  packs: many pack
  borrowed: pack
  trust: number -3..3 for each hero
  let limit = the band.size + sum(packs.room) + (friend.strain if friend is not none else 0)
  let packs_in_all = count(every pack)
  let spare = borrowed.room if borrowed is not none else trust with you
sheet pack:
  room: number 0..3
sheet band:
  size: number 0..9
"""
LAYOUTS = {
    "plain": """
hero:
  Ada:
    strain: 4
    friend: Bo
    packs:
      Bag: {room: 1}
  # About Bo
  Bo:
    strain: 2
    borrowed: Ada.packs.Bag
    motto: |
      Two lines
      of text

  Cy: {strain: 3, trust: {Ada: 1}}
  Di:
band:
  Owls: {size: 3}
""",
    "remarked on": """
band: {Owls: {size: 3}}
hero:
    Ada: {strain: 9, friend: Nobody}
    # allow unknown-key
    Bo: {tea: hot, strain: 3}
    Cy:
        trust: Ada 1, Zed 2
        motto: "a quote that runs
    Di: over a line"
    Di: {strain: 3}
...
""",
    "listed": "\nhero:\n- Ada: {strain: 3}\n- Bo\n- Cy: {friend: Ada}\nband:\n  Owls:\n    size: 3",
}
NAMES = ["Ada", "Bo", "Cy", "Di", "Zed", "Nobody"]


def any_step(table, random):
    one, other = random.sample(NAMES, 2)
    random.choice(
        [
            lambda: table.set(one, {"strain": random.randrange(5)}),
            lambda: table.set(one, {"friend": other, "motto": random.choice(["é", "a: b\nc", ""])}),
            lambda: table.set(one, {"packs+": random.choice(["Bag", "Box"])}),
            lambda: table.set(f"{one}.packs.Bag", {"room": random.randrange(4)}),
            lambda: table.set(one, {"packs-": random.choice(["Bag", "Box"])}),
            lambda: table.set(one, {"borrowed": random.choice(["Bag", "Box"])}),
            lambda: table.set(one, {f"trust.{other}": 2}),
            lambda: table.set("Owls", {"size": random.randrange(5)}),
            lambda: table.add(random.choice(["hero", "hero", "band"]), one),
            lambda: table.rename(one, other),
            lambda: table.retire(one),
            table.undo,
            table.undo,
            table.redo,
        ]
    )()


def shape(node):
    parts = [(each.key and shape(each.key), shape(each.value)) for each in node.members]
    return node.form, node.start, node.end, node.style, node.text, parts


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_is_kept_between_steps_is_what_the_file_holds(write, layout, line_end):
    write(RULES, "a.rules")
    Path("t.yaml").write_bytes(f"rules: a.rules{LAYOUTS[layout]}".replace("\n", line_end).encode())
    table, random, reused = Table.open("t.yaml"), Random(layout + line_end), 0
    for _ in range(80):
        before = table._read().version
        try:
            any_step(table, random)
        except MovebookError as error:
            assert error.code != "cannot-save", error
            continue
        kept = table._read().version
        fresh = Version.of(Document(Path("t.yaml").read_bytes(), kept.document.file), kept.program)
        assert shape(kept.document.root) == shape(fresh.document.root)
        assert kept.contents == fresh.contents
        machine = read_only_machine(kept.program, fresh.contents.state)
        assert table.sheets() == {s.name: sheet_data(machine, s.ref) for s in fresh.contents.state if not s.ref.owner}
        now, then = (each.contents.kept.families.keys() for each in (kept, before))
        reused += kept is not before and not now.isdisjoint(then)
    assert reused
    assert [step.id for step in table.whole_log()] == [step.id for step in table.log()][::-1]


def test_a_step_on_one_sheet_can_put_another_out_of_range(write):
    write(RULES, "a.rules")
    table = Table.open(write(f"rules: a.rules{LAYOUTS['plain']}", "t.yaml"))
    table.set("Di", {"motto": "Onward"})
    table.set("Owls", {"size": 2})
    table.sheets()
    assert [(each.code, each.source.strip()[:3]) for each in table.warnings] == [("out-of-range", "Cy:")]


def test_a_new_sheet_takes_a_link_from_an_entry_of_its_name(write):
    write(RULES, "a.rules")
    sheets = "hero:\n  Ada: {packs: {Bag: {room: 1}}, borrowed: Bag}\npack:\n  Box:\nband: {Owls: }"
    table = Table.open(write(f"rules: a.rules\n{sheets}", "t.yaml"))
    assert table.sheets()["Ada"]["spare"] == 1
    table.add("pack", "Bag", inputs={"meant": "new"})
    assert table.sheets()["Ada"]["spare"] == 0


def test_a_step_on_one_sheet_can_leave_the_link_of_another_leading_nowhere(write):
    write(RULES, "a.rules")
    table = Table.open(write(f"rules: a.rules{LAYOUTS['plain']}", "t.yaml"))
    table.set("Di", {"packs+": "Box"})
    write(Path("t.yaml").read_text().replace("Ada.packs.Bag", "Box"), "t.yaml")
    table.undo()
    assert table.sheets()["Bo"]["borrowed"] is None and [each.code for each in table.warnings] == ["unknown-name"]


def test_a_range_that_would_need_an_answer_is_left_unchecked(write):
    write(RULES, "a.rules")
    table = Table.open(write("rules: a.rules\nhero: {Ada: {strain: 9}}\nband: [Owls, Larks]", "t.yaml"))
    assert table.full_sheets("Ada") and table.sheets()["Ada"]["strain"] == 9 and not table.warnings
