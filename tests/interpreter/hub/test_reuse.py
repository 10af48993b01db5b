"""A page is sent edits to layouts that are mostly kept from before. It must hold what a fresh layout would give."""

from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from movebook.interpreter.hub.screens.parts import Parts
from movebook.interpreter.hub.screens.sheets import Layout
from movebook.interpreter.service.sheets import SheetReader
from support.pages import Evening, Refused, any_answer

RULES = """
roles gm
periods night
sheet hero:
  strain: number 0..limit
  luck: number -3..3
  motto: text
  friend: hero
  unseen: yes/no
  packs: many pack
  trust: number -3..3 for each hero
  let limit = the band.size + sum(packs.room)
  let guard = luck + (friend.strain if friend is not none else 0)
  let packs_about = count(every pack)
  only gm and you see luck
  only gm and friend see it while unseen
  only gm sees motto while not unseen
sheet pack:
  room: number 0..3
  load: number 0..span
  veiled: yes/no
  maker: hero
  beads: many bead
  let span = 2 + the band.size
  only gm and maker see it while veiled
sheet bead:
  cracked: yes/no
  let worth = owner.room + owner.owner.luck
  only gm sees it while cracked and the band.size > 2
  let shine = count(every pack) + owner.owner.strain
rule "Dull" after shine for bead: set shine to 9
sheet band:
  size: number 0..6
  favourite: pack
ability "Wary" for hero:
  edge: number 0..2
  rule "Wary guard" after guard: add edge to guard
  move "Watch":
    roll 2d6 + strain
    on 7+: add 1 to edge
    on 6-: add 1 to luck
move "Rest" once per night:
  subtract 1 from strain
move "Find":
  roll 2d6 + luck
  on 7+: add "Find" to packs with veiled = yes, maker = you
  on 6-: add 1 to strain
"""
SHEETS = """
hero:
  Ada: {luck: 2, friend: Bo, packs: {Bag: {room: 1, beads: [Jet, Opal]}}, trust: {Cy: 1}}
  Bo: {abilities: [Wary], edge: 1, packs: {Box: {veiled: yes, maker: Ada, beads: {Agate: {cracked: yes}}}}}
  Cy: {motto: Onward, friend: Ada}
band:
  Owls: {size: 3}
"""
REWRITES = [
    ("luck: number -3..3", "luck: number -4..4"),
    ("= 2 + the", "= 3 + the"),
    ("you see luck", "friend see luck"),
]


def parts_of(shown):
    """Every sheet, field, entry, item and the like."""
    if isinstance(shown, dict):
        yield shown
    for part in shown.values() if isinstance(shown, dict) else shown if isinstance(shown, list) else ():
        yield from parts_of(part)


def any_value(control, random):
    if control["type"] == "number":
        return random.randint(control["low"] or 0, 3 if control["high"] is None else control["high"])
    words = [each["value"] for each in control.get("choices", ())] or ["Jet", "jet", "Bag", "Kit"]
    return random.random() < 0.5 if control["type"] == "switch" else random.choice([*words, None])


def any_change(evening, pages, random):
    gm, page = evening.gm, random.choice([evening.gm, *pages])
    parts = list(parts_of([sheet for sheet in page.sheets.values() if sheet["mine"]]))

    def one(key):
        return random.choice([part for part in parts if part.get(key)])

    def set_a_field():
        field = one("look")
        if field["control"]:
            page.call("set", field=field["id"], value=any_value(field["control"], random), was=field["value"])

    def add():
        field = one("adds")
        page.call("addItem", field=field["id"], value=any_value(field["adds"], random))

    def give_an_ability():
        offer = one("addAbility")["addAbility"]
        page.call("addItem", field=offer["field"], value=any_value(offer["control"], random))

    def play():
        sheet = one("mine")
        page.start({"move": random.choice(sheet["moves"]), "actor": sheet["id"], "answers": {}})
        page.call("play", **page._draft, realDice=True)
        for _ in range(6):
            control = (asked := gm.question["input"])["control"]
            is_dice = control["type"] == "dice"
            gm.answer(random.choices(control["faces"], k=control["count"]) if is_dice else any_answer(asked))

    def rename():
        part = random.choice([part for part in parts if "name" in part])
        page.call("rename", sheet=part["id"], name=random.choice([part["name"].swapcase(), "Zed", "Kit"]))

    def reveal():
        toggles = [part["toggle"] for part in parts_of(list(gm.sheets.values())) if part.get("toggle")]
        gm.call("reveal", toggle=random.choice(toggles))

    def edit(file, old, new):
        text = Path(file).read_text()
        Path(file).write_text(text.replace(old, new) if old in text else text.replace(new, old))
        evening.settle()

    changes = [
        *[set_a_field] * 8, *[add, play, reveal] * 3, give_an_ability, rename,
        lambda: page.call("removeItem", item=one("remove")["remove"]),
        lambda: gm.call("undo", step=gm.log[0]["id"]),
        lambda: gm.call("redo"),
        lambda: gm.call("addSheet", kind=gm["game"]["newSheets"][0]["kind"], name="Di", values={}),
        lambda: gm.call("retire", sheet="di"),
        lambda: edit(evening.path, "Onward", "Upward"),
        lambda: Path("a.rules").exists() and edit("a.rules", *random.choice(REWRITES)),
    ]  # fmt: skip
    with suppress(Refused, IndexError, StopIteration):
        random.choice(changes)()
    for waiting in gm["waiting"]:
        gm.call("abandon", question=waiting["id"])


def check_against_fresh_layouts(evening, pages):
    group = evening.hub._group
    program, state = group.room.moment.program, group.room.moment.state
    game, remembered = group.room.game, program.worked_out
    for page in pages:
        viewer = group.viewer(page._page)
        program.worked_out = {}
        reader, fresh = SheetReader(program, state, viewer.key), []
        for ref in [ref for ref in reader.machine.world.sheets if not ref.owner]:
            rights = "gm" if viewer.is_gm else "plays" if viewer.acts_as(ref.path[0]) else "looks"
            fresh.append(Layout(game, reader, ref, reader.sheet(ref), rights, Parts()))
        program.worked_out = remembered
        if group.room.has_a_place(viewer):
            held = [sheet | {"holder": "", "holderLabel": ""} for sheet in page.sheets.values()]
            assert repr(held) == repr([each.sheet for each in fresh])
            assert [each.offers for each in group.room.layouts(viewer)] == [each.offers for each in fresh]


def play_at_random(evening, names, seed, steps):
    pages, random = [evening.seat(name) for name in names], Random(seed)
    for page in (evening.gm, *pages):
        page.checks = False
    for _ in range(steps):
        any_change(evening, pages, random)
        check_against_fresh_layouts(evening, [evening.gm, *pages])
    assert sum('"edits":[{' in text for text in evening.gm.received) > steps // 5


@pytest.mark.parametrize("seed", range(2))
def test_pages_hold_what_a_fresh_layout_gives(homebrew, seed):
    play_at_random(homebrew(RULES, SHEETS), ["Ada", "Bo", "Cy"], seed, 90)


@pytest.mark.parametrize("game", ["city-of-mist-campaign", "dungeon-world-campaign"])
def test_they_do_in_a_campaign_too(write, game):
    evening = Evening.of(game)
    play_at_random(evening, [each["name"] for each in evening.guest()["join"]["characters"]][:2], game, 12)


def test_a_change_to_one_entry_leaves_the_rest_of_the_layout_as_it_was(homebrew):
    evening = homebrew(RULES, SHEETS)
    group, ada = evening.hub._group, evening.seat("Ada")

    def parts():
        sheets = [each.sheet for each in group.room.layouts(group.viewer(ada._page))]
        return {part["name"]: part for part in parts_of(sheets) if "name" in part}

    before = parts()
    ada.set("Ada", "Packs", "Bag", "Maker", to="Cy")
    assert [name for name, part in parts().items() if part is not before[name]] == ["Ada", "Bag"]
