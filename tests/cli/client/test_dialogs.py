"""The small dialogs: the GM's rulings, loose dice, notes, and a sheet's entries and texts."""

from playwright.sync_api import expect

from movebook import Table


def test_the_gm_rerolls_one_die_with_a_real_one_and_then_overrules(serve, audit):
    evening = serve("ironsworn")
    gm = evening.gm
    Table.open(evening.table).run("Gather Information", actor="Sefa", dice=[4, 3, 9], auto=True)
    gm.tap("Sefa Gather Information", within=gm.log)
    gm.tap("Reroll")
    expect(gm.button("Reroll 3 dice")).to_be_visible()
    gm.tap("4 action die", "3 challenge")
    audit(gm)
    gm.tap("Use my dice")
    expect(gm.dialog).to_contain_text("Throw 1d10.")
    expect(gm.button("Confirm")).to_be_disabled()
    gm.tap("2", "Confirm")
    expect(gm.log).to_contain_text("Strong hit Wits +2 Rerolled from 9")
    assert evening.steps()[0].dice == [4, 3, 2]

    gm.tap("Sefa Gather Information", within=gm.log)
    gm.tap("Overrule")
    expect(gm.button("Strong hit")).to_be_disabled()
    gm.tap("Weak hit")
    audit(gm)
    gm.tap("Make it: Weak hit")
    expect(gm.log.locator(".outcome")).to_have_text("Weak hit")


def test_a_total_is_overruled_from_where_it_stands(serve, write):
    write('sheet character:\n  luck: number\nmove "Guess":\n  roll 2d6\n  on 7+: add 1 to luck\n  on 6-: > No.\n')
    evening = serve("a.rules", example=False)
    table, gm = Table.open(evening.table), evening.gm
    table.add("character", "Ada")
    table.run("Guess", dice=[3, 3])
    gm.tap("Ada Guess", within=gm.log)
    gm.tap("Overrule", "More", "Make it: 7")
    expect(gm.log).to_contain_text("Luck 0 → 1")


def test_dice_are_picked_up_and_a_note_is_left(serve, audit):
    evening = serve("blades-in-the-dark")
    vex = evening.phone("Vex")
    vex.go("Log")
    vex.tap("Dice", "d6", "d8", "d20", "d6", "Put back a d20", "Less")
    audit(vex)
    vex.tap("Roll 2d6 + 1d8 − 1")
    expect(evening.gm.log).to_contain_text("Vex Roll 2d6 + 1d8 − 1")
    dice = evening.steps()[0].dice
    expect(vex.log.locator(".outcome")).to_have_text(str(sum(dice) - 1))

    vex.tap("Dice", "d6", "Other dice")
    vex.page.keyboard.type("4dF\n")
    expect(vex.log.get_by_role("article").first.locator(".die")).to_have_count(4)
    vex.tap("Note")
    audit(vex)
    vex.page.keyboard.type("We lie low.\n")
    expect(evening.gm.log.get_by_role("article").first).to_contain_text("We lie low.")


def test_real_dice_can_be_put_down_in_the_middle_of_a_move(serve):
    evening = serve("ironsworn")
    sefa = evening.phone("Sefa")
    sefa.tap("Gather Information")
    sefa.roll(6)
    sefa.tap("Roll for me")
    expect(sefa.tray.locator(".versus .die")).to_have_count(2)


def test_an_item_shows_only_the_numbers_that_it_has(serve, audit):
    evening = serve("dungeon-world-campaign")
    brianne = evening.phone("Brianne")
    brianne.tap("Shield")
    expect(brianne.dialog.locator(".tile")).to_have_text(["Weight 2", "Price 15", "Extra armor 1"])
    audit(brianne)
    brianne.tap("Add to Damage", "More", "Save")
    expect(brianne.button("Damage")).to_have_text("Damage 1")


def test_a_text_of_several_lines_keeps_them_when_it_is_edited(serve):
    evening = serve("plain-2d6", example=False)
    Table.open(evening.table).add("character", "Ada", {"notes": "Owes Bo.\nFears dogs."})
    ada = evening.phone("Ada")
    ada.tap("Notes")
    ada.page.keyboard.press("Control+End")
    ada.page.keyboard.type("\nHates rain.")
    ada.tap("Save")
    expect(ada.main).to_contain_text("Hates rain.")
    assert evening.saved("Ada")["notes"] == "Owes Bo.\nFears dogs.\nHates rain."
