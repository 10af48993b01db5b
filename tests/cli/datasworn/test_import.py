import copy
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from movebook import lint, load
from support.command import movebook

SALTMARCH = json.loads((Path(__file__).parent / "saltmarch.json").read_text("utf-8"))
quick = settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.fixture
def package(write):
    return copy.deepcopy(SALTMARCH)


def marsh(package):
    return package["moves"]["marsh"]["contents"]


def imported(package, flags="-o out.rules"):
    Path("in.json").write_text(json.dumps(package), encoding="utf-8")
    return movebook(f"import datasworn in.json {flags}")


def play(move, rules="out.rules"):
    ran = movebook(f"run {rules} {move} --auto --format json")
    assert ran.code == 0, ran.text
    return ran.json


def test_the_rules_are_readable_formatted_and_lint_clean(package, snapshot):
    ran = imported(package)
    assert (ran.code, ran.err) == (0, "")
    assert ran.out + Path("out.rules").read_text("utf-8") == snapshot
    assert lint("out.rules") == []
    assert movebook("fmt out.rules --check").code == 0


@pytest.mark.parametrize(
    ("move", "totals", "outcomes"),
    [
        ("wade stat=guile --set guile=3 --dice 2,4,4", [5], ["strong_hit"]),
        ("wade stat=guile --set guile=3 --dice 2,4,5", [5], ["weak_hit"]),
        ("wade stat=grit --set guile=3 --dice 2,3,9", [3], ["miss"]),
        ("wade adds=9 --dice 6,10,9", [10], ["weak_hit"]),
        ("shiver --set warmth=3 --dice 1,1,1", [4], ["strong_hit"]),
        ("bail asset_hull=4 --dice 1,1,9", [5], ["weak_hit"]),
        ("bail stat=lowest_of_grit_and_guile --set grit=3 --set guile=2 --dice 1,1,9", [3], ["weak_hit"]),
        ("haggle stat=monster --dice 1,1,9", [5], ["weak_hit"]),
        ("landfall score=7 --dice 6,7", [7], ["weak_hit"]),
        ("oars --set renown_ticks=11 --dice 1,2", [2], ["weak_hit"]),
        ("reckon --set renown_ticks=40 --dice 9,9,1,1", [10, 0], ["strong_hit", "miss"]),
        ("'read the tide table' --dice 5", [5], ["5-6"]),
    ],
)
def test_each_kind_of_roll(package, move, totals, outcomes):
    imported(package)
    rolls = play(move)["rolls"]
    assert ([roll["total"] for roll in rolls], [roll["outcome"] for roll in rolls]) == (totals, outcomes)


def test_matching_challenge_dice_are_pointed_out(package):
    imported(package)
    assert "match" in movebook("run out.rules shiver --dice 1,7,7").out
    assert "match" not in movebook("run out.rules shiver --dice 1,7,8").out


def test_lists_to_choose_from_are_pick_lists(package):
    imported(package)
    assert play("fire --dice 6,1,1 --pick keep_watch")["picks"] == ["dry_off", "keep_watch"]
    assert play("fire --dice 6,1,10")["picks"] == ["dry_off"]
    assert len(play("fire one_more=yes --dice 6,1,10")["picks"]) == 2


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("You may choose two.\n\n* A\n* B\n* C", "choose up to 2:"),
        ("Choose one or more as fits.\n\n* A\n* B", "choose 1 or more:"),
        ("Choose as many as you like.\n\n1. A\n2. B\n3. C", "choose up to 3:"),
        ("Choose three.\n\n* A\n* B", "choose 2:"),
        ("Choose one below.\n\nBe quick.\n\n__Rest__\n\n* A\n\n__Work__\n\n* B", "- Work — B"),
        ("Choose one:\n\n* A\n\nOr a worse one:\n\n* B", "- Or a worse one — B"),
        ("Choose one.\n\n* Repeat: A\n* Repeat: B", "- [repeat_3] Repeat: B"),
        ("Choose a rank.\n\n* A\n* B", "> • B"),
        ("Choose one friend.\n\nThen do these.\n\n* A\n* B", "> • B"),
    ],
)
def test_ways_to_say_choose(package, text, line):
    package["moves"] = {"all": {"contents": {"a": {"name": "A", "roll_type": "no_roll", "text": text}}}}
    assert imported(package).code == 0
    assert line in map(str.strip, Path("out.rules").read_text("utf-8").split("\n"))
    assert lint("out.rules") == []


def test_version_0_0_10_keeps_tables_among_the_oracles(package):
    rows = [{"min": 1, "max": 3, "text": "Low"}, {"min": 4, "max": 6, "text": "High"}]
    table = {"_id": "salt/oracles/tide", "name": "Tide", "dice": "1d6", "rows": rows}
    package |= {"datasworn_version": "0.0.10", "oracles": {"a": {"collections": {"b": {"contents": {"c": table}}}}}}
    marsh(package)["tide"] |= {"oracles": ["salt/oracles/tide"], "text": "{{table:salt/oracles/tide}}"}
    imported(package)
    assert play("'read the tide table' --dice 4")["text"] == ["High"]
    del package["oracles"]
    assert "does not hold: Read the Tide" in imported(package, "-o bare.rules").out


def test_a_whole_number_may_have_a_point_and_an_author_no_name(package):
    imported(package)
    package["rules"]["condition_meters"]["warmth"]["max"] = 4.0
    package["authors"].append({"name": ""})
    imported(package, "-o again.rules")
    assert Path("again.rules").read_bytes() == Path("out.rules").read_bytes()


def test_a_table_with_a_gap_is_listed_and_reported(package):
    marsh(package)["tide"]["oracles"]["tide"]["rows"][0]["roll"]["max"] = 2
    assert "do not match their dice: Read the Tide" in imported(package).out
    assert play("'read the tide table'")["text"] == ["Roll 1d6.", "1-2: It is ebbing.", "5-6: It is rising."]


def test_an_expansion_runs_alone_or_on_its_base(package):
    imported(package)
    shiver = marsh(package)["shiver"]
    shiver["outcomes"]["miss"]["text"] = "On a __miss__, frostbite."
    expansion = {**package, "type": "expansion", "ruleset": "saltmarch", "title": "Winter", "rules": None}
    expansion["moves"] = {"cold": {"name": "Cold", "contents": {"shiver": shiver}}}
    assert "--extends" in imported(expansion, "-o alone.rules").out
    Path("more").mkdir()
    assert imported(expansion, "-o more/both.rules --extends out.rules").code == 0
    for rules in ("alone.rules", "more/both.rules"):
        assert lint(rules) == []
        assert play("shiver --dice 1,10,10", rules)["text"][-1] == "Frostbite."
    assert "Wade In" in load("more/both.rules").moves


@pytest.mark.parametrize(
    ("licence", "warning", "credit"),
    [
        ("https://creativecommons.org/licenses/by-nc-sa/4.0", "non-commercial use only", "CC BY-NC-SA 4.0"),
        (None, "gives no licence", "No licence is given"),
    ],
)
def test_the_terms_of_a_single_move_are_kept_and_warned_of(package, licence, warning, credit):
    marsh(package)["bail"]["_source"] = {"title": "Boats", "authors": [{"name": "A Guild"}], "license": licence}
    assert warning in imported(package).err
    assert any("Boats, by A Guild" in line and credit in line for line in load("out.rules").credits)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ('{"a": 1,\n "b": }', "in.json:2:7"),
        ("[1, 2]", "not a Datasworn package"),
        ('{"name": "a-node-package"}', "not a Datasworn package"),
        (json.dumps(SALTMARCH | {"datasworn_version": "0.3.0"}), "version 0.3.0"),
        (json.dumps(SALTMARCH | {"datasworn_version": "0.0.100"}), "version 0.0.100"),
        (json.dumps(SALTMARCH | {"moves": {}}), "no moves"),
        (json.dumps(SALTMARCH | {"moves": []}), "`moves` should be an object"),
        (json.dumps(SALTMARCH).replace("no_roll", "coin"), "`moves.marsh.contents.tide.roll_type` should be one of"),
        (json.dumps(SALTMARCH).replace("you are across.", "x" * 10_001), "would not run"),
        ("[" * 100_000, "nesting"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_else_is_refused_and_nothing_is_written(write, text, cause):
    ran = movebook(f"import datasworn {write(text, 'in.json')} -o out.rules")
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err
    assert [path.name for path in Path().iterdir()] == ["in.json"]


def test_a_file_is_replaced_only_when_asked(package, write):
    write("mine", "out.rules")
    assert "--force" in imported(package).err
    assert Path("out.rules").read_text() == "mine"
    assert imported(package, "-o out.rules --force").code == 0
    assert load("out.rules").name == "Saltmarch"
    assert "folder does not exist" in imported(package, "-o no/out.rules").err
    assert "ends in .rules" in imported(package, "-o in.json --force").err


def test_text_stays_text(package):
    text = '{grit} {{x}} # "q"'
    marsh(package)["shiver"] |= {
        "name": 'A":\nmove "B',
        "text": f"{text}\nset grit to 5\n\nChoose one.\n\n* [a] {text}",
    }
    imported(package)
    assert "A': move 'B" in load("out.rules").moves
    result = play("amoveb --dice 1,1,1")
    assert result["text"][0] == f"{text} set grit to 5"
    assert result["sheets"]["you"]["grit"] == 1
    assert f"[a] {text}" in movebook("run out.rules amoveb --dice 1,1,1 --auto").out


def _paths(data, path=()):
    members = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in members:
        yield (*path, key), value
        yield from _paths(value, (*path, key))


def _changed(path, value):
    package = holder = copy.deepcopy(SALTMARCH)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return package


_FREE = ("name", "text", "title", "description", "label", "stat", "control", "url", "license")
_AWKWARD = [*'"“”«»{}[]#>-:*\\\n\r\t\x00\x1b\u2028\u202e\ud800 é火', "if", "d6", "7", "When ", "{{", "action", "none"]


@quick
@given(st.lists(st.sampled_from(_AWKWARD), min_size=1, max_size=8).map("".join))
def test_any_text_anywhere_gives_rules_that_run(write, text):
    package = copy.deepcopy(SALTMARCH)
    for _, holder in [((), package), *_paths(package)]:
        if isinstance(holder, dict):
            holder |= {key: text + holder[key] for key in _FREE if isinstance(holder.get(key), str)}
    ran = imported(package, "-o out.rules --force")
    assert ran.code == 0, ran.err
    assert len(load("out.rules").moves) == 10


@quick
@given(st.sampled_from([path for path, _ in _paths(SALTMARCH)]), st.sampled_from([None, 3, -1.5, "", "x", [], [1], {}]))
def test_a_value_of_the_wrong_shape_is_named_or_harmless(write, path, value):
    ran = imported(_changed(path, value), "-o out.rules --force")
    assert ran.code == 0 or ("in.json" in ran.err and "would not run" not in ran.err), ran.err


def test_a_base_named_without_its_ending_is_found_from_another_folder(package):
    imported(package)
    Path("more").mkdir()
    assert imported(package, "-o more/both.rules --extends out").code == 0
    assert 'extends "../out.rules"' in Path("more/both.rules").read_text("utf-8")
