"""What keeps a pool from asking some of its statements."""

import hashlib
import re

from msgspec import Struct


class Limits(Struct, frozen=True):
    """What a pool must know of its course and its paper. By default it may ask anything."""

    taught: tuple[str, ...] = ()  # topics and templates; none means all
    used: frozenset[str] = frozenset()  # the digests of statements that earlier assessments asked
    paper: tuple[str, ...] = ()  # the template of each question on the paper
    place: int = 0  # which of those this one is

    def has_taught(self, need: str) -> bool:
        """Whether a template has been taught, or anything of a topic."""
        return not self.taught or any(covers(name, need) or covers(need, name) for name in self.taught)

    def has_beside(self, name: str) -> bool:
        """Whether another question on the paper is from this template or topic."""
        return any(covers(name, id) for place, id in enumerate(self.paper) if place != self.place)

    def is_dealt(self, number: int) -> bool:
        """Whether a section's statement goes to this question. A paper's questions from one pool take turns."""
        places = [place for place, id in enumerate(self.paper) if id == self.paper[self.place]]
        return not places or places[number % len(places)] == self.place


NO_LIMITS = Limits()


def covers(name: str, id: str) -> bool:
    """Whether a name is this template's id or its topic."""
    return name in (id, id.partition("/")[0])


def gist(statement: str) -> str:
    """The statement without the case, emphasis, spaces and punctuation by which a copy may differ."""
    return re.sub(r"\*\*|[\s`,，。]|[.?!]$", "", statement.casefold())


def statement_digest(statement: str) -> str:
    """A short name by which a key can remember a statement without holding it."""
    return hashlib.blake2b(gist(statement).encode(), digest_size=6).hexdigest()
