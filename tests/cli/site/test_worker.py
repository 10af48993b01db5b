"""The hub as a site's worker hosts it, and the cache that it is given, here in CPython."""

import json
import os
import pickle
from pathlib import Path

import pytest

from movebook import Table, load
from movebook.cli.site import worker
from movebook.interpreter.load import cache, cache_copy
from movebook.interpreter.service.ruleset import program_of

SLOW = """
    sheet hero:
      luck: number 0 to 9

    move "Avalanche":
      roll 30d12kh15 + 20d10kl9
      on 170+: > It stops.
      on 169-: > It does not.
"""


def turn(**event):
    outcome = json.loads(worker.turn(json.dumps(event)))
    return outcome | {"sent": [json.loads(text) for text in outcome["sent"]]}


def hello(table=None):
    return turn(type="hello", request={"id": "hello", "method": "hello"}, table=table)


def ask(method, **params):
    return turn(type="message", text=json.dumps({"id": f"{method} {params}"[:60], "method": method, "params": params}))


@pytest.fixture
def table(write):
    write(SLOW)
    Table.create("friday.yaml", "a.rules").add("hero", "Ida")
    return "friday.yaml"


def test_it_comes_back_to_its_table_which_nobody_can_join(table):
    assert hello("gone.yaml")["table"] is None
    outcome = hello(table)
    view = outcome["sent"][0]
    assert (outcome["table"], view["you"]["role"], view["board"]["invite"]) == (table, "gm", None)
    assert ask("closeTable")["table"] is None


def test_slow_odds_are_sent_out_and_a_failed_worker_is_sent_the_rules_again(table):
    hello(table)
    outcome = ask("preview", draft="1", move="avalanche", actor="ida", answers={})
    assert outcome["sent"][-1]["result"]["oddsPending"]
    [errand] = outcome["errands"]
    failed = turn(type="errand", id=errand["id"], reply="")["sent"][0]["preview"]
    assert failed["oddsNotes"] == ["The odds of this move could not be worked out."]

    ask("set", field=hello(table)["sent"][0]["sheets"]["added"][0]["sections"][0]["fields"][0]["id"], value=1, was=0)
    [errand] = ask("preview", draft="2", move="avalanche", actor="ida", answers={})["errands"]
    reply = getattr(worker, errand["function"])(errand["request"])
    odds = turn(type="errand", id=errand["id"], reply=reply)["sent"][0]["preview"]["odds"]
    assert sum(each["chance"] for each in odds["outcomes"]) == pytest.approx(1)


def test_a_shared_rule_shows_what_it_adds_and_changes(write):
    text = 'extends "city-of-mist"\nmove "Brood":\n  > You brood.\namend move "Convince":\n  > Politely.\n'
    found = json.loads(worker.shared_rule(json.dumps(["shared.rules", text])))
    assert [id for group in found["groups"] for id in group["cards"]] == ["move-brood", "move-convince"]
    broken = json.loads(worker.shared_rule(json.dumps(["shared.rules", 'extends "theirs.rules"'])))
    assert "theirs.rules" in broken["mistakes"]
    assert os.listdir() == []


def test_a_copy_of_the_cache_serves_the_same_rules_in_another_folder(write, tmp_path, monkeypatch):
    here, there = tmp_path / "first-home", tmp_path / "a-second-and-longer-home"
    for home in (here, there):
        write(SLOW, home / "a.rules")
    monkeypatch.setenv("MOVEBOOK_CACHE", str(here / "cache"))
    load(here / "a.rules")
    for name, data in cache_copy.copied(str(here), str(there)).items():
        assert here.name.encode() not in data
        pickle.loads(data.partition(b"\n")[2] if name.endswith(".lark") else data)
        os.makedirs("copy", exist_ok=True)
        Path("copy", name).write_bytes(data)
    monkeypatch.setenv("MOVEBOOK_CACHE", str(there / "cache"))
    cache_copy.take_in("copy")
    monkeypatch.setattr(cache, "keep", lambda *entry: pytest.fail("The copy was not used."))
    assert [file.path for file in program_of(load(there / "a.rules")).book.files.values()] == [str(there / "a.rules")]
