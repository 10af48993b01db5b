"""The evening so far, for those who missed it: the log without its dice, its numbers asked for and its set prose."""

from collections.abc import Iterable
from itertools import groupby

from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.screens.log import entry_of
from movebook.interpreter.hub.screens.telling import line
from movebook.interpreter.service.steps import Step


def recap_json(game: Game, steps: Iterable[Step]) -> Json:
    told = [_in_brief(entry) for step in steps if (entry := entry_of(game, step))]
    return {"steps": told, "text": "\n".join(text for each in told for text in _as_text(each))}


def _in_brief(entry: Json) -> Json:
    """Prose is kept only where no named result stands for it, as on a random table."""
    needs_prose = not any(roll["outcome"][:1].isalpha() for roll in entry["rolls"])
    heading = [roll for roll in entry["rolls"] if not roll["isInline"]]
    # A result that is the step's alone stands beside its title.
    counting = [roll for roll in heading if not roll["isPassedOver"]]
    own = counting[0] if len(counting) == 1 else None
    said = [line(_result(roll)) for roll in heading if heading != [own]]
    changed = " ".join(each["text"] for each in entry["changes"]).lower()
    moves: dict[int, str] = {}
    # Once someone else has picked, the actor's picks need a name too.
    others_pick = any(each["who"] not in ("", "You", entry["actor"]) for each in entry["lines"])
    for each in entry["lines"]:
        if each["style"] == "title":
            moves[each["depth"] + 1] = each["text"]
        elif each["roll"]:
            move, result = moves.get(each["depth"]), _outcome(each["roll"])
            said.append(each | {"text": f"{move}: {result}" if move and result else _result(each["roll"])})
        elif answer := each["answer"]:
            # What came of a yes or a number is told by what follows it.
            if answer[0].isalpha() and answer != "Yes" and answer.lower() not in changed:
                said.append(each | {"text": f"{each['text']} {answer}"})
        elif each["who"] and others_pick:
            said.append(each | {"text": f"{each['who']}: {each['text']}"})
        elif each["style"] in ("pick", "plain") or (each["style"] == "prose" and needs_prose):
            said.append(each)
    said += [line(f"The reason: {entry['because']}")] if entry["because"] else []
    sentences = [
        each | {"text": each["text"] + "." * (each["text"][-1] not in ".?!”…")} for each in said if each["text"]
    ]
    lines = [*_joined(sentences, " ", "prose"), *_joined(entry["changes"], "; ", "change")]
    beside = {"result": _outcome(own) if own else "", "tone": own["tone"] if own else "plain"}
    return {"actor": entry["actor"], "title": entry["title"], **beside, "hidden": entry["hidden"], "lines": lines}


def _outcome(roll: Json) -> str:
    return str(roll["outcome"] if roll["outcome"][:1].isalpha() else roll["total"] and f"Rolled {roll['total']}")


def _result(roll: Json) -> str:
    result = _outcome(roll)
    return f"{result} ({roll['label']})" if result and roll["label"] else result


def _joined(lines: list[Json], between: str, style: str) -> list[Json]:
    runs = groupby(lines, lambda each: each["hidden"])
    return [line(between.join(each["text"] for each in run), style, hidden=hidden) for hidden, run in runs]


def _as_text(step: Json) -> list[str]:
    def marked(text: str, hidden: str) -> str:
        return f"[{hidden}] {text}" if hidden else text

    title = ": ".join(filter(None, (step["actor"], step["title"])))
    title = marked(" — ".join(filter(None, (title, step["result"]))), step["hidden"])
    return [title, *(f"  {marked(each['text'], each['hidden'])}" for each in step["lines"])]
