"""The slips that authors make most, each as a pattern, its correction and a sentence.

A pattern that starts with ^ is matched at the start of the broken statement; any other must touch the place where
reading stopped. In both, NAME stands for a name, PATH for a dotted one, AMOUNT for a count and RANGE for a range.
A group called `it` is what gets underlined. A slip need not say where it applies: its correction is shown only where
the parser takes it.
"""

from typing import NamedTuple


class Slip(NamedTuple):
    pattern: str
    correction: str
    message: str
    note: str = ""


_COMMENT = "A comment starts with `#`."
_WHOLE = "Numbers are whole here, with no decimal point."
_CHANGE = "A number is changed with `add` or `subtract`."
_DOT = "A field of a sheet is reached with a dot."
_TIMING = "A rule says when it runs: `before`, `after`, `whenever` or `at end of`."

_LINES = [
    Slip(r"^(?P<it>//+|/\*+|;+|%+|<!--|note:) *(.*?) *(?:\*/|-->)?$", r"# \2", _COMMENT),
    Slip(r"(?<=\S) *(?P<it>//+|/\*+) *(.*?) *(?:\*/)?$", r"  # \2", _COMMENT),
    Slip(
        r"^(?P<it>\(?(?:\d+|[a-z])[.)]|\+|o)(?: +|$)",
        "- ",
        "An option starts with `-`.",
        "Options are numbered for you.",
    ),
    Slip(r"\b(cost) *(?P<it>[:=]) *", r"\1 ", r"No `\2` goes after `cost`."),
    Slip(r"^(?=\[)", "- ", "An option starts with `-`, ahead of its label."),
    Slip(r"^- *(?P<it>\[ *\])", "-", "These square brackets have no label in them."),
    Slip(
        r"^(?P<it>print|say|echo|show|text) *[(:]? *\"(.*)\"\)?$",
        r"> \2",
        "Text to show starts with `>`, and needs no quotes.",
    ),
    Slip(r"^\"(.*)\"$", r"> \1", "Text to show starts with `>`, and needs no quotes."),
    Slip(r"^(?P<it>when *:|trigger *:?) *", "when ", "A move's trigger starts with `when`, and no colon."),
]
_BLOCKS = [
    Slip(r"^(?P<it>elif|elseif|elsif|otherwise,? if|or if)\b", "else if", r"Movebook spells `\1` as `else if`."),
    Slip(r"^(?P<it>otherwise|or else)\b", "else", r"Movebook spells `\1` as `else`."),
    Slip(r"^(?P<it>unless) +(.+?) *:", r"if not (\2):", "Movebook spells `unless` as `if not`."),
    Slip(r"^(?P<it>while)\b", "repeat while", "A loop starts with `repeat while`."),
    Slip(
        r"^(?P<it>for(?: ?every| all|each)?|each) +(?=NAME in\b)",
        "for each ",
        "A loop over a list starts with `for each`.",
    ),
    Slip(
        r"^(?:(?:if|when) (?:you roll |the roll is )?)?((?:an? )?(?P<it>RANGE)) *(?=[:,=]|$)",
        r"on \1",
        "A result of the roll starts with `on`.",
    ),
    Slip(
        r"^(?P<it>(?:an? )?(?:\w+_)?(?:hit|miss|success|failure)) *:",
        r"on \1:",
        "A result of the roll starts with `on`.",
    ),
    Slip(
        r"^on (?P<it>(?:an? )?(?:roll|result|total) of (?:an? )?)",
        "on ",
        "After `on` comes just a range or a band's name.",
    ),
    Slip(
        r"(?:>=|at least) *(\d+)|(\d+) (?:or|and) (?:above|over|up|better|greater|higher|more)\b",
        r"\1\2+",
        r"A range with no top is written `\1\2+`.",
    ),
    Slip(
        r"(?:<=|at most|up to) *(\d+)|(\d+) (?:or|and) (?:below|under|worse|fewer|lower|less)\b",
        r"\1\2-",
        r"A range with no bottom is written `\1\2-`.",
    ),
    Slip(
        r"(?:between|from) +(-?\d+) +(?:and|to) +(-?\d+)|\((-?\d+) *(?:-|\.\.|to|,) *(\d+)\)",
        r"\1\3..\2\4",
        "A range is just its two ends.",
    ),
    Slip(
        r"(\d) *(?P<it>\.\.\.+|through|thru|~) *(?=-?\d)", r"\1..", "A range has two dots or a dash between its ends."
    ),
    Slip(r"^(band +NAME) *(?P<it>[:=]|is\b|on\b) *", r"\1 ", "A band's range comes straight after its name."),
    Slip(r"^band +(?P<it>(RANGE) +(NAME))", r"band \3 \2", "A band's name comes before its range."),
    Slip(r"^(?P<it>NAME) *:? +(RANGE)$", r"band \1 \2", "A result is named with `band`."),
    Slip(r"^total *(?P<it>[:=]|is\b) *", "total ", "A roll's sum comes straight after `total`."),
    Slip(r",? *(?P<it>\bthen\b):?", ":", "A colon stands where you wrote `then`."),
    Slip(r" *(?P<it>\{)$", ":", "A block is opened by a colon and an indent, not by braces."),
    Slip(
        r"^((?:on|if|else)\b[^:]*?) *(?P<it>->|=>|;|=(?= [A-Z>])|(?<= )-(?= [A-Z>]))",
        r"\1:",
        r"A colon belongs here, not `\2`.",
    ),
    Slip(r"^((?:if|else)\b[^:]*?) +(?P<it>>)(?= *(?-i:[A-Z]))", r"\1: >", "A colon is missing before this text."),
    Slip(
        r"^(?P<it>pick|select|take)(?= +(?:\d+|one|two|three|up to \w+)(?: or more)?(?: *:| from |$))",
        "choose",
        "A pick-list starts with `choose`.",
    ),
    Slip(
        r"^(?:the )?(PATH) +(?P<it>picks?|selects?|choose)\b",
        r"\1 chooses",
        "When someone else picks, the word is `chooses`.",
    ),
    Slip(r"^(ask +)?(?P<it>the) +(?=NAME (?:secretly |chooses|offers|for ))", r"\1", "A role is named without `the`."),
    Slip(r"(?P<it>\bchooses?|\boffers?)(?= *:|$| +from\b)", r"\1 1", r"`\1` needs to say how many."),
    Slip(
        r"\b(chooses? +(?:up to +)?\w+) +(?P<it>(?:of |from )?(?:the following|these|the list)|options?|of(?= *:))\b",
        r"\1",
        "Only the number goes between `choose` and its colon.",
    ),
    Slip(r"\b(chooses?) +(?P<it>at least +(\w+))", r"\1 \3 or more", "Movebook spells `at least` as `or more`."),
    Slip(r"\b(chooses?) +(?P<it>at most +(\w+))", r"\1 up to \3", "Movebook spells `at most` as `up to`."),
    Slip(
        r"^(chooses?|roll|extends|ruleset|about|credit|group|move|roles|periods|expect|dice|pick|given|play|language|sheet|example|rule)"
        r" *(?P<it>[:=]) *(?=\S)",
        r"\1 ",
        r"No `\2` goes after `\1`.",
    ),
]
_CHANGES = [
    Slip(r"^(?:set +)?(PATH) *(?P<it>\+=|\+(?= *\d+$)) *(.+)", r"add \3 to \1", _CHANGE),
    Slip(r"^(?:set +)?(PATH) *(?P<it>-=|-(?= *\d+$)) *(.+)", r"subtract \3 from \1", _CHANGE),
    Slip(r"^(?:set +)?(PATH) *(?P<it>([*/])=) *(.+)", r"set \1 to \1 \3 \4", "A value is changed with `set`."),
    Slip(r"^(PATH) *(?P<it>\+\+)$", r"add 1 to \1", _CHANGE),
    Slip(r"^(PATH) *(?P<it>--)$", r"subtract 1 from \1", _CHANGE),
    Slip(
        r"^(?P<it>(?:gain|take|mark|get|earn|suffer|add) +\+?|\+ *)(AMOUNT) +(PATH(?: NAME)?)$",
        r"add \2 to \3",
        "To add to a number, say how much and `to` what.",
    ),
    Slip(
        r"^(?P<it>lose|remove|subtract|pay|clear|erase|unmark) +(AMOUNT) +(?:from +)?(PATH(?: NAME)?)$",
        r"subtract \2 from \3",
        "To take from a number, say how much and `from` what.",
    ),
    Slip(r"^(?P<it>mark) +(PATH)$", r"add 1 to \2", _CHANGE),
    Slip(r"^(?P<it>give) +(PATH) +(AMOUNT) +(NAME)$", r"add \3 to \2.\4", _CHANGE),
    Slip(r"^(?P<it>reset) +(?=.+ to )", "set ", "A value is changed with `set`."),
    Slip(
        r"^(?P<it>(?:reset|erase|wipe)(?: +all)?|clear +all) +(?:(?:of +)?your +)?(?=NAME)",
        "clear ",
        "A field is put back to its start with `clear`.",
    ),
    Slip(
        r"^(add +.+ +to +PATH),? +(?P<it>(?:at|with|of) +(NAME)(?: +(?:of|is))?) +(-?\d+|\"[^\"]*\"|NAME)$",
        r"\1 with \3 = \4",
        "An entry's fields are given after `with`, each with an `=`.",
    ),
    Slip(r"^(?P<it>increase) +(PATH) +by +(.+)", r"add \3 to \2", _CHANGE),
    Slip(r"^(?P<it>decrease|reduce) +(PATH) +by +(.+)", r"subtract \3 from \2", _CHANGE),
    Slip(
        r"^(?P<it>set|let)? *(PATH) *(?:=|\bto\b|\bis\b) *(.+)",
        r"given \2 = \3",
        "An example sets a starting value with `given`.",
    ),
    Slip(r"^(given +PATH) +(?P<it>is|to)\b", r"\1 =", "`given` takes `=` before the value."),
    Slip(r"^set +(PATH) *(?P<it>:?=|:|\bas\b|\bis\b) *", r"set \1 to ", "`set` takes `to` before the new value."),
    Slip(
        r"^(let +NAME) *(?P<it>\bbe\b|\bis\b|\bto\b|\bequals?\b|:=|==|:(?= *\d)) *",
        r"\1 = ",
        "`let` takes `=` before the value.",
    ),
    Slip(r"^(?P<it>var|const|define)(?= +NAME *=)", "let", "A new name is made with `let`."),
    Slip(r"^(?P<it>NAME) *= *(yes|no)$", r"\1: yes/no = \2", "A field says what it holds before its starting value."),
    Slip(r"^(?P<it>NAME) *= *(?=\")", r"\1: text = ", "A field says what it holds before its starting value."),
    Slip(
        r"^((?:ask +)?NAME) *(?P<it>=) *(?=[-+]?\d)",
        r"\1: number = ",
        "What kind of value this holds must come before the `=`.",
    ),
    Slip(
        r"^(PATH) *(?P<it>:?=)(?!=) *",
        r"set \1 to ",
        "A value is changed with `set`.",
        "To make a new name, start the line with `let`.",
    ),
    Slip(r"^(?:call +|run +)?(?P<it>NAME)(?=\(.*\)$)", r"do \1", "A procedure is run with `do`."),
    Slip(r"^(?P<it>do|run|call|use|make|move) +(?=\")", "play ", "A move is run with `play`."),
    Slip(r"^(play +\".*\"(?: +as +\w+)?),? +(?=NAME *=)", r"\1 with ", "What a move is given comes after `with`."),
    Slip(r"(?<=\S) +(?P<it>and)( +PATH *=)", r",\2", "Values are parted by commas here."),
    Slip(r"^(?P<it>assert|check|then)\b", "expect", "An example checks a result with `expect`."),
    Slip(r"^(?P<it>rolls?|rolled)(?= +\d)", "dice", "An example gives its dice with `dice`."),
    Slip(r"^(?P<it>choose)(?= +\w)", "pick", "An example makes its choices with `pick`."),
]
_TYPES = [
    Slip(
        r": *(?P<it>[-+]?\d+ *(?:\.\.|-|to\b|\+) *\d*)",
        r": number \1",
        "A range needs the word `number` in front of it.",
    ),
    Slip(
        r"^((?:ask +)?NAME) *: *(?:number +)?(?P<it>[-+]?\d+)$",
        r"\1: number = \2",
        "A starting value is written `number =` and then the number.",
    ),
    Slip(
        r"^((?:ask +)?NAME) *: *(?P<it>yes|no)$",
        r"\1: yes/no = \2",
        "A starting value is written `yes/no =` and then the answer.",
    ),
    Slip(
        r"^((?:ask +)?NAME) *: *(?P<it>\".*\")$",
        r"\1: text = \2",
        "A starting value is written `text =` and then the text.",
    ),
    Slip(
        r"\b(?:yes +or +no|true */ *false|true +or +false|y/n|no */ *yes)\b",
        "yes/no",
        "This kind of value is written `yes/no`.",
    ),
    Slip(r": *(?P<it>(?:a +)?list +of) +", ": many ", "A list of things is written with `many`."),
    Slip(r": *(?P<it>an?|whole) +(NAME)", r": \2", r"No `\1` goes before the kind of value."),
    Slip(
        r": *(?:one +of *)?(?P<it>[(\[]([^()\[\]]*)[)\]])", r": one of \2", "The words of a `one of` need no brackets."
    ),
    Slip(r"\bone +of *(?P<it>:) *", "one of ", "No colon goes after `one of`."),
    Slip(
        r"(?<=\w),? +(?P<it>or) +(?=\w+ *(?:$|=|or\b))|(?<=\w) *[/|] *(?=NAME)",
        ", ",
        "The words of a list are parted by commas.",
    ),
    Slip(
        r": *(?P<it>NAME) *, *(?!usually|default)(?=NAME)", r": one of \1, ", "A choice of words starts with `one of`."
    ),
    Slip(r"(?<=\S),? +(?P<it>default(?:s to)?|starts? at)\b *=? *", " = ", "A starting value comes after `=`."),
    Slip(r"(?<=[^\s,]) +(?P<it>usually)\b", ", usually", "A comma goes before `usually`."),
    Slip(r"^ask +(?P<it>for) +", "ask ", "`for` is used only to say who answers, as in `ask gm for cost: number`."),
    Slip(
        r"^((?:ask +(?:PATH +for +)?)?(?P<it>NAME)) *:?(?= +\"|$)",
        r"\1: number",
        r"`\2` needs to say what it holds.",
        "It may also be `text`, `yes/no`, `one of` some words, or a kind of sheet.",
    ),
    Slip(
        r"^(?P<it>NAME)(?= *: *(?:number|text|yes */|one +of|many)\b)",
        r"ask \1",
        "Outside a sheet, a value is asked for with `ask`.",
    ),
    Slip(r"^(?P<it>ask +|[-*•] *)(?=NAME|$)", "", r"No `\1` is needed here."),
]
_DECLARATIONS = [
    Slip(r"^(?P<it>def|function|func)\b", "procedure", "A reusable block is declared with `procedure`."),
    Slip(
        r"^(?P<it>import|include|uses?|requires?|based on)(?= +\S)",
        "extends",
        "A file builds on another with `extends`.",
    ),
    Slip(r"^(?P<it>edit|change|modify|update)\b", "amend", "A house rule changes something with `amend`."),
    Slip(r"^(?P<it>delete)\b", "remove", "A house rule takes something away with `remove`."),
    Slip(r"^(?P<it>amend|replace|remove)(?= +\")", r"\1 move", r"`\1` needs to say what sort of thing it is."),
    Slip(r"^(?P<it>\".*\")(?= *:$)", r"move \1", "A title needs `move` in front of it."),
    Slip(
        r"^(?P<it>(?-i:[A-Z])\w*(?: +[\w']+)+):$", r'move "\1":', "A move starts with `move` and its title in quotes."
    ),
    Slip(r"^(?P<it>test)(?= +\")", "example", "A test is declared with `example`."),
    Slip(r"^(?P<it>sheet) *:", "sheet character:", "A sheet needs a name for its kind."),
    Slip(r"^(?P<it>character) *(?:sheet *)?:$", r"sheet \1:", "A kind of sheet is declared with `sheet`."),
    Slip(r"^(?P<it>rule +\".*\") *:$", r"\1 after roll basic:", _TIMING, "Name your own roll, move or field."),
    Slip(r"^(rule +\".*\" +)(?P<it>when|if|once)\b", r"\1whenever", _TIMING),
    Slip(
        r"\b(whenever +PATH) *(?P<it>>=|==?|\bis\b|\bhits\b|\bgets to\b) *",
        r"\1 reaches ",
        "`whenever` watches for a number that `reaches` or `falls to` another.",
    ),
    Slip(
        r"\b(whenever +PATH) *(?P<it><=|\bdrops to\b) *",
        r"\1 falls to ",
        "`whenever` watches for a number that `reaches` or `falls to` another.",
    ),
    Slip(r"\b(?P<it>before|after)(?= +\")", r"\1 move", r"`\1` needs the word `move` ahead of a title."),
]
_EXPRESSIONS = [
    Slip(
        r" *(?P<it>!==?|<>|≠|=/=|\bisn['’]?t\b|\bdoes not equal\b|\bnot equals?(?: to)?\b) *",
        " is not ",
        r"Movebook spells `\1` as `is not`.",
    ),
    Slip(
        r" *(?P<it>=>|> +=|\b(?:is +)?(?:at least|(?:greater|more) than or equal to)\b) *",
        " >= ",
        r"Movebook spells `\1` as `>=`.",
    ),
    Slip(
        r" *(?P<it>=<|< +=|\b(?:is +)?(?:at most|less than or equal to)\b) *", " <= ", r"Movebook spells `\1` as `<=`."
    ),
    Slip(r"\b(?:is +)?(?:(?:greater|more|higher) than|above|over)\b", ">", r"Movebook spells `\g<0>` as `>`."),
    Slip(r"\b(?:is +)?(?:(?:less|fewer|lower) than|below|under)\b", "<", r"Movebook spells `\g<0>` as `<`."),
    Slip(r"\b(?P<it>is) +(?=[<>]|in\b)", "", "This comparison needs no `is`."),
    Slip(r"\bis +(?P<it>not +in)\b", "not in", "This comparison needs no `is`."),
    Slip(
        r"\bis +(\d+) *\+(?= *(?::|$|and\b|or\b))",
        r">= \1",
        "A range can follow only `on` or `band`; elsewhere, compare.",
    ),
    Slip(
        r" *(?P<it>(?<![<>!=+-])={1,3}|\b(?:is +)?equals?(?: to)?\b|\bare\b) *",
        " is ",
        r"To compare two things, write `is`, not `\1`.",
    ),
    Slip(r"(?P<it>([<>]=?) *(PATH) *([<>]=?))", r"\2 \3 and \3 \4", "Two comparisons are joined with `and`."),
    Slip(r" *(?P<it>&&?) *", " and ", r"Movebook spells `\1` as `and`."),
    Slip(r" *(?P<it>\|\|?) *", " or ", r"Movebook spells `\1` as `or`."),
    Slip(r"! *(?=[\w(])", "not ", "Movebook spells `!` as `not`."),
    Slip(r"(PATH) +(?P<it>has|contains|includes) +(PATH|\"[^\"]*\")", r"\3 in \1", "To look in a list, write `in`."),
    Slip(r"\bplus\b", "+", "Movebook spells `plus` as `+`."),
    Slip(r"\bminus\b", "-", "Movebook spells `minus` as `-`."),
    Slip(r"\b(?:times|x)\b(?= +[\w(])", "*", "Multiplying is written with `*`."),
    Slip(r"\bdivided by\b", "/", "Dividing is written with `/`."),
    Slip(r"\* *(?P<it>0?\.5)\b", "/ 2", _WHOLE, "Dividing rounds down."),
    Slip(r"\* *(?P<it>1\.5)\b", "* 3 / 2", _WHOLE, "Dividing rounds down."),
    Slip(r"\b(\d+)\.\d+", r"\1", _WHOLE, "For a part of something, divide: `coin / 2` rounds down."),
    Slip(r"\b(\d{1,3}),(\d{3})\b", r"\1\2", "A number is written without commas."),
    Slip(r"\b(\d+) *%", r"\1", "Numbers have no `%` sign.", "For a chance, throw `d100`."),
    Slip(r"\b(\d+)(?: +d *|d +)(\d+)\b", r"\1d\2", "Dice are written with no space in them."),
    Slip(r"\bd%", "d100", "Percentile dice are written `d100`."),
    Slip(r"\b(\d+) +dice\b", r"\1d6", "Dice need to say how many sides they have."),
    Slip(r"(PATH) +(d\d+)\b", r"(\1)\2", "A number of dice that is worked out goes in brackets."),
    Slip(r"\b(the +NAME) +(NAME)(?= *(?:$|[-+*/<>=:]|(?:to|is|by)\b))", r"\1.\2", _DOT),
    Slip(r"(NAME)['’]s +(NAME)", r"\1.\2", _DOT),
    Slip(r"\b(?P<it>your|my) +(?=NAME)", "", r"A field of the acting sheet needs no `\1`."),
    Slip(r"\{([^{}]*)\}", r"\1", "Braces fill things into text. Elsewhere a name stands by itself."),
    Slip(r"[$@](?=NAME)", "", r"A name needs no `\g<0>` in front of it."),
    Slip(
        r"\b(?P<it>picked|count|sum|highest|lowest) +(PATH|\d*d\d+)",
        r"\1(\2)",
        r"`\1` takes what it works on in brackets.",
    ),
    Slip(r"(?<=\S) *(?P<it>[;.,:!?]|::)$", "", r"No `\1` goes at the end of this line."),
]
SLIPS = [*_LINES, *_BLOCKS, *_CHANGES, *_TYPES, *_DECLARATIONS, *_EXPRESSIONS]
