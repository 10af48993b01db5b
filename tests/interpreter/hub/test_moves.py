import os

import pytest

from movebook.interpreter.hub import odds
from movebook.interpreter.load.locations import shipped_games
from support.pages import Evening, Refused, any_answer

CLIMB = """
    roles gm
    periods scene
    sheet character:
      grip: number -1..3 = 1
      sweat: number 0..6
      coins: number 0.. = 3
      let reach = grip + 1
    let easy = 0
    optional rule "Chalk" before roll climb once per scene:
      cost: add 2 to sweat
      add 1 to the roll
    roll climb(edge):
      total 2d6 + edge
      band fall 6-
      band slip 7-9
      band top 10+
    move "Climb":
      ask gm for steep: number 0..3, usually 1 "How steep?"
      ask effort: number, usually grip "How hard do you try?"
      roll climb(effort + easy - steep)
      on fall:
        ask gm for drop: number 1..3 "How far?"
        add drop to sweat
    move "Pack":
      choose up to 2:
        - [rope] A rope.
        - [spikes] Spikes.
        - [lamp] A lamp.
      roll climb(count(picked))
      gm chooses up to 1:
        - [rain] Rain.
        - [lamp] The lamp goes out.
    move "Shop":
      spend coins:
        - [bread, repeat] Bread.
        - [boots, cost 2] Boots.
    move "Weather" for gm:
      > It turns.
"""


def texts(lines):
    return [line["text"] for line in lines]


def test_a_routine_roll_is_two_taps_and_reaches_everyone(blades):
    vex, moth = blades.seat("Vex"), blades.seat("Moth")
    preview = vex.start(vex.field("Vex", "Prowl")["starts"][0])
    assert (preview["title"], preview["button"]) == ("Action Roll", "Roll 2d6")
    done = vex.roll()
    for page in (vex, moth, blades.gm):
        [shown] = page["waiting"] if done["question"] else page.log
        assert (shown["actor"], shown["rolls"][0]["label"], len(shown["rolls"][0]["dice"])) == ("Vex", "Prowl 2", 2)


def test_the_dice_and_exact_odds_follow_each_tap(blades):
    vex = blades.seat("Vex")
    vex.open("Action Roll", action="prowl")
    assert vex.odds == {"Failure": "1/4", "Partial success": "4/9", "Success": "5/18", "Critical": "1/36"}
    assert [each["tone"] for each in vex.preview["odds"]["outcomes"]] == ["bad", "mixed", "good", "best"]
    vex.tap(push=True)
    assert vex.odds["Failure"] == "1/8"
    assert vex.preview["modifiers"] == [{"label": "Prowl", "text": "2d"}, {"label": "Pushed", "text": "+1d"}]
    assert "limit is 1" in vex.tap(bargain=True)["refusal"]
    with pytest.raises(Refused, match="limit is 1"):
        vex.roll()
    assert vex.field("Vex", "Stress")["value"] == 2 and vex.log == []


def test_a_question_reaches_whoever_decides(blades):
    vex, moth, gm = blades.seat("Vex"), blades.seat("Moth"), blades.gm
    vex.open("Action Roll", action="prowl")
    vex.roll(4, 2)
    [waiting] = moth["waiting"]
    assert (waiting["status"], waiting["input"], waiting["rolls"][0]["outcome"]) == (
        "Waiting for the GM", None, "Partial success",
    )  # fmt: skip
    for page in (vex, moth):
        with pytest.raises(Refused, match="not yours"):
            page.call("answer", question=waiting["id"], value=["complication"])
    with pytest.raises(Refused, match="Only the GM can give that up"):
        vex.call("abandon", question=waiting["id"])
    gm.answer(["harm"])
    assert (vex.question["forYou"], gm.question["forYou"], moth["waiting"][0]["input"]) == (True, False, None)
    vex.answer(vex.question["input"]["control"]["choices"][0]["value"])
    gm.answer("burnt")
    assert "Added to moderate harm: burnt" in texts(moth.log[0]["changes"])


def test_the_same_move_cannot_replace_one_that_waits(blades):
    vex = blades.seat("Vex")
    vex.open("Action Roll", action="prowl")
    vex.roll(1, 1)
    vex.open("Action Roll", action="wreck")
    with pytest.raises(Refused, match="still waiting"):
        vex.roll()


def test_a_player_cannot_give_answers_that_are_not_theirs(homebrew):
    evening = homebrew(CLIMB)
    ada = evening.seat("Ada")
    ada.open("Climb", steep=0, easy=9, drop=1, nonsense=True)
    assert (ada.input("Steep")["value"], ada.input("Steep")["decider"], ada.input("Steep")["editable"]) == (
        1,
        "GM",
        False,
    )
    assert ada.odds["Top"] == "1/6"
    ada.call("play", **ada._draft, realDice=True)
    assert evening.gm.question["input"]["prompt"] == "How steep?"
    evening.gm.answer(1)
    ada.answer([1, 1])
    assert evening.gm.question["input"]["prompt"] == "How far?"


def test_the_gm_sets_a_players_open_move(homebrew):
    evening = homebrew(CLIMB)
    ada, gm = evening.seat("Ada"), evening.gm
    draft = ada.open("Climb")["draft"]
    assert [each["actor"] for each in gm["board"]["drafts"]] == ["Ada"]
    gm.call("adjust", draft=draft, input="steep", value=3)
    assert ada.odds["Top"] == "1/36"
    assert ada.tap(steep=0)["inputs"][0]["value"] == 3
    gm.call("adjust", draft=draft, input="effort", value=0)
    assert ada.input("Effort")["value"] == 0
    ada.tap(effort=2)
    ada.roll(6, 5)
    assert ada.log[0]["rolls"][0]["total"] == "10" and gm["board"]["drafts"] == []


def test_the_gm_may_let_players_enter_what_is_said_aloud(homebrew):
    evening = homebrew(CLIMB)
    evening.gm.call("setting", setting="trust", value=True)
    ada = evening.seat("Ada")
    ada.open("Climb", steep=0)
    ada.roll(5, 4)
    assert ada.log[0]["rolls"][0]["outcome"] == "Top"


def test_a_usual_answer_is_not_asked_again_and_is_the_one_that_the_rules_know(homebrew):
    ada = homebrew(
        CLIMB.replace("    let easy", "      only gm sees grip\n    let easy"), "character: {Ada: {grip: 3}}"
    ).seat("Ada")
    ada._evening.gm.call("adjust", draft=ada.open("Climb")["draft"], input="steep", value=0)
    assert ada.input("Effort")["value"] == 1
    ada.roll(4, 4)
    # The total would tell her the hidden grip.
    assert [page.log[0]["rolls"][0]["total"] for page in (ada._evening.gm, ada)] == ["11", ""]


def test_an_optional_rule_is_a_toggle_with_its_cost_and_uses(homebrew):
    gm = homebrew(CLIMB).gm
    gm.open("Climb", "Ada")
    chalk = gm.input("Chalk")
    assert (chalk["place"], chalk["cost"]) == ("option", "Add 2 to sweat. 1 use left until the scene ends")
    gm.tap({chalk["id"]: True, gm.input("Bonus")["id"]: 1})
    assert gm.odds["Top"] == "5/12"
    gm.roll(6, 6)
    assert gm.field("Ada", "Sweat")["value"] == 2 and gm.field("Ada", "Chalk")["value"] == 1
    gm.call("period", period=gm["board"]["periods"][0]["id"])
    assert gm.field("Ada", "Chalk")["value"] == 0


@pytest.mark.parametrize("picked", [[], ["lamp"], ["rope", "lamp"]])
def test_picks_before_the_dice_are_in_the_form_and_none_spills_over(homebrew, picked):
    evening = homebrew(CLIMB)
    ada = evening.seat("Ada")
    ada.tap({ada.open("Pack")["inputs"][0]["id"]: picked})
    ada.roll(3, 3)
    assert evening.gm.question["rolls"][0]["total"] == str(6 + len(picked))
    assert evening.gm.question["forYou"]


def test_a_list_with_prices_is_asked_a_pick_at_a_time(homebrew):
    ada = homebrew(CLIMB).seat("Ada")
    ada.open("Shop")
    ada.roll()
    control = ada.question["input"]["control"]
    assert [(each["label"], each["badge"]) for each in control["choices"]] == [
        ("Bread.", "1 coins"),
        ("Boots.", "2 coins"),
    ]
    ada.answer("boots")
    assert [each["value"] for each in ada.question["input"]["control"]["choices"]] == ["bread"]
    ada.answer(None)
    assert ada.field("Ada", "Coins")["value"] == 1


@pytest.mark.parametrize("faces", [[7, 1], [1], [1, 2, 3], ["1", "2"], 3])
def test_wrong_real_dice_are_refused_and_the_move_waits_on(homebrew, faces):
    gm = homebrew(CLIMB).gm
    gm.open("Climb", "Ada")
    gm.call("play", **gm._draft, realDice=True)
    with pytest.raises(Refused, match="refused"):
        gm.answer(faces)
    assert gm.question["input"]["control"] == {
        "type": "dice", "count": 2, "die": "d6", "faces": [1, 2, 3, 4, 5, 6], "low": 1, "high": 6,
    }  # fmt: skip


def test_a_seat_plays_only_as_its_own_sheets(homebrew):
    evening = homebrew(CLIMB)
    ada = evening.seat("Ada")
    for move, actor in (("climb", "bo"), ("climb", None), ("weather", "ada"), ("weather", None)):
        with pytest.raises(Refused, match="not-allowed"):
            ada.call("play", draft=f"{move} {actor}", move=move, actor=actor, answers={})
    evening.gm.call("assign", sheet="bo", holder=evening.gm["board"]["seats"][0]["id"])
    assert ada.open("Climb", "Bo")["actor"] == "Bo"
    assert evening.gm["board"]["moves"] == ["weather"]


def test_an_open_move_follows_the_sheet(homebrew):
    evening = homebrew(CLIMB)
    ada = evening.seat("Ada")
    ada.open("Climb")
    evening.gm.set("Ada", "Grip", to=3)
    assert ada.odds["Top"] == "5/12"


def test_slow_odds_come_later_and_play_goes_on(homebrew, monkeypatch):
    monkeypatch.setattr(odds, "_QUICK_WORK", 1)
    evening = homebrew(CLIMB)
    ada = evening.seat("Ada")
    assert ada.open("Climb")["oddsPending"] and ada.tap(effort=3)["oddsPending"]
    assert len(evening.host.jobs) == 1
    evening.gm.call("note", text="Meanwhile")
    evening.host.finish_odds()
    assert ada.odds["Top"] == "5/12" and not ada.preview["oddsPending"]


def test_a_ten_line_homebrew_gets_stats_tracks_and_named_results(homebrew):
    rules = """
        sheet mouse:
          quiet: number -1..3
          fright: number 0..4
        move "Sneak":
          roll 2d6 + quiet
          on 7+: > Unseen.
          on 6-: add 1 to fright
    """
    pip = homebrew(rules, "mouse: {Pip: }").seat("Pip")
    assert (pip.field("Pip", "Fright")["look"], pip.field("Pip", "Quiet")["text"]) == ("boxes", "+0")
    pip.start(pip.field("Pip", "Quiet")["starts"][0])
    assert pip.odds == {"6 or less": "5/12", "7+": "7/12"}
    pip.roll(1, 2)
    roll = pip.log[0]["rolls"][0]
    assert (roll["total"], roll["outcome"], roll["tone"]) == ("3", "", "bad")


def test_the_log_opens_to_its_arithmetic_and_its_rule(blades):
    vex = blades.seat("Vex")
    vex.open("Action Roll", action="prowl", push=True)
    step = vex.roll(6, 2, 1)["step"]
    assert [die["dropped"] for die in vex.log[0]["rolls"][0]["dice"]] == [False, True, True]
    detail = vex.call("detail", step=step)
    assert [(each["label"], each["text"]) for each in detail["arithmetic"][0]["terms"]] == [
        ("Prowl", "2d"), ("Pushed", "+1d"), ("Dice", "6, 2, 1"), ("Kept", "6"),
    ]  # fmt: skip
    assert detail["rulings"] is None and vex.call("card", card=detail["card"])["title"] == "Action Roll"


def test_older_steps_are_fetched_a_page_at_a_time(homebrew):
    evening = homebrew(CLIMB)
    table = evening.table
    for number in range(65):
        table.note(str(number))
    evening.settle()
    log, more = list(evening.gm.log), evening.gm["log"]["more"]
    while more:
        entries, more = evening.gm.call("older", before=log[-1]["id"]).values()
        log += entries
    assert [int(each["lines"][0]["text"]) for each in log] == list(range(64, -1, -1))


def test_the_gm_overrules_rerolls_undoes_and_redoes(blades):
    vex, gm = blades.seat("Vex"), blades.gm
    vex.open("Action Roll", action="prowl", clock="Vault")
    vex.roll(1, 2)
    assert gm.call("ruling", question=gm.question["id"])["results"][-1]["label"] == "Critical"
    step = gm.call("overrule", question=gm.question["id"], result="success", because="it was cocked")["step"]
    assert (vex.log[0]["rolls"][0]["outcome"], vex.log[0]["because"]) == ("Success", "it was cocked")
    with pytest.raises(Refused, match="Only the GM can undo"):
        vex.call("undo", step=step)
    step = gm.call("reroll", step=step, dice=[0, 1], faces=[6, 6])["step"]
    assert [each["rolls"][0]["outcome"] for each in vex.log] == ["Critical"] and vex.sheet("Vault")["clock"][
        "value"
    ] == 3
    gm.call("undo", step=step)
    assert gm["board"]["redo"] == "Vex: Action Roll"
    undone = vex.sheet("Vault")["clock"]["value"]
    gm.call("redo")
    assert undone != vex.sheet("Vault")["clock"]["value"] == 3
    assert "Vex: Action Roll" in gm.call("recap", whole=False)["text"]


def test_loose_dice_and_notes_say_whose_they_are(blades):
    vex = blades.seat("Vex")
    vex.call("roll", dice="4d6kh3")
    vex.call("note", text="<b>We lie low</b>")
    assert [(each["actor"], each["title"]) for each in vex.log] == [("Vex", "Note"), ("Vex", "Roll 4d6kh3")]
    assert texts(vex.log[0]["lines"]) == ["<b>We lie low</b>"]
    assert [step.headline for step in blades.table.log()] == ["Note from Vex: <b>We lie low</b>", "Vex: Roll 4d6kh3"]
    assert sum(die["dropped"] for die in vex.log[1]["rolls"][0]["dice"]) == 1
    with pytest.raises(Refused, match="not dice"):
        vex.call("roll", dice="banana")


@pytest.mark.parametrize("game", shipped_games())
def test_every_shipped_game_plays_with_no_identifier_in_sight(write, game):
    """Each message is also held to the protocol as it arrives."""
    evening = Evening.of(game, example=os.path.exists(os.path.join(shipped_games()[game], "example.yaml")))
    player, gm = evening.guest(), evening.gm
    gm.checks = False

    def finish():
        for _ in range(60):
            if not gm["waiting"]:
                return
            page = player if any(each["forYou"] for each in player["waiting"]) else gm
            page.answer(any_answer(page.question["input"]))
        pytest.fail("The questions never end.")

    player.call("create", kind=player["join"]["kinds"][0]["kind"], name="Quill")
    finish()
    moves = [each for each in player["game"]["moves"] if each["id"] in player.sheet("Quill")["moves"]]
    played = 0
    for move in [each for each in moves if each["rolls"]][:5]:
        player.open(move["title"])
        player.tap({each["id"]: any_answer(each) for each in player.preview["inputs"] if each["missing"]})
        if not player.preview["refusal"]:
            player.roll()
            finish()
            played += bool(player.call("detail", step=player.log[0]["id"])["arithmetic"])
        assert player.call("card", card=move["card"])["title"] == move["title"]
    assert played and gm["notices"] == []
    assert [text for text in words_in([player.sheets, player.log, player.preview]) if "_" in text or "`" in text] == []


def words_in(data):
    if isinstance(data, dict):
        yield from (data[key] for key in ("label", "text", "title", "prompt", "brief", "about") if key in data)
    for each in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from words_in(each)


def test_a_question_gives_the_rating_beside_each_stat(blades):
    vex = blades.seat("Vex")
    vex.open("Action Roll")
    vex.roll()
    badges = {each["label"]: each["badge"] for each in vex.question["input"]["control"]["choices"]}
    assert (badges["Prowl"], badges["Hunt"]) == ("2", "0")


def test_the_log_joins_changes_that_go_the_same_way(homebrew):
    rules = """
        sheet character:
          coin: number = 5
        procedure pay(amount):
          subtract amount from coin
          > Paid.
        move "Haggle":
          do pay(1)
          do pay(2)
          do pay(-1)
    """
    ada = homebrew(rules).seat("Ada")
    ada.open("Haggle")
    ada.roll()
    assert [each["text"] for each in ada.log[0]["changes"]] == ["Coin 5 → 2", "Coin 2 → 3"]


SWITCHES = """
sheet character:
  luck: number = 3
  bold_now: number = 2
  sly_now: number = -1
show bold_now as "BOLD"
show bold as "BOLD"
show sly_now as "SLY"
show sly as "SLY"
roll risk(edge): total 2d6 + edge
to take +(amount): add amount to luck
move "Leap":
  ask way: one of bold, sly, usually bold "How?"
  roll risk(0)
optional rule "Lucky" before roll risk:
  cost: subtract 1 from luck
  > Fortune smiles.
  if luck > 1: take +1
# handout: A friend steadies you.
optional rule "Helped" before roll risk: take +2
# handout: hide
optional rule "Rope" before roll risk: take +1
# handout: hide
optional rule "Whisper" before roll risk: > The king is dead.
"""


def test_a_switch_says_what_its_rule_does_if_that_is_sure_and_open(homebrew):
    inputs = homebrew(SWITCHES).seat("Ada").open("Leap")["inputs"]
    assert {each["label"]: each["prompt"] for each in inputs if each["place"] == "option"} == {
        "Lucky": "Fortune smiles. If luck > 1: take +1.",
        "Helped": "A friend steadies you.",
        "Rope": "Take +1.",
        "Whisper": "",
    }


def test_a_word_that_reads_as_a_stat_has_that_stats_number(homebrew):
    way = homebrew(SWITCHES).seat("Ada").open("Leap")["inputs"][0]
    assert [(each["label"], each["badge"]) for each in way["control"]["choices"]] == [("BOLD", "2"), ("SLY", "−1")]


def test_a_question_that_a_refusal_points_to_is_offered(write):
    avon = Evening.of("dungeon-world-campaign").seat("Avon")
    preview = avon.open("Volley")
    (named,) = (each for each in preview["inputs"] if each["prompt"] and each["prompt"] in preview["refusal"])
    assert named["place"] == "main"
    assert avon.tap({named["id"]: True})["refusal"] == "" and avon.input(named["label"])["value"] is True
    assert avon.roll(1, 1)["step"]
