"""The models, layers and lists that a script changes as it goes, and which of them can no longer be trusted."""

from collections.abc import Iterator
from typing import Any

from quizprop.answers.keras.values import Budget, Call, Term

SEQUENTIAL = "keras.models.Sequential"
CHANGING_METHODS = frozenset(
    {
        "add",
        "pop",
        "build",
        "append",
        "extend",
        "insert",
        "remove",
        "clear",
        "sort",
        "reverse",
        "update",
        "setdefault",
    }
)


def is_model(value: Any) -> bool:
    return isinstance(value, Call) and value.path == SEQUENTIAL


def is_layer(value: Any) -> bool:
    return isinstance(value, Call) and value.path.startswith("keras.layers.")


def is_input(value: Any) -> bool:
    return is_layer(value) and value.name in ("Input", "InputLayer")


def unknown(why: str, line: int, *held: Any) -> Term:
    """A value that cannot be told; `held` is what it might be."""
    return Term("unknown", (why, line, *held))


class Objects:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.models: list[Call] = []
        self._spoiled: dict[int, tuple[Term, Any]] = {}

    def doubt(self, value: Any) -> Term | None:
        """Why the object may not be what it seems, if it may not."""
        return self._spoiled[id(value)][0] if id(value) in self._spoiled else None

    def spoil(self, value: Any, why: str, line: int) -> None:
        """Distrust everything that could be changed through this value."""
        for thing in self._within(value):
            if isinstance(thing, Term | tuple | str | int | float | None):
                continue
            if (
                is_model(thing)
                or is_layer(thing)
                or isinstance(thing, list | dict)
                or hasattr(thing, "shape")
            ):
                # The object is kept so that its id is never used again.
                self._spoiled.setdefault(id(thing), (unknown(why, line, thing), thing))

    def set_trainable(self, value: Call, trainable: Any) -> None:
        """As in Keras, this reaches the layers that are inside at the time."""
        for thing in self._within(value):
            if isinstance(thing, Call):
                thing.arguments["trainable"] = trainable

    def _within(self, value: Any) -> Iterator[Any]:
        waiting, seen = [value], set()
        while waiting:
            self.budget.spend(1)
            if id(thing := waiting.pop()) in seen:
                continue
            seen.add(id(thing))
            yield thing
            if isinstance(thing, tuple | list):
                waiting.extend(thing)
            elif isinstance(thing, dict):
                waiting.extend(thing.values())
            elif is_model(thing) or is_layer(thing):
                waiting.extend(thing.arguments.get(name) for name in ("layers", "layer"))
            elif isinstance(thing, Term) and _may_hold_its_parts(thing):
                waiting.extend(thing.parts)


def _may_hold_its_parts(term: Term) -> bool:
    """`model.add` leads to the model, but `model.output` or `history.history` changes nothing."""
    if term.operation == "attribute":
        return term.parts[1] in CHANGING_METHODS | {"layers"}
    return term.operation in ("unknown", "item", "spread", "add", "mul") or term.operation.startswith(
        "builtins."
    )
