"""What the page and the server say to each other.

The page knows nothing of marking. It queues keys as steps and sends them one at a time, each with the place
that the one before led to. So a step means the same however far the typing has run ahead of the screen.
"""

from typing import Literal

from msgspec import Struct

from quizprop.grading.entries import ScriptId
from quizprop.responses.scans.page import Page

Key = Literal["look", "line", "space", "blank", "carried", "back", "forward", "undo", "redo", "close", "go"]


class Place(Struct, frozen=True):
    """Which screen is open, and where its cursor stands."""

    view: Literal["home", "script", "review", "handwriting", "skim", "page", "naming"] = "home"
    script: ScriptId = ScriptId("", "")
    at: str = ""  # a row, a part, a group of answers, a case, a page or a paper; empty past the last
    query: str = ""  # what the list of scripts, or of pages, is narrowed to


class Step(Struct):
    """One key or typed line, as the page sends it."""

    id: str  # the same when it is sent again
    key: Key
    text: str = ""
    place: Place = Place()
    key_digest: str = ""  # of the key that was on the screen
    version: int = 0  # of the marks that were on the screen


class Outcome(Struct):
    """Where a step leads, and what to tell the marker."""

    place: Place
    note: str = ""
    entered: str = ""  # the part or case whose verdict to show
    appeal: bool = False
    page: Page | None = None  # a page that the step assigned or dismissed, as it was before


class Reply(Struct):
    """The server's answer to a step."""

    place: Place
    key_digest: str
    version: int
    html: str
    refusal: str = ""  # the step was not carried out, and the page must hold those behind it
    link: str = ""  # a page to go to


def neighbour(stops: list[str], at: str, key: Key) -> str:
    """Return the stop before or after `at`, going round at the ends."""
    if at not in stops:
        return stops[0 if key == "forward" else -1] if stops else ""
    return stops[(stops.index(at) + (1 if key == "forward" else -1)) % len(stops)]
