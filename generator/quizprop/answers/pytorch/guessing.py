"""Stands in for a listing's declared and undeclared names, and says how far a result on them can be trusted."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np

from quizprop.answers.pytorch.objects import TorchObject
from quizprop.answers.pytorch.roles import NUMBERS, OBJECTS, TENSORS, Roles, usual_count
from quizprop.answers.pytorch.tensor import Tensor, cast, dtype_for, each, noise
from quizprop.source.arrays import is_array
from quizprop.source.blanks.blank import Blank
from quizprop.source.blanks.programs.flow import ProgramInterpreter
from quizprop.source.blanks.programs.objects import Instance
from quizprop.source.blanks.samples import Samples, stable_hash
from quizprop.source.libraries import Libraries
from quizprop.source.python import BUILTINS
from quizprop.source.values import (
    DIFFERENT,
    SAME,
    UNSURE,
    Budget,
    CannotFollow,
    DefinedFunction,
    Likeness,
    Unevaluated,
    variable,
)

DECLARED = ("declared",)  # the origin of a declared sample
# Sizes that heads divide, and of which none is a small multiple of another.
_SIZES = [6 * prime for prime in (7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)]


class GuessingInterpreter(ProgramInterpreter):
    def __init__(
        self, libraries: Libraries, blank: Blank, samples: Samples, budget: Budget, roles: Roles
    ) -> None:
        super().__init__(libraries, blank, samples, budget)
        self.roles = roles
        self.origins: set[Any] = set()  # the guesses that have been used
        self.guessed_names: set[str] = set()  # those that were read, and whose shape no layer decides
        self.precautions: set[Any] = set()  # steps that did nothing to a sample, but may to the real data

    def weigh(self, found: Likeness, key: Self) -> Likeness:
        unshared = (self.origins ^ key.origins) - {DECLARED}
        if found == SAME and (unshared or key.precautions - self.precautions):
            return UNSURE  # two guesses may agree, as in their lengths, where the data does not
        if found == DIFFERENT and any(origin[0] != "data" for origin in unshared):
            return UNSURE  # what was not followed may be the very thing that the other side works out
        return super().weigh(found, key)

    def trusts_error(self, key: Self) -> bool:
        """Guesses share one shape, so one that the key has no use for may not fit the others."""
        return super().trusts_error(key) and self.guessed_names <= key.guessed_names

    def follow_listing(self) -> None:
        if self.samples.guess:
            taken = {*self.scope, *self.libraries.usual_imports, *BUILTINS, *self.blank.local_names}
            for name in sorted(self.blank.names - taken):
                if (guess := self.stand_in(unknown := variable(name))) is not unknown:
                    self.scope[name] = guess
        super().follow_listing()

    def look_up(self, name: str) -> Any:
        found = super().look_up(name)
        if isinstance(found, Tensor):
            self.origins |= found.origins
            if found.label == ("sample", name) and DECLARED not in found.origins:
                self.guessed_names.add(name)
        elif (None, f"guessed {name}") in self.memory and isinstance(found, int):
            self.origins.add(("size", name))
        return self.recognised(found)

    def recognised(self, value: Any) -> Any:
        """Take an unknown value for a model, an optimizer or the like, if its name or its use says so."""
        if not (name := _name_of(value)):
            return value
        role = self.roles.of(name)
        if role == "layer" and value.operation == "attribute":
            role = "module"
        return TorchObject(role, "", {"name": name}, repr(value)) if role in OBJECTS else value

    def is_new(self, name: str, before: dict[str, Any], value: Any) -> bool:
        if isinstance(value, TorchObject) and not value.path:
            return value.number != repr(before.get(name, variable(name))) and before.get(name) is not value
        return super().is_new(name, before, value)

    def example_value(self, name: str, example: Any) -> Any:
        found = super().example_value(name, example)
        if not is_array(found) or self.roles.of(name) == "array" or "np." in str(example):
            return found
        return self._sample(name, found, DECLARED)

    def keep(self, name: str, value: Any, statement: ast.stmt) -> Any:
        self.memory.pop((None, f"guessed {name}"), None)
        return self.stand_in(super().keep(name, value, statement))

    def later_value(self, name: str, value: Any) -> Any:
        if not isinstance(value, Tensor):
            return super().later_value(name, value)
        return replace(value, source=self.samples.array(name, value.shape)) if value.is_float else value

    def is_shared_object(self, value: Any) -> bool:
        return isinstance(value, Instance | TorchObject)

    def stand_in(self, value: Any) -> Any:
        if not self.samples.guess or not (name := _name_of(value)):
            return super().stand_in(value) if not isinstance(value, Unevaluated) else value
        role = self.roles.of(name)
        if role in NUMBERS:
            return self._number(name, role, value)
        if role == "array":
            return self.samples.array(name, self.samples.guess)
        if role not in TENSORS:
            return value
        # Data that one line unpacks, such as a batch and its labels, has one length.
        is_fresh = value.operation != "result"
        origin = (
            ("data", value.parts[-1] if value.operation == "name" else name) if is_fresh else ("result", name)
        )
        if not self.declared:
            self.origins.add(origin)
        with suppress(CannotFollow):
            return self._sample(name, self._guessed_entries(name, repr(value), role), origin)
        return value

    def _unknown_arguments(self, function: DefinedFunction, owner: Instance | None) -> dict[str, Any]:
        return {name: self.stand_in(one) for name, one in super()._unknown_arguments(function, owner).items()}

    def _sample(self, name: str, array: Any, origin: Any) -> Tensor:
        dtype = dtype_for(array, [])
        tracked = (self.roles.has_gradient(name) or None) if dtype == "float32" else False
        return Tensor(array, dtype, tracked, label=("sample", name), origins=frozenset([origin]))

    def _guessed_shape(self, name: str) -> tuple[int, ...]:
        """Take the guess, but give a function's several inputs the widths that their Linear layers take."""
        fields = {field: value for (_, field), value in self.memory.items()}
        layer = fields.get(self.roles.first_layers.get(name, ""))
        width = layer.arguments.get("in_features") if isinstance(layer, TorchObject) else None
        is_input = name in self.blank.local_names and len(self.samples.guess) == 2
        return (self.samples.guess[0], width) if is_input and isinstance(width, int) else self.samples.guess

    def _guessed_entries(self, name: str, label: str, role: str) -> Any:
        shape, seed = self._guessed_shape(name), self.samples.seed
        outputs = self.roles.outputs or shape[-1]
        if role == "scalar":
            return noise((seed, label), (), lambda u: 0.2 + u)
        if role == "mask":
            shape = shape[-2:-1] * 2 if self.roles.masks_pairs else shape
            mask = each(np.greater, noise((seed, label), shape, lambda u: u), 0.35)
            # `mask == 0` suits numbers as well as truth values, so each is tried on one of the two batch sizes.
            return (
                cast(mask, "float32")
                if name in self.roles.zero_or_one and self.samples.guess[0] % 2
                else mask
            )
        if role == "labels" and self.roles.labels_are_numbers:
            return noise(
                (seed, label), shape[:1] if self.roles.labels_are_flat else (shape[0], outputs), lambda u: u
            )
        if role in ("labels", "classes"):
            return cast(noise((seed, label), shape[:1], lambda u: u * min(3, max(2, outputs))), "int64")
        return self.samples.array(label, shape)

    def _number(self, name: str, role: str, value: Unevaluated) -> int | float:
        shape, draw = self.samples.guess, stable_hash(self.samples.seed, repr(value))
        if role == "fraction":
            return 0.1 + draw % 7919 / 10_000
        for axis, pattern in enumerate((r"batch_size|bs|B|N", r"seq_len|seq_length|T|L")):
            if re.fullmatch(pattern, name) and axis < len(shape):
                self.memory[None, f"guessed {name}"] = True
                if not self.declared:
                    self.origins.add(("size", name))
                return shape[axis]
        if small := usual_count(name):
            return small
        if re.fullmatch(r"i|j|epoch|step|.*_idx|correct|total|seen|count.*|wait.*", name):
            return 11 + draw % 47
        return _SIZES[self.roles.place_of(name) % len(_SIZES)]


def _name_of(value: Any) -> str:
    """Return the variable's or field's name by which an unknown value is known, if there is one."""
    if not isinstance(value, Unevaluated):
        return ""
    place = {"name": 0, "result": 0, "attribute": 1, "item": 1}.get(value.operation)
    name = "" if place is None else value.parts[place]
    return name if isinstance(name, str) and name != "return" else ""
