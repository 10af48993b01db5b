import pytest

from support.pages import Evening, Refused

KIT = """
    sheet character:
      hp: number 0..most = 5
      most: number = 5
      mood: mood = calm
      friend: character
      vows: many text
      gear: many item
      trust: number -1..3 for each character
      let backing = sum((every character).hp)
    sheet item:
      weight: number 0..
      worn: yes/no
    words mood: calm, on_edge
    ready-made item "Rope" with weight = 2:
      > Fifty feet of it.
    sheet monster:
      hp: number
    ready-made monster "Goblin" with hp = 3:
      > Small and mean.
      move "Call for Help":
        > More come.
"""


def test_a_sheet_is_laid_out_as_its_rules_say(blades):
    vex = blades.seat("Vex")
    assert [each["title"] for each in vex.sheet("Vex")["sections"]][:4] == ["Insight", "Prowess", "Resolve", "Stress"]
    looks = {label: vex.field("Vex", label)["look"] for label in ("Prowl", "Stress", "Prowess", "Dead", "Items")}
    assert looks == {"Prowl": "dots", "Stress": "boxes", "Prowess": "stat", "Dead": "switch", "Items": "entries"}
    assert vex.field("Vex", "Prowess")["starts"][0]["answers"] == {"attribute": "prowess"}
    assert (vex.sheet("Vault")["clock"]["size"], vex.sheet("Vault")["sections"]) == (8, [])


def test_a_score_starts_the_move_that_rolls_its_modifier(write):
    gm = Evening.of("dungeon-world", example=False).gm
    gm.call("addSheet", kind="character", name="Ada", values={})
    starts = {each["move"]: each["answers"] for each in gm.field("Ada", "Dexterity")["starts"]}
    assert starts == {"volley": {}, "defydanger": {"stat": "dex"}}


def test_a_tap_on_a_box_sets_off_the_rules(blades):
    vex = blades.seat("Vex")
    vex.set("Vex", "Stress", to=9)
    assert (vex.field("Vex", "Stress")["value"], vex.field("Vex", "Trauma")["value"]) == (0, 1)
    vex.call("removeItem", item=vex.sheet("Vex")["lasting"][0]["remove"])
    assert vex.sheet("Vex")["lasting"] == []


def test_a_seat_changes_only_its_own_and_shared_sheets(blades):
    vex, gm = blades.seat("Vex"), blades.gm
    vex.set("Lamplighters", "Coin", to=5)
    for field in (gm.field("Moth", "Stress"), gm.sheet("Vault")["clock"], vex.field("Vex", "Prowess")):
        with pytest.raises(Refused, match="cannot be changed from here"):
            vex.call("set", field=field["id"], value=1, was=field["value"])
    for method, params in (
        ("removeItem", {"item": gm.field("Ash", "Lesser harm")["items"][0]["remove"]}),
        ("rename", {"sheet": "vex", "name": "Other"}),
        ("addItem", {"field": gm.field("Ash", "Items")["id"], "value": "anvil"}),
    ):
        with pytest.raises(Refused):
            vex.call(method, **params)
    assert len(gm.log) == 1


def test_a_tap_on_an_old_value_loses_nobodys_change(blades):
    vex = blades.seat("Vex")
    shown = blades.gm.field("Vex", "Stress")
    vex.set("Vex", "Stress", to=4)
    with pytest.raises(Refused, match="Stress has just been changed to 4"):
        blades.gm.call("set", field=shown["id"], value=3, was=shown["value"])
    assert blades.gm.call("set", field=shown["id"], value=4, was=shown["value"])["step"] is None


@pytest.mark.parametrize("value", [10, -1, "3", None, True, [1]])
def test_a_value_must_fit_its_control(blades, value):
    with pytest.raises(Refused, match="whole number from 0 up to 9"):
        blades.gm.set("Vex", "Stress", to=value)


def test_a_player_may_undo_their_own_latest_slip(blades):
    vex, moth = blades.seat("Vex"), blades.seat("Moth")
    step = vex.set("Vex", "Stress", to=5)["step"]
    assert (vex.log[0]["canUndo"], moth.log[0]["canUndo"]) == (True, False)
    vex.call("undo", step=step)
    assert vex.field("Vex", "Stress")["value"] == 2


def test_words_sheets_lists_and_ties(homebrew):
    evening = homebrew(KIT)
    ada = evening.seat("Ada")
    ada.set("Ada", "Mood", to="on_edge")
    ada.set("Ada", "Friend", to="Bo")
    ada.set("Ada", "Trust", "Bo", to=2)
    for vow in ("Find him, and soon", "St. Anne's bell"):
        ada.call("addItem", field=ada.field("Ada", "Vows")["id"], value=vow)
    ada.call("removeItem", item=ada.field("Ada", "Vows")["items"][0]["remove"])
    saved = evening.table.sheets()["Ada"]
    assert [saved[key] for key in ("mood", "friend", "trust", "vows")] == [
        "on_edge",
        "Bo",
        {"Bo": 2},
        ["St. Anne's bell"],
    ]
    assert (ada.field("Ada", "Mood")["text"], ada.field("Ada", "Hp")["text"]) == ("On edge", "5/5")


def test_a_sheet_follows_what_it_reads_on_others(homebrew):
    evening = homebrew(KIT)
    ada = evening.seat("Ada")
    evening.gm.set("Bo", "Hp", to=1)
    assert ada.field("Ada", "Backing")["value"] == 6
    evening.gm.call("addSheet", kind="character", name="Cy", values={})
    assert [each["label"] for each in ada.field("Ada", "Trust")["fields"]] == ["Bo", "Cy"]


def test_only_what_changed_is_sent(blades):
    vex = blades.seat("Vex")
    blades.gm.set("Moth", "Stress", to=1)
    patch = vex["sheets"]
    edits = {(each["sheet"], each["path"][-1], each["value"]) for each in patch["edits"]}
    assert (patch["added"], edits) == ([], {("moth", "value", 1), ("moth", "text", "1/9")})
    assert '"game"' not in vex.received[-1]


def test_entries_are_added_from_ready_mades_renamed_and_removed(homebrew):
    ada = homebrew(KIT).seat("Ada")
    gear = ada.field("Ada", "Gear")
    assert [(each["label"], each["about"]) for each in gear["adds"]["choices"]] == [("Rope", "Fifty feet of it.")]
    for name in ("Rope", "St. Elmo's lamp, lit"):
        ada.call("addItem", field=gear["id"], value=name)
    ada.set("Ada", "Gear", "St. Elmo's lamp, lit", "Worn", to=True)
    ada.call("rename", sheet=ada.field("Ada", "Gear", "Rope")["id"], name="Cord")
    entries = ada.field("Ada", "Gear")["entries"]
    assert [(each["name"], each["brief"], each["about"]) for each in entries] == [
        ("Cord", "weight 2", "Fifty feet of it."),
        ("St. Elmo's lamp, lit", "worn", ""),
    ]
    ada.call("removeItem", item=entries[1]["remove"])
    assert ada.field("Ada", "Gear")["text"] == "Cord"


def test_a_monsters_moves_are_the_gms(homebrew):
    evening = homebrew(KIT)
    ada, gm = evening.seat("Ada"), evening.gm
    assert [each["label"] for each in gm["game"]["newSheets"][1]["readyMades"]] == ["Goblin"]
    gm.call("addSheet", kind="monster", name="Goblin 2", values={})
    assert (gm.sheet("Goblin 2")["about"], gm.field("Goblin 2", "Hp")["value"]) == ("Small and mean.", 3)
    card = gm.open("Call for Help", "Goblin 2")["card"]
    assert (
        ada["game"]["moves"] == [] and ada.call("card", card=card)["rows"] == [] != gm.call("card", card=card)["rows"]
    )


def test_the_gm_adds_a_clock_of_a_size(blades):
    clock = next(each for each in blades.gm["game"]["newSheets"] if each["label"] == "Clock")
    blades.gm.call("addSheet", kind=clock["kind"], name="Vaults", values={clock["inputs"][0]["id"]: 4})
    assert blades.gm.sheet("Vaults")["clock"]["size"] == 4


def test_a_section_of_stats_comes_first(homebrew):
    rules = """
        sheet character:
          coin: number
          bold: number
          section "Gear": coin
          section "Stats": bold
        move "Dare":
          roll 2d6 + bold
    """
    evening = homebrew(rules)
    for page in (evening.gm, evening.seat("Bo")):
        assert [each["title"] for each in page.sheet("Ada")["sections"]] == ["Stats", "Gear"]


def test_a_players_sheet_leaves_off_what_is_the_gms_business(write):
    evening = Evening.of("city-of-mist-campaign")

    def labels(page, name):
        return {field["label"] for section in page.sheet(name)["sections"] for field in section["fields"]}

    assert not {"Player", "Spectrums"} & labels(evening.seat("Ida"), "Ida")
    assert "Spectrums" in labels(evening.gm, "Watchman")
    assert [evening.gm.sheet(name)["group"] for name in ("Ida", "Watchman")] == ["Characters", "The MC’s characters"]


@pytest.mark.parametrize(("most", "look"), [(24, "boxes"), (25, "figure"), (40, "boxes"), (110, "figure")])
def test_a_long_track_is_drawn_if_it_shares_out_among_ten_boxes(homebrew, most, look):
    gm = homebrew(f"sheet character:\n  ticks: number 0..{most}\n  draw ticks as boxes\n").gm
    assert gm.field("Ada", "Ticks")["look"] == look


def test_the_log_says_who_was_revealed(write):
    evening = Evening.of("city-of-mist-campaign")
    gm, ida = evening.gm, evening.seat("Ida")
    for title in ("Watchman is now unseen", "Watchman is no longer unseen"):
        gm.call("reveal", toggle=gm.sheet("Watchman")["secrecy"]["toggle"])
        assert gm.log[0]["title"] == title
    assert ida.log[0]["title"] == "Watchman is no longer unseen"
    gm.call("reveal", toggle=gm.field("Watchman", "Spectrums")["entries"][0]["secrecy"]["toggle"])
    assert ida.log[0]["title"] == "Watchman's “hurt” is now known"


def test_a_stat_starts_the_move_that_the_edited_rules_roll_with_it(homebrew, write):
    rules = 'sheet character:\n  bold: number = 1\n  sly: number = 2\nmove "Act": roll 2d6 + bold\n'
    evening = homebrew(rules)
    ada = evening.seat("Ada")
    assert [bool(ada.field("Ada", stat)["starts"]) for stat in ("Bold", "Sly")] == [True, False]
    write(rules.replace("+ bold", "+ sly"))
    evening.settle()
    assert [bool(ada.field("Ada", stat)["starts"]) for stat in ("Bold", "Sly")] == [False, True]


THEMES = """
rules: city-of-mist
character:
  Kay:
    themes: {Raven: {kind: mythos}, Job: {kind: logos}, Turned: {kind: logos, fade: 1}, Blank: {}}
"""


def test_a_field_is_drawn_only_while_it_applies_or_has_something_in_it(write):
    gm = Evening(write(THEMES, "t.yaml")).gm

    def marks(theme):
        labels = (each["label"] for each in gm.field("Kay", "Themes", theme)["fields"])
        return " ".join(each for each in labels if each in ("Mystery", "Identity", "Fade", "Crack"))

    assert (marks("Raven"), marks("Job")) == ("Mystery Fade", "Identity Crack")
    assert (marks("Turned"), marks("Blank")) == ("Identity Fade Crack", "Mystery Identity Fade Crack")
    gm.set("Kay", "Themes", "Blank", "Kind", to="mythos")
    assert marks("Blank") == "Mystery Fade"


def test_a_later_line_about_when_a_field_is_drawn_wins(write):
    write('extends "city-of-mist"\namend sheet theme:\n  draw crack only while attention > 0\n')
    gm = Evening(write(THEMES.replace("city-of-mist", "a.rules"), "t.yaml")).gm
    gm.set("Kay", "Themes", "Raven", "Attention", to=1)
    assert gm.field("Kay", "Themes", "Raven", "Crack")["value"] == 0
    assert "Crack" not in [each["label"] for each in gm.field("Kay", "Themes", "Job")["fields"]]


def test_a_fighters_sheet_leaves_off_what_is_not_for_them_yet(write):
    evening = Evening.of("dungeon-world-campaign")
    page = evening.seat("Brianne")

    def labels(name):
        fields = (field for section in page.sheet(name)["sections"] for field in section["fields"])
        return {field["label"] for field in fields if not field["isForEditing"]}

    assert labels("Brianne").isdisjoint({"Safe poisons", "Apprentice", "Armor", "Armor forward", "Supplies weigh"})
    page.set("Brianne", "Armor", to=1)
    assert "Armor" in labels("Brianne")
    page.set("Brianne", "Level", to=10)
    assert "Apprentice" in labels("Brianne") and "Poisons used" in labels("Rook")


def test_a_dangers_sheet_has_none_of_a_rifts_blanks(write):
    gm = Evening.of("city-of-mist-campaign").gm

    def titles(name):
        sections = gm.sheet(name)["sections"]
        return [each["title"] for each in sections if not all(field["isForEditing"] for field in each["fields"])]

    assert titles("Watchman") == ["Tags and statuses", "As a Danger"] and "Themes" in titles("Ida")


def test_an_entrys_number_is_unused_until_it_has_been_more_than_it_began(homebrew):
    rules = """
        sheet character:
          kit: many tool
          coins: number
        sheet tool:
          weight: number
          edge: number
          charges: number = 2
          let heft = edge * 2
    """
    ada = homebrew(rules, "character: {Ada: {kit: {Wand: {weight: 1, charges: 0}}}}").seat("Ada")
    assert [each["label"] for each in ada.field("Ada", "Kit", "Wand")["fields"] if each["isUnused"]] == ["Edge", "Heft"]
    assert not ada.field("Ada", "Coins")["isUnused"]


def test_a_die_is_written_as_players_write_it(homebrew):
    rules = """
        sheet character:
          hit_die: one of 4, 6, 8 = 6
          held_die: one of 1, 2, 3 = 2
          reach: one of 4, 6, 8 = 6
    """
    ada = homebrew(rules).seat("Ada")
    assert [ada.field("Ada", label)["text"] for label in ("Hit die", "Held die", "Reach")] == ["d6", "2", "6"]
    ada.set("Ada", "Hit die", to="8")
    assert ada.field("Ada", "Hit die")["text"] == "d8"
    assert ada.log[0]["title"].endswith("it die: d6 → d8")


def test_a_limit_that_its_number_shows_is_marked_as_a_repeat_and_can_still_be_set(homebrew):
    ada = homebrew(KIT).seat("Ada")
    assert [ada.field("Ada", label)["isForEditing"] for label in ("Hp", "Most")] == [False, True]
    ada.set("Ada", "Most", to=9)
    assert ada.field("Ada", "Hp")["text"] == "5/9"


def test_a_limit_is_no_repeat_to_someone_who_cannot_see_its_number(homebrew):
    rules = """
        roles gm
        sheet character:
          hp: number 0..most = 5
          most: number = 5
          only gm sees hp
    """
    assert not homebrew(rules).seat("Ada").field("Ada", "Most")["isForEditing"]
