"""A table's history as plain text. It has no markup, so it reads the same in any chat."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice

from movebook import Step
from movebook.cli.render.terminal import Line
from movebook.cli.render.transcript import transcript_lines
from movebook.interpreter.model.events import event_from_json

# A break this long means that the table has packed up.
_BETWEEN_EVENINGS = timedelta(hours=8)


def _is_new_evening(earlier: Step, later: Step) -> bool:
    if earlier.kind == "end" and earlier.title.endswith(" evening") and later.kind not in ("end", "note"):
        return True
    return bool(earlier.time and later.time and later.time - earlier.time > _BETWEEN_EVENINGS)


def chosen_steps(latest_first: Iterator[Step], everything: bool, last: int | None) -> tuple[list[Step], bool]:
    """The steps to show, in order, and whether an earlier evening was left out."""
    steps: list[Step] = []
    for step in islice(latest_first, last and min(last, 2**31)):
        if steps and not (everything or last) and _is_new_evening(step, steps[-1]):
            return steps[::-1], True
        steps.append(step)
    return steps[::-1], False


def headline(step: Step) -> str:
    if step.kind == "note":
        return f"Note: {step.title}"
    title = f"{step.actor}: {step.title}" if step.actor else step.title
    return f"{title} (because {step.because})" if step.because else title


def step_lines(step: Step) -> list[Line]:
    """Never wrapped, since the breaks would be pasted too."""
    recap = [Line(f"- {text}", wraps=False) for text in step.recap]
    return [Line(headline(step), "title", wraps=False), *recap]


def _as_played(step: Step) -> list[Line]:
    """Another release may have saved events of any shape. If these cannot be told, the recap stands in."""
    try:
        lines = transcript_lines(map(event_from_json, step.events)) if step.kind == "move" else []
        if lines and all(isinstance(line.text, str) for line in lines):
            return [*lines, *([Line(f"Because {step.because}", indent=2)] if step.because else [])]
    except (LookupError, TypeError, ValueError, AttributeError):
        pass
    return step_lines(step)


def recap_lines(steps: list[Step], full: bool = False, dated: bool = False) -> list[Line]:
    lines: list[Line] = []
    for place, step in enumerate(steps):
        if dated and step.time and (not place or _is_new_evening(steps[place - 1], step)):
            lines += [Line(f"== {step.time:%A} {step.time.day} {step.time:%B %Y} ==", "title"), Line()]
        lines += [*(_as_played(step) if full else step_lines(step)), Line()]
    return lines[:-1] or [Line("Nothing has happened at this table yet.")]


def _indented(texts: Iterable[str], style: str = "") -> list[Line]:
    return [Line(text, style, 2) for text in texts]


def change_lines(step: Step) -> list[Line]:
    return [Line(text, "change") for text in step.changes]


def undone_lines(step: Step) -> list[Line]:
    return [Line(f"Undone: {headline(step)}", "title"), *_indented(step.changes, "change")]


def redone_lines(step: Step) -> list[Line]:
    dice = [f"With the same dice: {' '.join(map(str, step.dice))}"] if step.dice else []
    return [Line(f"Redone: {headline(step)}", "title"), *_indented(dice, "roll"), *_indented(step.changes, "change")]
