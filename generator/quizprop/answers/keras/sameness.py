"""Whether two values mean the same: yes, no, or cannot tell."""

import math
import re
from collections.abc import Iterable
from enum import IntEnum
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from quizprop.answers.keras import lazy, numeric
from quizprop.answers.keras.equivalents import is_default, plainest
from quizprop.answers.keras.listing import Interpreter
from quizprop.answers.keras.signatures import RARE_PARAMETERS, SIGNATURES
from quizprop.answers.keras.values import Api, Call, Function, Term, Unclear, is_number, words


class Likeness(IntEnum):
    DIFFERENT = 0
    UNSURE = 1
    SAME = 2


DIFFERENT, UNSURE, SAME = Likeness

# Things that can be made to do what another does, so that their name alone proves nothing.
_VERSATILE = frozenset(
    words("Lambda EinsumDense TimeDistributed RNN Identity Model MeanMetricWrapper LambdaCallback Pipeline")
    + words("print predict_on_batch call get deserialize")
)
_OPEN_MODULES = ("tensorflow", "keras.ops", "keras.backend", "keras.src", "numpy")
_FILE = re.compile(r"[\w./-]*\w\.[a-z]\w{1,6}|\./[\w./-]+")
_HARMLESS = frozenset(("name", "verbose", "style", "color", "linestyle", "linewidth", "marker"))
_DEBATABLE = frozenset(
    ("seed", "random_state", "input_shape", "label", "x", "dtype", "num_classes", "stratify")
)


def all_of(results: Iterable[Likeness]) -> Likeness:
    return min(results, default=SAME)


def _is(condition: Any) -> Likeness:
    return SAME if condition else DIFFERENT


class Comparer:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.facts = interpreter.facts

    def compare(self, key: Any, given: Any) -> Likeness:
        if key is given:
            return SAME
        self.interpreter.budget.spend(2)
        if isinstance(key, Term) or isinstance(given, Term):
            return self._terms(key, given)
        if isinstance(key, Function) or isinstance(given, Function):
            return UNSURE
        if isinstance(key, Call) and isinstance(given, Call):
            return self._calls(plainest(key, self.facts), plainest(given, self.facts))
        if isinstance(key, Api) and isinstance(given, Api) and key == given:
            return SAME
        if isinstance(key, Api | Call) or isinstance(given, Api | Call):
            return UNSURE if _could_be_anything(key) or _could_be_anything(given) else DIFFERENT
        if (
            numeric.is_array(key)
            or numeric.is_array(given)
            or isinstance(key, range)
            or isinstance(given, range)
        ):
            return self._arrays(key, given)
        if is_number(key) and is_number(given):
            return _is(key == given or math.isclose(key, given, rel_tol=1e-9))
        if isinstance(key, tuple | list) and isinstance(given, tuple | list):
            return all_of(map(self.compare, key, given)) if len(key) == len(given) else DIFFERENT
        if isinstance(key, dict) and isinstance(given, dict):
            same_names = key.keys() == given.keys()
            return all_of(self.compare(key[name], given[name]) for name in key) if same_names else DIFFERENT
        if isinstance(key, slice) and isinstance(given, slice):
            return self.compare(
                (key.start or 0, key.stop, key.step), (given.start or 0, given.stop, given.step)
            )
        if isinstance(key, str) and _FILE.fullmatch(key):
            return _paths(key, given)
        return _is(type(key) is type(given) and key == given)

    def _terms(self, key: Any, given: Any) -> Likeness:
        if isinstance(key, Term) and isinstance(given, Term) and key.operation == given.operation:
            found = self.compare(key.parts, given.parts)
            if found == SAME or key.operation == "name":
                return found
            if key.operation == "part":
                mixed_ends = (key.parts[1] < 0) != (given.parts[1] < 0)
                return UNSURE if mixed_ends else found
            if key.operation in ("item", "attribute"):
                names = (key.parts[1], given.parts[1])
                if all(isinstance(name, str) and not hasattr(np.ndarray, name) for name in names):
                    return found
        # A piece is not the whole: `x_val` for `(x_val, y_val)`, `history` for `history.history`.
        is_field = (
            isinstance(key, Term) and key.operation == "attribute" and not hasattr(np.ndarray, key.parts[1])
        )
        pieces = key.parts[:1] if is_field else key if isinstance(key, tuple | list) else ()
        if any(self.compare(piece, given) == SAME for piece in pieces):
            return DIFFERENT
        known = self.interpreter.operand(key), self.interpreter.operand(given)
        if any(isinstance(one, Term | Call | Api | str) for one in known):
            return UNSURE
        return self.compare(*known)

    def _calls(self, key: Call, given: Call) -> Likeness:
        if key.path != given.path:
            return self._other_call(key, given)
        names = key.arguments.keys() | given.arguments.keys()
        found = all_of(self._argument(key, given, name) for name in sorted(names))
        # Without a signature, other names or other strings may still mean the same.
        return max(found, UNSURE) if "args" in names and _wording(key) != _wording(given) else found

    def _argument(self, key: Call, given: Call, name: str) -> Likeness:
        wanted, typed = key.arguments.get(name), given.arguments.get(name)
        if wanted is typed:
            return SAME
        if (
            name == "metrics"
            and isinstance(wanted, list)
            and isinstance(typed, list)
            and len(wanted) == len(typed)
        ):
            found = self.compare(wanted, typed)
            return max(found, min(UNSURE, self.compare(wanted, typed[::-1])))
        if name == "callbacks" and isinstance(wanted, list) and isinstance(typed, list):
            return max(self.compare(wanted, typed), self.compare(wanted, typed[::-1]))
        found = self.compare(wanted, typed)
        if found == SAME:
            return SAME
        if name in ("filepath", "log_dir") and isinstance(wanted, str) and isinstance(typed, str):
            return _paths(wanted, typed)
        if name in _HARMLESS:
            return SAME if is_default(key, name, wanted) else UNSURE
        if name == "axis" and isinstance(wanted, int) and isinstance(typed, int):
            return UNSURE if min(wanted, typed) == -1 and 0 < max(wanted, typed) < 4 else found
        if name == "num_classes" and (wanted is None or typed is None):
            return UNSURE
        if name == "label" and isinstance(typed, str):
            return UNSURE
        is_rare = name in RARE_PARAMETERS and name not in SIGNATURES.get(key.path, "")
        return UNSURE if is_rare or (name in _DEBATABLE and wanted is None) else found

    def _other_call(self, key: Call, given: Call) -> Likeness:
        paths = {key.path, given.path}
        if "any crossentropy" in paths:
            named = given if key.path == "any crossentropy" else key
            if not named.path.endswith("Crossentropy") or named.arguments.get("from_logits") is not False:
                return DIFFERENT
            # Keras picks by shape, and several sigmoid outputs look categorical to it.
            fits = named.name != "BinaryCrossentropy" or self.facts.outputs == 1
            return (
                SAME
                if fits and named is key and named.arguments.get("label_smoothing") in (0, 0.0)
                else UNSURE
            )
        if "any accuracy" in paths and any(
            path.endswith("alAccuracy") or "BinaryAcc" in path for path in paths
        ):
            return UNSURE  # the loss does not show what the labels look like
        if {key.name, given.name} == {"Flatten", "Reshape"} or (
            key.name == given.name and f".{key.name}" in paths
        ):
            return UNSURE
        return UNSURE if _could_be_anything(key) or _could_be_anything(given) else DIFFERENT

    def _arrays(self, key: Any, given: Any) -> Likeness:
        if isinstance(key, range) and isinstance(given, range):
            return _is(key == given)
        if any(
            isinstance(a, tuple) and numeric.is_array(b) and b.ndim > 1
            for a, b in ((key, given), (given, key))
        ):
            return DIFFERENT
        try:
            wanted, typed = lazy.lift(numeric.as_array(key)), lazy.lift(numeric.as_array(given))
            if wanted.shape != typed.shape:
                return DIFFERENT
            self.interpreter.budget.spend(60 + 25 * (wanted.work + typed.work))
            with np.errstate(all="ignore"):
                return _close(lazy.entries(wanted), lazy.entries(typed))
        except Unclear:
            return UNSURE
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return DIFFERENT


def _paths(key: str, given: Any) -> Likeness:
    """`./m.keras` is `m.keras`. With backslashes it is so only on Windows."""
    if not isinstance(given, str):
        return DIFFERENT
    if PurePosixPath(key) == PurePosixPath(given):
        return SAME
    return UNSURE if PurePosixPath(key) == PurePosixPath(given.replace("\\", "/")) else DIFFERENT


def _close(wanted: Any, typed: Any) -> Likeness:
    single = np.float32 in (wanted.dtype, typed.dtype)
    wanted, typed = wanted.astype(float), typed.astype(float)
    gap = np.where(wanted == typed, 0, np.abs(wanted - typed))
    error = (gap / (np.abs(wanted) + 1e-3 * np.abs(wanted).max(initial=0) + 1e-300)).max(initial=0)
    # In between lies the likes of an epsilon added inside a logarithm.
    return SAME if error <= (1e-5 if single else 1e-9) else UNSURE if error <= 1e-4 else DIFFERENT


def _wording(call: Call) -> list[Any]:
    given = [*enumerate(call.arguments["args"]), *sorted(call.arguments.items())]
    return [(name, value if isinstance(value, str) else None) for name, value in given]


def _could_be_anything(value: Any) -> bool:
    if not isinstance(value, Api | Call) or value.path in SIGNATURES:
        return False
    return value.name in _VERSATILE or value.path.startswith(tuple(f"{module}." for module in _OPEN_MODULES))
