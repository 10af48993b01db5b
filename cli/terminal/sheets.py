"""Sheets as they look at the table, with their sections, and each number drawn as the rules say."""

from collections.abc import Iterable

from movebook import Sheet
from movebook.cli.terminal.output import Line
from movebook.grammar.names import fold
from movebook.interpreter.service.sheets import Value
from movebook.interpreter.views.wording import aligned

_LONGEST_TRACK = 40
_DIAL = "○◔◑◕●"
_ROOM = 76
_LONGEST_RUN = 100
_FEWEST_FOR_COLUMNS = 5


def sheets_lines(sheets: list[Sheet], whole: bool) -> list[Line]:
    """Unless they are `whole`, only what is not at its start is shown."""
    lines: list[Line] = []
    above: list[Line] = []
    for drawn in (_sheet(sheet, whole) for sheet in sheets):
        lines += [Line(), *drawn] if above and len(above + drawn) > 2 else drawn
        above = drawn
    return lines or [Line("There are no such sheets at this table yet.", note="`add KIND NAME` makes one.")]


def _sheet(sheet: Sheet, whole: bool) -> list[Line]:
    clock = _clock_of(sheet)
    name = _marked(sheet, f"{sheet.path}  {_marked(clock, _drawn(clock))}" if clock else sheet.path)
    apart = (sheet.playbook and sheet.kind.playbook_field, sheet.kind.abilities_field)
    rest = (each for each in _without_sizes(sheet) if each is not clock and each.field.name not in apart)
    rest = (each for each in rest if not each.is_left_off)
    shown = {each.field.name: each for each in rest if (whole and not each.field.bookkeeping) or _is_news(each)}
    sections = [
        (title, [shown.pop(field) for field in fields if field in shown])
        for title, fields in (sheet.kind.sections if whole else ())
    ]
    rows = [("lasting", ", ".join(map(str, sheet.lasting)))] if sheet.lasting else []
    rows += [(each.label, each.text) for each in sheet.uses if whole or each.left < each.times]
    rows += [("abilities", ", ".join(each.title for each in sheet.abilities))] if sheet.abilities and not whole else []
    sort = ", ".join(filter(None, (sheet.kind.label, sheet.playbook)))
    about = [Line(text, "faint", 2) for text in sheet.about.splitlines() if whole]
    lines = [Line(name, "title", note=f"({sort})"), *about, *_fields(list(shown.values()), 2, whole, rows)]
    for title, values in (section for section in sections if section[1]):
        lines += [Line(title, "title", 2), *_fields(values, 4, whole, [])]
    return [*lines, *(_abilities(sheet) if whole and sheet.abilities else [])]


def _abilities(sheet: Sheet) -> list[Line]:
    lines, width = [Line("Abilities", "title", 2)], max(len(each.title) for each in sheet.abilities)
    for each in sheet.abilities:
        moves = [f"Move: {title}." for title in each.moves if title != each.title]
        note = " ".join([*each.about.splitlines(), *moves])
        lines.append(Line(each.title.ljust(width) if note else each.title, indent=4, note=note))
    return lines


def _marked(each: Sheet | Value, text: str) -> str:
    return f"{each.mark} {text}" if each.mark else text


def _clock_of(sheet: Sheet) -> Value | None:
    """A sheet whose only number is a clock, or fills up to another field, has that beside its name."""
    numbers = [each for each in _without_sizes(sheet) if _is_plain_number(each) and not each.field.worked_out]
    return numbers[0] if len(numbers) == 1 and (numbers[0].field.drawn == "clock" or numbers[0].field.size) else None


def _is_news(each: Value) -> bool:
    if each.field.worked_out or each.field.for_each:
        return bool(each.sources or each.numbers)
    return each.value != each.field.start or bool(each.field.size)


def _is_plain_number(each: Value) -> bool:
    field = each.field
    return field.type.form == "number" and not (field.type.many or field.for_each or each.sources)


def _fields(values: list[Value], indent: int, whole: bool, last_rows: list[tuple[str, str]]) -> list[Line]:
    numbers: list[tuple[str, str]] = []
    others: list[tuple[str, str]] = []
    for each in (each for each in values if not each.entries):
        text = "= " * (each.field.worked_out and not each.sources) + _drawn(each)
        (numbers if _is_plain_number(each) and not each.mark else others).append(
            (each.field.label, _marked(each, text))
        )
    # Too few for columns of their own, they line up with the rest.
    if len(numbers) < _FEWEST_FOR_COLUMNS:
        numbers, others = [], [*numbers, *others]
    rest = (Line(text.rstrip(), indent=indent) for text in aligned([*others, *last_rows], "<<"))
    return [*_in_columns(numbers, indent), *rest, *_entries(values, indent, whole)]


def _entries(values: Iterable[Value], indent: int, whole: bool) -> list[Line]:
    """Text that several entries share is given with the first of them."""
    lines = []
    told: set[str] = set()
    for value in (each for each in values if each.entries):
        label, entries = _marked(value, value.field.label), value.entries
        briefs = [(_marked(entry, entry.name), _brief(entry, whole)) for entry in entries]
        listed = ", ".join(f"{name} ({brief})" if brief else name for name, brief in briefs)
        has_text = whole and any(entry.about and entry.about not in told for entry in entries)
        has_more = has_text or any(each.entries for entry in entries for each in entry.values)
        if (
            not has_more
            and not set("□■○●") & set(listed)
            and (len(listed) <= _LONGEST_RUN or not any(dict(briefs).values()))
        ):
            lines.append(Line(f"{label}: {listed}", indent=indent))
            continue
        lines.append(Line(f"{label}:", indent=indent))
        for entry, text in zip(entries, aligned(briefs, "<<"), strict=True):
            is_new = whole and entry.about not in told
            told.add(entry.about)
            about = [Line(each, "faint", indent + 4) for each in entry.about.splitlines() if is_new]
            lines += [Line(text.rstrip(), indent=indent + 2), *about, *_entries(entry.values, indent + 4, whole)]
    return lines


def _brief(entry: Sheet, whole: bool) -> str:
    """A yes/no is shown by its name, so one that is no, as it starts, goes unsaid; and so does a blank, or a 0
    that is on no scale.
    """
    parts = []
    for each in _without_sizes(entry):
        field, value = each.field, each.value
        is_blank = value in (None, "", []) or (value == 0 and (value is False or not field.type.high))
        if not (each.entries or field.worked_out) and (
            _is_news(each) or each is _clock_of(entry) or (whole and not is_blank)
        ):
            text = f'"{value}"' if field.type.form == "text" and not field.type.many else _drawn(each)
            parts.append(_marked(each, field.label if value is True else f"{field.label} {text}"))
    uses = (f"{each.label} {each.text}" for each in entry.uses if each.left < each.times)
    return ", ".join([*parts, *map(str, entry.lasting), *uses])


def _without_sizes(sheet: Sheet) -> list[Value]:
    """A clock shows its own size, what has been used is shown as the uses that are left, and a copy's name may say
    what it is like.
    """
    sizes = {each.field.size for each in sheet.values if each.value is not None}
    shown = (each for each in sheet.values if each.field.name not in sizes and not each.field.counts_uses)
    is_said = fold(sheet.name).startswith(fold(sheet.ready_made or ""))
    return [each for each in shown if not (each.field.name == sheet.kind.like_field and is_said)]


def _drawn(each: Value) -> str:
    field, value, text, _ = each
    low, high = field.type.low, field.type.high
    if each.sources:
        return f"{text} ({', '.join(source.text for source in each.sources)})"
    if each.numbers:
        is_signed = low is not None and low < 0
        return ", ".join(f"{name} {n:{'+' if n and is_signed else ''}}" for name, n in each.numbers.items())
    if type(value) is not int:
        return "-" if value in (None, "", []) else text
    if field.drawn and low is None:
        low = 0
    if low is not None and low < 0 and not (field.drawn and value >= 0):
        return f"{value:+}" if value else "0"
    if low is None or not high or not low <= value <= high:
        return f"{value}/{high}" if field.size else text
    style = field.drawn
    full, empty = "●○" if style == "dots" else "■□"
    boxes = f"{full * value}{empty * (high - value)} " if style and high <= _LONGEST_TRACK else ""
    if style == "clock":
        dial = _DIAL[0 if not value else 4 if value == high else min(max(round(4 * value / high), 1), 3)]
        return f"{dial} {boxes}{value}/{high}"
    return f"{boxes}{value}" if boxes else f"{value}/{high}"


def _in_columns(rows: list[tuple[str, str]], indent: int) -> list[Line]:
    """Down and then across, so that a long run of ratings takes a few lines."""
    columns = [rows]
    for count in (2, 3):
        height = -(-len(rows) // count)
        split = [rows[start : start + height] for start in range(0, len(rows), height or 1)]
        if height >= 3 and sum(len(aligned(column, "<<")[0]) + 4 for column in split) <= _ROOM:
            columns = split
    padded = [aligned(column, "<<") for column in columns]
    texts = ("    ".join(column[row] for column in padded if row < len(column)) for row in range(len(padded[0])))
    return [Line(text.rstrip(), indent=indent, wraps=len(columns) == 1) for text in texts]
