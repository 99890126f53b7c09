"""What Moodle and Canvas say in the names of a "download all submissions".

The platform writes the start of each name. The rest is the student's, and is never looked at.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quizprop.responses.submission import Sender

_MOODLE = re.compile(r"(?P<name>[^_]*)_(?P<number>\d{1,18})_assignsubmission_[a-z]")
_CANVAS = re.compile(
    r"(?:(?!LATE_|anon_)(?P<name>[^_\s.]*(?:_[^\W\dA-Z_]+)*)_)?(?P<late>LATE_)?"
    r"(?P<number>[1-9]\d{0,17}|anon_[A-Za-z0-9]+)_(?:(?P<upload>[1-9]\d{0,17})_.|(?:text|link)\.html$)"
)


class Label(NamedTuple):
    """What a platform wrote on one file."""

    depth: int  # how many folders stand above the name that says so
    sender: Sender
    upload: int = 0  # Canvas numbers files as they arrive
    late: bool = False  # by Canvas's own due date


def read_label(path: Sequence[str]) -> Label | None:
    """Read the outermost of a path's names that a platform made. None if there is none."""
    for depth, name in enumerate(path):
        if match := _MOODLE.match(name):
            return Label(depth, Sender("Moodle", match["number"], match["name"]))
    if match := _CANVAS.match(path[-1][:255]):
        sender = Sender("Canvas", match["number"], match["name"] or "")
        return Label(len(path) - 1, sender, int(match["upload"] or 0), bool(match["late"]))
    return None
