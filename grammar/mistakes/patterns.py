"""The mistakes that authors make most, each as a pattern, its correction and a sentence.

A pattern that starts with ^ is matched at the start of the broken statement; any other must touch the place where
parsing stopped. In both, NAME stands for a name, PATH for a dotted one, AMOUNT for a count and RANGE for a range.
A group called `it` is what gets underlined. A pattern need not say where it applies, since its correction is shown
only where it parses.

A correction must mean what the author wrote. If the words could mean two things, give the other in the note. If no
one line can say it, it belongs in idioms.py.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from movebook.grammar.mistakes.attempt import Attempt, Correction, place, shown


class Pattern(NamedTuple):
    pattern: str
    correction: str | Callable[[re.Match[str]], str]
    message: str
    note: str = ""


def _kept_dice(match: re.Match[str]) -> str:
    thrown, amount = int(match["thrown"] or 1), int(match["amount"] or match["before"] or 1)
    end, other = ("lowest", "highest") if (match["end"] or "h")[0] in "lL" else ("highest", "lowest")
    if match["verb"][0] in "dD":
        end, amount = other if match["end"] else "highest", thrown - amount
    return f"{end}({match['dice']}, {amount})"


def _fraction(match: re.Match[str]) -> str:
    top, bottom = (Fraction(match["number"]) / (100 if match["it"].endswith("%") else 1)).as_integer_ratio()
    return f"/ {bottom}" if top == 1 else f"* {top} / {bottom}".removesuffix(" / 1")


_COMMENT = "A comment starts with `#`."
_WATCHES = "`whenever` watches for a number that `reaches` or `falls to` another."
_USUAL = "The answer that Enter takes comes after `, usually`."
_RANGE_IN_A_TEST = "A range can follow only `on` or `band`; elsewhere, compare."
_CHANGE = "A number is changed with `add` or `subtract`."
_PICK_LIST = "A pick-list starts with `choose`."
_DOT = "A field of a sheet is reached with a dot."
_TIMING = "A rule says when it runs: `before`, `after`, `whenever` or `at end of`."

_SHOWN = "`show` takes a name, then `as`, then what players read, in quotes."

_LINES = [
    Pattern(r'^(?P<it>show|display) +(NAME) *(?:as\b|to\b|[:=])? *(".*")$', r"show \2 as \3", _SHOWN),
    Pattern(r"^show +(?P<it>NAME\.)", "show ", "`show` goes by the bare name, on every kind of sheet that has it."),
    Pattern(r'^show +(NAME) +as +(?P<it>[^"]+)$', r'show \1 as "\2"', _SHOWN),
    Pattern(
        r"^(?P<it>hide|hidden|book[ -]keeping:?|bookkeeping *:) +(?=\S)",
        "bookkeeping ",
        "To leave changes out of transcripts and recaps, write `bookkeeping`.",
        "It keeps nothing secret: sheets still show them.",
    ),
    Pattern(r"^(?P<it>//+|/\*+|;+|%+|<!--|note:) *(.*?) *(?:\*/|-->)?$", r"# \2", _COMMENT, "Players never see it."),
    Pattern(r"//(?= *\d+ *(?:$|[-+*/)<>:]|to\b|from\b))", "/", "Dividing is written with one `/`, and rounds down."),
    Pattern(r"(?<=\S) *(?P<it>//+|/\*+) *(.*?) *(?:\*/)?$", r"  # \2", _COMMENT, "To divide, write one `/`."),
    Pattern(
        r"^(?P<it>\(?(?:\d+|[a-z])[.)]|\+|o)(?: +|$)",
        "- ",
        "An option starts with `-`.",
        "Options are numbered for you.",
    ),
    Pattern(r"\b(cost) *(?P<it>[:=]) *", r"\1 ", r"No `\2` goes after `cost`."),
    Pattern(r"^(?=\[)", "- ", "An option starts with `-`, ahead of its label."),
    Pattern(r"^- *(?P<it>\[ *\])", "-", "These square brackets have no label in them."),
    Pattern(
        r"^(?P<it>print|say|echo|show|text) *[(:]? *\"(.*)\"\)?$",
        r"> \2",
        "Text to show starts with `>`, and needs no quotes.",
    ),
    Pattern(r"^\"(.*)\"$", r"> \1", "Text to show starts with `>`, and needs no quotes."),
    Pattern(r"^(?P<it>when *:|trigger *:?) *", "when ", "A move's trigger starts with `when`, and no colon."),
]
_BLOCKS = [
    Pattern(r"^(?P<it>elif|elseif|elsif|otherwise,? if|or if)\b", "else if", r"Movebook spells `\1` as `else if`."),
    Pattern(r"^(?P<it>otherwise|or else)\b", "else", r"Movebook spells `\1` as `else`."),
    Pattern(r"^(?P<it>unless) +(.+?) *:", r"if not (\2):", "Movebook spells `unless` as `if not`."),
    Pattern(r"^(?P<it>while)\b", "repeat while", "A loop starts with `repeat while`."),
    Pattern(
        r"^(?P<it>for(?: ?every| all|each)?|each) +(?=NAME in\b)",
        "for each ",
        "A loop over a list starts with `for each`.",
    ),
    Pattern(
        r"(?:>=|at least) *(\d+)|(\d+) (?:or|and) (?:above|over|up|better|greater|higher|more)\b",
        r"\1\2+",
        r"A range with no top is written `\1\2+`.",
    ),
    Pattern(
        r"(?:<=|at most|up to) *(\d+)|(\d+) (?:or|and) (?:below|under|worse|fewer|lower|less)\b",
        r"\1\2-",
        r"A range with no bottom is written `\1\2-`.",
    ),
    Pattern(
        r"(?:between|from) +(-?\d+) +(?:and|to) +(-?\d+)|\((-?\d+) *(?:-|\.\.|to|,) *(\d+)\)",
        r"\1\3..\2\4",
        "A range is just its two ends.",
    ),
    Pattern(
        r"(\d) *(?P<it>\.\.\.+|through|thru|~) *(?=-?\d)", r"\1..", "A range has two dots or a dash between its ends."
    ),
    Pattern(r"^(band +NAME) *(?P<it>[:=]|is\b|on\b) *", r"\1 ", "A band's range comes straight after its name."),
    Pattern(r"^band +(?P<it>(RANGE) +(NAME))", r"band \3 \2", "A band's name comes before its range."),
    Pattern(r"^(?P<it>NAME) *:? +(RANGE)$", r"band \1 \2", "A result is named with `band`."),
    Pattern(r"^total *(?P<it>[:=]|is\b) *", "total ", "A roll's sum comes straight after `total`."),
    Pattern(r",? *(?P<it>\bthen\b):?", ":", "A colon stands where you wrote `then`."),
    Pattern(r" *(?P<it>\{)$", ":", "A block is opened by a colon and an indent, not by braces."),
    Pattern(
        r"^((?:on|if|else)\b[^:]*?) *(?P<it>->|=>|;|=(?= [A-Z>])|(?<= )-(?= [A-Z>]))",
        r"\1:",
        r"A colon belongs here, not `\2`.",
    ),
    Pattern(r"^((?:if|else)\b[^:]*?) +(?P<it>>)(?= *(?-i:[A-Z]))", r"\1: >", "A colon is missing before this text."),
    Pattern(
        r"^(?:you +)?(?P<it>pick|select)( +(?:AMOUNT|up to \w+|at \w+))\b(?: +of +(?:these|the following))?",
        r"choose\2",
        _PICK_LIST,
    ),
    Pattern(r"^(?P<it>take)(?= +(?:AMOUNT|up to \w+)(?: or more)? *:)", "choose", _PICK_LIST),
    Pattern(
        r"^(?:you +)?(?P<it>(?:pick|select|choose) +any(?: +number)?)\b",
        "choose 0 or more",
        "`choose` needs to say how many.",
    ),
    Pattern(
        r"^((?:add|subtract|set|stop|clear|remove|do|play)\b[^:]*?),? +(?P<it>if|when) +(?!.* else )([^:]*[^:.])$",
        r"if \3: \1",
        "A condition goes in front, with a colon.",
    ),
    Pattern(
        r"^(?:the )?(PATH) +(?P<it>picks?|selects?|choose)\b",
        r"\1 chooses",
        "When someone else picks, the word is `chooses`.",
    ),
    Pattern(
        r"^(ask +)?(?P<it>the) +(?=NAME (?:secretly |chooses|offers|for ))", r"\1", "A role is named without `the`."
    ),
    Pattern(r"(?P<it>\bchooses?|\boffers?)(?= *:|$| +from\b)", r"\1 1", r"`\1` needs to say how many."),
    Pattern(
        r"\b(chooses? +(?:up to +)?\w+) +(?P<it>(?:of |from )?(?:the following|these|the list)|options?|of(?= *:))\b",
        r"\1",
        "Only the number goes between `choose` and its colon.",
    ),
    Pattern(r"\b(chooses?) +(?P<it>at least +(\w+))", r"\1 \3 or more", "Movebook spells `at least` as `or more`."),
    Pattern(r"\b(chooses?) +(?P<it>at most +(\w+))", r"\1 up to \3", "Movebook spells `at most` as `up to`."),
    Pattern(
        r"^(chooses?|roll|extends|ruleset|about|credit|group|move|roles|periods|expect|dice|pick|given|play|language|sheet|example|rule)"
        r" *(?P<it>[:=]) *(?=\S)",
        r"\1 ",
        r"No `\2` goes after `\1`.",
    ),
]
_CHANGES = [
    Pattern(r"^(?:set +)?(PATH) *(?P<it>\+=|\+(?= *\d+$)) *(.+)", r"add \3 to \1", _CHANGE),
    Pattern(r"^(?:set +)?(PATH) *(?P<it>-=|-(?= *\d+$)) *(.+)", r"subtract \3 from \1", _CHANGE),
    Pattern(r"^(?:set +)?(PATH) *(?P<it>([*/])=) *([\w.]+)$", r"set \1 to \1 \3 \4", "A value is changed with `set`."),
    Pattern(r"^(?:set +)?(PATH) *(?P<it>([*/])=) *(.+)", r"set \1 to \1 \3 (\4)", "A value is changed with `set`."),
    Pattern(r"^(PATH) *(?P<it>\+\+)$", r"add 1 to \1", _CHANGE),
    Pattern(r"^(PATH) *(?P<it>--)$", r"subtract 1 from \1", _CHANGE),
    Pattern(
        r"^(?:you +)?(?P<it>(?:gain|take|mark|get|earn|suffer|add) +\+?|\+ *)(AMOUNT) +(PATH(?: NAME)?)$",
        r"add \2 to \3",
        "To add to a number, say how much and `to` what.",
    ),
    Pattern(
        r"^(?:you +)?(?P<it>lose|remove|subtract|clear|erase|unmark) +(AMOUNT) +(?:from +)?(PATH(?: NAME)?)$",
        r"subtract \2 from \3",
        "To take from a number, say how much and `from` what.",
    ),
    Pattern(
        r"^(?:you +)?(?P<it>pay|spend) +(AMOUNT) +(?:from +)?(PATH)$",
        r"spend \2 from \3",
        "To pay, say how much and `from` what.",
    ),
    Pattern(r"^(?P<it>mark) +(PATH)$", r"add 1 to \2", _CHANGE),
    Pattern(r"^(?P<it>give) +(PATH) +(AMOUNT) +(NAME)$", r"add \3 to \2.\4", _CHANGE),
    Pattern(r"^(?P<it>reset) +(?=.+ to )", "set ", "A value is changed with `set`."),
    Pattern(
        r"^(?P<it>(?:reset|erase|wipe)(?: +all)?|clear +all) +(?:(?:of +)?your +)?(?=NAME)",
        "clear ",
        "A field is put back to its start with `clear`.",
    ),
    Pattern(
        r"^(add +.+ +to +PATH),? +(?P<it>(?:at|with|of) +(NAME)(?: +(?:of|is))?) +(-?\d+|\"[^\"]*\"|NAME)$",
        r"\1 with \3 = \4",
        "An entry's fields are given after `with`, each with an `=`.",
    ),
    Pattern(r"^(?P<it>increase) +(PATH) +by +(.+)", r"add \3 to \2", _CHANGE),
    Pattern(r"^(?P<it>decrease|reduce) +(PATH) +by +(.+)", r"subtract \3 from \2", _CHANGE),
    Pattern(
        r"^(?P<it>PATH) *(?:\bis\b|==) *",
        r"expect \1 is ",
        "An example checks a result with `expect`.",
        "For a starting value, write `given` and `=`.",
    ),
    Pattern(
        r"^(?P<it>set|let)? *(PATH) *(?:=|\bto\b|\bis\b) *(.+)",
        r"given \2 = \3",
        "An example sets a starting value with `given`.",
    ),
    Pattern(r"^(given +PATH) +(?P<it>is|to)\b", r"\1 =", "`given` takes `=` before the value."),
    Pattern(r"^set +(PATH) *(?P<it>:?=|:|\bas\b|\bis\b) *", r"set \1 to ", "`set` takes `to` before the new value."),
    Pattern(
        r"^(let +NAME) *(?P<it>\bbe\b|\bis\b|\bto\b|\bequals?\b|:=|==|:(?= *\d)) *",
        r"\1 = ",
        "`let` takes `=` before the value.",
    ),
    Pattern(r"^(?P<it>var|const|define)(?= +NAME *=)", "let", "A new name is made with `let`."),
    Pattern(
        r"^(?P<it>NAME) *= *(yes|no)$", r"\1: yes/no = \2", "A field says what it holds before its starting value."
    ),
    Pattern(r"^(?P<it>NAME) *= *(?=\")", r"\1: text = ", "A field says what it holds before its starting value."),
    Pattern(
        r"^((?:ask +)?NAME) *(?P<it>=) *(?=[-+]?\d)",
        r"\1: number = ",
        "What kind of value this holds must come before the `=`.",
    ),
    Pattern(
        r"^(PATH) *(?P<it>:?=)(?!=) *",
        r"set \1 to ",
        "A value is changed with `set`.",
        "To make a new name, start the line with `let`.",
    ),
    Pattern(r"^(?:call +|run +)?(?P<it>NAME)(?=\(.*\)$)", r"do \1", "A procedure is run with `do`."),
    Pattern(r"^(?P<it>do|run|call|use|make|move) +(?=\")", "play ", "A move is run with `play`."),
    Pattern(r"^(play +\".*\"(?: +as +\w+)?),? +(?=NAME *=)", r"\1 with ", "What a move is given comes after `with`."),
    Pattern(r"(?<=\S) +(?P<it>and)( +PATH *=)", r",\2", "Values are parted by commas here."),
    Pattern(r"^(?P<it>assert|check|then)\b", "expect", "An example checks a result with `expect`."),
    Pattern(r"^(?P<it>rolls?|rolled)(?= +\d)", "dice", "An example gives its dice with `dice`."),
    Pattern(r"^(?P<it>choose)(?= +\w)", "pick", "An example makes its choices with `pick`."),
]
_TYPES = [
    Pattern(
        r": *(?P<it>[-+]?\d+ *(?:\.\.|-|to\b|\+) *\d*)",
        r": number \1",
        "A range needs the word `number` in front of it.",
    ),
    Pattern(r"^(ask +NAME) *: *(?:number +)?(?P<it>[-+]?\d+)$", r"\1: number, usually \2", _USUAL),
    Pattern(r"^(ask +NAME) *: *(?P<it>yes|no)$", r"\1: yes/no, usually \2", _USUAL),
    Pattern(r"^(ask +.*?),? +(?P<it>default(?:s to)?)\b *=? *", r"\1, usually ", _USUAL),
    Pattern(
        r"^(NAME) *: *(?:number +)?(?P<it>[-+]?\d+)$",
        r"\1: number = \2",
        "A starting value is written `number =` and then the number.",
        "For a highest value, write a range, such as `number 0..5`.",
    ),
    Pattern(
        r"\bnumber,? +(?P<it>max(?:imum)?|at most|<=) *(?=\d)",
        "number ..",
        "A highest value ends a range.",
        "Put the lowest value before the dots, if there is one.",
    ),
    Pattern(
        r"^(NAME) *: *(?P<it>yes|no)$",
        r"\1: yes/no = \2",
        "A starting value is written `yes/no =` and then the answer.",
    ),
    Pattern(
        r"^((?:ask +)?NAME) *: *(?P<it>\".*\")$",
        r"\1: text = \2",
        "A starting value is written `text =` and then the text.",
        "If the text describes the field, leave out the `=`.",
    ),
    Pattern(
        r"\b(?:yes +or +no|true */ *false|true +or +false|y/n|no */ *yes)\b",
        "yes/no",
        "This kind of value is written `yes/no`.",
    ),
    Pattern(r": *(?P<it>(?:a +)?list +of) +", ": many ", "A list of things is written with `many`."),
    Pattern(r": *(?P<it>an?|whole) +(NAME)", r": \2", r"No `\1` goes before the kind of value."),
    Pattern(
        r": *(?:one +of *)?(?P<it>[(\[]([^()\[\]]*)[)\]])", r": one of \2", "The words of a `one of` need no brackets."
    ),
    Pattern(r"\bone +of *(?P<it>:) *", "one of ", "No colon goes after `one of`."),
    Pattern(
        r"(?<=\w),? +(?P<it>or) +(?=\w+ *(?:$|=|or\b))|(?<=\w) *[/|] *(?=NAME)",
        ", ",
        "The words of a list are parted by commas.",
    ),
    Pattern(
        r": *(?P<it>NAME) *, *(?!usually|default)(?=NAME)", r": one of \1, ", "A choice of words starts with `one of`."
    ),
    Pattern(r"(?<=\S),? +(?P<it>default(?:s to)?|starts? at)\b *=? *", " = ", "A starting value comes after `=`."),
    Pattern(r"(?<=[^\s,]) +(?P<it>usually)\b", ", usually", "A comma goes before `usually`."),
    Pattern(r"^ask +(?P<it>for) +", "ask ", "`for` is used only to say who answers, as in `ask gm for cost: number`."),
    Pattern(
        r"^((?:ask +(?:PATH +for +)?)?(?P<it>NAME)) *:?(?= +\"|$)",
        r"\1: number",
        r"`\2` needs to say what it holds.",
        "It may also be `text`, `yes/no`, `one of` some words, or a kind of sheet.",
    ),
    Pattern(
        r"^(?P<it>NAME)(?= *: *(?:number|text|yes */|one +of|many)\b)",
        r"ask \1",
        "Outside a sheet, a value is asked for with `ask`.",
    ),
    Pattern(r"^(?P<it>ask +|[-*•] *)(?=NAME|$)", "", r"No `\1` is needed here."),
]
_DECLARATIONS = [
    Pattern(r"^(?P<it>def|function|func)\b", "procedure", "A reusable block is declared with `procedure`."),
    Pattern(
        r"^(?P<it>import|include|uses?|requires?|based on)(?= +\S)",
        "extends",
        "A file builds on another with `extends`.",
    ),
    Pattern(r"^(?P<it>edit|change|modify|update)\b", "amend", "A house rule changes something with `amend`."),
    Pattern(r"^(?P<it>delete)\b", "remove", "A house rule takes something away with `remove`."),
    Pattern(r"^(?P<it>amend|replace|remove)(?= +\")", r"\1 move", r"`\1` needs to say what sort of thing it is."),
    Pattern(
        r"^(?P<it>character(?= *:)|NAME(?= +sheet))(?: +sheet)? *:$",
        r"sheet \1:",
        "A kind of sheet is declared with `sheet`.",
    ),
    Pattern(r"^(?P<it>\".*\")(?= *:$)", r"move \1", "A title needs `move` in front of it."),
    Pattern(
        r"^(?P<it>(?-i:[A-Z])\w*(?: +[\w']+)+):$", r'move "\1":', "A move starts with `move` and its title in quotes."
    ),
    Pattern(r"^(?P<it>test)(?= +\")", "example", "A test is declared with `example`."),
    Pattern(r"^(?P<it>sheet) *:", "sheet character:", "A sheet needs a name for its kind."),
    Pattern(r"^(?P<it>rule +\".*\") *:$", r"\1 after roll basic:", _TIMING, "Name your own roll, move or field."),
    Pattern(r"^(rule +\".*\" +)(?P<it>when|if|once)\b", r"\1whenever", _TIMING),
    Pattern(
        r"\b(whenever +PATH) *(?P<it><=|\bdrops to\b|(?:==?|\b(?:is|hits|gets to)\b)(?= *(?:0|-\d+)\b)) *",
        r"\1 falls to ",
        _WATCHES,
    ),
    Pattern(
        r"\b(whenever +PATH) *(?P<it>>=|(?:==?|\b(?:is|hits|gets to)\b)(?! *(?:0|-\d+)\b)) *",
        r"\1 reaches ",
        _WATCHES,
        "If it gets there on its way down, write `falls to`.",
    ),
    Pattern(r"\b(?P<it>before|after)(?= +\")", r"\1 move", r"`\1` needs the word `move` ahead of a title."),
]
_EXPRESSIONS = [
    Pattern(
        r"(?P<dice>\b(?P<thrown>\d{0,4})d\d+),? *(?P<verb>keep|drop|k|d(?=[hl\d])) *(?:the +)?"
        r"(?:(?P<before>\d{1,4}) +)?(?P<end>highest|lowest|[hl])? *(?P<amount>\d{1,4})?\b(?<! )",
        _kept_dice,
        "Dice are kept with `highest` or `lowest`.",
    ),
    Pattern(r"\b(\d*d\d+) *(?P<it>x)(?=\d)", r"\1 * ", "Multiplying is written with `*`."),
    Pattern(r"\b(?:is +)?(?:no|not) +(?:more|greater|higher) than\b", "<=", r"Movebook spells `\g<0>` as `<=`."),
    Pattern(r"\b(?:is +)?(?:no|not) +(?:less|fewer|lower) than\b", ">=", r"Movebook spells `\g<0>` as `>=`."),
    Pattern(
        r"^((?:else +|refuse +)?if +)(PATH) +is +(?P<it>(?:between +(\d+) +and +|(\d+) *\.\. *)(\d+))",
        r"\1\2 >= \4\5 and \2 <= \6",
        _RANGE_IN_A_TEST,
    ),
    Pattern(
        r" *(?P<it>!==?|<>|≠|=/=|\bisn['’]?t\b|\bdoes not equal\b|\bnot equals?(?: to)?\b) *",
        " is not ",
        r"Movebook spells `\1` as `is not`.",
    ),
    Pattern(
        r" *(?P<it>=>|> +=|\b(?:is +)?(?:at least|(?:greater|more) than or equal to)\b) *",
        " >= ",
        r"Movebook spells `\1` as `>=`.",
    ),
    Pattern(
        r" *(?P<it>=<|< +=|\b(?:is +)?(?:at most|less than or equal to)\b) *", " <= ", r"Movebook spells `\1` as `<=`."
    ),
    Pattern(r"\b(?:is +)?(?:(?:greater|more|higher) than|above|over)\b", ">", r"Movebook spells `\g<0>` as `>`."),
    Pattern(r"\b(?:is +)?(?:(?:less|fewer|lower) than|below|under)\b", "<", r"Movebook spells `\g<0>` as `<`."),
    Pattern(r"\b(?P<it>is) +(?=[<>]|in\b)", "", "This comparison needs no `is`."),
    Pattern(r"\bis +(?P<it>not +in)\b", "not in", "This comparison needs no `is`."),
    Pattern(r"\bis +(\d+) *\+(?= *(?::|$|and\b|or\b))", r">= \1", _RANGE_IN_A_TEST),
    Pattern(r"\bis +(\d+) *-(?= *(?::|$|and\b|or\b))", r"<= \1", _RANGE_IN_A_TEST),
    Pattern(
        r" *(?P<it>(?<![<>!=+-])={1,3}|\b(?:is +)?equals?(?: to)?\b|\bare\b) *",
        " is ",
        r"To compare two things, write `is`, not `\1`.",
    ),
    Pattern(
        r"\bnot +(?P<it>([\w.]+ *[<>]=?) *(PATH) *([<>]=? *[\w.]+))",
        r"not (\2 \3 and \3 \4)",
        "Two comparisons are joined with `and`.",
    ),
    Pattern(r"(?P<it>([<>]=?) *(PATH) *([<>]=?))", r"\2 \3 and \3 \4", "Two comparisons are joined with `and`."),
    Pattern(r" *(?P<it>&&?) *", " and ", r"Movebook spells `\1` as `and`."),
    Pattern(r" *(?P<it>\|\|?) *", " or ", r"Movebook spells `\1` as `or`."),
    Pattern(r"! *(?=[\w(])", "not ", "Movebook spells `!` as `not`."),
    Pattern(r"(PATH) +(?P<it>has +no) +(PATH|\"[^\"]*\")", r"\3 not in \1", "To look in a list, write `in`."),
    Pattern(r"(PATH) +(?P<it>has|contains|includes) +(PATH|\"[^\"]*\")", r"\3 in \1", "To look in a list, write `in`."),
    Pattern(r"\bplus\b", "+", "Movebook spells `plus` as `+`."),
    Pattern(r"\bminus\b", "-", "Movebook spells `minus` as `-`."),
    Pattern(r"\b(?:times|x)\b(?= +[\w(])", "*", "Multiplying is written with `*`."),
    Pattern(r"\bdivided by\b", "/", "Dividing is written with `/`."),
    Pattern(
        r"\* *(?P<it>(?P<number>\d{0,9}\.\d{1,9}|\d{1,9}(?= *%))(?: *%)?)(?!\d)",
        _fraction,
        "Numbers are whole here, so a part is taken by dividing.",
        "Dividing rounds down.",
    ),
    Pattern(r"\b(\d{1,3}),(\d{3})\b", r"\1\2", "A number is written without commas."),
    Pattern(r"\b(d100 *[<>]=? *\d+) *(?P<it>%)", r"\1", "Numbers have no `%` sign."),
    Pattern(r"\b(\d+)(?: +d *|d +)(\d+)\b", r"\1d\2", "Dice are written with no space in them."),
    Pattern(r"\b(\d*)d%", r"\1d100", "Percentile dice are written `d100`."),
    Pattern(
        r"(?<![-+])(?<![-+] )\b(\d+)(?: +dice|d)\b",
        r"\1d6",
        "Dice need to say how many sides they have.",
        "Change the 6 for other dice.",
    ),
    Pattern(r"(PATH) +(d\d+)\b", r"(\1)\2", "A number of dice that is worked out goes in brackets."),
    Pattern(r"\b(the +NAME) +(NAME)(?= *(?:$|[-+*/<>=:]|(?:to|is|by)\b))", r"\1.\2", _DOT),
    Pattern(r"(NAME)['’]s +(NAME)", r"\1.\2", _DOT),
    Pattern(r"\b(?P<it>your|my) +(?=NAME)", "", r"A field of the acting sheet needs no `\1`."),
    Pattern(r"\{([^{}]*)\}", r"\1", "Braces fill things into text. Elsewhere a name stands by itself."),
    Pattern(r"[$@](?=NAME)", "", r"A name needs no `\g<0>` in front of it."),
    Pattern(
        r"\b(?P<it>picked|count|sum|highest|lowest) +(PATH|\d*d\d+)",
        r"\1(\2)",
        r"`\1` takes what it works on in brackets.",
    ),
    Pattern(r"(?<=\S) *(?P<it>[;.,:?]|(?<![\d!])!|::)$", "", r"No `\1` goes at the end of this line."),
]
PATTERNS = [*_LINES, *_BLOCKS, *_CHANGES, *_TYPES, *_DECLARATIONS, *_EXPRESSIONS]


_PARTS = {
    "PATH": r"NAME(?:\.NAME)*",
    "NAME": r"\b[^\W\d]\w*+",
    "AMOUNT": r"(?:\d++|one|two|three|four|five|six)",
    "RANGE": r"-?\d++(?: ?(?:-|\.\.|to) ?\d++|[-+]| or \w+)?",
}
_GROUP = re.compile(r"\\(\d)|\\g<(0)>")


def corrections(attempt: Attempt) -> Iterator[Correction]:
    touched_from = place(attempt.before[-1])[0] if attempt.before else attempt.at
    for known in PATTERNS:
        pattern = _compiled(known.pattern)
        if known.pattern.startswith("^"):
            # A rulebook's full stop is no part of the instruction.
            whole = pattern.match(attempt.code, attempt.start)
            matches = [whole or pattern.match(attempt.code.removesuffix("."), attempt.start)]
        else:
            found = pattern.finditer(attempt.code, attempt.start)
            matches = [match for match in found if match.start() <= attempt.end and match.end() > touched_from]
        for match in filter(None, matches):
            start, end = match.span("it") if match.groupdict().get("it") else match.span()
            new = known.correction
            text = attempt.spliced(*match.span(), new(match) if callable(new) else _filled(new, match, attempt.text))
            if match.string != attempt.code:
                text = text.rstrip().removesuffix(".")
            message = _filled(known.message, match, attempt.text, trimmed=True)
            yield Correction(message, text, start, start + len(attempt.text[start:end].rstrip()), known.note)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    for name, part in _PARTS.items():
        pattern = pattern.replace(name, part)
    return re.compile(pattern.removeprefix("^"), re.IGNORECASE)


def _filled(template: str, match: re.Match[str], text: str, trimmed: bool = False) -> str:
    """Groups are taken from the author's text, since quoted text is blanked in what was matched."""

    def group(reference: re.Match[str]) -> str:
        start, end = match.span(int(reference[1] or reference[2]))
        return shown(text[start:end]) if trimmed else text[start:end]

    return _GROUP.sub(group, template)
