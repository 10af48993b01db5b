"""What a paused move needs, addressed to whoever decides."""

from movebook import Needs
from movebook.cli.render.terminal import Line
from movebook.cli.render.transcript import addressed
from movebook.interpreter.run.reading import raw_text


def is_numbered(needs: Needs) -> bool:
    """Answers that are numbers themselves cannot also go by their place in the menu."""
    return needs.kind == "pick" or not any(choice.label.lstrip("-").isdecimal() for choice in needs.choices)


def menu_lines(needs: Needs) -> list[Line]:
    who = addressed(needs.who)
    hint = "" if needs.choices or needs.kind == "dice" else f"({needs.wanted})"
    lines = [Line(f"{who}{', in secret' if needs.secret else ''}: {needs.prompt}", "title", note=hint)]
    for choice in needs.choices:
        number = f"{choice.number}. " if is_numbered(needs) else ""
        if needs.kind == "pick":
            label = "" if choice.label.isdecimal() else choice.label
            marks = ", ".join(mark for mark in (label, choice.price) if mark)
            lines.append(Line(f"{number}{choice.text}", indent=2, note=f"[{marks}]" if marks else ""))
        else:
            lines.append(Line(f"{number}{choice.label}", indent=2, note=choice.text))
    return lines


def usual_hint(needs: Needs) -> str:
    """What Enter does."""
    if needs.kind == "dice":
        return "Enter rolls them"
    if needs.kind == "pick" and needs.usual is None:
        return "Enter for no more" if needs.taken else "Enter for none"
    return f"Enter for {raw_text(needs.usual) or 'nothing'}" if needs.has_usual else ""


def paused_lines(needs: Needs, answer_flag: str = "") -> list[Line]:
    """For when there is no terminal to ask at."""
    closing = " (`none` closes the list)" if needs.kind == "pick" and not needs.fewest else ""
    forms = {"ask": f"{answer_flag}{needs.name}=VALUE", "pick": f"--pick LABEL{closing}", "dice": "--dice FACES"}
    again = ", give the command" if answer_flag else " with the same dice, run the move"
    return [
        *menu_lines(needs),
        Line(f"Nothing has changed yet. To go on{again} again with {forms[needs.kind]} and"),
        Line(f"--resume {needs.resume}", indent=2, wraps=False),
    ]
