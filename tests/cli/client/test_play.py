"""Evenings of play, on phones and the GM's laptop."""

from playwright.sync_api import expect

from movebook import Table
from support.browser import LAPTOP
from support.command import movebook

HOUSE_RULES = """
ruleset "Ours"
extends "blades-in-the-dark"
"""
NEW_RULES = """
optional rule "Ghost whisper" before roll pool in "Action Roll":
  cost: take 1 stress
  take +1d

move "Call In a Favour":
  when you lean on someone who owes you
  roll pool(consort)
  on success: > They are glad to help.
  on partial, failure: take 1 stress
"""
SHORT_MOVE = """
move "Knock":
  when you come to a door
  choose 1:
    - Knock softly.
    - Knock hard.
  > Someone stirs.
"""


def test_a_heist(serve, audit):
    evening = serve("blades-in-the-dark")
    gm, vex, moth = evening.gm, evening.phone("Vex"), evening.phone("Moth", color_scheme="dark")
    audit(vex)

    vex.tap("Prowl")
    expect(vex.odds).to_contain_text("Failure 25.0% 1/4")
    vex.switch("Push yourself for +1d")
    expect(vex.odds).to_contain_text("Failure 12.5% 1/8 ▼12.5")
    expect(gm.tray).to_contain_text("Failure 12.5%")
    vex.switch("Bargain")
    expect(vex.dialog.get_by_role("alert")).to_contain_text("the limit is 1")
    expect(vex.button("Roll")).to_be_disabled()
    vex.switch("Bargain")
    vex.tap("Vault", "Controlled")
    expect(gm.button("Controlled")).to_have_attribute("aria-pressed", "true")
    gm.tap("Risky")
    expect(vex.button("Risky")).to_have_attribute("aria-pressed", "true")
    audit(vex)
    vex.roll(4, 2, 1)

    expect(moth.tray).to_contain_text("Waiting for the GM")
    expect(vex.tray).to_contain_text("Partial success")
    expect(gm.tray).to_contain_text("Your call")
    audit(gm)
    gm.answer("There is a complication")
    gm.tap("Answer for them")
    expect(gm.button("Accept", gm.tray)).to_be_visible()
    vex.answer("Accept")
    expect(vex.tray).to_contain_text("Vault 0 → 2")
    assert (evening.saved("Vex")["stress"], evening.saved("Vault")["filled"]) == (4, 2)

    moth.go("Log")
    moth.tap("Vex Action Roll")
    expect(moth.dialog.get_by_role("table")).to_contain_text("+1d")
    expect(moth.dialog).to_contain_text("you try something that could go badly")
    audit(moth)

    gm.tap("Vex Action Roll", within=gm.log)
    gm.tap("Overrule", "Success")
    gm.dialog.locator("[type=submit]").click()
    expect(gm.log.get_by_role("article").first.locator(".outcome")).to_have_text("Success")
    gm.tap("Tick Alarm")
    expect(moth.log).to_contain_text("Alarm 0 → 1")
    gm.tap("Undo")
    expect(moth.log).not_to_contain_text("Alarm 0 → 1")
    gm.tap("Recap")
    expect(gm.dialog).to_contain_text("Vex Action Roll")


def test_the_gm_sets_the_stakes_first(serve, audit):
    evening = serve("blades-in-the-dark")
    gm, vex = evening.gm, evening.phone("Vex")
    gm.tap("Vex", "Prowl", "Desperate", "Send to Vex")
    expect(vex.tray).to_contain_text("How dangerous is it? Desperate")
    audit(vex)
    vex.tap("Open it")
    expect(vex.button("Desperate")).to_have_attribute("aria-pressed", "true")
    vex.roll(6, 1)
    expect(vex.tray).to_contain_text("A desperate position")
    expect(gm.tray).not_to_contain_text("Sent to Vex")


def test_a_case(serve, audit):
    evening = serve("city-of-mist")
    movebook("set friday.yaml Watchman statuses.bugged.tier=2 statuses.bugged.hidden=yes")
    mc, ida = evening.gm, evening.phone("Ida", color_scheme="dark")
    audit(ida)

    ida.tap("Investigate", "sharp eyes", "knows arson", "library card")
    expect(ida.odds).to_contain_text("Miss 8.3%")
    ida.tap("Hindering", "by the book", "library card")
    expect(ida.odds).to_contain_text("Miss 41.7%")
    ida.tap("library card")
    expect(ida.odds).to_contain_text("Miss 27.8%")
    expect(ida.dialog).not_to_contain_text("bugged")
    audit(ida)
    ida.roll(5, 4)
    expect(ida.tray).to_contain_text("10 · Strong hit")
    assert evening.saved("Ida")["clues"] == 2

    ida.go("Table")
    expect(ida.main).to_contain_text("nervous")
    expect(ida.main).not_to_contain_text("bugged")
    mc.tap("bugged", "Reveal")
    expect(ida.main).to_contain_text("bugged")


def test_a_saved_house_rule_works_on_every_phone(serve, write, audit):
    evening = serve(write(HOUSE_RULES, "ours.rules"))
    vex, moth = evening.phone("Vex"), evening.phone("Moth")
    vex.tap("Prowl")
    expect(vex.odds).to_contain_text("Failure 25.0%")

    write(HOUSE_RULES + NEW_RULES, "ours.rules")
    vex.switch("Ghost whisper")
    expect(vex.odds).to_contain_text("Failure 12.5%")
    expect(moth.main).to_contain_text("New move: Call In a Favour")
    audit(moth)
    moth.tap("Call In a Favour")
    moth.roll(6)
    expect(moth.tray).to_contain_text("They are glad to help.")

    write(HOUSE_RULES + NEW_RULES + "rule oops\n", "ours.rules")
    expect(evening.gm.page.get_by_role("alert")).to_contain_text("rule oops")
    vex.roll(6, 1, 1)
    expect(vex.tray).to_contain_text("Ghost whisper +1d")


def test_a_sheet_is_changed_by_hand(serve):
    evening = serve("blades-in-the-dark")
    vex = evening.phone("Vex")
    vex.button("Stress 5").dblclick()
    vex.tap("Add to Lesser harm")
    vex.dialog.get_by_role("textbox").fill("winded")
    vex.page.keyboard.press("Enter")
    vex.tap("Load", "More", "Save")
    vex.tap("Edit", "Hunt 2", "Done")
    expect(vex.button("Hunt")).to_have_accessible_name("Hunt 2 of 4")
    saved = evening.saved("Vex")
    assert [saved[name] for name in ("stress", "lesser_harm", "load", "hunt")] == [5, ["winded"], 6, 2]

    vex.tap("Load", "More")
    movebook("set friday.yaml Vex load=3")
    vex.tap("Save")
    expect(vex.dialog.locator(".toast.problem")).to_be_visible()
    assert evening.saved("Vex")["load"] == 3


def test_one_laptop_is_enough(serve):
    evening = serve("blades-in-the-dark")
    table = Table.open(evening.table)
    for number in range(45):
        table.note(f"Note {number}.")
    gm = evening.gm
    gm.tap("Ash", "Wreck", "Or a new name")
    gm.page.keyboard.type("The back wall")
    gm.roll(5, 2)
    gm.answer("There is a complication")
    gm.answer("Accept")
    expect(gm.log).to_contain_text("The back wall 0 → 2")

    expect(gm.log).not_to_contain_text("Note 0.")
    gm.tap("Earlier steps")
    expect(gm.log.get_by_role("article")).to_have_count(46)
    table.note("One more.")
    expect(gm.log.get_by_role("article")).to_have_count(47)


def test_a_roll_by_keyboard_alone(serve):
    evening = serve("blades-in-the-dark")
    vex = evening.open(evening.server.join_link, **LAPTOP)

    def press(target):
        expect(target).to_be_enabled()
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return vex.page.keyboard.press("Enter")
            vex.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    press(vex.button("Vex"))
    press(vex.button("Survey"))
    expect(vex.odds).to_be_visible()
    vex.page.keyboard.press("Escape")
    expect(vex.button("Survey")).to_be_focused()
    press(vex.button("Survey"))
    press(vex.button("Use my dice"))
    expect(vex.tray.locator(".prompt")).to_be_focused()
    press(vex.button("6", vex.tray))
    press(vex.button("Confirm"))
    expect(vex.log).to_contain_text("It works.")


def test_a_crew_move_is_found_from_a_characters_list_and_its_result_opens(serve, audit):
    evening = serve("blades-campaign")
    gm, vex = evening.gm, evening.phone("Vex")
    vex.go("Moves")
    vex.page.get_by_label("Find a move").fill("gets around")
    expect(vex.main.get_by_role("heading", name="Lamplighters")).to_be_visible()
    vex.tap("Heat", "Play")
    gm.tray.get_by_role("switch", name="Did anyone die?").click()
    audit(gm)
    gm.answer("A loud mess")
    expect(vex.tray.get_by_text("Heat 0 → 6")).to_be_visible()
    gm.tap("Recap")
    expect(gm.dialog).to_contain_text("Lamplighters Heat")
    audit(gm)


def test_a_long_track_is_marked_a_tick_at_a_time(serve, audit):
    evening = serve("ironsworn", example=False)
    movebook("add friday.yaml character Ada")
    movebook("set friday.yaml Ada vows.Revenge.ticks=5")
    ada = evening.phone("Ada")
    expect(ada.main).to_contain_text("Tap Edit to fill in the numbers.")
    movebook("set friday.yaml Ada edge=3")
    expect(ada.main).not_to_contain_text("Tap Edit")
    ada.tap("Mark Revenge")
    track = ada.main.get_by_role("img", name="6 of 40")
    expect(track.locator("i")).to_have_count(10)
    expect(track.locator("i").nth(1)).to_have_css("background-size", "100% 50%")
    audit(ada)


def test_a_short_move_tells_its_trigger_once_and_clears_a_notch(serve, write):
    evening = serve(write(SHORT_MOVE, "short.rules"), example=False)
    movebook("add friday.yaml character Ada")
    ada = evening.phone("Ada")
    ada.tap("Knock")
    expect(ada.dialog).to_contain_text("Someone stirs.")
    expect(ada.dialog.get_by_text("you come to a door")).to_have_count(1)
    expect(ada.dialog.locator(".line-choice")).to_have_count(2)

    ada.page.set_viewport_size({"width": 844, "height": 390})
    ada.context.new_cdp_session(ada.page).send("Emulation.setSafeAreaInsetsOverride", {"insets": {"left": 47}})
    for holder in (ada.dialog, ada.page.locator("body")):
        expect(holder).to_have_css("padding-left", "47px")


def test_a_limit_appears_for_editing_and_a_list_says_what_goes_in_it(serve):
    evening = serve("dungeon-world-campaign")
    brianne = evening.phone("Brianne")
    expect(brianne.button("HP")).to_contain_text("25/25")
    expect(brianne.button("Maximum HP")).to_have_count(0)
    brianne.tap("Edit", "Maximum HP", "More", "Save", "Done")
    expect(brianne.button("HP")).to_contain_text("25/26")
    expect(brianne.button("Add to Bonds by name")).to_have_count(0)
    brianne.tap("Edit", "Add to Bonds by name")
    expect(brianne.dialog).to_contain_text("once for each bond")
    expect(brianne.dialog.get_by_placeholder("Write one here")).to_be_visible()
