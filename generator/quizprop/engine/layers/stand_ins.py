"""Layers of a teacher's model that the engine can list and print, but not compute."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from quizprop.engine.layers.base import Layer


class StandIn(Layer):
    """Stands in for a layer in a table of shapes and counts. `shown` are its arguments, as source."""

    shown: Sequence[str] = ()

    def arguments(self) -> list[str]:
        return [*self.shown, *super().arguments()]

    def __reduce__(self) -> tuple[Any, ...]:
        return stand_in, (type(self).__name__,), vars(self)  # a worker cannot import its class


def stand_in(name: str, shown: Sequence[str] = ()) -> StandIn:
    """Make a stand-in that prints as a call of this name."""
    layer = stand_in_class(name)()
    layer.shown = shown
    return layer


@cache
def stand_in_class(name: str) -> type[StandIn]:
    """Return a kind of stand-in that prints under this name."""
    return type(name, (StandIn,), {})
