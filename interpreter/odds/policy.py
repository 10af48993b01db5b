"""How odds answer what is not dice: with what was given ahead, and otherwise as `--auto` does."""

from collections.abc import Mapping, Sequence

from movebook.interpreter.model.code import Option
from movebook.interpreter.model.values import Raw
from movebook.interpreter.run.script import Paused, take_pick
from movebook.interpreter.run.supplier import ABSENT, Absent, Choice, Question, Supplier


class Policy(Supplier):
    """`used` and `picks` say how far one play has got. They are replaced, never changed, so that they can be kept."""

    narrates = False

    def __init__(self, inputs: Mapping[str, Sequence[Raw]], picks: Sequence[str]) -> None:
        self._inputs = inputs
        self._all_picks = self.picks = tuple(picks)
        self.used: tuple[str, ...] = ()
        self.ever_taken: set[str] = set()

    def begin(self) -> None:
        """Starts a play, with every answer and pick there to be taken."""
        self.used, self.picks = (), self._all_picks

    def supplied(self, key: str) -> Raw | Absent:
        waiting = self._inputs.get(key)
        if waiting is None or (place := self.used.count(key)) == len(waiting):
            return ABSENT
        self.used += (key,)
        self.ever_taken.add(key)
        return waiting[place]

    def ask(self, question: Question) -> Raw | Absent:
        given = self.supplied(question.key)
        if given is ABSENT and question.usual is ABSENT:
            raise Paused(question)
        return given

    def pick(self, choice: Choice) -> Option | None:
        waiting = list(self.picks)
        taken = take_pick(waiting, choice)
        if taken is ABSENT:
            return choice.automatic()
        self.ever_taken.update(label for label in self.picks if self.picks.count(label) > waiting.count(label))
        self.picks = tuple(waiting)
        return taken
