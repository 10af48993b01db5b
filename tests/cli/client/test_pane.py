"""The pane beside the editor, and the tutorial, in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import PHONE

TUTORIAL = Path(__file__).parents[3] / "docs" / "tutorial.md"
MARKUP = "<img src=x onerror=alert(1)>"
LOCK = f"""\
sheet character:
  nerve: number -1..3 = 1
  picks: number 0..3 = 2

move "Pick a Lock":
  roll 2d6 + nerve
  on 10+: > It opens. {MARKUP}
  on 7-9:
    choose 1:
      - [noise] Someone hears you.
      - [broken] A pick snaps.
        subtract 1 from picks
  on 6-: > It stays shut.
"""


class Workbench:
    def __init__(self, device):
        self.device, self.page = device, device.page
        self.pane = self.page.locator(".bench-pane")
        self.guide = self.page.locator(".tutorial")
        self.text = self.page.locator(".cm-content")
        self.story = self.pane.get_by_role("status", name="What happens")

    def odds(self, side="Now"):
        return self.pane.get_by_role("region", name=side).get_by_role("list", name="Odds")

    def type_after(self, line, text, erase=0):
        self.text.locator(".cm-line", has_text=line).first.click()
        for key in ("End", *["Backspace"] * erase):
            self.page.keyboard.press(key)
        self.page.keyboard.type(text)


@pytest.fixture
def bench(serve, write):
    write(LOCK)
    return Workbench(serve(named="a.rules").gm)


def test_the_card_the_odds_and_a_play_follow_the_keys_and_the_play_becomes_an_example(bench, audit):
    gm, pane = bench.device, bench.pane
    expect(pane.locator(".card")).to_contain_text(MARKUP)
    pane.get_by_label("Dice", exact=True).fill("3 4")
    gm.answer("A pick snaps")
    expect(bench.story).to_contain_text("Picks 2 → 1")

    bench.type_after("roll 2d6", " +")
    expect(pane).to_contain_text("Showing the last version that worked. Mend line 6")
    expect(bench.story).to_contain_text("Picks 2 → 1")
    audit(gm)
    bench.page.keyboard.type(" 2")
    expect(bench.odds("As saved")).to_contain_text(re.compile(r"10\+ 27.8%"))
    expect(bench.odds()).to_contain_text(re.compile(r"10\+ 58.3%"))
    expect(bench.story).to_contain_text("Your pick of “broken” is no longer needed.")
    expect(bench.story).to_contain_text(f"It opens. {MARKUP}")
    expect(pane.locator("img")).to_have_count(0)
    audit(gm)
    bench.type_after("roll 2d6", "1", erase=1)
    expect(bench.story).to_contain_text("Picks 2 → 1")

    gm.tap("Save as an example")
    expect(pane).to_contain_text("Examples: 1 passed, 0 failed")
    expect(bench.text).to_contain_text("expect picks is 1")
    bench.type_after("picks: number", "3", erase=1)
    expect(pane.get_by_role("list", name="Examples")).to_contain_text("This is not so. Here, picks is 2.")
    audit(gm)
    bench.page.keyboard.press("Control+z")
    expect(pane).to_contain_text("Examples: 1 passed, 0 failed")
    bench.page.keyboard.press("Control+z")
    expect(bench.text).to_contain_text("roll 2d6 + nerve + 1")
    expect(pane).not_to_contain_text("Examples")
    assert Path("a.rules").read_text() == LOCK


def test_a_thrown_play_outlasts_a_new_title_and_can_be_answered_again(bench):
    gm, dice = bench.device, bench.pane.get_by_label("Dice", exact=True)
    gm.tap("Roll 2d6")
    expect(dice).to_have_value(re.compile(r"^[1-6] [1-6]$"))
    thrown = dice.input_value()
    bench.type_after('move "Pick', ' Quickly":', erase=2)
    expect(bench.pane.get_by_label("Move to try")).to_have_value("pickalockquickly")
    expect(dice).to_have_value(thrown)
    # The thrown dice may have led to the same question, which the typed ones would put afresh under the tap.
    dice.fill("6 6")
    expect(bench.story).to_contain_text("It opens.")
    dice.fill("3 4")
    gm.answer("A pick snaps")
    gm.tap("Answer again")
    gm.answer("Someone hears")
    gm.tap("More: Nerve")
    expect(bench.story.locator(".outcome")).to_have_text("9")
    expect(bench.story).to_contain_text("You pick: Someone hears you.")


def test_an_endless_rule_holds_up_neither_the_editor_nor_the_table(serve, write):
    write(LOCK, "house.rules")
    evening = serve("house.rules", example=False)
    evening.table.write_text("rules: house.rules\ncharacter:\n  Ada: {nerve: 3}\n")
    gm, ada = evening.gm, evening.phone("Ada")
    gm.go("Rules")
    bench = Workbench(gm)
    bench.pane.get_by_label("Sheet to play on").select_option(label="Ada")
    bench.pane.get_by_label("Dice", exact=True).fill("1 2")
    expect(bench.story).to_contain_text("It stays shut.")
    bench.type_after("It stays shut", "\nrepeat while nerve > 0: set picks to 0")
    ada.go("Moves")
    ada.tap("Pick a Lock")
    ada.roll(6, 6)
    expect(ada.tray).to_contain_text("It opens.")
    expect(bench.story).to_contain_text("200,000")
    bench.page.keyboard.type(" +")
    expect(bench.page.locator(".finding")).to_have_count(1)
    assert (len(evening.steps()), evening.saved("Ada")["picks"]) == (1, 2)


def commands_in_the_manual():
    """The output of each `run` that the workbench keeps, by step. A `workbench:` comment replaces the next block."""
    text = re.sub(r"(?s)(<!-- workbench:(?:(?!-->).)*-->)\n\n```.*?\n```", r"\1", TUTORIAL.read_text("utf-8"))
    return [re.findall(r"(?m)^\$ movebook run .*\n((?:[^$`].*\n)+)", step) for step in text.split("\n## ")[1:]]


def test_each_step_of_the_tutorial_gives_what_the_manual_shows(serve, audit):
    gm = serve().gm
    gm.tap("Open the workbench", "Tutorial", "Start")
    bench, plays = Workbench(gm), 0
    guide, idle = bench.guide, bench.page.locator('.tutorial[aria-busy="false"]')
    for outputs in commands_in_the_manual():
        title = guide.get_by_role("heading").text_content()
        assert not re.search(r"movebook [a-z]|--[a-z]|terminal|<!--", guide.inner_text()), title
        if "pasting" in title:
            gm.tap("Convert it", "Add")
            expect(bench.text).to_contain_text("suffer 1 harm")
        elif "mistake" in title:
            gm.tap("Put this in the editor")
            expect(bench.page.locator(".finding")).to_contain_text("block runs for a total of 10")
        elif "example" in title:
            gm.tap("Run the example")
            expect(bench.pane).to_contain_text("Examples: 1 passed, 0 failed")
        elif "odds" in title:
            for debt, chance in ((2, "1/36"), (3, "1/6")):
                guide.get_by_role("button", name=re.compile(rf"debt\s{debt}")).click()
                expect(bench.odds().get_by_role("listitem").first).to_have_attribute("title", f"1: {chance}")
                idle.wait_for()
            audit(gm)
        buttons = guide.get_by_role("button", name="Try it")
        expect(buttons).to_have_count(len(outputs))
        for place, output in enumerate(outputs):
            buttons.nth(place).click()
            move, *lines = output.splitlines()
            expect(bench.pane.get_by_label("Move to try").locator(":checked")).to_have_text(move)
            # Rolls and answers are drawn, and not written as the terminal has them.
            for line in (line for line in lines if not re.search(r": \d+( \d+)*( →|$)|^  Gift", line)):
                expect(bench.story).to_contain_text(line.strip(), ignore_case=True)
            expect(bench.pane.locator(".pane-note, .question, .refusal")).to_have_count(0)
            idle.wait_for()
            plays += 1
        idle.wait_for()
        gm.tap("Finish" if title == "Where next" else "Next", within=guide)
    assert plays == 12
    expect(bench.page.get_by_role("complementary", name="Files")).to_contain_text("tutorial/fox")


def test_on_a_phone_a_late_step_brings_its_files_and_the_readers_own_text_is_kept(serve, write, audit):
    write('move "Mine":\n  > Mine.\n', "tutorial/streets.rules")
    evening = serve()
    phone = evening.open(evening.server.gm_link, **PHONE, color_scheme="dark")
    phone.tap("Open the workbench")
    bench = Workbench(phone)
    expect(bench.text).to_contain_text("Mine")
    phone.go("Files")
    phone.page.get_by_role("button", name="Tutorial", exact=True).click()
    bench.guide.get_by_label("Step").select_option(label="10. A random table")
    audit(phone)
    phone.tap("Try it", within=bench.guide)
    expect(bench.story).to_contain_text("Debt 0 → 1")
    expect(bench.story).to_be_in_viewport()
    audit(phone)
    assert "Mine" in Path("tutorial/streets.rules").read_text()
    assert sorted(each.stem for each in Path("tutorial").glob("*.rules")) == ["ability", "debts", "ours", "streets"]
    phone.page.reload()
    expect(bench.guide).to_be_attached()
    expect(bench.text).to_contain_text("On the Corner")
    phone.go("Tutorial")
    expect(bench.guide.get_by_role("heading")).to_have_text("10. A random table")
