"""Unknown values, and the record of which models, layers and lists can no longer be trusted."""

from collections.abc import Callable, Iterator
from typing import Any

from quizprop.source.values import Budget, Unevaluated

CONDITIONAL = "this may or may not run, or may run any number of times"


class Sources(list[Any]):
    """All that an unknown value can come from: it is one of these, or is taken out of one."""


def unknown(why: str, line: int, *held: Any) -> Unevaluated:
    """Stand for a value that cannot be told. `held` is what it might be."""
    return Unevaluated("unknown", (why, line, *held))


def is_unknown(value: Any) -> bool:
    return isinstance(value, Unevaluated) and value.operation == "unknown"


def sources_of(value: Unevaluated) -> Sources | None:
    """Return all that an unknown can come from, if that much is known."""
    return next((part for part in value.parts if isinstance(part, Sources)), None)


class Doubts:
    """Remembers the objects that code which was not followed could have changed.

    `inside(value)` lists what can be reached through a value, and `can_change(value)` tells whether it is an object
    that code could change.
    """

    def __init__(
        self, budget: Budget, inside: Callable[[Any], list[Any]], can_change: Callable[[Any], bool]
    ) -> None:
        self._budget, self._inside, self._can_change = budget, inside, can_change
        self._reasons: dict[
            int, Unevaluated
        ] = {}  # each holds its object, so that the id is never used again

    def about(self, value: Any) -> Unevaluated | None:
        """Return an unknown that says why the object may not be what it seems, or None if it can be trusted."""
        return self._reasons.get(id(value))

    def add(self, value: Any, why: str, line: int) -> None:
        """Distrust everything that could be changed through this value."""
        for thing in filter(self._can_change, self.reachable_from(value)):
            self._reasons.setdefault(id(thing), unknown(why, line, thing))

    def reachable_from(self, value: Any) -> Iterator[Any]:
        """Yield the value and everything inside it, each once."""
        waiting, seen = [value], set()
        while waiting:
            self._budget.spend(1)
            if id(thing := waiting.pop()) not in seen:
                seen.add(id(thing))
                yield thing
                waiting.extend(self._inside(thing))
