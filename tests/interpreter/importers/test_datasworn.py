"""Every sentence of a package is shown on its own results and no others, or is in the report."""

import json
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from movebook import load
from movebook.interpreter.importers.datasworn import import_datasworn
from movebook.interpreter.importers.datasworn.results import Reason
from support.command import movebook

pytestmark = pytest.mark.usefixtures("write")

BANDS = ("strong_hit", "weak_hit", "miss")
# Equal challenge dice never give a weak hit.
DICE = {
    "strong_hit": [6, 1, 2],
    "strong_hit match": [6, 2, 2],
    "weak_hit": [6, 1, 9],
    "miss": [1, 9, 10],
    "miss match": [1, 9, 9],
}
PLAIN = ["On a strong hit, you drink.", "On a weak hit, it is salt.", "On a miss, it is dry."]


def package(move):
    contents = {"dig": {"name": "Dig", "trigger": {"text": "When you dig..."}, **move}}
    return json.dumps({"datasworn_version": "0.2.0", "type": "ruleset", "moves": {"all": {"contents": contents}}})


def imported(move):
    result = import_datasworn(package(move).encode(), "in.json", "out.rules")
    Path("out.rules").write_text(result.text, "utf-8")
    return load("out.rules"), {remark.sentence: remark.reason for remark in result.remarks}


def played(text, outcomes=PLAIN):
    """What each result says, and the reason for each sentence in the report."""
    texts = {band: {"text": outcome} for band, outcome in zip(BANDS, outcomes, strict=True)}
    rules, report = imported({"roll_type": "action_roll", "text": f"When you dig, roll. {text}", "outcomes": texts})
    return {result: " ".join(rules.run("dig", dice=dice, auto=True).text) for result, dice in DICE.items()}, report


def showing(words, said):
    return [result for result, text in said.items() if words in text]


@pytest.mark.parametrize(
    ("sentence", "results", "reason"),
    [
        ("On a __hit__, you find gold.", ["strong_hit", "strong_hit match", "weak_hit"], None),
        ("On a weak hit or a miss, you lose gold.", ["weak_hit", "miss", "miss match"], None),
        ("Weak hit: lose gold.", ["weak_hit"], None),
        ("On a hit with a match, you find gold.", ["strong_hit match"], None),
        ("If you are alone and rolled a miss with a match, lose gold.", ["miss match"], None),
        ("On a match, there is gold.", ["strong_hit match", "miss match"], Reason.BY_POSITION),
        ("On a miss without a match, keep your gold.", ["miss", "miss match"], Reason.UNCHECKED),
        ("On a weak hit, rest; on a miss, lose gold.", ["weak_hit"], Reason.UNCHECKED),
        ("Someone hears of your gold.", [], Reason.UNPLACED),
    ],
)
def test_a_sentence_that_the_outcomes_lack(sentence, results, reason):
    said, report = played("\n\n".join([*PLAIN, sentence]))
    assert (showing("gold", said), list(report.values())) == (results, [reason] if reason else [])


def test_a_sentence_that_may_be_reworded_is_not_said_twice():
    said, report = played(" ".join(["On a strong hit, drink up.", *PLAIN[1:]]))
    assert (said["strong_hit"], report) == ("Roll. You drink.", {"On a strong hit, drink up.": Reason.REWORDED})


def test_take_both_is_not_put_before_an_outcome_that_spells_both_out():
    weak = "On a weak hit, choose one.\n\n* Drink\n* Rest"
    outcomes = ["On a strong hit, drink. Rest.", weak, PLAIN[2]]
    said, report = played(f"On a strong hit, take both. {weak}\n\n{PLAIN[2]}", outcomes)
    assert (said["strong_hit"], list(report.values())) == ("Roll. Drink. Rest.", [Reason.REWORDED])


def test_the_results_of_a_second_roll_stay_with_the_first():
    strong = f"{PLAIN[0]} Roll again. On a miss, you spill it."
    said, report = played("\n\n".join([strong, *PLAIN[1:]]), [strong, *PLAIN[1:]])
    assert showing("spill", said) == ["strong_hit", "strong_hit match"]
    assert report == {"On a miss, you spill it.": Reason.UNCHECKED}


def test_results_in_another_language_are_not_shown_before_the_roll():
    outcomes = ["Succès fort : tu bois.", "Succès faible : du sel.", "Échec : rien."]
    said, report = played("\n\n".join(outcomes), outcomes)
    assert (said["weak_hit"], report) == ("Roll. Succès faible : du sel.", {})


@pytest.mark.parametrize(
    ("strong", "picks", "reasons"),
    [
        ("choose one. On a match, you may flee instead.", [1, 1], [Reason.CHANGES_A_PICK]),
        ("choose one. On a match, choose two.", [1, 1], [Reason.CHANGES_A_PICK]),
        ("you drink. On a match, choose one.", [0, 1], []),
    ],
)
def test_a_list_goes_with_the_order_to_choose(strong, picks, reasons):
    outcomes = [f"On a strong hit, {strong}\n\n* Rest: Sleep.\n* Eat: Dine.", *PLAIN[1:]]
    assert list(played("\n\n".join(outcomes), outcomes)[1].values()) == reasons
    rules = load("out.rules")
    assert [len(rules.run("dig", dice=dice, auto=True).picks) for dice in ([6, 1, 2], [6, 2, 2])] == picks


def oracle(sides, **more):
    return {"a": {"dice": f"1d{sides}", "rows": [{"roll": {"min": 1, "max": sides}, "text": "Yes"}], **more}}


TWIST = "On a match, there is a twist."


@pytest.mark.parametrize(("in_text", "in_oracle"), [(TWIST, ""), ("", TWIST), (TWIST, TWIST)])
def test_an_oracle_matches_on_doubles(in_text, in_oracle):
    move = {"roll_type": "no_roll", "text": f"Ask.\n\n{in_text}", "oracles": oracle(100, match={"text": in_oracle})}
    rules, report = imported(move)
    said = {face: list(rules.run("dig table", dice=[face]).text) for face in range(1, 101)}
    assert [face for face in said if said[face] != ["Yes"]] == [11, 22, 33, 44, 55, 66, 77, 88, 99, 100]
    assert (said[100], list(rules.run("dig").text), report) == (["Yes", TWIST], ["Ask."], {})


def test_the_command_reports_what_a_table_cannot_use(write):
    table = oracle(6, match={"text": TWIST}, summary="For dry days.")
    write(package({"roll_type": "no_roll", "text": "Ask.", "oracles": table}), "in.json")
    report = movebook("import datasworn in.json -o out.rules").out
    assert f"{Reason.UNCHECKED}\n  - Dig: {TWIST}" in report
    assert f"{Reason.UNPLACED}\n  - Dig: For dry days." in report


LEADS = {
    "On a __strong hit__,": ["strong_hit", "strong_hit match"],
    "On a __weak hit__,": ["weak_hit"],
    "On a __miss__,": ["miss", "miss match"],
    "On a hit,": ["strong_hit", "strong_hit match", "weak_hit"],
    "On a weak hit or miss,": ["weak_hit", "miss", "miss match"],
    "On a __strong hit with a match__,": ["strong_hit match"],
    "On a miss with a match,": ["miss match"],
}
FATES = ("kept", "kept", "omitted", "reworded")


class Passage(NamedTuple):
    """A lead and its sentences. `fates` says what the outcomes do with each, and `gap` is what comes before it."""

    lead: str
    fates: list[str]
    gap: str


passages = st.builds(
    Passage,
    st.sampled_from(list(LEADS)),
    st.lists(st.sampled_from(FATES), min_size=1, max_size=3),
    st.sampled_from([" ", "\n\n", "\n\n* "]),
)


@settings(max_examples=50, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(passages, max_size=5), st.permutations(range(3)), st.booleans())
def test_every_sentence_is_on_its_results_or_in_the_report(more, order, has_footnote):
    whole = [*(Passage(list(LEADS)[place], ["kept"], "\n\n") for place in order), *more]
    text, outcomes, meant = "", dict.fromkeys(BANDS, ""), {}
    for number, (lead, fates, gap) in enumerate(whole):
        marks = [f"mark{number}x{place}" for place in range(len(fates))]
        text += f"{gap}{lead} " + " ".join(f"Gain {mark}." for mark in marks)
        meant |= dict.fromkeys(marks, LEADS[lead])
        kept = [
            f"{'Gain' if fate == 'kept' else 'Take'} {mark}."
            for mark, fate in zip(marks, fates, strict=True)
            if fate != "omitted"
        ]
        for band in {result.split()[0] for result in LEADS[lead]} if kept else ():
            outcomes[band] += f"{lead} {' '.join(kept)}\n\n"
    if has_footnote:
        text, meant["footnote"] = f"{text}\n\nMind the footnote.", list(DICE)
    said, report = played(text, outcomes.values())
    for mark, results in meant.items():
        assert all(text.count(mark) <= 1 for text in said.values())
        assert set(showing(mark, said)) <= set(results)
        assert showing(mark, said) == results or any(mark in sentence for sentence in report)
    if all(passage.fates == ["kept"] for passage in whole) and not has_footnote:
        assert report == {}
