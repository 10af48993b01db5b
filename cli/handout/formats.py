"""A page as one HTML file that needs no other, or as Markdown."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from movebook.cli.handout.charts import Chart, percent
from movebook.cli.handout.definitions import Entry
from movebook.cli.handout.items import Item, length
from movebook.cli.handout.page import Page
from movebook.cli.handout.text import pieces

# In every handout, so that making one again may replace it.
SIGNATURE = "<!-- Made by movebook handout. -->"
_HOUSE_MARK = "◆"
# Up to this many characters, a page is printed in that size of type.
_SIZES = {6_000: "large", 10_500: "medium"}
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>&|~#$]|(?<=\w):(?=//)|(?<=www)\.|(?<=\w)@")
_OPENS_BLOCK = re.compile(r"^(\d+(?=[.)])|(?=[-+=]))")


def as_html(page: Page) -> str:
    entries = [entry for section in page.sections for entry in section.entries]
    ids = {entry.id for entry in entries}

    def marked(text: str) -> Markup:
        parts = []
        for event, value, style in pieces(text):
            if event == "text":
                parts.append(escape(value))
            elif style == "strong":
                parts.append(Markup("<b>" if event == "open" else "</b>"))
            elif style == "house":
                parts.append(Markup(f'<span class="house">{_HOUSE_MARK}&nbsp;' if event == "open" else "</span>"))
            elif style == "term" and value in ids:
                parts.append(Markup('<a href="#{}">').format(value) if event == "open" else Markup("</a>"))
        return Markup().join(parts)

    characters = sum(length(entry.items) for entry in entries)
    folder = files("movebook.cli") / "handout"
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"marked": marked, "percent": percent, "characters": length}
    return (
        environment.from_string((folder / "page.html.jinja").read_text("utf-8")).render(
            page=page,
            style=Markup((folder / "page.css").read_text("utf-8")),
            signature=Markup(SIGNATURE),
            mark=_HOUSE_MARK,
            size=next((size for most, size in _SIZES.items() if characters <= most), "small"),
        )
        + "\n"
    )


def as_markdown(page: Page) -> str:
    blocks = [f"# {_escaped(page.title)}", _line(page.about)]
    if page.house_rules:
        blocks.append(f"{_HOUSE_MARK} marks a house rule, from: {_escaped('; '.join(page.house_rules))}.")
    for section in page.sections:
        blocks.append(f"## {_escaped(section.title)}")
        blocks += [block for entry in section.entries for block in _entry(entry)]
    blocks += ["## Credits", *map(_line, page.credits)] if page.credits else []
    return "\n\n".join(filter(None, [*blocks, SIGNATURE])) + "\n"


def _entry(entry: Entry) -> Iterator[str]:
    yield f"{'####' if entry.minor else '###'} {_escaped(entry.title)}"
    if entry.note:
        yield f"{_HOUSE_MARK} *{_escaped(entry.note)}*"
    run: list[Item] = []
    for item in entry.items:
        if item.kind in ("option", "word"):
            run.append(item)
            continue
        yield from ("\n".join(_bullets(run)), _line(item.text), "\n".join(_bullets(item.children)))
        run = []
    yield "\n".join(_bullets(run))
    if entry.chart:
        yield _table(entry.chart)


def _bullets(items: Iterable[Item], depth: int = 0) -> Iterator[str]:
    for item in items:
        yield f"{'  ' * depth}- {_line(item.text)}"
        yield from _bullets(item.children, depth + 1)


def _table(chart: Chart) -> str:
    rows = [
        [chart.varies or "Odds", *chart.outcomes],
        *([label, *map(percent, row)] for label, row in chart.rows.items()),
    ]
    lines = [f"| {' | '.join(map(_escaped, row))} |" for row in rows]
    return "\n".join([lines[0], "|---" + "|---:" * len(chart.outcomes) + "|", *lines[1:]])


def _escaped(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text)


def _line(text: str) -> str:
    line = ""
    for event, value, style in pieces(text):
        if event == "text":
            line += _escaped(value)
        elif style == "strong":
            line += "**"
        elif style == "house" and event == "open":
            line += f"{_HOUSE_MARK} "
    return _OPENS_BLOCK.sub(r"\1\\", line.strip())
