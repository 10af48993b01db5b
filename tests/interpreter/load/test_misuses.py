"""Each misuse of a phrase, a bonus, a table and their like gets one error, on its own line, that says what to do."""

import pytest

from movebook import MovebookError, load
from movebook.interpreter.check.lint import lint_rules

GAME = """\
roles gm
periods scene
sheet character:
  bold: number
  xp: number 0..6
  notes: many text
  themes: many theme
  trust: number for each character
  let armour = 1
sheet theme:
  marks: number
default roll basic(bonus):
  let thrown = 2d6
  total thrown + bonus
  band miss 6-
  band hit 7+
roll oracle(odds):
  no bonuses
  total d100 - odds
to take (amount) forward: add amount to the roll
to mark xp: add 1 to xp
table "Weather":
  - Fog
  - Rain
move "Act":
  roll + bold
  roll oracle(1)
"""

# The last line of each is the one at fault.
MISUSES = {
    'ability "Aura": rule before roll basic for everyone: mark xp': "Write `for every character`",
    'move "A": add new theme "Fire"': 'Write `add new "Fire" to themes`',
    'move "A": add new charater "Ash"': "Did you mean `character`?",
    'move "A": add new character "Ash" with bould = 1': "Did you mean `bold`?",
    'move "A": repeat "two" times: mark xp': "a number",
    'ability "Keen": > Sharp.\nmove "A": > {text of "Kean"}': 'Did you mean "Keen"?',
    'group "Kin"\nability "Elf": > Tall.\nmove "A": > {you.kinn}': "Did you mean `kin`?",
    'ability "Elf": > Tall.\nmove "A": > {abilities.text}': "Name the sheet and the group",
    'ability "Aura": rule before roll basic for every character for those who face it: mark xp': "Leave out `every`",
    "to keep watch: stop": "the language's own `keep`",
    "to ally chooses (some) from gifts: stop": "never as this phrase",
    "to ally offers (some) from gifts as deal: stop": "never as this phrase",
    "to roll damage: stop": "the language's own `roll`",
    "to give (what) to (whom): stop": "the language's own `give`",
    "to (who) falls: stop": "starts with its verb",
    "to suffer (how much) harm: stop": "one name in round brackets",
    "to mark xp: stop": "already a phrase `mark xp`",
    "replace to mark px: stop": "Did you mean `mark xp`?",
    'to pay (a) now: stop\nto pay 1 (b): stop\nlet now = 1\nmove "A": pay 1 now': "`pay (a) now` or `pay 1 (b)`",
    'to owe (a) (b): stop\nmove "A": owe 1 - 2 - 3': "Put brackets",
    'optional rule "Gambit" before roll basic: take 1 forward\nlet a = used("Gambt")': "Did you mean `Gambit`",
    'rule "Gambit" before roll basic: take 1 forward\nlet a = used("Gambit")': "not optional",
    "let a = used(bold)": "title in quotes",
    'move "A": mark px': "nearly the phrase `mark xp`",
    'move "A": take 1 foward': "`take (amount) forward`",
    'to learn: if miss: mark xp\nmove "A": learn': "none has been made here",
    'private let toll = 1\nmove "A": > {tol}': "Did you mean `toll`?",
    'move "A": bold marks xp': "Only a sheet",
    'move "A": foe marks xp': "`ask foe: character`",
    'rule "R" before you mark px: stop': "Did you mean `mark xp`?",
    'rule "R" before you take 1 forward: stop': "take (amount) forward",
    'rule "R" after roll basic: add 1 to the roll': "`add 1 to total`",
    'rule "R" after roll basic: take +1 forward': "`add 1 to total`",
    'rule "R" before roll oracle: take +1 forward': "takes no bonuses",
    'rule "R" before roll basic: use bold instead of blod': "Did you mean `bold`?",
    'rule "R" after roll basic if rolled with blod: stop': "Did you mean `bold`?",
    'rule "R" before roll basic: drop lowest(thrown)': "not been thrown yet",
    'rule "R" before roll basic: roll again': "`roll again` needs",
    'rule "R" before roll basic during "Atc": stop': 'Did you mean "Act"?',
    'rule "R" before roll basic ahead of "S": stop': 'no rule called "S"',
    'rule "R" before roll basic ahead of "R": stop': "ahead of the other",
    'rule "R" before roll basic in "Act" in "Act": stop': "one `in`",
    'rule "R" before roll basic once per scnee: stop': "Did you mean `scene`?",
    'rule "R" before roll basic:\n  cost: mark xp': "`optional rule`",
    'optional rule "R" before roll basic:\n  stop\n  cost: mark xp': "first line",
    'optional rule "R" before roll basic if d6 > 3: stop': "cannot depend on dice",
    'rule "R" after armour: mark xp': "can do nothing but change it",
    'rule "R" after bold: stop': "`let full_bold = bold`",
    "roll other(a):\n  total d6\n  bonuses go to b": "Try `a` or `total`",
    "roll other:\n  total d6\n  bands of basci": "Did you mean `basic`?",
    "amend roll basic:\n  band great above hti if bold > 1": "Did you mean `hit`?",
    'move "A": roll 2d6kh3': "keeps 3 of 2 dice",
    'move "A": roll 2d6dl2': "drops 2 of 2 dice",
    'move "A": roll 1d1!': "never stop",
    'move "A": roll 4d6kh3!': "`4d6!kh3`",
    'move "A":\n  roll d12\n  on 2/12: stop': "`2, 12`",
    "die d10: tens and units": "`die d66: tens and units`",
    'move "A": roll on "Wether"': 'Did you mean "Weather"?',
    'move "A": roll on "Act"': "`play`",
    'move "A": roll "Weather"': '`roll on "Weather"`',
    'move "A": roll on "Weather" with season = 1': "no question",
    'table "T": roll d6': "no rows",
    'table "T":\n  - One\n  2: Two': "Only some rows",
    'table "T":\n  roll d6\n  - One': "no totals",
    'table "T":\n  2-12: One': "`roll 2d6`",
    'table "T":\n  1-3: One\n  2: Two': "shares a total",
    'table "T":\n  columns bold > 1 | otherwise\n  1: A | B | C': "3 columns",
    'table "T":\n  - One\n  roll d6': "come last",
    'table "T":\n  - [one] One': "no label",
    'table "T":\n  - One\n    mark xp\nmove "A": > {roll on "T"}': "must change nothing",
    'amend table "Act": - One': "`amend move`",
    'rule "R" before roll basic if bold > 1 and bold in "Act": stop': '`in "Act"` goes before the `if`',
    'move "A": roll 2d20 with advantage': "`2d20kh1`",
    "to suffer amount harm: add amount to xp": "`to suffer (amount) harm:`",
    'move "A": take (amount) forward': "A value goes in place of `(amount)`",
    'move "A": add 1 to roll': "`add 1 to the roll`",
    'rule "R" after roll basic if roll with bold: stop': "`rolled with bold`",
    'rule "R" after roll basic if rolled + bold > 1: stop': "`rolled with",
    'move "A": roll d20kh1': "`2d20kh1`",
    'move "A": roll dF': "`4dF`",
    'move "A": roll 4d6-L': "`4d6dl1`",
    'move "A": roll 4 fate dice': "`4dF`",
    'move "A": roll d00': "`d100`",
    'move "A": roll Weather': '`roll on "Weather"`',
    'rule "R" before you roll basic: stop': "`before roll basic`",
    'rule "R" after roll basic: drop lowest': "`drop lowest(thrown)`",
    'rule "R" after roll basic if doubles: stop': "`doubles(",
    'move "A": ask t: one from themes or new': "`, or new`",
    'move "A": do mark xp': "Leave out `do`",
    'table "T": on 1-3: > Gold': "`1-3: Its text`",
    "amend sheet character:\n  doom: clock 0..6": "`draw",
    'amend move "Weather":\n  mark xp': "`amend table`",
    'move "A": add 1 to trust': "`add 1 to trust with SOMEONE`",
    'move "A": add 1 to bold with you': "for each character",
    'move "A": add 1 to trust with 2': "a character is needed",
    "amend sheet character:\n  debts: text for each character": "takes a number",
    "amend sheet character:\n  focus: number for each theme": "is an entry",
    "amend sheet character:\n  only gm sees notse": "Did you mean `notes`?",
    "amend sheet character:\n  only mc sees notes": "`gm`",
    "amend sheet character:\n  only gm sees notes while d6 > 1": "cannot depend",
    "amend sheet character:\n  draw bold as dots": "upper limit",
    "amend sheet character:\n  draw xp only while d6 > 1": "only on the fields",
    "amend sheet character:\n  draw xp only while count(every character) > 1": "only on the fields",
    "amend sheet character:\n  draw px only while xp > 1": "`xp`",
    "amend sheet character:\n  draw xp as pie": "`clock`",
    "amend sheet character:\n  xp was called bold": "tell the two apart",
    'move "A": ask t: one from [1, 2], or new': "where to put",
    'move "A": > {count(picked)}': "no pick-list above",
    'move "A":\n  choose 1:\n    - [once per scene] One': "needs a label",
    'move "A" 0 times: stop': "never be used",
    'move "A" for mg: stop': "kind of sheet or role",
    'move "A": roll again': "`roll again` needs",
    'move "A": everyone in notes rolls + bold': "a list of sheets",
    'move "A": assign 2d6 to armour': "worked out",
    'move "A": assign 2 to bold': "a list or dice",
    'move "A": > {dice}': "no roll has been made",
    'private let fee = 1\nmove "A": ask fee: number': "private value",
}


@pytest.mark.parametrize("lines", MISUSES)
def test_one_error_on_its_line(write, lines):
    text = GAME + lines
    [found] = [each for each in lint_rules(write(text)) if each.severity == "error"]
    assert found.line == text.count("\n") + 1
    assert MISUSES[lines] in f"{found.message} {found.help}"


@pytest.mark.parametrize(
    ("lines", "inputs", "dice", "said"),
    [
        ('move "A": roll oracle(1)', {"bonus": 1}, [5], "no roll that takes a bonus"),
        ('move "A": roll on "Weather"', {"bonus": 1}, [1], "no roll that takes a bonus"),
        ('move "A": roll + 1', {"bonus": "lots"}, [1, 1], "whole number"),
        ('move "A": roll + 1', {"using": "Luck"}, [1, 1], "It has none"),
        ('optional rule "Luck" before move "A": stop\nmove "A": stop', {"using": "Lukc"}, [], 'Did you mean "Luck"?'),
        ('move "A": roll 1d(bold)', {}, [1], "at least one side"),
        ('move "A": roll 1d(bold + 1)!', {}, [1], "at least two sides"),
        ('move "A": roll 1d(bold + 99999)', {}, [1], "limit"),
        ('table "A":\n  roll d6 + 3\n  1-6: One', {}, [6], "no row for 9"),
        ('table "A":\n  columns bold > 1 | bold > 2\n  1: One | Two', {}, [1], "No column"),
        ('table "A":\n  - {roll on "A"}', {}, None, "limit"),
        ('move "A":\n  add "X" to themes\n  ask t: one from themes where no, or new', {"t": "x"}, [], "not on offer"),
    ],
)  # fmt: skip
def test_what_only_play_can_show(write, lines, inputs, dice, said):
    with pytest.raises(MovebookError) as raised:
        load(write(GAME + lines)).run("a", inputs, dice=dice)
    assert said in str(raised.value)
