"""The control for a field or a question, and the check that what comes back is something that it could give."""

import re
from collections.abc import Iterable, Mapping

from movebook.grammar.diagnostic import Span
from movebook.grammar.names import fold, listed
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json, Refusal, Value
from movebook.interpreter.model.code import Shape
from movebook.interpreter.model.events import Viewers
from movebook.interpreter.model.program import Kind
from movebook.interpreter.model.values import FATE_DIE, Die, Raw, ref_named
from movebook.interpreter.service.game import Choice, Type
from movebook.interpreter.service.questions import Question
from movebook.interpreter.service.sheets import SheetReader
from movebook.interpreter.views.screen_text import LONG_TRACKS, full_boxes
from movebook.interpreter.views.wording import capitalised, signed

SWITCH, TEXT = {"type": "switch"}, {"type": "text"}
_MOST_BUTTONS = 20


def number_control(low: int | None, high: int | None, is_signed: bool = False) -> Json:
    return {"type": "number", "low": low, "high": high, "signed": is_signed or (low is not None and low < 0)}


def choice(value: str, label: str, about: str = "", badge: str = "", group: str = "", hidden: str = "") -> Json:
    return {"value": value, "label": label, "about": about, "badge": badge, "group": group, "hidden": hidden}


def choice_control(choices: Iterable[Json], fewest: int = 1, most: int | None = 1, **others: object) -> Json:
    control = {"type": "choice", "choices": list(choices), "many": most != 1, "fewest": fewest, "most": most}
    return control | {"none": "" if fewest else "None", "other": ""} | others


def dice_control(die: Die, count: int) -> Json:
    faces = sorted(set(die.faces))
    buttons = faces if len(faces) <= _MOST_BUTTONS else []
    name = die.name if die.is_numbered or die == FATE_DIE else capitalised(die.name.replace("_", " "))
    return {"type": "dice", "count": count, "die": name, "faces": buttons, "low": faces[0], "high": faces[-1]}


def control_for(type: Type, choices: list[Json] | None = None, other: str = "") -> Json:
    """`choices` stand in for the type's own."""
    if choices is None:
        choices = [choice(each.value, capitalised(each.label), each.about) for each in type.choices]
    if choices or type.many or type.form == "sheet":
        other = other or (
            "One or more, with commas between" if type.many and not choices and type.form != "sheet" else ""
        )
        return choice_control(choices, 0 if type.many or type.optional else 1, None if type.many else 1, other=other)
    return number_control(type.low, type.high) if type.form == "number" else SWITCH if type.form == "yes/no" else TEXT


def question_control(game: Game, asked: Question, is_plain: bool, hidden: Mapping[str, str], badges: Json) -> Json:
    """Unless a pick-list `is_plain`, it is answered a pick at a time. `hidden` and `badges` go by a choice's value."""
    if asked.type.form == "option":
        options = (_option(each, hidden.get(each.value, "")) for each in asked.type.choices)
        count = len(asked.type.choices)
        most = min(asked.most or count, count) if is_plain else 1
        return choice_control(options, min(asked.fewest, most), most)
    if asked.type.choices and asked.type.form == "yes/no":
        return SWITCH
    groups = [_group(game, each) for each in asked.type.choices]
    groups = groups if len(set(groups)) > 1 else [""] * len(groups)
    firsts = {group: each.field for each, group in reversed(list(zip(asked.type.choices, groups, strict=True)))}
    choices = [
        choice(
            each.value,
            capitalised(each.label) if asked.type.form in ("word", "number") else each.label,
            _notes(each)[1],
            badges.get(each.value) or _badge(game, each) or ("" if firsts[group] == each.field else _sort(game, each)),
            group,
            hidden.get(each.value, ""),
        )
        for each, group in zip(asked.type.choices, groups, strict=True)
    ]
    # A word that is only a number goes by what it means.
    choices = [
        each | {"label": each["about"], "about": "", "badge": each["label"]}
        if each["label"].isdecimal() and each["about"] and not each["badge"]
        else each
        for each in choices
    ]
    choices.sort(key=lambda each: groups.index(each["group"]))
    return control_for(asked.type, choices, ("Or a new name" if choices else "Its name") if asked.is_open else "")


def put_self_last(game: Game, control: Json, asked: Question, span: Span, value: Raw) -> None:
    """Where any sheet can be named, one's own is the least likely. It is left out if the rules are about others."""
    ask = game.asks.get(span)
    if ask and ask.among is None and asked.type.form == "sheet":
        own = [each for each in control["choices"] if each["value"] == asked.who]
        is_chosen = asked.who in (value if isinstance(value, list) else [value])
        others = [each for each in control["choices"] if each not in own]
        control["choices"] = others + (own if is_chosen or span not in game.about_others else [])


def ratings(reader: SheetReader, who: str, asked: Question) -> Json:
    """If each word on offer names one of this sheet's numbers, those numbers."""
    ref, world, choices = ref_named(who), reader.machine.world, asked.type.choices
    if asked.type.form not in ("word", "text") or not choices or ref not in world.sheets:
        return {}
    kind = world.kind_of(ref)
    shown = reader.machine.program.book.shown
    # A word and a field that players read alike are the same thing to them.
    keys = {shown(key): key for key in (*kind.fields, *kind.derived)}
    words = {each.value: fold(each.value) for each in choices}
    named = {
        word: key if key in kind.fields or key in kind.derived else keys.get(shown(key)) for word, key in words.items()
    }
    if None in named.values():
        return {}
    data = {fold(name): value for name, value in reader.data(ref).items()}
    numbers = {word: data.get(key or "") for word, key in named.items()}
    return {word: signed(n) if n < 0 else str(n) for word, n in numbers.items() if type(n) is int}


def ready_mades(kind: Kind) -> list[Json]:
    return [choice(each.title, each.title, each.about.replace("\n", " ")) for each in kind.ready_mades.values()]


def _group(game: Game, each: Choice) -> str:
    if not (each.owner and each.field):
        return game.label(each.kind) if each.kind else ""
    return each.owner.rpartition(".")[2]


def _sort(game: Game, each: Choice) -> str:
    """Tells an entry from those in its owner's first list: "weakness" from the field `weaknesses`."""
    label = game.book.shown(each.field or "")
    return label.removesuffix("es") if label.endswith(("sses", "uses")) else re.sub("(?<![sie])s$", "", label)


def _notes(each: Choice) -> tuple[str, str]:
    """What a menu says beside an entry is its drawn numbers, where it is kept, and its text. This gives the first and
    the last.
    """
    if not each.owner:
        # Everyone at the table knows who a whole sheet is.
        return "", "" if each.kind else each.about
    home = f"{each.owner.rpartition('.')[2]}: {each.field}"
    about = each.about.replace(f"{home}. ", "", 1) if f"{home}. " in each.about else each.about.removesuffix(home)
    first, _, rest = about.partition(". ")
    return (first, rest) if re.fullmatch(r"[^.:,]{1,40} -?\d+", first) else ("", about)


def _badge(game: Game, each: Choice) -> str:
    """An entry whose one drawn number is a long track goes by its full boxes, as on its sheet."""
    kind, written = game.program.kinds.get(fold(each.kind or "")), _notes(each)[0]
    marks = written.rpartition(" ")[2]
    if not (kind and marks.isdecimal() and list(kind.drawn.values()) == ["boxes"]):
        return written
    size = kind.fields[key].shape.fixed_range[1] if (key := next(iter(kind.drawn))) in kind.fields else None
    return f"{full_boxes(int(marks), size)}/10" if size and size in LONG_TRACKS else written


def _option(each: Choice, hidden: str) -> Json:
    """An ability's text opens with its title. An option's `about` is its price."""
    label, _, about = each.label.partition(": ") if each.label.startswith(f"{each.value}: ") else (each.label, "", "")
    return choice(each.value, capitalised(label), about, each.about, hidden=hidden)


def new_input(id: str, label: str, control: Json, value: Value, text: str, **others: object) -> Json:
    found = {"id": id, "label": label, "prompt": "", "control": control, "value": value, "text": text, "cost": ""}
    rest = {"place": "main", "missing": False, "decider": "", "editable": True, "secret": False, "house": ""}
    return found | rest | {"isUsual": False} | others


def as_value(control: Json, raw: Raw, numbered: Mapping[int, str] | None = None) -> Value:
    """An answer or a field, in the form that its control gives. `numbered` has the words that stand for numbers."""
    if control["type"] != "choice":
        return [str(each) for each in raw] if isinstance(raw, list) else raw
    values = {each["value"] for each in control["choices"]}
    by_label = {each["label"]: each["value"] for each in reversed(control["choices"])}

    def one(item: Raw) -> str:
        text = (numbered or {}).get(item, str(item)) if type(item) is int else str(item)
        return text if text in values else str(by_label.get(text, text))

    items = [one(item) for item in (raw if isinstance(raw, list) else [raw]) if item is not None]
    return items if control["many"] else next(iter(items), None)


def value_text(control: Json, value: Value) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if control["type"] == "choice":
        labels = {each["value"]: each["label"] for each in control["choices"]}
        items = value if isinstance(value, list) else [] if value is None else [value]
        return ", ".join(str(labels.get(item, item)) for item in items) or control["none"]
    if isinstance(value, int):
        return signed(value) if value < 0 or control.get("signed") else str(value)
    return "" if value is None else str(value)


def misfit(control: Json, value: Value) -> str:
    """Why the control could not have given this, or "" if it could."""
    match control["type"]:
        case "switch":
            return "" if isinstance(value, bool) else "This needs a yes or a no."
        case "text":
            return "" if isinstance(value, str) else "This needs some text."
        case "number":
            low, high = control["low"], control["high"]
            if type(value) is int and (low is None or low <= value) and (high is None or value <= high):
                return ""
            ends = "".join(f" {word} {end}" for word, end in (("from", low), ("up to", high)) if end is not None)
            return f"This needs a whole number{ends}."
        case "dice":
            is_whole = isinstance(value, list) and len(value) == control["count"] and {*map(type, value)} == {int}
            return "" if is_whole else f"This needs one face for each die, which is {control['count']}."
    items = value if isinstance(value, list) else [] if value is None else [value]
    values = {each["value"] for each in control["choices"]}
    if not all(isinstance(each, str) and (each in values or (control["other"] and each.strip())) for each in items):
        return "That is not on offer any more."
    if len(items) < control["fewest"]:
        return f"Choose at least {control['fewest']}."
    if control["most"] is not None and (len(items) > control["most"] or len(set(items)) < len(items)):
        return f"Choose no more than {control['most']}."
    return "Choose just one." if isinstance(value, list) and not control["many"] else ""


def check(control: Json, value: Value) -> None:
    if why := misfit(control, value):
        raise Refusal("refused", why)


def picks_for(asked: Question, control: Json, value: Value, is_plain: bool) -> list[str]:
    """`none` closes the list only if it would otherwise ask again, or it would be left over for a later one."""
    picks = [str(each) for each in (value if isinstance(value, list) else [] if value is None else [value])]
    return [*picks, "none"] if not picks or (is_plain and len(picks) < control["most"]) else picks


def only_text(game: Game, only: Viewers) -> str:
    """Who alone sees something."""
    if only is None:
        return ""
    roles = [game.called(name) for name in only if name in game.book.roles]
    names = [*roles, *(" ".join(map(capitalised, name.split())) for name in only if name not in game.book.roles)]
    return f"Only {listed(names, 'and')} {'see' if names[1:] else 'sees'} this" if names else "Hidden from the players"


def numbered(shape: Shape | None) -> dict[int, str]:
    return {word.number: word.text for word in shape.type.words if word.number is not None} if shape else {}
