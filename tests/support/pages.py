"""Stand-ins for a browser's page, and for the hub's host. Every message that a page gets is held to protocol.ts."""

import itertools
import json
import os
import pickle
from pathlib import Path

from movebook import Table
from movebook.interpreter.hub.hub import Hub
from support import protocol

_IDS = itertools.count()


class Refused(Exception):
    def __init__(self, problem):
        super().__init__(f"{problem['code']}: {problem['message']} {problem['help']}".strip())
        self.code = problem["code"]


def replaced(whole, path, value):
    if not path:
        return value
    copy = whole.copy()
    copy[path[0]] = replaced(whole[path[0]], path[1:], value)
    return copy


class Page:
    """Keeps the view as a client does. A subclass gives `send_text`, and `wait_for` if replies take time."""

    checks = True

    def __init__(self):
        self.received, self.view, self.sheets, self.log = [], {}, {}, []
        self.replies, self.preview, self.is_closed, self.token = {}, None, False, None
        self._methods, self._draft, self.panes = {}, None, []

    def hear(self, text):
        if text is None:
            self.is_closed = True
            return
        self.received.append(text)
        message = json.loads(text)
        if self.checks:
            protocol.check(message, self._methods.get(message.get("id")))
        if message.get("push") == "preview":
            self.preview = message["preview"]
        elif message.get("push") == "bench":
            self.panes.append(message["pane"])
        elif "push" not in message:
            self.replies[message["id"]] = message
        else:
            self.view |= message
            if patch := message.get("sheets"):
                known = self.sheets | {each["id"]: each for each in patch["added"]}
                for edit in patch["edits"]:
                    known[edit["sheet"]] = replaced(known[edit["sheet"]], edit["path"], edit["value"])
                for id in {edit["sheet"] for edit in patch["edits"] if self.checks}:
                    assert (found := protocol.misfit(known[id], "Sheet")) is None, found
                self.sheets = {id: known[id] for id in patch["order"]}
            if patch := message.get("log"):
                known = {each["id"]: each for each in (*self.log, *patch["changed"])}
                self.log = [known[id] for id in patch["order"]]

    def send(self, method, params, id=None):
        id = id or f"request-{next(_IDS)}"
        self._methods[id] = method
        self.replies.pop(id, None)
        self.send_text(json.dumps({"id": id, "method": method, "params": params}))
        return id

    def wait_for(self, condition):
        assert condition()

    def result(self, id):
        self.wait_for(lambda: id in self.replies)
        reply = self.replies.pop(id)
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["result"]

    def call(self, method, /, id=None, **params):
        assert not self.checks or protocol.misfit(params, protocol.method_type(method, "params")) is None
        found = self.result(self.send(method, params, id))
        self.token = params["token"] if method == "hello" else (found or {}).get("token", self.token)
        return found

    def __getitem__(self, part):
        return self.view[part]

    @property
    def everything(self):
        return "\n".join(self.received)

    def sheet(self, name):
        return next(each for each in self.sheets.values() if each["name"] == name)

    def field(self, sheet, *labels):
        """By its label, or through the labels and names of the fields and entries that hold it."""
        found = self.sheet(sheet)
        for label in labels:
            inside = [field for section in found.get("sections", ()) for field in section["fields"]]
            inside += [*found.get("fields", ()), *found.get("entries", ()), *filter(None, [found.get("clock")])]
            found = next(each for each in inside if each.get("label", each.get("name")) == label)
        return found

    def set(self, sheet, *labels, to):
        field = self.field(sheet, *labels)
        return self.call("set", field=field["id"], value=to, was=field["value"])

    def open(self, title, actor=..., **answers):
        """Opens a move, as the page's own character unless told otherwise."""
        actor = self["you"]["sheet"] if actor is ... else actor and self.sheet(actor)["id"]
        playable = self.sheets[actor]["moves"] if actor in self.sheets else ()
        moves = sorted(self["game"]["moves"], key=lambda each: each["id"] not in playable)
        return self.start(
            {"move": next(m["id"] for m in moves if m["title"] == title), "actor": actor, "answers": answers}
        )

    def start(self, start):
        self._draft = {"draft": f"draft-{next(_IDS)}", **start}
        return self.tap()

    def tap(self, answers=(), **more):
        self._draft["answers"] = self._draft["answers"] | dict(answers) | more
        self.preview = self.call("preview", **self._draft)
        return self.preview

    def input(self, label):
        return next(each for each in self.preview["inputs"] if each["label"] == label)

    def roll(self, *faces, id=None):
        """Plays the open move, with real dice if there are `faces`."""
        found = self.call("play", id=id, **self._draft, realDice=bool(faces))
        return self.answer(list(faces)) if faces else found

    @property
    def question(self):
        return next(each for each in self["waiting"] if each["input"])

    def answer(self, value):
        return self.call("answer", question=self.question["id"], value=value)

    @property
    def odds(self):
        return {each["label"]: each["exact"] for each in self.preview["odds"]["outcomes"]}


def any_answer(input):
    """The usual answer, or else the first that would do."""
    control = input["control"]
    if control["type"] == "dice":
        return [control["low"]] * control["count"]
    if control["type"] == "choice" and (input["missing"] or (control["fewest"] and not input["value"])):
        values = [each["value"] for each in control["choices"]] or ["Something"]
        return values[: control["fewest"]] if control["many"] else values[0]
    if not input["missing"]:
        return input["value"]
    number = next((end for end in (control.get("low"), control.get("high")) if end is not None), 1)
    return {"switch": False, "text": "something", "number": number}[control["type"]]


class MemoryHost:
    """Slow odds wait in `jobs` until the test runs them. A fault in Movebook fails the test."""

    def __init__(self):
        self.kept, self.jobs, self.tries, self.time = {}, [], [], 0.0

    def now(self):
        return self.time

    def recall(self, path, topic):
        return self.kept.get((os.path.realpath(path), topic), "")

    def keep(self, path, topic, text, append=False):
        self.kept[os.path.realpath(path), topic] = self.recall(path, topic) * append + text

    def files_in(self, folder):
        return os.listdir(folder)

    def stamp(self, paths):
        files = (each for path in map(Path, paths) for each in (path.glob("*.rules") if path.is_dir() else [path]))
        return tuple((each, each.read_bytes()) for each in files if each.exists())

    def invitation(self, token):
        return {"link": f"http://table.test/#token={token}", "qr": [], "note": ""}

    def work_out(self, job, done):
        self.jobs.append((job, done))

    def finish_odds(self):
        while self.jobs:
            job, done = self.jobs.pop()
            done(pickle.loads(pickle.dumps(job)).run())

    def try_out(self, request, done, is_slow):
        self.tries.append((request, done, is_slow))

    def finish_tries(self, slow=True):
        """Runs the pane's requests, and those that follow from them."""
        from movebook.interpreter.hub.workbench.pane.worker import answer

        while waiting := [each for each in self.tries if slow or not each[2]]:
            self.tries.remove(waiting[0])
            waiting[0][1](answer(waiting[0][0]))

    def report(self, error):
        raise error


class HubPage(Page):
    """A second passes before each message, unless it has no `pause`."""

    pause = 1.0

    def __init__(self, evening):
        super().__init__()
        self._evening, self._hub = evening, evening.hub
        self._page = evening.hub.connect(self.hear)

    def send_text(self, text):
        self._evening.host.time += self.pause
        self._hub.receive(self._page, text)
        while self._hub.catch_up():
            pass

    def drop(self):
        self._hub.disconnect(self._page)


class Evening:
    """A hub on a table, or on the working folder's lobby, with the GM's page open."""

    def __init__(self, table=None, host=None):
        self.path, self.host = table, host or MemoryHost()
        self.hub = Hub(self.host, ".", table)
        self.hub.reopen()
        self.gm = self.page(self.hub.gm_token)

    @classmethod
    def of(cls, rules, example=True):
        Table.create("friday.yaml", rules, example=example)
        return cls("friday.yaml")

    def page(self, token=None):
        page = HubPage(self)
        if token:
            page.call("hello", token=token)
        return page

    def guest(self):
        return self.page(self.hub.join_token)

    def seat(self, name):
        page = self.guest()
        page.call("take", sheet=next(each["sheet"] for each in page["join"]["characters"] if each["name"] == name))
        return page

    def restarted(self):
        return Evening(self.path, self.host)

    def settle(self):
        """Lets the hub notice what has been done to its files."""
        for _ in range(3):
            self.hub.follow_files()
        while self.hub.catch_up():
            pass

    @property
    def table(self):
        return Table.open(self.path)
