import os

import pytest

from movebook import Table
from movebook.grammar import limits
from support.pages import Evening, Refused

CLASSES = """
    roles gm
    sheet character:
      bold: number -1..2
      sharp: number -1..2
    playbook "Smuggler":
      > You get things past people.
      at creation:
        assign 2, -1 to bold, sharp
        choose 1 ability
      ability "Sea Legs":
        > No deck can throw you.
      ability "Honest Face":
        > Nobody doubts you.
    # handout: hide
    playbook "Villain":
      > The GM's own.
"""


def free_names(page):
    return [each["name"] for each in page["join"]["characters"] if not each["taken"]]


def test_a_guest_sees_only_who_is_free(blades):
    guest = blades.guest()
    blades.gm.call("note", text="A note")
    assert free_names(guest) == ["Vex", "Moth", "Ash"]
    assert (guest.sheets, guest.log, guest["board"]) == ({}, [], None)
    with pytest.raises(Refused, match="Take a seat first"):
        guest.call("note", text="Hello")


def test_of_two_who_take_one_character_the_first_has_it(blades):
    first, second = blades.guest(), blades.guest()
    first.call("take", sheet="vex")
    with pytest.raises(Refused, match="not free any more"):
        second.call("take", sheet="vex")
    assert first["you"] == {"role": "player", "name": "Vex", "sheet": "vex"}
    assert free_names(second) == ["Moth", "Ash"]
    assert [(seat["name"], seat["online"]) for seat in blades.gm["board"]["seats"]] == [("Vex", True)]
    first.drop()
    assert not blades.gm["board"]["seats"][0]["online"]


@pytest.mark.parametrize("token", ["", "wrong", "é" * 22])
def test_a_wrong_token_gets_nothing(blades, token):
    page = blades.page()
    with pytest.raises(Refused, match="bad-token"):
        page.call("hello", token=token)
    assert page.is_closed and len(page.received) == 1


def test_nothing_is_done_or_sent_before_hello(blades):
    idle, hasty = blades.page(), blades.page()
    with pytest.raises(Refused, match="bad-token"):
        hasty.call("take", sheet="vex")
    blades.gm.call("note", text="A note")
    assert idle.received == [] and hasty.is_closed


def test_links_and_seats_outlast_a_restart(blades):
    vex = blades.seat("Vex")
    again = blades.restarted()
    assert (again.hub.gm_token, again.hub.join_token) == (blades.hub.gm_token, blades.hub.join_token)
    assert again.page(vex.token)["you"]["name"] == "Vex"
    assert not any(token in name or token in open(name).read() for name in os.listdir() for token in (vex.token,))  # noqa: SIM115


@pytest.mark.parametrize("kept", ["{", "[]", '{"gm": "", "seats": []}', '{"seats": [{"sheet": 1, "name": 2}]}'])
def test_damaged_seats_give_new_tokens(blades, kept):
    blades.host.keep("friday.yaml", "seats", kept)
    again = blades.restarted()
    assert len(again.hub.gm_token) == 22 and again.gm["board"]["seats"] == []


def test_the_gm_frees_a_seat(blades):
    vex = blades.seat("Vex")
    blades.gm.call("freeSeat", seat=blades.gm["board"]["seats"][0]["id"])
    assert vex.is_closed and vex.replies[None]["error"]["code"] == "bad-token"
    with pytest.raises(Refused, match="bad-token"):
        blades.restarted().page(vex.token)
    assert "Vex" in free_names(blades.guest())


def settle_claim(gm, label):
    gm.call("resolve", action=next(each["id"] for each in gm["notices"][0]["actions"] if each["label"] == label))


def test_a_phone_that_has_lost_its_token_gets_its_seat_back_from_the_gm(blades):
    old, new = blades.seat("Vex"), blades.guest()
    blades.gm.call("assign", sheet="moth", holder=blades.gm["board"]["seats"][0]["id"])
    new.call("claim", sheet="vex")
    assert (new["join"]["askedFor"], new.sheets, new.log, old["notices"]) == ("Vex", {}, [], [])
    with pytest.raises(Refused, match="Take a seat first"):
        new.call("note", text="Hello")
    with pytest.raises(Refused, match="asked for Vex already"):
        blades.guest().call("claim", sheet="vex")

    evening = blades.restarted()
    old, new = evening.page(old.token), evening.page(new.token)
    settle_claim(evening.gm, "Yes, let them in")
    assert new["you"]["name"] == "Vex" and new.sheet("Moth")["mine"] and old.is_closed
    assert evening.gm["notices"] == [] and evening.restarted().page(new.token)["you"]["name"] == "Vex"
    with pytest.raises(Refused, match="bad-token"):
        evening.page(old.token)


@pytest.mark.parametrize("ending", ["no", "withdraw", "take", "renewLink", "leave"])
def test_a_claim_that_has_ended_opens_nothing(blades, ending):
    old, new, gm = blades.seat("Vex"), blades.guest(), blades.gm
    token, admit = new.call("claim", sheet="vex")["token"], gm["notices"][0]["actions"][0]["id"]
    if ending == "no":
        settle_claim(gm, "No")
    else:
        page = {"renewLink": gm, "leave": old}.get(ending, new)
        page.call(ending, **({"sheet": "moth"} if ending == "take" else {}))
    assert gm["notices"] == [] and not old.is_closed
    with pytest.raises(Refused, match="bad-token"):
        blades.page(token)
    if ending != "leave":
        blades.guest().call("claim", sheet="vex")
    with pytest.raises(Refused, match="stopped asking"):
        gm.call("resolve", action=admit)


def test_a_seat_can_be_asked_for_while_its_character_is_made_and_not_at_a_closed_table(homebrew):
    evening = homebrew(CLASSES, "")
    evening.guest().call("create", kind="character", name="Wren")
    evening.gm.call("setting", setting="open", value=False)
    with pytest.raises(Refused, match="stale"):
        evening.guest().call("claim", sheet="wren")
    evening.gm.call("setting", setting="open", value=True)
    (new := evening.guest()).call("claim", sheet="wren")
    settle_claim(evening.gm, "Yes, let them in")
    assert new.question["title"] == "Making Wren"


def test_a_new_link_turns_out_guests_and_keeps_seats(blades):
    vex, guest = blades.seat("Vex"), blades.guest()
    blades.gm.call("renewLink")
    assert guest.is_closed and not vex.is_closed
    assert blades.gm["board"]["invite"]["link"].endswith(blades.hub.join_token)
    with pytest.raises(Refused, match="bad-token"):
        blades.page(guest.token)


def test_leaving_frees_the_character_and_spends_the_token(blades):
    vex = blades.seat("Vex")
    old = vex.token
    vex.call("leave")
    assert vex["you"]["role"] == "guest" and "Vex" in free_names(vex) and vex.sheets == {}
    with pytest.raises(Refused, match="bad-token"):
        blades.page(old)


def test_a_closed_table_takes_no_one(blades):
    blades.gm.call("setting", setting="open", value=False)
    guest = blades.guest()
    assert guest["join"] == {"characters": [], "kinds": [], "askedFor": ""}
    for method, params in (("take", {"sheet": "vex"}), ("create", {"kind": "character", "name": "Wren"})):
        with pytest.raises(Refused, match="closed to newcomers"):
            guest.call(method, **params)


def test_seats_are_limited(blades, monkeypatch):
    monkeypatch.setattr(limits, "SEATS", 1)
    blades.seat("Vex")
    with pytest.raises(Refused, match="at most 1 seats"):
        blades.seat("Moth")


def test_a_seat_follows_a_rename_made_elsewhere_and_its_undo(blades):
    vex = blades.seat("Vex")
    blades.table.rename("Vex", "Vixen")
    blades.settle()
    assert vex["you"] == {"role": "player", "name": "Vixen", "sheet": "vixen"}
    blades.table.undo()
    assert blades.restarted().page(vex.token)["you"]["name"] == "Vex"


def test_a_player_whose_character_retires_chooses_again(blades):
    vex = blades.seat("Vex")
    token = vex.token
    blades.gm.call("retire", sheet="vex")
    assert free_names(vex) == ["Moth", "Ash"] and vex.sheets == {}
    assert vex.call("take", sheet="moth") == {"token": token}


def test_making_a_character_survives_a_restart(homebrew):
    evening = homebrew(CLASSES, "")
    wren = evening.guest()
    wren.call("create", kind="character", name="  Wren ")
    assert (wren["you"]["sheet"], wren["join"], wren.question["title"]) == (None, None, "Making Wren")
    assert [each["label"] for each in wren.question["input"]["control"]["choices"]] == ["Smuggler"]
    assert evening.gm.question["status"] == "Waiting for Wren"
    with pytest.raises(Refused, match="cannot be used here"):
        evening.guest().call("create", kind="character", name="wren")
    wren.answer("Smuggler")

    wren = evening.restarted().page(wren.token)
    wren.answer("-1")
    first = wren.question["input"]["control"]["choices"][0]
    assert (first["label"], first["about"]) == ("Sea Legs", "No deck can throw you.")
    wren.answer(first["value"])
    assert wren["you"]["sheet"] == "wren" and wren.field("Wren", "Sharp")["value"] == 2
    assert [each["title"] for each in wren.sheet("Wren")["abilities"]] == ["Sea Legs"]


def test_an_answer_can_be_taken_back_while_a_character_is_made(homebrew):
    wren = homebrew(CLASSES.replace("choose 1 ability", "choose 1 ability\n        ask look: text")).guest()
    wren.call("create", kind="character", name="Wren")
    assert not wren.question["canGoBack"]
    prompts = []
    for value in ("Smuggler", "2", "Sea Legs"):
        prompts.append(wren.question["input"]["prompt"])
        wren.answer(value)
    for prompt in prompts[:0:-1]:
        assert wren.call("back", question=wren.question["id"])["notes"] == []
        assert [each["input"]["prompt"] for each in wren["waiting"]] == [prompt]
    for value in ("-1", "Honest Face", "tall"):
        wren.answer(value)
    assert wren.field("Wren", "Bold")["value"] == -1
    assert [each["title"] for each in wren.sheet("Wren")["abilities"]] == ["Honest Face"]


def test_giving_up_a_new_character_goes_back_to_joining(homebrew):
    wren = homebrew(CLASSES).guest()
    wren.call("create", kind="character", name="Wren")
    wren.call("abandon", question=wren.question["id"])
    assert free_names(wren) == ["Ada", "Bo"] and wren["waiting"] == []


@pytest.mark.parametrize("name", ["GM", " gm ", "Everyone", "you", "vex", "Vault", "", "x" * 61])
def test_no_character_is_named_after_a_role_or_another_sheet(blades, name):
    with pytest.raises(Refused, match="refused"):
        blades.guest().call("create", kind="character", name=name)
    assert blades.gm.log == []


def test_a_newcomer_cannot_be_a_copy_of_a_ready_made(homebrew):
    evening = homebrew('sheet character:\n  hurt: number\nready-made character "Ogre" with hurt = 1')
    evening.gm.call("addSheet", kind="character", name="Ogre", values={})
    assert free_names(evening.guest()) == ["Ada", "Bo"]
    with pytest.raises(Refused, match="cannot be used here"):
        evening.guest().call("create", kind="character", name="ogre 2")


def test_a_sheet_named_after_a_role_cannot_be_taken(homebrew):
    evening = homebrew(CLASSES, "character: {GM: , Ada: , Baron: {playbook: Villain}}")
    assert free_names(evening.guest()) == ["Ada"]
    with pytest.raises(Refused, match="cannot be a player’s"):
        evening.gm.call("assign", sheet="gm", holder="free")


def test_someone_whom_a_move_brings_in_is_the_gms(homebrew):
    evening = homebrew('sheet character:\n  hurt: number\nmove "Hit":\n  ask foe: character\n  add 1 to foe.hurt')
    ada = evening.seat("Ada")
    ada.open("Hit", foe="Troll")
    ada.roll()
    assert evening.gm.sheet("Troll")["holderLabel"] == "The GM" and free_names(evening.guest()) == ["Bo"]


def test_the_lobby_offers_the_folders_tables_and_every_game(write):
    Table.create("old-town.yaml", "city-of-mist", example=True)
    write("name: not a table\n", "other.yaml")
    write("rules: [\n", "broken.yaml")
    write('ruleset "Our Rules"\nextends "blades-in-the-dark"\n', "ours.rules")
    lobby = Evening().gm["lobby"]
    assert [(each["name"], each["game"], bool(each["problem"])) for each in lobby["tables"]] == [
        ("Broken", "", True),
        ("Old town", "City of Mist", False),
    ]
    assert lobby["games"][0]["group"] == "Campaigns"
    ours = next(each for each in lobby["games"] if each["name"] == "Our Rules")
    assert (ours["group"], ours["hasExample"]) == ("Your own rules", True)


def test_a_new_table_stays_in_the_folder_and_is_made_once(write):
    evening = Evening()
    for _ in range(2):
        evening.gm.call("newTable", id="same", game="blades-in-the-dark", name="../Friday's Crew", example=True)
    assert [name for name in os.listdir() if name.endswith(".yaml")] == ["fridays-crew.yaml"]
    assert evening.gm["lobby"] is None and evening.gm.sheet("Vex")
    for method, params in (
        ("newTable", {"game": "plain-2d6", "name": "fridays crew", "example": False}),
        ("newTable", {"game": "../elsewhere.rules", "name": "b", "example": False}),
        ("newTable", {"game": "plain-2d6", "name": "...", "example": False}),
        ("openTable", {"table": "../fridays-crew.yaml"}),
    ):
        with pytest.raises(Refused):
            evening.gm.call(method, **params)


def test_a_seat_waits_while_another_table_is_open(write):
    evening = Evening()
    evening.gm.call("newTable", game="blades-in-the-dark", name="One", example=True)
    token = evening.seat("Vex").token

    evening = evening.restarted()
    vex = evening.page(token)
    evening.gm.call("newTable", game="blades-in-the-dark", name="Two", example=True)
    assert (vex["game"], vex["lobby"], vex.sheets) == (None, None, {})
    with pytest.raises(Refused, match="not open"):
        vex.call("take", sheet="moth")
    evening.gm.call("openTable", table="one.yaml")
    assert vex["you"]["name"] == "Vex" and vex.sheet("Vex")["mine"]


def test_the_table_that_was_open_comes_back_after_a_restart(write):
    evening = Evening()
    evening.gm.call("newTable", game="plain-2d6", name="One", example=False)
    evening = evening.restarted()
    assert evening.gm["game"]["table"] == "One" and evening.guest()["join"]
    os.rename("one.yaml", "away")
    assert evening.restarted().gm["lobby"]
    os.rename("away", "one.yaml")
    evening.gm.call("closeTable")
    assert evening.restarted().gm["lobby"]


def test_a_named_table_is_the_only_one(blades):
    with pytest.raises(Refused, match="this table alone"):
        blades.gm.call("closeTable")
