"""The desk's page, without a browser: it sends steps and remembers where they led."""

import re
from html import unescape
from itertools import count

from quizprop.course.folders import Folders
from quizprop.jobs.mark import Desk
from quizprop.web.desk.app import desk_site

KEYS = {" ": "space", "/": "blank", ">": "carried", "↑": "back", "↓": "forward"}
KEYS |= {"undo": "undo", "redo": "redo", "esc": "close", "look": "look"}


class DeskPage:
    def __init__(self, root, name="exam", questions=()):
        self.desk = Desk(Folders(name, root), questions)
        self.app = desk_site(self.desk)
        self.client, self.token = self.app.test_client(), self.app.config["TOKEN"]
        self.seen, self._ids = {}, count()

    def post(self, typed, id=None):
        step = {"key": KEYS[typed]} if typed in KEYS else {"key": "line", "text": typed}
        if typed.startswith("click "):
            step = {"key": "go", "text": typed.removeprefix("click ")}
        step |= {"id": id or str(next(self._ids)), **self.seen}
        return self.client.post(f"/step?token={self.token}", json=step)

    def refusal(self, typed):
        self.reply = self.post(typed).json
        self.seen = {name: self.reply[name] for name in ("place", "key_digest", "version")}
        return self.reply["refusal"]

    def type(self, *lines):
        """Each is one of KEYS, `click` and a row's id, or a line that ends with Enter."""
        for line in lines:
            assert not self.refusal(line)
        return self

    @property
    def at(self):
        return self.seen["place"]["at"]

    @property
    def script(self):
        return tuple(self.seen["place"]["script"])

    @property
    def text(self):
        return plain(self.reply["html"])

    def appeal(self):
        return self.client.get(self.type(":a").reply["link"]).text


def plain(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())
